"""What the closed form will take on one core, worked out before any table is built."""

import math

import numpy as np

from deckopt.sim.curve.multisets import MOST_CARDS
from deckopt.sim.curve.rules import HAND, Rules

Caps = tuple[int, ...]

_MOST_MULTISETS = 4_000_000  # About 200 bytes each.
_MOST_SECONDS = 40.0


def cards_seen(rules: Rules, size: int) -> int:
    return min(size, HAND + rules.draws)


def level_sizes(caps: Caps, limit: int) -> list[float]:
    """How many multisets of up to `limit` cards there are: of all kinds, all but the first, …"""
    by_total, sizes = np.ones(1), []
    for cap in filter(None, reversed(caps)):
        by_total = np.convolve(by_total, np.ones(cap + 1))[: limit + 1]
        sizes.append(float(by_total.sum()))
    return sizes[::-1]


def table_seconds(rules: Rules, caps: Caps, size: int) -> float:
    """The time to build a table; infinite if it is out of reach."""
    limit = cards_seen(rules, size)
    multisets = level_sizes(caps, limit)[0]
    seconds = rules.turns * (2e-3 + 3e-7 * multisets)
    fits = limit <= MOST_CARDS and multisets <= _MOST_MULTISETS and seconds <= _MOST_SECONDS
    return seconds if fits else math.inf


def scoring_seconds(rules: Rules, least: Caps, most: Caps, size: int, decks: int) -> float:
    """The time to score decks with a table. Those that start alike share their first levels."""
    widths = [high - low + 1 for low, high in zip(least, most, strict=True) if high]
    products = sum(
        min(decks, math.prod(widths[: level + 1])) * entries
        for level, entries in enumerate(level_sizes(most, cards_seen(rules, size)))
    )
    return 1e-9 * products + 2e-7 * decks
