"""Solves a chain: the mean score of every node, with the best move at each choice.

Nodes are swept from the ends back, so one sweep settles a game without cycles. With cycles, each
node also carries the chance that its value has not yet accounted for, and sweeps go on until that
is negligible. Where it falls too slowly, the linear equations are solved outright.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deckopt.sim.game.chain import Chain
from deckopt.sim.game.layout import DECIDING, DRAW, ENDED
from deckopt.sim.game.native import ahead, as_cells, pointer
from deckopt.sim.game.positions import Positions, RulesError, empty_slots, find
from deckopt.sim.game.sampler import Policy
from deckopt.sim.jit import kernel

_PRECISION = 1e-13  # As a share of the range of scores.
TIE = 1e-11  # A move that gains less is no better than the usual one.
_SWEEPS = 400  # Before solving outright.
_EDGES_A_CALL = 50_000_000  # Then back to Python, which can see Ctrl-C.

Nodes = NDArray[np.int32]


class Solution(NamedTuple):
    chain: Chain
    merits: NDArray[np.float64]  # Of each node: 0 is the worst score and 1 the best.
    chosen: Nodes  # The edge taken at each choice.
    worst: float
    best: float

    @property
    def score(self) -> float:
        return self.worst + (self.best - self.worst) * min(float(self.merits[0]), 1.0)


def solve(chain: Chain, maximise: bool) -> Solution:
    ends = np.flatnonzero(chain.draws == ENDED)
    if not len(ends):
        raise RulesError(0, chain.positions[-1])
    scores = chain.scores[ends]
    worst, best = (scores.min(), scores.max())[:: 1 if maximise else -1]
    values = np.zeros((len(chain.positions), 2))  # The merit, and the chance unaccounted for.
    values[:, 1] = 1
    values[ends, 0], values[ends, 1] = (scores - worst) / ((best - worst) or 1), 0
    chosen = chain.first[:-1].copy()
    order = reachable(chain, None)
    while not _converge(chain, order, values, chosen):
        if _solve_outright(chain, values, chosen):
            break
    solution = Solution(chain, values[:, 0], chosen, float(worst), float(best))
    return _without_ties(solution) if (chain.draws == DECIDING).any() else solution


def _converge(chain: Chain, order: Nodes, values: NDArray[np.float64], chosen: Nodes) -> bool:
    batch = min(_SWEEPS, max(1, _EDGES_A_CALL // (len(chain.targets) + 4 * len(order))))
    graph = (chain.positions, chain.first, chain.targets, chain.weights)
    return any(_sweep(*graph, order, values, chosen, batch) for _ in range(_SWEEPS // batch))


def _solve_outright(chain: Chain, values: NDArray[np.float64], chosen: Nodes) -> bool:
    """Set the values to those of the chosen moves. True if there is nothing to choose."""
    from scipy.sparse import identity
    from scipy.sparse.linalg import spsolve

    steps, can_end = _transitions(chain, chosen)
    played = reachable(chain, chosen)
    if not can_end[played].all():
        raise RulesError(0, chain.positions[played[~can_end[played]][0]])
    unknown = np.flatnonzero(can_end & (chain.draws != ENDED))
    known = np.where(chain.draws == ENDED, values[:, 0], 0)
    equations = identity(len(unknown), format="csc") - steps[unknown][:, unknown].tocsc()
    values[unknown, 0], values[unknown, 1] = spsolve(equations, steps[unknown] @ known), 0
    return not (chain.draws == DECIDING).any()


def _transitions(chain: Chain, chosen: Nodes) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """The sparse matrix of chances under the chosen moves, and the nodes that can reach an end."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    size = len(chain.positions)
    steps = csr_array((chances(chain, chosen), chain.targets, chain.first), (size, size), copy=True)
    steps.eliminate_zeros()
    ends = np.flatnonzero(chain.draws == ENDED)
    return steps, np.isfinite(dijkstra(steps.T, indices=ends, unweighted=True, min_only=True))


def chances(chain: Chain, chosen: Nodes) -> NDArray[np.float64]:
    """Of each edge, when these moves are made."""
    choices = chain.draws == DECIDING
    weights = np.where(np.repeat(choices, np.diff(chain.first)), 0, chain.weights)
    weights[chosen[choices]] = 1
    return weights


def _without_ties(solution: Solution) -> Solution:
    """Go back to the usual move where it is as good, unless play could then go round for ever."""
    chain, chosen = solution.chain, solution.chosen.copy()
    choices = np.flatnonzero(chain.draws == DECIDING)
    tied = choices[gains(solution, choices) < TIE]
    chosen[tied] = chain.first[tied]
    order = reachable(chain, chosen)
    played, _ = pruned(chain, chosen, order)
    _, can_end = _transitions(played, played.first[:-1])
    return solution._replace(chosen=chosen) if can_end.all() else solution


def gains(solution: Solution, choices: NDArray[np.int64]) -> NDArray[np.float64]:
    """In merit, of the chosen move over the usual one, if play is best afterwards."""
    chain, merits = solution.chain, solution.merits
    usual = merits[chain.targets[chain.first[choices]]]
    return merits[chain.targets[solution.chosen[choices]]] - usual  # type: ignore[no-any-return]


def pruned(chain: Chain, chosen: Nodes, order: Nodes) -> tuple[Chain, Nodes]:
    """The chain of the chosen moves alone, and each of its nodes' old numbers.

    Its nodes come before those that they lead to, cycles apart.
    """
    old = order[::-1]
    new = np.empty(len(chain.positions), np.int32)
    new[old] = np.arange(len(old))
    choices = chain.draws[old] == DECIDING
    starts = np.where(choices, chosen[old], chain.first[old])
    counts = np.where(choices, 1, chain.first[old + 1] - starts)
    first = np.concatenate([[0], counts.cumsum()]).astype(np.int32)
    edges = np.repeat(starts - first[:-1], counts) + np.arange(first[-1])
    targets = new[chain.targets[edges]]
    return Chain(chain.positions[old], first, targets, chain.weights[edges], chain.work), old


def policy(played: Chain) -> Policy:
    """The moves of a pruned chain, as the sampler looks them up."""
    choices = np.flatnonzero(played.draws == DECIDING)
    moves = played.weights[played.first[choices]].astype(np.int64)
    positions = played.positions[choices[moves != 0]]
    slots = empty_slots(len(positions))
    _index(positions, slots)
    return Policy(positions, slots, moves[moves != 0])


def reachable(chain: Chain, chosen: Nodes | None) -> Nodes:
    """Nodes after those that they lead to, cycles apart; by the chosen moves only, if given."""
    size = len(chain.positions)
    starts, stops = chain.first[:-1].copy(), chain.first[1:]
    if chosen is not None:
        starts, stops = chosen.copy(), np.where(chain.draws == DECIDING, chosen + 1, stops)
    order = np.empty(size, np.int32)
    count = _walk(starts, stops, chain.targets, np.zeros(size, np.uint8), order)
    return order[:count]


@kernel
def _walk(
    start_array: Nodes, stop_array: Nodes, targets: Nodes, seen: NDArray[np.uint8], order: Nodes
) -> int:
    """Depth first. The path grows down from the end of `order` as the result grows up."""
    starts, stops, nodes, visited = (
        pointer(start_array),
        pointer(stop_array),
        pointer(order),
        pointer(seen),
    )
    count, top = 0, len(order) - 1
    nodes[top], visited[0] = 0, 1
    while top < len(order):
        node = nodes[top]
        edge = starts[node]
        while edge < stops[node] and visited[pointer(targets)[edge]]:
            edge += 1
        starts[node] = edge
        if edge < stops[node]:
            top -= 1
            nodes[top] = pointer(targets)[edge]
            visited[nodes[top]] = 1
        else:
            nodes[count] = node
            count, top = count + 1, top + 1
    return count


@kernel
def _sweep(
    positions: Positions,
    first_array: Nodes,
    target_array: Nodes,
    weight_array: NDArray[np.float64],
    order: Nodes,
    value_array: NDArray[np.float64],
    chosen_array: Nodes,
    sweeps: int,
) -> bool:
    """Gauss-Seidel sweeps. Merits only rise, and a move changes only for a better one."""
    first, targets, weights = pointer(first_array), pointer(target_array), pointer(weight_array)
    values, chosen = pointer(value_array), pointer(chosen_array)
    for _ in range(sweeps):
        rise = 0.0
        for at in range(len(order)):
            node = pointer(order)[at]
            draws = as_cells(ahead(pointer(positions), node * positions.shape[1]))[DRAW]
            merit = unsure = 0.0
            if draws == DECIDING:
                taken = chosen[node]
                merit = values[2 * targets[taken]]
                for edge in range(first[node], first[node + 1]):
                    if values[2 * targets[edge]] > merit + _PRECISION / 10:
                        taken, merit = edge, values[2 * targets[edge]]
                chosen[node], unsure = taken, values[2 * targets[taken] + 1]
                rise = max(rise, merit - values[2 * node])
            elif draws == ENDED:
                continue
            else:
                for edge in range(first[node], first[node + 1]):
                    merit += weights[edge] * values[2 * targets[edge]]
                    unsure += weights[edge] * values[2 * targets[edge] + 1]
            values[2 * node], values[2 * node + 1] = merit, unsure
        if values[1] < _PRECISION and rise < _PRECISION:
            return True
    return False


@kernel
def _index(positions: Positions, slot_array: Nodes) -> None:
    known, slots, words = pointer(positions), pointer(slot_array), positions.shape[1]
    for at in range(len(positions)):
        slots[find(ahead(known, at * words), known, words, slots, len(slot_array) - 1)] = at + 1
