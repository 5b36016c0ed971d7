"""Exact scores. Play never looks at the library, so a deck x of N cards scores

    Σ over multisets m of  w(m) · Π falling(x[i], m[i]) / falling(N, |m|)

where w sums the score over the orders of m. Each attempt at an opening hand has a w of its own,
which counts by the chance of getting that far. Under smoothing, so has each number of lands in it.
"""

import functools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deckopt.limits import DECK_SIZE
from deckopt.sim.curve import model
from deckopt.sim.curve.model import BLANK, LAND, Counts, CurveRules, Floats, Multisets, falling
from deckopt.sim.curve.turn import Moves, bottom, moves
from deckopt.sim.jit.kernels import kernel

_PLACES = 256 ** np.arange(6, -1, -1)
_CALL_WORK = 3 * 10**8  # Products that one kernel call may need, so that Ctrl-C is heard.

_Tree = tuple[NDArray[np.uint8], Counts]  # The runs of `Multisets`, and where each level starts.
_Sparse = tuple[Counts, NDArray[np.int32], Floats]  # The starts, positions and paths of `_Games`.


class ClosedForm:
    """The table w, for every deck within `caps` whose games see exactly `limit` cards."""

    def __init__(self, rules: CurveRules, caps: tuple[int, ...], limit: int) -> None:
        self._rules = rules
        self._seen = Multisets(caps, limit)
        self._terms = tabulate(rules, self._seen)
        self._runs = np.concatenate(self._seen.runs).astype(np.uint8)
        self._levels = np.cumsum([0, *map(len, self._seen.runs)])
        self._falling = falling(DECK_SIZE, limit)
        self._folded: tuple[bytes, Floats] = b"", np.empty(0)

    @property
    def nbytes(self) -> int:
        return sum(term.sums.nbytes for term in self._terms) + 64 * len(self._seen)

    def scores(self, decks: Counts, weights: Floats) -> Floats:
        """Each deck's mean measure, summed over turns with these weights. All are of one size."""
        size, scores = int(decks[0].sum()), np.empty(len(decks))
        by_opening = self._fold(weights, size)
        counts = np.ascontiguousarray(decks[:, self._seen.kinds])
        # Sorted decks share the work on the counts that they start with. Seven fit in one key.
        keys = np.einsum("dk,k->d", counts[:, :7], _PLACES[: counts.shape[1]])
        order = keys.argsort(kind="stable")
        partial = np.empty(len(self._seen) + len(self._runs))
        step, tree = 1 + _CALL_WORK // len(self._runs), (self._runs, self._levels)
        for group in np.split(order, np.flatnonzero(np.diff(counts[order, LAND])) + 1):
            chances = model.opening_weights(self._rules, int(counts[group[0], LAND]), size)
            np.einsum("a,am->m", chances, by_opening, out=partial[: len(self._seen)])
            for start in range(0, len(group), step):
                chosen = group[start : start + step]
                _contract(counts, chosen, self._falling, tree, partial, scores)
        return scores

    def _fold(self, weights: Floats, size: int) -> Floats:
        """w(m) / falling(N, |m|) for each opening. A search asks for the same again and again."""
        key, folded = self._folded
        if key != (wanted := np.append(weights, size).tobytes()):
            folded = np.zeros((len(self._rules.openings), len(self._seen)))
            for opening, turn, layer, sums in self._terms:
                if share := weights[turn] / len(self._rules.first_draws):
                    folded[opening, self._seen.layers[layer]] += (
                        share / self._falling[size, layer] * sums
                    )
            self._folded = wanted, folded
        return folded


@kernel
def _contract(
    decks: Counts, chosen: Counts, falling: Floats, tree: _Tree, partial: Floats, scores: Floats
) -> None:
    """Sum out one kind at a time. `partial` has each level of the tree, from the full table up."""
    runs, levels = tree
    table, previous = len(partial) - len(runs), -1
    for number in chosen:
        shared = 0
        while previous >= 0 and shared < decks.shape[1]:
            if decks[number, shared] != decks[previous, shared]:
                break
            shared += 1
        for level in range(shared, decks.shape[1]):
            copies = decks[number, level]
            # Unsigned, so that numba does not check them for counting from the end.
            read = np.uint64(table + levels[level - 1] if level else 0)
            for node in range(np.uint64(levels[level]), np.uint64(levels[level + 1])):
                total = 0.0
                for count in range(np.uint64(min(runs[node], copies + 1))):
                    total += falling[copies, count] * partial[read + count]
                partial[np.uint64(table) + node] = total
                read += runs[node]
        scores[number], previous = partial[-1], number


class Term(NamedTuple):
    """One turn of the games that kept one opening, for each multiset of one layer."""

    opening: int
    turn: int
    layer: int
    sums: Floats


@dataclass
class _Games:
    """Games so far, as a sparse matrix: the paths to each (multiset of a layer, position)."""

    opening: int
    first_draw: bool
    layer: int
    starts: Counts
    positions: NDArray[np.int32]
    paths: Floats


def tabulate(rules: CurveRules, seen: Multisets) -> list[Term]:
    """Sum each turn's measure over all orders of the cards seen, for every start and opening.

    No deck enters into it. The library runs out at `seen.limit` cards.
    """
    groups, hands = _openings(rules, seen)
    sources = functools.lru_cache(4)(seen.sources)
    terms = []
    for turn, step in enumerate(moves(rules, seen, hands)):
        for games in groups:
            draws = games.layer < seen.limit and (turn > 0 or games.first_draw)
            games.layer += draws
            before = sources(games.layer) if draws else np.arange(len(games.starts) - 1)[None]
            sums = _advance(games, before, step.drawing(draws))
            terms.append(Term(games.opening, turn, games.layer, sums))
    return terms


def _openings(rules: CurveRules, seen: Multisets) -> tuple[list[_Games], Counts]:
    groups: list[_Games] = []
    hands: list[Counts] = []
    for number, (mulligans, lands) in enumerate(rules.openings):
        attempt = rules.attempts[mulligans]
        dealt = seen.counts(attempt.drawn)
        keep = (lands[0] <= dealt[:, LAND]) & (dealt[:, LAND] <= lands[-1])
        kept = dealt[keep]
        bottom(kept.T, BLANK, attempt.drawn - attempt.kept, attempt.spells_kept)
        starts = np.append(0, keep.cumsum())
        positions = np.arange(len(kept), dtype=np.int32) + sum(map(len, hands))
        paths = seen.orders(attempt.drawn)[keep]
        hands.append(kept)
        groups += [
            _Games(number, first_draw, attempt.drawn, starts, positions, paths)
            for first_draw in rules.first_draws
        ]
    return groups, np.concatenate(hands)


def _advance(games: _Games, sources: Counts, step: Moves) -> Floats:
    """Play one more turn."""
    cards, multisets = sources.shape
    room = cards * len(games.paths)  # Pages that stay untouched cost nothing.
    starts, sums = np.zeros(multisets + 1, np.int64), np.zeros(multisets)
    positions, paths = np.empty(room, np.int32), np.empty(room)
    old, places = (games.starts, games.positions, games.paths), step.following.max(initial=-1) + 1
    _extend(old, sources, step, np.full(places, -1), (starts, positions, paths), sums)
    games.starts, games.positions, games.paths = starts, positions, paths[: starts[-1]]
    return sums


@kernel
def _extend(
    old: _Sparse, sources: Counts, step: Moves, places: Counts, new: _Sparse, sums: Floats
) -> None:
    """Build the new matrix row by row. `places` finds a position within the current row."""
    old_starts, old_positions, old_paths = old
    starts, positions, paths = new
    (following, values), end = step, 0
    for row in range(len(sums)):
        start, total = end, 0.0
        for card in range(len(sources)):
            source = sources[card, row]
            if source < 0:
                continue
            for entry in range(old_starts[source], old_starts[source + 1]):
                position, count = old_positions[entry], old_paths[entry]
                total += count * values[card, position]
                after = following[card, position]
                if after < 0:
                    continue
                if places[after] < start:
                    places[after], positions[end], paths[end] = end, after, count
                    end += 1
                else:
                    paths[places[after]] += count
        starts[row + 1], sums[row] = end, total
