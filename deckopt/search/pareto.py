"""Pareto local search, as a race: the neighbours of the front keep joining it, until none can.

Newcomers start on few games, and go on to more only while the front is not shown to beat them and
they are not shown to fail a requirement. Once no newcomer is left, the games of all double.
With one criterion the front is the best deck that meets the requirements.
"""

import numpy as np

from deckopt.objectives.objective import BATCHES, Decks
from deckopt.runner.evaluator import Evaluator, Readings, Searcher
from deckopt.stats.estimates import Integers
from deckopt.stats.fronts import front, peel
from deckopt.stats.standings import Flags

_WHOLE_SPACE = 2000  # A space of up to this many decks races all at once.
_SCOUTS = 128
_FIRST_SHARE = 1e-5  # Of the budget, for a newcomer's first games.
_SURE = 0.001  # The level at which a deck counts as meeting the requirements.
_RUNNERS_UP = 3  # Fronts behind the first whose neighbours join too, where that one is a few decks.


class Pareto(Searcher):
    finds_fronts = True

    def search(self, evaluator: Evaluator) -> None:
        space, race = evaluator.space, _Race(evaluator)
        if space.count <= _WHOLE_SPACE and 4 * space.count * race.games[0] <= evaluator.left:
            race.enter(np.concatenate(list(space.chunks())))
        else:
            scouts = int(np.clip(evaluator.left / race.games[0] / 10, 1, _SCOUTS))
            own = [] if evaluator.baseline is None else [evaluator.baseline]
            race.enter(np.vstack([*own, *evaluator.starts, space.sample(evaluator.random, scouts)]))
        while True:
            while race.enter(race.neighbours()):
                pass
            if evaluator.exact or race.is_settled():
                return
            race.double()


class _Race:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        first = np.clip(evaluator.budget * _FIRST_SHARE, 32, 16 * BATCHES)
        self.games = [1 if evaluator.exact else int(first)]  # Each deck here has played all these.
        self._decks: Decks = np.zeros((0, len(evaluator.space.cards)), np.int64)
        self._entered: set[tuple[int, ...]] = set()
        self._surrounded: set[tuple[int, ...]] = set()

    def enter(self, decks: Decks) -> bool:
        """False if all have entered before."""
        distinct = dict.fromkeys(map(tuple, decks.tolist()))
        if not (fresh := [deck for deck in distinct if deck not in self._entered]):
            return False
        self._entered.update(fresh)
        new = np.array(fresh)
        for games in self.games[:-1]:
            new = self._survivors(new, self._decks, games)
        self._decks = np.concatenate([self._decks, new])
        self._prune()
        return True

    def double(self) -> None:
        self.games.append(2 * self.games[-1])
        self._prune()

    def neighbours(self) -> Decks:
        """Of those leading decks whose neighbours have not entered yet."""
        leaders = map(tuple, self._decks[_leaders(self._read())].tolist())
        new = [deck for deck in leaders if deck not in self._surrounded]
        self._surrounded.update(new)
        around = [self._evaluator.space.neighbours(np.array(deck)) for deck in new]
        return np.concatenate([self._decks[:0], *around])

    def is_settled(self) -> bool:
        """Whether more games could change nothing: all fail, or all meet and none beats another."""
        readings = self._read()
        if not len(readings := readings[np.flatnonzero(_in_the_running(readings, readings))]):
            return True
        return bool(readings.meets(_SURE).all() and not readings.could_be_beaten().any())

    def _read(self) -> Readings:
        return self._evaluator.read(self._decks, self.games[-1])

    def _prune(self) -> None:
        readings = self._read()
        leaders = _leaders(readings)
        kept = np.union1d(leaders, np.flatnonzero(_in_the_running(readings, readings)))
        by_score = leaders[np.argsort(-readings.merit.mean[leaders], kind="stable")]
        self._evaluator.recommend(self._decks[by_score])
        self._decks = self._decks[kept]

    def _survivors(self, decks: Decks, rivals: Decks, games: int) -> Decks:
        if not len(decks):
            return decks
        readings = self._evaluator.read(np.concatenate([decks, rivals]), games)
        stays = _in_the_running(readings[: len(decks)], readings)
        leaders = _leaders(readings)
        stays[leaders[leaders < len(decks)]] = True
        survivors: Decks = decks[stays]
        return survivors


def _leaders(readings: Readings) -> Integers:
    """The front of the decks that seem to meet the requirements, and of those that surely do.

    While none seems to, it is the decks that come closest.
    """
    means, shortfall = readings.means, -readings.slack.clip(max=0).sum(axis=1)
    if shortfall.all():
        return np.argsort(shortfall, kind="stable")[:_RUNNERS_UP]
    seeming, sure = np.flatnonzero(shortfall == 0), np.flatnonzero(readings.meets(_SURE))
    return np.union1d(*(rows[peel(means[rows], _RUNNERS_UP, 1)] for rows in (seeming, sure)))


def _in_the_running(decks: Readings, rivals: Readings) -> Flags:
    sure = np.flatnonzero(rivals.meets(_SURE))
    best = rivals[sure[front(rivals.means[sure], 1)]]
    return ~decks.fails() & ~decks.beaten_by(best).any(axis=0)
