"""Finds every position that a deck can reach, and the chances that lead from one to the next.

A node is a position that is about to draw, a position with a choice to make, or a final score.
Positions in which the rules have no choice are passed straight through, and never stored.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deckopt.sim.game import Floats, Integers, Nodes, Pointer, Positions, encoding
from deckopt.sim.game.encoding import DECIDING, DRAW, ENDED, LAPS, MOVE, NEXT_MOVE, NOTES, Shape
from deckopt.sim.game.positions import (
    ROW,
    RulesError,
    binomials,
    copy,
    first_hand,
    next_hand,
    opening,
    take,
    whole,
)
from deckopt.sim.jit.kernels import kernel
from deckopt.sim.jit.native import Native, call_rules
from deckopt.sim.jit.pointers import ahead, as_cells, as_reals, pointer, prefetch
from deckopt.sim.jit.routines import inlined

_WORK_A_CALL = 2_000_000  # Then back to Python, which can see Ctrl-C.
_BATCH = 512  # Edges are made, then looked up, in batches: the look-ups can then overlap.
_CACHED_NODES = 10_000  # Beyond these, it pays to ask for a position before it is needed.
_EXPANDED, _NODES, _WORK, _HASHED, _EDGES, _BEGUN = range(6)  # The tallies.

_Graph = tuple[Positions, Nodes, Nodes, Nodes, Floats]  # A chain so far, with its hash table.
_Room = tuple[Floats, Integers, Positions, Integers]  # Binomials, tallies, batch and scratch.


class TooLargeError(Exception):
    """The chain would pass the limit on its size."""


class SizeCap(NamedTuple):
    bytes: int
    work: int  # Calls of the rules.


class Chain(NamedTuple):
    """Node 0 is the opening. The edges of node n run from `first[n]` to `first[n + 1]`."""

    positions: Positions  # A final score has ENDED, and the score as its second word.
    first: Nodes
    targets: Nodes
    weights: Floats  # Chances; at a choice, the moves, with the usual one first.
    work: int

    def trimmed(self) -> "Chain":
        """Without the spare room that exploring leaves behind its arrays."""
        positions, first, targets, weights, work = self
        return Chain(positions.copy(), first.copy(), targets.copy(), weights.copy(), work)

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in (self.positions, self.first, self.targets, self.weights))

    @property
    def draws(self) -> NDArray[np.int16]:
        return self.positions.view(np.int16)[:, DRAW]

    @property
    def scores(self) -> Floats:
        """Meaningful at the ends only."""
        return self.positions.view(np.float64)[:, 1]


def explore(rules: Native, shape: Shape, deck: Integers, limit: SizeCap) -> Chain:
    positions = np.empty((2**14, shape.words), np.uint64)
    first, slots = np.zeros(len(positions) + 1, np.int32), np.zeros(2 * len(positions), np.int32)
    targets, weights = np.empty(2**17, np.int32), np.empty(2**17)
    positions[0] = opening(shape, deck)
    tallies = np.array([0, 1, 0, 0, 0, 0])
    batch = np.zeros((_BATCH + 1, shape.words), np.uint64)
    batch.view(np.int16)[-1, DRAW] = ENDED  # The last row is the pattern for a final score.
    scratch = np.zeros(NOTES + _BATCH + shape.kinds, np.int64)
    while tallies[_EXPANDED] < tallies[_NODES]:
        graph = (positions, slots, first, targets, weights)
        fault = _expand(rules.address, shape.kinds, graph, (binomials(), tallies, batch, scratch))
        if fault > 0:
            raise RulesError(fault, batch[0], int(scratch[MOVE]))
        used = positions[: tallies[_NODES]].nbytes + slots.nbytes + 12 * tallies[_EDGES]
        if used > limit.bytes or tallies[_WORK] > limit.work:
            raise TooLargeError
        if tallies[_NODES] + _BATCH > len(positions):
            positions = _grown(positions, _roomier(positions))
            first = _grown(first, len(positions) + 1)
        if 2 * (tallies[_NODES] + _BATCH) > len(slots):
            slots, tallies[_HASHED] = np.zeros(4 * len(slots), np.int32), 0
        if tallies[_EDGES] + _BATCH > len(targets):
            length = _roomier(weights)
            targets, weights = _grown(targets, length), _grown(weights, length)
    nodes, edges = tallies[_NODES], tallies[_EDGES]
    found = (positions[:nodes], first[: nodes + 1], targets[:edges], weights[:edges])
    return Chain(*found, int(tallies[_WORK]))


def _roomier(array: NDArray[Any]) -> int:
    """Memory costs nothing until it is used, but copying does, so small arrays grow by leaps."""
    return len(array) * min(max(2**28 // array.nbytes, 2), 32)


def _grown(array: NDArray[Any], length: int) -> NDArray[Any]:
    larger = np.empty((length, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


@inlined
def _first_slot(position: Pointer, words: int, mask: int) -> int:
    """The slot at which to start looking for a position."""
    odd, turn = np.uint64(0x9E3779B97F4A7C15), np.uint64(29)
    mixed = position[0] * odd + position[1] * np.uint64(0x94D049BB133111EB)
    mixed += position[2] * np.uint64(0xD6E8FEB86659FD93)
    mixed = (mixed ^ (mixed >> turn) ^ position[words - 1]) * odd
    for word in range(3, words - 1):
        mixed = (mixed ^ (mixed >> turn) ^ position[word]) * odd
    mixed = (mixed ^ (mixed >> turn)) * np.uint64(0xBF58476D1CE4E5B9)
    return whole(mixed >> np.uint64(32)) & mask


@inlined
def _find(
    position: Pointer, slot: int, known: Pointer, words: int, slots: Pointer, mask: int
) -> int:
    """From `slot` on, the slot that holds the position, or the empty one where it belongs."""
    while slots[slot]:
        other = ahead(known, (slots[slot] - 1) * words)
        differs = (other[0] ^ position[0]) | (other[1] ^ position[1]) | (other[2] ^ position[2])
        differs |= other[words - 1] ^ position[words - 1]
        for word in range(3, words - 1):
            differs |= other[word] ^ position[word]
        if not differs:
            break
        slot = (slot + 1) & mask
    return slot


@inlined
def _branch_out(
    rules: int, kinds: int, words: int, graph: tuple[Pointer, ...], room: tuple[Pointer, ...]
) -> int:
    """Make the next edges, and put where they lead in the batch. It may stop within a node."""
    (positions, first, weights), (choose, tallies, batch, notes) = graph, room
    taken, edge, work = ahead(notes, NOTES + _BATCH), tallies[_EDGES], 0
    node, begun, after, full = tallies[_EXPANDED], tallies[_BEGUN], batch, edge + _BATCH
    blank = ahead(batch, _BATCH * words)
    while node < tallies[_NODES] and edge < full and work < _WORK_A_CALL:
        before = ahead(positions, node * words)
        draws, library = whole(as_cells(before)[DRAW]), ahead(as_cells(before), encoding.LIBRARY)
        cards = 0
        for kind in range(kinds):
            cards += library[kind]
        if not begun:
            first_hand(library, taken, draws, kinds)
            notes[MOVE] = 0
        each, begun = 1 / choose[cards * ROW + max(draws, 0)], draws != ENDED
        while begun and edge < full and work < _WORK_A_CALL:
            cells, weight, notes[LAPS] = as_cells(after), float(notes[MOVE]), 0
            copy(before, after, words)
            if draws != DECIDING:
                weight = each * take(cells, taken, kinds, choose)
            fault = call_rules(rules, cells, notes, as_reals(ahead(notes, encoding.SCORE)))
            work += 1 + (notes[LAPS] >> 3)
            if fault or (notes[NEXT_MOVE] and draws != DECIDING):  # Back to what the rules saw.
                copy(before, after, words)
                if draws != DECIDING:
                    take(cells, taken, kinds, choose)
                if fault:
                    copy(after, batch, words)
                    return fault  # type: ignore[no-any-return]
            if cells[DRAW] == ENDED:
                copy(blank, after, words)
                after[1] = notes[encoding.SCORE]
            weights[edge], edge, after = weight, edge + 1, ahead(after, words)
            if draws == DECIDING:
                notes[MOVE] = notes[NEXT_MOVE]
                begun = notes[MOVE] != 0
            else:
                begun = next_hand(library, taken, kinds)
        if not begun:
            node += 1
            first[node] = edge
    tallies[_EXPANDED], tallies[_BEGUN], tallies[_EDGES] = node, begun, edge
    tallies[_WORK] += work
    return 0


@kernel
def _expand(rules: int, kinds: int, graph: _Graph, room: _Room) -> int:
    """Work for a while, or until an array is full. After a fault, `batch[0]` is the position."""
    position_array, slot_array, first, targets, weights = graph
    choose, tally_array, batch_array, scratch = room
    words, mask, tallies = batch_array.shape[1], len(slot_array) - 1, pointer(tally_array)
    positions, slots, batch = pointer(position_array), pointer(slot_array), pointer(batch_array)
    homes, pause = ahead(pointer(scratch), NOTES), tallies[_WORK] + _WORK_A_CALL
    parts = positions, pointer(first), pointer(weights)
    spare = pointer(choose), tallies, batch, pointer(scratch)
    for node in range(tallies[_HASHED], tallies[_NODES]):
        slot = _first_slot(ahead(positions, node * words), words, mask)
        while slots[slot]:
            slot = (slot + 1) & mask
        slots[slot] = node + 1
    while (
        tallies[_EXPANDED] < tallies[_NODES] <= min(len(position_array), mask // 2 + 1) - _BATCH
        and tallies[_EDGES] + _BATCH <= len(targets)
        and tallies[_WORK] < pause
    ):
        start = tallies[_EDGES]
        fault = _branch_out(rules, kinds, words, parts, spare)
        if fault:
            return fault
        count, nodes = tallies[_EDGES] - start, tallies[_NODES]
        for at in range(count):
            homes[at] = _first_slot(ahead(batch, at * words), words, mask)
            prefetch(ahead(slots, homes[at]))
        if nodes > _CACHED_NODES:
            for at in range(count):
                prefetch(ahead(positions, (slots[homes[at]] - 1) * words))
        for at in range(count):
            reached = ahead(batch, at * words)
            slot = _find(reached, homes[at], positions, words, slots, mask)
            if not slots[slot]:
                copy(reached, ahead(positions, nodes * words), words)
                slots[slot] = nodes = nodes + 1
            pointer(targets)[start + at] = slots[slot] - 1
        tallies[_NODES] = nodes
    tallies[_HASHED] = tallies[_NODES]
    return 0
