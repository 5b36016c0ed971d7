import json
import pickle
import re
import runpy
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest

from deckopt.errors import InputError
from deckopt.objectives.game.objective import AnyGame
from deckopt.objectives.objective import Setup
from tests import manual
from tests.objectives.game.helpers import bound, exact

HEAD = """\
import random
from deckopt.game import rules

@rules(cards=["hit", "miss"], hand=2, state={"mana": 0})
def mine(game, bonus=1.0):
"""
DECK = np.array([[4, 6]])


@pytest.fixture
def own(tmp_path):
    def make(body, head=HEAD, name="game", **options):
        (tmp_path / "my game.py").write_text(head + textwrap.indent(body, "    ") + "\n")
        options = {"game": "my game.py:mine", **options}
        return bound(name, ("hit", "miss"), 10, tmp_path, **options)

    return make


MISTAKES = [
    ('return game.end(game.hand["hti"])', 6, 'no card "hti". Did you mean "hit"'),
    ("game.mama += 1", 6, 'no state or method "mama". Did you mean "mana"'),
    ("return game.drw(1)", 6, 'Did you mean "draw"'),
    ("return game.end(bonsu)", 6, '"bonsu" is not defined. Did you mean "bonus"'),
    ("return game.draw(9)", 6, "cannot draw 9 from a library of 8"),
    ("return game.draw(-1)", 6, "cannot draw -1"),
    ("return game.draw(1.5)", 6, "cannot draw 1.5"),
    ('game.play("hit")\nreturn game.win()', 6, 'cannot move 1 "hit" from game.hand, which has 0'),
    ('game.discard("hit", -1)\nreturn game.win()', 6, "cannot move -1"),
    ('game.hand["hit"] -= 1\nreturn game.win()', 6, "counts cannot be set"),
    ('x = 1\nreturn game.end(x / game.hand["hit"])', 7, "division by zero"),
    ('return game.end([1, 2][game.hand["miss"]])', 6, "index out of range"),
    ('game.mana = game.hand["hit"] / 2\nreturn game.win()', 6, "holds whole numbers, not 0.5"),
    ('if "hit" in game.hand:\n    return game.win()\nx = 1', 8, "must return game.draw"),
    ("return 3", 6, "must return game.draw"),
    ("game.draw(1)\nreturn game.win()", 7, "lacks its `return`"),
    ("while True:\n    pass", 6, "loop never ends"),
    ("x = 2\nwhile x:\n    x *= x", 8, "too large"),
    ("return mine.function(game)", 6, "cannot use recursion"),
    ("return game.end(random.random())", 6, r"cannot call random\(\)"),
    ("return game.end(random.randint(1, 6))", 6, r"cannot call randint\(\)"),
    ("print(1)", 6, "use game.say"),
    ("seen = []\nsame = seen\nseen.append(1)", 8, 'cannot change "seen"'),
    ("seen = [1]\nfor x in seen:\n    seen.append(1)", 8, 'cannot change "seen"'),
    ("random.__all__.append(1)", 6, r"cannot call append\(\)"),
    ("s = []\nwhile len(s) < 20:\n    s.append(1)", 7, "list grows beyond 12 items"),
    ("if game.mana and (x := 1):\n    pass\nreturn game.end(x)", 8, "x"),
    ("return game.end(len({game.mana, 0}))", 6, "value that changes"),
    ("return game.end({1: 2}.keys()[game.mana])", 6, "not subscriptable"),
    ("return game.end(min(None for _ in ([1] if game.mana else 2)))", 6, "is not iterable"),
    ('return game.end("win")', 6, "a score must be a number, not 'win'"),
    ('game.mana = "full"', 6, "game.mana must be a number"),
    ('return game.draw("hit")', 6, "count to draw must be a number"),
    ("game.hand = []", 6, "game.hand cannot be set"),
    ('return game.end(game.hand.count("hit"))', 6, r'no "count"; use zone\[card\]'),
    ("return game.end(len({c: 1 for c in game.hand}))", 6, "loop over game.cards"),
    ("try:\n    pass\nfinally:\n    pass", 6, "cannot use `try:`"),
    ("return game.win", 6, "must return game.draw"),
    ("return game.end(game.hand)", 6, "must be a number"),
    ("return game.end()", 6, "missing.*score"),
    ('return game.end(float("nan"))', 6, "finite number"),
    ('return game.end(game.choose("X", range(3), usual=5))', 6, "usual choice, 5, is not among"),
    ('if "hit" in game.hand:\n    x = 1\nreturn game.end(x)', 8, "x"),
    ('assert "hit" in game.hand, "no hit"\nreturn game.win()', 6, "no hit"),
    ('game.shuffle("hand")', 6, "'hand' is not a zone"),
    ("return game.win(", 6, "never closed"),
]


@pytest.mark.parametrize(("body", "line", "reason"), MISTAKES)
def test_mistakes_name_the_line_and_the_reason(own, body, line, reason):
    for score in (lambda game: game.exact(DECK), lambda game: game.sample(DECK, 0, range(200))):
        with pytest.raises(InputError, match=rf"my game\.py, line {line}: .*({reason})") as error:
            score(own(body))
        assert len(str(error.value).splitlines()) <= 4


@pytest.mark.parametrize(
    ("head", "options", "message"),
    [
        (HEAD, {"game": "my game.py"}, "Name the function"),
        (HEAD, {"game": "my game.py:mien"}, 'Did you mean "mine"'),
        (HEAD, {"game": "absent.py:mine"}, "Cannot read"),
        (HEAD, {"bonus": "big"}, "objective.bonus should be a valid number"),
        (HEAD, {"name": "turn-one-win"}, 'Use name = "game"'),
        (HEAD.replace("bonus=1.0", "bonus"), {}, "needs objective.bonus"),
        (HEAD.replace("game, bonus=1.0", ""), {}, "needs a first parameter"),
        (HEAD.replace("@rules", "# "), {}, "Put @rules"),
        (HEAD.replace("@rules(", "@rules  # "), {}, "line 4.*with brackets"),
        (HEAD.replace('"mana"', '"hand"'), {}, "line 4.*would hide game.hand"),
        (HEAD.replace("random", "no_such_module"), {}, "line 1: ModuleNotFoundError"),
        (HEAD.replace("import random", "raise SystemExit"), {}, "line 1: SystemExit"),
    ],
)
def test_games_that_cannot_be_loaded(own, head, options, message):
    with pytest.raises(InputError, match=message):
        own("return game.end(2)", head, **options)


def test_code_runs_only_when_allowed(tmp_path):
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    setup = Setup(("hit",), (9,), (9,), range(9, 10), folder=tmp_path)
    with pytest.raises(InputError, match="--allow-code"):
        AnyGame(game="mine.py:mine").bind(setup)
    assert not (tmp_path / "ran").exists()


def test_edits_take_effect_at_once(own, tmp_path):
    fingerprints = set()
    for inner, outer in [(1, 1), (2, 1), (2, 3)]:
        (tmp_path / "aide.py").write_text(
            f"K = {inner}\ndef worth(n):\n    return {inner} * K * n\n"
        )
        game = own(
            f'return game.end({outer} * aide.worth(game.hand["hit"]))', "import aide\n" + HEAD
        )
        assert exact(game, 4, 6) == pytest.approx(0.8 * inner**2 * outer)
        fingerprints.add(game.fingerprint)
    assert len(fingerprints) == 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_people_save_them(tmp_path, encoding):
    text = HEAD + '\tgame.say("Touché")\n\treturn game.win()'
    (tmp_path / "mine.py").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    game = bound("game", ("hit", "miss"), 10, tmp_path, game="mine.py:mine")
    assert game.replay(DECK[0], 0, 0)[1:] == ["  Touché", "Win"]


def test_a_game_from_an_entry_point(tmp_path, monkeypatch):
    (tmp_path / "packaged.py").write_text(HEAD + '    return game.end(game.hand["hit"])\n')
    about = tmp_path / "packaged-1.0.dist-info"
    about.mkdir()
    (about / "METADATA").write_text("Name: packaged\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text("[deckopt.games]\nhits = packaged:mine\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert exact(bound("game", ("hit", "miss"), 10, game="hits"), 4, 6) == pytest.approx(0.8)


def test_any_text_can_be_said(own):
    game = own(
        'game.say("Held: " + ", ".join(c for c in game.cards if c in game.hand))\n'
        'game.say(str(len(game.hand)) + " of {}".format(len(game.library) + 2))\n'
        "return game.win()"
    )
    assert game.replay(np.array([10, 0]), 0, 0)[1:] == ["  Held: hit", "  2 of 10", "Win"]
    with pytest.raises(InputError, match="line 6: ValueError"):
        own('game.say(f"{len(game.hand):q}")\nreturn game.win()').replay(DECK[0], 0, 0)


def test_a_zone_can_be_said(own):
    game = own('game.say(f"Held: {game.hand}; {game.in_play}")\nreturn game.win()')
    assert game.replay(np.array([10, 0]), 0, 0)[1] == "  Held: 2 hit; nothing"


@pytest.mark.parametrize("options", ["{0: 9, 3: 4}", "{0: 9, 3: 4}.keys()", "(x for x in (0, 3))"])
def test_a_choice_from_any_collection(own, options):
    game = own(f'return game.end(game.choose("X", {options}, usual=0))', play="best")
    assert exact(game, 4, 6) == 3
    assert game.replay(DECK[0], 0, 0)[1] == "  X: 3 (usually 0)"


def test_a_worker_needs_no_file(own, tmp_path):
    game = own('return game.end(bonus * game.hand["hit"])', bonus=2)
    expected = [exact(game, 4, 6), game.sample(DECK, 0, range(99)).sum(), game.fingerprint]
    (tmp_path / "my game.py").unlink()
    script = (
        "import json, pickle, sys; game, deck = pickle.load(sys.stdin.buffer); "
        "print(json.dumps([game.exact(deck)[0], game.sample(deck, 0, range(99)).sum(), "
        "game.fingerprint]))"
    )
    sent = pickle.dumps((game, DECK))
    done = subprocess.run(
        [sys.executable, "-c", script], input=sent, capture_output=True, check=True
    )
    assert json.loads(done.stdout) == expected
    assert expected[0] == pytest.approx(1.6)


def test_tutorial(tmp_path, monkeypatch):
    """What its commands print is compared with the rest of the manual."""
    manual.prepare(manual.ROOT / "docs/writers/tutorial.md", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    assert len(Path("ramp.py").read_text().splitlines()) <= 30
    runpy.run_path("test_ramp.py")["test_ramp"]()


RECIPES = """
@rules(["land", "combo piece"], hand=0, hidden=["prizes"], opening=set_prizes)
def mine(game):
    if game.turn == 1:
        scry(game)
        tutor(game)
        game.draw()
    return knock_out(game) if "combo piece" in game.hand else game.lose()
"""


def test_the_recipes(tmp_path):
    text = (Path(__file__).parents[3] / "docs/writers/games.md").read_text()
    recipes = "".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL))
    (tmp_path / "mine.py").write_text("from deckopt.game import rules\n" + recipes + RECIPES)
    game = bound("game", ("land", "combo piece"), 10, tmp_path, game="mine.py:mine", play="best")
    assert exact(game, 9, 1) == pytest.approx(0.4)  # Unless the piece is a prize.
