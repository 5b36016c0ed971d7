"""What the benchmarks share: a row of the table, a timer and a C++ build."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


@dataclass(frozen=True)
class Row:
    work: str
    value: float
    unit: str  # With "×" more is better; with any other, less.
    floor: float
    goal: float | None = None
    detail: str = ""  # The figures behind a ratio.

    def meets(self, target: float) -> bool:
        return self.value >= target if self.unit == "×" else self.value <= target


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least wall time of several tries, since other load can only add to it."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def build_cpp(name: str, folder: Path) -> Path:
    """Compile `baselines/<name>.cpp` into `folder`."""
    source = Path(__file__).parent / "baselines" / f"{name}.cpp"
    program = folder / name
    subprocess.run(["g++", "-std=c++20", "-O3", "-march=native", source, "-o", program], check=True)
    return program


class Finished(NamedTuple):
    status: int
    output: bytes
    seconds: float
    processor_seconds: float
    megabytes: float  # At the peak.


# A child's peak memory starts at its parent's, so a small program stands between the two.
_WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stderr=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
seconds = time.perf_counter() - start
print(status, seconds, used.ru_utime + used.ru_stime, used.ru_maxrss, file=sys.stderr)
"""


def watched(command: Sequence[str | Path], text: str = "") -> Finished:
    """Run a command, with that text as its input."""
    watcher = [sys.executable, "-S", "-c", _WATCHER, *command]
    done = subprocess.run(watcher, input=text.encode(), capture_output=True, check=True)
    status, seconds, processor, peak = map(float, done.stderr.split())
    unit = 1 if sys.platform == "darwin" else 1024
    return Finished(int(status), done.stdout, seconds, processor, peak * unit / 1e6)
