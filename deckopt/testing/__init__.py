"""Checks that a game, an objective or a searcher keeps its contract."""
