"""Solves a chain: the mean score of every node, with the best move at each choice.

Libraries shrink, so a sweep from the smallest library up meets most nodes after those that they
lead to, and settles a game without cycles. The exceptions are the hubs, such as the positions
just after a shuffle. If they are few, their equations are solved outright between sweeps, which
makes this policy iteration. If not, sweeps go on until nearly all games have reached an end.
Where the library's cells may stand for a coin or another zone, the order is depth-first instead.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deckopt.sim.game import Floats, Nodes, Pointer, Positions
from deckopt.sim.game.chain import Chain, TooLargeError
from deckopt.sim.game.encoding import DECIDING, DRAW, ENDED, LIBRARY
from deckopt.sim.game.played_chain import endless
from deckopt.sim.game.positions import ROW, RulesError, whole
from deckopt.sim.jit.kernels import kernel
from deckopt.sim.jit.pointers import ahead, as_cells, pointer
from deckopt.sim.jit.routines import inlined

_PRECISION = 1e-13  # As a share of the range of scores.
_TIE = 1e-11  # A move that gains less is no better than the usual one.
_MOST_HUBS = 1000
_MOST_WORK = 2 * 10**10  # Edges swept.
_MOST_TERMS = 2**26  # In the hubs' equations.

_MERIT, _SURE, _HUBS = range(3)  # The columns of an equation. A node's value has the first two.


class _Graph(NamedTuple):
    """A chain as the kernels take it, with the solution so far."""

    draws: NDArray[np.int16]
    first: Nodes
    targets: Nodes
    weights: Floats
    order: Nodes  # Of a sweep.
    columns: Nodes  # For each node, its number among the hubs, from 1; else 0.
    chosen: Nodes
    values: Floats  # For each node, its merit so far and the chance that this accounts for.


class Solution(NamedTuple):
    chain: Chain
    merits: Floats  # Of each node: 0 is the worst score and 1 the best.
    chosen: Nodes  # The edge taken at each choice.
    worst: float
    best: float

    @property
    def score(self) -> float:
        return self.worst + (self.best - self.worst) * min(float(self.merits[0]), 1.0)

    def gains(self, choices: NDArray[np.integer]) -> Floats:
        """In merit, of the chosen move over the usual one, if play is best afterwards."""
        chosen, usual = self.chosen[choices], self.chain.first[choices]
        targets = self.chain.targets
        return np.asarray(self.merits[targets[chosen]] - self.merits[targets[usual]])

    def without_ties(self) -> "Solution":
        """Back to the usual move where it is as good, unless play could then go on for ever."""
        chosen, choices = self.chosen.copy(), np.flatnonzero(self.chain.draws == DECIDING)
        choices = choices[chosen[choices] != self.chain.first[choices]]
        tied = choices[self.gains(choices) < _TIE]
        chosen[tied] = self.chain.first[tied]
        safe = not len(tied) or endless(self.chain, chosen) is None
        return self._replace(chosen=chosen) if safe else self


def solve(chain: Chain, kinds: int, maximise: bool, by_library: bool = True) -> Solution:
    size, draws = len(chain.positions), chain.draws.copy()
    ends = np.flatnonzero(draws == ENDED)
    if not len(ends):
        raise RulesError(0, chain.positions[-1])
    scores = chain.scores[ends]
    worst, best = (scores.min(), scores.max())[:: 1 if maximise else -1]
    values = np.zeros((size, 2))
    values[ends, _MERIT], values[ends, _SURE] = (scores - worst) / ((best - worst) or 1), 1
    chosen = chain.first[:-1].copy()
    order, columns = np.empty(size - len(ends), np.int32), np.empty(size, np.int32)
    graph = _Graph(draws, chain.first, chain.targets, chain.weights, order, columns, chosen, values)
    if by_library:
        _sort_by_library(chain.positions, kinds, graph, np.zeros(2 * ROW + 1, np.int32))
    else:
        _sort_depth_first(graph, np.empty(size, np.int32))
    hubs = _number_hubs(graph)
    for sweeps in range(1, _MOST_WORK // (len(chain.targets) + 10_000)):
        if 0 < hubs <= _MOST_HUBS and (sweeps > 1 or not (draws == DECIDING).any()):
            _settle_hubs(graph, hubs)
        settled = _sweep(graph) < _PRECISION or not hubs
        finished = settled and values[0, _SURE] > 1 - _PRECISION
        if settled and not finished and sweeps.bit_count() == 1 and sweeps >= 4:
            if (stuck := endless(chain, chosen)) is not None:
                raise RulesError(0, stuck)
            finished = values[0, _SURE] > 1 - _TIE and sweeps >= 256  # Only rounding is left.
        if finished:
            return Solution(chain, values[:, _MERIT], chosen, float(worst), float(best))
    raise TooLargeError


@kernel
def _sort_by_library(positions: Positions, kinds: int, graph: _Graph, start_array: Nodes) -> None:
    """Fill in `order`, with `columns` as working memory."""
    starts, order = pointer(start_array), pointer(graph.order)
    size, words, ranks = len(positions), positions.shape[1], pointer(graph.columns)
    for node in range(size):
        cells = as_cells(ahead(pointer(positions), node * words))
        rank = whole(cells[DRAW] <= 0)  # What draws nothing leads to a library as large.
        for kind in range(kinds):
            rank += 2 * cells[LIBRARY + kind]
        ranks[node] = -1 if cells[DRAW] == ENDED else rank
        if ranks[node] >= 0:
            starts[rank + 1] += 1
    for rank in range(2 * ROW):
        starts[rank + 1] += starts[rank]
    for node in range(size - 1, -1, -1):
        if ranks[node] >= 0:
            order[starts[ranks[node]]] = node
            starts[ranks[node]] += 1


@kernel
def _sort_depth_first(graph: _Graph, stack: Nodes) -> None:
    """The same, with each node after all that it leads to, unless they lead back to it."""
    first, targets, order = pointer(graph.first), pointer(graph.targets), pointer(graph.order)
    path, next_edges, done, depth = pointer(stack), pointer(graph.columns), 0, 0
    for node in range(len(stack)):
        next_edges[node] = 0 if pointer(graph.draws)[node] == ENDED else -1  # -1 is not yet met.
    path[0] = next_edges[0] = 0
    while depth >= 0:
        node = path[depth]
        edge = next_edges[node]
        while edge < first[node + 1] and next_edges[targets[edge]] >= 0:
            edge += 1
        if edge == first[node + 1]:
            order[done], done, depth = node, done + 1, depth - 1
        else:
            next_edges[node], depth = edge + 1, depth + 1
            path[depth], next_edges[targets[edge]] = targets[edge], first[targets[edge]]


@kernel
def _number_hubs(graph: _Graph) -> int:
    """In `columns`, from 1. Gives their count."""
    first, targets, order = pointer(graph.first), pointer(graph.targets), pointer(graph.order)
    hubs, columns, draws = 0, pointer(graph.columns), pointer(graph.draws)
    for node in range(len(graph.columns)):
        columns[node] = 0 if draws[node] == ENDED else -1  # -1 is not yet met.
    for at in range(len(graph.order)):
        node = order[at]
        for edge in range(first[node], first[node + 1]):
            if columns[targets[edge]] < 0:
                hubs += 1
                columns[targets[edge]] = hubs
        columns[node] = max(columns[node], 0)
    return hubs


@kernel
def _sweep(graph: _Graph) -> float:
    """Merits only rise, and a move changes only for a better one. Gives the most a choice rose."""
    first, targets, weights = pointer(graph.first), pointer(graph.targets), pointer(graph.weights)
    values, chosen, rise = pointer(graph.values), pointer(graph.chosen), 0.0
    draws, order = pointer(graph.draws), pointer(graph.order)
    for at in range(len(graph.order)):
        node, merit, sure = order[at], 0.0, 0.0
        if draws[node] == DECIDING:
            taken = chosen[node]
            merit = values[2 * targets[taken]]
            for edge in range(first[node], first[node + 1]):
                if values[2 * targets[edge]] > merit + _PRECISION / 10:
                    taken, merit = edge, values[2 * targets[edge]]
            chosen[node], sure = taken, values[2 * targets[taken] + _SURE]
            rise = max(rise, merit - values[2 * node])
        else:
            for edge in range(first[node], first[node + 1]):
                merit += weights[edge] * values[2 * targets[edge]]
                sure += weights[edge] * values[2 * targets[edge] + _SURE]
        values[2 * node], values[2 * node + _SURE] = merit, sure
    return rise


def _settle_hubs(graph: _Graph, hubs: int) -> None:
    """Set the hubs' values to what they are under the chosen moves."""
    rows = np.zeros(len(graph.columns), np.int32)
    count = _number_rows(graph, hubs, rows)
    terms = np.empty(min((count + 1) * (_HUBS + hubs), _MOST_TERMS))
    _eliminate(graph, rows, hubs, terms, np.empty((count + 1, 2), np.int32))


@inlined
def _edges(node: int, draws: Pointer, first: Pointer, chosen: Pointer) -> tuple[int, int]:
    """Those that play can take from a node."""
    if draws[node] == DECIDING:
        return whole(chosen[node]), whole(chosen[node]) + 1
    return whole(first[node]), whole(first[node + 1])


@kernel
def _number_rows(graph: _Graph, hubs: int, row_array: Nodes) -> int:
    """Give an equation, from 1 on, to each hub and to each node that play reaches from one."""
    rows, columns, count = pointer(row_array), pointer(graph.columns), hubs
    draws = pointer(graph.draws)
    for at in range(len(graph.order) - 1, -1, -1):
        node = pointer(graph.order)[at]
        if columns[node] or rows[node]:
            count += not columns[node]
            rows[node] = columns[node] if columns[node] else count
            start, stop = _edges(node, draws, pointer(graph.first), pointer(graph.chosen))
            for edge in range(start, stop):
                target = pointer(graph.targets)[edge]
                rows[target] |= (draws[target] != ENDED) & (columns[target] == 0)
    return count


@inlined
def _add(row: Pointer, share: float, other: Pointer, width: int) -> None:
    for column in range(width):
        row[column] += share * other[column]


@kernel
def _eliminate(
    graph: _Graph, row_array: Nodes, hubs: int, terms: Floats, extent_array: Nodes
) -> None:
    """Write each node in terms of the hubs, and solve for those. Does nothing if it cannot."""
    draws, values, width = pointer(graph.draws), pointer(graph.values), _HUBS + hubs
    rows, columns, extents = pointer(row_array), pointer(graph.columns), pointer(extent_array)
    # The hubs' equations come first. The others are packed: most mention only the early hubs.
    equations, free = ahead(pointer(terms), -width), hubs * width
    for at in range(len(graph.order)):
        node = pointer(graph.order)[at]
        if not rows[node]:
            continue
        if free + width > len(terms):
            return
        place = (columns[node] - 1) * width if columns[node] else free
        row, used = ahead(pointer(terms), place), _HUBS
        for column in range(width):
            row[column] = 0
        start, stop = _edges(node, draws, pointer(graph.first), pointer(graph.chosen))
        for edge in range(start, stop):
            target = pointer(graph.targets)[edge]
            share = 1.0 if draws[node] == DECIDING else pointer(graph.weights)[edge]
            if columns[target]:
                row[_SURE + columns[target]] += share
                used = max(used, _HUBS + columns[target])
            elif rows[target]:
                extent = ahead(extents, 2 * rows[target])
                _add(row, share, ahead(pointer(terms), extent[0]), extent[1])
                used = max(used, extent[1])
            else:
                row[_MERIT] += share * values[2 * target]
                row[_SURE] += share
        extents[2 * rows[node]], extents[2 * rows[node] + 1] = place, used
        free += 0 if columns[node] else used
    if _solve_hubs(equations, hubs):
        for node in range(len(row_array)):
            if columns[node]:
                values[2 * node], values[2 * node + _SURE] = equations[columns[node] * width], 1


@inlined
def _solve_hubs(equations: Pointer, hubs: int) -> bool:
    """Leave each hub's merit in its equation. False if play never leaves some of them.

    The method of Grassmann, Taksar and Heyman never subtracts, so long games lose no digits.
    """
    width = _HUBS + hubs
    for hub in range(hubs, 0, -1):
        row, leaving = ahead(equations, hub * width), 0.0
        for column in range(_SURE, _SURE + hub):
            leaving += row[column]
        if leaving < 1e-300:
            return False
        for column in range(_SURE + hub):
            row[column] /= leaving
        for earlier in range(1, hub):
            other = ahead(equations, earlier * width)
            if other[_SURE + hub]:
                _add(other, other[_SURE + hub], row, _SURE + hub)
    for hub in range(1, hubs + 1):
        row = ahead(equations, hub * width)
        for earlier in range(1, hub):
            row[_MERIT] += row[_SURE + earlier] * equations[earlier * width]
    return True
