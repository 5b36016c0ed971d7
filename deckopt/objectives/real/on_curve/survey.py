"""The chances of a deck's targets to a given margin, with as little play as will do.

The kernel sorts games into `cells`, and `stats.double_sampling` says which to play. The chances
of the `strata` are exact, so luck in how many games each was dealt is taken out.
"""

from copy import copy
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from deckopt.objectives.objective import Deck
from deckopt.objectives.real.on_curve.sorter import new_sorter
from deckopt.objectives.real.on_curve.strata import Strata
from deckopt.objectives.real.on_curve.targets import Chances, Targets
from deckopt.sim.mulligans import HAND
from deckopt.sim.real.on_curve import state
from deckopt.sim.real.on_curve.cells import (
    CLASSES,
    DEALT,
    DOUBTS,
    IN_CLASS,
    STRATA,
    VERDICTS,
    is_hopeful,
)
from deckopt.stats.double_sampling import DoubleSample
from deckopt.stats.estimates import Integers
from deckopt.stats.post_strata import PostStrata

# What one turn of a line costs in games dealt, and how much more if every card is a helper.
_TURN_PRICE, _HELPERS_PRICE = 0.6, 4
_WINS = np.arange(state.UNDECIDED) & state.CASTABLE > 0
_GUESSES = np.array([is_hopeful(verdict) for verdict in range(VERDICTS)], float)

Counts = NDArray[np.int32]
Tallies = tuple[Counts, Counts, Counts, Integers]  # Those of `Cells`, and the hands kept.


class Survey:
    """Its standard errors are at most that of a chance of one half in so many `games`."""

    _plays_all = False

    def __init__(self, targets: Targets, deck: Deck, games: int) -> None:
        self._targets, self._deck, self._games = targets, deck, games
        game, rows = targets.studied(deck), targets.distinct
        self._sorter = new_sorter(game, rows, self._plays_all)
        self._strata = Strata(game, self._sorter, rows)
        self._ends = np.zeros(rows, np.int64)  # By target: the first game that it has no use for.
        self._hands = np.zeros((HAND + 2, HAND + 1), np.int64)
        self._prepare(game)

    def _prepare(self, game: state.Game) -> None:
        rows, deck = len(self._ends), self._deck
        helpers = deck @ [game.cards[kind].helper != state.NONE for kind in range(len(deck))]
        price = _TURN_PRICE + _HELPERS_PRICE * helpers / deck.sum()
        prices = np.array([price * game.targets[row].turn for row in range(rows)])
        margin = 0.5 / sqrt(self._games)
        self._sample = DoubleSample((rows, VERDICTS, DOUBTS), _WINS, margin, prices)
        self._verdicts = np.zeros((rows, CLASSES, IN_CLASS, VERDICTS), np.int64)
        self._surprises = np.zeros(rows * STRATA, np.int64)
        self._groups = np.zeros(self._strata.chances.shape[:2])  # The games in each, by target.

    def next_round(self) -> range:
        """The games to `play`, in any parts, and then `add`. Empty once all is known."""
        first = int(self._ends.max())
        self._more = self._sample.next_round()
        self._ends = first + self._more
        return range(first, int(self._ends.max()))

    def play(self, seed: int, games: range) -> Tallies:
        return self._play(seed, games, self._verdicts.size, self._sample.periods.ravel())

    def _play(self, seed: int, games: range, verdicts: int, periods: NDArray[np.uint8]) -> Tallies:
        game, sorter = self._targets.new_game(), copy(self._sorter)
        for place in range(len(self._ends)):
            sorter.questions[place].end = self._ends[sorter.questions[place].target]
        dealt, counts = np.zeros(verdicts, np.int32), np.zeros((len(periods), DEALT + 1), np.int32)
        surprises = np.zeros(len(self._ends) * STRATA, np.int32)
        cells = dealt, periods, counts, surprises
        self._targets.survey(game, self._deck, seed, games, sorter, cells)
        return dealt, counts, surprises, np.array(game.hands).reshape(self._hands.shape)

    def add(self, verdicts: Counts, counts: Counts, surprises: Counts, hands: Integers) -> None:
        self._hands += hands
        self._verdicts += verdicts.reshape(self._verdicts.shape)
        self._groups += np.outer(self._more, self._strata.shares(hands))
        groups = self._groups / self._groups.sum(axis=1, keepdims=True)
        strata = PostStrata(
            self._verdicts, self._strata.chances, groups, self._strata.is_first_known
        )
        self._surprises += surprises
        won = self._verdicts.reshape(-1, VERDICTS) @ _GUESSES + self._surprises
        self._sample.add(counts[:, DEALT], counts[:, :DEALT], strata, won)
        self._shares, self._se = self._sample.shares, self._sample.se

    def chances(self) -> Chances:
        games, mulligans = int(self._hands.sum()), self._strata.mulligan_rate(self._hands)
        return self._targets.chances(games, mulligans, self._shares, self._se)


class FullSurvey(Survey):
    """Plays just so many games, each for every target, so that small differences show."""

    _plays_all = True

    def _prepare(self, game: state.Game) -> None:
        """One round needs no plan."""

    def next_round(self) -> range:
        first = int(self._ends.max())
        self._ends[:] = self._games
        return range(first, self._games)

    def play(self, seed: int, games: range) -> Tallies:
        return self._play(seed, games, 0, np.ones(len(self._ends) * STRATA, np.uint8))

    def add(self, verdicts: Counts, counts: Counts, surprises: Counts, hands: Integers) -> None:
        self._hands, rows = hands, len(self._ends)
        outcomes = counts[:, :DEALT].reshape(rows, CLASSES, IN_CLASS, -1).astype(np.int64)
        groups = np.tile(self._strata.shares(hands), (rows, 1))
        strata = PostStrata(outcomes, self._strata.chances, groups, self._strata.is_first_known)
        self._shares = strata.shares / strata.shares.sum(axis=1, keepdims=True)
        self._se = np.sqrt(strata.variance(np.tile(_WINS * 1.0, (rows, 1))) + self._games**-2)
