"""Applies every rule of thumb to a deck, for as long as it has room."""

import re
from collections.abc import Callable, Sequence

from deckopt.cards.card import Card
from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.tuning.archetype import Archetype, full_text
from deckopt.decklists.tuning.staples.abilities import ABILITIES
from deckopt.decklists.tuning.staples.better_basics import better_basics
from deckopt.decklists.tuning.staples.big_mana import BIG_MANA, MORE_BIG_MANA
from deckopt.decklists.tuning.staples.fixing import FIXING_LANDS, basics_needed
from deckopt.decklists.tuning.staples.further_colours import for_further_colours
from deckopt.decklists.tuning.staples.staple import Chosen, Staple

_TWO_BASICS = 0.25  # Of the spells, for a colour to get them where basics are searched for.
# They take the place of coloured lands, in this order of claim.
_UTILITY_LANDS = BIG_MANA | ABILITIES | MORE_BIG_MANA


def choose_staples(
    real: RealDeck,
    legal: Sequence[Card],
    worth_trying: Callable[[frozenset[str]], list[str]],
    lands: int,
    most: Callable[[str], int],
) -> list[Chosen]:
    """`worth_trying` names the likely lands for some colours, and `most` how many can be had."""
    colours = frozenset(real.spell_colours)
    pool = [*worth_trying(colours), *real.basics()]
    deck = Archetype(real, lands, pool)
    rules = _Rules(real, deck, legal, most)

    chosen = rules.utility_lands()
    taken, left = {each.names[0] for each in chosen}, lands - sum(each.copies for each in chosen)
    others = [card for card in rules.on_colour if card.name not in taken]
    chosen += better_basics(real, others, deck, left, most)
    chosen += rules.fixing_lands(pool, left) + rules.basics()

    def lands_with(colour: str) -> list[str]:
        names = [*worth_trying(colours | {colour}), *(n for each in chosen for n in each.names)]
        return list(filter(most, names))

    return chosen + for_further_colours(real, deck, lands_with, most)


class _Rules:
    """The tables of staples, as they apply to one deck."""

    def __init__(
        self, real: RealDeck, deck: Archetype, legal: Sequence[Card], most: Callable[[str], int]
    ) -> None:
        self._real, self._deck, self._most = real, deck, most
        cards = [*legal, *map(real.card, real.basics())]
        cards.sort(key=lambda card: (-(card.price or 0), card.name))
        real.know(cards)
        self._offered = [card for card in cards if most(card.name)]
        self.on_colour = [c for c in self._offered if c.colour_identity <= real.spell_colours]

    def utility_lands(self) -> list[Chosen]:
        """Colourless ones take the lands that the deck can spare, others about half of the rest."""
        deck, chosen, used = self._deck, list[Chosen](), set[str]()
        left, spare = deck.lands, min(deck.spare_lands, deck.lands - basics_needed(deck))
        for key, staple in _UTILITY_LANDS.items():
            if staple.beside and staple.beside not in used:
                continue
            names = [n for n in self._matches(staple) if all([n] != c.names for c in chosen)]
            is_colourless = not all(map(self._is_a_source, names))
            room = spare if is_colourless else min(left // 2 + 1, left)
            wanted = min(int(staple.copies(deck)), min(room, 1) if deck.is_singleton else room)
            if staple.is_set and min(wanted, sum(map(self._most, names))) < staple.copies(deck):
                continue
            for name in names:
                if (copies := min(wanted, self._most(name), staple.each)) > 0:
                    chosen.append(Chosen([name], copies, staple.purpose))
                    used.add(key)
                    wanted, left = wanted - copies, left - copies
                    spare = min(spare - copies * is_colourless, left)
        return chosen

    def fixing_lands(self, pool: Sequence[str], left: int) -> list[Chosen]:
        """No kind takes more than nine in ten of the lands that are `left`."""
        chosen = []
        for kind, staple in FIXING_LANDS.items():
            names = [n for n in self._matches(staple) if n in pool or self._makes_a_colour(n)]
            at_hand = sum(map(self._most, names))
            if copies := min(staple.copies(self._deck), at_hand, left - left // 10):
                chosen.append(Chosen(names, copies, staple.purpose, kind))
        return chosen

    def basics(self) -> list[Chosen]:
        """Two of each main colour, so that those that are searched for are not all of one."""
        real, deck = self._real, self._deck
        return [
            Chosen([name], 2, "those too", name)
            for name in (real.basics() if basics_needed(deck) else ())
            if all(deck.is_main(colour, _TWO_BASICS) for colour in real.played(name).mana_colours)
        ]

    def _matches(self, staple: Staple) -> list[str]:
        if not staple.copies(self._deck):
            return []
        is_any = staple.any_colour and not self._deck.is_singleton
        cards = self._offered if is_any else self.on_colour
        return [card.name for card in cards if re.search(staple.text, full_text(card))]

    def _is_a_source(self, name: str) -> bool:
        """As good as a basic for the deck's colours."""
        land, deck = self._real.played(name), self._deck
        made = {colour for mana in land.choices for unit in mana for colour in unit}
        needed = {deck.first_colour} if deck.has_fetch_lands else self._real.spell_colours
        return bool(made & needed - {"C"}) and not land.partly

    def _makes_a_colour(self, name: str) -> bool:
        """It can make a colour of the deck, if only on a condition."""
        land = self._real.played(name)
        return bool(land.mana_colours & self._real.spell_colours - {"C"}) and not land.partly
