"""Scores every legal deck."""

from deckopt.errors import InputError
from deckopt.results import count_text
from deckopt.runner.evaluator import Evaluator, Searcher
from deckopt.runner.plan import Plan

_LONGEST_SECONDS = 3600
_MOST_EXACT = 2 * 10**9  # Merely listing more takes too long.
MOST_SAMPLED = 100_000  # Each keeps a kilobyte of batch sums.
_FEWEST_GAMES_EACH = 8


class Grid(Searcher):
    finds_fronts = spends_its_budget = True

    def check(self, plan: Plan) -> None:
        count = plan.space.count
        size = count_text(count, plan.space.counting)
        if plan.exact:
            if count > _MOST_EXACT or plan.measured.exact_seconds(count) > _LONGEST_SECONDS:
                raise InputError(
                    f"The space has {size} decks, too many for grid to score exactly. "
                    "Use --searcher hill-climb or race, or narrow deck.cards."
                )
        elif count > MOST_SAMPLED:
            raise InputError(
                f"The space has {size} decks, and grid samples at most {MOST_SAMPLED:,}. "
                "Use --searcher race, or narrow deck.cards."
            )
        elif (share := plan.search_games / (count * _FEWEST_GAMES_EACH)) < 1:
            games = plan.games or plan.expected_games
            raise InputError(
                f"The space has {size} decks, too many for grid with {games:,} games. "
                f"Use --searcher race, or --games {round(games / share) + 1} or more."
            )

    def search(self, evaluator: Evaluator) -> None:
        space = evaluator.space
        if evaluator.exact and evaluator.left >= space.count:
            evaluator.score_space()
            return
        games = max(evaluator.budget // space.count, _FEWEST_GAMES_EACH)
        # Under a time limit a quick pass comes first, so that a stop leaves no deck unseen.
        for depth in (games // 16, games // 4, games) if evaluator.plan.seconds else (games,):
            for decks in space.chunks(4096):
                evaluator.score(decks, depth)
