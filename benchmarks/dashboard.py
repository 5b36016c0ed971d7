"""What the live dashboard adds to a run, the making of its events included."""

import io
import time
from contextlib import nullcontext
from statistics import median
from typing import Any

from rich.console import Console

import deckopt
from benchmarks.harness import Row
from deckopt.report.live import live_dashboard

_RUNS: dict[str, dict[str, Any]] = {
    "a sampled search": {"study": "discount-curve", "searcher": "hill-climb", "games": 3 * 10**7},
    "a heat map": {"study": "braintwist", "method": "sample", "searcher": "grid", "games": 10**6},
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
        # Many short pairs, so that a change in the machine's load falls on both halves.
        pairs = [(_seconds(arguments, False), _seconds(arguments, True)) for _ in range(15)]
        cost = 100 * (median(watched / alone for alone, watched in pairs) - 1)
        detail = f"the median of 15 pairs of runs of {median(alone for alone, _ in pairs):.1f} s"
        rows.append(Row(f"The dashboard's cost, with {name}", cost, "%", floor=5, detail=detail))
    return rows
