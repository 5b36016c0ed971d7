"""The curve engines: lanes against C++, whole grids in closed form, and the lanes' bias."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np

import deckopt
from benchmarks.commands import usage
from benchmarks.harness import Row, best_seconds, build_cpp
from deckopt.objectives.curve import objective as curve
from deckopt.objectives.curve.cards import CARDS
from deckopt.objectives.curve.objective import Curve
from deckopt.objectives.objective import BATCHES, Setup

LIMITED, DISCOUNTED = [17, 4, 8, 6, 4, 1], [16, 2, 8, 6, 5, 3]
FIVE_TURNS = curve.ManaSpent(start="play", mulligan="none")
BIAS_GAMES = 10**8


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        program = build_cpp("curve", Path(folder))
        five_turn = _against_cpp([program, "five-turn"], FIVE_TURNS, LIMITED, 2_560_000)
        discount = _against_cpp([program, "discount"], curve.DiscountIndex(), DISCOUNTED, 640_000)
    seconds, megabytes = usage("run board-mana-60 --searcher grid --json")
    return [
        Row(
            "Sampled five-turn curve, one core, against C++",
            five_turn[0],
            "×",
            20,
            40,
            five_turn[1],
        ),
        Row("Sampled Discount-Index, one core, against C++", discount[0], "×", 5, 15, discount[1]),
        Row("All 17,550 curves, exact", _grid_seconds("limited-curve"), "s", 0.5, 0.05),
        Row("All 1,221,759 seven-turn curves, exact", _grid_seconds("board-mana-40"), "s", 10, 1),
        Row("All 8,259,888 60-card curves, exact", seconds, "s", 60),
        Row("All 8,259,888 60-card curves, peak memory", megabytes, "MB", 2000),
    ]


def bias() -> list[Row]:
    """Between them, these use every measure, start, mulligan and casting rule."""
    cases = {
        "five-turn curve": (FIVE_TURNS, LIMITED),
        "mana-spent": (curve.ManaSpent(), LIMITED),
        "mana-spent, 250 cards": (curve.ManaSpent(), [105, 25, 50, 40, 20, 10]),
        "mana-spent, best mulligans": (curve.ManaSpent(mulligan="best"), LIMITED),
        "discount-index": (curve.DiscountIndex(), DISCOUNTED),
        "board-mana": (curve.BoardMana(), LIMITED),
        "balanced": (curve.Balanced(casting="pairs"), LIMITED),
        "top-spell": (curve.TopSpell(start="draw"), LIMITED),
        "perfect-curve": (curve.PerfectCurve(), LIMITED),
        "strict-curve": (curve.StrictCurve(), LIMITED),
    }
    rows = []
    for seed, (name, (objective, deck)) in enumerate(cases.items()):
        bound, decks = _bind(objective, deck)
        means = bound.sample_sums(decks, seed, range(BIAS_GAMES))[0] / (BIAS_GAMES / BATCHES)
        exact = bound.exact(decks)[0]
        errors = abs(means.mean() - exact) / (means.std(ddof=1) / BATCHES**0.5)
        detail = f"{means.mean():.6f} against {exact:.6f}"
        rows.append(Row(f"Bias of {name} at 10^8 games", errors, "|z|", 4, detail=detail))
    return rows


def _bind(objective: Curve, deck: list[int]) -> tuple[Curve, np.ndarray]:
    setup = Setup(CARDS[: len(deck)], tuple(deck), tuple(deck), range(sum(deck), sum(deck) + 1))
    return objective.bind(setup), np.array([deck])


def _against_cpp(command: list, objective: Curve, deck: list[int], games: int) -> tuple[float, str]:
    """The ratio of speeds, once both have shown that they play the same game."""
    bound, decks = _bind(objective, deck)
    exact, played = bound.exact(decks)[0], bound.sample(decks, 0, range(games))
    arguments = [*command, *map(str, [games, *deck])]
    ours = theirs = 0.0
    for _ in range(5):  # By turns, so that other load on the machine falls on both alike.
        their_mean, seconds = map(float, subprocess.check_output(arguments).split())
        theirs = max(theirs, games / seconds)
        seconds = best_seconds(lambda: bound.sample_sums(decks, 0, range(20 * games)), repeats=1)
        ours = max(ours, 20 * games / seconds)
    for mean in their_mean, played.mean():
        if abs(mean - exact) > 4 * played.std() / games**0.5:
            raise RuntimeError(f"{command[1]}: a mean of {mean} does not fit the exact {exact}")
    return ours / theirs, f"{ours / 1e6:.0f} against {theirs / 1e6:.1f} million games a second"


def _grid_seconds(study: str) -> float:
    """A whole run on one core, with nothing kept from an earlier one but compiled code."""
    return best_seconds(lambda: deckopt.run(study, searcher="grid", workers=1))
