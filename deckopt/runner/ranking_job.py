"""What a search and an evaluation share: both end by ranking a shortlist."""

import math
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from deckopt.document import Table
from deckopt.objectives.objective import Details, Objective
from deckopt.results import RankedDeck, Ranking, Stop
from deckopt.runner import goal_standings, ranking
from deckopt.runner.meter import BudgetSpent, Meter
from deckopt.runner.plan import FEWEST_GAMES_A_DECK, Plan
from deckopt.runner.runner import Job
from deckopt.runner.scorer import Key, Scorer
from deckopt.runner.summary import summarise
from deckopt.stats.estimates import Estimates
from deckopt.stats.standings import Flags

_DETAIL_SECONDS = 0.5  # Of one core, for all the side metrics.
_SALVAGE_SECONDS = 0.2  # For a last confirmation after Ctrl-C.
_SALVAGED_DECKS = 100
_GRACE_SECONDS = 0.4  # Past a time limit, for a confirmation and side metrics.
_DETAILED_AT_ONCE = 256
_SAFETY = 0.8  # The share of the time left that a confirmation plans to fill.


class RankingJob(Job[Ranking]):
    """Ranks a shortlist exactly, or on fresh games: those that no search has seen."""

    def __init__(self, plan: Plan, name: str, fresh_seed: int, meter: Meter) -> None:
        self.plan, self.name, self.meter = plan, name, meter
        self.with_details = True  # Side metrics, and the objective's tables.
        self._expected_games = plan.expected_games
        self._fresh_seed = fresh_seed
        self._scorer = Scorer(
            plan.objective, meter, None if plan.exact else fresh_seed, goal=plan.goal
        )
        self._seconds = plan.seconds or math.inf  # For the scores.
        self._left_out: list[str] = []  # For lack of time.

    @property
    @abstractmethod
    def decks_scored(self) -> int: ...

    @abstractmethod
    def _shortlist(self, most: int) -> list[Key]: ...

    @abstractmethod
    def _confirm(self, decks: Sequence[Key], games: int) -> Estimates:
        """Play the decks, with that many games among them."""

    def _eligible(self, decks: Sequence[Key]) -> Flags:
        return np.ones(len(decks), bool)

    def _findings(
        self, ranked: Sequence[RankedDeck], ahead_at_most: dict[Key, float]
    ) -> dict[str, Any]:
        """The fields of a ranking that speak of decks outside it."""
        return {"claim": "shortlist", "space_size": self.plan.space.count}

    def _divide(self, ranked: list[RankedDeck]) -> tuple[list[RankedDeck], list[RankedDeck]]:
        """The decks for the ranking, and those that are set aside."""
        return ranked, []

    def _check_met(self, decks: Sequence[Key], judgement: goal_standings.Judgement) -> None:
        """Raise `InputError` if a deck had to meet the requirements, and none does."""

    @property
    def _is_exact(self) -> bool:
        """Whether the shortlist is ranked exactly."""
        return self._scorer.seed is None

    def _progress(self, expected_decks: int | None) -> dict[str, Any]:
        plan, meter = self.plan, self.meter
        shares = [meter.clock.seconds / plan.seconds] if plan.seconds else []
        if not plan.exact and math.isfinite(plan.game_limit):
            shares.append(meter.games / self._expected_games)
        elif plan.exact and expected_decks:
            shares.append(meter.decks / expected_decks)
        return {
            "detail": f"{self.name}, {'exact' if plan.exact else 'sampled'}",
            "objective": ranking.measure(plan),
            "fraction": min(max(shares), 1.0) if shares else None,
            "budget": None if plan.exact else self._expected_games,
            "decks_scored": self.decks_scored,
        }

    def salvage(self) -> Ranking | None:
        """The best so far, with figures that are confirmed however briefly."""
        cores, self.with_details = self.meter.workers.count, False
        self.meter.wind_down()
        if self.plan.exact:
            decks = [d for d in self._shortlist(_SALVAGED_DECKS) if d in self._scorer.latest]
            return self._rank(decks, self._scorer.score(decks, 0), "interrupted") if decks else None
        speed = self.meter.games_per_second * min(self.meter.workers.count / cores, 1)
        games = int(speed * _SALVAGE_SECONDS)
        decks = self._shortlist(min(games // FEWEST_GAMES_A_DECK, _SALVAGED_DECKS))
        if not decks or games < FEWEST_GAMES_A_DECK * len(decks):
            return None
        # On a busy machine the time may not do for those games. The fewest are better than none.
        for each, seconds in ((games, 2), (FEWEST_GAMES_A_DECK * len(decks), 1)):
            try:
                with self.meter.until(self.meter.clock.seconds + seconds * _SALVAGE_SECONDS):
                    scores = self._confirm(decks, each)
            except BudgetSpent:
                continue
            return self._rank(decks, scores, "interrupted")
        return None

    def _games_in_time(self) -> float:
        if self.plan.seconds is None:
            return math.inf
        return max(self._seconds - self.meter.clock.seconds, 0) * _SAFETY * self._speed()

    def _speed(self) -> float:
        """In games a second."""
        pace = self.meter.pace
        expected = 1 / pace if pace else self.plan.measured.games_per_second()
        return self.meter.games_per_second or expected

    def _fewest_games(self, decks: int) -> int:
        """For each deck: enough for its interval to hold, unless that breaks the time limit."""
        if not self.meter.pace:
            return FEWEST_GAMES_A_DECK
        games = self._games_in_time() + _GRACE_SECONDS * _SAFETY * self._speed()
        each = self.meter.remember(lambda: np.array([games / decks]))[0]
        return int(np.clip(each, 2, FEWEST_GAMES_A_DECK))

    def _rank_in_time(
        self, decks: Sequence[Key], score: Callable[[], Estimates], stopped: Stop
    ) -> Ranking:
        """If `score` overruns the time limit, rank the decks that it has finished."""
        scorer = self._scorer
        try:
            with self.meter.until(self._seconds + _GRACE_SECONDS):
                scores = score()
        except BudgetSpent:
            levels = Counter(games for deck in decks for games in scorer.games(deck))
            least = 0 if self._is_exact else self._fewest_games(1)
            games = max(levels, key=lambda each: (levels[each], each), default=least)
            needed = [self.plan.baseline, *([] if levels else decks[:1])]
            done = [deck for deck in decks if games in scorer.games(deck) or deck in needed]
            if len(done) < len(decks):
                self._left_out.append(f"{len(decks) - len(done):,} of the {len(decks):,} decks")
            decks, scores, stopped = done, scorer.score(done, games), "time"
        return self._rank(decks, scores, stopped)

    def _rank(self, decks: Sequence[Key], scores: Estimates, stopped: Stop) -> Ranking:
        plan = self.plan
        games, eligible, judgement = int(scores.games.min()), self._eligible(decks), None
        if plan.goal.is_plain:
            standings = ranking.standings_of(plan, scores, eligible)
        else:
            judgement = goal_standings.judge(plan, self._scorer.read(decks, games), eligible)
            self._check_met(decks, judgement)
            standings = judgement.standings
        decks = [decks[row] for row in standings.order]
        details, tables = self._details(decks, games)
        ranked = ranking.ranked_decks(plan, decks, standings, details)
        if judgement:
            ranked = goal_standings.annotate(ranked, judgement)
        shown, set_aside = self._divide(ranked)
        # What a deck may score is not known against it while it is unsure of the bounds.
        ahead = zip(decks, standings.ahead_at_most.tolist(), ranked, strict=True)
        ahead_at_most = {deck: most for deck, most, each in ahead if each.meets != "unsure"}
        point = Ranking(
            settings={},
            objective=ranking.measure(plan),
            searcher=self.name,
            method=plan.method,
            stopped=stopped,
            space_counting=plan.space.counting,
            decks_scored=self.decks_scored,
            games=self.meter.games,
            seconds=self.meter.clock.seconds,
            ranking=shown,
            set_aside=set_aside,
            goal=ranking.stated_goal(plan),
            exact_finish=self._is_exact and not plan.exact,
            confirmation_games=int(scores.games.max()),
            regret_bound=max(0.0, float(standings.ahead_at_most.max())),
            games_to_separate=standings.games_to_separate,
            tables=tables,
            **self._findings(ranked, ahead_at_most),
        )
        summary = summarise(point, plan.is_advice)
        if self._left_out:
            summary += f" The time limit left out {' and '.join(self._left_out)}."
        return point.model_copy(update={"summary": summary})

    def _details(self, decks: Sequence[Key], confirmed: int) -> tuple[list[Details], list[Table]]:
        """Sampled side metrics come from the first of the confirmation's games."""
        if not self.with_details:
            return [Details()] * len(decks), []
        objective, self.stage = self.plan.objective, "measuring"
        seconds = min(_DETAIL_SECONDS, (self.plan.seconds or math.inf) / 50)
        affordable = max(int(objective.games_per_second() * seconds / len(decks)), 1000)
        games = None if self._is_exact else range(min(confirmed, affordable))
        counts = np.array(decks, np.int64)
        details: list[Details] = []
        tables = None
        # Under a time limit the parts grow from a small one, so that the top decks get theirs.
        size = _DETAILED_AT_ONCE
        if self.plan.seconds:
            size = 1 if self.meter.pace or self._is_exact else 10
        with suppress(BudgetSpent), self.meter.until(self._seconds + _GRACE_SECONDS):
            while len(details) < len(decks) and not (details and self.meter.is_late):
                part, start = counts[len(details) : len(details) + size], self.meter.clock.seconds
                details += self.meter.call(objective.details, part, self._fresh_seed, games)
                if self.meter.clock.seconds - start < _GRACE_SECONDS / 2:
                    size = min(2 * size, _DETAILED_AT_ONCE)
                if tables is None:
                    tables = self.meter.call(objective.explain, counts[0])
        missing = len(decks) - len(details)
        if missing and type(objective).details is not Objective.details:
            self._left_out.append(f"the side metrics from rank {len(details) + 1:,} on")
        elif tables is None and type(objective).explain is not Objective.explain:
            self._left_out.append("the advice on playing the first deck")
        return details + [Details()] * missing, tables or []
