"""The exact chances of the strata that `sim.real.on_curve.cells` sorts games into.

A hand that is kept for its number of lands says nothing more about its cards. So given the lands
among the cards seen, those lands are a fair draw from the deck's, and so are the spells.
"""

from collections import Counter, defaultdict
from functools import cache
from itertools import product

import numpy as np

from deckopt.objectives.objective import Scores
from deckopt.sim.combinatorics import binomials
from deckopt.sim.mulligans import HAND, Attempt, land_chances
from deckopt.sim.real.on_curve.cells import (
    CLASSES,
    FEWEST_LANDS,
    IN_CLASS,
    LEVELS,
    MOST_LANDS,
    MOST_REACH,
    RUN,
    USUAL_CLASSES,
    Sorter,
    class_of,
    lacking,
    with_signs,
)
from deckopt.sim.real.on_curve.state import Game
from deckopt.stats.estimates import Integers

Numbers = Integers | int
_STEP = 1e-30  # So small that its square is lost in rounding.
_IS_SPELL, _IS_TAPPED = (False, True, False), (False, False, True)  # By the turn's own draw.
_CLASS_OF = np.array(
    [[class_of(n, tapped) for n in range(FEWEST_LANDS, MOST_LANDS + 1)] for tapped in _IS_TAPPED]
)


class Strata:
    """Kept hands fall in *groups*, which are weighed by how often they come up.

    Those that are kept for their lands make one for each number of mulligans. The others depend
    on their spells, and make one for each number of lands too.
    """

    def __init__(self, game: Game, sorter: Sorter, targets: int) -> None:
        self._size, self._reach = game.shuffle.size, sorter.reach
        self._choose = binomials(self._size)
        slots = range(self._size)
        self._land_signs = Counter(sorter.signs[slot] for slot in slots if sorter.is_land[slot])
        self._lands = self._land_signs.total()
        self._helpers = sum(sorter.signs[slot] != 0 for slot in slots if not sorter.is_land[slot])
        attempts = [Attempt(*game.attempts[mulligans]) for mulligans in range(HAND + 2)]
        usual = [self._usual_hands(game, attempt) for attempt in attempts]
        self._kept_at_once = usual[0]
        self.is_first_known = bool(usual[0].any())  # The share of the first group is exact.
        self._groups = []  # The mulligans and the attempt, and the chance of each number of lands.
        for mulligans, (attempt, kept) in enumerate(zip(attempts, usual, strict=True)):
            others = np.eye(HAND + 1)[: attempt.most_lands + 1 if attempt.drawn else 0]
            self._groups += [(mulligans, attempt, kept / kept.sum())] if kept.any() else []
            self._groups += [(mulligans, attempt, each) for each in others if not each @ kept]
        questions = [sorter.questions[row] for row in range(targets)]
        slow = [(sorter.signs[at], when) for at in slots if (when := sorter.tapped_turns[at])]

        def tapped(turn: int) -> tuple[int, ...]:
            return tuple(signs for signs, when in slow if when >> turn & 1)

        by_signs = cache(self._lacking)
        lacks = np.stack([by_signs(each.signs, tapped(each.turn)) for each in questions], axis=1)
        turns = np.array([[question.turn] for question in questions])
        # By target, group, class, and stratum in the class.
        self.chances = np.zeros((targets, len(self._groups), CLASSES, IN_CLASS))
        starts = {game.first_draws[0], game.first_draws[1]}
        for drawn, draws_first in product({each.drawn for _, each, _ in self._groups}, starts):
            self._add_hands(drawn, turns, drawn + turns - 1 + draws_first, lacks, 1 / len(starts))

    def shares(self, hands: Integers) -> Scores:
        """Of each group, among the hands kept by mulligans and lands."""
        games = [hands[mulligans] @ (lands > 0) for mulligans, _, lands in self._groups]
        shares: Scores = np.array(games) / hands.sum()
        if self.is_first_known and shares[1:].any():
            shares[0] = self._kept_at_once.sum()
            shares[1:] *= (1 - shares[0]) / shares[1:].sum()
        return shares

    def mulligan_rate(self, hands: Integers) -> float:
        """Only among the first hands that are not kept for their lands is there any doubt."""
        mulligans = hands.sum() - hands[0].sum()
        doubtful = hands.sum() - hands[0] @ (self._kept_at_once > 0)
        return float((1 - self._kept_at_once.sum()) * mulligans / doubtful) if mulligans else 0.0

    def _usual_hands(self, game: Game, attempt: Attempt) -> Scores:
        """The chance that it is kept for its lands, by their number. All are 0 if not known."""
        usual = np.zeros(HAND + 1)
        if attempt.drawn and deals_lands_alike(game):
            smoothing = "arena" if game.shuffle.smooths else "none"
            kept = slice(attempt.least_lands, attempt.most_lands + 1)
            usual[kept] = land_chances(attempt.drawn, self._lands, self._size, smoothing)[kept]
        return usual

    def _add_hands(
        self, drawn: int, turns: Integers, due: Integers, lacks: Scores, share: float
    ) -> None:
        """For the groups with hands of that size, and so many cards `due` by each target's turn.

        Each array goes by target, then by lands seen. Some go first by the turn's own draw: an
        untapped land or no card, a spell, or a tapped land.
        """
        seen = np.minimum(due, self._size)
        lands, dealt = np.arange(min(self._lands, seen.max()) + 1), np.arange(HAND + 1)
        draws, left = (seen - drawn)[..., np.newaxis], self._lands - dealt
        by_dealt = self._draw(lands[:, np.newaxis] - dealt, draws, left, drawn)
        spare = np.clip(lands - turns, FEWEST_LANDS, MOST_LANDS) - FEWEST_LANDS
        classes = np.eye(USUAL_CLASSES)[_CLASS_OF[:, spare]]
        # If the turn's own draw is a spell, then one spell fewer came in time to help.
        has_draw = ((due > drawn) & (due <= self._size))[..., np.newaxis]
        is_late = has_draw * (1 - (lands[:, np.newaxis] - dealt) / draws.clip(1))
        by_dealt = np.stack([by_dealt * (is_late if spell else 1 - is_late) for spell in _IS_SPELL])
        lacks = np.stack([np.where(has_draw, lacks[0], lacks[1]), lacks[1], lacks[2] * has_draw])
        spells = seen - lands - np.reshape(_IS_SPELL, (-1, 1, 1))
        reach, found = np.minimum(self._reach, self._size - seen), np.arange(MOST_REACH + 1)
        in_reach = self._draw(found.reshape(-1, 1, 1), reach, self._lands - lands, seen)
        helpers = self._help_at_hand(spells, in_reach[0])[..., np.newaxis]
        in_class = (helpers * lacks[:, :, lands, np.newaxis]).reshape(*spells.shape, -1)
        for row, (_, attempt, opening) in enumerate(self._groups):
            if attempt.drawn == drawn:
                by_class = ((by_dealt @ opening)[..., np.newaxis] * classes).swapaxes(2, 3)
                if opening.argmax() < attempt.least_lands:
                    by_lands = by_class[:2].sum(axis=0)  # Any land counts as untapped here.
                    short = (by_lands @ in_reach.transpose(1, 2, 0)).reshape(len(turns), -1)
                    self.chances[:, row, USUAL_CLASSES, : short.shape[1]] += share * short
                else:
                    self.chances[:, row, :USUAL_CLASSES] += share * (by_class @ in_class).sum(
                        axis=0
                    )

    def _help_at_hand(self, spells: Integers, misses: Scores) -> Scores:
        """`misses` is the chance that no land is within reach."""
        few = np.arange(RUN).reshape(-1, 1, 1, 1)
        counts = list(self._draw(few, spells, self._helpers, self._lands))
        counts.append(np.round(1 - sum(counts), 12))
        later = [each * outcome for each in counts[1:] for outcome in (misses, 1 - misses)]
        return np.stack([counts[0], np.zeros_like(counts[0]), *later], axis=3)

    def _draw(self, hits: Numbers, draws: Numbers, good: Numbers, gone: Numbers) -> Scores:
        """The hypergeometric chance, in a deck without so many of its cards."""

        def choose(n: Numbers, k: Numbers) -> Scores:
            ways: Scores = self._choose[
                np.clip(n, 0, self._size), np.minimum(np.abs(k), self._size)
            ]
            return ways * (k >= 0) * (k <= n)

        size = self._size - gone
        ways = choose(good, hits) * choose(size - good, draws - hits)
        return ways / np.maximum(choose(size, draws), 1)

    def _lacking(self, wanted: int, tapped: tuple[int, ...]) -> Scores:
        """By the number of lands seen, the chance that they lack so many of these signs.

        It comes three times: with the last land untapped, with any last land, and with it tapped,
        when its signs do not count. `tapped` has the signs of each land that is.
        """
        chances, tapped_seen = self._showings(wanted, tapped)
        seen = np.arange(self._lands + 1)[:, np.newaxis]
        ends_untapped, ends_tapped = chances - tapped_seen / seen.clip(1), np.zeros_like(chances)
        ends_tapped[1:] = (len(tapped) * chances - tapped_seen)[:-1] / (self._lands - seen[:-1])
        return np.stack([ends_untapped, chances, ends_tapped]).clip(0)

    def _showings(self, wanted: int, tapped: tuple[int, ...]) -> tuple[Scores, Scores]:
        """By lands seen and signs lacking: the chance, and that times the mean of tapped lands.

        The second rides in the imaginary part, as in complex-step differentiation: a product of
        such numbers multiplies the ways to draw, and adds up their tapped lands.
        """
        kinds: Counter[int] = Counter()
        slow = Counter(signs & wanted for signs in tapped)
        for signs, copies in self._land_signs.items():
            kinds[signs & wanted] += copies
        ways = {0: np.ones(1, complex)}  # By the signs shown, and by the number of lands.
        for signs, copies in kinds.items():
            before, ways = ways, defaultdict(lambda: np.zeros(1, complex))
            numbers = np.arange(copies + 1)
            mean_tapped = numbers * slow[signs] / copies
            draws = self._choose[copies, numbers] * (1 + 1j * _STEP * mean_tapped)
            for shown, counts in before.items():
                rest = draws.copy()
                for taken in range(copies + 1):
                    after = with_signs(shown, signs)
                    part = rest * (numbers == taken) if after != shown else rest
                    ways[shown] = ways[shown] + np.convolve(counts, part)
                    if after == shown:
                        break
                    shown, rest[taken] = after, 0
        chances = np.zeros((LEVELS, self._lands + 1), complex)
        for shown, counts in ways.items():
            chances[lacking(wanted, shown)] += counts
        chances /= self._choose[self._lands, : self._lands + 1]
        return chances.real.T, chances.imag.T / _STEP


def deals_lands_alike(game: Game) -> bool:
    """Arena's smoothing does not, since it counts only the lands on front faces."""
    shuffle = game.shuffle
    kinds = {shuffle.kind_at[slot] for slot in range(shuffle.size if shuffle.smooths else 0)}
    return all(shuffle.is_land[kind] == game.cards[kind].is_land for kind in kinds)
