"""The game as a machine: what each position and each draw lead to, turn by turn."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deckopt.sim.curve.multisets import Multisets, pack
from deckopt.sim.curve.rules import BLANK, DEAREST, KINDS, LAND, PERFECT, Counts, Rules
from deckopt.sim.curve.turn import take_turn

IN_PLAY = BLANK  # A position has no use for blanks, so their row holds the lands in play.


class Moves(NamedTuple):
    """One column for each position; one row for each kind drawn, and a last one for no draw."""

    following: NDArray[np.int32]  # The next position; -1 if nothing more can be scored.
    values: NDArray[np.uint8]  # This turn's measure.


def moves(rules: Rules, seen: Multisets, hands: Counts) -> Iterator[Moves]:
    """The moves of each turn. On the first, the positions are these opening hands."""
    positions = np.ascontiguousarray(hands.T, np.uint8)
    positions[IN_PLAY] = 0
    dearest = max(kind for kind in seen.kinds if kind <= DEAREST)
    for turn in range(1, rules.turns + 1):
        hand, possible = _draw_each(positions, seen)
        spare = np.empty((2 * KINDS, hand.shape[1]), np.uint8)
        hand[IN_PLAY], values = take_turn(
            hand, spare, hand[IN_PLAY], turn, dearest, rules.casting == "pairs", rules.measure
        )
        following = np.full(len(values), -1, np.int32)
        if turn < rules.turns:
            live = possible & (values > 0) if rules.measure >= PERFECT else possible
            hand = np.minimum(hand.compress(live, axis=1), _useful(turn, rules.turns)[:, None])
            _, first, following[live] = np.unique(
                pack(hand), return_index=True, return_inverse=True
            )
            positions = hand.take(first, axis=1)
        shape = (len(seen.kinds) + 1, len(values) // (len(seen.kinds) + 1))
        yield Moves(following.reshape(shape), values.reshape(shape))


def _draw_each(
    positions: NDArray[np.uint8], seen: Multisets
) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """Every position after every draw, and whether a deck can have the cards for it."""
    hands = positions[:, None].repeat(len(seen.kinds) + 1, axis=1)
    possible = np.ones(hands.shape[1:], bool)
    for row, kind in enumerate(seen.kinds):
        if kind != BLANK:
            hands[kind, row] += 1
            known = hands[kind, row] + (kind == LAND) * positions[IN_PLAY]
            possible[row] = known <= seen.caps[kind]
    return hands.reshape(KINDS, -1), possible.ravel()


def _useful(turn: int, turns: int) -> NDArray[np.uint8]:
    """The most copies of each kind that later turns can use. Forgetting more merges positions."""
    later = range(turn + 1, turns + 1)
    spells = [sum(mana // cost for mana in later) for cost in range(1, DEAREST + 1)]
    return np.minimum([len(later), *spells, turn], 255).astype(np.uint8)
