"""Sampled curve games. Game g is lane g % 128 of block g // 128."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deckopt.sim.curve import lanes
from deckopt.sim.curve.rules import HAND, Counts, Floats, Rules
from deckopt.sim.curve.vectors import WIDTH

Sums = NDArray[np.uint32]

_CALL_ROWS = 10**6  # Turns in one kernel call, so that Ctrl-C is heard and no sum overflows.
_CACHED_ROWS = 1000  # Turns whose results fit in the processor's cache.


def _aligned(rows: int, kind: type[np.unsignedinteger[Any]]) -> NDArray[Any]:
    """Rows of zeros that start on a cache line, so that no load straddles two."""
    size = rows * WIDTH * np.dtype(kind).itemsize
    memory = np.zeros(size + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + size].view(kind).reshape(rows, WIDTH)


def play(
    rules: Rules, decks: Counts, seed: int, blocks: range, *, apart: bool = False
) -> tuple[Sums, lanes.Bytes]:
    """The measure by block (all in one, unless `apart`), deck, turn and lane; and the end state."""
    dealt = HAND * len(rules.attempts)
    state = _aligned(lanes.DEALT + dealt, np.uint8)
    words = _aligned(lanes.CARDS + dealt + rules.turns, np.uint16)
    shape = (len(blocks) if apart else 1, len(decks), rules.turns)
    sums = _aligned(shape[0] * shape[1] * shape[2], np.uint32).reshape(*shape, WIDTH)
    lanes.play(
        decks,
        np.uint64(seed % 2**64),
        (blocks.start, blocks.stop),
        {"play": 0, "both": 1, "draw": 2}[rules.start],
        np.array(rules.attempts),
        rules.mulligan == "london",
        rules.casting == "pairs",
        rules.measure,
        state,
        words.view(np.uint64).ravel(),
        words,
        sums,
    )
    return sums, state


def _calls(rules: Rules, decks: int, blocks: range, rows: int) -> Iterator[range]:
    """The blocks in pieces, each with at most this many turns to play, if it can."""
    step = max(1, rows // (decks * rules.turns))
    return (blocks[start : start + step] for start in range(0, len(blocks), step))


def by_game(rules: Rules, decks: Counts, seed: int, games: range, weights: Floats) -> Floats:
    """The measure of each deck in each game, summed over turns with these weights."""
    blocks = range(games.start // WIDTH, -(-games.stop // WIDTH))
    scores = np.empty((len(decks), len(blocks), WIDTH))
    for piece in _calls(rules, len(decks), blocks, _CACHED_ROWS):
        values = play(rules, decks, seed, piece, apart=True)[0]
        start = piece.start - blocks.start
        scores[:, start : start + len(piece)] = np.einsum("bdtl,t->dbl", values, weights)
    return scores.reshape(len(decks), -1)[:, games.start % WIDTH :][:, : len(games)]


def by_turn(rules: Rules, decks: Counts, seed: int, games: range) -> Floats:
    """The measure of these games, summed by deck, turn and lane."""
    whole = range(-(-games.start // WIDTH), games.stop // WIDTH)
    sums = np.zeros((len(decks), rules.turns, WIDTH))
    for piece in _calls(rules, len(decks), whole, _CALL_ROWS):
        sums += play(rules, decks, seed, piece)[0][0]
    for block in {end // WIDTH for end in (games.start, games.stop) if end % WIDTH}:
        numbers = np.arange(WIDTH) + block * WIDTH
        wanted = (games.start <= numbers) & (numbers < games.stop)
        sums += play(rules, decks, seed, range(block, block + 1))[0][0] * wanted
    return sums
