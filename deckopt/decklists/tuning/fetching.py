"""The habits of good players with fetch lands: which, how many, and what for them to find.

Fetch lands and their duals give the colours for whatever a hand turns out to need.
"""

from collections.abc import Sequence

import numpy as np

from deckopt.cards.card import LAND_TYPES
from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.tuning.archetype import Archetype
from deckopt.decklists.tuning.estimate import Estimate
from deckopt.decklists.tuning.land_pool import (
    asked_types,
    fetch_share,
    is_quick_fetch,
    is_typed_dual,
    likes_fetches,
    surveils,
)
from deckopt.decklists.tuning.staples.fixing import basics_needed
from deckopt.objectives.objective import Deck, Decks, Scores

# In points, as in `habits`.
ASKED_FOR = 3  # For a kind of land, times the share of the deck that gains from it.
_TYPED_DUAL = 0.1
_FETCH, _FETCHED_DUAL = 0.4, 0.35  # For a fetch land with a dual to find, and for that dual.
_TWO_COLOURS = 0.65  # The share of those two that a deck of two colours gains, at the least.
_EACH_COLOUR = 0.8  # That has an untapped dual to find, however few spells need it.
_NARROW = 0.4  # Off a fetch land, times the share of the deck's different targets that it misses.
_FINDS_BASIC = 0.25  # For each main colour, beyond one, whose basic it finds.
_TO_FETCH = 1.3, 0.55  # Two lands that surveil, or for domain two different Triomes.
_THIRD_COPY = 0.25  # Off a dual or a basic in three colours: fetch lands are its further copies.
_TRIOME = 0.3  # Off one in three colours, where a land that surveils is the better tapped land.
_SECOND_COLOUR = 0.8  # What its basic is worth, beside that of the first.
_FEW_LANDS = 19  # With fewer, a second basic of a lesser colour is as bad as that third copy.
_FETCHES_A_DUAL = 2.5  # It takes so many for one more dual to be worth finding.
_SOME_FETCHES, _MOST_FETCHES, _IF_LIKED = 0.2, 0.42, 0.55  # As shares of the lands.


def fading(lands: Scores, count: int) -> Scores:
    """Among `count` lands, the tenth of a kind is worth less than the first."""
    return lands * (1 - lands / count / 2)


class Fetching:
    """`basics` is 1 for the basic of a main colour, less for a splash, and 0 for other lands."""

    def __init__(
        self,
        real: RealDeck,
        names: Sequence[str],
        estimate: Estimate,
        deck: Archetype,
        basics: Scores,
    ) -> None:
        lands = list(map(real.played, names))
        types = [land.words & LAND_TYPES.keys() for land in lands]
        colours = sorted(estimate.colours - {"C"})
        self._estimate, self._count, self._is_many = estimate, deck.lands, len(colours) > 2
        self._for_spells = ASKED_FOR * fetch_share(real)
        self._for_choice = 1 if self._is_many else min(_TWO_COLOURS + self._for_spells, 1)
        if (deck.is_affinity and len(colours) < 3) or deck.spends_life:
            self._for_choice = 0
        is_liked = likes_fetches(real) and len(colours) > 1
        self._most = deck.lands * (_IF_LIKED if is_liked else _MOST_FETCHES)

        self._is_quick = np.array(list(map(is_quick_fetch, lands)), bool)
        self.is_typed_dual = np.array(list(map(is_typed_dual, lands)), bool)
        self._makes = np.array([[c in land.mana_colours for c in colours] for land in lands], float)
        asked = asked_types(real).keys()
        self._is_for_domain = np.array([len(each & asked) > 2 for each in types])
        self._is_triome = np.array([len(each) > 2 and len(colours) == 3 for each in types])
        has_time = not (deck.is_turbo or deck.is_affinity or deck.spends_life) and deck.lands > 10
        self._surveils = np.array([surveils(real.card(name)) and has_time for name in names])

        self._is_enough_twice = self.is_typed_dual | ((basics > 0) & (not basics_needed(deck)))
        self._is_enough_twice &= self._is_many and not deck.is_singleton
        is_first = np.array([deck.first_colour in land.mana_colours for land in lands])
        is_mountain = np.array(["mountain" in each for each in types]) & deck.has_blood_moon
        is_lesser = is_mountain | (~is_first & (deck.lands < _FEW_LANDS))
        self._is_enough_once = is_lesser & (basics > 0) & (len(colours) > 1)

        needed = basics * np.where(is_first, 1, _SECOND_COLOUR) * (not deck.is_singleton)
        needed *= ~is_mountain  # Under Blood Moon every other land is one anyway.
        finds_duals = estimate.finds @ self.is_typed_dual > 0  # Prismatic Vista does not.
        self._further_basics = (estimate.finds @ needed - needed.max()).clip(-1, finds_duals)

    def is_target(self, kind: int, deck: Deck) -> bool:
        """Whether the deck may play a land for its fetch lands to find."""
        is_wanted = self._is_for_domain[kind] or self._surveils[kind] or self.is_typed_dual[kind]
        return bool(is_wanted and deck[self._estimate.fetches] @ self._estimate.finds[:, kind] > 0)

    def points(self, decks: Decks) -> Scores:
        finds, kinds = self._estimate.finds, self._estimate.fetches
        fetches, quick = decks[:, kinds], (decks * self._is_quick)[:, kinds]
        points = self._for_duals(decks, quick) + self._for_tapped_targets(decks)
        points += self._for_spells * self._worth((quick * (decks @ finds.T > 1)).sum(axis=1))
        points += _FINDS_BASIC * quick @ self._further_basics
        is_played = (decks > 0).astype(float)
        findable = np.maximum(is_played @ finds.any(axis=0), 1)[:, np.newaxis]
        points -= _NARROW * (fetches * (1 - is_played @ finds.T / findable)).sum(axis=1)
        return points

    def _for_duals(self, decks: Decks, quick: Decks) -> Scores:
        duals = decks * self.is_typed_dual
        fetches = (quick * (duals @ self._estimate.finds.T > 0)).sum(axis=1)
        # With many colours, it is different duals that give a fetch land its choice.
        choice = (duals > 0 if self._is_many else duals).sum(axis=1)
        choice = np.minimum(choice, fetches / _FETCHES_A_DUAL)
        points = self._for_choice * (_FETCH * self._worth(fetches) + _FETCHED_DUAL * choice)
        variety = _EACH_COLOUR * self._is_many * (duals @ self._makes > 0).sum(axis=1)
        variety -= _THIRD_COPY * (decks - 2).clip(0) @ self._is_enough_twice
        variety -= 2 * _THIRD_COPY * (decks - 1).clip(0) @ self._is_enough_once
        variety -= _TRIOME * decks @ (self._is_triome & ~self._is_for_domain)
        total: Scores = points + _TYPED_DUAL * duals.sum(axis=1) + variety * (fetches > 0)
        return total

    def _for_tapped_targets(self, decks: Decks) -> Scores:
        """On a turn with nothing to cast, a fetch land finds one of them for free."""
        fetchers = decks[:, self._estimate.fetches] @ self._estimate.finds
        most = np.where(self._surveils, 1 if self._is_many else 2, self._is_for_domain)
        copies = decks.clip(0, most)
        found = (copies * (fetchers >= _SOME_FETCHES * self._count)).sum(axis=1)
        points: Scores = np.cumsum([0, *_TO_FETCH])[found.clip(0, len(_TO_FETCH))]
        return points

    def _worth(self, fetches: Scores) -> Scores:
        return fading(fetches.clip(0, self._most), self._count)
