"""What good players want in a mana base for reasons that no game without an opponent shows."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, compress

import numpy as np
from numpy.typing import NDArray

from deckopt.cards.card import BASIC_LANDS, COLOURS, LAND_TYPES
from deckopt.cards.effects.fine_print import Played
from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.tuning.archetype import MAIN_COLOUR, PLAYSET, Archetype
from deckopt.decklists.tuning.estimate import Estimate
from deckopt.decklists.tuning.land_pool import (
    asked_types,
    creature_cost,
    fetch_share,
    is_channel_land,
    is_quick_fetch,
    likes_fetches,
    surveils,
)
from deckopt.objectives.objective import Deck, Decks, Scores

# In points of `on-curve`, for a deck of 24 lands. They are judgements, and were not fitted.
_USUAL_LANDS = 24
_BASICS = 0.5, 0.2, 0.03  # The first few of a colour: they survive Blood Moon, and Path finds them.
# Each of the first few lands that give a second colour, even tapped, and more for a true dual.
_FIXING, _DUAL = 0.8, 0.4
_PAINLESS_DUAL = 0.12  # Each one more, if it can enter untapped.
_ONE_SIDE = 0.3  # Off a Pathway, with more colours or with fetch lands: later turns need both.
_OFF_COLOUR, _DOMINANT = 0.4, 0.45  # Off a land that lacks the colour of such a share of spells.
_SLOW_FETCH, _ENOUGH_SLOW = 0.9, 4  # With three colours and nothing quicker. Each needs its basic.
_NEEDS_BASICS, _MANY_BASICS = 0.6, 0.35  # Off a land that does, short of that share of them.
_FILTER = 0.3  # Off one, in a deck of one-drops: two of them make no colour.
_CHANNEL = 0.45
# A creature land, up to a share of the lands, in a deck with lands to spare and few colours.
_CREATURE, _ENOUGH_CREATURES = 0.4, 0.09
_MANY_LANDS = {0: 0.33, 1: 0.33, 2: 0.38}  # Of the deck, by its number of colours.
_ASKED_TYPE = 3  # Times the share of the deck that asks for it.
_SECOND_COPY = 0.04  # Of a name, so that equals come in sets.
_STAYS = 0.06  # For a copy that the list has, so that nothing is swapped for its like.
# Fetch lands and the duals that they find give the colours for whatever the hand turns out to need.
_TYPED_DUAL, _FETCH, _FETCHED_DUAL = 0.1, 0.4, 0.35
_NARROW = 0.4  # Off a fetch land, times the share of the deck's targets that it cannot find.
_TO_FETCH = 0.7, 0.45  # Two different lands that surveil, or for domain Triomes.
_RAINBOW = 0.3  # Off a land that pays life for each colour, where fetch lands pay only once.
# The share of all that which a deck of two colours gains, unless its spells like fetch lands.
_TWO_COLOURS = 0.65
_UNFETCHED = 0.3  # Off any other dual, in a deck of more colours that has fetch lands.
_THIRD_COPY = 0.25  # Off a dual there, since fetch lands are its further copies.
_FETCHES_A_DUAL = 2.5
# As shares of the lands.
_FIXING_FOR_TWO, _FIXING_FOR_MORE = 0.33, 0.2
_SOME_FETCHES, _MOST_FETCHES, _IF_LIKED = 0.2, 0.42, 0.55
_SPELL_THAT_FIXES = 0.35  # In lands.
# In a control deck: for a land that is untapped late and not early, or off one that is the reverse.
_LATE = 0.45
_SURVEIL, _ENOUGH_SURVEIL = 0.85, 2  # There too, even with no fetch land to find it.


def _finds_basics(land: Played) -> bool:
    return bool(land.finds and "basic" in land.finds.lands)


def _needs_basics(land: Played) -> bool:
    return "basic" in f"{land.enters_tapped} {land.instead and land.instead.needs}".lower()


def _gives(colour: str, land: Played) -> bool:
    """By itself, or by a basic land that it finds."""
    sought = land.finds.lands.split() if land.finds else []
    is_any = _finds_basics(land) and not LAND_TYPES.keys() & sought
    return is_any or colour in {*land.mana_colours, *map(LAND_TYPES.get, sought)}


class Habits:
    """A deck is a row of counts of the lands in `names`."""

    def __init__(
        self, real: RealDeck, names: Sequence[str], estimate: Estimate, count: int
    ) -> None:
        lands = [real.played(name) for name in names]
        self._lands, self._estimate, self._count = lands, estimate, count
        self._listed = np.array([real.counts.get(name, 0) for name in names])
        self._colours = len(estimate.colours - {"C"})
        self._asked = asked_types(real)
        self._types = np.ones(len(lands))  # What a land counts for, towards each type that it has.
        if self._asked.keys() >= LAND_TYPES.keys():  # Domain needs each type only once.
            self._types[self._which(_finds_basics)] = 1 / len(LAND_TYPES)
            has_fetches = any(land.finds and not _finds_basics(land) for land in lands)
            times = len(LAND_TYPES) if has_fetches else 1
            self._asked |= {kind: self._asked[kind] / times for kind in LAND_TYPES}
        self._fetch_worth = _ASKED_TYPE * fetch_share(real)
        self._needs_choice = 1 if self._colours > 2 else min(_TWO_COLOURS + self._fetch_worth, 1)

        self.is_basic = np.isin(names, list(BASIC_LANDS))
        # A basic of a colour that is only splashed is a liability, not a comfort.
        self._basic_worth = (
            self.is_basic * np.minimum(list(map(self._share, lands)), MAIN_COLOUR) / MAIN_COLOUR
        )
        is_main = self._basic_worth >= (0.5 if self._colours <= 2 else 1)
        self.main_basics = is_main.astype(np.int64) * (self._colours < 4)
        self.is_typed_dual = self._which(
            lambda land: len(land.words & LAND_TYPES.keys()) > 1 and not land.enters_tapped
        )
        self._is_quick = self._which(is_quick_fetch)
        self._fixes = self._which(
            lambda land: (
                bool(land.finds) or len(estimate.colours & set().union(*chain(*land.choices))) > 1
            )
        )
        self._duals = self._fixes & ~self._which(lambda land: bool(land.finds))
        # A splash needs less, and half a main colour is no splash.
        second, third = np.clip([2, 1] * (self._basic_worth.sum() - [1, 2]), 0, 1)
        self._enough_fixing = count * (_FIXING_FOR_TWO * second + _FIXING_FOR_MORE * third)
        fixers = sum(n for name, n in real.counts.items() if self._is_a_fixer(real.played(name)))
        self._enough_fixing -= min(_SPELL_THAT_FIXES * fixers, self._enough_fixing / 2)
        self._most_fetches = count * (_IF_LIKED if likes_fetches(real) else _MOST_FETCHES)
        deck = Archetype(real, count, names)
        self._each = self._for_each_copy(deck)
        is_slow = not any(land.enters_tapped is not True for land in compress(lands, self._duals))
        self._slow_fetches = self._which(_finds_basics) & (is_slow and self._colours == 3)
        self._slow_fetches &= "artifact" not in self._asked
        self._need_basics = self._which(_needs_basics)
        if self._slow_fetches.any():
            self.main_basics = (self._basic_worth > 0.2).astype(np.int64)
        self._surveils = np.array([deck.is_control and surveils(real.card(name)) for name in names])
        self._channels = np.array([is_channel_land(real, name) for name in names])
        self._creatures = np.array([creature_cost(real.card(name)) is not None for name in names])
        self._creatures &= count >= _MANY_LANDS.get(self._colours, 1) * real.full_size
        self._creatures &= not real.is_singleton  # Three opponents have blockers and 40 life.
        self._creatures &= not self._is_quick.any()  # Formats with fetch lands are too fast.
        self._channels &= np.array(list(map(self._share, lands))) > MAIN_COLOUR / 2
        if deck.has_fetch_lands and not deck.is_singleton:  # No fetch land finds one.
            self._channels &= self._which(partial(_gives, deck.first_colour))
        self._to_fetch = self._which(
            lambda land: len(land.words & LAND_TYPES.keys() & self._asked.keys()) > 2
        )
        self._to_fetch |= [surveils(real.card(name)) and not deck.is_turbo for name in names]

    def _for_each_copy(self, deck: Archetype) -> Scores:
        has_fetches, is_many = deck.has_fetch_lands, self._colours > 2
        is_target = self._which(
            lambda land: (
                bool(land.words & LAND_TYPES.keys()) and land.enters_tapped in (True, False)
            )
        )
        is_pathway = self._which(lambda land: len(land.choices) == 2 and land.back is not None)
        is_painless = self._which(
            lambda land: not (land.life or land.entering_life or land.enters_tapped is True)
        )
        is_dual = self._duals | self._which(lambda land: self._makes_two(land) and not land.finds)
        # Where there are fetch lands, they and their duals serve control better than slow lands do.
        lateness = self._estimate.lateness.clip(-1, 0 if has_fetches else 1)
        points: Scores = _LATE * deck.is_control * self._duals * lateness
        # One that wants a land shown from the hand fails just when the hand is empty.
        is_shy = self._which(lambda land: "hand" in str(land.enters_tapped))
        points += _PAINLESS_DUAL * (is_dual & is_painless & (not has_fetches)) * (1 - 2 * is_shy)
        if not has_fetches:  # Control has the time to play a few shock lands tapped.
            is_patient = deck.is_control and not is_many
            points += self.is_typed_dual * (_PAINLESS_DUAL + _LATE * is_patient)
        if deck.is_singleton:
            return points
        is_rainbow = self._which(lambda land: land.life > 0 and len(land.mana_colours) > 4)
        points -= _RAINBOW * (is_rainbow & (has_fetches and self._colours < 4))
        points -= _ONE_SIDE * (is_pathway & (has_fetches or is_many))
        points -= _UNFETCHED * (is_dual & ~is_target & (has_fetches and is_many))
        is_filter = self._which(lambda land: bool(land.instead and land.instead.pay))
        points -= _FILTER * is_filter * (deck.one_drops >= PLAYSET)
        shares = sorted((self._share_of(frozenset(colour)), colour) for colour in COLOURS)
        (second, _), (first, colour) = shares[-2:]
        if first >= max(_DOMINANT, 1.4 * second):
            points -= (
                _OFF_COLOUR
                * (self._fixes | is_dual | self.is_basic)
                * ~self._which(partial(_gives, colour))
            )
        return points

    def _makes_two(self, land: Played) -> bool:
        return len(land.mana_colours & self._estimate.colours - {"C"}) > 1

    def _is_a_fixer(self, card: Played) -> bool:
        uses = () if card.is_land else card.every_use
        return any(use.finds or self._makes_two(use) for use in uses)

    def points(self, decks: Decks) -> Scores:
        worths = _BASICS if self._colours <= 2 else _BASICS[:1]
        points = sum(
            worth * (decks > copy) @ self._basic_worth for copy, worth in enumerate(worths)
        )
        points += _FIXING * np.minimum(decks @ self._fixes, self._enough_fixing)
        points += _DUAL * np.minimum(decks @ self._duals, self._enough_fixing * 2 / 3)
        points += decks @ self._each
        lacking = (1 - decks @ self.is_basic / (_MANY_BASICS * self._count)).clip(0)
        points -= _NEEDS_BASICS * lacking * (decks @ self._need_basics)
        points += _SLOW_FETCH * np.minimum(decks @ self._slow_fetches, _ENOUGH_SLOW)
        points += _SURVEIL * np.minimum(decks @ self._surveils, _ENOUGH_SURVEIL)
        points += _CHANNEL / max(self._colours - 1, 1) * (decks[:, self._channels] > 0).sum(axis=1)
        # The first copy of each is worth the most.
        creatures = (decks[:, self._creatures] ** 0.8).sum(axis=1)
        points += _CREATURE * np.minimum(creatures, _ENOUGH_CREATURES * self._count)
        points += self._for_fetching(decks)
        for kind, share in self._asked.items():
            having = self._estimate.with_type(decks * self._types, kind)
            points += _ASKED_TYPE * share * self._fading(having)
        points += _STAYS * np.minimum(decks, self._listed).sum(axis=1)
        points += _SECOND_COPY * np.maximum(decks[:, ~self.is_basic] - 1, 0).sum(axis=1)
        scaled: Scores = points * _USUAL_LANDS / self._count
        return scaled

    def shuns(self, kind: int) -> bool:
        return bool(self._each[kind] < 0 or self._need_basics[kind])

    def wants(self, kind: int, deck: Deck) -> bool:
        """Whether a land may owe its place in the deck to a habit."""
        land, estimate = self._lands[kind], self._estimate
        is_target = self._to_fetch[kind] or self.is_typed_dual[kind]
        is_fetched = is_target and deck[estimate.fetches] @ estimate.finds[:, kind] > 0
        is_liked_fixing = self._fixes[kind] and (land.enters_tapped is True or self._each[kind] > 0)
        is_asked = land.finds or self._asked.keys() & land.words
        has_use = self.is_basic[kind] or self._channels[kind] or self._creatures[kind]
        return bool(has_use or is_fetched or is_liked_fixing or is_asked)

    def _for_fetching(self, decks: Decks) -> Scores:
        finds, fetches = self._estimate.finds, decks[:, self._estimate.fetches]
        quick, duals = (
            (decks * self._is_quick)[:, self._estimate.fetches],
            decks * self.is_typed_dual,
        )
        targets, most = decks @ finds.T, self._most_fetches
        of_duals = (quick * (duals @ finds.T > 0)).sum(axis=1)
        # With many colours, it is different duals that give a fetch land its choice.
        choice = (duals > 0 if self._colours > 2 else duals).sum(axis=1)
        points = _FETCH * self._fading(of_duals.clip(0, most))
        points += _FETCHED_DUAL * np.minimum(choice, of_duals / _FETCHES_A_DUAL)
        points = self._needs_choice * points + _TYPED_DUAL * duals.sum(axis=1)
        points += self._fetch_worth * self._fading(
            (quick * (targets > 1)).sum(axis=1).clip(0, most)
        )
        points -= (
            _THIRD_COPY * (self._colours > 2) * (duals - 2).clip(0).sum(axis=1) * (of_duals > 0)
        )
        findable = np.maximum(decks @ finds.any(axis=0), 1)[:, np.newaxis]
        points -= _NARROW * (fetches * (1 - targets / findable)).sum(axis=1)
        is_found = fetches @ finds[:, self._to_fetch] >= _SOME_FETCHES * self._count
        found = (is_found & (decks[:, self._to_fetch] > 0)).sum(axis=1)
        total: Scores = points + np.cumsum([0, *_TO_FETCH])[found.clip(0, len(_TO_FETCH))]
        return total

    def _fading(self, lands: Scores) -> Scores:
        """The tenth such land is worth less than the first."""
        return lands * (1 - lands / self._count / 2)

    def _which(self, test: Callable[[Played], bool]) -> NDArray[np.bool_]:
        return np.array(list(map(test, self._lands)), bool)

    def _share(self, land: Played) -> float:
        return self._share_of(land.mana_colours)

    def _share_of(self, colour: frozenset[str]) -> float:
        """Of the spells that cannot do without it."""
        demands = self._estimate.demands.items()
        return sum(share for demand, share in demands if colour in demand.symbols)
