"""Exact scores from one table for the whole space, or else from a table for each deck."""

import math
from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np

from deckopt.errors import InputError
from deckopt.sim.curve.cost import Caps, cards_seen, scoring_seconds, table_seconds
from deckopt.sim.curve.memo import Memo
from deckopt.sim.curve.rules import LAND, Counts, Floats, Rules

if TYPE_CHECKING:
    from deckopt.sim.curve.closed_form import Table


class Solver:
    """Both kinds of table give the same score to the last bit, so the choice is only of speed."""

    def __init__(self, rules: Rules, least: Caps, most: Caps, sizes: range, tables: Memo) -> None:
        self._rules, self._least, self._most, self._sizes = rules, least, most, sizes
        self._tables = tables
        self._whole_seconds = table_seconds(rules, most, sizes[-1])
        self._spent_apart: defaultdict[int, float] = defaultdict(float)  # By measure.

    def seconds(self, decks: int) -> float:
        rules, size = self._rules, self._sizes[-1]
        tables = len({cards_seen(rules, size) for size in self._sizes})
        scoring = scoring_seconds(rules, self._least, self._most, size, decks)
        apart = table_seconds(rules, self._typical_deck(), size)
        return min(tables * self._whole_seconds + scoring, max(decks, 1) * apart)

    def scores(self, decks: Counts, measure: int, weights: Floats) -> Floats:
        """Each deck's mean measure, summed over turns with these weights."""
        scores, sizes = np.empty(len(decks)), np.einsum("dk->d", decks)
        rules = self._rules._replace(measure=measure)
        if self._worth_whole_table(decks, measure):
            for size in np.flatnonzero(np.bincount(sizes)).tolist():
                chosen = sizes == size
                table = self._table(rules, self._most, size)
                scores[chosen] = table.scores(decks.compress(chosen, axis=0), weights)
        else:
            for number, deck in enumerate(decks):
                table = self._table(rules, tuple(deck.tolist()), int(deck.sum()))
                scores[number] = table.scores(deck[None], weights)[0]
        return scores

    def _worth_whole_table(self, decks: Counts, measure: int) -> bool:
        """True once tables for single decks would have cost as much as the one for all."""
        if math.isinf(self._whole_seconds):
            return False
        for deck in decks:
            if self._spent_apart[measure] >= self._whole_seconds:
                break
            self._spent_apart[measure] += table_seconds(self._rules, tuple(deck), deck.sum())
        return self._spent_apart[measure] >= self._whole_seconds

    def _table(self, rules: Rules, caps: Caps, size: int) -> "Table":
        if math.isinf(table_seconds(rules, caps, size)):
            raise InputError(
                f"An exact score over {rules.turns} turns is out of reach for a deck with this "
                'many kinds of card. Use --method "sample", or lower objective.turns.'
            )
        from deckopt.sim.curve.closed_form import Table

        limit = cards_seen(rules, size)
        key = rules, tuple(min(cap, limit) for cap in caps), limit
        return self._tables.make(key, lambda: Table(*key))

    def _typical_deck(self) -> Caps:
        """Two lands in five, and the spells thinning out with their cost, as the bounds allow."""
        deck = list(self._least)
        shares = [2.0 if kind == LAND else 0.8**kind for kind in range(len(deck))]
        for _ in range(self._sizes[-1] - sum(deck)):
            open_kinds = [kind for kind, most in enumerate(self._most) if deck[kind] < most]
            if open_kinds:
                deck[min(open_kinds, key=lambda kind: (deck[kind] + 1) / shares[kind])] += 1
        return tuple(deck)
