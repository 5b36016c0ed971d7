"""Plays 128 games in lock step, one in each lane of a vector.

Nothing is shuffled. A draw is a rank in the sorted library, so similar decks get similar games.
"""

import numpy as np
from numpy.typing import NDArray

from deckopt.sim.curve.model import BITS, KINDS, LAND, MOST_CARDS, PERFECT, TOP_COST, Counts, Floats
from deckopt.sim.curve.turn import bottom, take_turn
from deckopt.sim.jit import vectors
from deckopt.sim.jit.kernels import helper, kernel
from deckopt.sim.jit.vectors import WIDTH, Lanes, Rows, as_bytes, rows, signed_less, where
from deckopt.sim.mulligans import HAND, SMOOTHED_HANDS
from deckopt.sim.random import next_word, stream

Bytes = NDArray[np.uint8]
# The halves of the games that are on the draw; London or not; pairs or not; the measure.
Options = tuple[int, int, int, int]

# The rows of `state`.
ON_DRAW, MULLIGANS, DRAWN, HELD = range(4)
LIBRARY = HELD + KINDS  # The cards of each kind and of all kinds before it.
SPARE = LIBRARY + KINDS
KEPT = SPARE + 2 * KINDS  # The ranks of the hand that was kept.
DEALT = KEPT + HAND  # The ranks of each attempt.

# The rows of `words`: these, then the cards of each attempt, then one for each turn.
DITHER, COIN, CARDS = range(3)
SMOOTHED_WORDS = SMOOTHED_HANDS * HAND + 1  # For each attempt: the hands offered, and the pick.

# The rows of `offers`: the ranks of each hand that smoothing picks from, and then these.
_OFFERED_LANDS = SMOOTHED_HANDS * HAND
_PICK = _OFFERED_LANDS + SMOOTHED_HANDS
OFFER_ROWS = _PICK + 1

# The columns of `attempts`, which are the fields of `mulligans.Attempt`.
_SIZE, _LEAST_LANDS, _MOST_LANDS, _SIZE_KEPT, _SPELLS_KEPT = range(5)

ZERO = 128  # Ranks and library counts start from this byte, so that they compare as signed.
NO_CARD = ZERO - 1  # A rank beyond every library.


@helper
def fill(words: NDArray[np.uint16], seed: int, block: int) -> None:
    """Random bits from four xoshiro256+ generators side by side."""
    state = stream(seed, block)
    seeds, out = vectors.single_words(words, 0), vectors.four_words(words, 0)
    for index in range(16):
        state, seeds[index] = next_word(state)
    a, b, c, d = out[0], out[1], out[2], out[3]
    for index in range(words.size // 16):
        out[index] = a + d
        c, d = c ^ a, d ^ b
        a, b, c, d = a ^ d, b ^ c, c ^ (b << 17), (d << 45) | (d >> 19)


@helper
def _rank(word: Lanes, dither: Lanes, cards: Lanes) -> Lanes:
    """A number under `cards`, from a 32-bit fraction.

    The low half, which only evens out the rounding, can serve all the draws of a game.
    """
    low = word * cards
    carry = low + vectors.multiply_high(dither, cards) < low
    return as_bytes(vectors.multiply_high(word, cards) + carry) ^ ZERO


@helper
def _left(cards: int, ranks: Rows) -> Lanes:
    """How many of the library's first `cards` cards remain, once a hand is dealt."""
    left = as_bytes(ZERO + cards)
    for card in range(HAND):
        left -= signed_less(ranks[card], left)
    return left


@helper
def _deal(state: Bytes, deck: Counts, last: int, ranks: Rows) -> None:
    hand, library = rows(state, HELD), rows(state, LIBRARY)
    cards, before = as_bytes(0), as_bytes(ZERO)
    for kind in range(last + 1):
        cards += deck[kind]
        left = _left(cards, ranks)
        library[kind], hand[kind] = left, deck[kind] - (left - before)
        before = left


@helper
def rank_attempts(state: Bytes, random: Rows, attempts: Counts, size: int | Lanes) -> None:
    dealt = rows(state, DEALT)
    for attempt in range(len(attempts)):
        for card in range(attempts[attempt, _SIZE]):
            row = HAND * attempt + card
            dealt[row] = _rank(random[CARDS + row], random[DITHER], size - card)


@helper
def _offer(offers: Bytes, random: Rows, first: int, drawn: int, lands: int, size: int) -> None:
    """Deal several hands, from the words that start at row `first`, and count their lands."""
    for hand in range(SMOOTHED_HANDS):
        ranks = rows(offers, HAND * hand)
        for card in range(HAND):
            rank = _rank(random[first + HAND * hand + card], random[DITHER], size - card)
            ranks[card] = rank if card < drawn else as_bytes(NO_CARD)
        rows(offers, _OFFERED_LANDS)[hand] = ZERO + lands - _left(lands, ranks)


@helper
def _pick(offers: Bytes, words: NDArray[np.uint16], row: int, weights: Floats) -> None:
    """One of the three hands in each lane, by the weight of its lands."""
    for lane in range(WIDTH):
        first = weights[offers[_OFFERED_LANDS, lane]]
        two = first + weights[offers[_OFFERED_LANDS + 1, lane]]
        three = two + weights[offers[_OFFERED_LANDS + 2, lane]]
        point = three * (words[row, lane] * 2.0**-16 + words[DITHER, lane] * 2.0**-32)
        offers[_PICK, lane] = (point >= first) + (point >= two)


@helper
def _smooth_attempts(
    state: Bytes,
    words: NDArray[np.uint16],
    attempts: Counts,
    deck: tuple[int, int],
    offers: Bytes,
    weights: Floats,
) -> None:
    """Like `rank_attempts`, for a deck of (lands, size). `weights` is by attempt and lands."""
    offered = rows(offers, 0)
    for attempt in range(len(attempts)):
        first, dealt = CARDS + SMOOTHED_WORDS * attempt, rows(state, DEALT + HAND * attempt)
        _offer(offers, rows(words, 0), first, attempts[attempt, _SIZE], deck[0], deck[1])
        _pick(offers, words, first + SMOOTHED_WORDS - 1, weights[attempt])
        for card in range(HAND):
            later = where(offered[_PICK] == 1, offered[HAND + card], offered[2 * HAND + card])
            dealt[card] = where(offered[_PICK] == 0, offered[card], later)


@helper
def open_by_lands(state: Bytes, deck: Counts, last: int, attempts: Counts) -> None:
    """Deal each game's last attempt, unless an earlier one is kept."""
    kept, mulligans = rows(state, KEPT), as_bytes(len(attempts) - 1)
    for card in range(HAND):
        kept[card] = rows(state, DEALT + HAND * (len(attempts) - 1))[card]
    for attempt in range(len(attempts) - 2, -1, -1):
        ranks = rows(state, DEALT + HAND * attempt)
        lands = ZERO + deck[LAND] - _left(deck[LAND], ranks)
        least, most = attempts[attempt, _LEAST_LANDS], attempts[attempt, _MOST_LANDS]
        keep = (lands >= least) & (lands <= most)
        mulligans = where(keep, attempt, mulligans)
        for card in range(HAND):
            kept[card] = where(keep, ranks[card], kept[card])
    rows(state, MULLIGANS)[0] = mulligans
    _deal(state, deck, last, kept)


@helper
def _bottom(state: Bytes, last: int, attempts: Counts) -> None:
    count, spells_kept = as_bytes(0), as_bytes(0)
    for attempt in range(1, len(attempts)):
        kept = rows(state, MULLIGANS)[0] == attempt
        count = where(kept, attempts[attempt, _SIZE] - attempts[attempt, _SIZE_KEPT], count)
        spells_kept = where(kept, attempts[attempt, _SPELLS_KEPT], spells_kept)
    bottom(rows(state, HELD), last, count, spells_kept)


@helper
def _open_by_policy(state: Bytes, deck: Counts, last: int, hands: Counts, policy: Counts) -> None:
    """`policy[first draw, attempt, hand]` is the part of that hand to keep, packed, or else -1."""
    parts, waiting, attempt = np.full(WIDTH, -1), WIDTH, 0
    while waiting:
        _deal(state, deck, last, rows(state, DEALT + HAND * attempt))
        for lane in range(WIDTH):
            if parts[lane] < 0:
                key = 0
                for kind in range(last + 1):
                    key += state[HELD + kind, lane] << BITS * kind
                parts[lane] = policy[state[ON_DRAW, lane], attempt, np.searchsorted(hands, key)]
                waiting -= parts[lane] >= 0
                state[MULLIGANS, lane] = attempt
                for card in range(HAND):
                    state[KEPT + card, lane] = state[DEALT + HAND * attempt + card, lane]
        attempt += 1
    _deal(state, deck, last, rows(state, KEPT))
    for kind in range(last + 1):
        for lane in range(WIDTH):
            state[HELD + kind, lane] = parts[lane] >> BITS * kind & MOST_CARDS


@helper
def _draw(hand: Rows, library: Rows, last: int, rank: Lanes) -> None:
    before = as_bytes(ZERO)
    for kind in range(last + 1):
        # Carrying the comparison to the next round instead makes LLVM unpack it lane by lane.
        cards = library[kind]
        library[kind] = cards - signed_less(rank, cards)
        hand[kind] = hand[kind] + signed_less(rank, cards) - signed_less(rank, before)
        before = cards


@helper
def extent_of(deck: Counts) -> tuple[int, int, int]:
    """A deck's size, the last kind to keep track of, and the highest cost of a spell."""
    size, last, top_cost = 0, 1, 1
    for kind in range(KINDS):
        size += deck[kind]
        if deck[kind] and kind > 1:
            last, top_cost = kind, kind if kind <= TOP_COST else top_cost
    return size, last, top_cost


@helper
def toss(state: Bytes, words: NDArray[np.uint16], options: Options) -> None:
    """Decide which games are on the draw."""
    rows(state, ON_DRAW)[0] = (rows(words, 0)[COIN] >> 15) < options[0]


@helper
def play_out(
    state: Bytes,
    words: NDArray[np.uint16],
    options: Options,
    attempts: Counts,
    last: int,
    top_cost: int,
    turns: int,
    total: Rows,
) -> None:
    """From the hands that were kept. Each turn's measure is added to its row of `total`."""
    halves_on_draw, london, pairs, measure = options
    hand, library, spare = rows(state, HELD), rows(state, LIBRARY), rows(state, SPARE)
    random, draws = rows(words, 0), rows(words, len(words) - turns)
    on_draw, drawn = rows(state, ON_DRAW), rows(state, DRAWN)
    if london:
        _bottom(state, last, attempts)
    lands, alive = as_bytes(0), as_bytes(1)
    for turn in range(turns):
        if turn or halves_on_draw:
            drawn[0] = _rank(draws[turn], random[DITHER], library[last] ^ ZERO)
            if turn == 0:
                drawn[0] = where(on_draw[0] == 0, NO_CARD, drawn[0])
            _draw(hand, library, last, drawn[0])
        lands, value = take_turn(hand, spare, lands, turn + 1, top_cost, pairs > 0, measure)
        if measure >= PERFECT:
            alive = value = alive & value
        total[turn] += value


@kernel
def play(
    decks: Counts,
    seed: int,
    blocks: tuple[int, int],
    options: Options,
    attempts: Counts,
    policies: tuple[Counts, Counts] | None,
    smoothing: tuple[Bytes, Floats] | None,
    state: Bytes,
    words: NDArray[np.uint16],
    sums: NDArray[np.int32],
) -> None:
    """Add each turn's measure to `sums[block, deck, turn]`, where blocks may share one slot.

    `smoothing` is room for offers, and the weights of each deck. The last games stay in `state`.
    """
    random, (slots, _, turns, _) = rows(words, 0), sums.shape
    for block in range(blocks[0], blocks[1]):
        fill(words, seed, block)
        toss(state, words, options)
        ranked = 0, 0
        for number in range(len(decks)):
            size, last, top_cost = extent_of(decks[number])
            # Decks of one size share the ranks of their opening hands; if smoothed, by lands too.
            shape = 0 if smoothing is None else decks[number, LAND], size
            if shape != ranked:
                if smoothing is None:
                    rank_attempts(state, random, attempts, size)
                else:
                    offers, weights = smoothing
                    _smooth_attempts(state, words, attempts, shape, offers, weights[number])
                ranked = shape
            if policies is None:
                open_by_lands(state, decks[number], last, attempts)
            else:
                _open_by_policy(state, decks[number], last, policies[0], policies[1][number])
            total = rows(sums, (min(block - blocks[0], slots - 1) * len(decks) + number) * turns)
            play_out(state, words, options, attempts, last, top_cost, turns, total)
