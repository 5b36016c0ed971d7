"""Checks a game against its contract."""

import math
from collections.abc import Iterable, Mapping
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from deckopt.game import Rules
from deckopt.objectives.game.agreement import DifferenceError, check_games, checked_step
from deckopt.objectives.game.engine import DEALT_GAMES, Engine
from deckopt.objectives.game.loading import find_game, game_options
from deckopt.objectives.game.program import Program
from deckopt.objectives.objective import Deck
from deckopt.sim.game import encoding
from deckopt.sim.game.played_chain import count_visits
from deckopt.testing.objective import expect

_GAMES = 20_000
_REPLAYS = 20
_STEPS_IN_PYTHON = 3000
_STANDARD_ERRORS = 5  # A sound game fails about once in a million checks.


def check_game(
    game: Rules | str, decks: Iterable[Mapping[str, int]] | None = None, **options: Any
) -> None:
    """Check a game's rules in every position that can arise. A mistake raises `InputError`.

    `AssertionError` means that the rules do one thing in Python and another when compiled, that
    sampled and exact scores disagree, or that best play is worse than the rule of thumb.

    Args:
        game: The game itself, its name, or "file.py:function".
        decks: Counts by card. By default an even mix of 20 cards, or of two opening hands.
        **options: The game's options.

    Example:
        >>> check_game("big-wheel", [{"Black Lotus": 20, "Wheel of Fortune": 10}], opponent_deck=15)
    """
    rules = game if isinstance(game, Rules) else find_game(game, Path(), allow_code=True)[0]
    checked = game_options(rules, rules.function.__name__, options, ())
    for counts in _even_mix(rules) if decks is None else decks:
        deck, scores = np.array(list(counts.values())), list[float]()
        for best in (False, True):
            program = Program(rules, list(counts), checked, best, int(deck.sum()))
            program.check_size(int(deck.sum()))
            if best and not program.chooses:
                break
            engine = Engine(program)
            # Best play has all the positions of the rule of thumb, and more.
            solvable = not math.isnan(scores[0]) if best else math.isfinite(engine.seconds(deck))
            scores.append(engine.score(deck) if solvable else math.nan)
            try:
                check_games(program, deck, 0, _STEPS_IN_PYTHON)
                if solvable or not best:
                    _check_samples(engine, deck, scores[-1])
            except DifferenceError as difference:
                raise AssertionError(str(difference)) from None
        gain = (scores[-1] - scores[0]) * (1 if rules.direction == "max" else -1)
        expect(not gain < -1e-9 * (1 + abs(scores[0])), f"Best play loses {-gain} for {counts}.")


def _even_mix(rules: Rules) -> list[dict[str, int]]:
    if rules.cards is None:
        raise TypeError("This game takes any cards, so check_game needs `decks`.")
    each = -(-max(20, 2 * rules.hand) // len(rules.cards))
    return [dict.fromkeys(rules.cards, each)]


def _check_samples(engine: Engine, deck: Deck, exact: float) -> None:
    for first in (0, DEALT_GAMES):  # Early games are dealt, and late ones follow the chain.
        games = range(first, first + _GAMES)
        scores, _ = engine.sample(deck, 0, games)
        again, _ = engine.sample(deck, 0, games[7:100])
        expect((again == scores[7:100]).all(), "A game depends on more than its seed and number.")
        for game, score in zip(games[:_REPLAYS], scores, strict=False):
            _check_replay(engine, deck, game, score)
        if not math.isnan(exact):
            _check_mean(engine, deck, exact, float(scores.mean()))


def _check_mean(engine: Engine, deck: Deck, exact: float, mean: float) -> None:
    """By Bernstein's bound, which also holds for a score that hangs on rare games."""
    chain = engine.solved(deck).chain
    ends = chain.draws == encoding.ENDED
    misses = chain.scores[ends] - exact
    variance = count_visits(chain).by_node[ends] @ misses**2
    allowed = _STANDARD_ERRORS * math.sqrt(variance / _GAMES) + 10 * abs(misses).max() / _GAMES
    allowed += 1e-9 * abs(exact)
    expect(abs(mean - exact) <= allowed, f"Sampling gives {mean}, and solving {exact}.")


def _check_replay(engine: Engine, deck: Deck, game: int, score: float) -> None:
    (positions, moves), program = engine.follow(deck, 0, game), engine.program
    for before, move, after in zip_longest(positions, moves, positions[1:]):
        cells, python_score, *_ = checked_step(program, before, int(move))
        if after is None:
            same = cells[encoding.DRAW] == encoding.ENDED and math.isclose(python_score, score)
        else:
            same = _is_draw(np.array(cells), after.view(np.int16), program.shape.kinds)
        expect(same, f"A sampled game leaves the rules at: {program.describe(before)}.")


def _is_draw(before: Deck, after: Any, kinds: int) -> bool:
    """Whether the draw that `before` asks for can lead to `after`."""
    library, into = slice(encoding.LIBRARY, encoding.LIBRARY + kinds), before[encoding.INTO]
    drawn = before[library] - after[library]
    if drawn.min() < 0 or drawn.sum() != before[encoding.DRAW]:
        return False
    before[library] -= drawn
    before[into : into + kinds] += drawn
    return bool((before == after)[encoding.LIBRARY :].all())
