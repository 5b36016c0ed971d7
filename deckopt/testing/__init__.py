"""Checks that a game, an objective or a searcher keeps its contract."""

from deckopt.testing.game import check_game
from deckopt.testing.objective import check_objective
from deckopt.testing.searcher import check_searcher

__all__ = ["check_game", "check_objective", "check_searcher"]
