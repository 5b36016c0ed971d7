import math
import random

import numpy as np
import pytest

from deckopt.cards.effects.symbols import read_cost
from deckopt.objectives.real.whole.objective import ManaSpent
from tests.objectives.real.exact import best_play, can_match, hands, karsten, written

GAMES = 300_000


def near(chance, games=GAMES):
    return pytest.approx(chance, abs=4 * math.sqrt(chance * (1 - chance) / games) + 1e-12)


@pytest.mark.parametrize(
    ("lands", "spell", "given_lands"),
    [
        ({"Tranquil Cove": 24}, "Savannah Lions", 0),
        ({"Scalding Tarn": 24}, "{1}", 0),
        ({"Scalding Tarn": 12, "Mountain": 12}, "{R}{R}{R}", 1),
        ({"Shatterskull Smashing": 24}, "Lightning Bolt", 1),
        ({"Brightclimb Pathway": 24}, "Vindicate", 1),
        ({"Plains": 24}, "Thought-Knot Seer", 0),
        ({"Island": 24}, "Spectral Procession", 1),
        ({"Plains": 24}, "Kitchen Finks", 1),
        ({"Plains": 24}, "Dismember", 1),
        ({"Kor Haven": 24}, "Savannah Lions", 0),
        ({"Forest": 24, "Prosperous Innkeeper": 1}, "{2}{U}{U}", 0),
        ({"Tundra": 1, "Wastes": 23}, "Meddling Mage", 0),
        ({"Hallowed Fountain": 24}, "Meddling Mage", 1),
        ({"Adarkar Wastes": 24}, "{W}{U}{C}", 1),
        ({"Glacial Fortress": 24}, "{1}{W}", 0),
        ({"Seachrome Coast": 24}, "{3}", 1),
        ({"Seachrome Coast": 24}, "{4}", 0),
        ({"Deserted Beach": 24}, "{2}", 0),
        ({"Deserted Beach": 24}, "{3}", 1),
        ({"Sea of Clouds": 24}, "{1}", 0),
        ({"Mystic Gate": 24}, "{1}{W}", 0),
        ({"Floodfarm Verge": 24}, "{1}{U}", 0),
        ({"Azorius Chancery": 24}, "{2}", 0),
        ({"Island": 24}, "{X}{U}", 1),
    ],
)
def test_cases_with_one_right_answer(chances, lands, spell, given_lands):
    assert chances(lands, spell, games=3000)[1] == given_lands


@pytest.mark.parametrize(
    ("lands", "spell", "turn", "is_possible"),
    [
        ({"Island": 24}, {"cost": "{2/W}{2/W}{2/W}"}, 5, False),
        ({"Plains": 24}, {"cost": "{2/W}{2/W}{2/W}"}, 3, True),
        ({"Forest": 24, "Llanowar Elves": 8}, {"cost": 3}, 2, True),
        ({"Forest": 24, "Llanowar Elves": 8}, {"cost": 2}, 1, False),
        ({"Forest": 24, "Rampant Growth": 8}, {"cost": 4}, 3, True),
        ({"Forest": 24, "Rampant Growth": 8}, {"cost": 3}, 2, False),
        ({"Island": 24, "Sol Ring": 1}, {"cost": 2}, 1, True),
        ({"Island": 24, "Sol Ring": 1}, {"cost": "{U}{U}{1}"}, 1, False),
        ({"Island": 24, "Sol Ring": 1}, {"cost": "{U}{1}"}, 1, False),
        ({"Swamp": 24, "Azorius Signet": 1}, {"cost": "{W}{U}{B}{B}"}, 3, True),
        ({"Swamp": 24, "Azorius Signet": 1}, {"cost": "{U}{B}{B}{B}"}, 3, False),
        ({"Plains": 1, "Mystic Gate": 23}, {"cost": "{U}{U}"}, 2, True),
        ({"Plains": 1, "Floodfarm Verge": 23}, {"cost": "{1}{U}"}, 2, True),
        ({"Eldrazi Temple": 24}, {"cost": 4, "types": "Creature Eldrazi"}, 2, True),
        ({"Eldrazi Temple": 24}, {"cost": 4, "types": "Artifact"}, 3, False),
        ({"Plains": 1, "Azorius Chancery": 1}, {"cost": "{W}{W}{U}"}, 3, True),
        ({"Plains": 1, "Azorius Chancery": 1}, {"cost": 2}, 2, False),
        ({"Island": 1, "Scalding Tarn": 23}, {"cost": 2}, 5, False),
        ({"Brightclimb Pathway": 1, "Wastes": 23}, {"cost": "{W}{B}"}, 4, False),
    ],
)
def test_what_can_and_cannot_be_done_by_a_turn(chances, lands, spell, turn, is_possible):
    castable, _ = chances(lands, "spell", games=5000, own={"spell": {**spell, "turn": turn}})
    assert (castable > 0) == is_possible


@pytest.mark.parametrize(
    ("good", "lands", "size", "pips", "turn", "published"),
    [
        (16, 25, 60, 2, 4, 0.936852),
        (18, 25, 60, 2, 3, 0.924909),
        (14, 25, 60, 1, 1, 0.912864),
        (9, 17, 40, 1, 1, 0.903733),
    ],
)
def test_karstens_sources(chances, good, lands, size, pips, turn, published):
    cost = f"{{{turn - pips}}}" + "{U}" * pips
    found = chances({"Island": good, "Mountain": lands - good}, cost, GAMES, size)
    castable, given_lands = karsten(good, lands, size, pips, turn)
    assert found == (near(castable), near(given_lands, GAMES * castable))
    assert found[1] == pytest.approx(published, abs=0.003)


def test_payment_is_a_true_matching(bind):
    """With seven lands for a deck, a spell is castable on turn 7 just if they match its cost."""
    dice, verdicts = random.Random(0), []
    for _ in range(40):
        sources = ["".join(dice.sample("WUBRGC", dice.choice([1, 1, 2, 2, 3]))) for _ in range(7)]
        costs = [
            [
                "".join(dice.sample("WUBRGC", dice.choice([0, 1, 1, 2])))
                for _ in range(dice.randint(1, 6))
            ]
            for _ in range(6)
        ]
        own = {f"land {n}": {"types": "Land", "makes": written([s])} for n, s in enumerate(sources)}
        counts = dict.fromkeys(own, 1)
        own |= {f"spell {n}": {"cost": written(cost), "turn": 7} for n, cost in enumerate(costs)}
        objective, deck = bind(dict.fromkeys(own, 1), own=own, mulligan="none")
        deck[len(counts) :] = 0
        expected = [can_match(sources, cost) for cost in costs]
        assert objective.targets.count(deck, 0, range(1)).castable.tolist() == expected
        verdicts += expected
    assert 0.3 < np.mean(verdicts) < 0.9


def _modes(colours, is_untapped=lambda board: True, found=None):
    return [(colours, is_untapped, found)]


# In `best_play` a lower-case letter marks a land with a basic type.
MODES = {
    "Plains": _modes("Wp"),
    "Island": _modes("Ui"),
    "Mountain": _modes("R"),
    "Tranquil Cove": _modes("WU", lambda board: False),
    "Glacial Fortress": _modes("WU", lambda board: bool({"p", "i"} & set("".join(board)))),
    "Seachrome Coast": _modes("WU", lambda board: len(board) <= 2),
    "Deserted Beach": _modes("WU", lambda board: len(board) >= 2),
    "Brightclimb Pathway": _modes("W") + _modes("B"),
    "Scalding Tarn": _modes("Ui", found=0) + _modes("R", found=1),
    "Evolving Wilds": _modes("Ui", lambda _: False, 0) + _modes("Wp", lambda _: False, 1),
}


@pytest.mark.parametrize(
    ("lands", "cost"),
    [
        ({"Plains": 6, "Island": 5, "Tranquil Cove": 6}, "{W}{U}"),
        ({"Plains": 6, "Mountain": 5, "Tranquil Cove": 6}, "{1}{W}{W}"),
        ({"Plains": 5, "Mountain": 6, "Glacial Fortress": 6}, "{1}{W}{U}"),
        ({"Mountain": 5, "Seachrome Coast": 6, "Deserted Beach": 6}, "{2}{W}{U}"),
        ({"Plains": 5, "Island": 5, "Brightclimb Pathway": 7}, "{1}{W}{B}"),
        ({"Island": 5, "Mountain": 4, "Scalding Tarn": 8}, "{1}{U}{R}"),
        ({"Island": 6, "Plains": 6, "Evolving Wilds": 5}, "{W}{U}{U}"),
    ],
)
def test_play_is_close_to_the_best_and_never_better(chances, lands, cost):
    """To beat the best play, the player would have to see the library."""
    symbols = ["".join(symbol) for symbol in read_cost(cost)[0]]
    best = best_play([(count, MODES[name]) for name, count in lands.items()], 40, symbols)
    found = chances(lands, cost, GAMES, size=40, mulligan="none")[0]
    noise = 4 * math.sqrt(best * (1 - best) / GAMES)
    assert best - 0.002 - noise < found < best + noise


def test_a_fetch_land_thins_the_library(bind):
    lands = {"Island": 5, "Mountain": 0, "Scalding Tarn": 4}
    exact = best_play([(count, MODES[name]) for name, count in lands.items()], 24, [""] * 4)
    unthinned = sum(chance for hand, chance in hands((9, 15), 10) if hand[0] >= 4)
    objective, deck = bind({**lands, "{4}": 15}, mulligan="none")
    found = objective.sample_sums(deck[None], 0, range(GAMES)).sum() / GAMES
    assert found < exact + 0.004 < unthinned - 0.02


def test_a_draw_spell_finds_lands(chances):
    plain = chances({"Island": 16}, "{3}")[0]
    assert chances({"Island": 16, "Reach Through Mists": 16}, "{3}")[0] > plain + 0.05


def test_many_players_bring_a_draw_a_free_mulligan_and_untapped_lands(bind, chances):
    assert chances({"Sea of Clouds": 24}, "{W}", players=4)[1] == 1
    eight_cards = 1 - math.comb(50, 8) / math.comb(60, 8)
    assert chances({"Plains": 10}, "{W}", GAMES, players=4, mulligan="none")[0] == near(eight_cards)
    objective, deck = bind({"Plains": 20, "{W}": 40}, ManaSpent, mulligan="london", players=4)
    replays = [" ".join(objective.replay(deck, 0, game)) for game in range(150)]
    openings = {(replay.count("Mulligan"), "bottom" in replay) for replay in replays}
    assert openings >= {(1, False), (2, True)}
    assert (1, True) not in openings


_RAMP = {"Forest": 6, "Llanowar Elves": 3, "Azorius Signet": 2, "Sol Ring": 1, "Eldrazi Temple": 2}
_SEARCH = {"Forest": 6, "Rampant Growth": 3, "Reach Through Mists": 3, "Azorius Chancery": 1}


@pytest.mark.parametrize("more", [{}, _RAMP, _SEARCH])
def test_shortcuts_agree_with_playing_every_line(bind, more):
    lands = {"Island": 4, "Mountain": 3, "Plains": 3, "Tundra": 3, "Scalding Tarn": 4}
    lands |= {"Tranquil Cove": 3, "Seachrome Coast": 2, "Glacial Fortress": 2, "Kor Haven": 1}
    costs = ["{W}", "{U}{U}", "{W}{U}", "{1}{R}", "{1}{U}{R}", "{2}{W}{W}", "{4}{U}"]
    objective, deck = bind(lands | more | dict.fromkeys(costs, 5))
    assert most_lost_and_mean_gained(objective, deck) == (0, 0)


def test_costs_with_no_room_for_their_checks_are_played(bind):
    lands = dict.fromkeys(["Plains", "Island", "Swamp", "Mountain", "Forest", "Wastes"], 8)
    costs = ["{W}{U}{B}{R}{G}{C}", "{W}{W}{U}{U}{B}{B}", "{R}{R}{R}{R}{R}", "{G}{C}"]
    objective, deck = bind(lands | dict.fromkeys(costs, 1))
    assert most_lost_and_mean_gained(objective, deck) == (0, 0)
    assert objective.targets.count(deck, 0, range(20_000)).castable.all()


def most_lost_and_mean_gained(objective, deck):
    """For a spell, by the shortcuts. A game that is being logged takes none."""
    games, weights = range(20_000), np.ones(len(objective.spells))
    scores = np.zeros((2, len(games)))
    for is_logging, sums in enumerate(scores):
        game = objective.targets.new_game()
        game.log.is_on = is_logging
        objective.targets.score(game, deck, 0, games, weights, sums)
    return (scores[1] - scores[0]).max(), (scores[0] - scores[1]).mean() / len(weights)
