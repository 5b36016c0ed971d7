"""How quick the full-screen app is in a pseudo-terminal, and what showing progress adds to a run.

That work is timed where it is done: the difference between two whole runs is mostly noise.
"""

import asyncio
import io
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pexpect
from rich.console import Console
from rich.live import Live
from textual.app import App
from textual.widget import Widget
from textual.widgets import DataTable

import deckopt
from benchmarks.harness import Row
from deckopt.dashboard.frame import Frame
from deckopt.dashboard.layout import lay_out
from deckopt.dashboard.live import live_dashboard
from deckopt.dashboard.scroll_views import Rows
from deckopt.report.formatting import cell_texts
from deckopt.runner.search_job import Search

_RUNS: dict[str, dict[str, Any]] = {
    "a sampled search": {"study": "discount-curve", "searcher": "hill-climb", "games": 10**8},
    "a heat map": {"study": "braintwist", "method": "sample", "searcher": "grid", "games": 10**7},
}
_DASHBOARD_WORK = ((Search, "progress"), (Frame, "draw"), (Live, "update"))
_UP, _DOWN, _ESCAPE = "\x1b[A", "\x1b[B", "\x1b"
_WATCHED_SECONDS = 10
_LONG_STUDY = """
deck.size = 40
deck.cards = { "Black Lotus" = [0, 40], Timetwister = [0, 40], Braingeyser = [0, 40] }
objective = { name = "turn-one-win", game = "braintwist" }
search = { name = "grid", method = "sample", games = "400M" }
"""
_EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("Paste a decklist")
Empty().run()
"""


def _share(arguments: dict[str, Any]) -> float:
    """Of the processor time of the rest of the run, on one worker."""
    spent = []

    def timed(method):
        def call(*given, **named):
            start = time.thread_time()
            result = method(*given, **named)
            spent.append(time.thread_time() - start)
            return result

        return call

    console = Console(file=io.StringIO(), force_terminal=True, width=80, height=24)
    with ExitStack() as stack:
        for owner, name in _DASHBOARD_WORK:
            stack.enter_context(patch.object(owner, name, timed(getattr(owner, name))))
        start = time.process_time()
        deckopt.run(
            **arguments, workers=1, on_progress=stack.enter_context(live_dashboard(console))
        )
    return sum(spent) / (time.process_time() - start - sum(spent))


class _Terminal:
    def __init__(self, arguments: list[str], folder: str, **variables: str) -> None:
        variables |= {"TERM": "xterm-256color", "DECKOPT_HOME": folder}
        self.child = pexpect.spawn(
            sys.executable, arguments, cwd=folder, env=os.environ | variables, dimensions=(45, 140)
        )
        self.child.delaybeforesend = None

    def seconds_to(self, text: str, keys: str = "") -> float:
        start = time.perf_counter()
        self.child.send(keys)
        self.child.expect_exact(text, timeout=300)
        return time.perf_counter() - start

    def idle(self, seconds: float) -> None:
        self.child.expect(pexpect.TIMEOUT, timeout=seconds)
        self.child.expect("(?s).*")

    def try_keys(self) -> tuple[float, str]:
        """Up and down the jobs of a study: each key brings another form. The worst, and more."""
        times, before = [], self.processor_seconds
        for key, job in [(_DOWN, "compare"), (_UP, "run")] * 8:
            self.idle(0.15)
            times.append(self.seconds_to(f"Settings of {job}", key))
        each = (self.processor_seconds - before) / len(times)
        return max(
            times
        ), f"median {statistics.median(times):.3f} s, {each:.3f} s of processor time"

    @property
    def processor_seconds(self) -> float:
        """Of the app alone, without the processes that do its jobs."""
        ticks = Path(f"/proc/{self.child.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def _opening(folder: str) -> Row:
    def seconds(*arguments: str) -> tuple[float, float]:
        terminal = _Terminal(list(arguments), folder)
        with closing(terminal.child):
            return terminal.seconds_to("Paste a decklist"), terminal.processor_seconds

    tries = [(seconds("-m", "deckopt"), seconds("-c", _EMPTY_APP)) for _ in range(5)]
    (own, spent), (least, least_spent) = map(min, zip(*tries, strict=True))
    detail = f"{spent:.2f} s of processor time; an empty app {least:.2f} s and {least_spent:.2f} s"
    return Row("The dashboard opens", own, "s", 1, detail=detail)


def _during_a_run(folder: str) -> list[Row]:
    """With no compiled kernels, and then on all cores."""
    Path(folder, "long.toml").write_text(_LONG_STUDY)
    terminal = _Terminal(["-m", "deckopt"], folder, NUMBA_CACHE_DIR=folder)
    with closing(terminal.child):
        terminal.seconds_to("Paste a decklist")
        terminal.seconds_to("objective.game", "/long.toml\r")
        terminal.idle(2)
        times = {"no job": terminal.try_keys()}
        terminal.seconds_to("getting ready", "\r")
        terminal.seconds_to("Results", _ESCAPE)
        times["compiling"] = terminal.try_keys()
        terminal.seconds_to("Choose", _ESCAPE)
        terminal.seconds_to("Heat map", _UP + "\r")
        terminal.idle(2)
        before = terminal.processor_seconds
        terminal.idle(_WATCHED_SECONDS)
        share = 100 * (terminal.processor_seconds - before) / _WATCHED_SECONDS
        terminal.seconds_to("Results", _ESCAPE)
        terminal.seconds_to("Start", _DOWN + "\r")
        times["a search"] = terminal.try_keys()
    worst, facts = times.pop("no job")
    idle, work = f"with no job {worst:.3f} s, {facts}", "The dashboard's slowest key of 16, during"
    return [
        *(
            Row(f"{work} {job}", t, "s", 0.1, detail=f"{f}; {idle}")
            for job, (t, f) in times.items()
        ),
        Row("The dashboard's share of one core, with a heat map at 140 × 45", share, "%", 5),
    ]


def _long_table() -> Row:
    """To fill it, and to see the last row after a sort."""
    result = deckopt.run(
        "limited-curve", top=20_000, settings={"deck.cards.land": [17, 18]}, store=False
    )
    page = lay_out(result).pages[0]

    def own(rows: Rows) -> None:
        rows.show(page)
        rows.sort(3, False)
        rows.action_move(len(page.table.rows))

    def library(table: DataTable) -> None:
        columns = table.add_columns(*(column.title for column in page.table.columns))
        table.add_rows(cell_texts(page.table))
        table.sort(columns[3])
        table.action_scroll_bottom()

    async def seconds(widget: Widget, work: Callable[[Any], None]) -> float:
        async with App().run_test(size=(140, 45)) as pilot:
            await pilot.app.mount(widget)
            start = time.process_time()
            work(widget)
            await pilot.pause(0.05)
            return time.process_time() - start

    ours, theirs = asyncio.run(seconds(Rows(), own)), asyncio.run(seconds(DataTable(), library))
    work = f"The dashboard shows and sorts {len(page.table.rows):,} rows"
    return Row(work, ours, "s", 0.1, detail=f"Textual's DataTable: {theirs:.2f} s")


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        rows = [_opening(folder), *_during_a_run(folder), _long_table()]
    for name, arguments in _RUNS.items():
        deckopt.run(**arguments | {"games": 20_000})  # Compiles.
        rows.append(Row(f"A command's live progress, with {name}", 100 * _share(arguments), "%", 5))
    return rows
