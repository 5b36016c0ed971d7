import numpy as np
import pytest

import deckopt
from deckopt.objectives.objective import Setup
from deckopt.runner import meter, sifting
from deckopt.runner.journal import Journal
from deckopt.search.sieve import Sieve
from tests.toys import Bowl, Coin, counts, figures, study

WIDE = study(4, 24)  # 2,925 decks: too many for a race to try them all.
PEAK = (0, 1, 23, 0)
CURVES = {
    "deck": {"size": 40, "cards": {"land": [0, 40], **{f"{n}-drop": [0, 12] for n in (1, 2, 3)}}},
    "objective": {"name": "mana-spent", "turns": 4},
}


class Needle(Bowl):
    """One deck, far from the broad hill, is a little higher than its top."""

    lead: float = 0.03

    def exact(self, decks):
        top = super().exact(np.array([[6] * 4]))
        return np.where((decks == PEAK).all(axis=1), top + self.lead, super().exact(decks))


def sieve(table=WIDE, objective=None, **options):
    options = {"searcher": "sieve", "method": "sample"} | options
    return deckopt.run(table, objective=objective, **options)


@pytest.mark.parametrize("skewed", [False, True])
def test_a_narrow_peak_far_from_the_broad_one_is_found_or_allowed_for(skewed):
    objective = Needle(steepness=0.03, own_luck=0.3, skewed=skewed)
    best, wrong, found = objective.exact(np.array([PEAK]))[0], [], []
    for seed in range(20):
        point = sieve(objective=objective, seed=seed, games=900_000, top=2, workers=1).results[0]
        regret = best - objective.exact(np.array([counts(point.ranking[0])]))[0]
        assert (point.claim, point.decks_scored) == ("global", 2925)
        assert point.games <= 900_000
        wrong.append(regret > point.tolerance)
        found.append(counts(point.ranking[0]) == PEAK)
    assert np.mean(wrong) <= 0.05
    assert np.mean(found) >= 0.9
    assert counts(sieve(objective=objective, searcher="race", games=900_000).best) != PEAK


@pytest.mark.parametrize(
    "objective",
    [
        Bowl(steepness=0.0),
        Bowl(steepness=0.0, own_luck=3.0, skewed=True),
        Coin(chance=0.99),
        Coin(chance=0.5),
        Coin(chance=0.03),
    ],
    ids=repr,
)
def test_the_first_round_seldom_drops_a_deck_as_good_as_the_champion(objective):
    """It may have the screen's 1.1 % besides its own 0.2 %."""
    objective = objective.bind(Setup(("a", "b"), (0, 0), (40, 40), range(40, 41)))
    subject = sifting._Subject(objective, None, None)
    champion, *decks = np.array([[n, 40 - n] for n in range(41)])
    rounds = (sifting._Round(champion, Sieve().first_games, seed) for seed in range(500))
    kept = [len(sifting._sift_decks(subject, np.array(decks), each)[2]) for each in rounds]
    assert 1 - np.mean(kept) / len(decks) <= 0.013


def test_scores_without_a_ceiling_get_a_warning_of_rare_games():
    assert "raise search.first_games" in sieve(study(), Bowl(), games=50_000).notes[0]
    assert not sieve(study(), Coin(), games=50_000).notes
    assert not sieve(study(), Bowl(), method="exact").notes


def test_a_far_better_deck_becomes_the_champion():
    point = sieve(objective=Needle(steepness=0.03, lead=5.0), games=900_000, top=1).results[0]
    assert (counts(point.ranking[0]), point.claim, point.tolerance) == (PEAK, "global", 0)


def test_a_flat_space_ends_without_a_claim_in_bounded_memory(monkeypatch):
    def advance(self, number, survivors):
        plain(self, number, survivors)
        held.append(max(sum(map(len, tables)) for tables in self._waiting))

    plain, held = sifting.Sifter._advance, []
    monkeypatch.setattr(sifting.Sifter, "_advance", advance)
    monkeypatch.setattr(sifting, "_WAITING_NUMBERS", 600)
    monkeypatch.setattr(sifting, "_TASKS_A_STEP", 1)
    monkeypatch.setattr(sifting, "_DECKS_A_TASK", range(8, 50))
    point = sieve(objective=Bowl(steepness=0.0), games=3_000_000).results[0]
    assert 0 < max(held) <= 100
    assert point.decks_scored == 2925
    assert point.claim == "shortlist"


@pytest.mark.parametrize(
    "options",
    [{}, {"name": "perfect-curve", "turns": 3}, {"mulligan": "london"}, {"smoothing": "arena"}],
    ids=str,
)
def test_curves_get_the_best_deck_of_the_exact_grid(options):
    table = CURVES | {"objective": CURVES["objective"] | options}
    exact = deckopt.run(table, top=50).results[0]
    point = sieve(table, games="30M", top=2).results[0]
    gaps = {counts(deck): deck.gap for deck in exact.ranking}
    assert (point.claim, point.decks_scored) == ("global", exact.space_size)
    assert gaps[counts(point.ranking[0])] <= point.tolerance < exact.ranking[-1].gap / 2


def test_a_final_that_reaches_its_tolerance_claims_about_that():
    """The claim measures the spread of a game afresh, so the two can differ by a few per cent."""
    point = sieve(CURVES, settings={"search.tolerance": 0.002}, games="200M", top=1).results[0]
    assert (point.claim, point.stopped) == ("global", "tolerance")
    assert point.tolerance == pytest.approx(0.002, rel=0.15)


def test_the_worst_curve_needs_the_general_way():
    table = CURVES | {"goal": {"direction": "min"}}
    point = sieve(table, games="3M", top=1).results[0]
    assert point.ranking[0].score == pytest.approx(deckopt.run(table).best.score, abs=0.01)


def test_an_objective_too_slow_for_whole_decks_in_a_task():
    class Slow(Needle):
        def games_per_second(self):
            return 1000.0

    point = sieve(study(4, 24, limits=[{"cards": ["card 0"], "max": 0}]), Slow(), games=200_000)
    assert (counts(point.best), point.results[0].claim) == (PEAK, "global")


def test_it_resumes_within_a_step_and_plays_nothing_twice(monkeypatch, tmp_path):
    def note(self, number, entry):
        plain_note(self, number, entry)
        if len(parts) >= 20 and stops:
            self.save(0.0)
            raise stops.pop()

    def sift_part(field, part, *arguments):
        parts.append(part)
        return plain_part(field, part, *arguments)

    plain_note, plain_part, parts, stops = Journal.note, sifting._sift_part, [], []
    monkeypatch.setattr(sifting, "_DECKS_A_TASK", range(8, 50))
    monkeypatch.setattr(sifting, "_sift_part", sift_part)
    unbroken, every_part = sieve(CURVES, games="50M", workers=3), len(parts)
    monkeypatch.setattr(Journal, "note", note)
    monkeypatch.setattr(meter, "_SAVE_SECONDS", -1)
    parts.clear()
    stops.append(KeyboardInterrupt)
    with pytest.raises(deckopt.Interrupted) as stop:
        sieve(CURVES, games="50M", workers=1)
    assert stop.value.result.results[0].claim != "global"
    parts.clear()
    assert figures(deckopt.resume()) == figures(unbroken)
    assert 0 < len(parts) <= every_part - 15


def test_a_pass_that_time_cuts_short_claims_no_more_than_a_race():
    point = sieve("discount-curve", time=0.5, top=2).results[0]
    assert (point.stopped, point.claim != "global") == ("time", True)
    assert point.decks_scored < point.space_size


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (WIDE, {"games": 100_000}, r"too many for sieve with 100,000 games.*give 21060\d or more"),
        (
            CURVES | {"goal": {"pareto": ["balanced"]}},
            {"objective": None},
            "cannot sample for goal",
        ),
        (study(30, 60), {}, r"would take sieve [\d,e.+]+ years of one core"),
    ],
)
def test_what_is_out_of_reach_is_refused_at_once(table, options, message):
    with pytest.raises(deckopt.InputError, match=message):
        sieve(table, **{"objective": Bowl()} | options)


def test_auto_offers_it_where_a_result_is_only_local(monkeypatch):
    class Costly(Bowl):
        speed: float = 2000.0

        def exact_seconds(self, decks):
            return 0.01 * decks

        def games_per_second(self):
            return self.speed

    monkeypatch.setattr("deckopt.search.hill_climb._MOST_CLIMBS", 1)

    def notes(size, speed=2000.0, **options):
        table = study(3, size) | {"search": {"top": 1}}
        return " ".join(deckopt.run(table, objective=Costly(speed=speed), **options).notes)

    offer = "among all 20,301, use --searcher sieve. A search then takes about 5 minutes of one"
    assert offer in notes(200)
    assert "sieve, without --time." in notes(200, time=100)
    assert not notes(200, searcher="hill-climb")
    assert not notes(200, speed=1.0)
    assert not notes(9)
