"""What the live dashboard adds to a run, the making of its events included."""

import io
import time
from contextlib import nullcontext
from typing import Any

from rich.console import Console

import deckopt
from benchmarks.harness import Row
from deckopt.report.live import live_dashboard

_RUNS: dict[str, dict[str, Any]] = {
    "a sampled search": {"study": "discount-curve", "searcher": "hill-climb", "games": 10**8},
    "a heat map": {"study": "braintwist", "method": "sample", "searcher": "grid", "games": 10**7},
}


def _seconds(arguments: dict[str, Any], watched: bool) -> float:
    """Processor time on one worker, so that an idle core cannot hide the drawing."""
    console = Console(file=io.StringIO(), force_terminal=True, width=80, height=24)
    start = time.process_time()
    with live_dashboard(console) if watched else nullcontext() as listener:
        deckopt.run(**arguments, workers=1, on_progress=listener)
    return time.process_time() - start


def measure() -> list[Row]:
    rows = []
    for name, arguments in _RUNS.items():
        # Turn about, so that a change in the machine's load falls on both.
        pairs = [(_seconds(arguments, False), _seconds(arguments, True)) for _ in range(5)]
        alone, watched = map(min, zip(*pairs, strict=True))
        cost, detail = 100 * (watched / alone - 1), f"{watched:.2f} s against {alone:.2f} s"
        rows.append(Row(f"The dashboard's cost, with {name}", cost, "%", floor=5, detail=detail))
    return rows
