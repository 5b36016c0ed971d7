"""The part of a solved chain that is really played, and how often games visit each node of it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deckopt.sim.game import Floats, Integers, Nodes, Positions
from deckopt.sim.game.chain import Chain
from deckopt.sim.game.encoding import DECIDING, ENDED
from deckopt.sim.jit.kernels import kernel
from deckopt.sim.jit.pointers import ahead, pointer

UNFINISHED = 1e-12  # The share of games that may be left out.
MOST_PASSES = 100_000

_Graph = tuple[Integers, NDArray[np.bool_], Nodes, Nodes, Floats]


def pruned(chain: Chain, chosen: Nodes) -> tuple[Chain, Nodes]:
    """The chain of the chosen moves alone, and each of its nodes' old numbers."""
    choices = chain.draws == DECIDING
    if not choices.any():
        return chain.trimmed(), np.arange(len(choices), dtype=np.int32)
    stops = np.where(choices, chosen + 1, chain.first[1:])
    old = _reached(chosen, stops, chain.targets, np.zeros(1, np.int32))
    new = np.empty(len(choices), np.int32)
    new[old] = np.arange(len(old))
    counts = stops[old] - chosen[old]
    first = np.concatenate([[0], counts.cumsum()]).astype(np.int32)
    edges = np.repeat(chosen[old] - first[:-1], counts) + np.arange(first[-1])
    targets = new[chain.targets[edges]]
    return Chain(chain.positions[old], first, targets, chain.weights[edges], chain.work), old


def endless(chain: Chain, chosen: Nodes) -> Positions | None:
    """A position that these moves can reach, and from which they never reach an end."""
    played, _ = pruned(chain, chosen)
    nodes = np.arange(len(played.positions), dtype=np.int32)
    sources = np.repeat(nodes, np.diff(played.first))[np.argsort(played.targets)]
    first = np.bincount(played.targets + 1, minlength=len(nodes) + 1).cumsum().astype(np.int32)
    ending = _reached(first[:-1], first[1:], sources, nodes[played.draws == ENDED])
    stuck = np.delete(nodes, ending)
    return played.positions[stuck[-1]] if len(stuck) else None


def _reached(starts: Nodes, stops: Nodes, targets: Nodes, roots: Nodes) -> Nodes:
    queue, seen = np.empty(len(starts), np.int32), np.zeros(len(starts), np.bool_)
    queue[: len(roots)], seen[roots] = roots, True
    return queue[: _spread(starts, stops, targets, seen, queue, len(roots))]


@kernel
def _spread(
    starts: Nodes, stops: Nodes, targets: Nodes, seen: NDArray[np.bool_], queue: Nodes, count: int
) -> int:
    done = 0
    while done < count:
        for edge in range(starts[queue[done]], stops[queue[done]]):
            if not seen[targets[edge]]:
                seen[targets[edge]], queue[count] = True, targets[edge]
                count += 1
        done += 1
    return count


class Visits(NamedTuple):
    by_node: Floats  # In the mean game. At an end, its chance.
    endings: Floats  # By cards drawn: the chances of scoring 0, and anything else.


def count_visits(played: Chain) -> Visits:
    """Follow all the games of a pruned chain at once, in the order of the cards that they draw."""
    draws, size = played.draws.astype(np.int64), len(played.positions)
    waiting = np.zeros((max(draws.max(), 0) + 1, size))  # A ring, by cards drawn.
    waiting[0, 0] = 1
    visits, endings = np.zeros(size), [np.zeros(2)]
    graph = (draws, played.scores != 0, played.first, played.targets, played.weights)
    left = 1.0
    for _ in range(MOST_PASSES):
        row = (len(endings) - 1) % len(waiting)
        _advance(graph, waiting, row, visits, endings[-1])
        if waiting[row].sum() < UNFINISHED / 1000:  # Else some went round without drawing.
            left -= endings[-1].sum()
            if left < UNFINISHED:
                break
            endings.append(np.zeros(2))
    return Visits(visits, np.array(endings))


@kernel
def _advance(graph: _Graph, waiting: Floats, row: int, visits: Floats, ending: Floats) -> None:
    draw_array, scored, first_array, targets, weights = graph
    size, first = len(visits), pointer(first_array)
    here = ahead(pointer(waiting), row * size)
    for node in range(size):
        share, draws = here[node], pointer(draw_array)[node]
        if share == 0:
            continue
        here[node] = 0
        pointer(visits)[node] += share
        if draws == ENDED:
            pointer(ending)[int(scored[node])] += share
        later = ahead(pointer(waiting), (row + max(draws, 0)) % len(waiting) * size)
        for edge in range(first[node], first[node + 1]):
            chance = 1.0 if draws == DECIDING else pointer(weights)[edge]
            later[pointer(targets)[edge]] += share * chance
