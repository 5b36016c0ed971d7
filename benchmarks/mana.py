"""`deckopt mana` against the npm package @mtgoncurve/landlord, and against exact values.

Both programs answer the same question of the same list on one core: for each spell, is the mana
there on its turn? landlord plays no land in turn, and casts no rock, searcher or draw spell.

Ours does its default job, with every side figure. landlord then plays just enough games for its
worst spell to have the standard error of our worst. Times are processor time. Start-up is left out
of both: each has read its cards and loaded its code.

The real lists are in the folder that DECKOPT_TEST_DATA names. Without it, only the examples run.
"""

import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.harness import Row
from benchmarks.mana_bases import CARDS, DATA
from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.mana import DEFAULT_GAMES, check_mana
from deckopt.objectives.objective import Setup
from deckopt.objectives.real.on_curve.objective import OnCurve
from deckopt.objectives.real.on_curve.survey import QuickSurvey
from deckopt.objectives.real.whole.objective import DiscountIndex, KillTurn
from tests.objectives.real.exact import best_play, karsten

EXAMPLES = Path(__file__).parent.parent / "examples"
LANDLORD = "@mtgoncurve/landlord"
# Every constructed list in `decklists/` that has no commander, but for one that landlord fails on.
REAL_LISTS = {
    "Dimir": "arena_about_name_dimir.txt",
    "Yorion": "arena_companion_yorion.txt",
    "Jund": "cockatrice_modern_jund.cod",
    "Eldrazi": "dec_eldrazi.dec",
    "Abzan": "forge_abzan_lands.dck",
    "Burn": "modern_burn.txt",
    "Tron": "modern_tron.txt",
    "Bogles": "moxfield_pauper_bogles.dec",
    "Prismari": "mtgo_prismari.txt",
    "Jeskai": "xmage_jeskai.dck",
}
ROUNDS = 5
BIAS_GAMES = 10**8
ROUNDING = 1e-14  # The only error of a survey whose strata settle every game.

# landlord's seconds and games, to that standard error on every spell of a list.
Rival = Callable[[RealDeck, float], tuple[float, int]]


def measure() -> list[Row]:
    examples = {"Orzhov": "orzhov.txt", "Commander": "commander.txt"}
    lists = {
        name: RealDeck(EXAMPLES / file, EXAMPLES / "cards.jsonl") for name, file in examples.items()
    }
    if CARDS.exists():
        lists |= {name: RealDeck(DATA / "decklists" / f, CARDS) for name, f in REAL_LISTS.items()}
    with landlord() as play:
        times = {name: seconds(real, play) for name, real in lists.items()}

    def row(work: str, names: list[str], pick: Callable, floor: float, goal: float) -> Row:
        pairs = {name: times[name] for name in names}
        ratio = pick(theirs / ours for ours, theirs in pairs.values())
        detail = "; ".join(f"{name} {a:.2f} s against {b:.2f} s" for name, (a, b) in pairs.items())
        return Row(f"`mana` against `{LANDLORD}`: {work}", ratio, "×", floor, goal, detail)

    rows = [row("the 60-card example", ["Orzhov"], min, 5, 15)]
    if not CARDS.exists():
        return [*rows, row("the Commander example", ["Commander"], min, 1.5, 5)]
    return [
        *rows,
        row("the worst of three with ramp", ["Tron", "Eldrazi", "Commander"], min, 1.5, 5),
        row("the median of ten real lists", list(REAL_LISTS), median, 5, 15),
    ]


@contextmanager
def landlord() -> Iterator[Rival]:
    """Install it in a folder that is then removed."""
    script = Path(__file__).parent / "baselines" / "landlord.mjs"

    def play(real: RealDeck, error: float) -> tuple[float, int]:
        plain = Path(scratch, "list.txt")
        lines = (f"{n} {real.card(key).faces[0].name}\n" for key, n in real.counts.items())
        plain.write_text("".join(lines))
        command = ["node", script, Path(scratch, "node_modules", LANDLORD), plain, str(error)]
        taken, games = subprocess.check_output(command).split()
        return float(taken), int(games)

    with tempfile.TemporaryDirectory() as scratch:
        install = ["npm", "install", "--silent", "--prefix", scratch, f"{LANDLORD}@2025.4.1"]
        subprocess.run(install, check=True)
        yield play


def seconds(real: RealDeck, play: Rival) -> tuple[float, float]:
    """To the same margin on every spell: ours, and landlord's. The two take turns."""
    check_mana(real, {}, games=100, workers=1)
    ours, theirs = [], []
    for _ in range(ROUNDS):
        start = time.process_time()
        spells = check_mana(real, {}, workers=1).figures.spells
        ours.append(time.process_time() - start)
        theirs.append(play(real, max(spell.se for spell in spells))[0])
    return min(ours), min(theirs)


def bias() -> list[Row]:
    rows = []
    for work, kind, options, cards, exact in _exact_cases():
        deck = tuple(card.pop("count") for card in cards)
        names = tuple(map(str, range(len(cards))))
        sizes = range(sum(deck), sum(deck) + 1)
        setup = Setup(names, deck, deck, sizes, dict(zip(names, cards, strict=True)))
        objective = kind(**options).bind(setup)
        sums = objective.sample_sums(np.array([deck]), 0, range(BIAS_GAMES))[0]
        rows.append(_distance(work, sums * len(sums) / BIAS_GAMES, exact))
        if kind is OnCurve:
            rows.append(_distance(f"{work}, surveyed", _surveys(objective, np.array(deck)), exact))
    return rows


def _surveys(objective: OnCurve, deck: np.ndarray) -> np.ndarray:
    """Many of the default size, since one long survey would hide the bias of stopping early."""
    chances, games = [], 0
    while games < BIAS_GAMES:
        survey = QuickSurvey(objective.targets, deck, DEFAULT_GAMES)
        while dealt := survey.next_round():
            survey.add(*survey.play(len(chances), dealt))
        found = survey.chances()
        chances.append(found.castable[0])
        games += found.games
    return np.array(chances)


def _distance(work: str, means: np.ndarray, exact: float) -> Row:
    z = abs(means.mean() - exact) / max(means.std(ddof=1) / np.sqrt(len(means)), ROUNDING)
    return Row(work, float(z), "standard errors", 4, detail=f"{means.mean():.6f}, {exact:.6f}")


def _exact_cases() -> Iterator[tuple[str, type, dict, list[dict], float]]:
    def land(count: int, types: str, **more: object) -> dict:
        return {"count": count, "types": f"Land {types}", **more}

    cards = [land(16, "Island"), land(9, "Mountain"), {"count": 35, "cost": "2UU"}]
    yield "On curve, basic lands", OnCurve, {}, cards, karsten(16, 25, 60, 2, 4)[0]

    modes = [(9, [("U", lambda board: True, None)]), (8, [("U", lambda board: False, None)])]
    cards = [land(9, "Island"), land(8, "Island", tapped=True), {"count": 23, "cost": "2U"}]
    exact = best_play(modes, 40, ["U", "", ""])
    yield "On curve, tapped lands", OnCurve, {"mulligan": "none"}, cards, exact

    cards = [{"count": n, "cost": f"{cost}G"} for cost, n in enumerate([2, 8, 6, 5, 3])]
    yield "Discount-Index, real cards", DiscountIndex, {}, [land(16, "Forest"), *cards], 6.394080

    bolt = {"count": 44, "types": "Instant", "cost": "R", "text": "~ deals 3 damage to any target."}
    options, exact = {"mulligan": "none", "turns": 6}, 7 - 0.457782 - 0.685447 - 0.825969
    yield "Kill turn, Lightning Bolts", KillTurn, options, [land(16, "Mountain"), bolt], exact
