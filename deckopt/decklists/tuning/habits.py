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

# In points of `on-curve`, for a deck of 24 lands. They are judgements, not measurements.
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
_CHANNEL = 0.45  # For each different channel land.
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

Mask = NDArray[np.bool_]  # True for some of the lands.


def _finds_basics(land: Played) -> bool:
    return bool(land.finds and "basic" in land.finds.lands)


def _needs_basics(land: Played) -> bool:
    return "basic" in f"{land.enters_tapped} {land.instead and land.instead.needs}".lower()


def _is_pathway(land: Played) -> bool:
    return len(land.choices) == 2 and land.back is not None


def _is_painless(land: Played) -> bool:
    """It costs no life, and can enter untapped."""
    return not (land.life or land.entering_life or land.enters_tapped is True)


def _is_fetched_well(land: Played) -> bool:
    """It has a basic land type, and no condition on how it enters."""
    return bool(land.words & LAND_TYPES.keys()) and land.enters_tapped in (True, False)


def _is_rainbow(land: Played) -> bool:
    """It makes any colour, for life."""
    return land.life > 0 and len(land.mana_colours) > 4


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
        self._asked, self._towards_types = self._types_asked(real)
        deck = Archetype(real, count, names)

        self.is_basic = np.isin(names, list(BASIC_LANDS))
        self._shares = np.array(list(map(self._share, lands)))
        # A basic of a colour that is only splashed is a liability, not a comfort.
        self._basic_worth = self.is_basic * np.minimum(self._shares, MAIN_COLOUR) / MAIN_COLOUR
        self.fetching = Fetching(real, names, estimate, deck, self._basic_worth)

        is_fetch = self._which(lambda land: bool(land.finds))
        self._fixes = is_fetch | self._which(self._always_makes_two)
        self._duals = self._fixes & ~is_fetch
        self._duals_at_times = self._duals | (self._which(self._makes_two) & ~is_fetch)
        self._enough_fixing = self._fixing_wanted(real)
        self._slow_fetches = self._which(_finds_basics) & self._needs_slow_fetches(deck)
        self._need_basics = self._which(_needs_basics)
        self.main_basics = self._sure_basics(deck)

        self._surveils = np.array([deck.is_control and surveils(real.card(name)) for name in names])
        is_creature = np.array([creature_cost(real.card(name)) is not None for name in names])
        self._creatures = is_creature & self._suits_creature_lands(deck, real.full_size)
        self._creature_worth = _CREATURE + _LATE * deck.is_control
        is_channel = np.array([is_channel_land(real, name) for name in names])
        self._channels = is_channel & self._may_replace_a_basic(deck)
        is_found = (deck.land_tutors >= 3 or deck.returns_all_lands) and self._colours <= 2
        self._channel_worth = _CHANNEL * (2 if is_found else 1 / max(self._colours - 1, 1))

        self._each = self._for_duals(deck)  # The points for each copy of a land.
        if not deck.is_singleton:
            self._each -= self._against_fixing(deck) + self._against_wrong_colours()
            self._each -= _POOR * self._which(partial(self._is_poor, deck))
            self._each -= _POOR * is_creature * (deck.has_fetch_lands or deck.colour_count == 0)

    def _types_asked(self, real: RealDeck) -> tuple[dict[str, float], Scores]:
        """The share of the deck that asks for each type, and what each land counts towards one."""
        asked, counts_for = asked_types(real), np.ones(len(self._lands))
        if asked.keys() >= LAND_TYPES.keys():  # Domain needs each type only once.
            counts_for[self._which(_finds_basics)] = 1 / len(LAND_TYPES)
            has_fetches = any(land.finds and not _finds_basics(land) for land in self._lands)
            times = len(LAND_TYPES) if has_fetches else 1
            asked |= {kind: asked[kind] / times for kind in LAND_TYPES}
        return asked, counts_for

    def _fixing_wanted(self, real: RealDeck) -> float:
        """In lands. A splash needs less, and so does a deck whose spells fix its colours."""
        main_colours = self._basic_worth.sum()
        second = np.clip(2 * (main_colours - 1), 0, 1)  # Half a main colour is no splash.
        third = np.clip(main_colours - 2, 0, 1)
        lands = float(self._count * (_FIXING_FOR_TWO * second + _FIXING_FOR_MORE * third))
        fixers = sum(n for name, n in real.counts.items() if self._is_a_fixer(real.played(name)))
        return lands - min(_SPELL_THAT_FIXES * fixers, lands * 2 / 3)

    def _needs_slow_fetches(self, deck: Archetype) -> bool:
        has_better = deck.has_quick_duals or deck.is_gates or "artifact" in self._asked
        return self._colours == 3 and not has_better and deck.fast_mana < 2 * PLAYSET

    def _suits_creature_lands(self, deck: Archetype, size: int) -> bool:
        """Formats with fetch lands are too fast, and three opponents have blockers and 40 life."""
        has_lands = self._count >= _MANY_LANDS.get(self._colours, 1) * size
        return has_lands and not (deck.has_fetch_lands or deck.is_singleton)

    def _may_replace_a_basic(self, deck: Archetype) -> Mask:
        """For lands of one colour that no fetch land finds."""
        is_needed: Mask = self._shares > MAIN_COLOUR / 2
        if deck.is_singleton or not deck.has_fetch_lands:
            return is_needed
        # Wasteland, Daze or a quick combo leave no lands to spare.
        is_tight = deck.has_true_duals and (self._colours > 2 or self._count < 17)
        has_room = not (is_tight or deck.is_tempo)
        return is_needed & self._which(partial(_gives, deck.first_colour)) & has_room

    def _sure_basics(self, deck: Archetype) -> Deck:
        """1 for each basic that the deck plays, whatever that costs on curve.

        Those are the `kinds` most needed, of the colours that a share `least` of the spells need.
        """
        least, kinds = MAIN_COLOUR / 2 if self._colours <= 2 else MAIN_COLOUR, len(COLOURS)
        if deck.finds_basics or deck.has_back_to_basics:
            least = _SEARCHED_BASIC
        elif self._slow_fetches.any():
            least = MAIN_COLOUR / 5
        elif deck.has_fetch_lands and deck.spare_lands >= -2 and self._count >= 15:
            least = _OWN_BASIC
            kinds = 3 if self._colours == 3 and not deck.has_true_duals else 2
        elif self._colours > 3:
            least, kinds = _OWN_BASIC, int(self._count >= _USUAL_LANDS)
        if deck.needs_its_colour and not deck.finds_basics:
            least = MAIN_COLOUR
        shares = self.is_basic * self._shares
        ranks = (-shares).argsort(kind="stable").argsort()
        basics: Deck = ((shares >= least) & (ranks < kinds)).astype(np.int64)
        return basics

    def _for_duals(self, deck: Archetype) -> Scores:
        is_many, lateness = self._colours > 2, self._estimate.lateness
        for_control = _LATE / (1 + is_many) * deck.is_control * self._duals
        if deck.has_fetch_lands:  # They and their duals serve control better than slow lands do.
            against_early: Scores = for_control * lateness.clip(max=0)
            return against_early
        points: Scores = for_control * lateness
        # One that wants a land shown from the hand fails just when the hand is empty.
        reveals = self._which(lambda land: "hand" in str(land.enters_tapped))
        is_painless = self._duals_at_times & self._which(_is_painless)
        points += _PAINLESS_DUAL * is_painless * np.where(reveals, -1, 1)
        if is_many:
            points += _PAINLESS_DUAL * self.fetching.is_typed_dual
            return points
        # Control has the time to play a few shock lands tapped.
        points += self.fetching.is_typed_dual * (_SHOCK + _LATE * deck.is_control)
        is_verge = self._which(lambda land: bool(land.instead and land.instead.needs))
        points += _VERGE * (is_verge & self._duals_at_times & ~self._need_basics)
        return points

    def _against_fixing(self, deck: Archetype) -> Scores:
        """Of a kind that the deck has something better than."""
        is_many, is_dual = self._colours > 2, self._duals_at_times
        always_hurts = self._which(lambda land: not land.without)  # Even for colourless mana.
        has_few_colours = self._colours <= (3 if deck.has_fetch_lands else 2)
        points = np.where(self._which(_is_rainbow) & (always_hurts | has_few_colours), _RAINBOW, 0)
        if deck.has_fetch_lands:
            points += _POOR * (is_dual & (self._estimate.lateness > 0))
        if deck.has_fetch_lands or is_many:
            points += _ONE_SIDE * self._which(_is_pathway)
        if deck.has_fetch_lands and (is_many or deck.has_true_duals):
            points += _UNFETCHED * (is_dual & ~self._which(_is_fetched_well))
        if deck.one_drops >= PLAYSET:
            points += _FILTER * self._which(lambda land: bool(land.instead and land.instead.pay))
        return points

    def _against_wrong_colours(self) -> Scores:
        """A dual of two splashes, and a land without the colour that most spells need."""

        def is_fringe(land: Played) -> bool:
            return sum(map(self._share_of, map(frozenset, land.mana_colours))) < MAIN_COLOUR

        is_of_splashes = self._duals & self._which(is_fringe) & (self._colours > 2)
        points = np.where(is_of_splashes, _OFF_COLOUR, 0)
        shares = sorted((self._share_of(frozenset(colour)), colour) for colour in COLOURS)
        (second, _), (first, colour) = shares[-2:]
        if first >= max(_DOMINANT, 1.4 * second):
            is_for_colours = self._fixes | self._duals_at_times | self.is_basic
            points += _OFF_COLOUR * (is_for_colours & ~self._which(partial(_gives, colour)))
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

    def _always_makes_two(self, land: Played) -> bool:
        return len(self._estimate.colours & set().union(*chain(*land.choices))) > 1

    def _makes_two(self, land: Played) -> bool:
        """Of the deck's colours, though perhaps on a condition or for a price."""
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
            having = self._estimate.with_type(decks * self._towards_types, kind)
            points += ASKED_FOR * share * fading(having, self._count)
        points += _STAYS * np.minimum(decks, self._listed).sum(axis=1)
        points += _SECOND_COPY * np.maximum(decks[:, ~self.is_basic] - 1, 0).sum(axis=1)
        scaled: Scores = points * _USUAL_LANDS / self._count
        return scaled

    def shuns(self, kind: int) -> bool:
        """Whether a habit counts against a land."""
        return bool(self._each[kind] < 0 or self._need_basics[kind])

    def wants(self, kind: int, deck: Deck) -> bool:
        """Whether a land may owe its place in the deck to a habit."""
        land, is_fetched = self._lands[kind], self.fetching.is_target(kind, deck)
        is_liked_fixing = (self._fixes[kind] and land.enters_tapped is True) or self._each[kind] > 0
        is_asked = land.finds or self._asked.keys() & land.words
        has_use = self.is_basic[kind] or self._channels[kind] or self._creatures[kind]
        return bool(has_use or is_fetched or is_liked_fixing or is_asked)

    def _which(self, test: Callable[[Played], bool]) -> Mask:
        return np.array(list(map(test, self._lands)), bool)

    def _share(self, land: Played) -> float:
        return self._share_of(land.mana_colours)

    def _share_of(self, colour: frozenset[str]) -> float:
        """Of the spells that cannot do without it."""
        demands = self._estimate.demands.items()
        return sum(share for demand, share in demands if colour in demand.symbols)
