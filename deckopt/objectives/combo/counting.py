"""Counting the ways to draw cards."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

LARGEST_DECK = 1000  # Beyond it, the number of hands can overflow a float.

Counts = NDArray[np.int64]  # The last axis is the kind of card.
Floats = NDArray[np.float64]


@cache
def binomials() -> Floats:
    """`binomials()[n, k]` is the number of ways to take k cards from n."""
    table = np.zeros((LARGEST_DECK + 1, LARGEST_DECK + 1))
    table[:, 0] = 1
    for n in range(1, LARGEST_DECK + 1):
        table[n, 1:] = table[n - 1, 1:] + table[n - 1, :-1]
    return table


def number_of_hands(most: Sequence[int], cards: int) -> float:
    """How many rows `every_hand` would have."""
    ways = np.ones(1)
    for limit in most:
        ways = np.convolve(ways, np.ones(min(limit, cards) + 1))[: cards + 1]
    return float(ways[cards]) if cards < len(ways) else 0.0


def every_hand(most: Sequence[int], cards: int) -> NDArray[np.int16]:
    """Each way to hold that many cards, with no more than `most` of each kind."""
    hands = np.zeros((1, 0), np.int16)
    for kind, limit in enumerate(most):
        counts = np.arange(min(limit, cards) + 1, dtype=np.int16)
        left = cards - hands.sum(axis=1)[:, None] - counts
        rows, columns = np.nonzero((left >= 0) & (left <= sum(most[kind + 1 :])))
        hands = np.column_stack([hands[rows], counts[columns]])
    return hands


def chances(libraries: Counts, hands: NDArray[np.int16]) -> Floats:
    """The chance of each hand (the new last axis) from each library."""
    cards = int(hands[0].sum())
    table = binomials()[:, : cards + 1]
    ways = np.ones((*libraries.shape[:-1], len(hands)))
    for kind in range(hands.shape[1]):
        ways *= table[libraries[..., kind]][..., hands[:, kind]]
    result: Floats = ways / table[libraries.sum(axis=-1), cards][..., None]
    return result
