"""Sets every legal deck against a champion, in rounds of ever more games, to find its rivals.

Only the true best deck has to come through. So the chance of an error is split among the rounds
and not among the decks, and most decks are out after a few games. Every round plays fresh games,
so the champion may change at any time, and all that is kept of a deck is its counts.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckopt.objectives.curve.objective import Curve
from deckopt.objectives.objective import BATCHES, Deck, Decks, Objective
from deckopt.runner.meter import BudgetSpent, Meter
from deckopt.runner.plan import Plan
from deckopt.runner.scorer import Key, Purpose, Scorer, derive_seed, keys, sampled_scores
from deckopt.runner.workers import Task
from deckopt.space import DeckSpace
from deckopt.stats.estimates import Estimates, Floats

if TYPE_CHECKING:
    from deckopt.sim.curve.screen import Screen

_SCREENED_GAMES = 128  # The most that a screen plays of a deck, and the fewest in the next round.
_USUALLY_SCREENED = 16  # It plays about 5, but each takes longer.
_ROUNDS, _GROWTH = 7, 4
# The chances of dropping the best deck. They add up to 2.5 %, and the final gets the other 2.5 %.
# Without a screen, its share makes up for the first round's few games being no normal curve.
_BAR_ALPHA, _SCREEN_ALPHA, _ROUND_ALPHA = 0.001, 0.01, 0.002
_BAR_SECONDS = 0.02  # For the champion's score, which sets the screen's bar.
_LATER_SHARE = 4  # Times the games of a plain first round, for all the later rounds together.

_TASK_SECONDS = 0.2  # At worst. A screen's task mostly takes a twentieth of that.
_DECKS_A_TASK = range(8, 32_768)  # With fewer, the champion's own games would cost too much.
_TASKS_A_STEP = 128
_SCORED_AT_ONCE = 1024  # Decks, each with a kilobyte of batch sums.
_WAITING_NUMBERS = 2**20  # For each round. With more, it is played before the pass goes on.
_LISTING_SECONDS, _JUDGING_SECONDS = 2e-8, 3e-6  # For a deck.

# The columns of a table of survivors: the lead over the champion, the most it can be, the counts.
_LEAD, _BOUND, _COUNTS = 0, 1, slice(2, None)


class Sifted(NamedTuple):
    """What a finished pass has shown."""

    rivals: list[Key]  # With every deck that was ever the champion.
    slack: float  # How far any other deck can be ahead of one of those champions.


class _Subject(NamedTuple):
    """What the tasks have in common."""

    objective: Objective
    space: DeckSpace
    screen: "Screen | None"


class _Round(NamedTuple):
    champion: Deck
    games: int
    seed: int


def cost(plan: Plan, first_games: int) -> tuple[int, float]:
    """The first round's games, and its seconds of one core, by the objective's formula."""
    objective, count = plan.objective, min(plan.space.count, 10**30)
    games = played = first_games
    overhead = _LISTING_SECONDS + _JUDGING_SECONDS
    if _screen(plan):
        games = played = _SCREENED_GAMES if objective.probability else _USUALLY_SCREENED
        overhead = _LISTING_SECONDS
    elif isinstance(objective, Curve):  # Its sampler plays whole blocks of games.
        played = max(games, BATCHES)
    return count * games, count * (overhead + played / objective.games_per_second())


def caveats(plan: Plan, first_games: int) -> list[str]:
    """No sample can allow for a score that it has never seen, unless scores have a ceiling."""
    if plan.exact or plan.objective.probability or _screen(plan):
        return []
    return [
        f"The sieve drops most decks after {first_games:,} games, so it can miss one that owes its "
        "score to games too rare to turn up in those. If a deck might, raise search.first_games."
    ]


def _screen(plan: Plan) -> "Screen | None":
    objective = plan.objective
    return objective.screen() if isinstance(objective, Curve) and plan.sign > 0 else None


class Sifter:
    """One pass over a space. Its memory does not grow with the size of that."""

    def __init__(self, plan: Plan, meter: Meter) -> None:
        self.games = self.decks = 0  # So far.
        self.outcome: Sifted | None = None
        self._plan, self._meter = plan, meter
        self._seeds = np.random.default_rng(derive_seed(plan.seed, Purpose.SIFTING))
        self._nobody = np.empty((0, 2 + len(plan.space.cards)))
        self._waiting = [[self._nobody] for _ in range(_ROUNDS)]  # The survivors of each round.
        self._finalists, self._slack = self._nobody, 0.0
        self._champions: list[Deck] = []

    def sift(
        self,
        champion: Deck,
        challenge: Callable[[Decks], Deck],
        first_games: int,
        most_rivals: int,
        left: Callable[[], float],
    ) -> Sifted:
        """`challenge` names the new champion, from the old one and a deck that seems far better.

        `left` gives the games that the pass may still play.
        """
        plan = self._plan
        self._challenge, self._most_rivals, self._left = challenge, most_rivals, left
        self._least_games = cost(plan, first_games)[0]
        screen = _screen(plan)
        if screen and not self._decks_a_task(max(first_games, _SCREENED_GAMES) + _SCREENED_GAMES):
            screen = None
        self._subject = _Subject(plan.objective, plan.space, screen)
        first = max(first_games, _SCREENED_GAMES) if screen else first_games
        self._games = [first * _GROWTH**number for number in range(_ROUNDS)]
        later = _LATER_SHARE * plan.space.count * first_games
        self._allowance = max(later, plan.expected_games / 4)
        self._crown(champion)
        for survivors in self._first_round():
            self._advance(0, survivors)
        for number in range(_ROUNDS):
            still_in = sum(len(rows) for waiting in self._waiting[number:] for rows in waiting)
            self._play_on(number, is_needed=still_in > most_rivals)
        rivals = np.vstack([*self._champions[::-1], self._finalists[:, _COUNTS].astype(np.int64)])
        self.outcome = Sifted(list(dict.fromkeys(keys(rivals))), self._slack)
        return self.outcome

    def _first_round(self) -> Iterator[Floats]:
        space, games = self._plan.space, self._games[0]
        most = games + _SCREENED_GAMES * (self._subject.screen is not None)  # For one deck.
        if not (size := self._decks_a_task(most)):
            for decks in space.chunks(_DECKS_A_TASK.start):
                yield self._play_slowly(decks, games)
                self.decks += len(decks)
            return
        size = int(max(min(size, self._left() / most / 64), 1))
        # Similar decks take similar times, so only in a scattered order does progress mean much.
        parts = space.parts(size, scattered=True)
        for first in parts:
            if (room := self._left() / ((size + 1) * most)) < 1:
                raise BudgetSpent("games")
            step = [first, *islice(parts, int(min(room, _TASKS_A_STEP)) - 1)]
            arguments = ((part, self._bar, self._round(games)) for part in step)
            yield self._gather([Task(_sift_part, self._subject, each) for each in arguments])

    def _advance(self, number: int, survivors: Floats) -> None:
        """These have come through the round of that number."""
        if len(survivors):
            best = survivors[np.argmax(3 * survivors[:, _LEAD] - 2 * survivors[:, _BOUND])]
            if best[_LEAD] > 2 * (best[_BOUND] - best[_LEAD]):  # Beyond luck, even among millions.
                pair = np.array([self._champions[-1], best[_COUNTS]], np.int64)
                if ((winner := self._challenge(pair)) != pair[0]).any():
                    self._crown(winner)
            self._waiting[number].append(survivors)
        if sum(rows.size for rows in self._waiting[number]) > _WAITING_NUMBERS:
            self._play_on(number)

    def _play_on(self, number: int, is_needed: bool = True) -> None:
        """The survivors of a round play the next. If they cannot, the closest go to the final."""
        rows, self._waiting[number] = np.concatenate(self._waiting[number]), [self._nobody]
        games = self._games[number] * _GROWTH
        unplayed = max(1 - self.decks / self._plan.space.count, 0)
        spare = min(self._allowance, (self._left() - unplayed * self._least_games) / 2)
        if not is_needed or number == _ROUNDS - 1 or len(rows) * games > spare:
            rows = np.concatenate([self._finalists, rows])
            rows = rows[np.argsort(-rows[:, _BOUND], kind="stable")]
            self._finalists = rows[: self._most_rivals]
            self._slack = rows[self._most_rivals :, _BOUND].max(initial=self._slack)
            return
        self._allowance -= len(rows) * games
        decks = rows[:, _COUNTS].astype(np.int64)
        if not (size := self._decks_a_task(games)):
            for some in _pieces(decks, _SCORED_AT_ONCE):
                self._advance(number + 1, self._play_slowly(some, games))
            return
        for step in _pieces(decks, size * _TASKS_A_STEP):
            arguments = ((some, self._round(games)) for some in _pieces(step, size))
            tasks = [Task(_sift_decks, self._subject, each) for each in arguments]
            self._advance(number + 1, self._gather(tasks))

    def _crown(self, champion: Deck) -> None:
        from deckopt.stats import intervals

        self._champions.append(champion)
        self._bar = -math.inf
        if self._subject.screen:
            speed = self._plan.objective.games_per_second()
            games = int(max(min(speed * _BAR_SECONDS, self._left() / 50), 2))
            score = self._score([champion], games)
            probability = self._plan.objective.probability
            self._bar = float(intervals.score_interval(score, probability, _BAR_ALPHA)[0][0])

    def _decks_a_task(self, games: int) -> int:
        """0 if so many games are too slow for a task to play whole decks."""
        objective = self._plan.objective
        seconds = games * (self._meter.pace or 1 / objective.games_per_second())
        size = min(int(_TASK_SECONDS / (seconds + _JUDGING_SECONDS)), _DECKS_A_TASK.stop)
        return size * (size >= _DECKS_A_TASK.start and not objective.solves_before_sampling)

    def _round(self, games: int) -> _Round:
        return _Round(self._champions[-1], games, self._new_seed())

    def _new_seed(self) -> int:
        return int(self._seeds.integers(2**32))

    def _gather(self, tasks: list[Task]) -> Floats:
        """The survivors of the tasks, as one step that a resume need not play again."""
        tally, tables = np.zeros(2), [self._nobody]

        def absorb(task: Task, found: tuple[int, int, Floats]) -> None:
            games, decks, survivors = found
            self.games, self.decks = self.games + games, self.decks + decks
            self._meter.games += games
            tally[:] += games, decks
            tables.append(survivors)

        def save() -> Floats:
            return np.append(tally, np.concatenate(tables))

        def restore(saved: Floats) -> None:
            survivors = saved[2:].reshape(-1, self._nobody.shape[1])
            absorb(tasks[0], (int(saved[0]), int(saved[1]), survivors))

        request = repr((self._plan.space.count, len(tasks), tasks[0].arguments[-1])).encode()
        self._meter.step(request, tasks, absorb, save, restore)
        return np.concatenate(tables)

    def _play_slowly(self, decks: Decks, games: int) -> Floats:
        """A round that the scorer cuts into tasks of part of a deck's games."""
        if not len(decks):
            return self._nobody
        scores = self._score([self._champions[-1], *decks], games)
        return _survivors(self._plan.objective, decks, scores)

    def _score(self, decks: Iterable[Deck], games: int) -> Estimates:
        rows, before = keys(np.array(decks)), self._meter.games
        if len(rows) * games > self._left():
            raise BudgetSpent("games")
        try:
            return Scorer(self._plan.objective, self._meter, self._new_seed()).score(rows, games)
        finally:
            self.games += self._meter.games - before


def _pieces(decks: Decks, size: int) -> Iterator[Decks]:
    return (decks[start : start + size] for start in range(0, len(decks), size))


def _sift_part(
    subject: _Subject, part: range, bar: float, round: _Round
) -> tuple[int, int, Floats]:
    """The games played, the decks listed, and the survivors."""
    decks = listed = subject.space.chunk_in_bytes(part)
    screened = 0
    if subject.screen:
        # No round has this seed, so the screen's games are not those of the survivors' next ones.
        kept, screened = subject.screen.keep(listed, round.seed + 2**32, bar, _SCREEN_ALPHA)
        decks = listed[kept]
    games, _, survivors = _sift_decks(subject, decks.astype(np.int64, order="C"), round)
    return screened + games, len(listed), survivors


def _sift_decks(subject: _Subject, decks: Decks, round: _Round) -> tuple[int, int, Floats]:
    objective, tables = subject.objective, [np.empty((0, 2 + decks.shape[1]))]
    if not len(decks):
        return 0, 0, tables[0]
    champion = sampled_scores(objective, round.champion[np.newaxis], round.seed, round.games)
    for some in _pieces(decks, _SCORED_AT_ONCE):
        scores = sampled_scores(objective, some, round.seed, round.games)
        tables.append(_survivors(objective, some, Estimates.join([champion, scores])))
    return (len(decks) + 1) * round.games, 0, np.concatenate(tables)


def _survivors(objective: Objective, decks: Decks, scores: Estimates) -> Floats:
    """Those that are not shown to be behind the champion, whose score comes first."""
    from deckopt.stats import intervals  # Here, since exact runs do without scipy.

    lead, swing = scores[1:] - scores[0], intervals.swing(scores[0], objective.probability)
    # The degrees of freedom are the same for all, and a quantile takes longer than 128 games.
    margin = intervals.margin_of(lead.se, lead.games, lead.freedom[:1], swing, _ROUND_ALPHA)
    table = np.column_stack([lead.mean, lead.mean + margin, decks])
    survivors: Floats = table[table[:, _BOUND] > 0]
    return survivors
