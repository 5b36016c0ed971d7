import json

import numpy as np
import pytest

from deckopt.cards.ratings import read_ratings
from deckopt.errors import InputError

NAMES = ["Kirol, History Buff", "Séance", "Fire // Ice"]


@pytest.fixture
def read(tmp_path):
    def call(content, encoding="utf-8"):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / "ratings").write_bytes(text.encode(encoding))
        return read_ratings(tmp_path / "ratings")

    return call


def rows(key, values, **more):
    return [{"name": name, key: value, **more} for name, value in zip(NAMES, values, strict=True)]


@pytest.mark.parametrize(
    "content",
    [
        '\ufeff"Name","Color","ALSA","GP WR","GIH WR","IWD"\r\n'
        '"Kirol, History Buff","B","2.1","50%","60.0%","1pp"\r\n'
        '"Séance","B","3.5","59%","55.0%","-2pp"\r\n"Fire","W","9","58%","50.0%","3pp"\r\n',
        "Name;Rarity;Note\nKirol, History Buff;C;4,5\nSeance;C;3,5\nFire // Ice;U;2,5\n;;\n",
        "My list\n\nRank\tCard Name\tGrade\n3\tKirol, History Buff\tB\n2\tSÉANCE\tB−\n1\tFire\tC+",
        "| Card | Tier |\n|---|---|\n| Kirol, History Buff | a |\n| Séance | b |\n| Fire | c |\n",
        '#,Name\n1,"Kirol, History Buff"\n2,Séance\n3,Fire\n',
        "Kirol, History Buff,4.5\nSéance,3\nFire/Ice,1.5\n",
        '"Kirol, History Buff","A"\n"Séance","B"\n"Fire","C"\n',
        "# Mine\nKirol, History Buff: 4/5\nSéance 3/5\nFire\t2/5\n",
        "# Mine\n[Commons]\nKirol, History Buff 4\nSéance 3\nFire 2\n",
        "Kirol, History Buff 1\nSéance 0\nFire -1\n",
        "Name,Tier\nKirol, History Buff,1\nSéance,2\nFire,3\n",
        "Name;Average Pick\nKirol, History Buff;1.5\nSéance;2.5\nFire;3.5\n",
        "No.;Name;Color Identity\n1;Kirol, History Buff;C\n2;Séance;B\n3;Fire;B\n",
        "Name;Ranking\nKirol, History Buff;A\nSéance;B\nFire;C\n",
        "Name;Grade\nKirol, History Buff;B (bomb)\nSéance;B\u2013\nFire;C+ (filler)\n",
        "Name;Rating\nKirol, History Buff;4.0 - 4.5\nSéance;3.0-3.5\nFire;2\n",
        "Kirol, History Buff,R,4.5\nSéance,U,3\nFire,M,1.5\n",
        "Name;Rating\nKirol, History Buff;4\nSéance;3\nFire;2\nTotal;9\nAverage:;3\n;9\n",
        "Kirol, History Buff 4\nSéance 3\nFire 2\nTOTAL 9\n",
        "Name|Rating\nKirol, History&nbsp;Buff|\uff14.\uff15\nS&eacute;ance|3.5\nFire|2.5\n",
        "Kirol, History Buff \uff14\nSÃ©ance 3\nFire 2\n",
        {"cards": rows("rating", [3, 2, 1])},
        f"```json\n{json.dumps(rows('rating', [3, 2, 1]))}\n```\n",
        f"# Mine\n\n// 2026\n{json.dumps(rows('rating', [3, 2, 1]), indent=2)}",
        "```\nName;Rating\nKirol, History Buff;3\nSéance;2\nFire;1\n```",
        {"_source": "A reviewer, 2026", "Kirol, History Buff": "A+", "Séance": "A", "Fire": "A-"},
        {name: {"rating": 3 - place} for place, name in enumerate(NAMES)},
        rows("ever_drawn_win_rate", [0.6, 0.55, 0.5], win_rate=0.5),
        {"data": rows("ever_drawn_win_rate", [0.6, 0.55, 0.5])},
    ],
)
def test_every_layout_gives_the_same_ratings(read, content):
    assert list(read(content).of(NAMES).values()) == pytest.approx([1.225, 0, -1.225])


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_spreadsheet_s_encodings(read, encoding):
    assert read("Name\tRating\r\nSéance\t4\r\nOpt\t2\r\n", encoding).of(["Séance"]) == {"Séance": 1}


def test_few_games_count_for_little(read):
    random = np.random.default_rng(0)
    truth, games = random.normal(0.55, 0.035, 600), np.tile([30, 300, 30_000], 200)
    rates = random.binomial(games, truth) / games
    body = "".join(f'Card {k},"{games[k]:,}",{rates[k]:.1%}\n' for k in range(600))
    scores = read(f"Name,# GIH,GIH WR\n{body}").of([f"Card {k}" for k in range(600)])
    found, true = np.array([*scores.values()]), (truth - 0.55) / 0.035
    for group in range(3):  # Calibrated: whatever the games, the truth is on average the rating.
        assert np.polyfit(found[group::3], true[group::3], 1)[0] == pytest.approx(1, abs=0.35)
    assert found[0::3].std() < 0.5 < 0.9 < found[2::3].std()


@pytest.mark.parametrize("games", ["1,200", "1.200", "1 200", "1.200E+03", "1200.0", "1.2k"])
def test_a_spreadsheet_may_spell_the_games_in_its_own_way(read, games):
    table = "Name;# GIH;GIH WR\nOpt;{};60,5%\nShock;9000;55%\nDuress;9000;50%\n"
    assert read(table.format(games)).scores == read(table.format(1200)).scores


def test_a_card_that_few_decks_want_rates_lower(read):
    ratings = read(
        "Name,# GP,% GP,GIH WR\nStaple,9000,90%,58%\nOddity,9000,20%,58%\nDud,9000,50%,50%\n"
    )
    staple, oddity, dud = ratings.of(["Staple", "Oddity", "Dud"]).values()
    assert staple > oddity > dud
    assert "played" in ratings.basis


def test_a_blank_is_no_rating_and_no_other_set(read):
    ratings = read("Name,GIH WR\nOpt,\nShock,\nDuress,\nSéance,50%\nFire,60%\n")
    assert ratings.of(["Opt", "Shock", "Duress", "Séance", "Forest"]) == {"Séance": -1}


def test_a_blank_win_rate_is_filled_from_the_next(read):
    ratings = read("Name,GP WR,GIH WR\nRare,60%,\nOpt,50%,60%\nShock,50%,50%\nFire,60%,55%\n")
    assert ratings.of(["Rare", "Opt", "Fire"]) == {"Rare": 1, "Opt": 1.225, "Fire": 0}
    assert ratings.basis == '"GIH WR", or else "GP WR"'


def test_a_win_rate_that_few_cards_have_is_passed_over(read):
    ratings = read("Name,GP WR,GIH WR\nRare,60%,\nOpt,50%,60%\nShock,50%,\nFire,60%,\n")
    assert (ratings.of(["Rare", "Opt"]), ratings.basis) == ({"Rare": 1, "Opt": -1}, '"GP WR"')


def test_ratings_for_another_set_are_refused(read):
    with pytest.raises(
        InputError, match=r'only 1 of the pool\'s 3 cards: it lacks "Opt".*other set'
    ):
        read(rows("rating", [1, 2, 3])).of(["Opt", "Shock", "Séance"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Name,Color,Rarity,# GIH\nOpt,B,C,500\nShock,B,C,900\n", "no column of win rates"),
        ("Name,GIH WR\nOpt,\n", "no column of win rates"),
        ("Name,Ann,Bob\nOpt,1,2\nShock,3,4\n", 'several columns .*"Ann", "Bob"'),
        ("4 Opt\n4 Shock\n", "no card names with ratings"),
        ("", "no card names with ratings"),
        ("Name,Rating\n", "no card names with ratings"),
        ("[1, 2]", "no card names with ratings"),
        ('[{"name": "Opt", ', "not valid JSON"),
        ('# Mine\n```json\n[{"name": "Opt" 3}]\n```', "not valid JSON .*line 3"),
    ],
)
def test_a_file_with_no_usable_column_is_explained(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
