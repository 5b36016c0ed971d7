"""Samples and solves one program, deck by deck. Importing this loads the kernels."""

import functools
import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deckopt.errors import InputError
from deckopt.objectives.base import Deck, Scores
from deckopt.objectives.game.narrator import listing
from deckopt.objectives.game.program import Program
from deckopt.sim.game import sampler, solver
from deckopt.sim.game.chain import Chain, Limit, TooLargeError, explore
from deckopt.sim.game.layout import DECIDING
from deckopt.sim.game.native import native
from deckopt.sim.game.positions import RulesError

LIMIT = Limit(bytes=2**31, work=400_000_000)
# A trial that passes this is left to the sampler, and leaves room for decks with more positions.
_TRIAL = Limit(bytes=2**28, work=20_000_000)
_STEPS_A_SECOND = 4e7


class Played(NamedTuple):
    """The part of a solved game that is really played."""

    score: float
    chain: Chain
    gains: NDArray[np.float64]  # At each node, in score, of its move over the usual one.


class Engine:
    def __init__(self, program: Program) -> None:
        self.program, self.shape, self.rules = program, program.shape, native(program.code)
        self.best = program.best and program.chooses
        self._policy = functools.lru_cache(maxsize=2048)(self._solve_policy)
        self._locks = [threading.Lock() for _ in range(64)]

    def score(self, deck: Deck) -> float:
        return self._solve(deck).score

    def played(self, deck: Deck) -> Played:
        solution = self._solve(deck)
        order = solver.reachable(solution.chain, solution.chosen)
        chain, old = solver.pruned(solution.chain, solution.chosen, order)
        gains, choices = np.zeros(len(old)), chain.draws == DECIDING
        gains[choices] = solver.gains(solution, old[choices]) * abs(solution.best - solution.worst)
        return Played(solution.score, chain, gains)

    def sample(self, deck: Deck, seed: int, games: range) -> tuple[Scores, NDArray[np.int64]]:
        """The score of each game, and the cards that it drew."""
        with self._explaining(deck):
            return sampler.play(*self._table(deck), seed, games)

    def follow(self, deck: Deck, seed: int, game: int) -> sampler.Played:
        with self._explaining(deck):
            return sampler.follow(*self._table(deck), seed, game)

    def seconds(self, deck: Deck) -> float:
        """To solve this deck, reckoned from the steps that it takes to explore."""
        try:
            chain = explore(
                self.rules, self.shape, self._counts(deck), LIMIT if self.best else _TRIAL
            )
        except TooLargeError:
            return math.inf
        except RulesError:
            # A counter without bounds stops the solver but not the sampler, which finds the rest.
            return math.inf
        return 2e-4 + (chain.work + 8 * len(chain.positions)) / _STEPS_A_SECOND

    def _counts(self, deck: Deck) -> Deck:
        return deck[self.program.columns]

    def _table(self, deck: Deck) -> tuple[object, ...]:
        policy = sampler.USUAL
        if self.best:
            counts = tuple(deck.tolist())
            with self._locks[hash(counts) % len(self._locks)]:  # Threads wait, not solve twice.
                policy = self._policy(counts)
        return self.rules, self.shape, self._counts(deck), policy

    def _solve_policy(self, counts: tuple[int, ...]) -> sampler.Policy:
        return solver.policy(self.played(np.array(counts)).chain)

    def _solve(self, deck: Deck) -> solver.Solution:
        with self._explaining(deck):
            chain = explore(self.rules, self.shape, self._counts(deck), LIMIT)
            return solver.solve(chain, self.program.direction == "max")

    @contextmanager
    def _explaining(self, deck: Deck) -> Iterator[None]:
        def cards() -> str:
            return listing(dict(zip(self.program.cards, self._counts(deck), strict=True)))

        try:
            yield
        except RulesError as error:
            mistake = self.program.mistake(error.fault, error.position, error.move)
            raise InputError(f"{mistake}\nThe deck was: {cards()}.") from None
        except TooLargeError:
            mend = 'play = "usual" and ' if self.best else ""
            raise InputError(
                f"This game has too many states to solve for {cards()}. Use {mend}--method sample, "
                "or give it fewer card kinds and less state, and cap any counter that can grow."
            ) from None
