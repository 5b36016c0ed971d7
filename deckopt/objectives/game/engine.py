"""Samples and solves one program, deck by deck. Importing this loads the kernels."""

import itertools
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from deckopt.errors import InputError
from deckopt.game.zones import listing
from deckopt.objectives.game.agreement import check_games
from deckopt.objectives.game.program import Program
from deckopt.objectives.objective import Deck
from deckopt.sim.cache import ByteCache
from deckopt.sim.game import Floats, Games, sampler
from deckopt.sim.game.chain import Chain, SizeCap, TooLargeError, explore
from deckopt.sim.game.encoding import DECIDING
from deckopt.sim.game.metrics import mean_recorded
from deckopt.sim.game.played_chain import pruned
from deckopt.sim.game.positions import RulesError, Trajectory
from deckopt.sim.game.solver import Solution, solve
from deckopt.sim.game.walker import Walker
from deckopt.sim.jit.native import native

LIMIT = SizeCap(bytes=2**30, work=200_000_000)
# Beyond this a game is left to the sampler. It leaves room for decks with more positions.
_TRIAL = SizeCap(bytes=2**27, work=10_000_000)
_WALKABLE = SizeCap(bytes=2**24, work=500_000)
_STEPS_A_SECOND = 2e7
_BEST_PLAY_SECONDS = 2.0
_FIRST_CHECK, _LATER_CHECK = 400, 50  # Steps in Python.

# The first games of a seed are dealt card by card. Later ones walk along the deck's chain, which is
# faster but must be built first. The game's number alone decides, so its result never varies.
DEALT_GAMES = 2**16
CHUNK = 2**17  # Games held in memory at once.


class Solved(NamedTuple):
    """The part of a solved game that is really played."""

    score: float
    chain: Chain
    gains: Floats  # At each node, in score, of its move over the usual one.

    @property
    def nbytes(self) -> int:
        return self.chain.nbytes + self.gains.nbytes


# Two decks that are compared game by game must both stay, however large.
_SOLVED, _WALKERS = ByteCache(2**29, least=2), ByteCache(2**28, least=2)


class Engine:
    def __init__(self, program: Program) -> None:
        self.program, self.shape, self.rules = program, program.shape, native(program.code)
        self.best = program.best and program.chooses
        self._uses = itertools.count(1)

    def check(self, deck: Deck, always: bool = False) -> None:
        """Play a user's game in Python too: the first few times, and then ever more rarely."""
        use = next(self._uses)
        if self.program.built_in or self.program.rules is None:  # A cluster has only the code.
            return
        if always or use <= 4 or use.bit_count() == 1:
            check_games(self.program, deck, use, _FIRST_CHECK if use == 1 else _LATER_CHECK)

    def score(self, deck: Deck) -> float:
        # Best play takes long to solve, so it is kept for the sampler, the details and the advice.
        return self.solved(deck).score if self.best else self._solve(deck).score

    def solved(self, deck: Deck) -> Solved:
        def make() -> Solved:
            solution = self._solve(deck).without_ties()
            chain, old = pruned(solution.chain, solution.chosen)
            gains, choices = np.zeros(len(old)), chain.draws == DECIDING
            gains[choices] = solution.gains(old[choices]) * abs(solution.best - solution.worst)
            return Solved(solution.score, chain, gains)

        return _SOLVED.make(self._key(deck), make) if self.best else make()

    def sample(self, deck: Deck, seed: int, games: range) -> Games:
        with self._explaining(deck):
            walker = self._walker(deck, games.stop - 1)
            if walker and (self.best or games.start >= DEALT_GAMES):
                return walker.play(seed, games)
            dealt = games[: DEALT_GAMES - games.start] if walker else games
            early = sampler.play(self.rules, self.shape, self._counts(deck), seed, dealt)
            if not walker:
                return early
            scores, drawn = zip(early, walker.play(seed, games[len(dealt) :]), strict=True)
            return np.concatenate(scores), np.concatenate(drawn)

    def follow(self, deck: Deck, seed: int, game: int) -> Trajectory:
        with self._explaining(deck):
            if walker := self._walker(deck, game):
                return walker.follow(self.shape.kinds, seed, game)
            return sampler.follow(self.rules, self.shape, self._counts(deck), seed, game)

    def exact_metric(self, played: Chain, name: str) -> float:
        return mean_recorded(self.rules, self.shape.kinds, played, self.program.metrics[name])

    def recorded(self, deck: Deck, seed: int, games: range, name: str) -> Floats:
        """The metric in each game, under the rule of thumb. These games are all dealt."""
        with self._explaining(deck):
            metric = self.program.metrics[name]
            return sampler.play(self.rules, self.shape, self._counts(deck), seed, games, metric)[0]

    def sampled_metric(self, deck: Deck, seed: int, games: range, name: str) -> float:
        """Best play has to be solved anyway, so its metrics are exact."""
        if self.best:
            return self.exact_metric(self.solved(deck).chain, name)
        parts = (games[start : start + CHUNK] for start in range(0, len(games), CHUNK))
        return float(sum(self.recorded(deck, seed, p, name).sum() for p in parts)) / len(games)

    def seconds(self, deck: Deck) -> float:
        """To solve this deck, reckoned from the size of its chain."""
        with self._explaining(deck):
            chain = self._chain_within(_TRIAL, deck)
        if chain:
            return 3e-4 + chain.work / _STEPS_A_SECOND
        return _BEST_PLAY_SECONDS if self.best else math.inf  # Best play must be solved anyway.

    def _walker(self, deck: Deck, game: int) -> Walker | None:
        """What plays that game, unless it is dealt."""

        def make() -> Walker | None:
            chain = self.solved(deck).chain if self.best else self._chain_within(_WALKABLE, deck)
            return chain and Walker.along(chain)

        return _WALKERS.make(self._key(deck), make) if self.best or game >= DEALT_GAMES else None

    def _chain_within(self, limit: SizeCap, deck: Deck) -> Chain | None:
        try:
            return explore(self.rules, self.shape, self._counts(deck), limit).trimmed()
        except TooLargeError:
            return None
        except RulesError as error:
            # A counter without a cap stops the solver, but no real game goes that far.
            if self.program.overflows(error.fault):
                return None
            raise

    def _counts(self, deck: Deck) -> Deck:
        return deck[self.program.columns]

    def _key(self, deck: Deck) -> tuple[object, ...]:
        return self.rules, self.shape, self.program.direction, *self._counts(deck).tolist()

    def _solve(self, deck: Deck) -> Solution:
        with self._explaining(deck):
            chain = explore(self.rules, self.shape, self._counts(deck), LIMIT)
            maximise, by_library = self.program.direction == "max", not self.program.pauses
            return solve(chain, self.shape.kinds, maximise, by_library)

    @contextmanager
    def _explaining(self, deck: Deck) -> Iterator[None]:
        try:
            yield
        except (RulesError, TooLargeError) as error:
            cards = listing(dict(zip(self.program.cards, self._counts(deck), strict=True)))
            if isinstance(error, RulesError):
                mistake = self.program.mistake(error.fault, error.position, error.move)
                raise InputError(f"{mistake}\nThe deck was: {cards}.") from None
            fix = 'play = "usual" and ' if self.best else ""
            raise InputError(
                f"This game has too many states to solve for {cards}. Use {fix}--method sample, "
                "or give it fewer card kinds and less state, and cap any counter that can grow."
            ) from None
