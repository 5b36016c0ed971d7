import math
import threading

import pytest
from rich.cells import cell_len

from deckopt.dashboard import live, sketches
from deckopt.dashboard.frame import Frame, status_line
from deckopt.document import Column, Surface, Table
from deckopt.results import Leader
from tests.dashboard.pseudo_terminal import CONTROL_C, ENTER, Terminal
from tests.report import samples

# Each Enter takes this job one step on.
JOB = """
from deckopt.cli.output import present, warn
from deckopt.results import Interrupted
from tests.report import samples

def job(on_progress):
    try:
        input()
        on_progress(samples.progress(samples.LOTUS, surface=samples.two_peaks()))
        input()
        warn("[bold]Mind this.")
        input()
    except KeyboardInterrupt:
        raise Interrupted(samples.result(finished=False)) from None
    return samples.result()

import termios
modes = termios.tcgetattr(0)
modes[3] &= ~termios.ECHO
termios.tcsetattr(0, termios.TCSANOW, modes)
try:
    present(job)
except Interrupted:
    raise SystemExit(130)
"""
PANELS = ("Leaders so far (unconfirmed)", "Best score over time", "Heat map", "Black Lotus  ")


def test_it_shows_life_then_the_search_then_gives_way_to_the_result():
    with Terminal("-c", JOB) as terminal:
        first = terminal.wait_for("getting ready")
        terminal.wait_for("getting ready", without=[first])  # It moves with no event.
        terminal.send(ENTER)
        screen = terminal.wait_for(*PANELS)
        assert "up to 12 s left" in screen
        assert "5 million of 20 million games · 1.2 million games/s" in screen
        assert "6.3940  0.0040  ▇▄▅" in screen
        assert not terminal.screen.history.top  # It fits without scrolling.
        assert len(terminal.colours) > 3
        terminal.send(ENTER)
        terminal.wait_for("Warning: [bold]Mind this.")
        terminal.send(ENTER)
        assert terminal.exit_code() == 0
        assert "The first deck is best." in " ".join(terminal.text.split())
        assert "Leaders" not in terminal.text


def test_it_follows_a_resize_without_colour_and_stops_at_control_c():
    with Terminal("-c", JOB, NO_COLOR="1") as terminal:
        terminal.wait_for("getting ready")
        terminal.send(ENTER)
        terminal.wait_for(*PANELS)
        assert terminal.colours == {"default"}
        terminal.resize(50, 12)
        assert terminal.wait_for("A study", "12 s left", without=["Heat map"]).count("A study") == 1
        terminal.resize(110, 40)
        screen = terminal.wait_for(*PANELS, "\n10  ")
        assert max(map(len, screen.splitlines())) > 90
        terminal.send(CONTROL_C)
        assert terminal.exit_code() == 130
        assert "A study (unfinished)" in terminal.text
        assert "deckopt resume r1" in terminal.text
        assert terminal.colours == {"default"}


def test_control_c_leaves_nothing_of_the_dashboard():
    with Terminal("-c", JOB) as terminal:
        terminal.wait_for("getting ready")
        terminal.send(ENTER)
        terminal.wait_for(*PANELS)
        assert terminal.screen.cursor.x < 40  # Room for the echo, so that the line cannot wrap.
        terminal.send(CONTROL_C)
        assert terminal.exit_code() == 130
        assert terminal.everything.count("A study") == 1


STATES = {
    "curve": samples.progress(),
    "surface": samples.progress(samples.LOTUS, surface=samples.two_peaks()),
    "many kinds": samples.progress(samples.MANY_KINDS),
    "wide letters": samples.progress({"稲妻" * 30: 20, "\x1b[2J": 3}, title="題\n" * 90),
    "standings": samples.progress(table=Table("So far", [Column("Searcher")], [["race"]] * 40)),
    "no figures yet": samples.progress(
        leaders=[Leader(deck={"land": 40}, score=0.0, margin=math.inf)],
        history=[(0.0, math.nan), (0.0, 0.0)],
        surface=Surface("", "x", "y", [(1, 1, 0.0)]),
        seconds=0.0,
        fraction=1e-300,
    ),
}


@pytest.mark.parametrize("state", STATES)
@pytest.mark.parametrize("size", [(80, 23), (200, 60), (40, 15), (20, 30), (3, 1)])
@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_every_frame_fits(state, size, encoding):
    lines = [line.plain for line in Frame(*size, encoding).draw(STATES[state], 1.0)]
    assert 0 < len(lines) <= size[1]
    assert max(map(cell_len, lines)) <= size[0]
    assert not {"\n", "\x1b"} & set("".join(lines).encode(encoding).decode())


@pytest.mark.parametrize(("higher", "corner"), [(True, (1, -1)), (False, (-2, 4))])
def test_the_heat_map_marks_the_best_deck(higher, corner):
    points = [(x, y, x + y) for x in range(5) for y in range(5)]
    lines = sketches.heat_map(Surface("", "x", "y", points, higher), 14, 7)
    row, column = corner
    assert lines[row].plain[column] == "●"
    assert sum("●" in line.plain for line in lines) == 1


def test_intervals_share_one_scale():
    assert sketches.intervals([3, 1], [1, 1], 5) == ["  ─●─", "─●─  "]


def test_a_log_gets_a_sign_of_life_from_a_silent_job():
    lines, said = [], threading.Event()
    with live.plain_lines(lambda line: (lines.append(line), said.set())):
        assert said.wait(30)
    assert "getting ready" in lines[0]


def test_a_plain_line_has_the_time_left_the_speed_and_the_leader():
    line = status_line(samples.progress(), 4.0)
    for fact in ("up to 12 s left", "1.2 million games/s", "6.3940 (unconfirmed)"):
        assert fact in line


def test_a_chance_is_in_percent_in_the_history_and_in_the_standings():
    chance = samples.MEASURE.model_copy(update={"probability": True})
    table = Table("", [Column("Searcher"), Column("Mean regret", ".2g")], [("race", 1.4e-5)])
    state = samples.progress(objective=chance, table=table, history=[(0, 2e-8), (1, 0.9882)])
    text = "\n".join(line.plain for line in Frame(80, 23).draw(state, 1.0))
    assert all(figure in text for figure in ("0.0014%", "98.8% ", " 0.0% "))
