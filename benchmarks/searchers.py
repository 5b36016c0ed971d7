"""How well `race` finds the best deck, alone and against its rivals at their best settings.

It also prints the comparisons that docs/writers/searchers.md shows.
"""

import json
import subprocess
import sys
import time

import deckopt
from benchmarks.commands import COMMAND
from benchmarks.harness import Row

BEST_KNOWN = {
    0.55: 3.603137,
    0.60: 4.257696,
    0.65: 5.130797,
    0.70: 6.394080,
    0.75: 8.384032,
    0.80: 11.549864,
}
SEEDS = 20

# Each rival enters with several settings, and is judged by whichever did best.
ENTRANTS = [
    "race",
    "hill-climb",
    "hill-climb:cheap_first=true",
    "hill-climb:games_each={games_each}",
    "t-test",
    "t-test:paired=true",
    "t-test:paired=true:alpha=0.05",
    "tpe",
    "random",
]
CONTESTS = [
    ("discount-curve", 20_000_000, ["tpe:trials=1000"]),
    ("discount-curve", 1_000_000, []),
    ("board-mana-60", 2_000_000, []),
    ("braintwist", 2_000_000, ["grid"]),
]


def measure() -> list[Row]:
    rows = [row for discount in BEST_KNOWN for row in _with_no_options(discount)]
    return rows + [_contest(*contest) for contest in CONTESTS]


def _with_no_options(discount: float) -> list[Row]:
    decks, seconds = [], []
    for seed in range(SEEDS):
        words = f"run discount-curve --set objective.discount={discount} --seed {seed} --json"
        start = time.perf_counter()
        output = subprocess.run([COMMAND, *words.split()], capture_output=True, check=True).stdout
        seconds.append(time.perf_counter() - start)
        decks.append(tuple(json.loads(output)["results"][0]["ranking"][0]["deck"].values()))
    settings = {"objective.discount": discount}
    exact = deckopt.evaluate("discount-curve", set(decks), method="exact", settings=settings)
    scores = {tuple(each.deck.values()): each.score for each in exact.results[0].ranking}
    regrets = [BEST_KNOWN[discount] - scores[deck] for deck in decks]
    misses = sum(regret > 0.001 for regret in regrets)
    detail = f"largest regret {max(0, *regrets):.5f}"
    return [
        Row(f"Discount {discount}: off by over 0.001", misses, f"of {SEEDS}", 1, detail=detail),
        Row(f"Discount {discount}: the slowest command", max(seconds), "s", 20),
    ]


def _contest(study: str, games: int, more: list[str]) -> Row:
    entrants = [each.format(games_each=games // 500) for each in ENTRANTS + more]
    comparison = deckopt.compare(study, entrants, repeats=SEEDS, games=games)
    print(f"{study} at {games:,} games, re-scored by: {comparison.rescored}", file=sys.stderr)
    regret = {}
    for each in comparison.searchers:
        regret.setdefault(each.name.partition(":")[0], each.mean_regret)
        figures = f"{each.mean_regret:.6f} ({each.regret_low:.6f}–{each.regret_high:.6f})"
        line = f"  {each.name:34} {figures} {each.found_best:4.0%} {each.mean_seconds:5.1f} s"
        print(line, file=sys.stderr, flush=True)
    rival = min(regret["hill-climb"], regret["t-test"], regret["tpe"])
    work, detail = f"race on {study} at {games:,} games", "goal: a third of the best rival's"
    return Row(work, regret["race"], "regret", rival, rival / 3, detail)
