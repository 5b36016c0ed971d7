"""The order of a library.

A game shuffles slots, not cards, and only as deep as it draws. Decks that differ by a swap differ
in few slots, so on one seed they get nearly the same games.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from deckopt import limits
from deckopt.sim.jit.routines import inlined, routine
from deckopt.sim.jit.structs import Array, Byte, Short, Unsigned, struct
from deckopt.sim.mulligans import HAND, SMOOTHED_HANDS, smoothing_weight
from deckopt.sim.random import below, stream

MOST_COMMANDERS = 4
KINDS = limits.CARD_KINDS + MOST_COMMANDERS
ROOM = limits.DECK_SIZE + MOST_COMMANDERS + 1
_EMPTY = 255
_FINENESS = 2**31  # Of a random fraction.

_smoothing_weight = routine(smoothing_weight)


@struct
class Shuffle:
    """A *kind* is a card's number in the study, and a *slot* is one copy in the deck."""

    kinds: int
    listed: Annotated[Array[Byte], KINDS]  # By kind: the copies in the user's own list,
    home: Annotated[Array[Short], KINDS]  # and the first of their slots.
    size: int
    kind_at: Annotated[Array[Byte], ROOM]  # By slot.
    slots: Annotated[Array[Byte], ROOM]  # Grouped by kind,
    first_slot: Annotated[Array[Short], KINDS + 1]  # each from here.
    random: Unsigned
    order: Annotated[Array[Byte], ROOM]  # Slots, from the top of the library.
    settled: int  # How deep `order` is. Setting it to 0 shuffles again.

    smooths: bool  # Opening hands are picked as Arena picks them.
    is_land: Annotated[Array[bool], KINDS]  # By kind: on its front face.
    weights: Annotated[Array[float], (HAND + 1) ** 2]  # By cards drawn, then by lands among them.
    picked: Annotated[Array[Byte], ROOM]  # The order that has the hand picked so far.


@routine
def lay_out(shuffle: Shuffle, deck: NDArray[np.int64]) -> None:
    """Give each card a slot. Those of the user's list keep theirs, and others fill the gaps."""
    shuffle.size = 0
    for kind in range(shuffle.kinds):
        shuffle.first_slot[kind] = shuffle.size
        shuffle.size += deck[kind]
    shuffle.first_slot[shuffle.kinds] = shuffle.size
    for slot in range(shuffle.size):
        shuffle.kind_at[slot] = shuffle.slots[slot] = _EMPTY
        shuffle.order[slot] = slot
    for kind in range(shuffle.kinds):
        home = shuffle.home[kind]
        for copy in range(min(deck[kind], shuffle.listed[kind], shuffle.size - home)):
            shuffle.kind_at[home + copy] = kind
            shuffle.slots[shuffle.first_slot[kind] + copy] = home + copy
    gap = 0
    for kind in range(shuffle.kinds):
        for index in range(shuffle.first_slot[kind], shuffle.first_slot[kind + 1]):
            if shuffle.slots[index] == _EMPTY:
                while shuffle.kind_at[gap] != _EMPTY:
                    gap += 1
                shuffle.kind_at[gap], shuffle.slots[index] = kind, gap
    if shuffle.smooths:
        _weigh_hands(shuffle, deck)


@routine
def _weigh_hands(shuffle: Shuffle, deck: NDArray[np.int64]) -> None:
    lands = 0
    for kind in range(shuffle.kinds):
        lands += deck[kind] * shuffle.is_land[kind]
    for drawn in range(HAND + 1):
        for dealt in range(drawn + 1):
            weight = _smoothing_weight(dealt, drawn, lands, shuffle.size)
            shuffle.weights[drawn * (HAND + 1) + dealt] = weight


@inlined
def settle(shuffle: Shuffle, count: int) -> None:
    """Shuffle as far as the first so many cards."""
    random = np.uint64(shuffle.random)
    for depth in range(shuffle.settled, count):
        random, offset = below(random, shuffle.size - depth)
        other = depth + offset
        shuffle.order[depth], shuffle.order[other] = shuffle.order[other], shuffle.order[depth]
    shuffle.random, shuffle.settled = int(random), max(shuffle.settled, count)


@inlined
def slot_at(shuffle: Shuffle, depth: int) -> int:
    if depth == shuffle.settled:
        settle(shuffle, depth + 1)
    return shuffle.order[depth]


@inlined
def next_left(shuffle: Shuffle, gone: Array[int], stamp: int, depth: int) -> int:
    """The depth of the first card from there on that is still in the library, or its size.

    A slot has left if its entry in `gone` has reached the `stamp`. So a higher stamp returns all.
    """
    while depth < shuffle.size and gone[slot_at(shuffle, depth)] >= stamp:
        depth += 1
    return depth


@inlined
def copy_left(shuffle: Shuffle, gone: Array[int], stamp: int, kind: int) -> int:
    """A slot to search out, or -1. Which one is blind to the shuffle, so the rest stays fair."""
    for index in range(shuffle.first_slot[kind], shuffle.first_slot[kind + 1]):
        if gone[shuffle.slots[index]] < stamp:
            return shuffle.slots[index]
    return -1


@inlined
def restart(shuffle: Shuffle, seed: int, game: int) -> int:
    """Begin a game. Returns the toss of a coin, for who starts."""
    for slot in range(_EMPTY + 1):  # A fixed number, so that many are written at once.
        shuffle.order[slot] = slot
    random, coin = below(stream(seed, game), 2)
    shuffle.random, shuffle.settled = int(random), 0
    return coin


@inlined
def reshuffle(shuffle: Shuffle, drawn: int) -> None:
    """For an attempt at an opening hand, which is then the top `drawn` cards."""
    shuffle.settled = 0
    if shuffle.smooths:
        _pick_hand(shuffle, drawn)


@routine
def _pick_hand(shuffle: Shuffle, drawn: int) -> None:
    """Each hand replaces the one before by its share of the weight so far."""
    total = 0.0
    for _ in range(SMOOTHED_HANDS):
        shuffle.settled = lands = 0
        for depth in range(drawn):
            lands += shuffle.is_land[shuffle.kind_at[slot_at(shuffle, depth)]]
        weight = shuffle.weights[drawn * (HAND + 1) + lands]
        total += weight
        random, fraction = below(np.uint64(shuffle.random), _FINENESS)
        shuffle.random = int(random)
        if fraction * total < weight * _FINENESS:
            for depth in range(shuffle.size):
                shuffle.picked[depth] = shuffle.order[depth]
    for depth in range(shuffle.size):
        shuffle.order[depth] = shuffle.picked[depth]
