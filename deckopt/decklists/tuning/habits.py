"""What good players want in a mana base for reasons that no game without an opponent shows."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from deckopt.cards.card import BASIC_LANDS, COLOURS, LAND_TYPES
from deckopt.cards.effects.fine_print import Played
from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.tuning.archetype import MAIN_COLOUR, PLAYSET, Archetype
from deckopt.decklists.tuning.estimate import Estimate
from deckopt.decklists.tuning.fetching import ASKED_FOR, Fetching, fading
from deckopt.decklists.tuning.land_pool import (
    asked_types,
    creature_cost,
    is_channel_land,
    is_of_a_set,
    surveils,
)
from deckopt.objectives.objective import Deck, Decks, Scores

# In points of `on-curve`, for a deck of 24 lands. They are judgements, and were not fitted.
_USUAL_LANDS = 24
_BASICS = 0.5, 0.2, 0.03  # The first few of a colour: they survive Blood Moon, and Path finds them.
# Each of the first few lands that give a second colour, even tapped, and more for a true dual.
_FIXING, _DUAL = 0.8, 0.4
_PAINLESS_DUAL = 0.12  # Each one more, if it can enter untapped.
_SHOCK = 0.3  # Without fetch lands too: it is always a dual, and lets Verges and check lands work.
_ONE_SIDE = 0.3  # Off a Pathway, with more colours or with fetch lands: later turns need both.
_OFF_COLOUR, _DOMINANT = 0.4, 0.45  # Off a land that lacks the colour of such a share of spells.
_SLOW_FETCH, _ENOUGH_SLOW = 0.9, 4  # With three colours and nothing quicker. Each needs its basic.
_NEEDS_BASICS, _MANY_BASICS = 0.6, 0.35  # Off a land that does, short of that share of them.
_FILTER = 0.3  # Off one, in a deck of one-drops: two of them make no colour.
_CHANNEL = 0.45
# A creature land, up to a share of the lands, in a deck with lands to spare and few colours.
_CREATURE, _ENOUGH_CREATURES = 0.4, 0.09
_MANY_LANDS = {0: 0.33, 1: 0.33, 2: 0.38}  # Of the deck, by its number of colours.
_SECOND_COPY = 0.04  # Of a name, so that equals come in sets.
_STAYS = 0.06  # For a copy that the list has, so that nothing is swapped for its like.
_RAINBOW = 0.3  # Off a land that pays life for each colour, where others would do.
# Off a dual that no fetch land finds, where one finds others: with more colours or true duals.
_UNFETCHED = 0.3
_VERGE = 0.2  # For a painless dual that is never tapped, and in time makes both colours.
_POOR = 0.5  # Off a land that does not suit the deck at all.
_FIXING_FOR_TWO, _FIXING_FOR_MORE = 0.33, 0.2  # As shares of the lands.
# Of the spells, for a colour to have a basic that fetch lands can find, or that spells can.
_OWN_BASIC, _SEARCHED_BASIC = 0.12, 0.05
_SPELL_THAT_FIXES = 0.35  # In lands.
# In a control deck: for a land that is untapped late and not early, or off one that is the reverse.
_LATE = 0.45
_SURVEIL, _ENOUGH_SURVEIL = 0.85, 0.085  # There too, up to a share, even with no fetch land.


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
        deck = Archetype(real, count, names)

        self.is_basic = np.isin(names, list(BASIC_LANDS))
        # A basic of a colour that is only splashed is a liability, not a comfort.
        self._basic_worth = (
            self.is_basic * np.minimum(list(map(self._share, lands)), MAIN_COLOUR) / MAIN_COLOUR
        )
        self.fetching = Fetching(real, names, estimate, deck, self._basic_worth)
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
        self._enough_fixing -= min(_SPELL_THAT_FIXES * fixers, self._enough_fixing * 2 / 3)
        self._creatures = np.array([creature_cost(real.card(name)) is not None for name in names])
        self._each = self._for_each_copy(deck)
        self._slow_fetches = self._which(_finds_basics) & (self._colours == 3)
        self._slow_fetches &= not deck.has_quick_duals and deck.fast_mana < 2 * PLAYSET
        self._slow_fetches &= "artifact" not in self._asked and not deck.is_gates
        self._need_basics = self._which(_needs_basics)
        self.main_basics = self._sure_basics(deck)
        self._surveils = np.array([deck.is_control and surveils(real.card(name)) for name in names])
        self._channels = np.array([is_channel_land(real, name) for name in names])
        self._creatures &= count >= _MANY_LANDS.get(self._colours, 1) * real.full_size
        self._creatures &= not real.is_singleton  # Three opponents have blockers and 40 life.
        self._creatures &= not deck.has_fetch_lands  # Formats with fetch lands are too fast.
        self._channels &= np.array(list(map(self._share, lands))) > MAIN_COLOUR / 2
        if deck.has_fetch_lands and not deck.is_singleton:  # No fetch land finds one.
            self._channels &= self._which(partial(_gives, deck.first_colour))
            # And Wasteland, Daze or a quick combo leave no lands to spare.
            self._channels &= not (deck.has_true_duals and (self._colours > 2 or count < 17))
            self._channels &= not deck.is_tempo
        is_found = (deck.land_tutors >= 3 or deck.returns_all_lands) and self._colours <= 2
        self._channel_worth = _CHANNEL * (2 if is_found else 1 / max(self._colours - 1, 1))
        self._creature_worth = _CREATURE + _LATE * deck.is_control

    def _sure_basics(self, deck: Archetype) -> Deck:
        """One each of those that a deck has, whatever that costs on curve."""
        least, kinds = MAIN_COLOUR / 2 if self._colours <= 2 else MAIN_COLOUR, len(COLOURS)
        if deck.finds_basics or deck.has_back_to_basics:
            least = _SEARCHED_BASIC
        elif self._slow_fetches.any():
            least = MAIN_COLOUR / 5
        elif deck.has_fetch_lands and deck.spare_lands >= -2 and self._count >= 15:
            least = _OWN_BASIC
            kinds = 3 if self._colours == 3 and not deck.has_true_duals else 2
        elif self._colours > 3:
            least, kinds = _OWN_BASIC, self._count >= _USUAL_LANDS
        if deck.needs_its_colour and not deck.finds_basics:
            least = MAIN_COLOUR
        shares = self.is_basic * np.array(list(map(self._share, self._lands)))
        ranks = (-shares).argsort(kind="stable").argsort()
        basics: Deck = ((shares >= least) & (ranks < kinds)).astype(np.int64)
        return basics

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
        points: Scores = _LATE / (1 + is_many) * deck.is_control * self._duals * lateness
        # One that wants a land shown from the hand fails just when the hand is empty.
        is_shy = self._which(lambda land: "hand" in str(land.enters_tapped))
        points += _PAINLESS_DUAL * (is_dual & is_painless & (not has_fetches)) * (1 - 2 * is_shy)
        if not has_fetches:  # Control has the time to play a few shock lands tapped.
            shock = _PAINLESS_DUAL if is_many else _SHOCK
            is_patient = deck.is_control and not is_many
            points += self.fetching.is_typed_dual * (shock + _LATE * is_patient)
            is_verge = self._which(lambda land: bool(land.instead and land.instead.needs))
            points += _VERGE * (is_verge & is_dual & ~self._which(_needs_basics)) * (not is_many)
        if deck.is_singleton:
            return points
        is_rainbow = self._which(lambda land: land.life > 0 and len(land.mana_colours) > 4)
        is_painful = self._which(lambda land: not land.without)  # Even for colourless mana.
        points -= _RAINBOW * (is_rainbow & (is_painful | (self._colours < 3 + has_fetches)))
        points -= _POOR * (is_dual & (self._estimate.lateness > 0) & has_fetches)
        points -= _ONE_SIDE * (is_pathway & (has_fetches or is_many))
        is_choosy = is_many or deck.has_true_duals
        points -= _UNFETCHED * (is_dual & ~is_target & (has_fetches and is_choosy))
        points -= _POOR * self._which(partial(self._is_poor, deck))
        points -= _POOR * self._creatures * (has_fetches or deck.colour_count == 0)
        is_filter = self._which(lambda land: bool(land.instead and land.instead.pay))
        points -= _FILTER * is_filter * (deck.one_drops >= PLAYSET)
        is_fringe = self._which(
            lambda land: sum(map(self._share_of, map(frozenset, land.mana_colours))) < MAIN_COLOUR
        )
        points -= _OFF_COLOUR * (self._duals & is_fringe & is_many)
        shares = sorted((self._share_of(frozenset(colour)), colour) for colour in COLOURS)
        (second, _), (first, colour) = shares[-2:]
        if first >= max(_DOMINANT, 1.4 * second):
            points -= (
                _OFF_COLOUR
                * (self._fixes | is_dual | self.is_basic)
                * ~self._which(partial(_gives, colour))
            )
        return points

    def _is_poor(self, deck: Archetype, land: Played) -> bool:
        """The estimate may pick it as a filler, and a player would not."""
        is_colourless = not land.finds and set().union(*chain(*land.choices)) <= {"C"}
        is_slow = land.enters_tapped is True or bool(land.finds and land.finds.tapped is True)
        has_type = land.words & {*LAND_TYPES, "gate"}
        return (
            is_of_a_set(land)
            or (is_colourless and "artifact" in land.words and deck.one_drops >= 3 * PLAYSET)
            or (is_slow and deck.is_affinity and deck.has_quick_duals)
            or (is_slow and deck.rituals >= 2 * PLAYSET and not deck.has_fetch_lands)
            or (is_slow and len(land.mana_colours) > 2 and not has_type)
        )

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
        points += _SURVEIL * np.minimum(decks @ self._surveils, _ENOUGH_SURVEIL * self._count)
        points += self._channel_worth * (decks[:, self._channels] > 0).sum(axis=1)
        # The first copy of each is worth the most, and a third finds no mana.
        creatures = (decks[:, self._creatures].clip(0, 2) ** 0.8).sum(axis=1)
        points += self._creature_worth * np.minimum(creatures, _ENOUGH_CREATURES * self._count)
        points += self.fetching.points(decks)
        for kind, share in self._asked.items():
            having = self._estimate.with_type(decks * self._types, kind)
            points += ASKED_FOR * share * fading(having, self._count)
        points += _STAYS * np.minimum(decks, self._listed).sum(axis=1)
        points += _SECOND_COPY * np.maximum(decks[:, ~self.is_basic] - 1, 0).sum(axis=1)
        scaled: Scores = points * _USUAL_LANDS / self._count
        return scaled

    def shuns(self, kind: int) -> bool:
        return bool(self._each[kind] < 0 or self._need_basics[kind])

    def wants(self, kind: int, deck: Deck) -> bool:
        """Whether a land may owe its place in the deck to a habit."""
        land, is_fetched = self._lands[kind], self.fetching.is_target(kind, deck)
        is_liked_fixing = (self._fixes[kind] and land.enters_tapped is True) or self._each[kind] > 0
        is_asked = land.finds or self._asked.keys() & land.words
        has_use = self.is_basic[kind] or self._channels[kind] or self._creatures[kind]
        return bool(has_use or is_fetched or is_liked_fixing or is_asked)

    def _which(self, test: Callable[[Played], bool]) -> NDArray[np.bool_]:
        return np.array(list(map(test, self._lands)), bool)

    def _share(self, land: Played) -> float:
        return self._share_of(land.mana_colours)

    def _share_of(self, colour: frozenset[str]) -> float:
        """Of the spells that cannot do without it."""
        demands = self._estimate.demands.items()
        return sum(share for demand, share in demands if colour in demand.symbols)
