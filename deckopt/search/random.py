"""Scores random decks: the floor that every other searcher should beat."""

import numpy as np
from pydantic import Field

from deckopt.runner.evaluator import Evaluator, Searcher

_STEPS = 64  # So that there is a best so far to show.


class Random(Searcher):
    finds_fronts = True  # It favours no criterion.
    spends_its_budget = True

    trials: int = Field(1000, ge=1, le=100_000, description="How many decks to draw")

    def search(self, evaluator: Evaluator) -> None:
        decks = evaluator.space.sample(evaluator.random, self.trials)
        for some in np.array_split(decks, min(self.trials, _STEPS)):
            evaluator.score(some, evaluator.games_each(self.trials))
