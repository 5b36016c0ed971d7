"""Games written once: BrainTwist against C++, the exact grid, and a user's copy of the rules."""

import inspect
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, best_seconds, build_cpp
from deckopt import plugins
from deckopt.objectives.game.builtin import braintwist
from deckopt.objectives.game.engine import DEALT_GAMES
from deckopt.objectives.objective import Setup
from deckopt.sim.jit.native import native

BRAINTWIST = ("Black Lotus", "Timetwister", "Braingeyser")
FIRE = ("Black Lotus", "Timetwister", "Fireball")
DECK = np.array([[19, 10, 11]])
GAMES = 2**21
CHUNK = 2**17


def bind(cards=BRAINTWIST, name="turn-one-win", folder=Path(), **options):
    bounds = ((0,) * len(cards), (60,) * len(cards), range(30, 61))
    setup = Setup(cards, *bounds, folder=folder, allow_code=True)
    return plugins.load("objective", name)(**options).bind(setup)


def named(game, **options):
    return bind(plugins.load("game", game).cards, "game", game=game, **options)


def mean(objective, deck, games, dealt=False):
    """Of that many games. To have them all dealt, each seed plays its first games only."""
    if dealt:
        chunks = zip(count(), [range(DEALT_GAMES)] * round(games / DEALT_GAMES))
    else:
        chunks = ((0, range(games)[start : start + CHUNK]) for start in range(0, games, CHUNK))
    totals = [(objective.sample_sums(deck, seed, part).sum(), len(part)) for seed, part in chunks]
    total, played = np.sum(totals, axis=0)
    return total / played


def measure() -> list[Row]:
    truth = bind().exact(DECK)[0]
    mean(bind(), DECK, 2 * CHUNK)  # Compiles.
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "mine.py").write_text(inspect.getsource(braintwist))
        own = bind(folder=folder, game="mine.py:braintwist")
        command = [build_cpp("braintwist", folder), *map(str, DECK[0]), str(GAMES)]
        # In turns, so that other load falls on all alike.
        rounds = [_round(command, truth, own) for _ in range(5)]
    cpp, whole, dealt, dealt_own = np.min(rounds, axis=0)

    def row(work, ours, theirs, floor, goal=None):
        speeds = f"{GAMES / ours / 1e6:.1f} against {GAMES / theirs / 1e6:.1f} million games/s"
        return Row(work, theirs / ours, "×", floor, goal, speeds)

    return [
        row("Sampled BrainTwist, one core, against C++", whole, cpp, 1.5, 4),
        row("The same, a seed's first 65,536 games only", dealt, cpp, 1.5),
        row("A user's game against the same rules built in", dealt_own, dealt, 0.8),
        _grid(bind()),
    ]


def _round(command, truth, own):
    won, cpp = map(float, subprocess.check_output(command).split())
    assert abs(won - truth) < 4 * (truth * (1 - truth) / GAMES) ** 0.5
    native.cache_clear()  # A new copy of the rules, so that finding the deck's chain is counted.
    built_in = bind()
    built_in.sample(DECK, 0, range(1))
    whole = best_seconds(partial(mean, built_in, DECK, GAMES), 1)
    dealt = [best_seconds(partial(mean, game, DECK, GAMES, True), 1) for game in (built_in, own)]
    return cpp, whole, *dealt


def _grid(objective):
    decks = np.array([(a, b, 40 - a - b) for a in range(41) for b in range(41 - a)])
    one = best_seconds(lambda: objective.exact(decks), 2)
    with ThreadPoolExecutor(2) as pool:
        two = best_seconds(lambda: list(pool.map(objective.exact, np.array_split(decks, 100))))
    return Row(
        "All 861 BrainTwist decks, exact", two, "s", 1.5, 0.5, f"two workers; {one:.2f} s on one"
    )


def bias(games: int = 10**8) -> list[Row]:
    """How many standard errors each way of sampling is from the exact score."""
    fire = bind(FIRE, game="twist-of-fire", lotus="sacrifice")
    wheel = bind(("Black Lotus", "Wheel of Fortune"), game="big-wheel")
    cases = [
        ("BrainTwist", bind(), DECK[0], (True, False)),
        ("BrainTwist 24/0/16", bind(), [24, 0, 16], (True, False)),
        ("BrainTwist, best play", bind(play="best"), DECK[0], (False,)),
        ("Twist of Fire", fire, [17, 20, 3], (True, False)),
        ("Big Wheel", wheel, [19, 24], (True, False)),
        ("Ripple", bind(("ripple", "land", "blank"), "ripple"), [7, 16, 17], (True, False)),
    ]
    of_turns = [
        ("Aggro, best play", named("aggro-goldfish", play="best"), [20, 14, 15, 11, 0], (False,)),
        ("Hearthstone", named("hearthstone"), [4, 7, 7, 5, 4, 3], (True,)),
        ("Pokémon", named("pokemon", turns=2), [4, 3, 8, 3, 0, 42], (True,)),
        ("Yu-Gi-Oh", named("yugioh"), [10, 2, 10, 3, 15], (True, False)),
    ]
    return _biases([*cases, *of_turns], games)


def _biases(cases, games):
    rows = []
    for name, objective, counts, ways in cases:
        deck = np.array([counts])
        truth = objective.exact(deck)[0]
        error = objective.sample(deck, 1, range(min(games, 10**6))).std() / games**0.5
        for dealt in ways:
            found = mean(objective, deck, games, dealt)
            work = f"Bias of {name}, {'dealt' if dealt else 'along the chain'}"
            rows.append(
                Row(
                    work,
                    abs(found - truth) / error,
                    "SE",
                    4,
                    None,
                    f"{found:.6f} against {truth:.6f}",
                )
            )
    return rows
