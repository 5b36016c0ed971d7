"""Optuna's samplers. Each proposes counts, which the space repairs into a legal deck."""

import math
import re
import sqlite3
import warnings
from collections.abc import Callable, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import optuna
from optuna.distributions import BaseDistribution, IntDistribution
from optuna.samplers import BaseSampler
from pydantic import Field

from deckopt.errors import InputError, suggest
from deckopt.objectives.objective import Deck
from deckopt.runner.evaluator import Evaluator, Searcher
from deckopt.runner.plan import Plan
from deckopt.space import DeckSpace

# By a name's letters alone, so that "nsga-ii" and "NSGAIISampler" are one.
_SAMPLERS = {
    name.removesuffix("Sampler").lower(): name
    for name in optuna.samplers.__all__
    if name.endswith("Sampler") and not name.startswith(("Base", "PartialFixed"))
}
_PACKAGES = {"cmaes": "cmaes", "gp": "torch"}  # Optuna would miss these only after some trials.
_SLOW = {"tpe", "gp"}  # They keep no state but the trials, so a resume can skip their proposals.
_ONE_CRITERION = {"cmaes"}  # Nor do they know constraints.
_LARGEST_GRID = 100_000


class _Trials(Searcher):
    finds_fronts = spends_its_budget = True

    trials: int = Field(400, ge=1, le=100_000, description="How many decks to propose")
    storage: str | None = Field(None, description="An SQLite file for optuna-dashboard")

    def _choice(self, plan: Plan) -> tuple[str, Mapping[str, Any]]:
        """The sampler, as a key of `_SAMPLERS`, and its arguments."""
        return "tpe", {}

    def check(self, plan: Plan) -> None:
        name, options = self._choice(plan)
        if name in _PACKAGES and not find_spec(package := _PACKAGES[name]):
            raise InputError(
                f'The sampler "{name}" needs the package {package}. '
                f"Install it with `pip install {package}`, or choose another search.sampler."
            )
        if name in _ONE_CRITERION and plan.goal.pareto:
            raise InputError(
                f'The sampler "{name}" has one criterion, so it cannot find a front. '
                'Use search.sampler = "nsga-ii".'
            )
        _sampler(name, options, plan.space, seed=0)
        if self.storage is None:
            return
        path = self._storage_path()
        if "://" in self.storage.removeprefix("sqlite:///") or not path.parent.is_dir():
            raise InputError(
                f'search.storage is "{self.storage}". '
                'Name an SQLite file in a folder that exists, such as "trials.db".'
            )

    def search(self, evaluator: Evaluator) -> None:
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        space, plan = evaluator.space, evaluator.plan
        name, options = self._choice(plan)

        def new_sampler() -> BaseSampler:
            return _sampler(name, options, space, int(evaluator.random.integers(2**32)))

        signs = [plan.sign, *(each.sign for each in plan.goal.pareto)]
        study = optuna.create_study(
            directions=["maximize" if sign > 0 else "minimize" for sign in signs],
            sampler=None if name in _SLOW else new_sampler(),
        )
        exhausted: list[bool] = []  # A sampler that has tried everything stops the study.
        study.stop = lambda: exhausted.append(True)  # type: ignore[method-assign]
        copy = self._stored_copy(study, plan.label)
        games, ranges = evaluator.games_each(self.trials), _ranges(space)
        for _ in range(self.trials if ranges else 1):
            trial = _recall(study, evaluator, new_sampler) if name in _SLOW else study.ask(ranges)
            wish = space.least.copy()
            wish[space.free] = [trial.params[card] for card in ranges]
            deck = space.repair(wish, evaluator.random)
            trial.set_user_attr("deck", space.named(deck))
            values = _measure(evaluator, deck, games, None if name in _ONE_CRITERION else trial)
            done = study.tell(trial, np.multiply(signs, values).tolist())
            if copy:
                copy.add_trial(done)
            if exhausted:
                return

    def _storage_path(self) -> Path:
        return Path((self.storage or "").removeprefix("sqlite:///")).expanduser()

    def _stored_copy(self, study: optuna.Study, name: str) -> optuna.Study | None:
        if self.storage is None:
            return None
        from sqlalchemy.exc import SQLAlchemyError

        url = f"sqlite:///{self._storage_path()}"
        try:
            if name in optuna.get_all_study_names(url):  # A resumed run adds every trial again.
                optuna.delete_study(study_name=name, storage=url)
            return optuna.create_study(study_name=name, storage=url, directions=study.directions)
        except (sqlite3.Error, SQLAlchemyError, optuna.exceptions.OptunaError) as error:
            raise InputError(
                f"Cannot keep trials in {self.storage}. Name a new file, or one that Optuna wrote."
            ) from error


class TPE(_Trials):
    """The tree-structured Parzen estimator."""


class Optuna(_Trials):
    sampler: str | None = Field(None, description='By default "tpe", or "nsga-ii" for a front')
    options: dict[str, Any] = Field(default={}, description="Arguments for the sampler's class")

    def _choice(self, plan: Plan) -> tuple[str, Mapping[str, Any]]:
        default = "nsga-ii" if plan.goal.pareto else "tpe"
        given = default if self.sampler is None else self.sampler
        name = re.sub(r"[-_ ]", "", given.lower()).removesuffix("sampler")
        if name not in _SAMPLERS:
            raise InputError(f'Unknown search.sampler "{given}". {suggest(name, _SAMPLERS)}')
        return name, self.options


def _ranges(space: DeckSpace) -> dict[str, BaseDistribution]:
    """Fixed ranges and a repair did better than ranges that shrink with the remainder."""
    return {
        space.cards[kind]: IntDistribution(space.least[kind], space.most[kind])
        for kind in space.free
    }


def _sampler(name: str, options: Mapping[str, Any], space: DeckSpace, seed: int) -> BaseSampler:
    own: dict[str, Any] = {"seed": seed}
    if name == "grid":
        counts = {space.cards[n]: range(space.least[n], space.most[n] + 1) for n in space.free}
        if math.prod(map(len, counts.values())) > _LARGEST_GRID:
            raise InputError(
                f"Optuna's grid would have over {_LARGEST_GRID:,} points. "
                "Use --searcher grid, which lists only the legal decks."
            )
        own["search_space"] = counts
    if taken := own.keys() & options.keys():
        raise InputError(f"search.options.{min(taken)} comes from the run itself. Remove it.")
    try:
        with warnings.catch_warnings(
            action="ignore", category=optuna.exceptions.ExperimentalWarning
        ):
            sampler: BaseSampler = getattr(optuna.samplers, _SAMPLERS[name])(**options, **own)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"Optuna's {_SAMPLERS[name]} refuses search.options: {str(error).rstrip('.')}. "
            "Its manual lists the arguments."
        ) from None
    return sampler


def _recall(
    study: optuna.Study, evaluator: Evaluator, new_sampler: Callable[[], BaseSampler]
) -> optuna.Trial:
    """A proposal takes milliseconds, so a resumed run recalls it instead."""
    ranges, asked = _ranges(evaluator.space), []
    study.sampler = new_sampler()

    def propose() -> list[int]:
        asked.append(study.ask(ranges))
        return [asked[0].params[name] for name in ranges]

    counts = evaluator.remember(propose)
    if asked:
        return asked[0]
    study.enqueue_trial(dict(zip(ranges, map(int, counts), strict=True)))
    return study.ask(ranges)


def _measure(
    evaluator: Evaluator, deck: Deck, games: int, trial: optuna.Trial | None
) -> list[float]:
    """Each criterion, higher being better. Requirements are a trial's constraints or penalties."""
    if trial is None:
        return [float(evaluator.score(deck, games).mean[0])]
    readings = evaluator.read(deck, games)
    slacks = list(zip(evaluator.requirements, readings.slack[0].tolist(), strict=True))
    for text in dict.fromkeys(evaluator.requirements):  # Over a sweep, its worst point counts.
        trial.set_constraint(text, -min(slack for bound, slack in slacks if bound == text))
    return list(readings.means[0].tolist())
