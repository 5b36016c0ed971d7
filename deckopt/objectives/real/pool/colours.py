"""A pool by its colours: which a deck plays, and a plain deck for any pair and splash."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deckopt.cards.effects.behaviour import Behaviour
from deckopt.cards.effects.symbols import ANY_COLOUR
from deckopt.objectives.objective import Deck, Decks, Setup
from deckopt.objectives.real.pool.worth import can_cast, costs_of, splash_weight
from deckopt.space.rules import Rules

Flags = NDArray[np.bool_]

LAND_SHARE = 17 / 40
_EVENNESS = 0.6  # Sources go by this power of a colour's symbols, so a lesser colour gets enough.
_SPLASHED_PAIRS = 4
_NEAR = 0.3  # In quality.
_SPLASH_SIZES = 1, 2, 4  # Spells, in the decks to start from.
_SPLASH_SHARE = 0.2  # A third colour is a splash if no more of the spells than this need it.
PAIRS = ["".join(pair) for pair in combinations(ANY_COLOUR, 2)]
_SETS = ["".join(each) for size in range(6) for each in combinations(ANY_COLOUR, size)]


class Colours(NamedTuple):
    main: str
    splash: str

    def __str__(self) -> str:
        """As players write it: "URg" splashes green."""
        return self.main + self.splash.lower() or "C"


class Pool:
    """Arrays run by kind of card, like a deck."""

    def __init__(self, cards: Sequence[Behaviour], qualities: Sequence[float], setup: Setup):
        self.cards, self.size = cards, setup.sizes[-1]
        self.least, self.most = np.array(setup.least), np.array(setup.most)
        self.is_land = np.array([card.is_land and not card.cost for card in cards])
        self._modes = [costs_of(card) for card in cards]
        self.costs = np.array([len(modes[0]) if modes else 0 for modes in self._modes])
        # Of equal spells, those nearest to the middle of the curve come first.
        merits = np.array(qualities) - 1e-6 * abs(self.costs - 2.9)
        self._by_merit = [k for k in np.argsort(-merits, kind="stable").tolist() if self._modes[k]]
        self._merits = merits
        self._makes = [self._colours_made(card) for card in cards]
        self._sources = {c: self.is_land & [c in made for made in self._makes] for c in ANY_COLOUR}
        self._castable: dict[str, Flags] = {}
        self.allows = Rules.of(self.least, self.most, setup.sizes, setup.limits).allows
        self._lands = round(LAND_SHARE * self.size)  # Or as near as the study allows.
        for limit in setup.limits:
            if np.array_equal(limit.weights, self.is_land):
                most = self.size if limit.most is None else math.floor(limit.most)
                self._lands = min(max(self._lands, math.ceil(limit.least or 0)), most)

    def castable(self, colours: str) -> Flags:
        """The spells that need no other colour."""
        if colours not in self._castable:
            self._castable[colours] = np.array([can_cast(card, colours) for card in self.cards])
        return self._castable[colours]

    def fits(self, colours: str) -> Flags:
        """Those spells, and the lands that make two of the colours, or no other."""
        have = {*colours, "C"}
        is_useful = np.array([len(made & have) > 1 or made <= have for made in self._makes])
        fitting: Flags = self.castable(colours) | (self.is_land & is_useful)
        return fitting

    def colours(self, deck: Deck) -> Colours:
        """The fewest that cast its spells; where hybrid mana leaves a choice, by its lands."""
        spells = deck * self.castable(ANY_COLOUR)
        enough = [_SETS[row] for row in np.flatnonzero(self._uncastable @ spells == 0)]
        lands = {colour: deck @ sources for colour, sources in self._sources.items()}
        played = min(enough, key=lambda each: (len(each), -sum(lands[c] for c in each)))
        needing = {c: spells[~self.castable(played.replace(c, ""))].sum() for c in played}
        lesser = sorted(played, key=lambda colour: (-needing[colour], -lands[colour]))[2:]
        splash = [c for c in played if c in lesser and needing[c] <= _SPLASH_SHARE * spells.sum()]
        return Colours("".join(c for c in played if c not in splash), "".join(splash))

    @cached_property
    def _uncastable(self) -> Flags:
        """A row for each set of colours."""
        return ~np.array([self.castable(each) for each in _SETS])

    def splashed(self, decks: Decks) -> NDArray[np.int64]:
        """For each deck, the weight of its spells outside the two colours that suit it best."""
        weights: NDArray[np.int64] = (decks @ self._splash_weights).min(axis=1)
        return weights

    @cached_property
    def _splash_weights(self) -> NDArray[np.int64]:
        return np.array([[splash_weight(card, pair) for pair in PAIRS] for card in self.cards])

    def swaps(self, deck: Deck, colours: Colours) -> Decks:
        """The decks one swap away that keep to these colours, and could be better.

        A place in the curve makes up for only so much quality, so far worse spells are not tried.
        """
        merits, is_spell = self._merits, ~self.is_land
        added = np.flatnonzero(self.fits("".join(colours)) & (deck < self.most))
        cut = np.flatnonzero(deck > self.least)
        # A land stands in the place of the best spell left out, or of the worst that is played.
        best_left = merits[added[is_spell[added]]].max(initial=-np.inf)
        worst = merits[cut[is_spell[cut]]].min(initial=np.inf)
        coming = np.where(is_spell, merits, max(best_left, worst))[added]
        going = np.where(is_spell, merits, min(best_left, worst))
        going = np.where(is_spell & ~self.castable(colours.main), -np.inf, going)[cut]
        rows, columns = np.nonzero((coming[:, None] > going - _NEAR) & (added[:, None] != cut))
        steps = np.eye(len(deck), dtype=np.int64)
        decks: Decks = deck + steps[added[rows]] - steps[cut[columns]]
        return decks

    def starts(self) -> Decks:
        """Each pair of colours, and the best few pairs with each splash."""
        plain = self._plain_decks
        by_merit = sorted(
            plain, key=lambda pair: -(plain[pair] * self.castable(pair)) @ self._merits
        )
        splashed = (self.splashes(pair, plain[pair]) for pair in by_merit[:_SPLASHED_PAIRS])
        # A pair that lacks a few spells can also make do with more lands.
        padded = filter(self.allows, map(self._padded, by_merit[:_SPLASHED_PAIRS]))
        return self._whole([*plain.values(), *chain.from_iterable(splashed), *padded])

    def _padded(self, pair: str) -> Deck:
        deck = np.maximum(self._plain_decks[pair] * self.castable(pair), self.least).tolist()
        self.add_lands(deck, pair)
        return np.array(deck)

    def pairs(self) -> Decks:
        return self._whole([*self._plain_decks.values()])

    @cached_property
    def _plain_decks(self) -> dict[str, Deck]:
        return {pair: self.deck_for(pair) for pair in PAIRS}

    def splashes(self, main: str, plain: Deck) -> list[Deck]:
        """Decks with a few spells that need one mana of a new colour, and beat the worst here."""
        worst = self._merits[(plain > 0) & ~self.is_land].min(initial=np.inf)
        if plain @ self.castable(main) < self.size - self._lands:
            worst = -np.inf
        decks = []
        for colour in (colour for colour in ANY_COLOUR if colour not in main):
            is_new = self.castable(main + colour) & ~self.castable(main) & (self._merits > worst)
            offered = [
                kind
                for kind in self._by_merit
                if is_new[kind] and self._symbols(kind, main + colour).count(colour) == 1
                for _ in range(self.most[kind])
            ]
            sizes = {min(size, len(offered)) for size in _SPLASH_SIZES} - {0}
            decks += [self.deck_for(main, colour, offered[:size]) for size in sorted(sizes)]
        return decks

    def deck_for(self, main: str, splash: str = "", splashed: Sequence[int] = ()) -> Deck:
        """The best spells of the main colours beside those splashed, and lands to suit."""
        first = np.maximum(self.least, np.bincount(splashed, minlength=len(self.cards)))
        room = self.size - max(self._lands, first @ self.is_land)
        room = int(room - first @ ~self.is_land)
        deck, most, castable = first.tolist(), self.most.tolist(), self.castable(main).tolist()
        with_splash = self.castable(main + splash).tolist()
        for kind in sorted(self._by_merit, key=lambda k: (not castable[k], not with_splash[k])):
            if room <= 0:
                break
            added = min(room, most[kind] - deck[kind])
            deck[kind], room = deck[kind] + added, room - added
        self.add_lands(deck, main + splash)
        for kind in [*self._by_merit, *range(len(deck))] * (sum(deck) < self.size):  # Few lands.
            deck[kind] += min(self.size - sum(deck), most[kind] - deck[kind])
        return np.array(deck)

    def add_lands(self, deck: list[int], colours: str) -> None:
        """One at a time, the land whose colours have the fewest sources for their symbols."""
        symbols = Counter(
            colour
            for kind, copies in enumerate(deck)
            for colour in (self._symbols(kind, colours) * copies if copies else ())
        )
        lands = {k: self._makes[k] & symbols.keys() for k in np.flatnonzero(self.is_land).tolist()}
        sources = {c: 0.5 + sum(deck[k] for k in lands if c in lands[k]) for c in symbols}
        # A fetch land is no source of a colour until there is a land of that colour to find.
        makers = {k: set() if self.cards[k].finds else made for k, made in lands.items()}
        lacking = symbols.keys() - {c for kind in lands if deck[kind] for c in makers[kind]}
        wants = {colour: count**_EVENNESS for colour, count in symbols.items()}

        def merit(kind: int) -> float:
            worth = sum(
                wants[c] / (0.5 if c in lacking else sources[c]) for c in sorted(lands[kind])
            )
            # A dual land that is there for one colour might as well be a basic one.
            return worth / (1 if len(lands[kind]) > 1 or len(self._makes[kind]) == 1 else 100)

        for _ in range(self.size - sum(deck)):
            if left := [kind for kind in lands if deck[kind] < self.most[kind]]:
                deck[choice := max(left, key=merit)] += 1
                lacking -= makers[choice]
                for colour in lands[choice]:
                    sources[colour] += 1

    def _symbols(self, kind: int, colours: str) -> list[str]:
        """Of its cheapest cost. A hybrid one goes to the first of `colours` that pays it."""
        symbols = [symbol for mode in self._modes[kind][:1] for symbol in mode if symbol]
        return [next((c for c in colours if c in each), min(each)) for each in symbols]

    def _colours_made(self, card: Behaviour) -> frozenset[str]:
        """For any spell, by itself or by the lands that it finds."""
        found = [land for land in self.cards if card.finds and card.finds.can_find(land)]
        made = [mana for source in [card, *found] for mana in source.choices]
        if card.instead and not (card.instead.only or card.instead.pay):
            return card.mana_colours
        return frozenset().union(*(unit for mana in made for unit in mana))

    def _whole(self, decks: list[Deck]) -> Decks:
        whole = [deck for deck in decks if deck.sum() == self.size]
        return np.unique(np.array(whole, np.int64).reshape(-1, len(self.cards)), axis=0)
