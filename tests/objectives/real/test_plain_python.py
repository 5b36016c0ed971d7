"""With NUMBA_DISABLE_JIT=1, which must be set before numba loads."""

import json
import os
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest

from deckopt.objectives.real.on_curve.objective import OnCurve
from deckopt.objectives.real.on_curve.survey import QuickSurvey
from deckopt.objectives.real.whole.objective import BoardMana, DiscountIndex, KillTurn
from tests.objectives.real.described import OWN, TRON
from tests.tricky_cards import TRICKY

pytestmark = pytest.mark.versions

PLAIN = os.environ | {"NUMBA_DISABLE_JIT": "1"}
PLAY = """
import pickle, sys, types
from deckopt.sim.real.shuffle import below

assert isinstance(below, types.FunctionType)
cases = pickle.load(sys.stdin.buffer)
played = [(one.sample(deck[None], 9, games), one.replay(deck, 9, 0)) for one, deck, games in cases]
pickle.dump(played, sys.stdout.buffer)
"""
SURVEY = """
import pickle, sys

surveys = pickle.load(sys.stdin.buffer)
pickle.dump([survey.play(9, range(25)) for survey in surveys], sys.stdout.buffer)
"""


def test_real_cards_score_the_same_as_when_compiled(bind, known):
    large = dict.fromkeys(known, 255 // len(known))  # Slots and counts near the end of a byte.
    small = dict.fromkeys(known, 1) | {"Island": 4, "Forest": 4, "Scalding Tarn": 4}
    tricky = {card["name"].split(" // ")[0]: 1 for card in TRICKY} | {"Island": 6, "Forest": 6}
    burn = {"Mountain": 8, "Fetch": 4} | dict.fromkeys(["Bolt", "Rift", "Guide", "Monk"], 6)
    cases = [
        (*bind(burn, KillTurn, OWN), range(30)),
        (*bind(small, OnCurve), range(150)),
        (*bind(tricky, OnCurve, life_price=1, tapped_price=3), range(60)),
        (*bind(large, OnCurve, mulligan="paris", start="both"), range(150)),
        (*bind(small, DiscountIndex, turns=4), range(4)),
        (*bind(large, BoardMana, turns=4, commanders={"leader": {"cost": "{2}{G}"}}), range(4)),
    ]
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", PLAY]
    played = pickle.loads(subprocess.check_output(command, input=pickle.dumps(cases), env=PLAIN))
    for (objective, deck, games), (scores, replay) in zip(cases, played, strict=True):
        assert scores.std() > 0
        assert np.array_equal(scores, objective.sample(deck[None], 9, games))
        assert replay == objective.replay(deck, 9, 0)


def test_a_survey_sorts_and_plays_the_same_as_when_compiled(bind):
    tricky = {card["name"].split(" // ")[0]: 1 for card in TRICKY} | {"Island": 6, "Forest": 6}
    tron = dict.fromkeys(["Urza's Mine", "Urza's Power Plant", "Urza's Tower", "Ponder"], 4)
    tron |= {"Expedition Map": 4, "Chromatic Star": 6, "Island": 6, "{7}": 4, "{5}{U}": 4}
    surveys = []
    for counts in (dict.fromkeys(list(tricky)[::5], 2) | {"Forest": 9}, tron):
        objective, deck = bind(counts)
        surveys.append(QuickSurvey(objective.targets, deck, 1))
        surveys[-1].next_round()
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", SURVEY]
    played = pickle.loads(subprocess.check_output(command, input=pickle.dumps(surveys), env=PLAIN))
    for survey, tallies in zip(surveys, played, strict=True):
        assert all(map(np.array_equal, tallies, survey.play(9, range(25))))
        assert tallies[0].any()


def test_random_lists_keep_every_card_pay_every_mana_and_never_see_the_library(bind):
    dice, cases = random.Random(4), []
    for _ in range(12):
        counts = {"Mountain": 5, "Forest": 5} | {
            name: dice.randint(2, 4) for name in dice.sample(sorted(OWN.keys() - {"Cradle"}), 9)
        }
        counts |= TRON if counts.keys() & TRON.keys() else {}
        cases.append((*bind(counts, KillTurn, OWN, turns=5), range(2)))
    command = [sys.executable, "-m", "tests.objectives.real.invariants"]
    found = json.loads(subprocess.check_output(command, input=pickle.dumps(cases), env=PLAIN))
    assert len(found["checked"]) == 5
    assert min(found["checked"].values()) > 10
    assert found["replays"] == [
        objective.replay(deck, 0, game) for objective, deck, games in cases for game in games
    ]
