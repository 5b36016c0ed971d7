"""Finds every position that a deck can reach, and the chances that lead from one to the next.

A node is a position that is about to draw, a position with a choice to make, or a final score.
Positions in which the rules have no choice are passed straight through, and never stored.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deckopt.sim.game.layout import (
    DECIDING,
    DRAW,
    ENDED,
    INTO,
    LAPS,
    LIBRARY,
    MOVE,
    NEXT_MOVE,
    NOTES,
    Shape,
)
from deckopt.sim.game.native import Native, ahead, as_cells, as_reals, call_rules, pointer
from deckopt.sim.game.positions import (
    ROW,
    Pointer,
    Positions,
    RulesError,
    binomials,
    copy,
    empty_slots,
    find,
    openings,
)
from deckopt.sim.jit import helper, kernel

_WORK_A_CALL = 3_000_000  # Then back to Python, which can see Ctrl-C.
_MOST_BRANCHES = 10_000_000  # Of one node.
_FULL, _TOO_WIDE = -1, -2
_EXPANDED, _NODES, _WORK, _HASHED = range(4)  # The tallies.


class TooLargeError(Exception):
    """The chain would pass the limit on its size."""


class Limit(NamedTuple):
    bytes: int
    work: int  # Calls of the rules.


class Chain(NamedTuple):
    """Node 0 is the opening. The edges of node n run from `first[n]` to `first[n + 1]`."""

    positions: Positions  # A final score has ENDED, and the score as its second word.
    first: NDArray[np.int32]
    targets: NDArray[np.int32]
    weights: NDArray[np.float64]  # Chances; at a choice, the moves, with the usual one first.
    work: int

    @property
    def draws(self) -> NDArray[np.int16]:
        return self.positions.view(np.int16)[:, DRAW]

    @property
    def scores(self) -> NDArray[np.float64]:
        """Meaningful at the ends only."""
        return self.positions.view(np.float64)[:, 1]


def explore(rules: Native, shape: Shape, deck: NDArray[np.int64], limit: Limit) -> Chain:
    positions = np.empty((2**13, shape.words), np.uint64)
    first, slots = np.zeros(len(positions) + 1, np.int32), empty_slots(len(positions))
    targets, weights = np.empty(2**17, np.int32), np.empty(2**17)
    positions[0] = openings(shape, deck[None])[0]
    tallies = np.array([0, 1, 0, 0])
    spare = np.zeros((4, shape.words), np.uint64)
    scratch = np.zeros(NOTES + 3 * shape.kinds + 1, np.int64)
    while tallies[_EXPANDED] < tallies[_NODES]:
        graph = (positions, slots, first, targets, weights)
        fault = _expand(rules.address, shape.kinds, binomials(), *graph, tallies, spare, scratch)
        if fault > 0:
            raise RulesError(fault, spare[0], int(scratch[MOVE]))
        growth = 2 if fault == _FULL else 1
        too_big = growth * sum(array.nbytes for array in graph) > limit.bytes
        if too_big or fault == _TOO_WIDE or tallies[_WORK] > limit.work:
            raise TooLargeError
        if fault == _FULL and tallies[_NODES] == len(positions):
            positions, first = _doubled(positions), _doubled(first)
            slots, tallies[_HASHED] = empty_slots(len(positions)), 0
        elif fault == _FULL:
            targets, weights = _doubled(targets), _doubled(weights)
    nodes, edges = tallies[_NODES], first[tallies[_NODES]]
    graph_found = (positions[:nodes], first[: nodes + 1], targets[:edges], weights[:edges])
    return Chain(*graph_found, int(tallies[_WORK]))


def _doubled(array: NDArray[np.generic]) -> NDArray[np.generic]:
    larger = np.empty((2 * len(array), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


@helper
def _fill(library: Pointer, taken: Pointer, draws: int, kinds: int) -> None:
    """The first way to take that many cards from the first kinds."""
    for kind in range(kinds):
        taken[kind] = min(draws, np.int64(library[kind]))
        draws -= taken[kind]


@helper
def _next_hand(library: Pointer, taken: Pointer, kinds: int) -> bool:
    """Step to the next way of taking as many cards; False after the last."""
    if taken[0] and taken[1] < library[1]:
        taken[0] -= 1
        taken[1] += 1
        return True
    before = taken[0] + taken[1]
    for kind in range(2, kinds):
        if before and taken[kind] < library[kind]:
            taken[kind] += 1
            _fill(library, taken, before - 1, kind)
            return True
        before += taken[kind]
    return False


@helper
def _take(cells: Pointer, taken: Pointer, kinds: int, choose: Pointer) -> float:
    """Draw those cards. Gives the number of ways to do so."""
    library, zone, ways = ahead(cells, LIBRARY), ahead(cells, cells[INTO]), 1.0
    cells[DRAW], cells[INTO] = DECIDING, 0
    for kind in range(kinds):
        ways *= choose[library[kind] * ROW + taken[kind]]
        library[kind] -= taken[kind]
        zone[kind] += taken[kind]
    return ways


@kernel
def _expand(
    rules: int,
    kinds: int,
    binomial_array: NDArray[np.float64],
    position_array: Positions,
    slot_array: NDArray[np.int32],
    first_array: NDArray[np.int32],
    target_array: NDArray[np.int32],
    weight_array: NDArray[np.float64],
    tally_array: NDArray[np.int64],
    spare: Positions,
    scratch: NDArray[np.int64],
) -> int:
    """Give nodes their edges for a while. A node that is cut short starts afresh next time.

    After a fault of the rules, the first spare position is the one that they were given.
    """
    words, mask, choose = spare.shape[1], len(slot_array) - 1, pointer(binomial_array)
    positions, slots, first = pointer(position_array), pointer(slot_array), pointer(first_array)
    targets, weights, tallies = pointer(target_array), pointer(weight_array), pointer(tally_array)
    after, end = pointer(spare), ahead(pointer(spare), words)
    score = as_reals(ahead(end, 1))
    notes, taken = pointer(scratch), ahead(pointer(scratch), NOTES)
    as_cells(end)[DRAW] = ENDED
    for node in range(tallies[_HASHED], tallies[_NODES]):
        slots[find(ahead(positions, node * words), positions, words, slots, mask)] = node + 1
    tallies[_HASHED] = tallies[_NODES]
    last_score, last_end = np.nan, 0
    pause = tallies[_WORK] + _WORK_A_CALL
    while tallies[_EXPANDED] < tallies[_NODES] and tallies[_WORK] < pause:
        node = tallies[_EXPANDED]
        before, edge = ahead(positions, node * words), np.int64(first[node])
        draws, library = np.int64(as_cells(before)[DRAW]), ahead(as_cells(before), LIBRARY)
        cards = work = 0
        for kind in range(kinds):
            cards += library[kind]
        _fill(library, taken, draws, kinds)
        each = 1 / choose[cards * ROW + max(draws, 0)]
        notes[MOVE], more, ending = 0, draws != ENDED, -1
        while more:
            copy(before, after, words)
            weight = float(notes[MOVE])
            if draws != DECIDING:
                weight = each * _take(as_cells(after), taken, kinds, choose)
            notes[LAPS] = 0
            fault = call_rules(rules, as_cells(after), notes, score)
            work += 1 + (notes[LAPS] >> 3)
            ended = as_cells(after)[DRAW] == ENDED
            if fault or (draws != DECIDING and notes[NEXT_MOVE]):  # Back to what the rules saw.
                copy(before, after, words)
                if draws != DECIDING:
                    _take(as_cells(after), taken, kinds, choose)
                if fault:
                    return fault  # type: ignore[no-any-return]
                ended = False
            if work > _MOST_BRANCHES:
                return _TOO_WIDE
            if ended and score[0] == last_score:
                target = last_end
            else:
                reached = end if ended else after
                slot = find(reached, positions, words, slots, mask)
                if not slots[slot]:
                    if tallies[_NODES] == len(position_array):
                        return _FULL
                    copy(reached, ahead(positions, tallies[_NODES] * words), words)
                    slots[slot] = tallies[_HASHED] = tallies[_NODES] = tallies[_NODES] + 1
                target = slots[slot] - 1
                if ended:
                    last_score, last_end, ending = score[0], target, -1
            if ended and ending >= 0:  # Most hands end alike, and share an edge.
                weights[ending] += weight
            else:
                if edge == len(target_array):
                    return _FULL
                if ended and draws != DECIDING:
                    ending = edge
                targets[edge], weights[edge] = target, weight
                edge += 1
            if draws == DECIDING:
                notes[MOVE] = notes[NEXT_MOVE]
                more = notes[MOVE] != 0
            else:
                more = _next_hand(library, taken, kinds)
        first[node + 1] = edge
        tallies[_EXPANDED] += 1
        tallies[_WORK] += work
    return 0
