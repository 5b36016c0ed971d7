"""The app, driven as a person would."""

import asyncio
import csv
import functools
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from matplotlib.image import imread

import deckopt
from deckopt.dashboard.processes import Processes
from tests.dashboard.driving import STUDY, install_toy, using
from tests.dashboard.pseudo_terminal import DOWN, ENTER, ESCAPE, Terminal
from tests.toys import figures

EXAMPLES = Path(__file__).parents[2] / "examples"
WITH_CODE = """
deck = { size = 10, cards = { a = [0, 10], b = [0, 10] } }
objective = { name = "game", game = "mine.py:rules" }
"""


def driven(test):
    return functools.wraps(test)(lambda **fixtures: asyncio.run(test(**fixtures)))


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    """One folder and one environment for all, so that they can share the other processes."""
    root = tmp_path_factory.mktemp("app")
    install_toy(root)
    (root / "here").mkdir()
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(root)
        patch.chdir(root / "here")
        patch.setenv("DECKOPT_HOME", str(root / "home"))
        patch.setenv("DECKOPT_SCRYFALL_URL", "offline://")
        patch.setenv("DECKOPT_CARDS", str(EXAMPLES / "cards.jsonl"))
        yield root


@pytest.fixture(autouse=True)
def home(place):
    shutil.rmtree(place / "home", ignore_errors=True)
    for file in Path().iterdir():
        file.unlink()
    Path("toy.toml").write_text(STUDY)


@pytest.fixture(scope="module")
def processes(place):
    yield (shared := Processes())
    shared.close()


def repeated(cli, command):
    done = cli(*shlex.split(command)[1:], "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@driven
async def test_a_study_is_run_browsed_compared_and_exported(processes, cli):
    Path("random.py").write_text("open('ran', 'w').close()")
    async with using(processes) as user:
        await user.pick("toy.toml")
        await user.fill("top", "many")
        await user.sees("'many' is not")
        await user.fill("top", "")
        await user.fill("objective.steepness", "steep")
        await user.sees('objective.steepness has "steep"')
        await user.fill("objective.steepness", "0.5")
        await user.press("enter")
        await user.sees("My [red]toy[/]", "[bold]x[/]", "1 of 10", "speed")
        shown = user.app.activities[0].layout.outcome
        assert shown.results[0].objective.options["steepness"] == 0.5
        command = await user.command()

        await user.press("escape", "escape", "down")
        await user.fill("games", "20k")
        await user.fill("repeats", "2")
        for name in ("hill-climb", "t-test", "tpe"):
            user.app.home.query_one("Form").go_to(f"searcher {name}")
            await user.press("space")
        await user.press("enter")
        await user.sees("Export", "race", "random", without=["hill-climb"])
        assert "--searchers race,random" in await user.command()

        await user.press("escape", "escape", "escape")
        await user.click("run toy.toml")
        await user.press("enter", "down", "3")
        second = list(shown.results[0].ranking[1].deck.values())
        await user.sees("Deck 2", f"Game 0 with {second}")
        await user.click("Next game")
        await user.sees(f"Game 1 with {second}")
        replay = await user.command()
        await user.click("2 Swaps")
        gain = re.search(r"\+(\d\.\d+)", await user.sees("Cut", "Add"))[1]
        assert float(gain) == pytest.approx(shown.results[0].ranking[1].gap, abs=0.001)

        await user.click("Export")
        await user.click(".csv")
        await user.sees("toy-run.csv")
        await user.press("enter")
        await user.sees("Wrote toy-run.csv")
        assert len(list(csv.DictReader(Path("toy-run.csv").read_text().splitlines()))) == 10
        await user.press("e")
        await user.click("plot 2 alone")
        await user.sees("toy-run-2.png", "Size")
        await user.press("tab", "1", "x", "3", "enter")
        await user.sees("Give inches")
        await user.press("home", "delete", "4", "enter")
        await user.sees("Wrote toy-run-2.png")
        assert imread("toy-run-2.png").shape[:2] == (450, 600)
        await user.press("x")
        await user.sees("Around the best deck", "Export")
    assert f"Game 1 with {second}" in cli(*shlex.split(replay)[1:]).stdout
    again = repeated(cli, command)
    assert again["results"][0]["ranking"] == shown.to_dict()["results"][0]["ranking"]
    assert Path("toy.toml").read_text() == STUDY
    assert not Path("ran").exists()


@driven
async def test_a_pasted_list_outlasts_its_error_and_gets_better_lands(processes, cli):
    text = "4 Fatal Push\n4 Thoughtseize\n4 Gifted Aetherborn\n4 Swamp\n4 Plains\n1 [bold]x[/]"
    async with using(processes) as user:
        user.paste(text)
        await user.sees("4 Thoughtseize")
        await user.press("escape", "p")
        await user.click("Use this list")
        await user.sees("Get better lands")
        await user.press("enter")
        await user.sees("every land that is legal", "pioneer")
        assert not user.app.activities
        await user.fill("games", "5000")
        await user.press("enter")
        await user.sees('line 6: "[bold]x[/]"')
        await user.press("escape", "e")
        await user.sees("4 Thoughtseize", "line 6")
        await user.press("pagedown", "ctrl+shift+k", "ctrl+s")
        await user.sees("Start", without=["line 6"])
        await user.press("enter")
        await user.sees("Export", "5 List")
        await user.press("5")
        await user.sees("8 Swamp", "Tuning pasted-list")
        await user.press("y")
        assert "8 Swamp" in user.app.clipboard
        command = await user.command()
    async with using(processes) as user:
        await user.press("down", "e")
        await user.sees("4 Thoughtseize", without=["[bold]x[/]"])
    assert "--games 5000" in command
    assert repeated(cli, command)["advice"]["changes"] == {"Swamp": 4, "Plains": -4}


@driven
async def test_a_stopped_run_resumes_to_the_figures_of_an_unbroken_one(processes):
    settings = {"searcher": "grid", "method": "sample", "games": "1M"}
    async with using(processes, (140, 45)) as user:
        await user.pick("toy.toml")
        for key, text in (settings | {"objective.pause": "0.03", "workers": "1"}).items():
            await user.fill(key, text)
        await user.press("enter")
        await user.sees("Leaders so far", "Heat map", "[bold]x[/]")
        await user.press("s")
        await user.sees("(unfinished)", "Resume")
        await user.press("r")
        await user.sees("Stop")
        await user.press("escape")
        await user.sees("Done: run toy.toml")
        assert user.app.activities[0].call.request[1][2]["workers"] == 1
        (resumed,) = figures(user.app.activities[0].layout.outcome)
    (unbroken,) = figures(deckopt.run("toy.toml", **settings))
    assert resumed["ranking"] == unbroken["ranking"]


@driven
async def test_title_and_heads_stay_over_a_long_table_that_sorts(processes):
    wide = {f"deck.cards.{card}": [0, 60] for card in ("[bold]x[/]", "b", "c")}
    deckopt.run("toy.toml", top=1500, settings={"deck.size": 60, **wide})
    async with using(processes) as user:
        await user.pick("stored")
        await user.press("enter")
        await user.sees("1 of 1,500")
        head = next(line for line in user.lines if "Gap" in line)
        await user.press("end")
        await user.sees("1,500 of 1,500", "Deck 1500", " 1500 ")
        assert "My [red]toy[/]" in user.lines[0]
        assert head[:-2] in [line[:-2] for line in user.lines]
        await user.click("Gap")
        await user.sees("Gap▲", "Deck 1 ")
        await user.press("S")
        await user.sees("Gap▼", "Deck 1500")
        await user.pilot.resize_terminal(140, 45)
        await user.sees("Gap▼", "Deck 1500", " 1470 ")


@driven
async def test_every_list_shows_its_cursor(processes):
    Path("deck.txt").write_text("20 Swamp\n4 Fatal Push\n")
    async with using(processes) as user:
        await user.press("down")
        assert user.cursors.startswith("deck.txt ")
        await user.press("enter", "end")
        assert user.cursors.startswith("show ")
        await user.press("enter")
        await user.sees("Export")
        await user.press("e", "down")
        assert ".html" in user.cursors


@driven
async def test_the_terminals_text_colour_is_only_on_its_own_background(processes):
    """That colour may be black or white, so no other background is safe."""
    async with using(processes) as user:
        await user.press("p")
        user.app.notify("A notice")
        user.app.screen.query_one("Button").add_class("-active")  # As while it is pressed.
        await user.sees("A notice", "Use this list")
        styles = [each.style for each in user.segments if each.text.strip()]
        backgrounds = {style.bgcolor.name for style in styles if style.color.is_default}
        assert backgrounds == {"default"}


@driven
async def test_a_filter_that_matches_nothing_picks_nothing(processes):
    async with using(processes) as user:
        await user.press("/", "z", "z", "enter", "enter")
        await user.sees("Nothing matches", without=["Settings", "Use this list"])
        assert not user.app.activities
        await user.press("escape")
        await user.sees("toy.toml", "Curves and lands")


@driven
async def test_a_filter_prefers_the_line_that_has_its_words_in_a_row(processes):
    async with using(processes) as user:
        await user.press("/", *"land count", "enter")
        await user.sees("Discount-I", "Start")
        assert user.app.home.job.subject.entry.name == "land-count"


@driven
async def test_the_pane_that_is_being_read_gets_the_room(processes):
    deckopt.run("toy.toml")
    async with using(processes) as user:
        await user.pick("stored")
        await user.press("enter")
        await user.sees("1 of 10", "┃ 10 ")
        await user.press("4")
        await user.sees("Gap", "Heat map", without=["┃ 10 "])
        await user.press("z")
        await user.sees("┃ 10 ", without=["4 Report"])
        await user.press("tab")
        await user.sees("4 Report", without=["1 of 10"])


@driven
async def test_each_point_of_a_sweep_has_a_table_and_its_games_a_command(processes, cli):
    Path("toy.toml").write_text(STUDY + 'sweep = { "deck.size" = [6, 9] }')
    async with using(processes) as user:
        await user.pick("toy.toml")
        await user.press("enter")
        await user.sees("The best deck at each point", "1 of 2")
        await user.press("]", "]", "3")
        await user.sees("size = 9", "Game 0 with [3, 3, 3]")
        command = await user.command()
    assert "--set deck.size=9" in command
    assert "Game 0 with [3, 3, 3]" in cli(*shlex.split(command)[1:]).stdout


@driven
async def test_the_list_is_that_of_the_build_under_the_cursor(processes):
    options = {"ratings": EXAMPLES / "ratings.csv", "games": 40_000, "top": 2, "workers": 1}
    first, second, *_ = deckopt.build(EXAMPLES / "pool.txt", **options).builds
    async with using(processes) as user:
        await user.pick("stored")
        await user.press("enter")
        await user.sees("5 List")
        await user.press("5", "down")
        await user.sees("Build 2")
        await user.press("y")
        assert user.app.clipboard == second.decklist != first.decklist
        await user.press("e", "enter")
        await user.sees("Wrote")
    assert next(Path().glob("*-report.txt")).read_text() == second.decklist


@driven
async def test_a_second_stop_does_not_wait(processes):
    Path("code.toml").write_text(WITH_CODE)
    Path("mine.py").write_text("import time\ntime.sleep(600)")
    async with using(processes) as user:
        await user.pick("code.toml")
        await user.press("enter")
        await user.click("Yes, run it")
        await user.sees("s Stop")
        await user.press("s")
        await user.sees("Stop at once")
        await user.press("s")
        await user.sees("was stopped at once")


@driven
async def test_a_job_that_fails_unwatched_keeps_its_error_and_no_key_quits_unasked(processes):
    Path("hold").touch()
    async with using(processes) as user:
        await user.pick("toy.toml")
        await user.fill("objective.breaks", "true")
        await user.press("enter", "escape", "ctrl+q")
        await user.sees("A job is under way")
        await user.press("n", "escape", "escape", "escape", "end")
        Path("hold").unlink()
        await user.sees("run toy.toml: RuntimeError")
        user.app.clear_notifications()
        await user.sees(without=["oops"])
        await user.press("home", "enter")
        await user.sees("! run toy.toml", "RuntimeError: [/oops]", "Start")
        await user.fill("objective.breaks", "")
        await user.press("enter")
        await user.sees("1 of 10")
        assert len(user.app.activities) == 1


@driven
async def test_consent_is_not_asked_over_another_screen(processes):
    Path("code.toml").write_text(WITH_CODE)
    Path("mine.py").write_text("open('ran', 'w').close()")
    async with using(processes) as user:
        await user.pick("code.toml")
        user.app.start(user.app.home.job)
        user.app.pop_screen()
        await user.sees("! run code.toml", "was not run", without=["Do you trust it"])
        assert not Path("ran").exists()


@driven
async def test_code_runs_only_with_consent_and_failures_are_shown_in_place(processes):
    Path("code.toml").write_text(WITH_CODE)
    Path("mine.py").write_text("import os\nopen('ran', 'w').close()\nos._exit(7)")
    Path("[b]roken.toml").write_text("[deck]\nsize = ")
    async with using(processes) as user:
        await user.pick("[b]roken")
        await user.sees("is not valid TOML")
        await user.press("escape")
        await user.pick("toy.toml")
        await user.fill("objective.breaks", "true")
        await user.press("enter")
        await user.sees("RuntimeError: [/oops]", "true")
        await user.press("escape", "escape")
        await user.pick("code.toml")
        await user.sees("objective.game")
        await user.press("enter")
        await user.sees("Python code in mine.py")
        await user.press("y", "enter")
        await user.sees("was not run")
        assert not Path("ran").exists()
        await user.press("enter")
        await user.click("Yes, run it")
        await user.sees("exit code 7")
        assert Path("ran").exists()


@driven
async def test_an_export_asks_before_it_replaces_a_file_and_spares_the_list(processes):
    Path("[i]deck.txt").write_text(text := "20 Swamp\n4 Fatal Push\n")
    Path("[i]deck-show.txt").write_text("mine")
    async with using(processes) as user:
        await user.pick("[i]deck.txt")
        await user.press("end", "enter")
        await user.sees("Export", "Fatal Push")
        await user.press("e", "enter")
        await user.sees("[i]deck-show.txt exists already")
        await user.press("enter")
        await user.sees("the decklist", without=["exists already"])
        assert Path("[i]deck-show.txt").read_text() == "mine"
        user.app.screen.query_one("Input").value = "[i]deck.txt"
        await user.press("enter")
        await user.click("Yes, replace")
        await user.sees("is what this job read")
        user.app.screen.query_one("Input").value = "[i]deck-show.txt"
        await user.press("enter")
        await user.click("Yes, replace")
        await user.sees("Wrote")
    assert "4 Fatal Push" in Path("[i]deck-show.txt").read_text()
    assert Path("[i]deck.txt").read_text() == text


def test_a_bare_deckopt_opens_in_a_terminal_and_takes_keys_in_a_burst():
    with Terminal("-m", "deckopt", NO_COLOR="1") as terminal:
        terminal.wait_for("Paste a decklist", "toy.toml", "q Quit")
        assert "+ Paste a decklist" in terminal.reversed_text
        terminal.send("\x1b[200~4 Ace\r48 Other\r\x1b[201~")
        terminal.wait_for("48 Other")
        terminal.send("\x13")
        terminal.wait_for("Get better lands")
        terminal.send(DOWN * 5, "\t", "Ace >= 1", DOWN, "5", ENTER)
        terminal.wait_for("34.1", "Export")  # 1 − C(48, 5) / C(52, 5)
        assert terminal.colours == {"default"}
        terminal.send(ESCAPE)
        terminal.wait_for("Results", "odds Pasted list 1")
        terminal.send(ESCAPE)
        terminal.wait_for("Start", "Edit list")
        terminal.send(ESCAPE)
        terminal.wait_for("Choose")
        terminal.send("/toy.t", ENTER, DOWN)
        terminal.wait_for("Settings of compare")
        terminal.send("q")
        assert terminal.exit_code() == 0


def test_without_a_terminal_a_bare_deckopt_prints_help(cli):
    assert "Usage:" in cli().stdout
