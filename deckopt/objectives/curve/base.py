"""What the curve objectives share: their cards, their options and both engines."""

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar, Literal, Self

import numpy as np
from pydantic import Field

from deckopt import limits
from deckopt.errors import InputError, suggest
from deckopt.objectives.base import BATCHES, Decks, Objective, Scores
from deckopt.sim.curve.memo import Memo
from deckopt.sim.curve.rules import BLANK, DEAREST, HAND, KINDS, PERFECT, Counts, Floats, Rules
from deckopt.sim.curve.solver import Solver

CARDS = ("land", *(f"{cost}-drop" for cost in range(1, DEAREST + 1)), "blank")

_TABLE_BYTES, _SUMS_BYTES = 400_000_000, 200_000_000
_WORTH_KEEPING = 4096  # Fewer games are quicker to play again than to keep.
_DECKS_AT_ONCE = 32


class Curve(Objective):
    """A measure of each turn, summed with a weight for each turn."""

    measure: ClassVar[int]

    turns: int = Field(5, ge=1, le=limits.TURNS, description="How many turns are played")
    start: Literal["play", "draw", "both"] = Field("both", description="play, draw or both")
    mulligan: Literal["none", "paris", "london"] = Field(
        "paris", description="Which hands are kept"
    )
    casting: Literal["greedy", "pairs"] = Field("greedy", description="Which spells are cast")

    def weights(self) -> Floats:
        return np.ones(self.turns)

    @property
    def probability(self) -> bool:
        return self.measure >= PERFECT

    def check(self) -> None:
        for card in self.cards:
            if card not in CARDS:
                raise InputError(f'A curve has no card "{card}". {suggest(card, CARDS)}')
        if self.setup.sizes[0] < HAND:
            raise InputError(
                f"A deck of {self.setup.sizes[0]} cards is too small for an opening hand. "
                f"Make deck.size at least {HAND}."
            )

    def exact(self, decks: Decks) -> Scores:
        return self._solver.scores(self._by_kind(decks), self.weights())

    def exact_seconds(self, decks: int) -> float:
        return self._solver.seconds(decks)

    def sample(self, decks: Decks, seed: int, games: range) -> Scores:
        from deckopt.sim.curve.sampler import by_game

        scores = np.empty((len(decks), len(games)))
        for part, counts in self._parts(decks):
            scores[part] = by_game(self._rules, counts, seed, games, self.weights())
        return scores

    def sample_sums(self, decks: Decks, seed: int, games: range) -> Scores:
        sums, weights = np.empty((len(decks), BATCHES)), self.weights()
        for part, counts in self._parts(decks):
            sums[part] = np.einsum("dtl,t->dl", self._by_turn(counts, seed, games), weights)
        return sums

    def games_per_second(self) -> float:
        return 7e8 / (self.turns + 1)

    def cheaper(self) -> Self | None:
        if (self.start, self.mulligan) == ("play", "none"):
            return None
        simple = self.model_copy(update={"start": "play", "mulligan": "none"})
        return simple.bind(self.setup, self._shared)

    @cached_property
    def _rules(self) -> Rules:
        return Rules(self.turns, self.start, self.mulligan, self.casting, self.measure)

    @cached_property
    def _solver(self) -> Solver:
        least, most = self._by_kind(np.array([self.setup.least, self.setup.most])).tolist()
        tables = self._memo("curve tables", _TABLE_BYTES)
        return Solver(self._rules, tuple(least), tuple(most), self.setup.sizes, tables)

    def _memo(self, name: str, capacity: int) -> Memo:
        shared = {} if self._shared is None else self._shared
        memo: Memo = shared.setdefault(name, Memo(capacity))
        return memo

    def _by_kind(self, decks: Decks) -> Counts:
        """Counts in the engines' order. A spell that is too dear for the last turn is a blank."""
        counts = np.zeros((len(decks), KINDS), np.int64)
        for column, kind in enumerate(map(CARDS.index, self.cards)):
            counts[:, kind if kind <= self.turns else BLANK] += decks[:, column]
        return counts

    def _parts(self, decks: Decks) -> Iterator[tuple[slice, Counts]]:
        counts = self._by_kind(decks)
        for start in range(0, len(decks), _DECKS_AT_ONCE):
            part = slice(start, start + _DECKS_AT_ONCE)
            yield part, counts[part]

    def _by_turn(self, decks: Counts, seed: int, games: range) -> Floats:
        """Sums by deck, turn and batch. The points of a sweep that differ in weights share them."""
        from deckopt.sim.curve.sampler import by_turn

        if self._shared is None or len(games) < _WORTH_KEEPING:
            return by_turn(self._rules, decks, seed, games)
        memo = self._memo("curve sums", _SUMS_BYTES)
        keys = [(self._rules, deck.tobytes(), seed, games) for deck in decks]
        sums = [memo.get(key) for key in keys]
        if missing := [number for number, kept in enumerate(sums) if kept is None]:
            played = by_turn(self._rules, decks[missing], seed, games)
            for number, fresh in zip(missing, played, strict=True):
                sums[number] = fresh.copy()
                memo.put(keys[number], sums[number])
        return np.array(sums)
