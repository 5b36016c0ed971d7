"""`explain` on the 1,221,759 decks of `land-count`, beside a data frame of them all."""

import json
import sys
from pathlib import Path

import numpy as np

from benchmarks.commands import COMMAND, call
from benchmarks.harness import Finished, Row, watched

_BASELINE = Path(__file__).parent / "baselines" / "explain_by_frame.py"
_ROUNDS = 5


def measure() -> list[Row]:
    call("run land-count")
    commands = [COMMAND, "explain", "--json"], [sys.executable, _BASELINE, "land-count"]
    rounds = [[watched(command) for command in commands] for _ in range(_ROUNDS)]
    ours, theirs = (min(each, key=lambda t: t.seconds) for each in zip(*rounds, strict=True))
    found, expected = json.loads(ours.output), json.loads(theirs.output)
    assert all(found[key] == expected[key] for key in ("near_best", "ranges"))
    for card, profile in found["profiles"].items():
        assert np.allclose([ridge["score"] for ridge in profile], expected["profiles"][card])
    detail = f"{_usage(ours)}; a data frame takes {theirs.seconds:.2f} s, {_usage(theirs)}"
    return [Row("`explain` on 1,221,759 decks, with start-up", ours.seconds, "s", 5, None, detail)]


def _usage(timed: Finished) -> str:
    return f"{timed.processor_seconds:.2f} s of CPU and {timed.megabytes:.0f} MB"
