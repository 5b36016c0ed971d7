"""Plays games at random, by dealing cards to the rules.

A draw takes one number for each kind of card, not one for each card: how many of that kind turn up
is read off the hypergeometric distribution, through a table that fills in as it is used. Each draw
of a game has its own numbers, so similar decks get similar hands.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deckopt.sim.game import Floats, Games, Integers, Pointer, Positions, positions
from deckopt.sim.game.encoding import (
    DECIDING,
    DRAW,
    ENDED,
    INTO,
    LAPS,
    LIBRARY,
    NOTES,
    WATCHED,
    Shape,
)
from deckopt.sim.game.positions import LONGEST_GAME, ROW, RulesError, Trajectory, copy, whole
from deckopt.sim.jit.kernels import helper, kernel
from deckopt.sim.jit.native import Native, call_rules
from deckopt.sim.jit.pointers import ahead, as_cells, pointer
from deckopt.sim.random import next_word, stream

_LANES = 64  # Games in step, so that the processor can overlap their look-ups.
_WORK_A_CALL = 5_000_000  # Then back to Python, which can see Ctrl-C.
_BUCKET_BITS = 7
_TABLE_DRAWS = 32
_TABLE_CARDS = 128
_NEXT_DRAW = np.uint64(0x9E3779B97F4A7C15 * 256 % 2**64)  # Skips 256 words of a stream.
_ENDLESS = -1

_Game = tuple[int, int, Positions]  # The rules' address, the kinds of card, and the opening.
_Room = tuple[Positions, Integers, Floats, NDArray[np.uint8], int]  # The working memory and tables.


def play(
    rules: Native, shape: Shape, deck: Integers, seed: int, games: range, metric: int = 0
) -> Games:
    """With the number of a side metric, what each game records stands in for its score."""
    scores, drawn = (np.zeros if metric else np.empty)(len(games)), np.empty(len(games), np.int64)
    run, no_trace = _runner(rules, shape, deck, seed, metric), np.zeros((0, 0), np.uint64)
    done = 0
    while done < len(games):
        more, fault = run(games[done], (scores[done:], drawn[done:]), no_trace)
        done += more
        if fault:
            follow(rules, shape, deck, seed, games[done])  # Raises, with the position.
    return scores, drawn


def follow(rules: Native, shape: Shape, deck: Integers, seed: int, game: int) -> Trajectory:
    """One game of `play`, step by step."""
    trace = np.zeros((LONGEST_GAME + 1, shape.words), np.uint64)
    _, fault = _runner(rules, shape, deck, seed)(game, (np.empty(1), np.empty(1, np.int64)), trace)
    seen = trace[: np.count_nonzero(trace[:, 0])]
    if fault:
        raise RulesError(max(fault, 0), seen[-1])
    return Trajectory(seen, np.zeros(len(seen), np.int64))


def _runner(
    rules: Native, shape: Shape, deck: Integers, seed: int, metric: int = 0
) -> Callable[..., tuple[int, int]]:
    side = min(int(deck.sum()) // 16 * 16 + 16, _TABLE_CARDS)
    start = positions.opening(shape, deck)
    lanes = np.empty((_LANES, shape.words), np.uint64)
    scratch = np.zeros(3 * _LANES + NOTES, np.int64)
    scratch[3 * _LANES + WATCHED] = metric
    room = lanes, scratch, positions.binomials(), _table(side), side
    return functools.partial(_play, (rules.address, shape.kinds, start), room, np.uint64(seed))


@functools.cache
def _table(side: int) -> NDArray[np.uint8]:
    """By draws, cards, copies and the top bits of a random number: the copies drawn, plus 1.

    0 is not known yet, or not settled by those bits. Threads share it: they write the same values.
    """
    return np.zeros((_TABLE_DRAWS * side * side) << _BUCKET_BITS, np.uint8)


@helper
def _copies_drawn(
    cards: int, copies: int, draws: int, roll: int, choose: Pointer, table: Pointer, side: int
) -> int:
    """The hypergeometric quantile of a 32-bit random number."""
    tabled = (cards < side) & (draws < _TABLE_DRAWS)
    bucket = roll >> (32 - _BUCKET_BITS)
    entry = ((draws * side + cards) * side + copies << _BUCKET_BITS) + bucket
    if tabled and table[entry]:
        return whole(table[entry]) - 1
    these, others = ahead(choose, copies * ROW), ahead(choose, (cards - copies) * ROW)
    scale = 2.0**32 / choose[cards * ROW + draws]
    drawn, most = max(0, draws + copies - cards), min(draws, copies)
    low, high = 0.0, these[drawn] * others[draws - drawn] * scale
    while roll >= high and drawn < most:
        drawn += 1
        low, high = high, high + these[drawn] * others[draws - drawn] * scale
    width = 1 << (32 - _BUCKET_BITS)
    if tabled and low <= bucket * width and (high >= (bucket + 1) * width or drawn == most):
        table[entry] = drawn + 1
    return drawn


@helper
def _deal(
    cells: Pointer, kinds: int, state: np.uint64, choose: Pointer, table: Pointer, side: int
) -> None:
    draws, library, zone = whole(cells[DRAW]), ahead(cells, LIBRARY), ahead(cells, cells[INTO])
    cells[DRAW], cells[INTO] = DECIDING, 0
    cards = whole(library[0]) + library[1]
    for kind in range(2, kinds):
        cards += library[kind]
    if 4 * draws < kinds:  # Few cards of many kinds are quicker one at a time.
        for taken in range(draws):
            state, word = next_word(state)
            place, kind = whole(word >> np.uint64(32)) * (cards - taken) >> 32, 0
            while place >= library[kind]:
                place -= library[kind]
                kind += 1
            library[kind] -= 1
            zone[kind] += 1
        return
    word = state
    for kind in range(kinds - 1):
        if kind % 2 == 0:
            state, word = next_word(state)
        copies, roll = whole(library[kind]), whole(word >> np.uint64(32))
        word <<= np.uint64(32)
        drawn = _copies_drawn(cards, copies, draws, roll, choose, table, side)
        library[kind] -= drawn
        zone[kind] += drawn
        cards, draws = cards - copies, draws - drawn
    library[kinds - 1] -= draws
    zone[kinds - 1] += draws


@kernel
def _play(
    game: _Game, room: _Room, seed: Any, first_game: int, games: Games, trace: Positions
) -> tuple[int, int]:
    """Play for a while. Gives the games done, and the fault of the next game if it has one."""
    (rules, kinds, start), (score_array, drawn_array) = game, games
    lane_array, scratch, binomial_array, table_array, side = room
    words, lanes, live = len(start), pointer(lane_array), pointer(scratch)
    choose, table = pointer(binomial_array), pointer(table_array)
    states, lengths, notes = ahead(live, _LANES), ahead(live, 2 * _LANES), ahead(live, 3 * _LANES)
    done = work = 0
    while done < len(score_array) and work < _WORK_A_CALL:
        scores, drawn = ahead(pointer(score_array), done), ahead(pointer(drawn_array), done)
        playing = block = min(_LANES, len(score_array) - done)
        for lane in range(block):
            copy(pointer(start), ahead(lanes, lane * words), words)
            live[lane], drawn[lane], lengths[lane] = lane, 0, 0
            states[lane] = stream(seed, first_game + done + lane)
        step = 0
        while playing:
            for at in range(playing):
                lane = live[at]
                cells = as_cells(ahead(lanes, lane * words))
                drawn[lane] += cells[DRAW]
                state = np.uint64(states[lane]) + np.uint64(step) * _NEXT_DRAW
                _deal(cells, kinds, state, choose, table, side)
            going_on = 0
            for at in range(playing):
                lane = live[at]
                position = ahead(lanes, lane * words)
                notes[LAPS] = 0
                if len(trace):
                    copy(position, ahead(pointer(trace), step * words), words)
                cells = as_cells(position)
                fault = call_rules(rules, cells, notes, ahead(scores, lane))
                lengths[lane] += 1 + (notes[LAPS] >> 7)  # Long loops count as draws too.
                if fault or lengths[lane] > LONGEST_GAME:
                    return done + lane, fault if fault else _ENDLESS
                work += words + notes[LAPS]
                live[going_on] = lane
                going_on += cells[DRAW] != ENDED
            playing, step = going_on, step + 1
        done += block
    return done, 0
