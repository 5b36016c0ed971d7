"""Whole commands, as a user waits for them: start-up, workers and growth."""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.harness import Row, best_seconds, watched

COMMAND = Path(sys.executable).with_name("deckopt")
SAMPLED = "eval discount-curve --deck 16,2,8,6,5,3 --method sample --json --games"
EXAMPLES = Path(__file__).parent.parent / "examples"
HAND = "'3 Swamp; Plains; Fatal Push; Gifted Aetherborn; Seraph of the Scales'"


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def measure() -> list[Row]:
    call("run limited-curve")
    short, long = (_least(f"{SAMPLED} {games} --workers 2") for games in ("20M", "200M"))
    return [
        _two_workers(),
        Row("`deckopt --help`", best_seconds(lambda: call("--help"), 10), "s", 0.3, 0.15),
        Row("`deckopt list`", best_seconds(lambda: call("list"), 10), "s", 0.3, 0.15),
        Row("`deckopt run limited-curve`", best_seconds(lambda: call("run limited-curve")), "s", 3),
        *(
            Row(f"`deckopt {job.split()[0]}`, 60 cards", _seconds_for_example(job), "s", 5)
            for job in ("goldfish", f"keep --hand {HAND}")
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
    command = [COMMAND, *shlex.split(words)]
    subprocess.run(command, check=True, capture_output=True, env=os.environ | environment)


def usage(words: str) -> Usage:
    """Of a command that prints a run as JSON. The seconds are its own, without start-up."""
    done = watched([COMMAND, *words.split()])
    return Usage(json.loads(done.output)["results"][0]["seconds"], done.megabytes)


def _two_workers() -> Row:
    """In rounds, since a shared machine's speed drifts. Two programs show what its cores can do."""
    ratios, limits, alone = [], [], f"{SAMPLED} 100M --workers 1"
    for _ in range(7):
        one, two = usage(alone).seconds, usage(f"{SAMPLED} 100M --workers 2").seconds
        with ThreadPoolExecutor(2) as pool:
            limits.append(sum(one / each.seconds for each in pool.map(usage, [alone] * 2)))
        ratios.append(one / two)
    detail = f"the median of 7 rounds; two separate programs reach {median(limits):.2f}×"
    return Row("Two workers against one", median(ratios), "×", 1.8, 1.95, detail)


def _seconds_for_example(job: str) -> float:
    words = f"{job} {shlex.quote(str(EXAMPLES / 'orzhov.txt'))}"
    return best_seconds(lambda: call(words, DECKOPT_CARDS=str(EXAMPLES / "cards.jsonl")))


def _least(words: str) -> Usage:
    return min(usage(words) for _ in range(3))
