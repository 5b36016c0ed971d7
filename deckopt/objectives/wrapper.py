"""A user's objective that builds on another."""

import math
from collections.abc import Hashable, Mapping
from typing import Any, Literal, Self

from pydantic import Field

from deckopt.document import Table
from deckopt.errors import InputError, shown
from deckopt.objectives.objective import Deck, Decks, Details, Objective, Setup


class Wrapper(Objective):
    """An objective around another. Write `exact`, `sample` or both, and call those of `inner`.

    The direction, the speeds, the starts, the side metrics, the notes and the replays are those
    of `inner`.

    Example:
        >>> class FewFives(Wrapper):
        ...     def exact(self, decks):
        ...         return self.inner.exact(decks) - decks[:, self.cards.index("5-drop")]
        >>> own = FewFives(inner=deckopt.objective("mana-spent", turns=5))
        >>> deckopt.run("limited-curve", objective=own).best.deck["5-drop"]
        0
    """

    inner: Objective = Field(exclude=True)

    def __init__(self, inner: Objective | None = None, **options: Any) -> None:
        if not isinstance(inner, Objective | None):
            raise InputError(
                f"A Wrapper needs an Objective as inner, not {shown(inner)}. "
                'For one that is built in, write inner=deckopt.objective("mana-spent").'
            )
        super().__init__(**options | ({} if inner is None else {"inner": inner}))

    def bind(self, setup: Setup, shared: dict[Hashable, Any] | None = None) -> Self:
        if type(self).exact is Objective.exact and type(self).sample is Objective.sample:
            raise InputError(
                f"{type(self).__name__} scores nothing. Give it exact, sample or both."
            )
        around_bound = self.model_copy(update={"inner": self.inner.bind(setup, shared)})
        return Objective.bind(around_bound, setup, shared)

    @property
    def direction(self) -> Literal["max", "min"]:  # type: ignore[override]
        return self.inner.direction

    @property
    def card_properties(self) -> frozenset[str]:  # type: ignore[override]
        return self.inner.card_properties

    def games_per_second(self) -> float:
        return 0.0 if type(self).sample is Objective.sample else self.inner.games_per_second()

    def exact_seconds(self, decks: int) -> float:
        return math.inf if type(self).exact is Objective.exact else self.inner.exact_seconds(decks)

    @property
    def solves_before_sampling(self) -> bool:
        return self.inner.solves_before_sampling

    def starts(self) -> Decks:
        return self.inner.starts()

    def details(self, decks: Decks, seed: int, games: range | None) -> list[Details]:
        return self.inner.details(decks, seed, games)

    def side_objectives(self) -> Mapping[str, Objective]:
        """They would hide the metrics of a subclass's own `details`."""
        return self.inner.side_objectives() if type(self).details is Wrapper.details else {}

    def assumptions(self) -> list[str]:
        return self.inner.assumptions()

    def explain(self, deck: Deck) -> list[Table]:
        return self.inner.explain(deck)

    def replay(self, deck: Deck, seed: int, game: int) -> list[str]:
        return self.inner.replay(deck, seed, game)
