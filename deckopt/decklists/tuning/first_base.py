"""A sensible mana base to start the search from: the best by the estimate and by good habits."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.tuning.estimate import Estimate
from deckopt.decklists.tuning.habits import Habits
from deckopt.objectives.objective import Deck, Decks, Scores
from deckopt.objectives.real.on_curve.objective import POINT, OnCurve
from deckopt.study.from_list import Ranges

_LEAST_GAIN = 1e-6
_MOST_SWAPS = 4  # For each land.
_LIKELY = 14  # Lands to add, and as many to cut, in the swaps that are tried first.
_TRIFLE = 0.02  # Of the money.
_BREACH = 1  # For each land by which a floor is missed: far more than any gain.


class Floor(NamedTuple):
    """At least so many of these lands, together."""

    names: list[str]
    least: int


class Purse(NamedTuple):
    dollars: float
    prices: Mapping[str, float]
    owned: Mapping[str, int]  # These copies cost nothing.
    is_shopping: bool = False  # Then each purchase is listed with its gain.


class Builder:
    """`objective` has the spells as they will be. `ranges` has every land that may be played."""

    def __init__(
        self,
        real: RealDeck,
        objective: OnCurve,
        ranges: Ranges,
        floors: Sequence[Floor],
        count: int,
    ) -> None:
        self.names, self._real, self._count = list(ranges), real, count
        self._least: Deck = np.array([least for least, _ in ranges.values()])
        self._most: Deck = np.array([most for _, most in ranges.values()])
        self._listed = np.array([real.counts.get(name, 0) for name in ranges])
        self._floors = [(np.isin(self.names, floor.names), floor.least) for floor in floors]
        self._lands = [real.played(name) for name in ranges]
        self._estimate = Estimate(objective, self._lands, count)
        self._habits = Habits(real, self.names, self._estimate, count)
        self._is_basic = self._habits.is_basic
        with_basics = np.maximum(self._least, self._habits.main_basics.clip(0, self._most))
        if not self._listed.any() and with_basics.sum() < count:
            self._least = with_basics

    def has_room_for(self, forced: Sequence[str]) -> bool:
        return bool(self._with_all(forced).sum() <= self._count)

    def _with_all(self, forced: Sequence[str]) -> Deck:
        return np.where(np.isin(self.names, forced), self._most, self._least)

    def best(self, purse: Purse | None = None, forced: Sequence[str] = ()) -> dict[str, int]:
        """`forced` lands are played in full."""
        least = self._with_all(forced)
        dollars = purse.dollars if purse else 0.0
        starts = [self._filled(np.clip(each, least, self._most), least) for each in self._starts()]
        starts = [start for start in starts if self._cost(start, purse) <= dollars]
        tops = np.array(
            [self._climbed(start, least, purse) for start in starts or [self._filled(least, least)]]
        )
        return dict(zip(self.names, tops[self._scores(tops).argmax()].tolist(), strict=True))

    def _starts(self) -> list[Deck]:
        """A fetch land is poor without duals, and they without it: no single swap leads to both."""
        duals, fetches = self._habits.fetching.is_typed_dual, self._estimate.fetches
        if not (duals.any() and fetches):
            return [self._listed]
        return [self._listed, duals + self._most * np.isin(range(len(self.names)), fetches)]

    def _climbed(self, deck: Deck, least: Deck, purse: Purse | None) -> Deck:
        """Swap one land at a time while that gains, and with a purse, most for the money first."""
        for _ in range(_MOST_SWAPS * self._count):
            # Among a hundred lands, trying every swap at each step would take most of the time.
            likely = None if purse else self._best_of(self._likely_swaps(deck, least), deck, None)
            better = (
                self._best_of(self._swaps(deck, least), deck, purse) if likely is None else likely
            )
            if better is None:
                break
            deck = better
        return self._without_idle_purchases(deck, least, purse)

    def _without_idle_purchases(self, deck: Deck, least: Deck, purse: Purse | None) -> Deck:
        """A land that helped when it was bought may only be in the way of later ones."""
        while purse and purse.is_shopping:
            swaps = self._swaps(deck, least)
            decks = np.vstack([deck, swaps[self._cost(swaps, purse) < self._cost(deck, purse)]])
            if not (best := self._in_play(decks).argmax()):
                break
            deck = decks[best]
        return deck

    def _best_of(self, swaps: Decks, deck: Deck, purse: Purse | None) -> Deck | None:
        dollars, spent = purse.dollars if purse else 0.0, float(self._cost(deck, purse))
        swaps = swaps[self._cost(swaps, purse).round(2) <= max(dollars, spent)]
        swaps = self._worth_paying_for(swaps, deck, purse)
        gains = self._scores(np.vstack([swaps, deck]))
        gains = gains[:-1] - gains[-1]
        if gains.max(initial=0) < _LEAST_GAIN:
            return None
        # Each dollar counts, but a trifle is not bought just for being cheap.
        extra = np.maximum(self._cost(swaps, purse) - spent, 0)
        best: Deck = swaps[(gains / (extra + _TRIFLE * max(dollars, 1))).argmax()]
        return best

    def _worth_paying_for(self, swaps: Decks, deck: Deck, purse: Purse | None) -> Decks:
        """Nobody is sold a land for a habit alone: it must cast spells better, or meet a floor."""
        if not (purse and purse.is_shopping):
            return swaps
        scores = self._in_play(np.vstack([swaps, deck]))
        is_free = self._cost(swaps, purse) <= self._cost(deck, purse)
        worthy: Decks = swaps[is_free | (scores[:-1] > scores[-1])]
        return worthy

    def _likely_swaps(self, deck: Deck, least: Deck) -> Decks:
        """Of the lands that are missed least for those that add most."""
        steps = np.eye(len(deck), dtype=np.int64)
        ins, outs = steps[deck < self._most], -steps[deck > least]
        scores = self._scores(deck + np.vstack([ins, outs]))
        ins = ins[np.argsort(-scores[: len(ins)])[:_LIKELY]]
        outs = outs[np.argsort(-scores[len(scores) - len(outs) :])[:_LIKELY]]
        swaps: Decks = deck + (ins[:, np.newaxis] + outs).reshape(-1, len(deck))
        return swaps

    def runners_up(self, base: Mapping[str, int], count: int) -> list[str]:
        """The lands outside a base that come nearest to a place in it."""
        deck = np.array([base[name] for name in self.names])
        swaps = self._swaps(deck, self._least)
        coming = (
            (swaps - deck).argmax(axis=1)[np.argsort(-self._scores(swaps))] if len(swaps) else []
        )
        return [self.names[kind] for kind in dict.fromkeys(coming) if not deck[kind]][:count]

    def affords(self, base: Mapping[str, int], purse: Purse | None) -> bool:
        deck = np.array([base[name] for name in self.names])
        return not purse or round(float(self._cost(deck, purse)), 2) <= purse.dollars

    def is_habit(self, name: str, base: Mapping[str, int]) -> bool:
        deck = np.array([base[name] for name in self.names])
        return self._habits.wants(self.names.index(name), deck)

    def is_against_habit(self, name: str) -> bool:
        return self._habits.shuns(self.names.index(name))

    def out_of_reach(self, base: Mapping[str, int], purse: Purse) -> str:
        """Why the money bought nothing."""
        deck = np.array([base[name] for name in self.names])
        swaps = self._worth_paying_for(self._swaps(deck, self._least), deck, purse)
        better = (
            swaps[self._scores(swaps) > self._scores(deck[np.newaxis]) + _LEAST_GAIN]
            if len(swaps)
            else swaps
        )
        if not len(better):
            return f"${purse.dollars:,.2f} buys nothing, since no land on offer would help."
        cheapest = better[self._cost(better, purse).argmin()]
        name = self.names[(cheapest - deck).argmax()]
        return (
            f"${purse.dollars:,.2f} buys nothing that helps. The cheapest land that would is "
            f"{name}, at ${purse.prices.get(name, 0):,.2f}."
        )

    def _filled(self, deck: Deck, least: Deck) -> Deck:
        """With the right number of lands. Basics come first, since they are always to be had."""
        steps = np.eye(len(deck), dtype=np.int64)
        while deck.sum() != self._count:
            if deck.sum() > self._count:
                decks = deck - steps[deck > least]
            else:
                has_room = deck < self._most
                basics = has_room & self._is_basic
                decks = deck + steps[basics if basics.any() else has_room]
            deck = decks[self._scores(decks).argmax()]
        return deck

    def _swaps(self, deck: Deck, least: Deck) -> Decks:
        steps = np.eye(len(deck), dtype=np.int64)
        moves = (steps[deck < self._most, np.newaxis] - steps[deck > least]).reshape(-1, len(deck))
        swaps: Decks = deck + moves[moves.any(axis=1)]
        return swaps

    def _cost(self, decks: Decks, purse: Purse | None) -> Scores:
        prices = [purse.prices.get(name, 0) if purse else 0 for name in self.names]
        owned = [purse.owned.get(name, 0) if purse else 0 for name in self.names]
        cost: Scores = np.maximum(decks - owned, 0) @ np.array(prices, float)
        return cost

    def _in_play(self, decks: Decks) -> Scores:
        """The score without habits."""
        breaches = sum(np.maximum(least - decks @ among, 0) for among, least in self._floors)
        scores: Scores = self._estimate.scores(decks) - _BREACH * breaches
        return scores

    def _scores(self, decks: Decks) -> Scores:
        return self._in_play(decks) + POINT * self._habits.points(decks)
