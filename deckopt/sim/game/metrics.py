"""The exact mean of a side metric: of the last value that each game records, or else 0.

Recorded values are no part of a position, so they cost the solver nothing. Instead the rules run
once more on each edge of the played chain, to see what they record there.
"""

import numpy as np
from numpy.typing import NDArray

from deckopt.sim.game import Floats, Integers, Nodes, Positions
from deckopt.sim.game.chain import Chain
from deckopt.sim.game.encoding import DECIDING, ENDED, LAPS, LIBRARY, MOVE, NOTES, WATCHED
from deckopt.sim.game.played_chain import MOST_PASSES, UNFINISHED
from deckopt.sim.game.positions import binomials, copy, first_hand, next_hand, take, whole
from deckopt.sim.jit.kernels import kernel
from deckopt.sim.jit.native import Native, call_rules
from deckopt.sim.jit.pointers import ahead, as_cells, pointer

_NODES_A_CALL = 50_000  # Then back to Python, which can see Ctrl-C.

_Graph = tuple[NDArray[np.int16], Nodes, Nodes, Floats]
_Room = tuple[Positions, Integers, Integers, Floats]  # A position, notes, a hand and binomials.


def mean_recorded(rules: Native, kinds: int, played: Chain, metric: int) -> float:
    size, graph = len(played.positions), (played.draws.copy(), *played[1:4])
    values, notes = np.full(len(played.targets), np.nan), np.zeros(NOTES, np.int64)
    notes[WATCHED] = metric
    room = played.positions[0].copy(), notes, np.zeros(kinds, np.int64), binomials()
    for start in range(0, size, _NODES_A_CALL):
        stop = min(start + _NODES_A_CALL, size)
        _watch(rules.address, played.positions, graph, room, start, stop, values)
    shares, sums, total = np.zeros(size), np.zeros(size), 0.0
    shares[0] = 1
    for _ in range(MOST_PASSES):
        total += _carry(graph, values, shares, sums)
        if shares.sum() < UNFINISHED:
            break
    return total


@kernel
def _watch(
    rules: int,
    positions: Positions,
    graph: _Graph,
    room: _Room,
    start: int,
    stop: int,
    values: Floats,
) -> None:
    """Have the rules write what they record on each edge of these nodes."""
    (draws, first, targets, weights), (spare, note_array, hand, choose) = graph, room
    words, kinds, notes, taken = len(spare), len(hand), pointer(note_array), pointer(hand)
    cells = as_cells(pointer(spare))
    for node in range(start, stop):
        before = ahead(pointer(positions), node * words)
        library, chooses = ahead(as_cells(before), LIBRARY), draws[node] == DECIDING
        first_hand(library, taken, whole(draws[node]), kinds)
        for edge in range(first[node], first[node + 1]):
            copy(before, pointer(spare), words)
            notes[MOVE], notes[LAPS] = whole(weights[edge]) if chooses else 0, 0
            if not chooses:
                take(cells, taken, kinds, pointer(choose))
                next_hand(library, taken, kinds)
            if draws[targets[edge]] != DECIDING:  # There the rules have yet to act.
                call_rules(rules, cells, notes, ahead(pointer(values), edge))


@kernel
def _carry(graph: _Graph, values: Floats, shares: Floats, sums: Floats) -> float:
    """Move each node's share of the games on, with the sum of their values. Gives what ends."""
    (draws, first, targets, weights), ended = graph, 0.0
    for node in range(len(shares)):
        share, held = shares[node], sums[node]
        if share == 0:
            continue
        shares[node] = sums[node] = 0
        ended += held if draws[node] == ENDED else 0.0
        for edge in range(first[node], first[node + 1]):
            chance = 1.0 if draws[node] == DECIDING else weights[edge]
            shares[targets[edge]] += chance * share
            sums[targets[edge]] += chance * (
                held if np.isnan(values[edge]) else share * values[edge]
            )
    return ended
