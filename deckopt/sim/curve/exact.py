"""Builds the tables for exact scores, and says beforehand what they will take on one core.

The times are fitted to timings, and are right to within a factor of about three. The kernels are
imported late, so that checking a study does not load numba.
"""

import functools
import math
from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np

from deckopt.errors import InputError
from deckopt.sim.cache import ByteCache
from deckopt.sim.combinatorics import hands_by_size
from deckopt.sim.curve.model import LAND, MOST_CARDS, Caps, Counts, CurveRules, Floats
from deckopt.sim.mulligans import HAND

if TYPE_CHECKING:
    from deckopt.sim.curve.closed_form import ClosedForm
    from deckopt.sim.curve.keeps import Choices, Policy

_CACHE_BYTES = 300_000_000
_MOST_MULTISETS = 4_000_000  # About 200 bytes each.
_MOST_SECONDS = 40.0
_MOST_KEEP_WORK = 5.2e8  # Fitted so that the tables peak at about 2 GB.


@functools.lru_cache
def _table_seconds(rules: CurveRules, caps: Caps, size: int) -> float:
    """The time to build a table; infinite if it is out of reach."""
    limit = rules.cards_seen(size)
    # Smoothing has a table for each number of lands dealt. Together they are a few times the work.
    growth = 1 if rules.smoothing == "none" else 3
    multisets = growth * float(hands_by_size(caps, limit).sum())
    seconds = rules.turns * (2e-3 + 3e-7 * multisets)
    fits = limit <= MOST_CARDS and multisets <= _MOST_MULTISETS and seconds <= _MOST_SECONDS
    return seconds if fits else math.inf


def _scoring_seconds(rules: CurveRules, least: Caps, most: Caps, size: int, decks: int) -> float:
    """The time to score decks with a table. Those that start alike share their first levels."""
    widths = [high - low + 1 for low, high in zip(least, most, strict=True) if high]
    caps, limit = [cap for cap in most if cap], rules.cards_seen(size)
    products = sum(
        min(decks, math.prod(widths[: level + 1])) * float(hands_by_size(caps[level:], limit).sum())
        for level in range(len(caps))
    )
    return 1e-9 * products + 2e-7 * decks


def _best_play_seconds(rules: CurveRules, caps: Caps, size: int, decks: int) -> float:
    """The time to solve the mulligans of that many decks; infinite if it is out of reach."""
    hands = hands_by_size(caps, HAND)
    later = rules.cards_seen(size) - HAND
    draws = float(hands_by_size(caps, later).max())
    work = float(hands.sum()) * draws * max(rules.turns, rules.turns**2 / 20)
    if work > _MOST_KEEP_WORK or later > MOST_CARDS - HAND:
        return math.inf
    choices = float(hands @ hands[::-1])
    return 2e-8 * work + decks * len(rules.first_draws) * (5e-4 + 1.5e-10 * choices * draws)


class Solver:
    """Exact scores from one table for the whole space, or else from a table for each deck.

    Both give the same score to the last bit, so the choice is only of speed.
    """

    def __init__(
        self, rules: CurveRules, least: Caps, most: Caps, sizes: range, tables: ByteCache
    ) -> None:
        self._rules, self._least, self._most, self._sizes = rules, least, most, sizes
        self._tables = tables
        self._whole_seconds = _table_seconds(rules, most, sizes[-1])
        self._spent_apart = defaultdict[int, float](float)  # On single decks' tables, by measure.

    def seconds(self, decks: int) -> float:
        rules, size = self._rules, self._sizes[-1]
        tables = len({rules.cards_seen(size) for size in self._sizes})
        scoring = _scoring_seconds(rules, self._least, self._most, size, decks)
        apart = _table_seconds(rules, self._typical_deck(), size)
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
            self._spent_apart[measure] += _table_seconds(self._rules, tuple(deck), deck.sum())
        return self._spent_apart[measure] >= self._whole_seconds

    def _table(self, rules: CurveRules, caps: Caps, size: int) -> "ClosedForm":
        if math.isinf(_table_seconds(rules, caps, size)):
            raise InputError(
                f"An exact score over {rules.turns} turns is out of reach for a deck with this "
                'many kinds of card. Use --method "sample", or lower objective.turns.'
            )
        from deckopt.sim.curve.closed_form import ClosedForm

        limit = rules.cards_seen(size)
        key = rules, tuple(min(cap, limit) for cap in caps), limit
        return self._tables.make(key, lambda: ClosedForm(*key))

    def _typical_deck(self) -> Caps:
        """Two lands in five, and the spells thinning out with their cost, as the bounds allow."""
        deck = list(self._least)
        shares = [2.0 if kind == LAND else 0.8**kind for kind in range(len(deck))]
        for _ in range(self._sizes[-1] - sum(deck)):
            open_kinds = [kind for kind, most in enumerate(self._most) if deck[kind] < most]
            if open_kinds:
                deck[min(open_kinds, key=lambda kind: (deck[kind] + 1) / shares[kind])] += 1
        return tuple(deck)


class BestPlay:
    """Solves the mulligans of any deck in a space, with tables that all of them share."""

    def __init__(self, rules: CurveRules, weights: Floats, most: Caps, size: int) -> None:
        self._rules, self._weights, self._most, self._size = rules, weights, most, size
        self._tables, self._policies = ByteCache(_CACHE_BYTES), ByteCache(_CACHE_BYTES)

    def seconds(self, decks: int) -> float:
        return _best_play_seconds(self._rules, self._most, self._size, decks)

    def solve(self, deck: Counts) -> "Policy":
        from deckopt.sim.curve.keeps import Policy

        values = self._values(deck, self._rules.measure, self._weights)
        return Policy(self._choices, self._choices.chances(deck, self._rules.smoothing), values)

    def policy(self, deck: Counts) -> "Policy":
        """Like `solve`, for a deck that will be asked for again."""
        return self._policies.make(deck.tobytes(), lambda: self.solve(deck))

    def scores(self, decks: Counts, measure: int, weights: Floats) -> Floats:
        """The mean of another score, when each deck plays by its own policy."""
        return np.array(
            [self.policy(deck).evaluate(self._values(deck, measure, weights)) for deck in decks]
        )

    def _values(self, deck: Counts, measure: int, weights: Floats) -> Floats:
        from deckopt.sim.curve.keeps import Keeps

        rules, limit = self._rules._replace(measure=measure), self._rules.cards_seen(deck.sum())
        key = measure, weights.tobytes(), limit
        keeps = self._tables.make(key, lambda: Keeps(rules, self._choices, limit, weights))
        return keeps.values(deck)

    @functools.cached_property
    def _choices(self) -> "Choices":
        from deckopt.sim.curve.keeps import Choices

        if self.seconds(1) == math.inf:
            raise InputError(self._refusal())
        return Choices(self._most)

    def _refusal(self) -> str:
        rules = self._rules
        while _best_play_seconds(rules, self._most, self._size, 1) == math.inf:
            rules = rules._replace(turns=rules.turns - 1)
        return (
            f'mulligan = "best" is out of reach for {self._rules.turns} turns with this many kinds '
            f"of card. Lower objective.turns to {rules.turns}, allow fewer kinds or copies, "
            'or use mulligan = "london". One deck at a time (deckopt eval) reaches further.'
        )
