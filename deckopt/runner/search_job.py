"""The job of `run`: a searcher searches, and its shortlist is confirmed."""

import math
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from deckopt.objectives.objective import Objective
from deckopt.results import Hilltop, Leader, RankedDeck, Ranking, Stop
from deckopt.runner import ranking
from deckopt.runner.confirm import claim, confirm, share_out
from deckopt.runner.evaluator import Evaluator, Searcher
from deckopt.runner.goal import FAILS, MOST_ON_FRONT, MOST_ON_SAMPLED_FRONT
from deckopt.runner.goal_shortlist import best_within_bounds, contenders, front_claim
from deckopt.runner.goal_standings import Judgement, unmet
from deckopt.runner.meter import BudgetSpent, Meter
from deckopt.runner.plan import CONFIRMATION_SHARE, FEWEST_GAMES_A_DECK, Plan, is_affordable
from deckopt.runner.ranking_job import RankingJob
from deckopt.runner.scorer import Key, Purpose, Scorer, derive_seed, keys
from deckopt.stats.estimates import Estimates, Floats
from deckopt.stats.standings import Flags

_DETAIL_SHARE = 0.1  # Of an exact search's time limit, for the side metrics.
_REPORT_SECONDS = 5e-5  # To record, store and print one ranked deck.
_PACE_DECKS = 16
_GAMES_A_CONTENDER, _FEWEST_CONTENDERS = 1000, 30  # For a front.
_LEADERS, _HISTORY = 10, 400  # How many a listener is sent.


class Search(RankingJob):
    """Lets a searcher search, then freezes its shortlist and confirms it."""

    def __init__(self, searcher: Searcher, name: str, plan: Plan, meter: Meter) -> None:
        super().__init__(plan, name, derive_seed(plan.seed, Purpose.CONFIRMATION), meter)
        self.stage = "searching"
        self.evaluator = Evaluator(plan, meter)
        self.searched: list[Key] = []  # The decks that the searcher scored, in order.
        self._searcher = searcher
        self._ruled_out: set[Key] = set()  # From a front, by a confirmation before the last.
        self._history: list[tuple[float, float]] = []
        if plan.exact:
            self._scorer = self.evaluator.scorer
        reporting = _REPORT_SECONDS * min(plan.top, plan.space.count)
        self._seconds = max(self._seconds - reporting, self._seconds / 2)

    def run(self) -> Ranking:
        stopped = self._search()
        self.stage = "confirming"
        if self.plan.exact:
            decks = self._shortlist(sys.maxsize)
            return self._rank(decks, self._scorer.score(decks, 0), stopped)
        if finished := self._finish_exactly(lambda: self._shortlist(sys.maxsize), stopped):
            return finished
        games = int(self.meter.remember(self._confirmation_games)[0])
        self._expected_games = self.meter.games + games
        room = games // FEWEST_GAMES_A_DECK
        if self.plan.goal.pareto:  # On too few games each, no contender could be shown beaten.
            room = min(room, max(games // _GAMES_A_CONTENDER, _FEWEST_CONTENDERS))
        decks = self._shortlist(room)
        point = self._rank_in_time(decks, lambda: self._confirm(decks, games), stopped)
        if not self.plan.goal.pareto:
            return point
        # Fresh games beat most of a front's contenders, and the rest may now be affordable.
        unsure = [deck for deck in point.set_aside if deck.meets == "unsure" and not deck.beaten_by]
        left = [tuple(deck.deck.values()) for deck in point.ranking + unsure]
        self._ruled_out = {tuple(deck.deck.values()) for deck in point.set_aside} - set(left)
        return self._finish_exactly(lambda: left, point.stopped) or point

    def _finish_exactly(self, shortlist: Callable[[], list[Key]], stopped: Stop) -> Ranking | None:
        """None if that is not wanted, or if exact scores of the shortlist would take too long."""
        plan, sampler = self.plan, self._scorer
        if not (plan.may_finish_exactly and is_affordable(plan.measured, 1)):
            return None
        if not is_affordable(plan.measured, len(decks := shortlist())):
            return None
        if plan.seconds:
            left = self.meter.remember(lambda: np.array([self._seconds - self.meter.clock.seconds]))
            if self.meter.pace or plan.measured.exact_seconds(len(decks)) > left[0]:
                return None
        exact = self._scorer = Scorer(plan.objective, self.meter, None, goal=plan.goal)
        try:
            return self._rank_in_time(decks, lambda: exact.score(decks, 0), stopped)
        finally:
            self._scorer = sampler  # After Ctrl-C there is time only for a few games.

    @property
    def decks_scored(self) -> int:
        if sifter := self.evaluator.sifter:
            return max(sifter.decks, len(self.evaluator.seen), 1)
        if self.evaluator.covered_space:
            return max(self.plan.space.count, len(self.evaluator.seen))
        # A pass over the whole space keeps only its best decks.
        return max(len(self.evaluator.seen), self.meter.decks * self.evaluator.covers_space, 1)

    def progress(self) -> dict[str, Any]:
        if leaders := self._leaders():
            self._history.append((self.meter.clock.seconds, leaders[0].score))
            if len(self._history) > _HISTORY:
                del self._history[1:-1:2]
        progress = self._progress(self.plan.space.count * self.evaluator.covers_space)
        if (sifter := self.evaluator.sifter) and not (self.plan.games or self.plan.seconds):
            progress |= {"fraction": min(sifter.decks / self.plan.space.count, 1), "budget": None}
        if not (sifter or self.evaluator.seen):
            progress["decks_scored"] = 0
        is_steady = sifter or self._searcher.spends_its_budget or self.evaluator.covers_space
        # Only a confirmation by games knows how many are still to come.
        is_open_ended = self.stage == "searching" or (self._is_exact and not self.plan.exact)
        return progress | {
            "may_end_early": is_open_ended and not is_steady,
            "leaders": leaders,
            "history": list(self._history),
            "surface": ranking.surface(self.evaluator),
        }

    def _leaders(self) -> list[Leader]:
        plan, seen = self.plan, self.evaluator.seen
        decks = [deck for deck in self.evaluator.leaders(_LEADERS) if seen[deck][0] > FAILS]
        means = {deck: seen[deck][0] for deck in decks}
        # Decks have played different numbers of games, so their gaps say more than their means.
        if decks and (lead := self.evaluator.lead(decks, decks[0])) is not None:
            means = dict(zip(decks, (means[decks[0]] + lead.mean).tolist(), strict=True))
        return [
            Leader(deck=plan.space.named(deck), score=plan.sign * mean, margin=2 * seen[deck][1])
            for deck, mean in sorted(means.items(), key=lambda pair: -pair[1])
        ]

    def _search(self) -> Stop:
        share = 1 - CONFIRMATION_SHARE
        if self.plan.exact:
            has_details = type(self.plan.objective).details is not Objective.details
            share = 1 - _DETAIL_SHARE * (has_details and self.with_details)
        if self.plan.seconds:
            self._measure_pace(self._seconds * share)
        stopped: Stop = "complete"
        try:
            with self.meter.until(self._seconds * share):
                self._searcher.search(self.evaluator)
        except BudgetSpent as spent:
            stopped = spent.budget
        if (sifter := self.evaluator.sifter) and not sifter.outcome and stopped == "time":
            self._left_out.append("the rest of the sieve")
        self.searched = list(self.evaluator.seen)
        return "tolerance" if self.evaluator.stopped_at_tolerance else stopped

    def _measure_pace(self, seconds: float) -> None:
        plan, evaluator = self.plan, self.evaluator
        decks = plan.space.sample(np.random.default_rng(plan.seed), _PACE_DECKS)
        if evaluator.baseline is not None:  # It has to be scored anyway.
            decks[0] = evaluator.baseline
        evaluator.scorer.measure_pace(np.array([*dict.fromkeys(keys(decks))]), seconds)
        if self.meter.pace and not plan.exact:
            evaluator.budget = math.ceil(min(evaluator.budget, seconds / self.meter.pace))

    def _confirmation_games(self) -> Floats:
        """What is left, but not far more than a search that finished early found need for."""
        plan, sifter = self.plan, self.evaluator.sifter
        used = self.meter.games - (sifter.games if sifter else 0)
        left = plan.game_limit - self.evaluator.spent
        games = min(left, max(used, plan.measured.games_per_second()))
        return np.array([min(games, self.evaluator.enough_to_confirm, self._games_in_time())])

    def _shortlist(self, most: int) -> list[Key]:
        plan, evaluator = self.plan, self.evaluator
        baseline = [plan.baseline] if plan.baseline else []
        room, decks = most if plan.exact else max(most - len(baseline), 1), []
        if plan.goal.pareto:
            longest = MOST_ON_FRONT if plan.exact else MOST_ON_SAMPLED_FRONT
            decks = contenders(evaluator)[: min(room, longest)]
        elif plan.goal.requirements and not plan.exact:
            decks = best_within_bounds(evaluator, min(max(room // 2, 1), plan.top))
        decks = decks or evaluator.leaders(min(room, plan.top))
        decks = decks or keys(plan.space.sample(evaluator.random, 1))
        return list(dict.fromkeys(decks + baseline))

    def _confirm(self, decks: Sequence[Key], games: int) -> Estimates:
        if not self.plan.goal.is_plain:  # Any deck may be the one that is close to a bound.
            fewest = self._fewest_games(len(decks))
            return self._scorer.score(decks, max(games // len(decks), fewest))
        shares = share_out(self.evaluator, decks, games, self._fewest_games(len(decks)))
        return confirm(self._scorer, decks, shares)

    def _eligible(self, decks: Sequence[Key]) -> Flags:
        return self.plan.space.allows(np.array(decks))

    def _check_met(self, decks: Sequence[Key], judgement: Judgement) -> None:
        if self.plan.goal.requirements and not (judgement.meets & self._eligible(decks)).any():
            seen = self.evaluator.seen
            all_seen = self.evaluator.covered_space or self.plan.space.has_just(len(seen))
            all_fail = all(seen[deck][0] <= FAILS for deck in seen.keys() - set(decks))
            raise unmet(self.plan, decks, judgement, all_seen and all_fail)

    def _divide(self, ranked: list[RankedDeck]) -> tuple[list[RankedDeck], list[RankedDeck]]:
        plan = self.plan
        if not (plan.goal.requirements or plan.goal.pareto):
            return ranked, []
        standing = [deck for deck in ranked if deck.legal and deck.beaten_by is None]
        shown = standing if plan.goal.pareto else standing[: plan.top]
        rest = ranked[len(shown) :]
        own = [deck.model_copy(update={"rank": len(shown) + 1}) for deck in rest if deck.baseline]
        aside = [deck for deck in ranked[len(standing) :] if not (deck.baseline or plan.exact)]
        return shown + own, aside

    def _findings(
        self, ranked: Sequence[RankedDeck], ahead_at_most: dict[Key, float]
    ) -> dict[str, Any]:
        plan, seen = self.plan, self.evaluator.seen
        if plan.goal.pareto:
            claimed, tolerance = front_claim(self.evaluator, ranked, self._ruled_out), 0.0
        else:
            claimed, tolerance = claim(self.evaluator, ahead_at_most)
        hilltops = [
            Hilltop(deck=plan.space.named(deck), score=plan.sign * seen[deck][0], climbs=climbs)
            for deck, climbs in self.evaluator.hilltops.items()
            if seen[deck][0] > FAILS
        ]
        return {
            "claim": claimed,
            "space_size": max(plan.space.count, len(seen)),  # An estimate can fall short.
            "tolerance": tolerance,
            "hilltops": sorted(hilltops, key=lambda top: -plan.sign * top.score),
            "surface": ranking.surface(self.evaluator),
        }
