"""How `deckopt build` does on real pools: python -m benchmarks.limited PART [--first N] [--count N]

    drafts    Cards shared with the deck that won, beside a two-colour baseline.
    records   How well the score predicts wins, beside the mean rating.
    sealed    Whether each first build is legal, and scores at least what the baseline does.

DECKOPT_TEST_DATA names a folder with `cards.jsonl.gz` and `limited/`, as
docs/players/limited.md describes.
`--constants`, `--play-weight` and `--games` try other values, on the drafts kept for fitting.
"""

import argparse
import csv
import gzip
import json
import os
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import closing, suppress
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

import deckopt
from benchmarks.harness import Row
from deckopt.cards.card import BASIC_TYPES
from deckopt.cards.effects.behaviour import Behaviour, described
from deckopt.cards.effects.reader import DeckTraits
from deckopt.cards.effects.rules_text import describe
from deckopt.cards.load import find_cards
from deckopt.cards.names import front_name
from deckopt.cards.ratings import PLAY_WEIGHT, read_ratings
from deckopt.decklists.build import LANDS, SIZE, budget, most_lands
from deckopt.objectives.objective import Deck, Setup
from deckopt.objectives.real.pool.colours import PAIRS
from deckopt.objectives.real.pool.objective import PoolValue
from deckopt.objectives.real.pool.worth import FITTED, Constants
from deckopt.runner.evaluator import Evaluator
from deckopt.runner.meter import BudgetSpent, Meter
from deckopt.runner.plan import Plan
from deckopt.runner.workers import Workers
from deckopt.search.colour_pairs import ColourPairs
from deckopt.space import DeckSpace, Limit
from deckopt.stats.estimates import Estimates

DATA = Path(os.environ.get("DECKOPT_TEST_DATA", "data"))
CARDS = DATA / "cards.jsonl.gz"
HELD_OUT = 3000  # The thousand drafts from this one on are never used for fitting.
SPELLS = 23
BIAS_GAMES, CHECKING_GAMES = 10**8, 40_000

Counts = dict[str, int]


def lines(name: str) -> list[dict[str, Any]]:
    with gzip.open(DATA / "limited" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def ratings_file(code: str) -> Path | None:
    path = DATA / "limited" / "ratings" / f"{code}_17lands_export.csv"
    return path if path.exists() else None


class Cards:
    """Those of one set, read once for all its pools."""

    def __init__(self, code: str, names: set[str], play_weight: float = PLAY_WEIGHT) -> None:
        ordered, path = sorted({*names, *BASIC_TYPES}), ratings_file(code)
        self.behaviours: dict[str, Behaviour] = {
            name: described(name, describe(card, DeckTraits()))
            for name, card in zip(ordered, find_cards(ordered, CARDS), strict=True)
        }
        self.ratings = read_ratings(path, play_weight).of(ordered) if path else {}
        rows = csv.DictReader(path.read_text("utf-8-sig").splitlines()) if path else []
        self.win_rates = {row["Name"]: float(row["GIH WR"][:-1]) for row in rows if row["GIH WR"]}

    def objective(self, pool: Counts) -> PoolValue:
        most = pool | dict.fromkeys(BASIC_TYPES, SIZE)
        rated = {name: {"rating": self.ratings[name]} for name in most if name in self.ratings}
        sizes = range(SIZE, SIZE + 1)
        objective = PoolValue(discount=PoolValue.constants.discount)
        objective._setup = Setup(tuple(most), (0,) * len(most), tuple(most.values()), sizes, rated)
        vars(objective)["behaviours"] = [self.behaviours[name] for name in most]
        return objective

    def baseline(self, objective: PoolValue) -> Deck:
        """The 23 best win rates of the best two colours, with lands to suit, duals included."""
        pool, decks = objective.pool, []
        rates = np.array([self.win_rates.get(front_name(name), 1) for name in objective.cards])
        for pair in PAIRS:
            kinds = np.repeat(np.arange(len(rates)), pool.most * pool.castable(pair))
            best = kinds[np.argsort(-rates[kinds], kind="stable")[:SPELLS]]
            deck = np.bincount(best, minlength=len(rates)).tolist()
            pool.add_lands(deck, pair)
            decks.append((rates[best].sum(), deck))
        return np.array(max(decks)[1])


def first_build(objective: PoolValue, games: int | None = None) -> Deck:
    """The search of `deckopt build --top 1`, without its report."""
    setup, pool = objective.setup, objective.pool
    most = most_lands([*zip(objective.behaviours, setup.most, strict=True)])
    lands = Limit((1 * pool.is_land).tolist(), LANDS[0], most)
    space = DeckSpace(setup.cards, setup.least, setup.most, setup.sizes, [lands])
    plan = Plan(objective, space, exact=False, top=1, games=games or budget(len(setup.cards)))
    with closing(Workers(1)) as workers:
        evaluator = Evaluator(plan, Meter(workers))
        with suppress(BudgetSpent):
            ColourPairs().search(evaluator)
    return np.array(evaluator.leaders(1)[0])


def mean_text(values: Any) -> str:
    return f"{np.mean(values):.2f} ± {1.96 * np.std(values) / len(values) ** 0.5:.2f}"


def drafts(first: int, count: int, play_weight: float, games: int | None) -> None:
    chosen = lines("SOS_draft_pools")[first : first + count]
    cards = Cards("SOS", {n for each in chosen for n in each["main"] | each["side"]}, play_weight)
    rows = []
    for draft in chosen:
        objective = cards.objective(Counter(draft["main"]) + Counter(draft["side"]))
        won = np.array([draft["main"].get(name, 0) for name in objective.cards])
        ours, plain, pool = first_build(objective, games), cards.baseline(objective), objective.pool
        shared = [np.minimum(deck, won).sum() for deck in (ours, plain)]
        colours = [len(str(pool.colours(deck))) > 2 for deck in (ours, won)]
        rows.append([*shared, ours @ pool.is_land, won @ pool.is_land, *colours])
        if len(rows) % 100 == 0 or len(rows) == len(chosen):
            print_drafts(first, rows)


def print_drafts(first: int, rows: list[list[int]]) -> None:
    ours, plain, lands, their_lands, colours, their_colours = np.array(rows).T
    print(f"Drafts {first} to {first + len(rows) - 1}, cards shared with the deck that won:")
    print(f"  build {mean_text(ours)}, baseline {mean_text(plain)}, gain {mean_text(ours - plain)}")
    print(f"  Lands {sorted(Counter(lands.tolist()).items())}, winners {their_lands.mean():.2f}")
    print(
        f"  Over two colours: {colours.mean():.0%}, winners {their_colours.mean():.0%}", flush=True
    )


def records(play_weight: float) -> None:
    decks = lines("SOS_decks_with_records")
    cards = Cards("SOS", {name for deck in decks for name in deck["main"]}, play_weight)
    rows = []
    for deck in decks:
        objective, main = cards.objective(deck["main"]), deck["main"]
        counts = np.array([[main.get(name, 0) for name in objective.cards]])
        rated = [name for name in main if cards.behaviours[name].cost and name in cards.win_rates]
        mean = np.average([cards.win_rates[n] for n in rated], weights=[main[n] for n in rated])
        score = objective.sample_sums(counts, 0, range(10_000)).sum() / 10_000
        blend = np.average([cards.ratings[n] for n in rated], weights=[main[n] for n in rated])
        rows.append([deck["wins"], score, mean, blend])
    table = np.array(rows)
    resampled = table[np.random.default_rng(0).integers(len(table), size=(2000, len(table)))]
    draws = np.array([np.corrcoef(each.T)[0, 1:] for each in resampled]).T
    found = np.corrcoef(table.T)[0, 1:]
    print(f"Correlation with wins, over {len(table)} decks:")
    for row, label in enumerate(["pool-value", "mean win rate", "mean rating"]):
        margin = 1.96 * np.std(draws[0] - draws[row])
        lead = f", behind by {found[0] - found[row]:+.3f} ± {margin:.3f}"
        print(f"  {label} {found[row]:.3f} ± {1.96 * draws[row].std():.3f}{lead * bool(row)}")


def sealed(count: int, shows_decks: bool) -> None:
    for code in "SOS", "FIN", "EOE":
        pools = [each["pool"] for each in lines(f"{code}_sealed_pools")[:count]]
        cards, rows = Cards(code, {name for pool in pools for name in pool}), []
        for pool in pools:
            result = deckopt.build(pool, ratings=ratings_file(code), cards=CARDS, top=1, workers=1)
            build, objective = result.builds[0], cards.objective(pool)
            played = Counter({front_name(name): n for name, n in build.deck.items()})
            deck = np.array([played[front_name(name)] for name in objective.cards])
            is_legal = played.total() == deck.sum() == SIZE and all(deck <= objective.pool.most)
            gain, margin = gain_over(objective, deck, cards.baseline(objective))
            rows.append([is_legal, gain, margin, sum(build.lands.values()), len(build.colours)])
            if shows_decks:
                listed = "; ".join(f"{n} {name}" for name, n in played.items())
                print(f"{objective.pool.colours(deck)}, {gain:+.1%}: {listed}", flush=True)
        legal, gains, margins, lands, colours = np.array(rows).T
        print(
            f"{code}: {legal.sum():.0f} of {len(pools)} legal. Over the baseline:"
            f" {gains.mean():+.1%} on average, {gains.min():+.2%} ± {margins[gains.argmin()]:.2%}"
            f" at the least; {np.sum(gains < 0)} below it, {np.sum(gains < -margins)} by more than"
            f" the margin. {lands.mean():.1f} lands;"
            f" {np.mean(colours > 2):.0%} have over two colours.",
            flush=True,
        )


def gain_over(objective: PoolValue, deck: Deck, plain: Deck) -> tuple[float, float]:
    """As a share of the plain deck's score, with its margin. The search never saw these games."""
    sums = objective.sample_sums(np.array([deck, plain]), 7, range(CHECKING_GAMES))
    scores = Estimates.from_sums(sums, CHECKING_GAMES)
    gain = scores[:1] - scores[1]
    return gain.mean[0] / scores.mean[1], 1.96 * gain.se[0] / scores.mean[1]


def bias() -> list[Row]:
    """Forests, two green spells and a red one that is never cast, on the play and on the draw."""
    cards = {"Forest": {"types": "Basic Land Forest"}}
    cards |= {cost: {"cost": cost, "types": "Creature"} for cost in ("1G", "2G", "3R")}
    deck = 17, 10, 9, 4
    setup = Setup(tuple(cards), deck, deck, range(SIZE, SIZE + 1), cards)
    objective = PoolValue(mulligan="none").bind(setup)
    exact = np.mean([exact_value(objective, deck, cards_seen) for cards_seen in (7, 8)])
    sums = objective.sample_sums(np.array([deck]), 0, range(BIAS_GAMES))
    score = Estimates.from_sums(sums, BIAS_GAMES)
    errors, detail = abs(score.mean[0] - exact) / score.se[0], f"{score.mean[0]:.5f}, {exact:.5f}"
    return [Row("Bias of pool-value, nine turns", errors, "standard errors", 4, detail=detail)]


def exact_value(objective: PoolValue, deck: tuple[int, ...], first_seen: int) -> float:
    """Of the deck in `bias`. A state is the library, the hand and the lands in play."""
    _, two, three, _ = objective.worths
    states, value = {(deck, (0, 0, 0, 0), 0): 1.0}, 0.0
    for seen in range(1, first_seen + objective.turns):
        turn, after = seen - first_seen, defaultdict(float)
        for ((before, held, played), chance), kind in product(states.items(), range(len(deck))):
            if not (reached := chance * before[kind] / sum(before)):
                continue
            library, hand, mana = [*before], [*held], played
            library[kind], hand[kind] = library[kind] - 1, hand[kind] + 1
            if turn >= 0:
                mana += (dropped := min(hand[0], 1))
                plays = product(range(hand[1] + 1), range(hand[2] + 1))
                worth, twos, threes = max(
                    (a * two + b * three, a, b) for a, b in plays if 2 * a + 3 * b <= mana
                )
                worth -= objective.constants.stranded * hand[3] * (mana >= 4)
                value += reached * objective.discount**turn * worth
                hand = [hand[0] - dropped, hand[1] - twos, hand[2] - threes, hand[3]]
            after[tuple(library), tuple(hand), mana] += reached
        states = after
    return value


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["drafts", "records", "sealed"])
    parser.add_argument("--first", type=int, help=f"Default: {HELD_OUT}, or 0 when fitting.")
    parser.add_argument("--count", type=int, default=1000, help="Drafts, or pools of each set.")
    parser.add_argument("--games", type=int, help="For each draft. Default: that of `build`.")
    parser.add_argument("--constants", type=float, nargs=len(FITTED), metavar=Constants._fields)
    parser.add_argument("--play-weight", type=float, default=PLAY_WEIGHT)
    parser.add_argument("--show", action="store_true", help="Print each sealed deck.")
    given = parser.parse_args()
    if not CARDS.exists():
        sys.exit(f"There is no {CARDS}. Set DECKOPT_TEST_DATA to the folder of real cards.")
    if given.constants:
        PoolValue.constants = Constants(*given.constants)
    is_fitting = bool(given.constants or given.games or given.play_weight != PLAY_WEIGHT)
    first = HELD_OUT * (not is_fitting) if given.first is None else given.first
    if is_fitting and first + given.count > HELD_OUT:
        sys.exit(f"The drafts from {HELD_OUT} on are not for fitting. Lower --first or --count.")
    with tempfile.TemporaryDirectory() as home:
        os.environ.setdefault("DECKOPT_HOME", home)
        if given.part == "drafts":
            drafts(first, given.count, given.play_weight, given.games)
        elif given.part == "records":
            records(given.play_weight)
        else:
            sealed(given.count, given.show)


if __name__ == "__main__":
    main()
