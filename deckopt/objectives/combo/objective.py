"""The objective `combo`: the chance that a hand meets a condition."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from deckopt import limits
from deckopt.document import Table
from deckopt.errors import InputError
from deckopt.objectives.combo.condition import Kinds, find_kinds, holds
from deckopt.objectives.combo.counting import LARGEST_DECK, OddsDiagram, TooIntricateError
from deckopt.objectives.combo.keep_tables import keep_table
from deckopt.objectives.combo.keeps import Decision, Hands, solve, tally, work
from deckopt.objectives.combo.parser import parse
from deckopt.objectives.combo.vocabulary import Vocabulary
from deckopt.objectives.objective import Deck, Decks, Objective, Scores
from deckopt.objectives.options import Start
from deckopt.sim.combinatorics import Counts
from deckopt.sim.mulligans import FIRST_DRAWS, Attempt, attempts

_MOST_CELLS, _MOST_STEPS = 2e7, 6e8  # Of the mulligan tables: a few seconds, and 500 MB.
_LARGEST_HAND_TO_MULLIGAN = 20
_GAMES_AT_ONCE = 8192


class _Played(NamedTuple):
    """A row for each game."""

    attempt: NDArray[np.int64]  # The one that was kept.
    kept: Counts
    met: NDArray[np.bool_]


class Combo(Objective):
    """The chance that the cards in hand meet a condition, after any mulligans and draws."""

    want: str = Field(description='The condition, such as "A >= 1 and land >= 2"')
    hand: int = Field(7, ge=1, le=LARGEST_DECK, description="Cards in an opening hand")
    groups: dict[str, list[str]] = Field({}, description="Names for sets of cards")
    mulligan: Literal["none", "paris", "london", "best"] = Field(
        "none", description="paris and london keep a hand that meets the condition"
    )
    down_to: int | None = Field(
        None, ge=1, description="The size of hand that is always kept; three below `hand` if unset"
    )
    free_mulligan: bool = Field(False, description="Whether the first mulligan costs no card")
    turns: int = Field(0, ge=0, le=limits.TURNS, description="Turns of one draw; 0 for none")
    start: Start = "play"

    @property
    def probability(self) -> bool:
        return True

    def check(self) -> None:
        seen, smallest = self.hand + max(self._draws), self.setup.sizes[0]
        if seen > smallest:
            raise InputError(
                f"The hand and the draws take {seen} cards from a deck of {smallest}. "
                "List the whole deck, or draw fewer."
            )
        if self.setup.sizes[-1] > LARGEST_DECK:
            raise InputError(f"A deck may have at most {LARGEST_DECK:,} cards. Use a smaller one.")
        if self.mulligan == "none" and (self.down_to or self.free_mulligan):
            raise InputError("There are no mulligans to take. Set mulligan to london or best.")
        if (self.down_to or 0) > self.hand:
            raise InputError(f"Cannot mulligan from {self.hand} cards down to {self.down_to}.")
        kinds = self._kinds
        if self.mulligan == "none":
            return
        if self.hand > _LARGEST_HAND_TO_MULLIGAN:
            raise InputError(
                f"Mulligans need a hand of {_LARGEST_HAND_TO_MULLIGAN} cards or fewer."
            )
        cells, steps = self._work
        if cells > _MOST_CELLS or steps > _MOST_STEPS:
            raise InputError(
                f"Too many hands to solve mulligans for: the condition tells {len(kinds.most)} "
                "kinds of card apart. Add up cards that serve alike (A + B >= 1 for A or B), "
                "or ask for fewer turns or mulligans."
            )

    def exact(self, decks: Decks) -> Scores:
        counts, rows = np.unique(self._kinds.counts(decks), axis=0, return_inverse=True)
        score = self._without_mulligans if self.mulligan == "none" else self._with_mulligans
        return np.asarray(score(counts)[rows.ravel()])

    def exact_seconds(self, decks: int) -> float:
        if self.mulligan != "none":
            cells, steps = self._work
            return 1e-7 * cells + decks * 2e-9 * steps
        return decks * (1e-6 + 1e-8 * self._diagram.cells) if self._diagram else math.inf

    def games_per_second(self) -> float:
        return 5e7 / (len(self._attempts) * (self.hand + max(self._draws)) + len(self._kinds.most))

    def sample(self, decks: Decks, seed: int, games: range) -> Scores:
        scores = np.zeros((len(decks), len(games)))
        sizes = decks.sum(axis=1)
        for start in range(0, len(games), _GAMES_AT_ONCE):
            part = slice(start, start + _GAMES_AT_ONCE)
            for size in np.unique(sizes):
                tops = self._deal(int(size), seed, games[part])
                for row in np.flatnonzero(sizes == size):
                    for draws in self._draws:
                        scores[row, part] += self._play(decks[row], tops, draws).met
        return scores / len(self._draws)

    def explain(self, deck: Deck) -> list[Table]:
        if self.mulligan == "none":
            return []
        return [
            keep_table(
                f"Keep or mulligan{self._seat(draws)}",
                self._stages[draws],
                self._decisions(deck, draws),
                self._kinds.labels,
            )
            for draws in self._draws
        ]

    def replay(self, deck: Deck, seed: int, game: int) -> list[str]:
        tops = self._deal(int(deck.sum()), seed, range(game, game + 1))
        return [line for draws in self._draws for line in self._narrate(deck, tops, draws)]

    def _narrate(self, deck: Deck, tops: NDArray[np.int16], draws: int) -> Iterator[str]:
        (last,), (kept,), (met,) = self._play(deck, tops, draws)
        dealt = np.repeat(np.arange(len(deck)), deck)[tops[0]]
        for number, attempt in enumerate(self._attempts[: last + 1]):
            hand = ", ".join(self.cards[card] for card in sorted(dealt[number, : attempt.drawn]))
            verdict = "Keep" if number == last else "Mulligan"
            yield f"Hand{self._seat(draws)}: {hand}. {verdict}."
        drawn = self._attempts[last].drawn
        for card in dealt[last, :drawn]:
            kept[self._kinds.of_card[card]] -= 1
            if kept[self._kinds.of_card[card]] < 0:
                yield f"Put {self.cards[card]} on the bottom."
        for turn, card in enumerate(dealt[last, drawn : drawn + draws], self.turns - draws + 1):
            yield f"Turn {turn}: draw {self.cards[card]}."
        yield f"The hand {'meets' if met else 'does not meet'} the condition."

    def _seat(self, draws: int) -> str:
        return f" on the {'draw' if draws == self.turns else 'play'}" if self.turns else ""

    def _deal(self, size: int, seed: int, games: range) -> NDArray[np.int16]:
        from deckopt.sim.combo.deal import deal

        tops = np.empty((len(games), len(self._attempts), self.hand + max(self._draws)), np.int16)
        deal(size, seed, games.start, tops)
        return tops

    def _play(self, deck: Deck, tops: NDArray[np.int16], draws: int) -> _Played:
        library, kinds = np.repeat(self._kinds.of_card, deck), len(self._kinds.most)
        last = np.zeros(len(tops), np.int64)
        if self.mulligan == "none":
            kept = tally(library[tops[:, 0, : self.hand]], kinds)
            later = tops[:, 0, self.hand : self.hand + draws]
        else:
            kept, later = np.empty((len(tops), kinds), np.int64), tops[:, 0, :draws].copy()
            games = np.arange(len(tops))  # Those that have not kept yet.
            for number, decision in enumerate(self._decisions(deck, draws)):
                stage = self._stages[draws][number]
                drawn = stage.attempt.drawn
                rows = stage.rows(library[tops[games, number, :drawn]])
                last[games], kept[games] = number, stage.kept[decision.choice[0, rows]]
                later[games] = tops[games, number, drawn : drawn + draws]
                games = games[~decision.keep[0, rows]]
        return _Played(last, kept, holds(self._kinds.condition, kept, tally(library[later], kinds)))

    def _with_mulligans(self, counts: Counts) -> Scores:
        step = max(1, int(_MOST_CELLS / 10 / self._work[0]))
        scores = np.zeros(len(counts))
        for start in range(0, len(counts), step):
            part = slice(start, start + step)
            for draws in self._draws:
                scores[part] += self._solve(counts[part], draws)[0].total
        return scores / len(self._draws)

    def _solve(self, counts: Counts, draws: int) -> list[Decision]:
        return solve(self._stages[draws], counts, self.mulligan == "best")

    def _decisions(self, deck: Deck, draws: int) -> list[Decision]:
        return self._remembered(tuple(self._kinds.counts(deck)), draws)

    @cached_property
    def _remembered(self) -> Callable[[tuple[int, ...], int], list[Decision]]:
        room = max(2, min(1024, int(_MOST_CELLS / self._work[0])))
        return lru_cache(room)(lambda counts, draws: self._solve(np.array([counts]), draws))

    def _without_mulligans(self, counts: Counts) -> Scores:
        if self._diagram is None:
            raise InputError(
                "The condition is too intricate for exact odds. Add up cards that serve alike "
                "(A + B >= 1 for A or B), or sample it in a study."
            )
        seen = [self.hand + draws for draws in self._draws]
        return np.asarray(self._diagram.chances(counts, seen).mean(axis=1))

    @property
    def _draws(self) -> list[int]:
        """The cards drawn after the opening hand, for each start."""
        return sorted({max(0, self.turns - 1 + first) for first in FIRST_DRAWS[self.start]})

    @cached_property
    def _attempts(self) -> tuple[Attempt, ...]:
        down_to = None if self.mulligan == "none" else self.down_to or max(1, self.hand - 3)
        return attempts(self.mulligan, hand=self.hand, down_to=down_to, free=self.free_mulligan)

    @cached_property
    def _kinds(self) -> Kinds:
        vocabulary = Vocabulary(self.cards, self.groups)
        condition = parse(self.want, vocabulary)
        return find_kinds(condition, self.cards, self.setup.most, vocabulary.names)

    @cached_property
    def _diagram(self) -> OddsDiagram | None:
        try:
            return OddsDiagram(
                self._kinds.condition, self._kinds.most, self.hand + max(self._draws)
            )
        except TooIntricateError:
            return None

    @cached_property
    def _work(self) -> tuple[float, float]:
        condition, _, most, _ = self._kinds
        parts = [work(condition, most, self._attempts, draws) for draws in self._draws]
        return sum(cells for cells, _ in parts), sum(steps for _, steps in parts)

    @cached_property
    def _stages(self) -> dict[int, list[Hands]]:
        condition, _, most, _ = self._kinds
        return {
            draws: [Hands(condition, most, attempt, draws) for attempt in self._attempts]
            for draws in self._draws
        }
