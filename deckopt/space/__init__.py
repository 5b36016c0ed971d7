"""The legal decks: count them, list them in chunks, sample them and find neighbours."""

import functools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from deckopt.errors import InputError
from deckopt.space.diagram import Diagram, Integers, TooManyNodesError

_SCALE = 10**6  # Weights count to six decimals, in whole numbers, so that sums are exact.
_CHUNK = 65_536
_MOST_TO_COUNT = 2_000_000


@dataclass(frozen=True)
class Limit:
    """Bounds on a weighted sum of counts."""

    weights: Sequence[float]
    least: float | None = None
    most: float | None = None


class DeckSpace:
    """A deck is a row of counts, in the order of `cards`."""

    def __init__(
        self,
        cards: Sequence[str],
        least: Sequence[int],
        most: Sequence[int],
        sizes: range,
        limits: Sequence[Limit] = (),
    ) -> None:
        self.cards = tuple(cards)
        self.sizes = sizes
        low, high = np.array(least, np.int64), np.array(most, np.int64)
        # What the other kinds must take, or cannot, narrows each range.
        self.least: Integers = np.maximum(low, sizes[0] - (high.sum() - high))
        self.most: Integers = np.minimum(high, sizes[-1] - (low.sum() - low))
        size = Limit([1] * len(cards), sizes[0], sizes[-1])
        self._weights, self._bounds = _upper_limits([size, *limits])
        self._diagram, self._loose = self._draw_diagram()

    @functools.cached_property
    def count(self) -> int:
        """How many decks are legal. An estimate only for millions under very fine limits."""
        if not self._loose:
            return self._diagram.count
        if self._diagram.count <= _MOST_TO_COUNT:
            return sum(len(chunk) for chunk in self.chunks())
        legal = self.allows(self._diagram.sample(np.random.default_rng(0), _CHUNK))
        return self._diagram.count * int(legal.sum()) // _CHUNK

    @property
    def free(self) -> Integers:
        """The columns whose counts can vary."""
        return np.flatnonzero(self.least < self.most)

    @property
    def dimensions(self) -> int:
        """How many counts it takes to fix a deck."""
        return max(len(self.free) - (len(self.sizes) == 1), 0)

    def allows(self, decks: Integers) -> NDArray[np.bool_]:
        """Which of the decks are legal."""
        within = ((decks >= self.least) & (decks <= self.most)).all(axis=-1)
        return np.asarray(within & (decks @ self._weights.T <= self._bounds).all(axis=-1))

    def chunks(self, size: int = _CHUNK) -> Iterator[Integers]:
        """Every legal deck, in lexicographic order, at most `size` at a time."""
        return (self.chunk(part) for part in self.parts(size))

    def sample(self, random: np.random.Generator, size: int) -> Integers:
        """Legal decks drawn evenly and independently."""
        decks = self._legal(self._diagram.sample(random, size))
        for attempt in range(200):
            if len(decks) >= size:
                return decks[:size]
            more = self._diagram.sample(random, min(_CHUNK, (size + 16) << min(attempt, 16)))
            decks = np.concatenate([decks, self._legal(more)])
        raise InputError("deck.limits leave too few decks to find one at random. Loosen one.")

    def neighbours(self, deck: Integers) -> Integers:
        """The legal decks one swap away; with a range of sizes, also one card more or fewer."""
        steps = np.eye(len(self.cards), dtype=np.int64)
        nothing = np.zeros((int(len(self.sizes) > 1), len(self.cards)), np.int64)
        added = np.concatenate([steps[deck < self.most], nothing])
        removed = np.concatenate([steps[deck > self.least], nothing])
        moves = (added[:, np.newaxis] - removed).reshape(-1, len(self.cards))
        decks: Integers = deck + moves[moves.any(axis=1)]
        return decks[self.allows(decks)]

    def named(self, deck: Sequence[int] | Integers) -> dict[str, int]:
        return {name: int(count) for name, count in zip(self.cards, deck, strict=True)}

    def parts(self, size: int) -> Iterator[range]:
        """What `chunk` takes, so that each worker can list its own decks."""
        everything = range(self._diagram.count)
        return (everything[start : start + size] for start in everything[::size])

    def chunk(self, part: range) -> Integers:
        return self._legal(self._diagram.between(part.start, part.stop))

    def _legal(self, paths: Integers) -> Integers:
        return paths[self.allows(paths)] if self._loose else paths

    def _draw_diagram(self) -> tuple[Diagram, bool]:
        """The diagram, and whether it also holds illegal decks, to be sifted out.

        Prices in cents can make too many nodes. Rounding them down loses no legal deck.
        """
        largest = np.abs(self._weights).max(axis=1)
        for resolution in (math.inf, 256, 32, 4):
            unit = np.maximum(np.ceil(largest / resolution), 1).astype(np.int64)
            weights = self._weights // unit[:, np.newaxis]
            try:
                diagram = Diagram(self.least, self.most, weights, self._bounds // unit)
            except TooManyNodesError:
                continue
            return diagram, bool((unit > 1).any())
        return Diagram(self.least, self.most, self._weights[:2], self._bounds[:2]), True


def _upper_limits(limits: Sequence[Limit]) -> tuple[Integers, Integers]:
    """The limits as weights @ deck <= bounds, in the smallest whole numbers."""
    rows, bounds = [], []
    for limit in limits:
        weights = [round(weight * _SCALE) for weight in limit.weights]
        unit = math.gcd(*weights) or 1
        for sign, bound in ((1, limit.most), (-1, limit.least)):
            if bound is not None:
                rows.append([sign * weight // unit for weight in weights])
                bounds.append(sign * round(bound * _SCALE) // unit)
    return np.array(rows, np.int64), np.array(bounds, np.int64)
