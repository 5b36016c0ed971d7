"""All decks that keep to some linear limits, as paths through a layered graph.

Layer i chooses the count of card kind i. A node is the slack that each limit has left, so the
many beginnings of a deck that leave the same slack share one node, and the graph stays small.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]

_MOST_EDGES = 1_500_000  # About half a second's work.


class TooManyNodesError(Exception):
    pass


@dataclass(frozen=True)
class _Layer:
    """Edges that lead to at least one deck, ordered by node and then by count."""

    first: Integers  # Each node's first edge, and the end of the last node's.
    count: Integers
    child: Integers
    decks: NDArray[np.object_]  # How many lie beyond each edge. They can outgrow 64 bits.


class Diagram:
    """The decks x with least <= x <= most and weights @ x <= bounds."""

    def __init__(self, least: Integers, most: Integers, weights: Integers, bounds: Integers):
        self._layers: list[_Layer] = []
        edges, nodes = _grow(least, most, weights, bounds)
        beyond = np.ones(nodes[-1], dtype=object)
        for (parent, count, child), width in zip(edges[::-1], nodes[-2::-1], strict=True):
            alive = (beyond > 0)[child]
            parent, count, child = parent[alive], count[alive], child[alive]
            first = np.searchsorted(parent, np.arange(width + 1))
            self._layers.insert(0, _Layer(first, count, child, beyond[child]))
            beyond = np.diff(_running_total(beyond[child])[first])
        self.count = int(beyond[0])

    @cached_property
    def _ladders(self) -> list[NDArray[np.float64]]:
        return [_ladder(layer) for layer in self._layers]

    @cached_property
    def _totals(self) -> list[Integers]:
        return [_running_total(layer.decks).astype(np.int64) for layer in self._layers]

    def between(self, start: int, stop: int) -> Integers:
        """The decks numbered from `start` up to `stop`, in lexicographic order."""
        node = number = np.zeros(1, np.int64)  # `number` is that of the first deck beyond a node.
        steps = []
        for layer, total in zip(self._layers, self._totals, strict=True):
            begin, end = layer.first[node], layer.first[node + 1]
            offset = number - total[begin]
            # Only the first and the last node can reach outside the range.
            begin[0] = max(begin[0], np.searchsorted(total, start - offset[0], "right") - 1)
            end[-1] = min(end[-1], np.searchsorted(total, stop - offset[-1]))
            width = end - begin
            parent = np.repeat(np.arange(len(node)), width)
            edge = np.arange(len(parent)) + (end - np.cumsum(width))[parent]
            node, number = layer.child[edge], offset[parent] + total[edge]
            steps.append((parent, layer.count[edge]))
        decks = np.empty((len(node), len(steps)), np.int64)
        row = np.arange(len(node))
        for kind, (parent, count) in reversed(list(enumerate(steps))):
            decks[:, kind], row = count[row], parent[row]
        return decks

    def sample(self, random: np.random.Generator, size: int) -> Integers:
        """Decks drawn evenly and independently."""
        decks = np.empty((size, len(self._layers)), np.int64)
        node = np.zeros(size, np.int64)
        for kind, (layer, ladder) in enumerate(zip(self._layers, self._ladders, strict=True)):
            edge = np.searchsorted(ladder, node + random.random(size))
            edge = edge.clip(layer.first[node], layer.first[node + 1] - 1)  # Against rounding.
            decks[:, kind], node = layer.count[edge], layer.child[edge]
        return decks


def _grow(
    least: Integers, most: Integers, weights: Integers, bounds: Integers
) -> tuple[list[tuple[Integers, Integers, Integers]], list[int]]:
    """Each layer's edges as (parent, count, child), and the number of nodes around the layers."""
    lightest = np.minimum(weights * least, weights * most)
    heaviest = np.maximum(weights * least, weights * most)
    slack = bounds[np.newaxis]
    edges, nodes, work = [], [1], 0
    for kind in range(len(least)):
        counts = np.arange(least[kind], most[kind] + 1)
        work += len(slack) * len(counts)
        if work > _MOST_EDGES and len(bounds) > 2:  # The two limits on the size always fit.
            raise TooManyNodesError
        after = slack[:, np.newaxis] - counts[:, np.newaxis] * weights[:, kind]
        parent, choice = np.nonzero((after >= lightest[:, kind + 1 :].sum(axis=1)).all(axis=2))
        # Slack that the remaining kinds cannot use up makes no difference.
        after = np.minimum(after[parent, choice], heaviest[:, kind + 1 :].sum(axis=1))
        slack, child = _distinct_rows(after)
        edges.append((parent, counts[choice], child))
        nodes.append(len(slack))
    return edges, nodes


def _distinct_rows(rows: Integers) -> tuple[Integers, Integers]:
    """Like np.unique over rows with the inverse, and ten times as fast."""
    order = np.lexsort(rows.T)
    is_new = np.ones(len(rows), bool)
    is_new[1:] = np.diff(rows[order], axis=0).any(axis=1)
    inverse = np.empty(len(rows), np.int64)
    inverse[order] = np.cumsum(is_new) - 1
    return rows[order[is_new]], inverse


def _running_total(decks: NDArray[np.object_]) -> NDArray[np.object_]:
    return np.concatenate([np.zeros(1, object), np.cumsum(decks)])


def _ladder(layer: _Layer) -> NDArray[np.float64]:
    """For each edge, its node plus the share of that node's decks up to and with this edge."""
    node = np.repeat(np.arange(len(layer.first) - 1), np.diff(layer.first))
    decks = layer.decks.astype(float)
    total = np.append(0, np.cumsum(decks / np.bincount(node, decks)[node]))
    ladder: NDArray[np.float64] = node + (total[1:] - total[layer.first[node]]).clip(0, 1)
    return ladder
