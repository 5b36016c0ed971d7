"""Rules out weak decks in a few games each: 128 decks in lock step, one in each lane.

Each deck faces a bet that its mean score is under a bar. A game can score at most a ceiling that
the deck's lands set, and the bet pays in proportion to how far the game falls short of that. It is
a fair bet, or worse, against a deck whose mean reaches the bar. So by Ville's inequality the bet
ever grows n-fold with a chance of at most 1/n, however few the games and however skewed they are.
A deck leaves its lane as soon as that happens, and the next deck takes its place.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deckopt.sim.curve import lanes, model
from deckopt.sim.curve.lanes import CARDS, DEALT, NO_CARD, Bytes
from deckopt.sim.curve.model import KINDS, LAND, TOP_COST, Counts, CurveRules, Floats
from deckopt.sim.curve.sampler import aligned, kernel_options
from deckopt.sim.jit.kernels import helper, kernel
from deckopt.sim.jit.vectors import WIDTH, as_bytes, rows
from deckopt.sim.mulligans import HAND

MOST_GAMES = WIDTH  # A deck that lasts so long is kept: from there on paired games do better.
_STAKE = 0.85  # The share of its money that the bet risks on a game. A perfect game loses that.

_Game = tuple[lanes.Options, Counts, Floats]  # With the attempts, and the weight of each turn.
# The state and the words of `lanes`, the deck in each lane by kind, and the measure of each turn.
_Room = tuple[Bytes, NDArray[np.uint16], Bytes, NDArray[np.int32]]


class Screen(NamedTuple):
    """For the rules of thumb for mulligans, without smoothing."""

    rules: CurveRules
    weights: Floats  # Of each turn's measure.
    kinds: Counts  # The kind of each column of a deck.

    def keep(self, decks: Bytes, seed: int, bar: float, alpha: float) -> tuple[Counts, int]:
        """The rows of the decks that may have a mean score above the bar, and the games it took.

        One that has is dropped with a chance of at most `alpha`.
        """
        rules, ceilings = self.rules, self.ceilings()
        lands = decks[:, self.kinds == LAND].sum(axis=1, dtype=np.uint8)
        left = np.flatnonzero((ceilings > bar).take(lands))  # The others need no game.
        if not len(left):
            return left, 0
        counts = np.zeros((KINDS, len(left)), np.uint8)
        for column, kind in enumerate(self.kinds):
            counts[kind] += decks[:, column].take(left)
        money = np.full(len(left), alpha)  # A bet is won once that has grown to 1.
        game = kernel_options(rules), np.array(rules.attempts), self.weights
        games = _bet(counts, seed, game, ceilings, bar, self._room(), money)
        return left[money < 1], games

    def ceilings(self) -> Floats:
        """The most that a game can score, by the lands in the deck."""
        turn = np.arange(1, self.rules.turns + 1)
        mana = np.minimum(np.arange(256)[:, np.newaxis], turn)
        most = {
            model.SPENT: mana,
            model.SQUARES: mana // TOP_COST * TOP_COST**2 + (mana % TOP_COST) ** 2,
            model.TOP: np.minimum(mana, TOP_COST),
            model.PERFECT: mana == turn,
            model.STRICT: mana == turn,
        }
        ceilings: Floats = (most[self.rules.measure] * self.weights).sum(axis=1)
        return ceilings

    def _room(self) -> _Room:
        dealt, turns = HAND * len(self.rules.attempts), self.rules.turns
        state = aligned(DEALT + dealt, np.uint8)
        state.fill(NO_CARD)
        words = aligned(CARDS + dealt + turns, np.uint16)
        return state, words, aligned(KINDS, np.uint8), aligned(turns, np.int32)


@helper
def _play(game: _Game, room: _Room, last: int, top_cost: int, scores: Floats) -> None:
    """One game of the deck in each lane."""
    (options, attempts, weights), (state, words, seated, values) = game, room
    deck, size = rows(seated, 0), as_bytes(0)
    for kind in range(last + 1):
        size += deck[kind]
    lanes.toss(state, words, options)
    lanes.rank_attempts(state, rows(words, 0), attempts, size)
    lanes.open_by_lands(state, deck, last, attempts)
    for turn in range(len(weights)):
        rows(values, 0)[turn] = 0
    lanes.play_out(state, words, options, attempts, last, top_cost, len(weights), rows(values, 0))
    for lane in range(WIDTH):
        scores[lane] = 0
    for turn in range(len(weights)):
        weight = weights[turn]
        for lane in range(WIDTH):
            scores[lane] += weight * values[turn, lane]


@kernel
def _bet(
    decks: Bytes, seed: int, game: _Game, ceilings: Floats, bar: float, room: _Room, money: Floats
) -> int:
    """Play each column of `decks` until its `money` reaches 1 or its games run out. Count those."""
    _, words, seated, _ = room
    present = np.zeros(KINDS, np.int64)
    for kind in range(KINDS):
        for number in range(len(money)):
            present[kind] |= decks[kind, number]
    _, last, top_cost = lanes.extent_of(present)
    # By lane. An empty one goes on playing its last deck, for no money.
    deck, ends = np.zeros(WIDTH, np.int64), np.zeros(WIDTH, np.int64)
    purse, score = np.zeros(WIDTH), np.zeros(WIDTH)
    ceiling, payout = np.zeros(WIDTH), np.zeros(WIDTH)
    free, frees = np.arange(WIDTH), WIDTH
    taken = finished = games = block = 0
    while finished < len(money):
        for place in range(min(frees, len(money) - taken)):
            lane, lands = free[place], decks[LAND, taken]
            for kind in range(KINDS):
                seated[kind, lane] = decks[kind, taken]
            deck[lane], ends[lane], purse[lane] = taken, block + MOST_GAMES, money[taken]
            ceiling[lane], payout[lane] = ceilings[lands], _STAKE / (ceilings[lands] - bar)
            taken += 1
        lanes.fill(words, seed, block)
        _play(game, room, last, top_cost, score)
        games, block, frees = games + taken - finished, block + 1, 0
        for lane in range(WIDTH):
            purse[lane] *= 1 - _STAKE + payout[lane] * (ceiling[lane] - score[lane])
        for lane in range(WIDTH):  # Without a branch, which could not be predicted.
            free[frees] = lane
            frees += (purse[lane] >= 1) | (ends[lane] == block)
        for place in range(frees):
            lane = free[place]
            money[deck[lane]], purse[lane], ends[lane] = purse[lane], 0, 0
        finished += frees
    return games
