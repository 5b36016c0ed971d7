"""What defines a curve game.

A deck or a hand is ten counts: lands, the spells by cost (so a spell's kind is its cost), blanks.
"""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]
Floats = NDArray[np.float64]

LAND, DEAREST, BLANK, KINDS = 0, 8, 9, 10
HAND = 7

# What is measured on each turn. The last two are 1 until the first turn that falls short.
SPENT, SQUARES, TOP, PERFECT, STRICT = range(5)


class Attempt(NamedTuple):
    """One try at an opening hand, which is kept if its lands are in this range as dealt."""

    cards: int
    least: int = 0
    most: int = HAND


ATTEMPTS = {
    "none": (Attempt(7),),
    "paris": (Attempt(7, 2, 5), Attempt(6, 2, 4), Attempt(5)),
    # These are the hands that have two to four lands left after bottoming.
    "london": (Attempt(7, 2, 5), Attempt(7, 2, 5), Attempt(7, 2, 6), Attempt(7)),
    "best": (Attempt(7),) * (HAND + 1),  # A policy chooses instead.
}
STARTS = {"play": (False,), "draw": (True,), "both": (False, True)}  # Is there a first draw?


class Rules(NamedTuple):
    turns: int
    start: str
    mulligan: str
    casting: str
    measure: int

    @property
    def attempts(self) -> tuple[Attempt, ...]:
        return ATTEMPTS[self.mulligan]

    @property
    def first_draws(self) -> tuple[bool, ...]:
        return STARTS[self.start]

    @property
    def draws(self) -> int:
        """The most cards that are drawn after the opening hand."""
        return self.turns - (self.start == "play")


@functools.lru_cache(1024)
def reach(attempts: tuple[Attempt, ...], lands: int, size: int) -> list[float]:
    """The chance of getting as far as each attempt."""
    chances = [1.0]
    for cards, least, most in attempts[:-1]:
        kept = sum(
            math.comb(lands, dealt) * math.comb(size - lands, cards - dealt)
            for dealt in range(least, most + 1)
        )
        chances.append(chances[-1] * (1 - kept / math.comb(size, cards)))
    return chances
