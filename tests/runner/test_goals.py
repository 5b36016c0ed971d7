"""Goals against brute force, and their sampled claims against exact truth."""

import numpy as np
import pytest

import deckopt
from deckopt import plugins
from deckopt.objectives.objective import Details
from tests.toys import (
    SEARCHERS,
    Bowl,
    Moving,
    TwoBowls,
    Valley,
    counts,
    every_deck,
    figures,
    on_front,
    study,
)

DECKS = every_deck()
PEAKS = [2, 4, 7]
SWEPT = study() | {"sweep": {"objective.peak": PEAKS}}


def point(table=None, objective=None, **options):
    return deckopt.run(table or study(), objective=objective or TwoBowls(), **options).results[0]


def shown(found):
    return [counts(deck) for deck in found.ranking]


def best_first(decks, scores, count=10):
    return [tuple(deck) for deck in decks[np.argsort(-scores, kind="stable")][:count].tolist()]


def true_front(objective, decks=DECKS):
    criteria = np.column_stack([objective.exact(decks), objective.speed(decks)])
    return best_first(decks[on_front(criteria)], criteria[on_front(criteria), 0], None)


def shortfalls(decks, steepness=0.01):
    objectives = [Moving(peak=peak, steepness=steepness) for peak in PEAKS]
    return np.max([1 - each.exact(decks) / each.exact(DECKS).max() for each in objectives], axis=0)


@pytest.mark.parametrize(("objective", "direction"), [(Bowl(), "min"), (Valley(), "max")])
@pytest.mark.parametrize("method", ["exact", "sample"])
def test_direction_turns_any_objective_round(objective, direction, method):
    found = point(objective=objective, direction=direction, method=method, games=300_000, top=3)
    assert shown(found)[0] == best_first(DECKS, -Bowl().exact(DECKS))[0]
    assert found.objective.direction == direction
    first = found.ranking[0]
    assert first.low <= objective.exact(np.array([counts(first)]))[0] <= first.high


@pytest.mark.parametrize("searcher", ["grid", "hill-climb", "race", "pareto"])
def test_requirements_agree_with_brute_force(searcher):
    meets = DECKS[(TwoBowls().speed(DECKS) >= 0.98) & (DECKS[:, 1] < 3)]
    found = point(require=["speed >= 98%", "cost < 3"], searcher=searcher, top=3)
    assert shown(found) == best_first(meets, Bowl().exact(meets), 3)
    assert all(deck.meets == "yes" and deck.metrics["speed"] >= 0.98 for deck in found.ranking)


def test_a_ranking_is_not_filled_with_decks_that_fail():
    assert len(point(require="cost >= 8").ranking) == 3


@pytest.mark.parametrize("searcher", sorted(SEARCHERS.keys() - {"sieve"}))  # It refuses.
def test_every_searcher_keeps_to_a_sampled_requirement(searcher):
    objective, options = (
        TwoBowls(steepness=0.1, own_luck=0.2),
        {"method": "sample", "games": 40_000},
    )
    found = point(
        None,
        objective,
        require="speed > 0.5",
        searcher=searcher,
        settings=SEARCHERS[searcher],
        **options,
    )
    assert objective.speed(np.array(shown(found))).min() > 0.5
    assert found.games <= 40_000


@pytest.mark.parametrize(("searcher", "claim"), [("grid", "global"), ("pareto", "local")])
def test_a_front_agrees_with_brute_force(searcher, claim):
    found = point(study(4, 22), pareto="speed", searcher=searcher, top=2)
    decks = every_deck(4, 22)
    criteria = np.column_stack([Bowl().exact(decks), TwoBowls().speed(decks)])
    fastest = [
        max(np.flatnonzero(criteria[:, 1] == each), key=criteria[:, 0].item)
        for each in set(criteria[:, 1])
    ]
    assert shown(found) == true_front(TwoBowls(), decks[fastest])
    assert (found.claim, {deck.verdict for deck in found.ranking}) == (claim, {"best"})


def test_a_front_of_three_criteria_within_a_bound():
    decks = DECKS[Bowl().exact(DECKS) >= -0.2]
    criteria = np.column_stack([Bowl().exact(decks), TwoBowls().speed(decks), -decks[:, 1]])
    found = point(pareto=["speed", "min cost"], require="score >= -0.2")
    assert set(shown(found)) == set(map(tuple, decks[on_front(criteria)].tolist()))


def test_the_front_of_a_curve_ends_in_the_best_deck_for_each_criterion():
    ranking = deckopt.run("limited-curve", pareto="perfect-curve").results[0].ranking
    assert [counts(ranking[0]), counts(ranking[-1])] == [(17, 3, 8, 7, 4, 1), (17, 6, 5, 5, 4, 3)]
    assert ranking[0].score == pytest.approx(12.2103053, abs=1e-7)
    for spelling in ("perfect_curve", "perfect-curve"):
        assert ranking[-1].metrics[spelling] == pytest.approx(0.0733754, abs=1e-7)


@pytest.mark.parametrize("mulligan", ["london", "best"])
def test_a_goal_gets_the_metrics_that_a_curve_reports(mulligan):
    settings = {"objective.mulligan": mulligan, "objective.turns": 3}
    listed = {"objective.metrics": ["top-spell", "mana-by-turn", "mulligan-rate"]}
    decks, names = [(17, 3, 8, 7, 4, 1)], ["top_spell", "mana_turn_2", "mulligan_rate"]
    reported = deckopt.evaluate("limited-curve", decks, settings=settings | listed).best.metrics
    named = deckopt.evaluate("limited-curve", decks, settings=settings, pareto=names).best.metrics
    assert {n: named[n] for n in names} == pytest.approx({n: reported[n] for n in names})


def test_price_is_a_metric():
    table = study()
    table["deck"]["cards"]["card 0"] = {"count": [0, 9], "price": 2.5}
    ranking = point(table, Bowl(), pareto="price").ranking
    assert [deck.metrics["price"] for deck in ranking] == [7.5, 5, 2.5, 0]


def test_a_sampled_ratio_is_not_biased_and_a_deck_without_it_fails():
    settings = {"deck.cards.ripple": [0, 9], "deck.cards.blank": [0, 40], "objective.turns": 3}
    options = {"settings": settings, "require": "mana_per_copy <= 9"}
    exact, sampled = (
        deckopt.evaluate("ripple", [(2, 38), (0, 40)], method=method, games=2000, **options)
        for method in ("exact", "sample")
    )
    low, high = sampled.best.metric_intervals["mana_per_copy"]
    ratios = [each.best.metrics["mana_per_copy"] for each in (exact, sampled)]
    assert abs(ratios[0] - ratios[1]) < high - low < 0.05 * low
    assert [deck.meets for deck in sampled.results[0].ranking] == ["yes", "no"]
    assert "mana_per_copy" not in sampled.results[0].ranking[1].metrics


@pytest.mark.parametrize("goal", [{"require": "speed >= 0.98"}, {"pareto": "speed"}])
def test_a_baseline_is_shown_last_with_the_reason(goal):
    own = point(study(baseline=[0, 9, 0]), **goal).ranking[-1]
    assert own.baseline
    assert (own.meets, own.legal, own.beaten_by) == (
        ("no", False, None) if "require" in goal else (None, True, 1)
    )


def test_across_agrees_with_brute_force():
    means = np.mean([Moving(peak=peak).exact(DECKS) for peak in PEAKS], axis=0)
    for across, scores in {"mean": means, "worst": -shortfalls(DECKS)}.items():
        (found,) = deckopt.run(SWEPT, objective=Moving(), across=across).results
        assert [abs(deck.score) for deck in found.ranking] == pytest.approx(
            abs(np.sort(-scores)[:10])
        )
        assert shown(found)[0] == best_first(DECKS, scores)[0]
    assert max(each.shortfall for each in found.at_points) == pytest.approx(found.ranking[0].score)


def test_across_holds_a_requirement_at_every_point():
    table = study() | {"sweep": {"objective.steepness": [0.1, 0.01]}}
    found = point(table, across="mean", require="speed >= 0.9")
    speeds = TwoBowls(steepness=0.1).speed(DECKS)
    assert len(found.ranking) == (speeds >= 0.9).sum() < 10
    assert min(deck.metrics["speed"] for deck in found.ranking) == speeds[speeds >= 0.9].min()


@pytest.mark.parametrize("method", ["exact", "sample"])
def test_each_winner_is_tried_at_the_other_points(method):
    objective = Moving(steepness=0.1)
    points = deckopt.run(SWEPT, objective=objective, method=method, games=50_000).results
    for found in points:
        for peak, host, each in zip(PEAKS, points, found.at_points, strict=True):
            decks = np.array([shown(host)[0], shown(found)[0]])
            gap = -np.diff(Moving(peak=peak, steepness=0.1).exact(decks))[0]
            assert each.settings == host.settings
            assert each.gap_low - 1e-12 <= gap <= each.gap_high + 1e-12
            assert (each.gap_high > each.gap) == (method == "sample" and host is not found)


def test_a_winner_is_not_tried_where_it_is_illegal():
    table = study() | {"sweep": {"deck.size": [8, 9]}}
    assert [len(each.at_points) for each in deckopt.run(table, objective=Bowl()).results] == [1, 1]


def test_a_searcher_can_read_the_whole_goal():
    class Reader(deckopt.Searcher):
        def search(self, evaluator):
            assert evaluator.criteria == ("score", "cost")
            assert evaluator.requirements == ("speed > 0.5",)
            readings = evaluator.read(DECKS)
            assert readings.means == pytest.approx(np.c_[Bowl().exact(DECKS), -DECKS[:, 1]])
            assert readings.slack[:, 0] == pytest.approx(TwoBowls().speed(DECKS) / 0.5 - 1)

    options = {"pareto": "min cost", "require": "speed > 0.5", "searcher": Reader()}
    assert (
        "follows the score alone" in deckopt.run(study(), objective=TwoBowls(), **options).notes[0]
    )


@pytest.mark.parametrize(
    "goal", [{"pareto": "speed", "require": "cost <= 2"}, {"across": "worst"}], ids=str
)
def test_figures_depend_neither_on_workers_nor_on_a_stop(goal, monkeypatch):
    name = "Moving" if "across" in goal else "TwoBowls"
    monkeypatch.setitem(
        plugins.BUILT_IN["objective"], "toy", plugins.Plugin(f"tests.toys:{name}", "")
    )
    table = (SWEPT if "across" in goal else study()) | {"objective": {"name": "toy"}}
    options = {"method": "sample", "games": 60_000, **goal}

    def stop(progress):
        if "whole sweep" in progress.detail or ("pareto" in goal and progress.games):
            raise KeyboardInterrupt

    whole = deckopt.run(table, workers=1, **options)
    monkeypatch.setattr("deckopt.runner.meter._TICK_SECONDS", 0)
    with pytest.raises(deckopt.Interrupted):
        deckopt.run(table, workers=3, on_progress=stop, **options)
    assert figures(deckopt.resume()) == figures(whole)


def test_a_deck_said_to_meet_a_requirement_does():
    """Many decks fail by a hair, and luck would pass half of them."""
    objective = TwoBowls(steepness=1e-5)
    decks, bound = DECKS[:20].tolist(), objective.speed(DECKS[:20]).max() + 1e-9
    options = {"objective": objective, "method": "sample", "games": 160}
    found = [
        deckopt.evaluate(study(), decks, require=f"speed >= {bound}", seed=seed, **options)
        for seed in range(60)
    ]
    assert np.mean([result.best.meets == "yes" for result in found]) <= 0.05


def test_a_search_ranks_only_decks_that_meet_a_requirement():
    objective, options = TwoBowls(steepness=0.02), {"method": "sample", "games": 20_000}
    found = [point(None, objective, require="speed >= 0.9", seed=s, **options) for s in range(20)]
    assert np.mean([objective.speed(np.array(shown(each))).min() < 0.9 for each in found]) <= 0.05
    assert any(deck.meets == "unsure" for each in found for deck in each.set_aside)


def test_a_deck_said_to_be_beaten_is():
    """All of these are on the front, and so close that luck orders them."""
    objective = TwoBowls(steepness=1e-4)
    options = {"objective": objective, "method": "sample", "games": 160, "pareto": "speed"}
    decks = true_front(objective)
    found = [deckopt.evaluate(study(), decks, seed=seed, **options) for seed in range(60)]
    assert np.mean([any(d.beaten_by for d in each.results[0].ranking) for each in found]) <= 0.05


def test_a_sampled_front_keeps_the_true_one_and_little_else():
    objective, options = TwoBowls(steepness=0.5), {"method": "sample", "games": 30_000}
    found = [point(None, objective, pareto="speed", seed=seed, **options) for seed in range(20)]
    truth = set(true_front(objective))
    assert np.mean([not truth <= set(shown(each)) for each in found]) <= 0.05
    assert np.mean([len(each.ranking) for each in found]) < len(truth) + 6
    assert all(deck.beaten_by for each in found for deck in each.set_aside)


def test_the_worst_shortfall_is_covered_where_the_points_are_tied():
    objective, wrong = Moving(steepness=0.002), []
    options = {"objective": objective, "method": "sample", "games": 500, "across": "worst"}
    for seed in range(20):
        found = deckopt.evaluate(SWEPT, DECKS[20:26].tolist(), seed=seed, **options).results[0]
        truth = np.max(
            [
                (
                    there.exact(np.array([[*each.winner.values()]]))
                    - there.exact(np.array(shown(found)))
                )
                / each.winner_score
                for each in found.at_points
                for there in [Moving(steepness=0.002, peak=each.settings["objective.peak"])]
            ],
            axis=0,
        )
        pairs = zip(found.ranking, truth, truth - truth[0], strict=True)
        wrong.append(
            [(not d.low <= t <= d.high, not d.gap_low <= g <= d.gap_high) for d, t, g in pairs]
        )
    assert (np.any(wrong, axis=1).mean(axis=0) <= 0.05).all()


class Costly(Bowl):
    seconds: float = 1.0  # For one exact score.

    def exact_seconds(self, decks):
        return self.seconds * decks


def test_auto_ranks_a_sampled_shortlist_exactly():
    found = point(study(4, 12), Costly(), games=100_000, top=5)
    assert (found.method, found.exact_finish) == ("sample", True)
    truth = Bowl().exact(np.array(shown(found)))
    assert [(d.low, d.score, d.high) for d in found.ranking] == [(each,) * 3 for each in truth]
    assert (np.diff(truth) <= 0).all()
    assert "exact" in found.summary


def test_a_front_is_ranked_exactly_once_fresh_games_have_thinned_it():
    class Slow(TwoBowls):
        def exact_seconds(self, decks):
            return 3.5 * decks  # And as much again for the metric.

    objective = Slow(steepness=0.2)
    searched = {"searcher": "grid", "games": 15_000}
    found = point(None, objective, pareto="speed", **searched)
    assert (found.exact_finish, found.claim) == (True, "global")
    assert found.games > 14_000  # So the confirmation was played too.
    assert shown(found) == true_front(objective)


@pytest.mark.parametrize(
    ("objective", "options"),
    [(Costly(seconds=100.0), {}), (Costly(), {"method": "sample"}), (Costly(), {"time": 2})],
)
def test_there_is_no_exact_finish_if_it_is_too_costly_or_not_wanted(objective, options):
    found = point(study(4, 12), objective, games=20_000, **options)
    assert not found.exact_finish
    assert found.ranking[0].low < found.ranking[0].high


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"require": "sped >= 1"}, 'unknown metric "sped". Did you mean "speed"'),
        ({"pareto": "x", "objective": Bowl()}, "has no side metrics"),
        ({"require": "speed"}, "Give a metric, <= or >=, and a number"),
        ({"require": "speed <= nan"}, "Give a metric"),
        ({"require": "speed >= 2"}, r"No legal deck meets speed >= 2. The closest is 6,2,1, with"),
        ({"require": "speed >= 2", "method": "sample", "games": 30_000}, "meets speed >= 2"),
        ({"require": "speed >= 1", "method": "sample", "games": 30_000}, "too close to tell"),
        ({"pareto": "score"}, "always has the score"),
        ({"across": "worst"}, "only one point. Add a sweep"),
        ({"across": "mean", "settings": {"sweep.deck.size": [8, 9]}}, 'changes "deck.size"'),
        ({"across": "best"}, 'goal.across has "best"'),
        ({"settings": {"goal.requires": []}}, 'Did you mean "require"'),
    ],
)
def test_mistakes_get_a_clear_message(options, message):
    with pytest.raises(deckopt.InputError, match=message):
        point(**options)


def test_a_chance_is_not_mistaken_for_a_percentage():
    with pytest.raises(deckopt.InputError, match=r"Write 0\.15 or 15%"):
        deckopt.run("limited-curve", require="mulligan rate <= 15")


def test_a_comparison_says_what_it_leaves_out():
    table = study() | {"goal": {"require": ["speed > 0"]}}
    found = deckopt.compare(table, ["random"], objective=TwoBowls(), repeats=1, games=5000)
    assert "without goal.require" in found.notes[0]


OPENING = """
from deckopt.game import rules

@rules(["land", "spell"], hand=3, score="Spells")
def opening(game):
    game.record("No land", game.hand["land"] == 0)
    return game.end(game.hand["spell"])
"""


@pytest.mark.parametrize("method", ["exact", "sample"])
def test_what_a_game_records_can_be_bounded_and_traded_off(method, tmp_path):
    (tmp_path / "mine.py").write_text(OPENING)
    table = {"deck": {"size": 10, "cards": {"land": [0, 6], "spell": [4, 10]}}}
    table["objective"] = {"game": f"{tmp_path / 'mine.py'}:opening"}
    goal = {"require": "no_land <= 0.2", "pareto": "min No land"}
    found = deckopt.run(table, allow_code=True, method=method, games=30_000, **goal).results[0]
    assert shown(found) == [(4, 6), (5, 5), (6, 4)]
    for deck, hands in zip(found.ranking, (20, 10, 4), strict=True):  # Of the 120.
        low, high = deck.metric_intervals["No land"]
        assert low - 1e-12 <= hands / 120 <= high + 1e-12


@pytest.mark.parametrize("searcher", ["t-test", "unpaired"])
def test_decks_that_played_only_their_own_games_stay_in_the_running_for_a_front(searcher):
    class Unpaired(deckopt.Searcher):
        def search(self, evaluator):
            evaluator.score(every_deck(2, 8), 500, paired=False)

    objective = TwoBowls(steepness=0.05, own_luck=0.1)
    searcher = Unpaired() if searcher == "unpaired" else searcher
    options = {"method": "sample", "games": 100_000, "top": 1}
    found = point(study(2, 8), objective, pareto="speed", searcher=searcher, **options)
    assert {(4, 4), (5, 3)} <= set(shown(found))
    assert found.claim != "global" or shown(found) == true_front(objective, every_deck(2, 8))


class Apart(Moving):
    """Each point of a sweep has decks with `near` at 0, but no deck has that at two."""

    def details(self, decks, seed, games):
        return [Details({"near": -abs(count - self.peak)}) for count in decks[:, 0].tolist()]


def test_the_points_are_kept_if_no_deck_meets_a_bound_at_all_of_them():
    message = r"(?s)at all points at once: No legal deck meets near >= 0.*are kept \(3 of 3\)"
    with pytest.raises(deckopt.InputError, match=message):
        point(SWEPT, Apart(), across="mean", require="near >= 0")
    assert [counts(each.ranking[0])[0] for each in deckopt.load_run().results] == PEAKS


def test_optuna_is_told_a_bound_at_its_worst_point(monkeypatch):
    import optuna

    def tell(trial, text, violation):
        told.append(violation)

    told = []
    monkeypatch.setattr(optuna.Trial, "set_constraint", tell)
    options = {"searcher": "optuna", "settings": {"search.trials": 20, "search.sampler": "random"}}
    point(SWEPT, Apart(), across="mean", require="near >= -4", **options)
    assert min(told[-20:]) == pytest.approx(-1 / 4)  # No count is within 2 of both 2 and 7.


def test_shortfalls_from_winners_that_are_only_local_get_a_note():
    def notes(searcher):
        return deckopt.run(SWEPT, objective=Moving(), across="worst", searcher=searcher).notes

    assert "At 3 of the 3 points a better deck may exist" in notes(Lazy())[0]
    assert not notes("grid")


class Lazy(deckopt.Searcher):
    def search(self, evaluator):
        evaluator.score(DECKS[20:30], 1)


def test_the_last_stage_of_across_keeps_to_the_time_limit(monkeypatch):
    monkeypatch.setattr("deckopt.runner.schedule.Schedule.spare", 0.0)
    result = deckopt.run(SWEPT, objective=Moving(), across="worst", time=60)
    assert result.notes == ["The time limit left out how the first deck does at each point."]
    with pytest.raises(deckopt.InputError, match="Run it again with more time"):
        deckopt.explain(result, objective=Moving())


def test_a_metric_of_rare_decks_is_learnt_from_a_start():
    class Rare(Bowl):
        def details(self, decks, seed, games):
            return [Details({"a": 1} | ({"combo": 1} if deck[0] == 9 else {})) for deck in decks]

    with pytest.raises(deckopt.InputError, match=r"put one of them in deck\.starts"):
        point(study(4), Rare(), require="combo >= 1")
    found = point(study(4, starts=[[9, 0, 0, 0]]), Rare(), require="combo >= 1")
    assert shown(found) == [(9, 0, 0, 0)]


def test_a_card_is_no_metric():
    with pytest.raises(deckopt.InputError, match=r"names the card.*deck\.limits"):
        point(require="card 1 <= 2")


def test_cards_without_a_price_are_named():
    table = study()
    table["deck"]["cards"]["card 0"] = {"count": [0, 9], "price": 2.5}
    notes = deckopt.run(table, objective=Bowl(), require="price <= 5").notes
    assert notes == ["These have no price, so the goal counts them as free: card 1; card 2."]
