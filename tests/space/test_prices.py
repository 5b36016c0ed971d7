"""Prices in cents make more sums than a diagram can hold, and legal decks too rare to draw."""

import json
import math
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import deckopt
from deckopt import space as spaces
from deckopt.report import outcomes
from deckopt.runner import schedule
from deckopt.space import DeckSpace, Limit, census, diagram, rules, walk
from tests.toys import SEARCHERS, Bowl, counts, figures
from tests.toys import study as toy_study

SHAPES = {  # How far each sum may lie below and above that of the known deck, in dollars.
    "tight": [(None, 0)],
    "two-sided": [(0.2, 0.2)],
    "several": [(None, 0), (0, None), (1, 1)],
    "equality": [(0, 0)],
    "equalities": [(0, 0), (0, 0)],
}


@pytest.fixture
def small(monkeypatch):
    """Makes spaces of twenty kinds as hard as larger ones, which would be slow to test."""
    monkeypatch.setattr(diagram, "_MOST_EDGES", 0)
    monkeypatch.setattr(census, "_CHUNK", 512)
    monkeypatch.setattr(walk, "CROWD", 200)
    monkeypatch.setattr(walk, "_TRADES", 2000)


def priced(seed, shape, kinds=20):
    """A study, and a legal deck of it that is far cheaper than most."""
    random = np.random.default_rng(seed)
    prices = random.integers(1, 1000, (3, kinds)) / 100
    copies = np.repeat(np.arange(kinds), 4)
    cheapest = np.argsort(prices[0, copies] + random.normal(0, 1.5, len(copies)))
    deck = np.bincount(copies[cheapest[:30]], minlength=kinds)
    limits = []
    for weights, (below, above) in zip(prices, SHAPES[shape], strict=False):
        limit, total = {"weights": weights.tolist()}, float(weights @ deck)
        limit |= {} if below is None else {"min": round(total - below, 2)}
        limits.append(limit | ({} if above is None else {"max": round(total + above, 2)}))
    cards = {f"c{kind}": [0, 4] for kind in range(kinds)}
    return {"deck": {"size": [30, 30 + seed % 2], "cards": cards, "limits": limits}}, deck


def keeps(deck, study):
    return all(
        limit.get("min", 0) <= round(np.dot(limit["weights"], deck), 2) <= limit.get("max", 1e9)
        for limit in study["deck"]["limits"]
    )


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("seed", range(3))
def test_a_space_with_a_legal_deck_is_never_refused(small, shape, seed):
    study, known = priced(seed, shape)
    assert keeps(known, study)
    point = deckopt.run(study, objective=Bowl(), searcher="random").results[0]
    assert all(keeps(counts(deck), study) for deck in point.ranking)
    assert point.claim != "global"
    assert point.space_counting != "exact"
    assert point.decks_scored <= point.space_size
    assert "out of roughly" in point.summary or "out of at least" in point.summary


@pytest.mark.parametrize("searcher", [name for name in SEARCHERS if name != "sieve"])
@pytest.mark.parametrize("method", ["exact", "sample"])
def test_every_searcher_ranks_rare_decks(small, searcher, method):
    study, _ = priced(0, "equality", kinds=16)
    options = {"settings": SEARCHERS[searcher], "method": method, "games": 300_000}
    point = deckopt.run(study, objective=Bowl(), searcher=searcher, **options).results[0]
    assert point.ranking
    assert all(keeps(counts(deck), study) for deck in point.ranking)
    assert point.claim != "global"


def test_the_sieve_refuses_decks_that_cannot_be_listed(small):
    with pytest.raises(deckopt.InputError, match="sieve has to list every legal deck"):
        deckopt.run(priced(0, "equality", kinds=16)[0], objective=Bowl(), searcher="sieve")


def test_a_listed_space_is_claimed_whole_but_its_estimate_is_not_called_exact(small, monkeypatch):
    study = toy_study(4, 12, limits=[{"weights": [0.5, 1.25, 2, 0.99], "max": 15}])
    exact = deckopt.run(study, objective=Bowl())
    monkeypatch.setattr(census, "_MOST_TO_COUNT", 0)
    estimated = deckopt.run(study, objective=Bowl())
    assert (estimated.results[0].claim, estimated.best) == ("global", exact.best)
    assert "of all legal decks, roughly" in estimated.results[0].summary
    assert any(
        "scored every legal deck exactly" in str(b) for b in outcomes.document(estimated).blocks
    )


def test_integer_programming_finds_what_the_walk_misses(small, monkeypatch):
    monkeypatch.setattr(walk, "_ROUNDS", 0)
    monkeypatch.setattr(walk, "_DESCENT_STEPS", 0)
    study, _ = priced(0, "tight")
    point = deckopt.run(study, objective=Bowl(), searcher="random").results[0]
    assert point.space_counting == "lower bound"
    assert all(keeps(counts(deck), study) for deck in point.ranking)


def test_an_open_question_is_not_called_empty_and_a_given_deck_settles_it(small, monkeypatch):
    monkeypatch.setattr(walk, "_ROUNDS", 0)
    monkeypatch.setattr(walk, "_DESCENT_STEPS", 0)
    monkeypatch.setattr(walk, "_LEAPS", 0)
    monkeypatch.setattr(rules, "_MOST_NODES", 0)
    study, known = priced(0, "equalities")
    with pytest.raises(deckopt.InputError, match="one may exist"):
        deckopt.run(study, objective=Bowl())
    assert deckopt.evaluate(study, [known], objective=Bowl()).best.legal
    assert deckopt.run(study, objective=Bowl(), settings={"deck.baseline": known}).best.legal


@pytest.mark.parametrize("whole", [False, True], ids=["too cheap", "between two prices"])
def test_an_empty_space_is_proven_so(small, whole):
    prices = np.random.default_rng(0).integers(10, 100, 20) / 10 + np.eye(20)[0] / 100
    limit = Limit(prices, 150.06, 150.08) if whole else Limit(prices, most=20)
    assert DeckSpace(
        list(map(str, range(20))), [0] * 20, [4] * 20, range(30, 31), [limit]
    ).has_just(0)


def test_a_walk_counts_roughly_and_draws_roughly_evenly(monkeypatch):
    prices = np.random.default_rng(0).integers(1, 100, 20) / 10
    arguments = (
        list(map(str, range(20))),
        [0] * 20,
        [4] * 20,
        range(30, 31),
        [Limit(prices, most=70)],
    )
    exact = DeckSpace(*arguments)
    assert exact.counting == "exact"
    monkeypatch.setattr(diagram, "_MOST_EDGES", 0)
    walked = DeckSpace(*arguments)
    assert (walked.counting, walked.can_list) == ("estimate", False)
    assert 1 / 3 < walked.count / exact.count < 3
    means = [each.sample(np.random.default_rng(0), 2000).mean(axis=0) for each in (exact, walked)]
    assert means[1] == pytest.approx(means[0], abs=0.2)


def test_sixty_dollars_over_sixty_kinds(cli, tmp_path):
    cards = [f"c{n} = {{count = [0, 4], price = {(1 + 37 * n) % 1000 / 100}}}" for n in range(60)]
    (path := tmp_path / "budget.toml").write_text(
        "[deck]\nsize = 60\n[deck.cards]\nland = [0, 60]\n"
        + "\n".join(cards)
        + '\n[[deck.limits]]\nweights = "price"\nmax = 60\n'
        '[objective]\nname = "combo"\nwant = "c1 and land >= 2"\n'
    )
    for words in (["run"], ["eval", "--deck", "land=56,c1=4"]):
        best = json.loads(cli(*words, path, "--json").stdout)["results"][0]["ranking"][0]
        assert (best["deck"]["c1"], best["legal"]) == (4, True)
        # With so many lands, all that counts is to draw one of the four.
        assert best["score"] == pytest.approx(1 - math.comb(56, 7) / math.comb(60, 7), abs=1e-4)


@pytest.fixture
def clock(monkeypatch):
    """Each look at it takes a twentieth of a second, so counting is slow on any machine."""
    fake = SimpleNamespace(seconds=0.0)

    def look():
        fake.seconds += 0.05
        return fake.seconds

    monkeypatch.setattr(census, "time", SimpleNamespace(perf_counter=look))
    for module in (spaces, schedule):
        monkeypatch.setattr(module, "time", SimpleNamespace(perf_counter=lambda: fake.seconds))
    return fake


@pytest.mark.parametrize("shape", ["tight", "equality", "several"])
@pytest.mark.parametrize("kinds", [60, 140])
def test_a_time_limit_cuts_the_counting_short_and_says_so(clock, shape, kinds):
    study, _ = priced(0, shape, kinds)
    result = deckopt.run(study, objective=Bowl(), searcher="random", time=1)
    point = result.results[0]
    assert clock.seconds < 1.5
    assert all(keeps(counts(deck), study) for deck in point.ranking)
    assert (point.space_counting, "out of at least" in point.summary) == ("lower bound", True)
    assert "time limit cut short the counting" in result.notes[0]


def test_one_exact_price_needs_no_slow_import(clock, monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy.spatial", None)
    study, _ = priced(0, "equality", 60)
    assert keeps(
        counts(deckopt.run(study, objective=Bowl(), searcher="random", time=1).best), study
    )


def test_the_search_gets_what_the_counting_leaves(clock):
    limits = []

    class Watcher(deckopt.Searcher):
        def search(self, evaluator):
            limits.append(evaluator.plan.seconds)

    deckopt.run(priced(0, "equality", 60)[0], objective=Bowl(), searcher=Watcher(), time=10)
    assert clock.seconds > 2.5
    assert limits[0] == pytest.approx(10 - clock.seconds, abs=0.3)


def test_a_slow_clock_changes_nothing_without_a_limit(small, request):
    def found():
        return figures(deckopt.run(priced(0, "equality")[0], objective=Bowl(), searcher="random"))

    usual = found()
    request.getfixturevalue("clock")
    assert found() == usual


def test_running_out_of_time_is_not_called_empty_and_a_given_deck_is_scored(clock):
    random = np.random.default_rng(0)
    study, known = priced(0, "equalities", 140)
    for weights in random.integers(1, 1000, (3, 140)):
        total = int(weights @ known)
        study["deck"]["limits"].append({"weights": weights.tolist(), "min": total, "max": total})
    with pytest.raises(deckopt.InputError, match=r"time ran out.*one may exist.*more time"):
        deckopt.run(study, objective=Bowl(), time=0.01)
    assert deckopt.evaluate(study, [known], objective=Bowl(), time=0.01).best.legal


def test_an_empty_space_is_still_proven_so_in_a_hurry(clock):
    study, _ = priced(0, "tight", 60)
    study["deck"]["limits"][0]["max"] = 5
    with pytest.raises(deckopt.InputError, match="No deck keeps"):
        deckopt.run(study, objective=Bowl(), time=0.01)
