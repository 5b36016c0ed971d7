"""The chances of a deck's targets to a given margin, with as little play as will do.

The kernel sorts games into `cells`, and `stats.double_sampling` says which to play. The chances
of the `strata` are exact, so luck in how many games each was dealt is taken out.
"""

from abc import ABC, abstractmethod
from copy import copy
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from deckopt.objectives.objective import Deck, Scores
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
from deckopt.stats.estimates import Floats, Integers
from deckopt.stats.post_strata import PostStrata

# What one turn of a line costs in games dealt, and how much more if every card is a helper.
_TURN_PRICE, _HELPERS_PRICE = 0.6, 3
_WINS = np.arange(state.UNDECIDED) & state.CASTABLE > 0
_GUESSES = np.array([is_hopeful(verdict) for verdict in range(VERDICTS)], float)

Counts = NDArray[np.int32]
Tallies = tuple[Counts, Counts, Counts, Integers]  # Those of `Cells`, and the hands kept.


class Survey(ABC):
    """Plays in rounds, which its caller may split into tasks."""

    _shares: Scores  # By target and outcome.
    _se: Scores

    def __init__(self, targets: Targets, deck: Deck, plays_all: bool) -> None:
        self._targets, self._deck, self._rows = targets, deck, targets.distinct
        self._game = targets.studied(deck)
        self._sorter = new_sorter(self._game, self._rows, plays_all)
        self._strata = Strata(self._game, self._sorter, self._rows)
        self._hands = np.zeros((HAND + 2, HAND + 1), np.int64)

    @abstractmethod
    def next_round(self) -> range:
        """The games to `play`, in any parts, and then `add`. Empty once all is known."""

    @abstractmethod
    def play(self, seed: int, games: range) -> Tallies: ...

    @abstractmethod
    def add(self, verdicts: Counts, counts: Counts, surprises: Counts, hands: Integers) -> None: ...

    def chances(self) -> Chances:
        games, mulligans = int(self._hands.sum()), self._strata.mulligan_rate(self._hands)
        return self._targets.chances(games, mulligans, self._shares, self._se)

    def _end_at(self, ends: Integers) -> None:
        for row, end in enumerate(ends):
            self._sorter.questions[row].end = end

    def _play(self, seed: int, games: range, verdicts: int, periods: NDArray[np.uint8]) -> Tallies:
        dealt, counts = np.zeros(verdicts, np.int32), np.zeros((len(periods), DEALT + 1), np.int32)
        game, surprises = self._targets.new_game(), np.zeros(self._rows * STRATA, np.int32)
        cells = dealt, periods, counts, surprises
        self._targets.survey(game, self._deck, seed, games, copy(self._sorter), cells)
        return dealt, counts, surprises, np.array(game.hands).reshape(self._hands.shape)

    def _corrected(self, counts: Floats, groups: Floats) -> PostStrata:
        counts = counts.reshape(self._rows, CLASSES, IN_CLASS, -1)
        return PostStrata(counts, self._strata.chances, groups, self._strata.is_first_known)


class QuickSurvey(Survey):
    """Its standard errors are at most that of a chance of one half in so many `games`."""

    def __init__(self, targets: Targets, deck: Deck, games: int) -> None:
        super().__init__(targets, deck, plays_all=False)
        game, rows = self._game, self._rows
        helpers = deck @ [game.cards[kind].helper != state.NONE for kind in range(len(deck))]
        price = _TURN_PRICE + _HELPERS_PRICE * helpers / deck.sum()
        lines = [(game.targets[row].family, game.targets[row].turn) for row in range(rows)]
        prices = np.array([price * line[1] / lines.count(line) for line in lines])
        self._sample = DoubleSample((rows, VERDICTS, DOUBTS), _WINS, 0.5 / sqrt(games), prices)
        self._verdicts, self._surprises = (
            np.zeros(rows * STRATA * VERDICTS),
            np.zeros(rows * STRATA),
        )
        self._groups = np.zeros(self._strata.chances.shape[:2])  # The games in each, by target.
        self._more = np.zeros(rows, np.int64)  # The games of this round, by target.

    def next_round(self) -> range:
        first, self._more = int(self._hands.sum()), self._sample.next_round()
        self._end_at(first + self._more)
        return range(first, first + int(self._more.max()))

    def play(self, seed: int, games: range) -> Tallies:
        return self._play(seed, games, len(self._verdicts), self._sample.periods.ravel())

    def add(self, verdicts: Counts, counts: Counts, surprises: Counts, hands: Integers) -> None:
        self._hands += hands
        self._verdicts += verdicts
        self._surprises += surprises
        self._groups += np.outer(self._more, self._strata.shares(hands))
        groups = self._groups / self._groups.sum(axis=1, keepdims=True)
        strata = self._corrected(self._verdicts, groups)
        won = self._verdicts.reshape(-1, VERDICTS) @ _GUESSES + self._surprises
        self._sample.add(counts[:, DEALT], counts[:, :DEALT], strata, won)
        self._shares, self._se = self._sample.shares, self._sample.se


class FullSurvey(Survey):
    """Plays just so many games, each for every target, so that small differences show."""

    def __init__(self, targets: Targets, deck: Deck, games: int) -> None:
        super().__init__(targets, deck, plays_all=True)
        self._games = games
        self._end_at(np.full(self._rows, games))

    def next_round(self) -> range:
        return range(int(self._hands.sum()), self._games)

    def play(self, seed: int, games: range) -> Tallies:
        return self._play(seed, games, 0, np.ones(self._rows * STRATA, np.uint8))

    def add(self, verdicts: Counts, counts: Counts, surprises: Counts, hands: Integers) -> None:
        self._hands += hands
        groups = np.tile(self._strata.shares(hands), (self._rows, 1))
        strata = self._corrected(counts[:, :DEALT].astype(float), groups)
        shares, wins = strata.shares, np.tile(_WINS.astype(float), (self._rows, 1))
        self._shares = shares / shares.sum(axis=1, keepdims=True)  # What is sure stays exactly 1.
        self._se = np.sqrt(strata.variance(wins) + self._games**-2)
