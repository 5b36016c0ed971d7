"""The chances of a deck's targets to a given margin, with as little play as will do.

The kernel sorts games into `cells` by their `features`, and `stats.double_sampling` says which to
play. The strata go by the lands seen, so their chances are hypergeometric.
"""

from itertools import product
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from deckopt.objectives.objective import Deck, Scores
from deckopt.objectives.real.on_curve.features import Cards, looks_of
from deckopt.objectives.real.on_curve.targets import Chances, Targets
from deckopt.sim.mulligans import HAND, Attempt, land_chances
from deckopt.sim.real.on_curve import state
from deckopt.sim.real.on_curve.cells import DEALT, STRATA, stratum_of
from deckopt.stats.double_sampling import DoubleSample
from deckopt.stats.estimates import Integers

_MOST_CELLS = 2**18  # Of all targets together: 5 MB of counts.
# What one turn of a line costs in games dealt, and how much more if every card is a helper.
_TURN_PRICE, _HELPERS_PRICE = 1.2, 20

Tallies = tuple[NDArray[np.int32], Integers]  # The counts of the cells, and the hands kept.


class Survey:
    """Its standard errors are at most that of a chance of one half in so many `games`.

    With `plays_all` it plays just those games, for every target, so that small differences show.
    """

    def __init__(self, targets: Targets, deck: Deck, games: int, plays_all: bool = False) -> None:
        self._all_games = range(games * plays_all)
        self._targets, self._deck = targets, deck
        game = self._game = targets.studied(deck)
        self._rows = [game.targets[row] for row in range(targets.distinct)]
        cards = Cards(game, deck)
        self._lands = int(deck @ cards.is_land)
        most_looks = _MOST_CELLS // (STRATA * len(self._rows))
        features = [[] if plays_all else cards.features(row, most_looks) for row in self._rows]
        looks, self._marks, self._steps = looks_of(features, len(deck))
        price = _TURN_PRICE + _HELPERS_PRICE * (deck @ (cards.help > 0)) / deck.sum()
        prices = np.array([price * row.turn for row in self._rows])
        wins = np.arange(state.UNDECIDED) & state.CASTABLE > 0
        self._sample = DoubleSample((len(features), STRATA, looks), wins, 0.5 / sqrt(games), prices)
        self._ends = self._sample.games.copy()
        self._hands = np.zeros((HAND + 2, HAND + 1), np.int64)
        self._opening = self._opening_hands()
        by_turn = {turn: self._strata(turn) for turn in {row.turn for row in self._rows}}
        self._chances = np.array([by_turn[row.turn] for row in self._rows])

    def next_round(self) -> range:
        """The games to `play`, in any parts, and then `add`. Empty once all is known."""
        first = int(self._ends.max())
        if self._all_games:
            self._ends[:] = len(self._all_games)
        else:
            self._ends = first + self._sample.next_round()
        return range(first, int(self._ends.max()))

    def play(self, seed: int, games: range) -> Tallies:
        game, periods = self._targets.new_game(), self._sample.periods
        counts = np.zeros((*periods.shape, DEALT + 1), np.int32)
        by_cell = periods.ravel(), counts.reshape(periods.size, -1)
        survey = self._ends, self._marks, self._steps, *by_cell
        self._targets.survey(game, self._deck, seed, games, survey)
        return counts, np.array(game.hands).reshape(self._hands.shape)

    def add(self, counts: NDArray[np.int32], hands: Integers) -> None:
        self._hands += hands
        groups = np.array([hands[attempt] @ (lands > 0) for attempt, lands in self._opening])
        dealt, played = counts[..., DEALT], counts[..., :DEALT]
        self._sample.add(dealt, played, self._chances, groups / hands.sum())

    def chances(self) -> Chances:
        games = int(self._hands.sum())
        mulligans = games - self._hands[0].sum()
        # Only among the first hands that are not kept for their lands is there any doubt.
        usual = self._usual_hands(Attempt(*self._game.attempts[0]))
        doubtful = games - self._hands[0] @ (usual > 0)
        rate = float((1 - usual.sum()) * mulligans / doubtful) if mulligans else 0.0
        return self._targets.chances(games, rate, self._sample.shares, self._sample.se)

    def _usual_hands(self, attempt: Attempt) -> Scores:
        """The chance that it is kept for its lands, by their number. All are 0 if not known."""
        shuffle, usual = self._game.shuffle, np.zeros(HAND + 1)
        # Arena's smoothing counts only the lands on front faces.
        fronts = sum(count * shuffle.is_land[kind] for kind, count in enumerate(self._deck))
        if fronts == self._lands or not shuffle.smooths:
            smoothing = "arena" if shuffle.smooths else "none"
            kept = slice(attempt.least_lands, attempt.most_lands + 1)
            usual[kept] = land_chances(attempt.drawn, self._lands, shuffle.size, smoothing)[kept]
        return usual

    def _opening_hands(self) -> list[tuple[int, Scores]]:
        """Groups of kept hands: their mulligans, and the chance of each number of lands in them.

        Whether a hand with too few lands is kept depends on its spells, so such hands make groups
        of their own, which are weighed by how often they come up.
        """
        groups = []
        for mulligans in range(len(self._hands)):
            attempt = Attempt(*self._game.attempts[mulligans])
            if attempt.drawn:
                usual = self._usual_hands(attempt)
                others = np.eye(HAND + 1)[: attempt.most_lands + 1]
                groups += [(mulligans, usual / usual.sum())] if usual.any() else []
                groups += [(mulligans, each) for each in others if not each @ usual]
        return groups

    def _strata(self, turn: int) -> Scores:
        """The chance of each stratum on that turn, by group of opening hands."""
        chances, size = np.zeros((len(self._opening), STRATA)), self._game.shuffle.size
        starts = {self._game.first_draws[0], self._game.first_draws[1]}
        for row, (mulligans, opening) in zip(chances, self._opening, strict=True):
            attempt = Attempt(*self._game.attempts[mulligans])
            left = size - attempt.drawn
            for (dealt, chance), draws_first in product(enumerate(opening.tolist()), starts):
                lands, draws = self._lands - dealt, min(turn - 1 + draws_first, left)
                if chance and 0 <= lands <= left:
                    for drawn, later in enumerate(land_chances(draws, lands, left)):
                        stratum = stratum_of(dealt + drawn, turn, dealt < attempt.least_lands)
                        row[stratum] += chance * later / len(starts)
        return chances
