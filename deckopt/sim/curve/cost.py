"""What the closed form will take on one core, worked out before any table is built.

The constants are fitted to timings, and are right to within a factor of about three.
"""

import functools
import math

import numpy as np

from deckopt.sim.curve.multisets import MOST_CARDS
from deckopt.sim.curve.rules import HAND, Floats, Rules

Caps = tuple[int, ...]

_MOST_MULTISETS = 4_000_000  # About 200 bytes each.
_MOST_SECONDS = 40.0
_MOST_KEEP_WORK = 5.2e8  # Fitted so that the tables peak at about 2 GB.


def cards_seen(rules: Rules, size: int) -> int:
    return min(size, HAND + rules.draws)


def _layer_sizes(caps: Caps, limit: int) -> list[Floats]:
    """How many multisets there are of each size: of all kinds, of all but the first, and so on."""
    layers, levels = np.ones(1), []
    for cap in filter(None, reversed(caps)):
        layers = np.convolve(layers, np.ones(cap + 1))[: limit + 1]
        levels.append(layers)
    return levels[::-1]


@functools.lru_cache
def table_seconds(rules: Rules, caps: Caps, size: int) -> float:
    """The time to build a table; infinite if it is out of reach."""
    limit = cards_seen(rules, size)
    multisets = float(_layer_sizes(caps, limit)[0].sum())
    seconds = rules.turns * (2e-3 + 3e-7 * multisets)
    fits = limit <= MOST_CARDS and multisets <= _MOST_MULTISETS and seconds <= _MOST_SECONDS
    return seconds if fits else math.inf


def scoring_seconds(rules: Rules, least: Caps, most: Caps, size: int, decks: int) -> float:
    """The time to score decks with a table. Those that start alike share their first levels."""
    widths = [high - low + 1 for low, high in zip(least, most, strict=True) if high]
    products = sum(
        min(decks, math.prod(widths[: level + 1])) * float(layers.sum())
        for level, layers in enumerate(_layer_sizes(most, cards_seen(rules, size)))
    )
    return 1e-9 * products + 2e-7 * decks


def best_play_seconds(rules: Rules, caps: Caps, size: int, decks: int) -> float:
    """The time to solve the mulligans of that many decks; infinite if it is out of reach."""
    hands = _layer_sizes(caps, HAND)[0]
    later = cards_seen(rules, size) - HAND
    draws = float(_layer_sizes(caps, later)[0].max())
    work = float(hands.sum()) * draws * max(rules.turns, rules.turns**2 / 20)
    if work > _MOST_KEEP_WORK or later > MOST_CARDS - HAND:
        return math.inf
    choices = float(hands @ hands[::-1])
    return 2e-8 * work + decks * len(rules.first_draws) * (5e-4 + 1.5e-10 * choices * draws)
