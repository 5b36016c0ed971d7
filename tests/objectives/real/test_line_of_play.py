"""`on-curve` keeps a win that is in hand, and a replay shows the game as it was counted."""

import random

import numpy as np
import pytest

URZA = ["Urza's Mine", "Urza's Power Plant", "Urza's Tower"]
LANDS = [
    "Tundra", "Glacial Fortress", "Seachrome Coast", "Deserted Beach", "Mystic Gate",
    "Floodfarm Verge", "Dark Fortress", "Cavern of Souls", "Eldrazi Temple", "City of Traitors",
    "Brightclimb Pathway", "Starting Town", "Aether Hub", "Jungle Hollow",
]  # fmt: skip
HELPERS = [
    "Llanowar Elves", "Sol Ring", "Azorius Signet", "Rampant Growth", "Expedition Map",
    "Chromatic Star", "Ruby Medallion", "Explore", "Preordain", "Dark Ritual", "Mind Stone",
]  # fmt: skip
COSTS = ["{2}", "{3}", "{4}", "{1}{U}", "{2}{U}", "{W}{U}", "{1}{U}{R}", "{2}{W}{W}", "{7}"]


def outcomes(objective, deck, games, weights, *, is_logged):
    """A game that is being logged takes no shortcut."""
    game, scores = objective.targets.new_game(), np.zeros(games)
    game.log.is_on = is_logged
    objective.targets.score(game, deck, 0, range(games), weights, scores)
    return scores


def test_the_only_untapped_land_is_not_spent_on_a_helper(bind):
    hand = {"Mind Stone": 1, "Island": 1, "Tranquil Cove": 2, "Expedition Map": 1, "blank": 2}
    objective, deck = bind(hand | dict.fromkeys(URZA, 0))
    verdict, _, first_turn = objective.replay(deck, 0, 0)[:3]
    assert verdict == "Mind Stone: castable on turn 2."
    assert first_turn == "  Turn 1: play Tranquil Cove."


@pytest.mark.parametrize(
    ("hand", "cost"),
    [
        ({"Urza's Mine": 1, "Tranquil Cove": 2}, "{2}"),
        ({"Urza's Mine": 1, "Mystic Gate": 1, "Tranquil Cove": 1}, "{1}{U}"),
        ({"Swamp": 1, "Tranquil Cove": 2, "Ruby Medallion": 1}, "{3}"),
        ({"Mountain": 2, "Tranquil Cove": 1, "Azorius Signet": 1}, "{1}{R}{R}"),
        ({"Floodfarm Verge": 2, "Tranquil Cove": 1}, "{W}{U}"),
    ],
)
def test_lands_in_hand_that_cast_the_spell_are_played_so(bind, hand, cost):
    blanks = 6 - sum(hand.values())
    objective, deck = bind({cost: 1, **dict.fromkeys(URZA, 0), **hand, "blank": blanks})
    weights = np.eye(len(objective.spells))[0]
    assert outcomes(objective, deck, 50, weights, is_logged=True).all()


def test_a_land_of_two_mana_goes_first_in_case_another_is_drawn(chances):
    """Seven of the eight cards are dealt, and the last is drawn on turn 2."""
    own = {"spell": {"cost": 4, "types": "Creature Eldrazi", "turn": 2}}
    assert chances({"Eldrazi Temple": 2, "Wastes": 2}, "spell", 500, 8, own=own)[0] == 1


def test_a_spell_that_takes_every_land_it_sees_does(bind):
    steps = [
        {"action": "look", "amount": 4},
        {"action": "move", "amount": "all", "what": "land", "from": "seen", "to": "hand"},
    ]
    own = {"mulch": {"types": "Sorcery", "cost": "{1}{G}", "effects": [{"do": steps}]}}
    objective, deck = bind({"Forest": 20, "mulch": 10, "{5}{U}": 10}, own=own)
    turns = [line for game in range(30) for line in objective.replay(deck, 0, game)]
    taken = [turn.partition("take ")[2].partition(";")[0] for turn in turns]
    assert max(cards.count("Forest") for cards in taken) > 2


@pytest.mark.parametrize("seed", range(12))
def test_replays_agree_with_how_games_were_counted(bind, seed):
    """Counting takes shortcuts and lets spells share a line of play. A replay does neither."""
    dice, games = random.Random(seed), 1000
    counts = {"Island": 3, "Forest": 3, "Mountain": 2, "Tranquil Cove": 5}
    counts |= dict.fromkeys(dice.sample(LANDS, 3), 3) | dict.fromkeys(URZA, 2 * (seed % 2))
    counts |= dict.fromkeys(dice.sample(HELPERS, 3), 4) | dict.fromkeys(COSTS, 2)
    objective, deck = bind(counts, start="both")
    bits = 2.0 ** np.arange(len(objective.spells))
    counted = outcomes(objective, deck, games, bits, is_logged=False)
    replayed = sum(outcomes(objective, deck, games, one, is_logged=True) for one in np.diag(bits))
    assert len(set(counted)) > 10
    assert np.array_equal(counted, replayed)


def test_a_replay_says_so_where_its_line_loses_a_game_that_was_counted(bind):
    """With the only Forest in hand, Evolving Wilds finds no green, but is played for it."""
    counts = {"{G}{G}": 1, "Forest": 1, "Evolving Wilds": 1, "Mountain": 1, "Forbidden Orchard": 1}
    objective, deck = bind(counts | {"blank": 4})
    scores = objective.sample(deck[None], 0, range(150))[0]
    verdicts = [objective.replay(deck, 0, game)[0] for game in range(150)]
    assert ["not castable" not in verdict for verdict in verdicts] == scores.astype(bool).tolist()
    assert "{G}{G}: castable on turn 2, but by other land drops than these." in verdicts
