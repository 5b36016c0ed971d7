"""The contract between objectives and everything that uses them."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, PrivateAttr

from deckopt.document import Table
from deckopt.errors import InputError
from deckopt.space.rules import Limit

Decks = NDArray[np.int64]  # One row for each deck, one column for each card kind.
Deck = NDArray[np.int64]
Scores = NDArray[np.float64]

BATCHES = 128  # Game g belongs to batch g % BATCHES.


@dataclass(frozen=True)
class Setup:
    """What an objective may know of the study. Every deck it is given keeps to these bounds."""

    cards: tuple[str, ...]
    least: tuple[int, ...]
    most: tuple[int, ...]
    sizes: range
    properties: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # By card.
    folder: Path = Path()  # Where the study's relative paths start.
    allow_code: bool = False
    # Which scores the study prefers, if it says. The objective still plays for its own direction.
    direction: Literal["max", "min"] | None = None
    legal: "Setup | None" = None  # The bounds of the legal decks, which a baseline may exceed.
    limits: tuple[Limit, ...] = ()  # On sums of counts. Only `legal` has any.


@dataclass(frozen=True)
class Details:
    """What is worth knowing about one deck besides its score."""

    metrics: Mapping[str, float] = field(default_factory=dict)
    distributions: Mapping[str, Mapping[int, float]] = field(default_factory=dict)


class Objective(BaseModel):
    """Scores decks. A subclass declares its options as fields and writes `sample`, `exact` or both.

    The methods are called from several threads at once.

    Example:
        >>> class TwoDrops(Objective):
        ...     wanted: int = 8
        ...     def exact(self, decks):
        ...         return -1.0 * abs(decks[:, self.cards.index("2-drop")] - self.wanted)
        >>> deckopt.run("limited-curve", objective=TwoDrops(wanted=6)).best.deck["2-drop"]
        6
    """

    model_config = ConfigDict(
        extra="forbid", frozen=True, strict=True, allow_inf_nan=False, defer_build=True
    )

    version: ClassVar[int] = 1  # Rises whenever the scores change.
    direction: ClassVar[Literal["max", "min"]] = "max"
    card_properties: ClassVar[frozenset[str]] = frozenset()  # Those that it reads.

    _setup: Setup = PrivateAttr()
    _shared: dict[Hashable, Any] | None = PrivateAttr(default=None)

    def bind(self, setup: Setup, shared: dict[Hashable, Any] | None = None) -> Self:
        """A copy that is ready to score decks.

        Args:
            setup: The study's cards and bounds.
            shared: One dict for all the points of a sweep, for work that they have in common.
        """
        bound = self.model_construct(self.model_fields_set, **self._options())
        bound._setup, bound._shared = setup, shared
        bound.check()
        return bound

    def __getstate__(self) -> dict[Any, Any]:
        # Tables are quicker to rebuild on another machine than to send there.
        state = super().__getstate__()
        private = {**state["__pydantic_private__"], "_shared": None}
        return {**state, "__dict__": self._options(), "__pydantic_private__": private}

    def _options(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in type(self).model_fields}

    @property
    def setup(self) -> Setup:
        try:
            return self._setup
        except AttributeError:
            raise InputError(
                "This objective has no cards yet. To score decks, pass it to a study: "
                "deckopt.evaluate(study, decks, objective=...)."
            ) from None

    @property
    def cards(self) -> tuple[str, ...]:
        """The card names, in the order of the decks' columns."""
        return self.setup.cards

    @property
    def probability(self) -> bool:
        """Whether a score is a chance: every game scores from 0 to 1."""
        return False

    @property
    def score_name(self) -> str:
        """What reports call the score, such as "Kill turn"."""
        return "Score"

    def check(self) -> None:
        """Raise `InputError` if the cards or the options do not suit. Must be quick."""

    def sample(self, decks: Decks, seed: int, games: range) -> Scores:
        """The score of each game: one row for each deck, one column for each game.

        A game's score may depend only on the seed, the game's number and the deck.

        Args:
            decks: A row of counts for each deck, in the order of `cards`.
            seed: Selects an endless series of games.
            games: The numbers of the games to play in that series.
        """
        raise InputError("This objective has no games to sample. Use --method exact.")

    def sample_sums(self, decks: Decks, seed: int, games: range) -> Scores:
        """Like `sample`, but summed by batch, which a kernel can do without storing the scores.

        Args:
            decks, seed, games: As for `sample`.
        """
        scores = self.sample(decks, seed, games)
        padding = ((0, 0), (games.start % BATCHES, -games.stop % BATCHES))
        sums: Scores = np.pad(scores, padding).reshape(len(decks), -1, BATCHES).sum(axis=1)
        return sums

    def games_per_second(self) -> float:
        """A rough speed for one core, or 0 if it cannot sample.

        It sizes chunks and default budgets, so it is a formula and never a timing.
        """
        return 0.0 if type(self).sample is Objective.sample else 100_000.0

    def exact(self, decks: Decks) -> Scores:
        """The true mean score of each deck.

        Args:
            decks: A row of counts for each deck, in the order of `cards`.
        """
        raise InputError("This objective has no exact scores. Use --method sample.")

    def exact_seconds(self, decks: int) -> float:
        """Roughly what one core needs for exact scores; infinite if out of reach.

        It chooses the method, so it is a formula and never a timing.

        Args:
            decks: How many decks would be scored.
        """
        return math.inf if type(self).exact is Objective.exact else 1e-4 * decks

    @property
    def solves_before_sampling(self) -> bool:
        """Whether games follow a policy solved for each deck, so that sampling saves nothing."""
        return False

    def cheaper(self) -> Self | None:
        """A faster objective with much the same hills, bound like this one, to climb first."""
        return None

    def starts(self) -> Decks:
        """Good decks for a search to start from. Those that the study forbids are skipped."""
        return np.empty((0, len(self.cards)), np.int64)

    def assumptions(self) -> list[str]:
        """Notes for the report, on what the study left unsaid and how that was filled in."""
        return []

    def details(self, decks: Decks, seed: int, games: range | None) -> list[Details]:
        """Side metrics of the ranked decks.

        Args:
            decks, seed: As for `sample`.
            games: The games to measure, or None for exact figures.
        """
        return [Details() for _ in decks]

    def side_objectives(self) -> Mapping[str, "Objective"]:
        """Side metrics that have a quicker way than `details`, each as a bound objective."""
        return {}

    def explain(self, deck: Deck) -> list[Table]:
        """Advice on playing a deck.

        Args:
            deck: The counts of the best deck.
        """
        return []

    def replay(self, deck: Deck, seed: int, game: int) -> list[str]:
        """One of the games of `sample`, narrated line by line.

        Args:
            deck, seed: As for `sample`, with one row of counts.
            game: The game's number.
        """
        raise InputError("This objective has no game to replay.")


def sign_of(objective: Objective) -> int:
    """Turns a bound objective's scores so that higher is better, and back."""
    return 1 if (objective.setup.direction or objective.direction) == "max" else -1
