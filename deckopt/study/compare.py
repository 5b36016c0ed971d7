"""Sets searchers against each other: equal budgets, many seeds, every answer re-scored."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import BaseModel

from deckopt.document import Cell, Column, Table
from deckopt.errors import InputError
from deckopt.results import Comparison, SearcherRecord
from deckopt.runner.evaluator import Searcher
from deckopt.runner.meter import Meter
from deckopt.runner.plan import Plan, check_budget, is_exact, round_games
from deckopt.runner.ranking import measure
from deckopt.runner.request import Request
from deckopt.runner.run import scoring_of
from deckopt.runner.runner import Job
from deckopt.runner.scorer import Key
from deckopt.runner.workers import Task
from deckopt.stats.regrets import duel, mean_margin, repeats_needed, shares_solved
from deckopt.stats.standings import ROUNDING
from deckopt.study.point import Context, Point
from deckopt.study.prepare import unused_keys
from deckopt.study.repeats import SHARES, Judge, Repeat, play_repeat
from deckopt.study.schema import with_options
from deckopt.study.searchers import names_code, split_options
from deckopt.study.settings import parse_settings, with_settings

_DEFAULT_DECKS = 1000  # The budget of an exact search.


class Ledger(BaseModel):
    """How far one study's comparison has come. A resume goes on from it."""

    scoring: list[Any]  # What must stay the same for the rest to count.
    reference: Key | None = None
    played: dict[str, list[Repeat]] = {}
    # By searcher, repeat and share of the budget: whether the leader then was the best deck.
    solved: dict[str, list[list[bool]]] = {}
    outcome: Comparison | None = None


class Contest(Job[Comparison]):
    def __init__(
        self, request: Request, context: Context, entrants: Sequence[str | Searcher], repeats: int
    ) -> None:
        if len(request.points) > 1:
            key, value = next(iter(request.points[0][0].items()))
            raise InputError(f"compare takes one point of a sweep. Pick it: --set {key}={value}")
        point = Point(request.points[0][1], context)
        self.request, self._repeats = request, repeats
        self._plan = _plan(point)
        self._measure = measure(self._plan)
        self._searchers, notes = _searchers(entrants, point, self._plan, context)
        self._notes = [*request.notes, *notes, *point.notes()]
        self._notes += unused_keys(point, self._plan) + _unused_goal(point)
        for searcher in self._searchers.values():
            searcher.check(self._plan)
        self.ledger = Ledger(
            scoring=[*scoring_of(self._plan), *context.searcher_code],
            played={name: [] for name in self._searchers},
        )
        self.on_step: Callable[[], None] = lambda: None  # Called when the ledger has grown.
        self._best: Key = ()
        self._scores: dict[Key, float] = {}
        self.stage, self._detail = "rescoring", "finding the best deck to measure against"

    def start(self, meter: Meter) -> "Contest":
        self.meter, self._judge = meter, Judge(self._plan, meter)
        return self

    def run(self) -> Comparison:
        ledger = self.ledger
        self._judge.measure_pace()
        ledger.reference = ledger.reference or self._judge.reference()
        self.on_step()
        self._rescore([ledger.reference, *(repeat.deck for repeat in self._all())])
        for name, repeat in self._play():
            self._rescore([repeat.deck])
            ledger.played[name].append(repeat)
            self.on_step()
        self.stage, self._detail = "rescoring", "the leaders along the way"
        trails = [deck for each in self._all() for deck in each.trail if deck]
        scores, are_exact = self._judge.score_trails([self._best, *trails])
        for name, repeats in ledger.played.items():
            ledger.solved[name] = [self._solved(each, scores, are_exact) for each in repeats]
        ledger.outcome = self._comparison(scores, True)
        return ledger.outcome

    def salvage(self) -> Comparison | None:
        return self._comparison({}, False) if self._scores and self._all() else None

    def _play(self) -> Iterator[tuple[str, Repeat]]:
        """Round by round, so that the standings are fair at any moment."""
        plan, pool, played = self._plan, self.meter.workers, self.ledger.played
        order = [(name, turn) for turn in range(self._repeats) for name in self._searchers]
        order = [(name, turn) for name, turn in order if turn >= len(played[name])]
        self.stage, self._detail = "comparing", "on the cluster"
        if pool is not pool.local:
            tasks = (Task(play_repeat, plan, (self._searchers[name], turn)) for name, turn in order)
            for (name, _), (_, repeat) in zip(order, pool.run(tasks, self.meter.tick), strict=True):
                yield name, repeat
            return
        for name, turn in order:
            self._detail = f"{name}, repeat {turn + 1} of {self._repeats}"
            labelled = replace(plan, label=f"{name}, seed {plan.seed + turn}")
            yield name, play_repeat(labelled, self._searchers[name], turn, self.meter)
            self.meter.tick()

    def _rescore(self, decks: Sequence[Key]) -> None:
        """One by one, so that a resume adds the same numbers in the same order."""
        scores = {deck: self._judge.score([deck])[deck] for deck in decks}
        self._scores |= scores
        self._best = max(self._scores, key=self._scores.__getitem__)

    def _all(self) -> list[Repeat]:
        return [repeat for repeats in self.ledger.played.values() for repeat in repeats]

    def _solved(self, repeat: Repeat, scores: dict[Key, float], are_exact: bool) -> list[bool]:
        """On a rough sample, a deck that seems ahead of the best one is not taken to be so."""
        best = scores[self._best]
        gaps = np.array([best - scores[deck] if deck else np.inf for deck in repeat.trail])
        early = (gaps if are_exact else np.abs(gaps)) <= ROUNDING * abs(best)
        return [*early.tolist(), not _regrets([repeat.deck], self._best, self._scores)[0]]

    def progress(self) -> dict[str, Any]:
        rows: list[list[Cell]] = []
        for name, repeats in self.ledger.played.items():
            picks = [repeat.deck for repeat in repeats if repeat.deck in self._scores]
            each = _regrets(picks, self._best, self._scores)
            means = [sum(each) / len(each), each.count(0.0) / len(each)] if each else [None, None]
            rows.append([name, len(each), *means])
        columns = [Column("Searcher"), Column("Repeats")]
        columns += [Column("Mean regret", ".2g"), Column("Found the best", ".0%")]
        return {
            "detail": self._detail,
            "objective": self._measure,
            "fraction": len(self._all()) / (len(self._searchers) * self._repeats),
            "games": self.meter.games + sum(repeat.games for repeat in self._all()),
            "table": Table("Standings", columns, rows),
        }

    def _comparison(self, trail_scores: dict[Key, float], finished: bool) -> Comparison:
        plan, best, judge, played = self._plan, self._best, self._judge, self.ledger.played
        records = [self._record(name, trail_scores) for name, done in played.items() if done]
        first, *rivals = sorted(records, key=lambda each: each.mean_regret)
        judged = [first.model_copy(update={"verdict": "best"})]
        judged += [self._against(first, rival) for rival in rivals]
        return Comparison(
            title=self.request.title,
            command=self.request.command,
            objective=self._measure,
            repeats=self._repeats,
            budget=plan.budget,
            budget_unit="decks" if plan.exact else "games",
            rescored="exact" if judge.exact else "sample",
            best_deck=plan.space.named(best),
            best_score=plan.sign * self._scores[best],
            best_is_proven=judge.proven,
            finished=finished,
            searchers=judged,
            notes=self._notes,
            repeats_needed=repeats_needed(len(self._searchers)),
        )

    def _against(self, first: SearcherRecord, rival: SearcherRecord) -> SearcherRecord:
        rounding = ROUNDING * abs(self._scores[self._best])
        found = duel(first.regrets, rival.regrets, len(self._searchers), rounding)
        verdict = {"verdict": "worse" if found.is_better else "tied", "p_value": found.p_value}
        return rival.model_copy(update=verdict | {"wins": found.losses, "losses": found.wins})

    def _record(self, name: str, trail_scores: dict[Key, float]) -> SearcherRecord:
        plan, repeats = self._plan, self.ledger.played[name]
        each = _regrets([repeat.deck for repeat in repeats], self._best, self._scores)
        mean, margin = float(np.mean(each)), mean_margin(each)
        budgets = [share * plan.budget for share in (*SHARES, 1)]
        curve = []
        for place, share in enumerate(SHARES):
            leaders = [deck for repeat in repeats if (deck := repeat.trail[place])]
            if len(leaders) == len(repeats) and trail_scores:
                regret = np.mean(_regrets(leaders, self._best, trail_scores))
                curve.append((share * plan.budget, float(regret)))
        return SearcherRecord(
            name=name,
            mean_regret=mean,
            median_regret=float(np.median(each)),
            regret_low=None if margin is None else max(mean - margin, 0.0),
            regret_high=None if margin is None else mean + margin,
            found_best=each.count(0.0) / len(each),
            mean_games=float(np.mean([repeat.games for repeat in repeats])),
            mean_decks_scored=float(np.mean([repeat.decks_scored for repeat in repeats])),
            mean_seconds=float(np.mean([repeat.seconds for repeat in repeats])),
            decks=[plan.space.named(repeat.deck) for repeat in repeats],
            regrets=each,
            regret_by_budget=[*curve, (plan.budget, mean)],
            solved_by_budget=shares_solved(budgets, self.ledger.solved.get(name, [])),
        )


def _plan(point: Point) -> Plan:
    """Searchers differ most under noise, so `auto` samples wherever it can."""
    objective, search = point.objective, point.search
    can_sample = objective.games_per_second() > 0
    method = "sample" if search.method == "auto" and can_sample else search.method
    plan = point.plan(is_exact(objective, method, point.space.count))
    if plan.exact:
        return replace(plan, exact_decks=search.games or _DEFAULT_DECKS)
    if plan.games is None and plan.seconds is None:
        plan = replace(plan, games=round_games(objective, seconds=1))
    check_budget(plan)
    return plan


def _unused_goal(point: Point) -> list[str]:
    keys = [key for key in ("require", "pareto", "across") if getattr(point.goal_section, key)]
    note = f"Searchers are compared by score alone, without goal.{' or '.join(keys)}."
    return [note] if keys else []


def _searchers(
    entrants: Sequence[str | Searcher], point: Point, plan: Plan, context: Context
) -> tuple[dict[str, Searcher], list[str]]:
    """With notes. The study's searcher options go to each that has them and lacks its own."""
    searchers: dict[str, Searcher] = {}
    offered, known, used = point.searcher_options, set[str](), set[str]()
    for entrant in entrants:
        if isinstance(entrant, Searcher):
            label, fields = repr(entrant).removesuffix("()"), type(entrant).model_fields
            keys = (offered.keys() & fields) - entrant.model_fields_set
            searcher = with_options(entrant, {key: offered[key] for key in keys}, "search")
        else:
            name, options = split_options(entrant.strip())
            found = context.find_searcher(plan.automatic_searcher if name == "auto" else name)
            label = ":".join([name if name == "auto" else found.name, *options])
            fields, own = found.kind.model_fields, parse_settings(options)
            keys = (offered.keys() & fields) - own.keys()
            searcher = found.build(with_settings({key: offered[key] for key in keys}, own))
        known |= fields.keys()
        used |= keys
        if label in searchers:
            raise InputError(f"--searchers names {label} twice. Name each once.")
        searchers[label] = searcher
    if not searchers:
        raise InputError("There is no searcher to compare. Name some, such as race,t-test.")
    if names_code(point.search.name):  # The options of the study's own searcher may stay unused.
        known |= offered.keys()
    elif point.search.name != "auto":
        known |= context.find_searcher(point.search.name).kind.model_fields.keys()
    if unknown := offered.keys() - known:
        raise InputError(
            f"None of these searchers has the option search.{min(unknown)}. Remove it."
        )
    return searchers, [f"No searcher here uses search.{key}." for key in offered if key not in used]


def _regrets(decks: Sequence[Key], best: Key, scores: dict[Key, float]) -> list[float]:
    shortfalls = [scores[best] - scores[deck] for deck in decks]
    return [each if each > ROUNDING * abs(scores[best]) else 0.0 for each in shortfalls]
