"""The first use after installing, when nothing is compiled yet: whole commands, by the clock."""

import shlex
import tempfile
import time

from benchmarks.commands import EXAMPLES, call
from benchmarks.harness import Row

LIST = shlex.join([str(EXAMPLES / "orzhov.txt"), "--cards", str(EXAMPLES / "cards.jsonl")])
COMMANDS = {
    "mana": f"mana {LIST}",
    "goldfish": f"goldfish {LIST}",
    "braintwist": "run braintwist",
    "limited-curve": "run limited-curve",
    "discount-curve": "run discount-curve",
}


def measure() -> list[Row]:
    return [
        Row(f"The first run after installing: `{name}`", _seconds(words), "s", 15, 5)
        for name, words in COMMANDS.items()
    ]


def _seconds(words: str) -> float:
    with tempfile.TemporaryDirectory() as empty:
        start = time.perf_counter()
        call(words, NUMBA_CACHE_DIR=empty, XDG_CACHE_HOME=empty, DECKOPT_HOME=empty)
        return time.perf_counter() - start
