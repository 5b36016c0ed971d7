"""Solves the mulligans of any deck in a space, with tables that all of them share."""

import math
from typing import TYPE_CHECKING

from deckopt.errors import InputError
from deckopt.sim.curve.cost import Caps, best_play_seconds, cards_seen
from deckopt.sim.curve.memo import Memo
from deckopt.sim.curve.rules import Counts, Floats, Rules

if TYPE_CHECKING:
    from deckopt.sim.curve.keeps import Choices
    from deckopt.sim.curve.policy import Policy


class BestPlay:
    def __init__(self, rules: Rules, weights: Floats, most: Caps, size: int, memo: Memo) -> None:
        self._rules, self._weights, self._most, self._size = rules, weights, most, size
        self._memo = memo
        self._within_reach = self.seconds(1) < math.inf

    def seconds(self, decks: int) -> float:
        return best_play_seconds(self._rules, self._most, self._size, decks)

    def solve(self, deck: Counts) -> "Policy":
        values = self.values(deck, self._rules.measure, self._weights)
        from deckopt.sim.curve.policy import Policy

        return Policy(self._choices(), deck, values)

    def policy(self, deck: Counts) -> "Policy":
        """Like `solve`, for a deck that will be asked for again."""
        key = self._rules, self._most, self._weights.tobytes(), deck.tobytes()
        return self._memo.make(key, lambda: self.solve(deck))

    def values(self, deck: Counts, measure: int, weights: Floats) -> Floats:
        """The mean of a measure after each way to keep a hand."""
        if not self._within_reach:
            raise InputError(self._refusal())
        from deckopt.sim.curve.keeps import Keeps

        rules, limit = self._rules._replace(measure=measure), cards_seen(self._rules, deck.sum())
        key = rules, self._most, weights.tobytes(), limit
        keeps = self._memo.make(key, lambda: Keeps(rules, self._choices(), limit, weights))
        return keeps.values(deck)

    def _choices(self) -> "Choices":
        from deckopt.sim.curve.keeps import Choices

        return self._memo.make(self._most, lambda: Choices(self._most))

    def _refusal(self) -> str:
        rules = self._rules
        while best_play_seconds(rules, self._most, self._size, 1) == math.inf:
            rules = rules._replace(turns=rules.turns - 1)
        return (
            f'mulligan = "best" is out of reach for {self._rules.turns} turns with this many kinds '
            f"of card. Lower objective.turns to {rules.turns}, allow fewer kinds or copies, "
            'or use mulligan = "london". One deck at a time (deckopt eval) reaches further.'
        )
