"""Sampled curve games. Game g is lane g % 128 of block g // 128."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deckopt.sim.curve import lanes
from deckopt.sim.curve.rules import HAND, KINDS, Counts, Floats, Rules
from deckopt.sim.curve.vectors import WIDTH

if TYPE_CHECKING:
    from deckopt.sim.curve.policy import Policy

# The most turns, each of a whole block, for one kernel call.
_CALL_TURNS = 500_000  # So that Ctrl-C is heard, and no sum overflows.
_STORED_TURNS = 1000  # So that results kept apart stay in the processor's cache.


class Moment(NamedTuple):
    """One game at the end of a turn. A rank counts from the start of the sorted library."""

    first_draw: bool
    attempts: list[list[int]]  # The ranks of each hand dealt.
    drawn: int  # The rank of this turn's card; beyond the library if there was none.
    hand: Counts
    value: int


class Sampler:
    """The games of one seed, for these decks. If mulligans are solved, each deck has a policy."""

    def __init__(
        self, rules: Rules, decks: Counts, seed: int, policies: Sequence["Policy"] = ()
    ) -> None:
        self._rules, self._decks, self._seed = rules, decks, (seed + 2**63) % 2**64 - 2**63
        self._policies = None
        if policies:
            # With a single start, its row serves as the first and the last.
            parts = np.array([np.where(each.keep, each.kept, -1)[[0, -1]] for each in policies])
            self._policies = policies[0].choices.keys, parts
        self._state = _aligned(lanes.DEALT + HAND * len(rules.attempts), np.uint8)
        self._state.fill(lanes.NO_CARD)

    def by_game(self, games: range, weights: Floats) -> Floats:
        """The measure of each deck in each game, summed over turns with these weights."""
        blocks = range(games.start // WIDTH, -(-games.stop // WIDTH))
        scores = np.empty((len(self._decks), len(blocks), WIDTH))
        for piece in self._pieces(blocks, _STORED_TURNS):
            values = self._play(piece, self._rules.turns, slots=len(piece))
            place = slice(piece.start - blocks.start, piece.stop - blocks.start)
            scores[:, place] = np.einsum("bdtl,t->dbl", values, weights)
        return scores.reshape(len(scores), -1)[:, games.start % WIDTH :][:, : len(games)]

    def by_turn(self, games: range) -> Floats:
        """The measure of these games, summed by deck, turn and lane."""
        turns = self._rules.turns
        sums = np.zeros((len(self._decks), turns, WIDTH))
        whole = range(-(-games.start // WIDTH), games.stop // WIDTH)
        for piece in self._pieces(whole, _CALL_TURNS):
            sums += self._play(piece, turns)[0]
        for block in {end // WIDTH for end in (games.start, games.stop) if end % WIDTH}:
            numbers = np.arange(WIDTH) + block * WIDTH
            wanted = (games.start <= numbers) & (numbers < games.stop)
            sums += self._play(range(block, block + 1), turns)[0] * wanted
        return sums

    def moment(self, game: int, turn: int) -> Moment:
        """Stop a game of the only deck after this turn, and look. Turn 0 is the opening hand."""
        block, lane = divmod(game, WIDTH)
        self._state[lanes.HELD : lanes.HELD + KINDS] = 0
        values = self._play(range(block, block + 1), turn)[0, 0, :, lane]
        state = self._state[:, lane].astype(np.int64)
        ranks = state ^ lanes.ZERO
        dealt = ranks[lanes.DEALT :].reshape(-1, HAND)[: state[lanes.MULLIGANS] + 1]
        hand = state[lanes.HELD : lanes.HELD + KINDS]
        first_draw = bool(state[lanes.ON_DRAW])
        return Moment(first_draw, dealt.tolist(), ranks[lanes.DRAWN], hand, values[-1:].sum())

    def _pieces(self, blocks: range, turns: int) -> Iterator[range]:
        slowness = 1 if self._policies is None else 20
        step = max(1, turns // (len(self._decks) * self._rules.turns * slowness))
        return (blocks[start : start + step] for start in range(0, len(blocks), step))

    def _play(self, blocks: range, turns: int, slots: int = 1) -> NDArray[np.uint32]:
        rules, decks = self._rules, self._decks
        words = _aligned(lanes.CARDS + HAND * len(rules.attempts) + turns, np.uint16)
        sums = _aligned(slots * len(decks) * turns, np.uint32)
        sums = sums.reshape(slots, len(decks), turns, WIDTH)
        options = (
            2 * sum(rules.first_draws) // len(rules.first_draws),
            int(rules.mulligan == "london"),
            int(rules.casting == "pairs"),
            rules.measure,
        )
        span, attempts = (blocks.start, blocks.stop), np.array(rules.attempts)
        lanes.play(
            decks, self._seed, span, options, attempts, self._policies, self._state, words, sums
        )
        return sums


def _aligned(rows: int, kind: type[np.unsignedinteger[Any]]) -> NDArray[Any]:
    """Rows of zeros that start on a cache line, so that no load straddles two."""
    size = rows * WIDTH * np.dtype(kind).itemsize
    memory = np.zeros(size + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + size].view(kind).reshape(rows, WIDTH)
