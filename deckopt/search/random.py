"""Scores random decks: the floor that every other searcher should beat."""

from pydantic import Field

from deckopt.search.base import Searcher
from deckopt.search.evaluator import Evaluator


class Random(Searcher):
    trials: int = Field(1000, ge=1, le=100_000, description="How many decks to draw")

    def search(self, evaluator: Evaluator) -> None:
        decks = evaluator.space.sample(evaluator.random, self.trials)
        evaluator.score(decks, evaluator.games_each(self.trials))
