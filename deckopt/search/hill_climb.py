"""Dan Nelson's search: swap a card while that helps, and start again from a random deck."""

from collections.abc import Iterator

import numpy as np
from pydantic import Field

from deckopt.objectives.objective import Deck, Decks
from deckopt.runner.evaluator import Evaluator, Searcher
from deckopt.stats.standings import ROUNDING

_MOST_CLIMBS = 500
_NEIGHBOURHOODS = 16  # About how many it scores in all, for sharing out the budget.
_MANY_SWAPS = 256


class HillClimb(Searcher):
    patience: int = Field(100, ge=1, description="Stop after so many climbs without a new hilltop")
    cheap_first: bool | None = Field(
        None, description="Climb a cheaper form of the objective first"
    )
    games_each: int | None = Field(None, ge=2, description="Games for each deck, when sampling")

    def search(self, evaluator: Evaluator) -> None:
        space = evaluator.space
        swaps = len(space.free) ** 2
        games = self.games_each or evaluator.games_each(_NEIGHBOURHOODS * max(swaps, 16))
        cheap_first = self.cheap_first
        if cheap_first is None:
            cheap_first = evaluator.plan.objective.solves_before_sampling
        cheap = evaluator.cheaper() if cheap_first else None
        starts = space.sample(evaluator.random, _MOST_CLIMBS)
        if (baseline := evaluator.baseline) is not None:
            starts[0] = baseline
        if len(offered := evaluator.starts):
            best_first = np.argsort(-evaluator.score(offered, games).mean, kind="stable")
            starts = np.insert(starts, int(baseline is not None), offered[best_first], axis=0)
        heights: set[float] = set()
        fruitless = 0
        for start in starts:
            top = _climb(evaluator, _climb(cheap, start, games) if cheap else start, games)
            height = float(evaluator.score(top, games).mean[0])
            around = evaluator.score(space.neighbours(top), games).mean
            if len(around) and (around >= height - ROUNDING * abs(height)).all():
                continue  # A plateau, such as a win rate of zero, is no hilltop.
            evaluator.hilltops[tuple(top.tolist())] += 1
            fruitless = fruitless + 1 if height in heights else 0
            heights.add(height)
            if fruitless >= self.patience:
                return


def _worth_trying(evaluator: Evaluator, decks: Decks, height: float) -> Iterator[Deck]:
    """Many exact scores are far quicker together, so those are tried in batches that double."""
    if not evaluator.exact or len(decks) < _MANY_SWAPS:
        yield from decks
        return
    for power in range(len(decks).bit_length()):
        batch = decks[2**power - 1 : 2 ** (power + 1) - 1]
        yield from batch[evaluator.score(batch).mean > height + ROUNDING * abs(height)]


def _climb(evaluator: Evaluator, deck: Deck, games: int) -> Deck:
    """Every deck plays the same games, so the hills stand still and a climb must end."""
    height = evaluator.score(deck, games).mean[0]
    while True:
        start = deck
        others = evaluator.random.permutation(evaluator.space.neighbours(deck))
        for other in _worth_trying(evaluator, others, height):
            swap = other - deck
            while evaluator.space.allows(deck + swap):
                score = evaluator.score(deck + swap, games).mean[0]
                if score <= height + ROUNDING * abs(height):
                    break
                deck, height = deck + swap, score
            if deck is not start:
                break
        else:
            return deck
