"""One search from start to finish: search, freeze a shortlist, confirm it, rank it."""

import math
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from deckopt.document import Table
from deckopt.objectives.base import Details
from deckopt.results import Claim, Hilltop, Leader, Progress, Ranking, Stop
from deckopt.search import ranking
from deckopt.search.base import Searcher
from deckopt.search.claim import claim
from deckopt.search.confirm import confirm, share_out
from deckopt.search.evaluator import Evaluator
from deckopt.search.meter import BudgetSpent, Meter
from deckopt.search.plan import CONFIRMATION_SHARE, FEWEST_GAMES_A_DECK, Plan
from deckopt.search.scorer import Key, Scorer, derive_seed, direction, keys
from deckopt.search.summary import summarise
from deckopt.stats.estimates import Estimates

_FRESH_GAMES = 100  # A purpose for `derive_seed`, apart from the evaluator's.
_DETAIL_SECONDS = 0.5  # Of one core, for all the side metrics.
_PARTING_SECONDS = 0.2  # For a last confirmation after Ctrl-C.
_SAFETY = 0.8  # The share of the time left that a confirmation plans to fill.


class Session:
    def __init__(self, plan: Plan, meter: Meter, objective: str, searcher: str) -> None:
        self.plan = plan
        self.meter = meter
        self.evaluator = Evaluator(plan, meter)
        self.searched: list[Key] = []  # The decks that the searcher scored, in order.
        self._objective, self._searcher = objective, searcher
        self._stage: Literal["searching", "confirming", "measuring"] = "searching"
        self._expected = plan.expected_games
        self._history: list[tuple[float, float]] = []
        self._given: list[Key] = []
        self._baseline = [plan.baseline] if plan.baseline else []
        self._fresh = Scorer(plan.objective, meter, derive_seed(plan.seed, _FRESH_GAMES))

    def search(self, searcher: Searcher, details: bool = True) -> Ranking:
        plan, meter, evaluator = self.plan, self.meter, self.evaluator
        meter.deadline = (plan.seconds or math.inf) * (1 if plan.exact else 1 - CONFIRMATION_SHARE)
        stopped: Stop = "complete"
        try:
            searcher.search(evaluator)
        except BudgetSpent as spent:
            stopped = spent.budget
        self.searched = list(evaluator.seen)
        if evaluator.stopped_at_tolerance:
            stopped = "tolerance"
        meter.deadline, self._stage = math.inf, "confirming"
        games = 0 if plan.exact else int(meter.remember(self._confirmation_games)[0])
        self._expected = meter.games + games
        return self._rank(*self._confirm(games), stopped, details)

    def evaluate(self, decks: Sequence[Key], games: int) -> Ranking:
        """Rank the given decks on the first games of the seed itself, which `replay` can tell."""
        plan = self.plan
        self._given, self._stage = list(decks), "confirming"
        self._expected = games * len(set(decks))
        self._fresh = Scorer(plan.objective, self.meter, plan.seed)
        if plan.exact:
            return self._rank(decks, self.evaluator.scorer.score(decks, 0), "complete", True)
        if plan.seconds:
            self._fresh.score(decks, pilot := min(games, self._pilot_games(len(decks))))
            allowed = self.meter.remember(lambda: np.array([self._games_in_time()]))[0]
            games = min(games, pilot + int(allowed) // len(decks))
        stopped: Stop = "complete" if games * len(set(decks)) >= self._expected else "time"
        return self._rank(decks, self._fresh.score(decks, games), stopped, True)

    def salvage(self) -> Ranking | None:
        """After Ctrl-C: the best so far, with figures that are confirmed however briefly."""
        plan, meter = self.plan, self.meter
        meter.stop_journal()
        if plan.exact:
            seen = self.evaluator.seen
            wanted = self._given or self.evaluator.leaders(plan.top) + self._baseline
            decks = [deck for deck in dict.fromkeys(wanted) if deck in seen]
            scores = Estimates.exact(np.array([seen[deck][0] for deck in decks]))
            return self._rank(decks, scores, "interrupted", False) if decks else None
        games = int(meter.games_per_second * _PARTING_SECONDS)
        if games < FEWEST_GAMES_A_DECK * max(len(self._given), 2):
            return None
        if not self._given:
            return self._rank(*self._confirm(games), "interrupted", False)
        scores = self._fresh.score(self._given, games // len(self._given))
        return self._rank(self._given, scores, "interrupted", False)

    def progress(self, title: str) -> Progress:
        plan, meter, evaluator = self.plan, self.meter, self.evaluator
        seen, sign = evaluator.seen, direction(plan.objective)
        leaders = [
            Leader(
                deck=plan.space.named(deck), score=sign * seen[deck][0], margin=2 * seen[deck][1]
            )
            for deck in evaluator.leaders(10)
        ]
        if leaders:
            self._history.append((meter.clock.seconds, leaders[0].score))
            if len(self._history) > 400:
                del self._history[1:-1:2]
        return Progress(
            title=title,
            stage="compiling" if meter.clock.compiling else self._stage,
            detail=f"{self._searcher}, {'exact' if plan.exact else 'sampled'}",
            objective=ranking.measure(self._objective, plan.objective),
            fraction=self._fraction(),
            seconds=meter.clock.seconds,
            games=meter.games,
            budget=None if plan.exact else self._expected,
            decks_scored=self._decks_scored(),
            leaders=leaders,
            history=list(self._history),
            surface=ranking.surface(evaluator),
        )

    def _fraction(self) -> float | None:
        plan, meter = self.plan, self.meter
        shares = [meter.clock.seconds / plan.seconds] if plan.seconds else []
        if not plan.exact and math.isfinite(plan.game_limit):
            shares.append(meter.games / self._expected)
        elif plan.exact and self._searcher in ("grid", "eval"):
            shares.append(meter.decks / (len(self._given) or plan.space.count))
        return min(max(shares), 1.0) if shares else None

    def _decks_scored(self) -> int:
        if self._given:
            return len(self._given)
        if self.evaluator.covered_space:
            return self.plan.space.count
        streamed = self.meter.decks if self._searcher == "grid" else 0
        return max(len(self.evaluator.seen), streamed)

    def _confirmation_games(self) -> Any:
        """What is left, but not far more than a search that finished early found need for."""
        plan, used = self.plan, self.meter.games
        games = min(plan.game_limit - used, max(used, plan.objective.games_per_second()))
        return np.array([min(games, self._games_in_time())])

    def _games_in_time(self) -> float:
        if self.plan.seconds is None:
            return math.inf
        left = max(self.plan.seconds - self.meter.clock.seconds, 0)
        return (
            left * _SAFETY * (self.meter.games_per_second or self.plan.objective.games_per_second())
        )

    def _pilot_games(self, decks: int) -> int:
        seconds = min((self.plan.seconds or 0) / 10, 0.2)
        return max(
            int(self.plan.objective.games_per_second() * seconds / decks), FEWEST_GAMES_A_DECK
        )

    def _confirm(self, games: int) -> tuple[list[Key], Estimates]:
        plan, evaluator = self.plan, self.evaluator
        room = plan.top if plan.exact else games // FEWEST_GAMES_A_DECK - len(self._baseline)
        decks = evaluator.leaders(int(np.clip(room, 1, plan.top)))
        decks = decks or keys(plan.space.sample(evaluator.random, 1))
        decks = list(dict.fromkeys(decks + self._baseline))
        if plan.exact:
            return decks, evaluator.scorer.score(decks, 0)
        return decks, confirm(self._fresh, decks, share_out(evaluator, decks, games))

    def _rank(
        self, decks: Sequence[Key], scores: Estimates, stopped: Stop, details: bool
    ) -> Ranking:
        plan, evaluator = self.plan, self.evaluator
        standings = ranking.stand(plan, scores)
        decks = [decks[row] for row in standings.order]
        claimed: tuple[Claim, float] = "shortlist", 0.0
        if not self._given:
            claimed = claim(evaluator, dict(zip(decks, standings.ahead_at_most, strict=True)))
        extras, tables = [Details()] * len(decks), list[Table]()
        if details:
            extras, tables = self._details(decks, int(scores.games.min()))
        seen, sign = evaluator.seen, direction(plan.objective)
        point = Ranking(
            settings={},
            objective=ranking.measure(self._objective, plan.objective),
            searcher=self._searcher,
            method=plan.method,
            claim=claimed[0],
            tolerance=claimed[1],
            stopped=stopped,
            space_size=plan.space.count,
            decks_scored=max(self._decks_scored(), len(decks)),
            games=self.meter.games,
            seconds=self.meter.clock.seconds,
            ranking=ranking.ranked_decks(plan, decks, standings, extras),
            confirmation_games=int(scores.games.max()),
            regret_bound=max(float(standings.ahead_at_most.max()), 0.0) + 0.0,
            games_to_separate=standings.games_to_separate,
            hilltops=[
                Hilltop(deck=plan.space.named(deck), score=sign * seen[deck][0], climbs=climbs)
                for deck, climbs in sorted(
                    evaluator.hilltops.items(), key=lambda top: -seen[top[0]][0]
                )
            ],
            surface=None if self._given else ranking.surface(evaluator),
            tables=tables,
        )
        return point.model_copy(update={"summary": summarise(point)})

    def _details(self, decks: Sequence[Key], confirmed: int) -> tuple[list[Details], list[Table]]:
        """Sampled side metrics come from the first of the confirmation's games."""
        objective, self._stage = self.plan.objective, "measuring"
        seconds = min(_DETAIL_SECONDS, (self.plan.seconds or math.inf) / 50)
        affordable = max(int(objective.games_per_second() * seconds / len(decks)), 1000)
        games = None if self.plan.exact else range(min(confirmed, affordable))
        counts, kind = np.array(decks, np.int64), type(objective)
        details = self.meter.call(kind.details, objective, counts, self._fresh.seed, games)
        return details, self.meter.call(kind.explain, objective, counts[0])
