import json
import re
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest

import deckopt
from deckopt.cards.card import BASIC_TYPES
from deckopt.cards.effects.behaviour import described
from deckopt.cards.load import load_decklist
from deckopt.decklists.build import budget, most_lands

EXAMPLES = Path(__file__).parents[2] / "examples"
POOL, CARDS = EXAMPLES / "pool.txt", EXAMPLES / "cards.jsonl"
FILES = {"ratings": EXAMPLES / "ratings.csv", "cards": CARDS}
FLAGS = "--ratings", FILES["ratings"], "--cards", CARDS, "--games", "40k"


@pytest.fixture(scope="module")
def listed():
    return load_decklist(POOL, CARDS)


@pytest.fixture(scope="module")
def counts(listed):
    everything = Counter(listed.main) + Counter(listed.sideboard)
    return {name: count for name, count in everything.items() if name not in BASIC_TYPES}


def quickly(pool, **options):
    return deckopt.build(pool, **FILES | {"games": 40_000, "top": 1} | options)


def test_the_builds_of_a_draft(listed, counts, tmp_path):
    result = deckopt.build(POOL, **FILES)
    first, *_ = builds = [build for build in result.builds if not build.baseline]
    assert (first.colours, first.splash, first.verdict, len(builds)) == ("UG", "", "best", 3)
    assert sum(first.lands.values()) in (16, 17)
    assert {"Frost Titan", "Control Magic", "Simic Guildgate"} <= first.deck.keys()
    assert not {"Krosan Grip", "Negate", "Orzhov Guildgate"} & first.deck.keys()
    for build in builds:
        assert sum(build.deck.values()) == 40
        assert (Counter(build.deck) - Counter(counts)).keys() <= BASIC_TYPES.keys()
        assert sum(map(Counter, build.spells.values()), Counter(build.lands)) == build.deck
    for one, other in combinations(builds, 2):
        assert (Counter(one.deck) - Counter(other.deck)).total() >= 6
    (own,) = (build for build in result.builds if build.baseline)
    assert (own.deck, own.verdict) == (listed.main, "worse")
    assert result.results[0].confirmation_games < budget(len(counts) + 5) / 6

    splash, lands, calls, curve = result.results[0].tables
    assert "splash" in splash.title
    assert {16, 17} <= {row[0] for row in lands.rows} | {sum(first.lands.values())}
    for *_, change, margin in [*splash.rows, *lands.rows, *calls.rows]:
        assert change < 2 * margin + 0.002  # The search missed nothing that matters.
    assert sum(curve.rows[0][1:]) == sum(curve.rows[1][1:]) == 40 - sum(first.lands.values())

    result.export(tmp_path / "arena.txt")
    again = load_decklist(tmp_path / "arena.txt", CARDS)
    assert again.main == first.deck
    assert again.sideboard == Counter(counts) - Counter(first.deck)
    assert result.to_frame().groupby("rank")["copies"].sum().tolist() == [40] * 4
    assert deckopt.load_run(result.run).builds == result.builds


def test_the_command_and_its_stored_run(cli, tmp_path):
    found = json.loads(cli("build", POOL, *FLAGS, "--smoothing", "arena", "--json").stdout)
    assert found["format"] == 1
    assert found["builds"][0].keys() >= {"colours", "deck", "score", "verdict"}
    assert found["results"][0]["objective"]["options"]["smoothing"] == "arena"
    report = cli("report", "last", "--export", tmp_path / "a.txt", "--export", tmp_path / "a.html")
    assert "Build 1: Blue-Green" in report.stdout
    assert "your deck" in report.stdout
    assert "The colour-pair search scored" in " ".join(report.stdout.split())
    assert (tmp_path / "a.txt").read_text() == found["builds"][0]["decklist"]


def test_counts_and_pasted_text_give_the_same_builds(counts):
    text = "".join(f"{count} {name}\r\n" for name, count in counts.items())
    by_counts, by_text = quickly(counts), quickly(text, workers=1)
    assert by_counts.builds == by_text.builds
    assert not any(build.baseline for build in by_text.builds)
    assert not any("size" in note for note in by_text.notes)


def test_one_pair_of_colours_gives_one_build(counts):
    (only,) = quickly(counts, colours="ug", top=3, lands=15).builds
    assert (only.colours, sum(only.lands.values())) == ("UG", 15)


@pytest.mark.parametrize("lands", [15, 16, 18])
def test_any_number_of_lands_gives_the_best_colours(counts, lands):
    result = quickly(counts, lands=lands)
    (only,) = result.builds
    assert (only.colours, sum(only.lands.values())) == ("UG", lands)
    (splash,) = (table for table in result.results[0].tables if "splash" in table.title)
    coming, going = (basics_in(cell) for cell in splash.rows[0][:2])
    assert coming == going > 0


def basics_in(cell):
    entries = (re.fullmatch(r"(\d+ )?(.*)", entry) for entry in cell.split("; "))
    return sum(int(e[1] or 1) for e in entries if e[2] in BASIC_TYPES or "Guildgate" in e[2])


def test_a_pool_that_is_short_of_spells_gets_more_lands():
    (only,) = quickly({"Thragtusk": 10, "Man-o'-War": 11}).builds
    assert (only.creatures, sum(only.lands.values())) == (21, 19)


def test_locks_and_colours_steer_it():
    lock = ["duress", "1 Fatal Push", "0 Thragtusk"]
    result = quickly(POOL, lock=lock, colours="black-green")
    first, own = result.builds
    assert first.colours == "BG"
    assert [first.deck.get(name) for name in ("Duress", "Fatal Push", "Thragtusk")] == [1, 1, None]
    assert own.baseline
    assert "Your deck does not keep to --lock" in " ".join(result.notes)


def test_a_deck_of_41_is_told_why_it_comes_last():
    notes = quickly(POOL.read_text().replace("Deck\n", "Deck\n1 Forest\n", 1)).notes
    assert "Your deck has 41 cards, not 40, so it comes last whatever it scores." in notes


def test_what_is_assumed_of_cards_without_a_rating_is_said(counts):
    assert "mana and curve alone" in " ".join(quickly(counts, ratings=None).notes)
    notes = quickly(counts | {"Wurmcoil Engine": 1}).notes
    assert any("no rating" in note and note.endswith(": Wurmcoil Engine.") for note in notes)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--colours", "W"], "2 spells for the colours W, which is too few"),
        (["--colours", "pink"], "letters of WUBRG"),
        (["--colours", "UG", "--lock", "Duress"], "a colour that --colours lacks"),
        (["--lock", "Thragtusc"], 'Did you mean "Thragtusk"?'),
        (["--lock", "Krosan Grpi"], 'Did you mean "Krosan Grip"?'),
        (["--lock", "3 Fatal Push"], "more than the pool has"),
        (["--lands", "many"], "such as 15-18"),
        (["--lands", "41..45"], "to 40 lands"),
        (["--lock", "Forest"], "how many of a basic land"),
        (["--set", "objective.name=on-curve"], "by pool-value"),
    ],
)
def test_mistakes_are_explained(cli, arguments, message):
    done = cli("build", POOL, *FLAGS, *arguments)
    assert done.returncode == 2
    assert message in done.stderr


def test_a_pool_too_small_for_a_deck_is_refused():
    with pytest.raises(deckopt.InputError, match="4 spells, which is too few"):
        quickly({"Thragtusk": 4, "Forest": 40})


@pytest.mark.parametrize(("copies", "lands"), [(12, 17), (11, 18), (8, 18), (7, 19)])
def test_a_short_pool_takes_a_third_colour_before_a_nineteenth_land(copies, lands):
    assert most_lands([(described("", {"cost": colour}), copies) for colour in "WUBRG"]) == lands
