"""Find the best composition of a card deck, and how sure that is.

These names, `deckopt.game` and `deckopt.testing` are the public API. All else is private.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from deckopt.api.goldfishing import goldfish, keep
    from deckopt.api.limited import build
    from deckopt.api.lists import deckcheck, odds, read_list
    from deckopt.api.mana_base import lands, mana, tune
    from deckopt.api.stored import explain, load_run, resume
    from deckopt.api.studies import compare, evaluate, objective, replay, run
    from deckopt.errors import InputError
    from deckopt.objectives.objective import Objective
    from deckopt.objectives.wrapper import Wrapper
    from deckopt.presentable import Report
    from deckopt.results import Comparison, Explanation, Interrupted, Result, Tournament
    from deckopt.runner.evaluator import Evaluator, Searcher

__all__ = [
    "Comparison",
    "Evaluator",
    "Explanation",
    "InputError",
    "Interrupted",
    "Objective",
    "Report",
    "Result",
    "Searcher",
    "Tournament",
    "Wrapper",
    "build",
    "compare",
    "deckcheck",
    "evaluate",
    "explain",
    "goldfish",
    "keep",
    "lands",
    "load_run",
    "mana",
    "objective",
    "odds",
    "read_list",
    "replay",
    "resume",
    "run",
    "tune",
]
_HOMES = {
    "api.goldfishing": ("goldfish", "keep"),
    "api.limited": ("build",),
    "api.lists": ("deckcheck", "odds", "read_list"),
    "api.mana_base": ("lands", "mana", "tune"),
    "api.stored": ("explain", "load_run", "resume"),
    "api.studies": ("compare", "evaluate", "objective", "replay", "run"),
    "errors": ("InputError",),
    "objectives.objective": ("Objective",),
    "objectives.wrapper": ("Wrapper",),
    "presentable": ("Report",),
    "results": ("Comparison", "Explanation", "Interrupted", "Result", "Tournament"),
    "runner.evaluator": ("Evaluator", "Searcher"),
}


def __getattr__(name: str) -> Any:
    """Each is imported on first use, so that the command starts at once."""
    for home, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"deckopt.{home}"), name)
    raise AttributeError(f"module 'deckopt' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
