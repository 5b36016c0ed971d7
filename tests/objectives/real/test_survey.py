import numpy as np
import pytest

from deckopt.cards.effects.usual_costs import Casting
from deckopt.objectives.real.on_curve.sorter import new_sorter
from deckopt.objectives.real.on_curve.strata import Strata
from deckopt.objectives.real.on_curve.survey import FullSurvey, QuickSurvey
from deckopt.objectives.real.on_curve.targets import Chances, Target, Targets
from deckopt.sim.real.on_curve.cells import VERDICTS
from tests.objectives.real.exact import karsten
from tests.tricky_cards import EVERY_CARD

TRON = dict.fromkeys(["Urza's Mine", "Urza's Power Plant", "Urza's Tower", "Expedition Map"], 4)
TRON |= {"Forest": 6, "Chromatic Star": 6, "Karn Liberated": 4, "{2}{G}": 28}
FLOW = {"Island": 7, "Tranquil Cove": 4, "Scalding Tarn": 3, "Plains": 2, "Ponder": 4}
FLOW |= {"Preordain": 8, "Llanowar Elves": 2, "Sol Ring": 2, "{1}{W}{U}": 14, "{3}{U}": 14}
SLOW = {"Island": 6, "Plains": 3, "Tranquil Cove": 8, "Seachrome Coast": 4, "Evolving Wilds": 3}
SLOW |= {"Preordain": 2, "{U}": 4, "{W}{U}": 10, "{1}{W}{W}": 10, "{2}{W}{U}": 10}


def surveyed(objective, deck, games, seed=0, plays_all=False):
    survey = (FullSurvey if plays_all else QuickSurvey)(objective.targets, deck, games)
    while dealt := survey.next_round():
        survey.add(*survey.play(seed, dealt))
    return survey.chances()


def counted(objective, deck, games):
    return Chances.counted(objective.targets.count(deck, 99, range(games)), games)


def test_the_stated_error_holds_its_rate_against_an_exact_value(bind):
    objective, deck = bind({"{2}{U}{U}": 35, "Island": 14, "Mountain": 11})
    found = [surveyed(objective, deck, 200_000, seed) for seed in range(100)]
    z = np.array([(each.castable - karsten(14, 25, 60, 2, 4)[0]) / each.se for each in found])
    assert max(each.se[0] for each in found) <= 0.5 / np.sqrt(200_000)
    assert max(each.games for each in found) < 100_000
    assert np.sum(abs(z) > 1.96) <= 10
    assert (z.mean(), z.std()) == (pytest.approx(0, abs=0.35), pytest.approx(1, abs=0.2))


def test_the_luck_of_drawing_a_tapped_land_last_is_taken_out(bind):
    objective, deck = bind({"Island": 12, "Tranquil Cove": 12, "{3}{U}": 36})
    found, plain = surveyed(objective, deck, 400_000), counted(objective, deck, 400_000)
    assert found.games < 60_000
    assert abs(found.castable - plain.castable) <= 4 * np.hypot(found.se, plain.se)


@pytest.mark.parametrize("cards", [TRON, FLOW, SLOW])
def test_the_stated_error_holds_its_rate_where_most_games_are_not_played(bind, cards):
    objective, deck = bind(cards)
    found = [surveyed(objective, deck, 40_000, seed) for seed in range(60)]
    chances, se = np.array([(each.castable, each.se) for each in found]).swapaxes(0, 1)
    plain = counted(objective, deck, 250_000)
    is_open = (plain.castable > 0.02) & (plain.castable < 0.98)
    ratios = chances.std(axis=0, ddof=1)[is_open] / se.mean(axis=0)[is_open]
    assert ratios == pytest.approx(np.ones(is_open.sum()), abs=0.3)
    assert ratios.mean() == pytest.approx(1, abs=0.2)
    margin = 4 * np.hypot(plain.se, se.mean(axis=0) / np.sqrt(len(found)))
    assert np.all(abs(chances.mean(axis=0) - plain.castable) <= margin)


@pytest.mark.parametrize("plays_all", [False, True])
@pytest.mark.parametrize(
    ("more", "options"),
    [
        ({}, {"mulligan": "paris", "start": "both"}),
        ({}, {"players": 4}),
        ({}, {"smoothing": "arena"}),
        ({"Shatterskull Smashing": 8}, {"smoothing": "arena"}),
        ({"Island": 60}, {"mulligan": "none"}),
    ],
)
def test_every_way_to_deal_gives_the_chances_of_plain_games(bind, more, options, plays_all):
    objective, deck = bind(FLOW | more, **options)
    found = surveyed(objective, deck, 30_000, plays_all=plays_all)
    plain = counted(objective, deck, 30_000)
    assert np.all(abs(found.castable - plain.castable) <= 4 * np.hypot(found.se, plain.se))
    assert found.every_drop == pytest.approx(plain.every_drop, abs=0.016)
    assert found.both == pytest.approx(plain.both, abs=0.016)
    assert found.mulligans == pytest.approx(plain.mulligans, abs=0.016)


@pytest.mark.parametrize(
    ("cards", "options"),
    [
        (TRON, {}),
        (SLOW, {}),
        (SLOW, {"start": "both"}),
        (FLOW, {"mulligan": "paris", "start": "both"}),
        (FLOW | {"{W}{U}{B}{R}{G}": 1, "Forest": 2, "{U}": 1}, {"players": 4}),
        (FLOW, {"smoothing": "arena"}),
        (FLOW | {"Shatterskull Smashing": 8}, {"smoothing": "arena"}),
        ({"Island": 4, "Ponder": 4, "{9}{U}": 1, "{2}": 3}, {}),
    ],
)
def test_each_stratum_comes_up_as_often_as_its_exact_chance(bind, cards, options):
    objective, deck = bind(cards, **options)
    targets, games = objective.targets, 2048
    survey = QuickSurvey(targets, deck, games)
    dealt = survey.next_round()
    verdicts, *_, hands = map(sum, zip(*(survey.play(n, dealt) for n in range(20)), strict=True))
    game = targets.studied(deck)
    strata = Strata(game, new_sorter(game, targets.distinct, False), targets.distinct)
    expected = hands.sum() * np.einsum("g,tgcs->tcs", strata.shares(hands), strata.chances)
    found = verdicts.reshape(*expected.shape, VERDICTS).sum(axis=3)
    assert expected.sum(axis=(1, 2)) == pytest.approx(hands.sum())
    assert not found[expected < 1e-6].any()
    assert np.all(abs(found - expected) <= 4.5 * np.sqrt(expected) + 3)


def test_a_spell_is_never_early_without_ramp(bind):
    """So `mana` need not play for that."""
    early = [Target(Casting((f"{{{turn + 1}}}",), turn)) for turn in range(1, 6)]
    with_ramp = []
    for name in (card["name"].split(" // ")[0] for card in EVERY_CARD):
        objective, deck = bind({"Forest": 8, "Island": 6, "Swamp": 4, "{2}": 8} | {name: 10})
        encoding = objective.encoding()
        with_ramp += [name] * encoding.has_ramp
        assert encoding.has_ramp or not Targets(encoding, early).count(deck, 0, range(300))[1].any()
    assert {"Sol Ring", "Llanowar Elves"} <= set(with_ramp)
    assert not {"Ponder", "Scalding Tarn"} & set(with_ramp)


@pytest.mark.parametrize("elves", [2, 5, 6, 7, 8, 14])
def test_a_ramped_turn_is_the_one_that_all_its_games_would_give(bind, elves):
    objective, deck = bind({"Forest": 26, "Llanowar Elves": elves, "{5}": 34 - elves})
    sooner = [Target(Casting(("{5}",), turn)) for turn in (2, 3, 4)]
    won = Targets(objective.encoding(), sooner).count(deck, 0, range(2**41, 2**41 + 4000)).castable
    assert objective.castings[-1].turn == 5 - np.sum(won >= 2400)


def test_what_is_sure_stays_sure_even_when_the_library_runs_out(bind):
    objective, deck = bind({"Island": 7, "{U}": 1, "{R}": 1, "{9}": 1}, mulligan="none")
    assert surveyed(objective, deck, 400_000).castable.tolist() == [1, 0, 0]


@pytest.mark.parametrize(
    "cards",
    [
        TRON | {"{6}": 2, "{8}": 2, "{10}": 2},
        FLOW | {"{1}{U}": 2},
        SLOW | {"Glacial Fortress": 3, "City of Traitors": 2, "{2}{W}{W}": 1, "{3}{W}{U}": 1},
    ],
)
def test_a_spell_fares_the_same_whichever_others_are_played_for(bind, cards):
    """So a line may serve several, and a survey may leave any of them out."""
    objective, deck = bind(cards)
    targets, games = objective.targets, range(5000)
    alone = np.zeros((len(objective.spells), 1))
    for weights, sums in zip(np.eye(len(alone)), alone, strict=True):
        targets.score(targets.new_game(), deck, 0, games, weights, sums)
    assert alone.ravel().tolist() == targets.count(deck, 0, games).castable.tolist()
