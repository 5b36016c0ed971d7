"""A direct turn is added up. Its twin is the same turn played by the rules, as in a replay."""

import random
from copy import copy

import numpy as np
import pytest

from deckopt.objectives.real.whole.objective import KillTurn
from deckopt.sim.real.whole.cards import ALL, NONE, Count, Zone
from deckopt.sim.real.whole.sums import DIRECT_KINDS, RECORDS
from tests.objectives.real.described import OWN, card

BURNS = "~ deals {} damage to any target."
LANDS = {
    "Fetch": OWN["Fetch"],
    "Shock land": OWN["Shock land"],
    "Gate": card("Land", "", "This land enters tapped.\n{T}: Add {R} or {G}."),
    "Slow land": card("Land", "", "This land enters tapped.\n{T}: Add {G}."),
    "Fast land": card(
        "Land",
        "",
        "This land enters tapped unless you control two or fewer other lands.\n"
        "{T}: Add {R} or {G}.",
    ),
    "Check land": card(
        "Land", "", "This land enters tapped unless you control a Forest.\n{T}: Add {R}."
    ),
    "Other fetch": OWN["Fetch"],
    "Wilds": card(
        "Land",
        "",
        "{T}, Sacrifice this land: Search your library for a basic land card, put it onto the "
        "battlefield tapped, then shuffle.",
    ),
}
SPELLS = {name: OWN[name] for name in ("Bolt", "Gold", "Rift", "Guide", "Monk")} | {
    "Bear": card("Creature", "{1}{G}", "", 2),
    "Baloth": card("Creature", "{G}{G}{G}", "Vigilance", 4),
    "Wall": card("Creature", "{G}", "Defender", 3),
    "Hybrid": card("Creature", "{R/G}{R/G}", "Haste", 2),
    "Sting": card("Instant", "{R/P}", BURNS.format(1)),
    "Helix": card("Instant", "{R}{G}", "~ deals 3 damage to any target and you gain 3 life."),
    "Blaze": card(
        "Instant",
        "{R}{R}",
        BURNS.format(1) + "\nLandfall — If you had a land enter the battlefield under your "
        "control this turn, ~ deals 3 damage to that player instead.",
    ),
    "Charm": card(
        "Instant",
        "{R}{G}",
        "Choose one —\n• ~ deals 4 damage to target player.\n"
        "• Target creature gains double strike until end of turn.",
    ),
    "Pyromancer": card(
        "Creature", "{1}{R}", "When this creature enters, it deals 2 damage to target player.", 2
    ),
    "Archer": card(
        "Creature",
        "{1}{R}",
        "Whenever you cast a noncreature spell, this creature deals 1 damage to each opponent.",
        2,
    ),
    "Eidolon": card(
        "Creature",
        "{R}{R}",
        "Whenever a player casts a spell with mana value 3 or less, this creature deals 2 damage "
        "to that player.",
        2,
    ),
    "Rift Helix": card(
        "Sorcery", "{3}{G}", "~ deals 2 damage to any target and you gain 2 life.\nSuspend 1—{G}"
    ),
    "Slow Rift": card("Sorcery", "{4}{R}", BURNS.format(6) + "\nSuspend 2—{R}"),
    "Vortex": card("Enchantment", "{1}{R}", "At the beginning of your upkeep, " + BURNS.format(2)),
    "Pinger": card("Creature", "{G}", "{G}, {T}: " + BURNS.format(2), 1),
    "Mancer": card(
        "Creature",
        "{R}",
        "{R}, {T}, Exile two cards from your graveyard: ~ deals 2 damage to any target.",
        1,
    ),
}
DIRECT = LANDS | SPELLS
CARDS = OWN | DIRECT


def play(objective, deck, games, **switches):
    """The games, and the position in which the last one ended."""
    game = copy(objective.table.game)
    for name, value in switches.items():
        setattr(game, name, value)
    return objective._play(game, deck, 0, games, objective.opening), game.now


def position(now):
    """All that outlasts a turn."""
    counts = [now.counts[count] for count in range(Count.GAME_SPELLS, Count.PLAY)]
    zones = [now.cards[now.starts[zone] : now.starts[zone + 1]] for zone in range(Zone.PLAY)]
    board = [now.board[place] for place in range(now.places)]
    permanents = [each.side != NONE and (each.side, each.kind, each.counters) for each in board]
    return counts, zones, permanents, now.unseen[:], now.delay_count, now.whens, now.has_lost


def random_list(dice, others):
    names = [*dice.sample(sorted(LANDS), 3), *dice.sample(sorted(SPELLS), 8)]
    names += dice.sample(sorted(OWN.keys() - DIRECT.keys() - {"Mine", "Plant", "Tower"}), others)
    return {"Mountain": 6, "Forest": 3} | {name: dice.randint(2, 4) for name in names}


def test_which_cards_are_direct(bind):
    objective, _ = bind({"Mountain": 4, "Forest": 4} | dict.fromkeys(CARDS, 1), KillTurn, CARDS)
    cards = objective.table.game.cards
    found = {name for kind, name in enumerate(objective.names) if cards[kind].indirect_mana == ALL}
    assert found == {*DIRECT, "Mountain", "Forest"}


@pytest.mark.parametrize("others", [0, 3])
def test_a_turn_that_is_added_up_ends_where_the_rules_would_take_it(bind, others):
    dice = random.Random(others)
    for turns in (*range(2, 13), RECORDS + 3):
        objective, deck = bind(random_list(dice, others), KillTurn, CARDS, turns=turns, life=1000)
        for games in (range(game, game + 1) for game in range(25)):
            (added, end), (ruled, twin) = (
                play(objective, deck, games, is_logging=logs) for logs in (False, True)
            )
            assert (position(end), added.seconds) == (position(twin), ruled.seconds)


def test_adding_up_wins_as_soon_as_searching_and_takes_less_work(bind):
    dice, gaps = random.Random(5), []
    for _ in range(10):
        objective, deck = bind(random_list(dice, 0), KillTurn, CARDS)
        added, ruled, searched = (
            play(objective, deck, range(1000), **switch)[0]
            for switch in ({}, {"is_logging": True}, {"has_direct_turns": False})
        )
        assert np.array_equal(added.scores, ruled.scores)
        assert added.seconds < searched.seconds / 4
        gaps.append(added.scores - searched.scores)
    assert np.mean(gaps) < 3 * np.std(gaps) / np.size(gaps) ** 0.5


@pytest.mark.parametrize(
    ("hand", "turn", "damage"),
    [
        ({"Mountain": 2, "Blaze": 2}, 3, 3 + 1),
        ({"Mountain": 3, "Archer": 1, "Blaze": 1}, 3, 1 + 3 + 2),
        ({"Mountain": 1, "Mancer": 1, "Sting": 2}, 2, 1 + 1 + 2),
        ({"Gate": 1, "Mountain": 1, "Gold": 1}, 2, 5),
        ({"Slow land": 1, "Mountain": 1, "Pyromancer": 1}, 2, 2),
        ({"Fast land": 4, "Baloth": 1, "Hybrid": 2}, 4, 2 + 2 + 2 + 2 + 4),
    ],
)
def test_a_hand_deals_the_most_damage_that_it_can(bind, hand, turn, damage):
    def is_won(life):
        objective, deck = bind(hand | {"blank": 20}, KillTurn, CARDS, life=life, turns=turn)
        held = np.repeat(range(len(deck)), deck)[:7].tolist()
        return objective.play(deck, 0, range(1), objective.opening._replace(hand=held)).scores[0]

    assert (is_won(damage), is_won(damage + 1)) == (turn, turn + 1)


def turn_told(bind, hand, turn, own=CARDS):
    objective, deck = bind(hand | {"blank": 20}, KillTurn, own, turns=turn)
    held = np.repeat(range(len(deck)), deck)[:7].tolist()
    return objective.replay(deck, 0, 0, objective.opening._replace(hand=held))[turn]


def test_of_two_lands_that_enter_tapped_the_one_with_the_colour_comes_first(bind):
    assert "cast Guide" in turn_told(bind, {"Slow land": 1, "Check land": 1, "Guide": 1}, 2)


def test_the_colour_of_a_cheap_spell_comes_before_that_of_an_expensive_one(bind):
    own = CARDS | {"Giant": card("Creature", "{6}{G}", "", 7)}
    hand = {"Slow land": 1, "Check land": 1, "Guide": 1, "Giant": 1}
    assert "cast Guide" in turn_told(bind, hand, 2, own)


def test_a_card_is_not_thrown_away_on_a_cost_that_does_nothing(bind):
    back = {"name": "Explore", "types": "Sorcery", "cost": ["{3}"]}
    own = CARDS | {"Archaic": card("Creature", "{7}", "", 4) | {"effects": [], "back": back}}
    assert "cast" not in turn_told(bind, {"Mountain": 3, "Archaic": 1}, 3, own)


def test_a_suspended_spell_can_kill_its_player_first(bind):
    own = CARDS | {
        "Curse": card("Creature", "{R}", "Whenever you cast a spell, you lose 20 life.", 2)
    }
    counts = {"Mountain": 2, "Curse": 1, "Rift": 1, "blank": 20}
    objective, deck = bind(counts, KillTurn, own, life=5, turns=4)
    opening = objective.opening._replace(hand=[0, 0, 1, 2, 3, 3, 3])
    assert objective.replay(deck, 0, 0, opening)[-1] == "Not won by turn 4."
    assert objective.play(deck, 0, range(1), opening).scores[0] == 5


@pytest.mark.parametrize("kinds", [DIRECT_KINDS, DIRECT_KINDS + 1])
def test_a_list_of_many_kinds_wins_as_a_list_of_few_does(bind, kinds):
    bolts = {f"Bolt {number}": OWN["Bolt"] for number in range(kinds - 1)}
    many = bind({"Mountain": 30} | dict.fromkeys(bolts, 1), KillTurn, bolts, mulligan="none")
    few = bind({"Mountain": 30, "Bolt": kinds - 1}, KillTurn, OWN, mulligan="none")
    assert np.array_equal(*(each.play(deck, 0, range(200)).scores for each, deck in (many, few)))


def test_direct_turns_count_in_the_speed_that_is_expected(bind):
    def share_of_work(counts):
        objective, deck = bind(counts, KillTurn, CARDS)
        return objective.games_per_second() * objective.play(deck, 0, range(500)).seconds / 500

    burn = {"Mountain": 20, "Bolt": 16, "Guide": 8, "Monk": 8, "Rift": 4}
    assert 0.5 < share_of_work(burn) < 2
    assert share_of_work(burn | {"Petal": 4}) < 2


def test_double_strike_is_chosen_where_it_deals_more(bind):
    own = CARDS | {"Giant": card("Creature", "{R}", "", 6)}
    counts = {"Mountain": 1, "Forest": 1, "Giant": 1, "Charm": 1, "blank": 20}
    objective, deck = bind(counts, KillTurn, own, life=12, turns=2)
    opening = objective.opening._replace(hand=[0, 1, 2, 3, 4, 4, 4])
    assert objective.play(deck, 0, range(1), opening).scores[0] == 2


@pytest.mark.parametrize("is_direct", [True, False])
def test_a_spell_whose_trigger_kills_its_player_first_wins_nothing(bind, is_direct):
    text = "Whenever you cast a spell, you lose 20 life."
    own = CARDS | {"Curse": card("Creature", "{R}", "Haste\n" + text, 2)}
    objective, deck = bind(
        {"Mountain": 1, "Curse": 1, "Bolt": 1, "blank": 20}, KillTurn, own, life=5
    )
    objective.table.game.has_direct_turns = is_direct
    opening = objective.opening._replace(hand=[0, 1, 2, 3, 3, 3, 3])
    assert objective.play(deck, 0, range(1), opening).scores[0] == 3
