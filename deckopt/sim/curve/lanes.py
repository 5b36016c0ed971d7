"""Plays 128 games in lock step, one in each lane of a vector.

Nothing is shuffled. A draw is a rank in the sorted library, so similar decks get similar games.
"""

import numpy as np
from numpy.typing import NDArray

from deckopt.sim.curve.rules import DEAREST, HAND, KINDS, LAND, PERFECT, Counts
from deckopt.sim.curve.turn import bottom, take_turn
from deckopt.sim.curve.vectors import (
    Lanes,
    Rows,
    as_bytes,
    multiply_high,
    rows,
    rows_of_four,
    where,
)
from deckopt.sim.jit import helper, kernel
from deckopt.sim.random import next_word, stream

Bytes = NDArray[np.uint8]

# The rows of `state`. The library counts the cards of each kind and all kinds before it.
ON_DRAW, MULLIGANS, HELD = 0, 1, 2
LIBRARY = HELD + KINDS
SPARE = LIBRARY + KINDS
KEPT = SPARE + 2 * KINDS  # The ranks of the hand that was kept.
DEALT = KEPT + HAND  # The ranks of each attempt.

# The rows of `words`: these, then the cards of each attempt, then one for each turn.
DITHER, COIN, CARDS = 0, 1, 2

NO_CARD = 255  # A rank beyond every library.


@helper
def _fill(words: NDArray[np.uint64], seed: int, block: int) -> None:
    """Random bits from four xoshiro256+ generators side by side."""
    state = stream(seed, block)
    for index in range(16):
        state, words[index] = next_word(state)
    out = rows_of_four(words, 0)
    a, b, c, d = out[0], out[1], out[2], out[3]
    for index in range(len(words) >> 2):
        out[index] = a + d
        c, d = c ^ a, d ^ b
        a, b, c, d = a ^ d, b ^ c, c ^ (b << 17), (d << 45) | (d >> 19)


@helper
def _rank(word: Lanes, dither: Lanes, cards: Lanes) -> Lanes:
    """A number under `cards`, from a 32-bit fraction.

    The low half, which only evens out the rounding, can serve all the draws of a game.
    """
    low = word * cards
    carry = low + multiply_high(dither, cards) < low
    return as_bytes(multiply_high(word, cards) + carry)


@helper
def _left(cards: int, ranks: Rows) -> Lanes:
    """How many of the library's first `cards` cards remain, once a hand is dealt."""
    left = as_bytes(cards)
    for card in range(HAND):
        left -= ranks[card] < left
    return left


@helper
def _deal(state: Bytes, deck: Counts, last: int, ranks: Rows) -> None:
    hand, library = rows(state, HELD), rows(state, LIBRARY)
    cards, before = 0, as_bytes(0)
    for kind in range(last + 1):
        cards += deck[kind]
        left = _left(cards, ranks)
        library[kind], hand[kind] = left, deck[kind] - (left - before)
        before = left


@helper
def _keep_by_lands(state: Bytes, lands: int, attempts: Counts) -> None:
    """Choose each game's attempt. The last is always kept, unless an earlier one is."""
    kept, mulligans = rows(state, KEPT), as_bytes(len(attempts) - 1)
    for attempt in range(len(attempts) - 1, -1, -1):
        ranks = rows(state, DEALT + HAND * attempt)
        dealt = lands - _left(lands, ranks)
        keep = (dealt >= attempts[attempt, 1]) & (dealt <= attempts[attempt, 2])
        mulligans = where(keep, attempt, mulligans)
        for card in range(HAND):
            kept[card] = where(keep, ranks[card], kept[card])
    rows(state, MULLIGANS)[0] = mulligans


@helper
def _draw(hand: Rows, library: Rows, last: int, rank: Lanes) -> None:
    before = as_bytes(0)
    for kind in range(last + 1):
        reached = as_bytes(rank < library[kind])
        library[kind] -= reached
        hand[kind] += reached - before
        before = reached


@kernel
def play(
    decks: Counts,
    seed: int,
    blocks: tuple[int, int],
    draw_chance: int,
    attempts: Counts,
    london: bool,
    pairs: bool,
    measure: int,
    state: Bytes,
    bits: NDArray[np.uint64],
    words: NDArray[np.uint16],
    sums: NDArray[np.uint32],
) -> None:
    """Add each turn's measure to `sums[block, deck, turn]`; all blocks share a single slot.

    `draw_chance` is in halves, and `bits` is the memory of `words`. The last game stays in `state`.
    """
    hand, library, spare = rows(state, HELD), rows(state, LIBRARY), rows(state, SPARE)
    random, dealt = rows(words, 0), rows(state, DEALT)
    slots, _, turns, _ = sums.shape
    for block in range(blocks[0], blocks[1]):
        _fill(bits, seed, block)
        rows(state, ON_DRAW)[0] = (random[COIN] >> 15) < draw_chance
        ranked = 0
        for number in range(len(decks)):
            deck, size, last, dearest = decks[number], 0, 0, 0
            for kind in range(KINDS):
                if deck[kind]:
                    size, last = size + deck[kind], kind
                    dearest = kind if kind <= DEAREST else dearest
            if size != ranked:  # Decks of one size share the ranks of their opening hands.
                ranked = size
                for attempt in range(len(attempts)):
                    for card in range(HAND):
                        row = HAND * attempt + card
                        dealt[row] = as_bytes(NO_CARD)
                        if card < attempts[attempt, 0]:
                            dealt[row] = _rank(random[CARDS + row], random[DITHER], size - card)
            _keep_by_lands(state, deck[LAND], attempts)
            _deal(state, deck, last, rows(state, KEPT))
            if london:
                bottom(hand, last, rows(state, MULLIGANS)[0])
            slot = min(block - blocks[0], slots - 1)
            total = rows(sums, (slot * len(decks) + number) * turns)
            draws = rows(words, CARDS + HAND * len(attempts))
            lands, alive = as_bytes(0), as_bytes(1)
            for turn in range(turns):
                rank = _rank(draws[turn], random[DITHER], library[last])
                if turn == 0:
                    rank = where(rows(state, ON_DRAW)[0] == 0, NO_CARD, rank)
                _draw(hand, library, last, rank)
                lands, value = take_turn(hand, spare, lands, turn + 1, dearest, pairs, measure)
                if measure >= PERFECT:
                    alive = value = alive & value
                total[turn] += value
