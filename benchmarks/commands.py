"""Whole commands, as a user waits for them: start-up, first runs, workers and growth."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import Row, best_seconds

COMMAND = Path(sys.executable).with_name("deckopt")
SAMPLED = "eval discount-curve --deck 16,2,8,6,5,3 --method sample --json --games"


class Usage(NamedTuple):
    seconds: float  # As the result reports them: without start-up.
    megabytes: float


def measure() -> list[Row]:
    call("run limited-curve")
    # In turns, so that other load falls on both alike.
    pairs = [[usage(f"{SAMPLED} 200M --workers {count}") for count in (1, 2)] for _ in range(5)]
    one, two = map(min, zip(*pairs, strict=True))
    short, long = (_least(f"{SAMPLED} {games} --workers 2") for games in ("20M", "200M"))
    return [
        Row(
            "Two workers against one",
            one.seconds / two.seconds,
            "×",
            1.8,
            1.95,
            f"{one.seconds:.2f} s against {two.seconds:.2f} s",
        ),
        Row("`deckopt --help`", best_seconds(lambda: call("--help"), 10), "s", 0.3, 0.15),
        Row("`deckopt list`", best_seconds(lambda: call("list"), 10), "s", 0.3, 0.15),
        Row("`deckopt run limited-curve`", best_seconds(lambda: call("run limited-curve")), "s", 3),
        *(
            Row(f"The first run after installing: `{study}`", _first_run(study), "s", 30, 10)
            for study in ("limited-curve", "braintwist", "discount-curve")
        ),
        Row("Ten times the games: time", long.seconds / short.seconds, "times", 11),
        Row(
            "Ten times the games: peak memory",
            long.megabytes / short.megabytes,
            "times",
            1.05,
            detail=f"{long.megabytes:.0f} MB against {short.megabytes:.0f} MB",
        ),
    ]


def call(words: str, **environment: str) -> None:
    command = [COMMAND, *words.split()]
    subprocess.run(command, check=True, capture_output=True, env=os.environ | environment)


def usage(words: str) -> Usage:
    """Of a command that prints a run as JSON."""
    command = [COMMAND, *words.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        result = json.load(process.stdout)
        peak = os.wait4(process.pid, 0)[2].ru_maxrss
    unit = 1 if sys.platform == "darwin" else 1024
    return Usage(result["results"][0]["seconds"], peak * unit / 1e6)


def _least(words: str) -> Usage:
    return min(usage(words) for _ in range(3))


def _first_run(study: str) -> float:
    """With nothing compiled."""
    with tempfile.TemporaryDirectory() as empty:
        start = time.perf_counter()
        call(f"run {study}", NUMBA_CACHE_DIR=empty, XDG_CACHE_HOME=empty, DECKOPT_HOME=empty)
        return time.perf_counter() - start
