"""The searcher of `deckopt build`: the best deck of each pair of colours, with any splash.

Other searchers rank one deck's near copies. This one recommends decks that really differ. It needs
to know colours, so it is for `pool-value` alone, and no study can name it.
"""

import numpy as np

from deckopt.objectives.objective import Deck
from deckopt.objectives.real.pool.climb import Hill
from deckopt.objectives.real.pool.objective import PoolValue
from deckopt.runner.evaluator import Evaluator, Searcher

_APART = 6  # Cards. Blue-red that splashes green can be much the same as blue-green with red.
_RIVALS = 3  # The best starts are climbed, however alike they are,
_HOPELESS = 0.02  # unless they are behind the first by this share of its score.
_DECIDING_SHARE = 1 / 400  # Of the budget: the games of each deck that decides a step.
_CONFIRMING_SHARE, _FEWEST_CONFIRMING = 1 / 4, 20_000  # Builds that differ are soon told apart.
_POLISH = 4  # The first build is chosen, and climbed again, with this many times the games,
_PLAY_OFF = 16  # and its last rivals get this many times.


class ColourPairs(Searcher):
    def search(self, evaluator: Evaluator) -> None:
        evaluator.fills_ranking = False
        evaluator.enough_to_confirm = max(_CONFIRMING_SHARE * evaluator.budget, _FEWEST_CONFIRMING)
        builds = _Builds(evaluator)
        for start in builds.rivals():
            builds.climb(start)
        builds.polish()
        while left := [deck for deck in builds.recommend() if not builds.is_climbed(deck)]:
            builds.climb(left[0])
        builds.settle()


class _Builds:
    def __init__(self, evaluator: Evaluator) -> None:
        objective = evaluator.plan.objective
        assert isinstance(objective, PoolValue)
        self._evaluator, self._pool = evaluator, objective.pool
        self._games = max(int(_DECIDING_SHARE * evaluator.budget), 16)
        self._climbed: set[bytes] = set()
        self._tops: list[Deck] = []  # Where each climb ended.
        self._first: list[Deck] = []  # The first build, once it is chosen.
        starts = evaluator.starts
        if not len(starts):  # The study's limits rule them all out.
            starts = evaluator.space.sample(evaluator.random, 64)
        if evaluator.baseline is not None:
            starts = np.vstack([starts, evaluator.baseline])
        self._starts = self._hill(starts[0], 1).ranked(starts, _RIVALS + 1)
        colours = [self._pool.colours(deck) for deck in self._starts]
        self._found = {c.main: d for c, d in zip(colours[::-1], self._starts[::-1], strict=True)}
        self._plain = [d for c, d in zip(colours, self._starts, strict=True) if not c.splash][:1]
        self.recommend()

    def rivals(self) -> list[Deck]:
        """With the best start that has no splash, against which a splash must prove itself."""
        return self._hopeful([*self._starts[:_RIVALS], *self._plain])

    def polish(self) -> None:
        """Choose the first build, and climb again from there."""
        start = self._best_of([*self._found.values(), *self._tops], _POLISH)
        self._put_first(start)
        for deck in self._hill(start, _POLISH).steps(start):
            self._put_first(deck)

    def settle(self) -> None:
        """Play the first build off against other lands, the best plain deck and the player's own.

        Luck weighs most in a change of lands, and could leave a climb below where it began.
        """
        (first,) = self._first
        hill = self._hill(first, _PLAY_OFF)
        others = hill.neighbours(first)
        others = others[~((others != first) @ ~self._pool.is_land)]
        own = [] if self._evaluator.baseline is None else [self._evaluator.baseline]
        finalists = [first, *hill.ranked(others)[:1], *self._plain, *own]
        self._put_first(self._best_of(finalists, _PLAY_OFF))

    def is_climbed(self, deck: Deck) -> bool:
        return deck.tobytes() in self._climbed

    def climb(self, start: Deck) -> None:
        main = self._pool.colours(start).main
        self._climbed.add(start.tobytes())
        deck = start
        for deck in self._hill(start, 1).steps(start):
            if (reached := self._pool.colours(deck).main) != main:
                self._found.setdefault(reached, deck)
                break  # Those colours have a climb of their own.
            self._climbed.add(deck.tobytes())
            if self._height(deck) > self._height(self._found[main]):
                self._found[main] = deck
                self.recommend()
        self._tops.append(deck)

    def recommend(self) -> list[Deck]:
        """The best deck, then the best of other colours that differs enough, and so on."""
        shown, mains = [*self._first], [*self._found]
        taken = [self._pool.colours(deck).main for deck in shown]
        decks = np.array([*self._found.values()])
        for row in np.argsort(-self._evaluator.score(decks, self._games).mean, kind="stable"):
            differs = all(np.abs(decks[row] - other).sum() >= 2 * _APART for other in shown)
            if differs and mains[row] not in taken:
                shown.append(decks[row])
        shown = shown[: self._evaluator.plan.top]
        self._evaluator.recommend(shown)
        return shown

    def _put_first(self, deck: Deck) -> None:
        self._first = [deck]
        self._climbed.add(deck.tobytes())
        self.recommend()

    def _best_of(self, decks: list[Deck], effort: int) -> Deck:
        decks = self._hopeful(decks)
        return decks[self._evaluator.score(decks, effort * self._games).mean.argmax()]

    def _hopeful(self, decks: list[Deck]) -> list[Deck]:
        heights = self._evaluator.score(decks, self._games).mean
        least = heights.max() - _HOPELESS * abs(heights.max())
        return [deck for deck, height in zip(decks, heights, strict=True) if height >= least]

    def _height(self, deck: Deck) -> float:
        return float(self._evaluator.score(deck, self._games).mean[0])

    def _hill(self, deck: Deck, effort: int) -> Hill:
        evaluator, colours = self._evaluator, self._pool.colours(deck)
        games = effort * self._games
        return Hill(self._pool, colours, evaluator.score, games, evaluator.space.allows)
