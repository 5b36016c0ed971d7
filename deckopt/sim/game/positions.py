"""What the sampler and the solver both do with positions: open a game, and draw each hand."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np

from deckopt import limits
from deckopt.sim import combinatorics
from deckopt.sim.game import Floats, Integers, Pointer, Positions
from deckopt.sim.game.encoding import DECIDING, DRAW, INTO, LIBRARY, Shape
from deckopt.sim.jit.kernels import kernel
from deckopt.sim.jit.pointers import ahead, as_cells, pointer
from deckopt.sim.jit.routines import inlined

whole = cast(Callable[[Any], int], np.int64)  # In a kernel, int() would keep a narrow type.
LONGEST_GAME = 100_000  # Draws.
ROW = limits.DECK_SIZE + 1  # Of the table of binomials.
binomials = functools.partial(combinatorics.binomials, limits.DECK_SIZE)


class RulesError(Exception):
    """The compiled rules gave this fault in this position, or 0 if play goes on for ever."""

    def __init__(self, fault: int, position: Positions, move: int = 0) -> None:
        super().__init__(fault, position, move)
        self.fault, self.position, self.move = fault, position, move


class Trajectory(NamedTuple):
    """One game: each position that the rules saw, and the move made in it."""

    positions: Positions
    moves: Integers


def opening(shape: Shape, deck: Integers) -> Positions:
    """The position that is about to deal the first hand."""
    cells = np.zeros(4 * shape.words, np.int16)
    cells[DRAW], cells[INTO] = shape.opening, LIBRARY + shape.kinds
    cells[LIBRARY : LIBRARY + len(deck)] = deck
    cells[shape.first_counter :][: len(shape.counters)] = shape.counters
    return cells.view(np.uint64)


@inlined
def copy(source: Pointer, target: Pointer, words: int) -> None:
    # Positions have at least three words, and a short loop costs more than its work.
    target[0], target[1], target[2] = source[0], source[1], source[2]
    target[words - 1] = source[words - 1]
    for word in range(3, words - 1):
        target[word] = source[word]


@inlined
def first_hand(library: Pointer, taken: Pointer, draws: int, kinds: int) -> None:
    """The first hand that a draw can give. `taken` holds its copies of each kind."""
    for kind in range(kinds):
        taken[kind] = min(draws, whole(library[kind]))
        draws -= taken[kind]


@inlined
def next_hand(library: Pointer, taken: Pointer, kinds: int) -> bool:
    """Step to the next hand of as many cards; False after the last."""
    if taken[0] and taken[1] < library[1]:
        taken[0] -= 1
        taken[1] += 1
        return True
    before = taken[0] + taken[1]
    for kind in range(2, kinds):
        if before and taken[kind] < library[kind]:
            taken[kind] += 1
            first_hand(library, taken, before - 1, kind)
            return True
        before += taken[kind]
    return False


@inlined
def take(cells: Pointer, taken: Pointer, kinds: int, choose: Pointer) -> float:
    """Draw those cards. Gives the number of ways to do so."""
    library, zone, ways = ahead(cells, LIBRARY), ahead(cells, cells[INTO]), 1.0
    cells[DRAW], cells[INTO] = DECIDING, 0
    for kind in range(kinds):
        ways *= choose[library[kind] * ROW + taken[kind]]
        library[kind] -= taken[kind]
        zone[kind] += taken[kind]
    return ways


@kernel
def take_numbered(position: Positions, number: int, taken: Integers, choose: Floats) -> None:
    """Draw the hand with that number. `taken` is room for a count of each kind."""
    cells, kinds = as_cells(pointer(position)), len(taken)
    first_hand(ahead(cells, LIBRARY), pointer(taken), whole(cells[DRAW]), kinds)
    for _ in range(number):
        next_hand(ahead(cells, LIBRARY), pointer(taken), kinds)
    take(cells, pointer(taken), kinds, pointer(choose))
