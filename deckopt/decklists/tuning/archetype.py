"""What kind of deck a list of spells is, as far as that decides which lands it plays."""

import re
from collections.abc import Callable, Iterable

from deckopt.cards.card import Card
from deckopt.cards.legality import CONSTRUCTED_SIZE
from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.tuning.land_pool import is_quick_fetch

PLAYSET = 4
MAIN_COLOUR = 0.35  # Of the spells, for a colour to be no splash.
_COLOURED_LANDS = 6  # That any coloured deck needs. One more for each further colour,
_FOR_A_ONE_DROP = 0.37  # and this for each coloured one-drop.


class Archetype:
    """Each figure is a number of spells, scaled to a deck of 60."""

    def __init__(self, real: RealDeck, lands: int, pool: Iterable[str]) -> None:
        """`pool` has the lands that it could play."""
        offered = list(map(real.played, pool))
        self.has_fetch_lands = sum(map(is_quick_fetch, offered)) > 2
        self.has_quick_duals = any(
            len(land.mana_colours & real.spell_colours) > 1 and land.enters_tapped is not True
            for land in offered
        )
        self._real, self.lands = real, lands
        self._spells = {name: n for name, n in real.list.played.items() if not real.is_land(name)}
        self._size = sum(self._spells.values()) + lands
        self.colour_count = len(real.spell_colours - {"C"})
        self.is_singleton = real.is_singleton
        self.spells = self.count(lambda card: True)
        self.coloured = self.count(symbols)
        self.one_drops = self.count(lambda card: card.mana_value == symbols(card) == 1)
        self.artifacts = self.count(lambda card: "Artifact" in card.types)
        self.cheap_creatures = self.count(
            lambda card: "Creature" in card.types and card.mana_value <= 3
        )
        self.mana_creatures = self.saying(r"^.*Creature(?s:.*): Add ")
        self.rituals = self.saying(r"^(Instant|Sorcery)(?s:.*)Add ")
        self.fast_mana = self.rituals + self.count(_is_mox)
        self.mostly_generic = self.count(_is_mostly_generic)
        self.filters = self.saying(r"^Artifact\n(?s:.*)\{\d\}[^:]*: Add one mana of any color")
        self.tribe = self.count(lambda card: real.tribe in card.faces[0].type_line.split())
        singles = (real.card(name) for name, copies in self._spells.items() if copies == 1)
        self.trinkets = sum("Artifact" in card.types and card.mana_value <= 1 for card in singles)
        self.giants = self.count(_is_giant)
        self.land_tutors = self.saying("for a land card")

    def count(self, test: Callable[[Card], object]) -> int:
        copies = sum(n for name, n in self._spells.items() if test(self._real.card(name)))
        return round(copies * CONSTRUCTED_SIZE / self._size)

    def saying(self, pattern: str) -> int:
        """Those whose type line and rules text fit, without reminders and what tokens say."""
        return self.count(lambda card: re.search(pattern, _own_words(card)))

    def is_main(self, colour: str) -> bool:
        return self._of_colour(colour) >= MAIN_COLOUR * self.spells

    @property
    def first_colour(self) -> str:
        return max(sorted(self._real.spell_colours), key=self._of_colour, default="C")

    def _of_colour(self, colour: str) -> int:
        return self.count(lambda card: colour in card.colours)

    @property
    def is_tron(self) -> bool:
        """It looks for lands, and has filters to colour their mana or big spells to spend it on."""
        maps = self.saying(r"^Artifact\n.*for a land card")
        big = self.count(lambda card: _generic(card) >= 5 or "{X}{C}" in card.faces[0].mana_cost)
        is_hungry = self.filters >= PLAYSET or (maps >= 2 and big >= PLAYSET)
        return self.land_tutors >= 3 and is_hungry and not self.is_singleton

    @property
    def is_control(self) -> bool:
        """It has little to do early, and lands enough to use all its mana on turns 4 to 7."""
        has_lands = self.lands * CONSTRUCTED_SIZE / self._size >= 24
        early = self.count(lambda c: c.mana_value == 1 and not {"Instant", "Creature"} & c.types)
        return has_lands and self.cheap_creatures + early < 2 * PLAYSET and not self.is_singleton

    @property
    def is_turbo(self) -> bool:
        """A Commander deck that means to win in the first turns."""
        return self.is_singleton and self.fast_mana >= PLAYSET

    @property
    def is_combo(self) -> bool:
        revivers = self.saying("creature card from (a|your) graveyard (on)?to the battlefield")
        cheats = max(min(revivers, self.giants), self.saying(r"Dredge [4-9]"))
        return self.fast_mana > PLAYSET + 1 or cheats >= PLAYSET

    @property
    def spare_lands(self) -> int:
        """Those that need make no colour."""
        needed = _COLOURED_LANDS + self.colour_count - 1 + _FOR_A_ONE_DROP * self.one_drops
        if self.is_tron:
            needed = 3 if self.filters >= PLAYSET else _COLOURED_LANDS - 1
        return self.lands - round(needed * min(3 * self.coloured / max(self.spells, 1), 1))


def full_text(card: Card) -> str:
    return f"{card.faces[0].type_line}\n{card.faces[0].oracle_text or ''}"


def symbols(card: Card) -> int:
    """The coloured ones."""
    return len(re.findall(r"\{[WUBRG](?:/[WUBRG])?\}", card.faces[0].mana_cost))


def _own_words(card: Card) -> str:
    return re.sub(r'\(.*?\)|".*?"', "", full_text(card))


def _generic(card: Card) -> int:
    cost = card.faces[0].mana_cost
    return sum(map(int, re.findall(r"\{(\d+)\}", cost))) + 2 * cost.count("X") + cost.count("C")


def _is_mox(card: Card) -> bool:
    """Or anything else that makes more mana at once than it costs, as Sol Ring does."""
    text = _own_words(card)
    made = re.search(r"Add (?:((?:\{.\})+)|\w+ mana)", text)
    is_cheap = made and card.mana_value < (made[1] or "{").count("{") and "Artifact" in card.types
    return bool(is_cheap) or "from your hand: Add" in text


def _is_mostly_generic(card: Card) -> bool:
    """So that a land of two colourless mana brings it out a turn early."""
    return _generic(card) >= 2 and card.mana_value <= 4 and symbols(card) <= 1


def _is_giant(card: Card) -> bool:
    """A permanent that is meant to be cheated into play, since nothing lowers its cost."""
    is_permanent = not {"Instant", "Sorcery"} & card.types
    is_lowered = re.search("Delve|Affinity|Improvise|less to cast|cycling", _own_words(card))
    return is_permanent and card.mana_value >= 7 and not is_lowered
