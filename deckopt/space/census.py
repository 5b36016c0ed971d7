"""Counts the legal decks: exactly where that can be done, else roughly, else those it can find."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from deckopt.errors import InputError
from deckopt.results import Counting
from deckopt.space import walk
from deckopt.space.diagram import Diagram, Integers, TooManyNodesError
from deckopt.space.rules import Rules

_CHUNK = 8192
# Of the paths of a diagram that also holds illegal decks.
_MOST_TO_COUNT = 2_000_000
_DRAWS = 8  # Chunks, for an estimate.
_RAREST = 64  # Where fewer than one in so many is legal, drawing until one is takes too long.

# Under a time limit. A search can do without a count, but not without a deck.
_COUNTING_SHARE, _COUNTING_GRACE = 0.25, 0.2
_FINDING_GRACE = 0.2


@dataclass(frozen=True)
class Census:
    diagram: Diagram
    is_loose: bool  # Whether the diagram also holds illegal decks, to be filtered out.
    count: int
    counting: Counting
    # Where legal decks are rare: all of them if the count is exact, else those that were found.
    decks: Integers | None = None
    wander: Callable[[np.random.Generator, Integers], Integers] | None = None  # To others.


class CensusTaker:
    """Tries each way of counting in turn. Without a time limit, the rules alone decide which."""

    def __init__(self, rules: Rules, seconds: float) -> None:
        self._rules, self._random = rules, np.random.default_rng(0)
        start = time.perf_counter()
        self._count_by = start + _COUNTING_SHARE * seconds + _COUNTING_GRACE
        self._find_by = start + seconds + _FINDING_GRACE
        self.was_hurried = False

    def take(self, examples: Integers) -> Census:
        """`examples` are decks to fall back on, if they are legal and no other is found."""
        rules = self._rules
        diagram, is_loose = self._draw_diagram()
        if not is_loose or not diagram.count:
            return Census(diagram, is_loose, diagram.count, "exact")
        if diagram.count <= _MOST_TO_COUNT and (listed := self._list(diagram)):
            return listed
        hits, draws = self._draw(diagram)
        if len(hits) * _RAREST >= draws:
            return Census(diagram, True, max(diagram.count * len(hits) // draws, 1), "estimate")
        with suppress(TooManyNodesError):
            centred = rules.centred().diagram(self._is_late)
            return Census(centred, False, centred.count, "exact")
        return self._seek(diagram, np.concatenate([hits, self._legal(examples)]))

    def _draw_diagram(self) -> tuple[Diagram, bool]:
        """Prices in cents can make too many nodes, and are then rounded."""
        rules = self._rules
        largest = np.abs(rules.weights).max(axis=1)
        for resolution in (math.inf, 256, 32, 4):
            unit = np.maximum(np.ceil(largest / resolution), 1).astype(np.int64)
            with suppress(TooManyNodesError):
                return rules.rounded(unit).diagram(self._is_late), bool((unit > 1).any())
        return self._unlimited, True

    @cached_property
    def _unlimited(self) -> Diagram:
        return self._rules.size_alone().diagram()

    def _list(self, diagram: Diagram) -> Census | None:
        paths, count, rare = diagram.count, 0, []
        for start in range(0, paths, _CHUNK):
            if start and self._is_late():
                return None
            some = diagram.between(start, min(start + _CHUNK, paths))
            legal = self._legal(some.astype(np.int64, order="C"))
            if (count := count + len(legal)) * _RAREST < paths:
                rare.append(legal)
        decks = np.concatenate(rare) if count * _RAREST < paths else None
        return Census(diagram, True, count, "exact", decks)

    def _draw(self, diagram: Diagram) -> tuple[Integers, int]:
        """The legal decks among random paths, and how many were drawn."""
        hits = self._legal(diagram.sample(self._random, _CHUNK))
        draws = _CHUNK
        while draws < _DRAWS * _CHUNK and 2 * len(hits) * _RAREST > draws and not self._is_late():
            hits = np.concatenate([hits, self._legal(diagram.sample(self._random, _CHUNK))])
            draws += _CHUNK
        return hits, draws

    def _seek(self, diagram: Diagram, known: Integers) -> Census:
        """For legal decks too rare to count by drawing."""
        random, crowd = self._random, walk.Walk(self._rules)
        empty = Census(diagram, True, 0, "exact")
        if not len(known) and not self._is_late() and self._solve(whole=False)[1]:
            return empty
        unlimited = self._unlimited
        reached, share = crowd.approach(random, unlimited.sample(random, walk.CROWD), self._is_late)
        decks = reached
        if not share:
            deadline = self._count_by if len(known) else self._find_by
            decks = crowd.hunt(random, reached, lambda: self._is_past(deadline))
        if not len(decks := np.concatenate([decks, known])):
            decks, is_empty = self._solve(whole=True)
            if is_empty:
                return empty
            if not len(decks):
                raise self._no_deck_found()
        if not share:
            starts = random.choice(decks, walk.CROWD)
            decks = np.concatenate([decks, crowd.spread(random, starts)])
        decks = np.unique(decks, axis=0)
        estimate = int(unlimited.count * Fraction(share))
        if estimate > len(decks):
            return Census(diagram, True, estimate, "estimate", decks, crowd.wander)
        return Census(diagram, True, len(decks), "lower bound", decks, crowd.wander)

    def _solve(self, whole: bool) -> tuple[Integers, bool]:
        return self._rules.centred().solve(whole, self._find_by - time.perf_counter())

    def _no_deck_found(self) -> InputError:
        if self._is_past(self._find_by):
            return InputError(
                "The time ran out before a deck that keeps to deck.limits was found, though one "
                "may exist. Give it more time, give one as deck.baseline, or widen a limit."
            )
        return InputError(
            "deck.limits are so narrow that no legal deck was found, though one may exist. "
            "Give one as deck.baseline, or widen a limit."
        )

    def _legal(self, decks: Integers) -> Integers:
        return decks[self._rules.allows(decks)]

    def _is_late(self) -> bool:
        return self._is_past(self._count_by)

    def _is_past(self, deadline: float) -> bool:
        is_past = time.perf_counter() > deadline
        self.was_hurried |= is_past
        return is_past
