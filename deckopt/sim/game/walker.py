"""Plays games at random along a chain that is already known, without the rules.

A whole draw, and all that the rules do with it, is then one random number and one look-up.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deckopt.sim.game import Floats, Games, Integers, Nodes, positions
from deckopt.sim.game.chain import Chain
from deckopt.sim.game.encoding import DECIDING
from deckopt.sim.game.positions import LONGEST_GAME, RulesError, Trajectory, whole
from deckopt.sim.jit.kernels import kernel
from deckopt.sim.jit.pointers import ahead, pointer, prefetch
from deckopt.sim.random import next_word, stream

_LANES = 128  # Games in step, so that the processor can overlap their look-ups.
_STEPS_A_CALL = 20_000_000  # Then back to Python, which can see Ctrl-C.
_GUIDES_AN_EDGE = 2
_GUIDE, _GUIDES, _DRAWS = range(3)  # Of a node: its first guide, how many, and its cards.

_Edges = NDArray[np.uint32]
_Tables = tuple[Nodes, _Edges, Nodes, Floats]  # Those of a `Walker`.


class Walker(NamedTuple):
    chain: Chain  # Pruned, so that each choice has one edge.
    nodes: Nodes
    edges: _Edges  # The largest random number that takes each, and its target.
    guides: Nodes  # By the size of the random number: the edge to try first.
    scores: Floats

    @classmethod
    def along(cls, chain: Chain) -> "Walker":
        nodes = np.zeros((len(chain.positions), 4), np.int32)
        nodes[:, _GUIDE] = _GUIDES_AN_EDGE * chain.first[:-1]
        nodes[:, _GUIDES] = _GUIDES_AN_EDGE * np.diff(chain.first)
        nodes[:, _DRAWS] = np.maximum(chain.draws, 0)
        edges = np.empty((len(chain.targets), 2), np.uint32)
        edges[:, 1] = chain.targets
        guides = np.empty(_GUIDES_AN_EDGE * len(edges), np.int32)
        _lay_out(chain.first, chain.weights, edges, guides)
        return cls(chain, nodes, edges, guides, chain.scores.copy())

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in self)

    def play(self, seed: int, games: range, trace: Nodes | None = None) -> Games:
        scores, drawn = np.empty(len(games)), np.empty(len(games), np.int64)
        trace = np.empty(0, np.int32) if trace is None else trace
        scratch, done = np.empty(5 * _LANES, np.int64), 0
        while done < len(games):
            rest = scores[done:], drawn[done:]
            more = _walk(self[1:], scratch, np.uint64(seed), games[done], rest, trace)
            if more < 0:
                raise RulesError(0, self.chain.positions[~more])
            done += more
        return scores, drawn

    def follow(self, kinds: int, seed: int, game: int) -> Trajectory:
        """One game of `play`, step by step."""
        chain, trace = self.chain, np.full(LONGEST_GAME + 1, -1, np.int32)
        self.play(seed, range(game, game + 1), trace)
        node, seen = 0, []
        moves: list[int] = []
        for edge in trace[trace >= 0]:
            if chain.draws[node] == DECIDING:
                moves[-1] = int(chain.weights[edge])
            else:
                number, taken = int(edge - chain.first[node]), np.zeros(kinds, np.int64)
                seen.append(chain.positions[node].copy())
                positions.take_numbered(seen[-1], number, taken, positions.binomials())
                moves.append(0)
            node = chain.targets[edge]
        return Trajectory(np.array(seen), np.array(moves))


@kernel
def _lay_out(first: Nodes, weights: Floats, edge_array: _Edges, guide_array: Nodes) -> None:
    edges, guides = pointer(edge_array), pointer(guide_array)
    for node in range(len(first) - 1):
        start, stop = pointer(first)[node], pointer(first)[node + 1]
        total, count, guide = 0.0, _GUIDES_AN_EDGE * (stop - start), 0
        for edge in range(start, stop):
            total = 1.0 if edge == stop - 1 else total + pointer(weights)[edge]
            largest = max(min(whole(total * 2**32 + 0.5), 2**32) - 1, 0)
            edges[2 * edge] = largest
            while guide <= largest * count >> 32:
                guides[_GUIDES_AN_EDGE * start + guide] = edge
                guide += 1


@kernel
def _walk(
    tables: _Tables, scratch: Integers, seed: Any, first_game: int, games: Games, trace: Nodes
) -> int:
    """Play for a while. Gives the games done, or the complement of a node in an endless game."""
    (node_array, edge_array, guide_array, final_scores), (scores, drawn_array) = tables, games
    nodes, edges, guides = pointer(node_array), pointer(edge_array), pointer(guide_array)
    live = pointer(scratch)
    states, places = ahead(live, _LANES), ahead(live, 2 * _LANES)
    rolls, tries = ahead(live, 3 * _LANES), ahead(live, 4 * _LANES)
    done = work = 0
    while done < len(scores) and work < _STEPS_A_CALL:
        playing = block = min(_LANES, len(scores) - done)
        drawn, step = ahead(pointer(drawn_array), done), 0
        for lane in range(block):
            live[lane], places[lane], drawn[lane] = lane, 0, 0
            states[lane] = stream(seed, first_game + done + lane)
        while playing:
            if step > LONGEST_GAME:
                return ~places[live[0]]  # type: ignore[no-any-return]
            # Two passes, since a wrong guess at a branch would hold up the look-ups behind it.
            for at in range(playing):
                lane = live[at]
                node = ahead(nodes, 4 * places[lane])
                states[lane], word = next_word(np.uint64(states[lane]))
                rolls[at] = word >> np.uint64(32)
                tries[at] = guides[node[_GUIDE] + (rolls[at] * node[_GUIDES] >> 32)]
                drawn[lane] += node[_DRAWS]
                prefetch(ahead(edges, 2 * tries[at]))
            going_on = 0
            for at in range(playing):
                lane, roll, edge = live[at], rolls[at], tries[at]
                edge += roll > edges[2 * edge]  # Without a branch: it is nearly always enough.
                while roll > edges[2 * edge]:
                    edge += 1
                if len(trace):
                    pointer(trace)[step] = edge
                places[lane], live[going_on] = edges[2 * edge + 1], lane
                going_on += nodes[4 * places[lane] + _GUIDES] != 0
            playing, step, work = going_on, step + 1, work + playing
        for lane in range(block):
            pointer(scores)[done + lane] = pointer(final_scores)[places[lane]]
        done += block
    return done
