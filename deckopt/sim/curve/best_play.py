"""Solves the mulligans of any deck in a space, with tables that all of them share."""

import math
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from deckopt.errors import InputError
from deckopt.sim.curve.cost import Caps, best_play_seconds, cards_seen
from deckopt.sim.curve.memo import Memo
from deckopt.sim.curve.rules import Counts, Floats, Rules

if TYPE_CHECKING:
    from deckopt.sim.curve.keeps import Choices
    from deckopt.sim.curve.policy import Policy


_MEMO_BYTES = 300_000_000


class BestPlay:
    def __init__(self, rules: Rules, weights: Floats, most: Caps, size: int) -> None:
        self._rules, self._weights, self._most, self._size = rules, weights, most, size
        self._tables, self._policies = Memo(_MEMO_BYTES), Memo(_MEMO_BYTES)

    def seconds(self, decks: int) -> float:
        return best_play_seconds(self._rules, self._most, self._size, decks)

    def solve(self, deck: Counts) -> "Policy":
        from deckopt.sim.curve.policy import Policy

        return Policy(self._choices, deck, self._values(deck, self._rules.measure, self._weights))

    def policy(self, deck: Counts) -> "Policy":
        """Like `solve`, for a deck that will be asked for again."""
        return self._policies.make(deck.tobytes(), lambda: self.solve(deck))

    def follow(self, decks: Counts, measure: int, weights: Floats) -> Floats:
        """The mean of another score, when each deck plays by its own policy."""
        policies = [(self.policy(deck), deck) for deck in decks]
        return np.array(
            [each.follow(self._values(deck, measure, weights)) for each, deck in policies]
        )

    def _values(self, deck: Counts, measure: int, weights: Floats) -> Floats:
        from deckopt.sim.curve.keeps import Keeps

        rules, limit = self._rules._replace(measure=measure), cards_seen(self._rules, deck.sum())
        key = measure, weights.tobytes(), limit
        keeps = self._tables.make(key, lambda: Keeps(rules, self._choices, limit, weights))
        return keeps.values(deck)

    @cached_property
    def _choices(self) -> "Choices":
        from deckopt.sim.curve.keeps import Choices

        if self.seconds(1) == math.inf:
            raise InputError(self._refusal())
        return Choices(self._most)

    def _refusal(self) -> str:
        rules = self._rules
        while best_play_seconds(rules, self._most, self._size, 1) == math.inf:
            rules = rules._replace(turns=rules.turns - 1)
        return (
            f'mulligan = "best" is out of reach for {self._rules.turns} turns with this many kinds '
            f"of card. Lower objective.turns to {rules.turns}, allow fewer kinds or copies, "
            'or use mulligan = "london". One deck at a time (deckopt eval) reaches further.'
        )
