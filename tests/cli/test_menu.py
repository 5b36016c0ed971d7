"""The menu, driven through a pseudo-terminal as a person would."""

import csv

from tests.dashboard.pseudo_terminal import CLEAR_LINE, CONTROL_C, DOWN, ENTER, ESCAPE, Terminal

STUDY = """
title = "My [red]curve"
deck = { size = 40, cards = { land = [15, 18], 1-drop = [0, 25], 2-drop = [0, 25] } }
objective = { name = "mana-spent", turns = 2, mulligan = "none" }
"""
WITH_CODE = """
title = "Own game"
deck = { size = 10, cards = { a = [0, 10], b = [0, 10] } }
objective = { name = "game", game = "mine.py:rules" }
"""


class Menu(Terminal):
    def __init__(self, folder, **variables):
        super().__init__("-m", "deckopt", folder=folder, **variables)

    def pick(self, question, name):
        self.wait_for(f"? {question}")
        self.send(name)
        self.wait_for(f"/ {name}")
        self.send(ENTER)

    def answer(self, question, text):
        self.wait_for(f"? {question}")
        self.send(CLEAR_LINE, text, ENTER)

    def read(self, *texts):
        screen = self.wait_for(*texts, "Press a key")
        self.send(ENTER)
        return screen


def test_a_whole_session(tmp_path):
    (tmp_path / "mine.toml").write_text(STUDY)
    (tmp_path / "pyproject.toml").write_text('[project]\nname = "other"')
    title = "My [red]curve"
    with Menu(tmp_path) as menu:
        assert "pyproject" not in menu.wait_for("> mine.toml", title, "braintwist")
        menu.send(ENTER)
        menu.wait_for("> Run")
        menu.send(DOWN, ENTER)
        menu.pick("Searcher", "Every legal")

        menu.pick(title, "Settings")
        menu.pick("Change a setting", "objective.turns")
        menu.answer("objective.turns =", "many")
        menu.wait_for("Error:", "whole number", "> No")
        menu.send(ENTER)
        menu.wait_for("> objective.turns")
        menu.send(ENTER)
        menu.wait_for("? objective.turns =", without=["Change a setting"])
        menu.send("3", ENTER)
        menu.pick("Change a setting", "objective.start")
        menu.pick("objective.start", "draw")
        menu.wait_for("3  (changed)", "draw  (changed)")
        menu.send(ESCAPE)

        menu.pick(title, "Run")
        menu.read("turns=3, start=draw", "The grid search", "the best of all")
        menu.pick(title, "Look")
        menu.wait_for("Which deck?")
        menu.send(DOWN, ENTER)
        menu.wait_for("Deck 2", "mulligan rate", "> Replay a game")
        menu.send(ENTER)
        assert "Turn 3" in menu.wait_for("Game 0", "Replay another")
        menu.send(CONTROL_C)

        for path, outcome in [("no/out.csv", "folder does not exist"), ("out.csv", "Wrote out")]:
            menu.pick(title, "Export")
            menu.pick("Format", ".csv")
            menu.answer("File: mine.csv", path)
            menu.wait_for(outcome)
        assert len(list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))) == 10

        menu.pick(title, "Settings")
        menu.pick("Change a setting", "search.games")
        menu.answer("search.games =", "20000")
        menu.pick("Change a setting", "Done")
        menu.pick(title, "Compare")
        menu.wait_for("Searchers to compare")
        menu.send(ENTER)
        menu.answer("Repeats", "2")
        menu.read("2 repeats each", "Mean regret", "hill-climb")
        menu.pick(title, "Quit")
        assert menu.exit_code() == 0


def test_a_broken_study_is_survived_and_code_runs_only_with_consent(tmp_path):
    (tmp_path / "broken.toml").write_text("[deck]\nsize = ")
    (tmp_path / "code.toml").write_text(WITH_CODE)
    (tmp_path / "mine.py").write_text("open('ran', 'w').close()")
    with Menu(tmp_path, NO_COLOR="1") as menu:
        menu.pick("Pick a study", "broken")
        menu.wait_for("Pick a study", without=["/ broken"])
        menu.pick("Pick a study", "code.toml")
        menu.pick("Own game", "Run")
        menu.wait_for("Python code in mine.py", "> No")
        menu.send(ENTER)
        menu.wait_for("> Run")
        assert not (tmp_path / "ran").exists()
        menu.send(ENTER)
        menu.pick("Do you trust", "Yes")
        menu.wait_for('no game "rules"', "> Run")
        assert (tmp_path / "ran").exists()
        assert menu.colours == {"default"}
        assert "broken.toml is not valid TOML" in menu.everything
        menu.send(ESCAPE)
        menu.wait_for("Pick a study")
        menu.send(CONTROL_C)
        assert menu.exit_code() == 0
