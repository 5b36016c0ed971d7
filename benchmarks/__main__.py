"""Prints every speed target beside its measurement: python -m benchmarks [PART ...]

The parts `bias`, `searchers` and `sieve` take minutes, and run only when named.
"""

import importlib
import os
import sys
import tempfile

from benchmarks.harness import Row

SPEED = (
    "curves",
    "games",
    "mana",
    "goldfish",
    "advice",
    "lists",
    "dashboard",
    "commands",
    "first_runs",
    "explain",
)
SLOW = ("bias", "searchers", "sieve")
SAMPLERS = ("curves", "games", "mana", "limited")


def rows(part: str) -> list[Row]:
    if part == "bias":
        modules = [importlib.import_module(f"benchmarks.{name}") for name in SAMPLERS]
        return [row for module in modules for row in module.bias()]
    return importlib.import_module(f"benchmarks.{part}").measure()


def line(row: Row) -> str:
    def amount(value: float | None, digits: str = "g") -> str:
        space = "" if row.unit == "×" else " "
        return "" if value is None else f"{value:{digits}}{space}{row.unit}"

    verdict = "floor met" if row.meets(row.floor) else "MISSED"
    if row.goal is not None and row.meets(row.goal):
        verdict = "goal met"
    cells = row.work, amount(row.value, ".3g"), amount(row.floor), amount(row.goal)
    return f"| {' | '.join([*cells, verdict, row.detail])} |"


def main() -> int:
    parts = sys.argv[1:] or SPEED
    if unknown := set(parts) - {*SPEED, *SLOW}:
        sys.exit(f"Unknown part {min(unknown)}. Choose from: {', '.join(SPEED + SLOW)}.")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # "One core" must mean one.
    missed = False
    print("| Work | Measured | Floor | Goal | | Detail |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as home:
        os.environ["DECKOPT_HOME"] = home
        for part in parts:
            for row in rows(part):
                print(line(row), flush=True)
                missed |= not row.meets(row.floor)
    return int(missed)


sys.exit(main())
