"""`on-curve` on cards that do things: limited mana, card flow, real costs and life."""

import math

import numpy as np
import pytest

from deckopt.objectives.real.game_log import log_lines
from deckopt.objectives.real.on_curve.sources import sources_needed
from deckopt.sim.real.on_curve.state import DELAYS, LIFE, WORTH_CAST
from tests.objectives.real.exact import hands
from tests.objectives.real.test_on_curve import GAMES, most_lost_and_mean_gained, near

TRON = dict.fromkeys(["Urza's Mine", "Urza's Power Plant", "Urza's Tower"], 4)


def on_turn(chances, deck, cost, turn, games=5000, **options):
    return chances(deck, "spell", games, own={"spell": {"cost": cost, "turn": turn}}, **options)[0]


@pytest.mark.parametrize(
    ("lands", "spell", "given_lands"),
    [
        ({"Starting Town": 24}, "Shock", 1),
        ({"Starting Town": 24}, "{4}", 0),
        ({"Dark Fortress": 24}, "Shock", 1),
        ({"Dark Fortress": 24}, "Dreadbore", 0),
        ({"Dryad Arbor": 24}, "Llanowar Elves", 0),
        ({"Aether Hub": 24}, "{1}{U}{U}{U}", 1),
        ({"Cavern of Souls": 24, "Savannah Lions": 20}, "Goblin Guide", 1),
        ({"Cavern of Souls": 24}, "Shock", 0),
        ({"Mountain": 24}, "Questing Druid", 1),
        ({"Forest": 24}, "Questing Druid", 1),
    ],
)
def test_cases_with_one_right_answer(chances, lands, spell, given_lands):
    assert chances(lands, spell, games=3000)[1] == given_lands


@pytest.mark.parametrize(
    ("deck", "cost", "turn", "is_possible"),
    [
        ({"Dark Fortress": 23, "Wastes": 1}, "{B}{R}{B}", 4, True),
        ({"Forest": 24, "Abundant Growth": 4}, "{1}{W}", 2, True),
        ({"Forest": 24, "Abundant Growth": 4}, "{2}{W}", 2, False),
        ({"Forest": 24, "Chromatic Star": 1}, "{W}", 2, True),
        ({"Forest": 24, "Chromatic Star": 1}, "{W}{W}", 5, False),
        ({"Forest": 24, "Prosperous Innkeeper": 1}, "{U}", 3, True),
        ({"Forest": 24, "Prosperous Innkeeper": 1}, "{U}{U}", 5, False),
        ({"Swamp": 24, "Dark Ritual": 1}, "{B}{B}{B}", 1, True),
        ({"Swamp": 24, "Dark Ritual": 1}, "{5}", 2, False),
        ({"Swamp": 24, "Lotus Petal": 1}, "{1}{W}", 1, True),
        ({"Forest": 24, "Explore": 4}, "{4}", 3, True),
        ({"Mountain": 24, "Ruby Medallion": 1}, "{3}{R}", 3, True),
        ({"Mountain": 24, "Ruby Medallion": 1}, "{4}", 3, False),
        ({"Mountain": 24, "Ruby Medallion": 1}, "{R}{R}{R}{R}", 3, False),
        ({"City of Traitors": 24}, "{4}", 2, True),
        ({"City of Traitors": 24}, "{5}", 5, False),
    ],
)
def test_what_can_and_cannot_be_done_by_a_turn(chances, deck, cost, turn, is_possible):
    assert (on_turn(chances, deck, cost, turn) > 0) == is_possible


@pytest.mark.parametrize(("maps", "exact"), [(0, 0.095741), (4, 0.209677)])
def test_tron_on_turn_three_is_the_best_play(chances, maps, exact):
    deck = TRON | {"Forest": 7, "Expedition Map": maps}
    assert on_turn(chances, deck, 7, 3, GAMES, mulligan="none") == near(exact)


@pytest.mark.parametrize("forests", [16, 36])
def test_a_search_takes_the_missing_piece_before_a_colour(chances, forests):
    deck = TRON | {"Forest": forests, "Expedition Map": 8}
    green, plain = (on_turn(chances, deck, cost, 5, 20_000) for cost in ("{6}{G}", 7))
    assert plain > 0.5
    assert green == pytest.approx(plain, abs=0.02)


def test_a_search_takes_the_colour_for_a_spell_that_needs_no_more_mana(chances):
    deck = dict.fromkeys(TRON, 3) | {"Forest": 1, "Expedition Map": 7}
    assert on_turn(chances, deck, "{G}", 4, size=18) > 0.99


def test_the_only_copy_of_a_piece_stays_in_hand_after_a_mulligan(bind):
    own = {"spell": {"cost": "{6}{G}", "turn": 4}}
    objective, deck = bind(TRON | {"Forest": 28, "spell": 20}, own=own)
    openings = (objective.replay(deck, 0, game)[1] for game in range(400))
    kept = [line.split("keep ")[1].split("bottom") for line in openings if "bottom" in line]
    assert sum("Forest" in bottom for _, bottom in kept) > 10
    for hand, bottom in kept:
        assert not any(hand.count(piece) == bottom.count(piece) == 1 for piece in TRON)


def replays(objective, deck, games):
    """The lines of the deck's first spell in each game, from the opening hand on."""
    only_first = np.eye(len(objective.spells))[0]
    for number in range(games):
        game = objective.targets.new_game()
        game.log.is_on = True
        objective.targets.score(game, deck, 0, range(number, number + 1), only_first, np.zeros(1))
        yield log_lines(game.log, objective.names)


@pytest.mark.parametrize(
    ("cost", "other", "found"),
    [
        ("{2}{R}", "Plains", "Island"),
        ("{R}{R}", "Plains", "Mountain"),
        ("{R}{R}", "Steam Vents", "Steam Vents"),
    ],
)
def test_a_lone_fetch_land_casts_the_cantrip_if_the_spell_can_wait(bind, cost, other, found):
    lands = {"Scalding Tarn": 6, "Mountain": 1, "Island": 1, other: 1}
    objective, deck = bind({cost: 31, "Ponder": 20} | lands, mulligan="none")
    first_turns = {
        first_turn.split(";")[1].rstrip(".")
        for hand, first_turn, *_ in replays(objective, deck, 200)
        if [hand.count(land) for land in lands] == [1, 0, 0, 0] and "Ponder" in hand
    }
    assert first_turns == {f" find {found}"}


@pytest.mark.parametrize(("turn", "taken"), [(5, "Expedition Map"), (2, "Forest")])
def test_a_dig_takes_the_map_over_a_land_if_tron_can_still_come_in_time(bind, turn, taken):
    dig = "Look at the top five cards of your library. Put one of them into your hand and the rest "
    own = {
        "dig": {"cost": "{G}", "types": "Sorcery", "text": dig + "on the bottom of your library."},
        "spell": {"cost": "{G}{G}{G}{G}{G}{G}{G}", "turn": turn},
    }
    counts = {"spell": 8, "dig": 14, "Expedition Map": 14, "Forest": 21} | dict.fromkeys(TRON, 1)
    objective, deck = bind(counts, own=own)
    choices = {
        first_turn.split("take ")[1].split(";")[0]
        for hand, first_turn, *_ in replays(objective, deck, 200)
        if "take" in first_turn and "Urza" not in hand + first_turn and hand.count("Forest") >= 2
        if all(card in first_turn.split("take ")[1] for card in ("Forest", "Expedition Map"))
    }
    assert choices == {taken}


@pytest.mark.parametrize(("cost", "chance"), [("{W}", 1), ("{W}{W}", 0)])
def test_a_helper_cracks_only_the_star_that_it_needs(chances, cost, chance):
    deck = {"Wastes": 4, "Chromatic Star": 2, "Reach Through Mists": 1}
    assert on_turn(chances, deck, cost, 5, size=8, mulligan="none") == chance


def test_a_land_that_cannot_pay_for_the_spell_is_played_last(chances):
    eye = {"types": "Land", "instead": {"makes": "{2}", "only": "Eldrazi"}}
    own = {"Eye": eye, "spell": {"cost": 2}}
    found = chances({"Eye": 10, "Wastes": 14}, "spell", GAMES, own=own, mulligan="none")[0]
    assert found == near(sum(p for (wastes, _), p in hands((14, 46), 8) if wastes >= 2))


@pytest.mark.parametrize(
    ("cantrip", "seen"),
    [("Reach Through Mists", 2), ("Sleight of Hand", 3), ("Ponder", 3), ("Preordain", 4)],
)
def test_a_cantrip_sees_as_many_cards_as_it_should(chances, cantrip, seen):
    """With one Island and one cantrip in the deck, only the cantrip adds to turn two's draw."""
    found = on_turn(
        chances, {"Island": 1, "Wastes": 6, cantrip: 1}, "{C}", 2, 100_000, size=16, mulligan="none"
    )
    exact = 0.0
    for (islands, cantrips, wastes, _), chance in hands((1, 1, 6, 8), 7):
        looks = seen if islands and cantrips else 1
        exact += chance * (1 if wastes else 1 - math.comb(3, looks) / math.comb(9, looks))
    assert found == near(exact, 100_000)


def test_cheap_card_flow_counts_when_keeping(bind):
    def mulligans(helper, land="Island"):
        objective, deck = bind({land: 16, helper: 8, "Cancel": 36})
        return objective.targets.count(deck, 0, range(GAMES)).mulligans / GAMES

    def exact(enough):
        dealt = hands((16, 8, 36), 7)
        return sum(
            p
            for (lands, help, _), p in dealt
            if not (2 <= lands <= 5 or (lands == 1 and help >= enough))
        )

    assert mulligans("Lórien Revealed") == near(exact(1))
    assert mulligans("Ponder") == near(exact(1))
    assert mulligans("Reach Through Mists") == near(exact(2))
    assert mulligans("Ponder", "Mountain") == near(exact(9))


def castings(bind, counts):
    objective, _ = bind(counts)
    return dict(
        zip((objective.names[k] for k in objective.spells), objective.castings, strict=True)
    )


def test_a_spell_is_judged_as_its_deck_casts_it(bind):
    cantrips = dict.fromkeys(["Ponder", "Preordain", "Mental Note", "Lórien Revealed"], 5)
    blue = castings(
        bind, {"Island": 16, "Tolarian Terror": 8, "Force of Will": 4, "Cancel": 12} | cantrips
    )
    assert (blue["Tolarian Terror"].turn, blue["Force of Will"].costs) == (4, ("{0}",))
    assert {name for name in blue if blue[name].uncounted} == {"Lórien Revealed"}
    lands = {"Arid Mesa": 12, "Indatha Triome": 2, "Steam Vents": 4}
    zoo = castings(bind, lands | {"Scion of Draco": 4, "Leyline Binding": 4, "Shock": 34})
    assert (zoo["Scion of Draco"].turn, zoo["Leyline Binding"].turn) == (2, 2)
    red = castings(
        bind, {"Mountain": 24, "Force of Will": 4, "Tolarian Terror": 4, "Goblin Guide": 28}
    )
    assert (red["Force of Will"].turn, red["Tolarian Terror"].turn > 5) == (5, True)


def test_a_spell_that_the_deck_ramps_to_is_due_sooner(bind):
    ramp = castings(bind, {"Forest": 24, "Llanowar Elves": 16, "Rampant Growth": 16, "{6}": 4})
    plain = castings(bind, {"Forest": 24, "{1}": 32, "{6}": 4})
    assert (ramp["{6}"].turn, plain["{6}"].turn) == (4, 6)


def test_only_a_plan_and_never_a_missing_colour_leaves_a_spell_uncounted(bind):
    deck = {"Swamp": 24, "Pelakka Wurm": 4, "Street Wraith": 4, "Thoughtseize": 24}
    plain, cheating = (castings(bind, deck | {name: 4}) for name in ("Sheoldred", "Zombify"))
    assert (plain["Pelakka Wurm"].uncounted, plain["Street Wraith"].uncounted) == ("", "cycled")
    assert cheating["Pelakka Wurm"].uncounted == "cheated in"


def test_domain_and_free_spells_need_their_lands(bind, chances):
    both = sum(p for (a, b, _), p in hands((8, 8, 44), 8) if a and b)
    first = sum(p for (a, b, _), p in hands((8, 8, 44), 7) if not a) * 8 / 53
    first -= sum(p for (a, b, _), p in hands((8, 8, 44), 7) if not a and not b) * 8 / 53
    lands = {"Indatha Triome": 8, "Steam Vents": 8}
    # The Triome must be there on turn one, since it enters tapped.
    assert chances(lands, "Scion of Draco", GAMES, mulligan="none")[0] == near(both - first)
    two = sum(p for (mountains, _), p in hands((12, 48), 8) if mountains >= 2)
    found = chances({"Mountain": 12, "Island": 12}, "Fireblast", GAMES, mulligan="none")[0]
    assert found == near(two)


@pytest.mark.parametrize(
    ("land", "spell", "life", "delays", "spent"),
    [
        ("Swamp", "{B}", 0, 0, [1, 2, 1, 0]),
        ("Mana Confluence", "{B}", 4, 0, [1, 2, 1, 0]),
        ("Sulfurous Springs", "{1}", 0, 0, [1, 2, 1, 0]),
        ("Sulfurous Springs", "{2}{B}", 2, 0, [0, 0, 3, 3]),
        ("Blood Crypt", "{B}", 4, 0, [1, 2, 1, 0]),
        ("Blood Crypt", "{2}{B}", 2, 0, [0, 0, 3, 3]),
        ("Rakdos Guildgate", "{2}{B}", 0, 1, [0, 0, 0, 3]),
        ("Blackcleave Cliffs", "{1}{B}", 0, 1, [0, 2, 2, 2]),
        ("Aether Hub", "{B}", 0, 0, [1, 1, 1, 1]),
    ],
)
def test_life_is_paid_only_where_a_spell_needs_it(bind, land, spell, life, delays, spent):
    """Four commanders are always in hand, so a deck of one land always plays the same game."""
    spells = {f"spell {n}": {"cost": spell} for n in range(4)}
    objective, deck = bind({land: 20}, commanders=spells, mulligan="none", players=2)
    facts = objective.targets.play_hands(deck, 0, range(1), turns=4)
    assert (facts[LIFE], facts[DELAYS], facts[WORTH_CAST:].tolist()) == (life, delays, spent)


def test_prices_come_off_the_score(bind):
    deck = {"Mana Confluence": 12, "Rakdos Guildgate": 12, "Dreadbore": 36}
    free, counts = bind(deck)
    priced, _ = bind(deck, life_price=1, tapped_price=2)
    games = range(5000)
    plain, less = (each.sample(counts[None], 0, games)[0] for each in (free, priced))
    facts = free.targets.play_hands(counts, 0, games)
    due = (facts[LIFE] + 2 * facts[DELAYS]) / 100
    # A game that scores nothing has nothing to pay with.
    assert 0.8 * due < (plain - less).sum() <= due
    assert less.min() == 0


@pytest.mark.parametrize(
    "more",
    [
        {"Ponder": 3, "Preordain": 3, "Lórien Revealed": 2, "Street Wraith": 2, "Fireblast": 2},
        {"Aether Hub": 2, "City of Traitors": 2, "Starting Town": 3, "Dark Fortress": 2},
        {"Lotus Petal": 2, "Dark Ritual": 2, "Chromatic Star": 2, "Explore": 2, "Forest": 3},
    ],
)
def test_shortcuts_lose_nothing_that_playing_would_win(bind, more):
    lands = {"Island": 6, "Mountain": 4, "Swamp": 3, "Scalding Tarn": 3, "Blood Crypt": 2}
    costs = dict.fromkeys(["{R}", "{U}{U}", "{1}{U}{R}", "{2}{B}{B}", "{4}{U}"], 6)
    objective, deck = bind(lands | more | costs)
    assert most_lost_and_mean_gained(objective, deck) == (0, 0)


@pytest.mark.parametrize("cantrip", ["Preordain", "Ponder"])
def test_shortcuts_are_exact_with_cantrips_and_tapped_lands(bind, cantrip):
    lands = {"Island": 8, "Tranquil Cove": 7, "Seachrome Coast": 2, "Evolving Wilds": 3}
    objective, deck = bind(lands | {cantrip: 10, "{U}{U}": 10, "{1}{W}{U}": 10, "{3}{U}": 10})
    assert most_lost_and_mean_gained(objective, deck) == (0, 0)


@pytest.mark.parametrize(
    ("symbols", "turn", "karstens"), [(1, 1, 14), (2, 2, 21), (2, 3, 18), (2, 4, 16)]
)
def test_the_sources_needed_are_karstens(symbols, turn, karstens):
    assert sources_needed(symbols, turn, 25, 60, False) == pytest.approx(karstens, abs=1)
