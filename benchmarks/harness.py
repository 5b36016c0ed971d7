"""What the benchmarks share: a row of the table, a timer and a C++ build."""

import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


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
