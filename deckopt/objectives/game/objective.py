"""The objectives that play a game: `game`, `turn-one-win` and `ripple`.

The engine is imported late, so that checking a study does not load numba.
"""

import functools
import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from pydantic import ConfigDict, Field, PrivateAttr

from deckopt import limits
from deckopt.document import Table
from deckopt.errors import InputError
from deckopt.game import Rules
from deckopt.objectives.derived import derive
from deckopt.objectives.game.builtin.ripple import RIPPLE, ripple
from deckopt.objectives.game.loading import as_rules, find_game, game_options
from deckopt.objectives.game.program import Program
from deckopt.objectives.objective import Deck, Decks, Details, Objective, Scores
from deckopt.objectives.options import Turns

if TYPE_CHECKING:
    from deckopt.objectives.game.engine import Engine

_CHECKED_LEADERS = 3
_Shares = Mapping[int, float]  # The chance of each score.


class GameObjective(Objective):
    """A subclass's `check` calls `prepare`."""

    _program: Program = PrivateAttr()

    def prepare(self, rules: Rules, options: dict[str, Any], best: bool = False) -> None:
        self._program = Program(rules, self.cards, options, best, self.setup.sizes[-1])
        self._program.check_size(self.setup.sizes[0])

    @functools.cached_property
    def engine(self) -> "Engine":
        from deckopt.objectives.game.engine import Engine

        return Engine(self._program)

    @property
    def probability(self) -> bool:
        return self._program.wins_or_loses

    @property
    def score_name(self) -> str:
        return self._program.score_name

    def sample(self, decks: Decks, seed: int, games: range) -> Scores:
        scores = np.empty((len(decks), len(games)))
        for row, deck in zip(scores, decks, strict=True):
            self.engine.check(deck)
            row[:] = self.engine.sample(deck, seed, games)[0]
        return scores

    def games_per_second(self) -> float:
        return 3e7 / self._program.shape.words

    def exact(self, decks: Decks) -> Scores:
        for deck in decks:
            self.engine.check(deck)
        return np.array([self.engine.score(deck) for deck in decks])

    def exact_seconds(self, decks: int) -> float:
        return max(decks, 1) * self._seconds_a_deck

    @functools.cached_property
    def _seconds_a_deck(self) -> float:
        """That of the most evenly mixed deck, which tends to have the most positions."""
        deck, most = np.array(self.setup.least), np.array(self.setup.most)
        while deck.sum() < self.setup.sizes[-1] and (deck < most).any():
            deck[np.where(deck < most, deck, most.max()).argmin()] += 1
        self.engine.check(deck)
        return self.engine.seconds(deck)

    def details(self, decks: Decks, seed: int, games: range | None) -> list[Details]:
        from deckopt.objectives.game.details import outcomes

        for deck in decks[:_CHECKED_LEADERS]:
            self.engine.check(deck, always=True)
        return [outcomes(self.engine, deck, seed, games) for deck in decks]

    def side_objectives(self) -> Mapping[str, Objective]:
        names = self._program.metrics
        return {name: derive(Recorded, self.setup, source=self, name=name) for name in names}

    def replay(self, deck: Deck, seed: int, game: int) -> list[str]:
        from deckopt.objectives.game.narration import narrate

        return narrate(self._program, deck, self.engine.follow(deck, seed, game))


class Recorded(Objective):
    """The mean of what a game records under one name, for a goal."""

    source: GameObjective = Field(exclude=True)
    name: str

    def sample(self, decks: Decks, seed: int, games: range) -> Scores:
        values = [self.source.engine.recorded(deck, seed, games, self.name) for deck in decks]
        return np.array(values).reshape(len(decks), len(games))

    def games_per_second(self) -> float:
        return 0.0 if self.source.solves_before_sampling else self.source.games_per_second()

    def exact(self, decks: Decks) -> Scores:
        engine = self.source.engine
        return np.array([engine.exact_metric(engine.solved(d).chain, self.name) for d in decks])

    def exact_seconds(self, decks: int) -> float:
        return 2 * self.source.exact_seconds(decks)


class AnyGame(GameObjective):
    """The mean score in a built-in game, a plug-in's or the user's own.

    Any key that is not a field is an option of the game.
    """

    model_config = ConfigDict(extra="allow")

    game: str = Field(description='A game\'s name, or "file.py:function".')
    play: Literal["usual", "best"] = Field(
        "usual", description="Follow the rule of thumb, or make the best choice every time."
    )

    _fingerprint: str | None = PrivateAttr(default=None)

    def _options(self) -> dict[str, Any]:
        return {**super()._options(), **(self.model_extra or {})}

    def check(self) -> None:
        rules, self._fingerprint = self._find()
        given = self.model_extra or {}
        options = game_options(rules, self.game, given, type(self).model_fields)
        self.prepare(rules, options, self.play == "best")
        if self.play == "best" and not self._program.chooses:
            raise InputError(
                f'The game {self.game} offers no choice, so play = "best" does not apply. '
                "Leave it out."
            )
        # A result names every option, defaults included.
        plain = {key: each for key, each in options.items() if isinstance(each, int | float | str)}
        self.__pydantic_extra__ = plain | given

    def _find(self) -> tuple[Rules, str | None]:
        return find_game(self.game, self.setup.folder, self.setup.allow_code)

    @property
    def fingerprint(self) -> str | None:
        """Changes with the user's file and the modules beside it that it imports."""
        return self._fingerprint

    @property
    def version(self) -> int:  # type: ignore[override]
        return self._program.version

    @property
    def direction(self) -> Literal["max", "min"]:  # type: ignore[override]
        return self._program.direction

    @property
    def solves_before_sampling(self) -> bool:
        return self.play == "best"

    def cheaper(self) -> Self | None:
        if self.play == "usual":
            return None
        return self.model_copy(update={"play": "usual"}).bind(self.setup)

    def explain(self, deck: Deck) -> list[Table]:
        from deckopt.objectives.game.best_play import best_play_tables

        usual = self.cheaper()
        return best_play_tables(self.engine, deck, usual.engine.score(deck)) if usual else []


class GivenGame(AnyGame):
    """The mean score in a game that a program passes as an object."""

    game_object: Any = Field(exclude=True)

    @classmethod
    def of(cls, rules: Rules) -> Self:
        name = as_rules(rules, "The objective").function.__name__
        return cls.model_validate({"game": name, "game_object": rules})

    def _find(self) -> tuple[Rules, str | None]:
        if self.game != self.game_object.function.__name__:
            raise InputError("A game is given, so objective.game does not apply. Leave it out.")
        return self.game_object, None


class TurnOneWin(AnyGame):
    """The chance to win a game that lasts one turn."""

    game: str = Field(
        "braintwist", description='braintwist, twist-of-fire, big-wheel or "file.py:function".'
    )

    def check(self) -> None:
        super().check()
        if not self.probability:
            raise InputError(
                f"The game {self.game} ends with game.end(score), not in a win or a loss. "
                'Use name = "game" in [objective].'
            )


class Ripple(GameObjective):
    """The copies of a ripple spell that resolve."""

    turns: Turns = 4
    cost: int = Field(2, ge=1, le=limits.TURNS, description="The mana for a copy from the hand.")
    depth: int = Field(4, ge=0, le=limits.DECK_SIZE, description="The cards that a copy reveals.")
    start: Literal["play", "draw"] = Field("draw", description="On the play or on the draw.")
    packs: int = Field(24, ge=0, le=1000, description="The packs opened in a draft.")
    pack_chance: float = Field(11 / 65, ge=0, le=1, description="That a pack holds a copy.")

    def check(self) -> None:
        self.prepare(ripple, self._game_options())
        if RIPPLE not in self.cards:
            raise InputError(f'The objective ripple needs a card "{RIPPLE}" in [deck.cards].')

    def _game_options(self) -> dict[str, object]:
        return self.model_dump(exclude={"packs", "pack_chance"})

    @functools.cached_property
    def _by_mana(self) -> "Engine":
        """The same games, scored by the mana paid."""
        from deckopt.objectives.game.engine import Engine

        options = {**self._game_options(), "count_mana": True}
        return Engine(Program(ripple, self.cards, options, best=False))

    def details(self, decks: Decks, seed: int, games: range | None) -> list[Details]:
        from deckopt.objectives.game.details import outcomes

        def shares(engine: "Engine", deck: Deck) -> _Shares:
            return outcomes(engine, deck, seed, games).distributions["score"]

        return [self._details(d, shares(self.engine, d), shares(self._by_mana, d)) for d in decks]

    def _details(self, deck: Deck, copies: _Shares, mana: _Shares) -> Details:
        metrics = {
            "cast_chance": 1 - copies.get(0, 0),
            "draft_chance": self._draft_chance(int(deck[self.cards.index(RIPPLE)])),
        }
        if mean := _mean(copies):
            metrics = {"mana_per_copy": _mean(mana) / mean, **metrics}
        direct = {count: copies.get(count, 0.0) for count in range(max(copies) + 1)}
        at_least = {count: min(sum(list(direct.values())[count:]), 1.0) for count in direct}
        return Details(metrics, {"copies": direct, "copies_at_least": at_least})

    def _draft_chance(self, copies: int) -> float:
        """That the packs hold at least that many."""
        packs, chance = self.packs, self.pack_chance
        opened = range(copies, packs + 1)
        ways = (math.comb(packs, n) * chance**n * (1 - chance) ** (packs - n) for n in opened)
        return min(math.fsum(ways), 1.0)


def _mean(shares: _Shares) -> float:
    return sum(value * share for value, share in shares.items())
