"""Under a time limit, finds out whether an objective is far slower than its formulas say."""

import math
from collections.abc import Callable

from deckopt.objectives import function
from deckopt.objectives.derived import Derived
from deckopt.objectives.objective import Objective
from deckopt.runner.meter import Meter

_LONGEST_TASK_SECONDS = 0.25
_MEASURABLE_SECONDS = 0.03  # A shorter trial may be mostly the cost of the call.
_GROWTH = 4


def is_engine(objective: Objective) -> bool:
    """Whether it is one of ours, with formulas that were fitted to its kernels."""
    if isinstance(objective, Derived):
        return all(map(is_engine, objective.sources))
    module = type(objective).__module__
    return module.startswith("deckopt.") and module != function.__name__


def measure_pace(
    objective: Objective, meter: Meter, trial: Callable[[int], object], usual: int, limit: float
) -> float:
    """The seconds for one game or exact score, or 0 if tasks of the `usual` size will do.

    `trial` does that many of them. The trials grow from one, and stop once the answer is clear.
    """
    engine = is_engine(objective)
    longest = _LONGEST_TASK_SECONDS
    if not engine:
        longest = max(min(longest, limit / 2), 2 * _MEASURABLE_SECONDS)
    size, pace = 1, math.inf
    while True:
        start = meter.clock.seconds
        meter.call(trial, size)
        seconds, was_slow = meter.clock.seconds - start, math.isfinite(pace)
        if seconds / size * usual < longest:
            return 0.0
        if seconds < _MEASURABLE_SECONDS:
            size, pace = min(size * _GROWTH, usual), math.inf
            continue
        pace = min(pace, seconds / size)
        # A first call may build tables, as the engines' do, so a slow trial is tried again.
        if was_slow or (not engine and meter.clock.seconds + seconds > limit):
            return pace
