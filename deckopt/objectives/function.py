"""Makes an objective of a plain Python function."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from pydantic import Field

from deckopt.errors import InputError, shown
from deckopt.game import Rules
from deckopt.objectives.objective import Decks, Objective, Scores


class _Function(Objective):
    function: Callable[..., Any] = Field(exclude=True)

    def _score(self, deck: list[int], *arguments: Any) -> float:
        counts = dict(zip(self.cards, deck, strict=True))
        try:
            score = self.function(counts, *arguments)
        except AttributeError as error:
            if error.obj is not counts:
                raise
            raise InputError(
                f"The objective asked its deck for .{error.name}, but a deck is a dict of counts "
                "by name. If the function is a game, put @rules(...) from deckopt.game above it."
            ) from error
        try:
            return float(score)
        except (TypeError, ValueError):
            raise InputError(
                f"The objective gave {score!r} for {counts}. Return a number."
            ) from None


class _Formula(_Function):
    def exact(self, decks: Decks) -> Scores:
        return np.array([self._score(deck) for deck in decks.tolist()])


class _Simulation(_Function):
    def sample(self, decks: Decks, seed: int, games: range) -> Scores:
        scores = [
            self._score(deck, np.random.default_rng((seed, game)))
            for deck in decks.tolist()
            for game in games
        ]
        return np.array(scores).reshape(len(decks), len(games))

    def games_per_second(self) -> float:
        return 15_000.0


def refuse_game_object(thing: Any) -> None:
    """A run stores its study, so a game in one goes by name."""
    if isinstance(thing, Rules):
        name = thing.function.__name__
        raise InputError(
            f"A study cannot hold a game as a Python object. Pass objective={name}, or set "
            f'objective.game to "file.py:{name}" and pass allow_code=True.'
        )


def as_objective(thing: Any) -> Objective:
    """`function(deck)` gives an exact score, `function(deck, random)` the score of one game."""
    if isinstance(thing, Objective):
        return thing
    if isinstance(thing, Rules):
        from deckopt.objectives.game.objective import GivenGame

        return GivenGame.of(thing)
    if isinstance(thing, type) and issubclass(thing, Objective):
        return thing()
    if isinstance(thing, str):
        raise InputError(f"The objective is text. Pass deckopt.objective({shown(thing)}).")
    parameters = inspect.signature(thing).parameters.values() if callable(thing) else ()
    required = sum(each.default is each.empty for each in parameters)
    if required not in (1, 2):
        raise InputError(
            "An objective is a deckopt.Objective, a game, a function of a deck, "
            "or a function of a deck and a random generator."
        )
    return (_Formula if required == 1 else _Simulation)(function=thing)
