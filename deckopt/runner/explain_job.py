"""The job of `explain`: what each swap costs a deck, and how flat the top of the space is."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from deckopt.results import Explanation, Plateau, Ridge, Swap, Within
from deckopt.runner import landscape
from deckopt.runner.landscape import Explorer, Landscape
from deckopt.runner.meter import Meter
from deckopt.runner.plan import FEWEST_GAMES_A_DECK, Plan, is_affordable
from deckopt.runner.runner import Job
from deckopt.runner.scorer import Key, Purpose, Scorer, derive_seed, keys
from deckopt.stats.standings import ALPHA, gaps_behind_first

_MOST_SAMPLED, _MOST_EXACT = 40_000, 200_000  # Decks to explore.
# Games for each deck that is explored; but fewer, sooner than explore only a few decks.
_GAMES_TO_EXPLORE, _FEWEST_TO_EXPLORE, _FEW_DECKS = 4000, 200, 2000
_EXPLORING_SECONDS = 20  # Of one core, for exact scores.
_RESOLVED = 3  # Standard errors in a margin. With fewer, luck decides which decks are within it.


class _Change(NamedTuple):
    """A deck against the one that is explained, in the objective's own terms."""

    change: float
    low: float
    high: float
    meets: bool


class Explain(Job[Explanation]):
    def __init__(
        self,
        plan: Plan,
        deck: Key,
        within: Within,
        whole: bool,
        about: dict[str, Any],
        meter: Meter,
    ) -> None:
        """With `whole`, every legal deck is scored exactly. `about` has fields of the answer."""
        self.meter, self.stage = meter, "searching"
        self._plan, self._deck, self._within, self._whole = plan, deck, within, whole
        self._about = about
        self._exact = Scorer(plan.objective, meter, None, goal=plan.goal)

    def progress(self) -> dict[str, Any]:
        plan, meter = self._plan, self.meter
        fraction = meter.decks / plan.space.count if self._whole else None
        fraction = fraction if plan.exact else meter.games / plan.expected_games
        return {
            "detail": f"around the best deck, {'exact' if plan.exact else 'sampled'}",
            "objective": self._about["objective"],
            "fraction": fraction and min(fraction, 1.0),
            "budget": None if plan.exact else plan.expected_games,
            "decks_scored": meter.decks,
        }

    def run(self) -> Explanation:
        plan, deck = self._plan, self._deck
        found = self._map()
        swapped = keys(plan.space.neighbours(np.array(deck)))
        score, changes, games = self._measure([deck, *swapped, found.best, *found.ridges])
        if not plan.exact:
            found = self._recount(found, score, changes, swapped)
        best_score, profiles = score + changes[found.best].change, self._profiles(score, changes)
        margin = self._margin(best_score)
        lowest = landscape.floor(plan.sign * best_score, margin)
        close = {
            card: [ridge.count for ridge in profile if plan.sign * ridge.score >= lowest]
            for card, profile in profiles.items()
        }
        return Explanation(
            **self._about | {"notes": self._about["notes"] + self._notes(found, margin)},
            method=plan.method,
            exact_finish=not (plan.exact or games),
            covered="space" if found.is_whole else "hill",
            deck=plan.space.named(deck),
            score=score,
            best=plan.space.named(found.best),
            best_score=best_score,
            swaps=self._swaps(swapped, changes),
            within=self._within,
            margin=margin,
            near_best=found.within[1],
            near_best_counting=found.counting,
            plateau=[Plateau(margin=step * margin, decks=n) for step, n in found.within.items()],
            ranges={card: (counts[0], counts[-1]) for card, counts in close.items()},
            close_counts=close,
            profiles=profiles,
            space_size=plan.space.count,
            space_counting=plan.space.counting,
            decks_scored=found.decks_scored,
            games=self.meter.games,
            games_each=games,
            seconds=self.meter.clock.seconds,
        )

    def swaps_alone(self) -> list[Swap]:
        """Without exploring, and on a quarter of the games, for someone who is waiting."""
        self._plan = replace(self._plan, games=max(self._plan.expected_games // 4, 1))
        swapped = keys(self._plan.space.neighbours(np.array(self._deck)))
        return self._swaps(swapped, self._measure([self._deck, *swapped])[1])

    def _recount(
        self, found: Landscape, score: float, changes: dict[Key, _Change], swapped: Sequence[Key]
    ) -> Landscape:
        """The highest of many sampled scores is too high, so the later figures set the top.

        The explained deck stays the best unless they show another to be better.
        """
        sign, heights = self._plan.sign, found.heights
        gains = {
            deck: sign * each.change
            for deck, each in changes.items()
            if each.meets or deck == self._deck
        }
        better = [d for d in gains if min(sign * changes[d].low, sign * changes[d].high) > 0]
        best = max(better, key=gains.__getitem__, default=self._deck)
        # No luck picked the swaps, so together they say how lucky the exploring games were.
        levels = [heights[deck] - sign * changes[deck].change for deck in (self._deck, *swapped)]
        top = float(np.mean([*filter(math.isfinite, levels)])) + gains[best]
        scores = [height for deck, height in heights.items() if deck not in changes]
        margin = self._margin(score + changes[best].change)
        within = {
            step: landscape.count_within(scores, top, step * margin)
            + landscape.count_within(gains.values(), gains[best], step * margin)
            for step in found.within
            if step >= 1 or step * margin >= _RESOLVED * found.noise
        }
        return replace(found, best=best, within=within)

    def _notes(self, found: Landscape, margin: float) -> list[str]:
        plan, notes = self._plan, []
        more = "" if plan.exact else " More --games would look further."
        if found.was_cut_short:
            notes.append(f"The budget ran out before the ends of all ranges were found.{more}")
        elif not (found.was_closed or plan.exact):
            notes.append(f"The budget ran out before all decks near the best were found.{more}")
        if _RESOLVED * found.noise > margin:
            notes.append(
                f"Luck moved each explored deck by about {found.noise:.2g}, too much for a margin "
                f"of {margin:.2g}. So the number near the best may be far too high. "
                "Give more --games, or a wider --within."
            )
        return notes

    def _margin(self, best: float) -> float:
        within = self._within  # A worst shortfall is a share of the best score already.
        is_share = within.is_share and not self._plan.goal.is_worst_case
        return within.amount * (abs(best) if is_share else 1)

    def _map(self) -> Landscape:
        plan, space = self._plan, self._plan.space
        if self._whole:
            return landscape.survey(plan, self.meter, self._exact_score(), self._margin)
        if plan.exact:
            sizes = (_MOST_EXACT >> halvings for halvings in range(_MOST_EXACT.bit_length()))
            seconds = plan.measured.exact_seconds
            most = next((size for size in sizes if seconds(size) <= _EXPLORING_SECONDS), 1)
            return Explorer(space, self._exact, 0, most).explore(self._deck, self._margin)
        budget, swaps = plan.expected_games // 2, len(space.neighbours(np.array(self._deck)))
        most = max(budget // _GAMES_TO_EXPLORE, min(budget // _FEWEST_TO_EXPLORE, _FEW_DECKS))
        most = max(min(most, _MOST_SAMPLED, space.count), swaps + 1)
        if space.count * FEWEST_GAMES_A_DECK <= budget and space.count <= _MOST_SAMPLED:
            most = space.count
        explorer = Explorer(space, self._sampler(0), max(budget // most, 2), most)
        return explorer.explore(self._deck, self._margin)

    def _exact_score(self) -> float:
        return float(self._exact.score([self._deck], 0).mean[0])

    def _sampler(self, number: int) -> Scorer:
        seed = derive_seed(self._plan.seed, Purpose.EXPLANATION, number)
        return Scorer(self._plan.objective, self.meter, seed, goal=self._plan.goal)

    def _measure(self, decks: Sequence[Key]) -> tuple[float, dict[Key, _Change], int]:
        """The first deck's score, each one's change from it, and the games that each played.

        Exploring flatters the decks that it picks, so these games are fresh again.
        """
        plan, decks = self._plan, [*dict.fromkeys(decks)]
        scorer, games = self._exact, 0
        can_finish = plan.may_finish_exactly and is_affordable(plan.measured, len(decks))
        if not (plan.exact or can_finish):
            left = plan.expected_games - self.meter.games
            scorer, games = self._sampler(1), max(left // len(decks), FEWEST_GAMES_A_DECK)
        scorer.score(decks, games)
        readings = scorer.read(decks, games)
        alpha = ALPHA / 2 / max(len(decks) - 1, 1)
        gaps, margins = gaps_behind_first(readings.parts, plan.objective.probability, alpha)
        changes, meets = -plan.sign * gaps + 0.0, landscape.heights(readings) > -math.inf
        rows = zip(
            *(c.tolist() for c in (changes, changes - margins, changes + margins, meets)),
            strict=True,
        )
        found = {deck: _Change(*row) for deck, row in zip(decks, rows, strict=True)}
        # The run has shown the first deck's exact score, which is affordable even if all are not.
        first = self._exact_score() if plan.may_finish_exactly else float(readings.score.mean[0])
        return plan.sign * first + 0.0, found, games

    def _profiles(self, score: float, changes: dict[Key, _Change]) -> dict[str, list[Ridge]]:
        space, best = self._plan.space, dict[tuple[int, int], Key]()
        for deck in sorted(changes, key=lambda deck: -self._plan.sign * changes[deck].change):
            if changes[deck].meets or deck == self._deck:  # The run has confirmed that one.
                best = dict.fromkeys(enumerate(deck), deck) | best
        profiles: dict[str, list[Ridge]] = {card: [] for card in space.cards}
        for (column, count), deck in sorted(best.items()):
            change, low, high, _ = changes[deck]
            figures = {"score": score + change, "change": change, "low": low, "high": high}
            profiles[space.cards[column]].append(
                Ridge(count=count, deck=space.named(deck), **figures)
            )
        return profiles

    def _swaps(self, decks: Sequence[Key], changes: dict[Key, _Change]) -> list[Swap]:
        swaps = [self._swap(deck, changes[deck]) for deck in decks]
        return sorted(swaps, key=lambda swap: -self._plan.sign * swap.change)

    def _swap(self, deck: Key, found: _Change) -> Swap:
        counts = list(zip(self._plan.space.cards, self._deck, deck, strict=True))
        return Swap(
            cut=next((card for card, old, new in counts if new < old), None),
            add=next((card for card, old, new in counts if new > old), None),
            change=found.change,
            low=found.low,
            high=found.high,
            meets=found.meets if self._plan.goal.requirements else None,
        )
