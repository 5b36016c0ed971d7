import numpy as np
import pytest

from deckopt.errors import InputError
from deckopt.objectives.real.whole.objective import KillTurn
from deckopt.objectives.real.whole.openings import by_rule
from tests.objectives.real.described import OWN, TRON, card

ASSEMBLED = "Mine and Plant and Tower"
KARN = {"commanders": {"Karn": {"cost": 7, "types": "Planeswalker"}}, "players": 2}


@pytest.mark.parametrize(
    ("counts", "options", "exact"),
    [
        ({"Mountain": 16, "Bolt": 44}, {}, {4: 0.457782, 5: 0.685447, 6: 0.825969}),
        ({"Mountain": 20, "Guide": 40}, {}, {3: 0.295996, 4: 0.947263, 5: 0.970693}),
        (TRON | {"blank": 47, "{9}": 1}, {"want": ASSEMBLED}, {3: 0.095741}),
        (TRON | {"Map": 4, "blank": 44}, {"want": ASSEMBLED}, {3: 0.223123}),
        (TRON | {"Map": 4, "blank": 44}, {"want": "commander", **KARN}, {3: 0.209677}),
    ],
)
def test_the_chance_by_each_turn_is_the_exact_one(bind, counts, options, exact):
    objective, deck = bind(counts, KillTurn, OWN, mulligan="none", turns=max(exact), **options)
    turns = objective.sample(deck[None], 0, range(40_000))[0]
    for turn, chance in exact.items():
        se = (chance * (1 - chance) / len(turns)) ** 0.5
        assert np.mean(turns <= turn) == pytest.approx(chance, abs=4 * se)


@pytest.mark.parametrize(
    ("hand", "turn", "damage"),
    [
        ({"Mountain": 1, "Guide": 1}, 1, 2),
        ({"Forest": 1, "Elf": 1}, 2, 1),
        ({"Mountain": 2, "Striker": 1}, 3, 2),
        ({"Mountain": 2, "Monk": 1, "Bolt": 2}, 2, 1 + 3 + 3 + 3),
        ({"Mountain": 1, "Rift": 1}, 2, 3),
        ({"Mountain": 1, "Dart": 1}, 1, 2),
        ({"Mountain": 1, "Petal": 1, "Ritual": 1, "Fireball": 1}, 1, 2),
        ({"Mountain": 1, "Petal": 3, "Ritual": 1, "Grapeshot": 1}, 1, 5),
        ({"Mountain": 3, "Fodder": 1, "Lord": 1}, 3, 4),
        ({"Mountain": 1, "Forest": 1, "Guide": 1, "Growth": 1}, 2, 2 + 5),
        ({"Mountain": 1, "Forest": 1, "Guide": 1, "Aura": 1}, 3, 2 + 4 + 4),
        ({"Lotus": 1, "Gold": 1, "Bolt": 1, "Tomb": 1}, 3, 3),
        ({"Lotus": 2, "Gold": 3, "Tomb": 1}, 1, 15),
        ({"Lotus": 1, "Mountain": 1, "Gold": 2}, 1, 5),
        ({"Hub": 2, "Bolt": 2, "Gold": 1}, 2, 6),
        ({"Tomb": 1, "Cradle": 1, "Mountain": 1, "Gold": 1, "Fireball": 1}, 2, 5),
        ({"Mountain": 1, "Dart": 1, "Bolt": 1}, 2, 1 + 3 + 1),
        ({"Shock land": 1, "Guide": 1}, 1, 2),
        ({"Forest": 1, "Ring": 1, "Petal": 2, "Enforcer": 1}, 2, 4),
        ({"Mountain": 2, "Forest": 1, "Fodder": 1, "Wurm": 1}, 4, 7),
    ],
)
def test_a_hand_deals_the_most_damage_that_it_can(bind, hand, turn, damage):
    def is_won(life):
        objective, deck = bind(hand | {"blank": 20}, KillTurn, OWN, life=life, turns=turn)
        held = np.repeat(range(len(deck)), deck)[:7].tolist()
        played = objective.play(deck, 0, range(3), objective.opening._replace(hand=held))
        return set(played.scores <= turn)

    assert (is_won(damage), is_won(damage + 1)) == ({True}, {False})


def test_ten_poison_wins_whatever_the_life(bind):
    counts = {"Forest": 2, "Infector": 1, "Growth": 3, "Petal": 1, "blank": 9}
    objective, deck = bind(counts, KillTurn, OWN, life=1000)
    opening = objective.opening._replace(hand=[0, 0, 1, 2, 2, 2, 3])
    *_, last_turn, verdict = objective.replay(deck, 0, 0, opening)
    assert last_turn.endswith("attack with Infector (10). Life 20, opponent 1000 and 10 poison.")
    assert verdict == "Won on turn 2."


def test_a_replay_says_what_a_player_would(bind):
    counts = {"Fetch": 1, "Mountain": 1, "Rift": 1, "Monk": 1, "blank": 20}
    objective, deck = bind(counts, KillTurn, OWN, turns=3)
    opening = objective.opening._replace(hand=[0, 2, 3, 4, 4, 4, 4])
    assert objective.replay(deck, 0, 0, opening) == [
        "Hand: Fetch + Rift + Monk + 4 blank. Keep.",
        "Turn 1: play Fetch; fetch Mountain; cast Monk; attack with Monk (1). "
        "Life 19, opponent 19.",
        "Turn 2: draw blank; suspend Rift; attack with Monk (1). Life 19, opponent 18.",
        "Turn 3: cast Rift (for no mana); 3 damage; draw blank; attack with Monk (2). "
        "Life 19, opponent 13.",
        "Not won by turn 3.",
    ]


def test_a_land_is_tapped_for_mana_before_it_goes(bind):
    city = "When you play another land, sacrifice this land.\n{T}: Add {C}{C}."
    own = OWN | {"City": card("Land", "", city)}
    counts = {"City": 1, "Mountain": 1, "Fireball": 1, "Ring": 1, "blank": 20}
    objective, deck = bind(counts, KillTurn, own, life=4, turns=2)
    opening = objective.opening._replace(hand=[0, 1, 2, 3, 4, 4, 4])
    assert objective.play(deck, 0, range(1), opening).scores[0] == 2


def test_the_only_creature_is_not_put_on_the_bottom(bind):
    objective, deck = bind({"Forest": 2, "Infector": 1, "Aura": 2, "Growth": 2}, KillTurn, OWN)
    opening = by_rule("london")._replace(first_attempt=3)
    assert "Infector" not in objective.replay(deck, 0, 0, opening)[1]


def test_a_granted_colour_is_no_extra_mana(bind):
    own = OWN | {"Big": card("Instant", "{1}{G}{G}", "~ deals 20 damage to any target.")}
    objective, deck = bind({"Tomb": 1, "Cradle": 1, "Big": 1, "blank": 20}, KillTurn, own, turns=4)
    opening = objective.opening._replace(hand=[0, 1, 2, 3, 3, 3, 3])
    assert objective.play(deck, 0, range(1), opening).scores[0] == 5


def test_a_creature_that_is_fetched_has_no_x(bind):
    find = "Search your library for a creature card, put it onto the battlefield, then shuffle."
    hydra = card("Creature", "{X}{G}", "This creature enters with X +1/+1 counters on it.")
    own = {"Zenith": card("Sorcery", "{X}{G}", find), "Hydra": hydra}
    objective, deck = bind({"Forest": 4, "Zenith": 3, "Hydra": 1, "blank": 90}, KillTurn, own)
    opening = objective.opening._replace(hand=[0, 0, 0, 0, 1, 1, 1])
    assert "attack" not in " ".join(objective.replay(deck, 0, 0, opening)[:6])


def test_a_game_does_not_depend_on_those_before_it(bind):
    counts = {"Mountain": 6, "Forest": 6} | dict.fromkeys(OWN, 2)
    objective, deck = bind(counts, KillTurn, OWN, turns=8)
    together = objective.play(deck, 0, range(150))
    alone = [objective.play(deck, 0, range(game, game + 1)) for game in range(150)]
    assert together.scores.tolist() == [played.scores[0] for played in alone]
    assert together.seconds == pytest.approx(sum(played.seconds for played in alone), rel=1e-9)


@pytest.mark.parametrize(
    "text",
    [
        "Whenever you gain life, you gain 1 life.\nWhen this creature enters, you gain 1 life.",
        "Whenever another creature you control enters, create a 0/1 white Goat creature token.",
    ],
)
def test_a_loop_ends_with_a_message(bind, text):
    own = {"Engine": card("Creature", "{G}", text, 1)}
    objective, deck = bind({"Forest": 20, "Engine": 40}, KillTurn, own, turns=4)
    played = objective.play(deck, 0, range(5))
    assert played.looped.all()
    assert played.seconds > 10 * objective.play(np.array([60, 0]), 0, range(5)).seconds
    assert "seem to have a loop" in objective.replay(deck, 0, 0)[-2]


@pytest.mark.parametrize(
    ("want", "message"),
    [
        ("Map >= 5", "it takes 5 of Map, and the deck can have 4 at most"),
        ("lands >= 13", "cannot be reached"),
        ("Map >= 0", "is met before a card is played"),
        ("Mapp", "Map"),
        ("commander", "the deck has no commander"),
    ],
)
def test_a_goal_that_is_no_goal_is_refused(bind, want, message):
    with pytest.raises(InputError, match=message):
        bind(TRON | {"Map": 4, "blank": 44}, KillTurn, OWN, want=want)


@pytest.mark.parametrize(("user", "is_cast"), [("Elf", False), ("Monk", True), ("Angler", True)])
def test_an_answer_is_weighed_only_where_another_card_gains_by_it(bind, user, is_cast):
    own = OWN | {"Answer": card("Instant", "{R/G}", "Destroy target creature.")}
    counts = {"Shock land": 3, user: 1, "Answer": 2, "Ring": 1, "blank": 20}
    objective, deck = bind(counts, KillTurn, own, turns=3)
    opening = objective.opening._replace(hand=[0, 0, 0, 1, 2, 2, 3])
    assert ("Answer" in " ".join(objective.replay(deck, 0, 0, opening)[1:])) == is_cast
