import numpy as np
import pytest

import deckopt
from deckopt.objectives.real.pool.objective import PoolValue
from deckopt.objectives.real.pool.worth import FITTED
from deckopt.sim.mulligans import land_chances
from deckopt.testing import check_objective
from tests.objectives.real.pool_twin import rescore

CYCLES = {"lands": "Plains", "play": 0, "hand": 1, "pay": "{2}"}
OWN = {
    "Cycler": {"cost": "{4}{W}{W}", "finds": CYCLES},
    "Scout": {"cost": "{1}{G}", "finds": {"lands": "Basic", "play": 0, "hand": 1}},
    "Village": {"types": "Land", "makes": ["{W}", "{U}", "{G}"], "tapped": True},
}
LANDS = {"Plains": 4, "Island": 3, "Forest": 3, "Evolving Wilds": 2, "Tranquil Cove": 2}
LANDS |= {"Deserted Beach": 1, "Seachrome Coast": 1, "Scalding Tarn": 1}
SPELLS = {"Llanowar Elves": 2, "Rampant Growth": 2, "Azorius Signet": 1, "Cycler": 2, "Scout": 2}
SPELLS |= {"Meddling Mage": 3, "Kitchen Finks": 2, "Spectral Procession": 2, "Cancel": 3}
SPELLS |= {"Savannah Lions": 3, "Shatterskull Smashing": 1}


def mean(objective, deck, games=20_000):
    return objective.sample_sums(deck[None], 0, range(games)).sum() / games


@pytest.mark.parametrize("options", [{}, {"mulligan": "paris", "smoothing": "arena", "turns": 10}])
def test_each_game_agrees_with_the_plain_twin(bind, options):
    objective, deck = bind(LANDS | SPELLS, PoolValue, OWN, **options)
    replays = [objective.replay(deck, 3, game) for game in range(60)]
    price = 16 * FITTED.splash  # Elves 2 * 4, Smashing 4, Growth 2 and Scout 2.
    expected = [rescore(objective, lines) - price for lines in replays]
    assert objective.sample(deck[None], 3, range(60))[0] == pytest.approx(expected)
    for move in "cycle Cycler", "play Shatterskull", "mulligan", "cast Spectral", "find Forest":
        assert move in str(replays) or (options and move == "mulligan")


@pytest.mark.parametrize(
    ("third", "weight"),
    [
        ({"cost": "{4}{R}", "types": "Creature"}, 1),
        ({"cost": "{R}", "types": "Instant"}, 1),
        ({"cost": "{R}", "types": "Creature"}, 4),
        ({"cost": "{3}{R}{R}", "types": "Creature"}, 4),
        ({"cost": "{3}{U}{R}", "types": "Creature"}, 2),
        ({"cost": "{1}{U/R}", "types": "Creature"}, 0),
    ],
)
def test_a_splash_has_a_price_even_with_perfect_mana(bind, monkeypatch, third, weight):
    own = {"Third": third, "City": {"types": "Land", "makes": "{W/U/R}"}}
    counts = {"City": 17, "{1}{W}": 11, "{2}{U}": 10, "Third": 2}
    objective, deck = bind(counts, PoolValue, own)
    priced = objective.sample_sums(deck[None], 0, range(5, 205)).sum() / 200
    monkeypatch.setattr(PoolValue, "constants", FITTED._replace(splash=0))
    free = objective.sample_sums(deck[None], 0, range(5, 205)).sum() / 200
    assert free - priced == pytest.approx(2 * weight * FITTED.splash)


@pytest.mark.parametrize(
    ("cost", "shift"),
    [
        *((cost, -1) for cost in ("{3}", "{2}{C}")),
        *((cost, 0) for cost in ("1WW", "{2}{W/U}", "1W{W/U}", "{3}{B/P}", "{2/W}{2/B}{2/G}")),
        *((cost, 1) for cost in ("1WU", "WUB")),
    ],
)
def test_a_gold_card_is_rated_up_and_a_colourless_one_down(bind, cost, shift):
    own = {"Rated": {"cost": cost, "rating": 0}, "Unrated": {"cost": cost}}
    objective, _ = bind(dict.fromkeys(own, 4) | {"Plains": 32}, PoolValue, own)
    deviations = np.log(np.array(objective.worths[:2]) / 3) / FITTED.slope
    assert deviations == pytest.approx([FITTED.gold * shift, -1])


def test_with_no_ratings_a_colourless_spell_is_worth_less(bind):
    own = {"Trinket": {"cost": "{3}"}, "Trick": {"cost": "{2}{W}"}}
    objective, _ = bind(dict.fromkeys(own, 4) | {"Plains": 32}, PoolValue, own)
    assert objective.worths[0] < objective.worths[1]


def test_a_free_mulligan_helps(bind):
    counts = {"Forest": 12, "{1}{G}": 28}
    assert mean(*bind(counts, PoolValue, free_mulligan=True)) > mean(*bind(counts, PoolValue))


@pytest.mark.parametrize("smoothing", ["none", "arena"])
def test_two_turns_have_the_exact_value(bind, smoothing):
    options = {"turns": 2, "start": "play", "mulligan": "none", "smoothing": smoothing}
    objective, deck = bind({"Forest": 17, "{1}{G}": 23}, PoolValue, **options)
    chance = sum(
        first * second
        for dealt, first in enumerate(land_chances(7, 17, 40, smoothing))
        for drawn, second in enumerate(land_chances(1, 17 - dealt, 33))
        if dealt and 2 <= dealt + drawn < 8
    )
    worth = objective.discount * objective.worths[1]
    error = worth * (chance * (1 - chance) / 100_000) ** 0.5
    assert mean(objective, deck, 100_000) == pytest.approx(worth * chance, abs=4 * error + 1e-3)


def test_a_choice_of_colour_goes_to_what_the_hand_lacks(bind):
    seven = {"Village": 1, "Plains": 1, "Meddling Mage": 5}
    objective, deck = bind(seven, PoolValue, OWN, turns=2, mulligan="none")
    assert all("cast Meddling Mage" in objective.replay(deck, 0, game)[2] for game in range(20))


def test_mana_has_its_price(bind):
    def score(lands, spells):
        return mean(*bind(lands | spells, PoolValue))

    two, gold = {"{1}{W}": 12, "{2}{U}": 11}, {"{W}{U}": 12, "{W}{U}{U}": 11}
    basics = {"Plains": 9, "Island": 8}
    assert score({"Tundra": 17}, two) > score(basics, two) > score(basics, gold)
    assert score(basics, two) > score({"Plains": 15, "Island": 2}, two)
    assert score({"Tundra": 17}, two) > score({"Tranquil Cove": 17}, two)


def study(**changes):
    """Blue and green are good, and red has one bomb."""
    cards = {
        name: {"types": f"Basic Land {name}", "count": [0, 40]}
        for name in ("Plains", "Island", "Swamp", "Mountain", "Forest")
    }
    for colour, rating in zip("WUBRG", (-0.5, 0.5, -0.2, -1, 0.6), strict=True):
        for cost in 2, 3, 4, 5:
            text = f"{{{cost - 1}}}{{{colour}}}"
            cards[f"{colour}{cost}"] = {"cost": text, "rating": rating, "count": [0, 3]}
    table = {"deck": {"size": 40, "cards": cards}, "objective": {"name": "pool-value"}}
    return table | changes


def colours(deck):
    return {name[0] for name, count in deck.items() if count and len(name) == 2}


def test_it_keeps_the_contract():
    check_objective(study())


@pytest.mark.parametrize("searcher", ["race", "hill-climb"])
def test_searchers_start_from_the_colour_pairs(searcher):
    best = deckopt.run(study(), searcher=searcher, games=60_000, top=1).best
    assert colours(best.deck) == {"U", "G"}


def test_a_splash_beside_a_fetch_land_gets_a_basic_to_find(bind):
    own = {"Bomb": {"cost": "{4}{B}"}}
    counts = {"{1}{G}{G}": 12, "{1}{U}{U}": 10, "Bomb": 1, "Evolving Wilds": 2}
    objective, _ = bind(counts | dict.fromkeys(("Forest", "Island", "Swamp"), 17), PoolValue, own)
    deck = [*counts.values()][:3] + [0] * 4
    objective.pool.size = 40
    objective.pool.add_lands(deck, "UGB")
    assert deck[3:] == [2, 7, 7, 1]


def test_a_study_can_name_a_file_of_ratings(tmp_path):
    table = study()
    grades = {"W": "A", "B": "A-", "U": "D", "R": "D", "G": "C"}
    spells = [name for name, card in table["deck"]["cards"].items() if card.pop("rating", None)]
    (path := tmp_path / "grades.txt").write_text("".join(f"{n}: {grades[n[0]]}\n" for n in spells))
    found = deckopt.run(table, games=60_000, top=1, settings={"objective.ratings": str(path)})
    assert colours(found.best.deck) == {"W", "B"}


def test_a_study_names_the_cards_that_have_no_rating():
    table = study()
    del table["deck"]["cards"]["W2"]["rating"]
    notes = deckopt.run(table, games=5000, top=1).notes
    assert any("no rating" in note and note.endswith(": W2.") for note in notes)


def test_a_rating_on_another_scale_is_refused():
    with pytest.raises(deckopt.InputError, match="standard deviations"):
        deckopt.run(study(), settings={"deck.cards.W2.rating": 55.4})


def test_a_swap_changes_few_games(bind):
    objective, deck = bind(LANDS | SPELLS, PoolValue, OWN)
    other = deck + np.array([(name == "Cancel") - (name == "Scout") for name in objective.cards])
    first, second = objective.sample(np.array([deck, other]), 0, range(2000))
    assert np.var(first - second) < 0.25 * np.var(first)
