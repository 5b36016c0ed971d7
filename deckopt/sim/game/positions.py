"""What the sampler and the solver both do with positions."""

import functools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deckopt import limits
from deckopt.sim.game.layout import DRAW, INTO, LIBRARY, Shape
from deckopt.sim.game.native import ahead
from deckopt.sim.jit import helper

Positions = NDArray[np.uint64]  # The last axis holds the words of one.
Pointer = Any
ROW = limits.DECK_SIZE + 1  # Of the table of binomials.


class RulesError(Exception):
    """The compiled rules gave this fault in this position, or 0 if play goes on for ever."""

    def __init__(self, fault: int, position: Positions, move: int = 0) -> None:
        super().__init__(fault, position, move)
        self.fault, self.position, self.move = fault, position, move


def openings(shape: Shape, decks: NDArray[np.int64]) -> Positions:
    """Each deck, about to deal its first hand."""
    cells = np.zeros((len(decks), 4 * shape.words), np.int16)
    cells[:, DRAW], cells[:, INTO] = shape.opening, LIBRARY + shape.kinds
    cells[:, LIBRARY : LIBRARY + decks.shape[1]] = decks
    cells[:, shape.first_counter :][:, : len(shape.counters)] = shape.counters
    return cells.view(np.uint64)


@functools.cache
def binomials() -> NDArray[np.float64]:
    table = np.zeros((ROW, ROW))
    table[:, 0] = 1
    for size in range(1, ROW):
        table[size, 1:] = table[size - 1, 1:] + table[size - 1, :-1]
    return table


def empty_slots(positions: int) -> NDArray[np.int32]:
    """A hash table for that many. A slot holds 0, or a position's number plus 1."""
    return np.zeros(2 << math.ceil(math.log2(max(positions, 1))), np.int32)


@helper
def copy(source: Pointer, target: Pointer, words: int) -> None:
    # Positions have at least three words, and a short loop costs more than its work.
    target[0], target[1], target[2] = source[0], source[1], source[2]
    target[words - 1] = source[words - 1]
    for word in range(3, words - 1):
        target[word] = source[word]


@helper
def find(position: Pointer, known: Pointer, words: int, slots: Pointer, mask: int) -> int:
    """The slot that holds the position, or the empty one where it belongs."""
    mixed = np.uint64(0)
    for word in range(words):
        mixed = (mixed ^ (mixed >> np.uint64(29)) ^ position[word]) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(32))) * np.uint64(0xBF58476D1CE4E5B9)
    slot = np.int64(mixed >> np.uint64(32)) & mask
    while slots[slot]:
        other, word = ahead(known, (slots[slot] - 1) * words), 0
        while word < words and other[word] == position[word]:
            word += 1
        if word == words:
            break
        slot = (slot + 1) & mask
    return slot  # type: ignore[return-value]
