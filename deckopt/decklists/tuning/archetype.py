"""What kind of deck a list of spells is, as far as that decides which lands it plays."""

import re
from collections.abc import Callable, Iterable

from deckopt.cards.card import Card
from deckopt.cards.legality import CONSTRUCTED_SIZE
from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.tuning.land_pool import asked_types, is_quick_fetch, is_typed_dual

PLAYSET = 4
MAIN_COLOUR = 0.35  # Of the spells, for a colour to be no splash.
_COLOURED_LANDS = 6  # That any coloured deck needs. One more for each further colour,
_FOR_A_ONE_DROP = 0.37  # and this for each coloured one-drop,
_WITH_FETCHES = 14  # up to about this, if fetch lands give every colour.
FILTER = r"^Artifact\n(?s:.*)\{\d\}[^:]*: Add one mana of any color"


class Archetype:
    """Each figure is a number of spells, scaled to a deck of 60."""

    def __init__(self, real: RealDeck, lands: int, pool: Iterable[str]) -> None:
        """`pool` has the lands that it could play."""
        offered = list(map(real.played, pool))
        colours = real.spell_colours - {"C"}
        self.has_fetch_lands = any(map(is_quick_fetch, offered))
        duals = [land for land in offered if len(land.mana_colours & colours) > 1]
        self.has_quick_duals = any(land.enters_tapped is not True for land in duals)
        self.has_true_duals = any(is_typed_dual(land) and not land.entering_life for land in duals)
        self._real, self.lands = real, lands
        self._spells = {name: n for name, n in real.list.played.items() if not real.is_land(name)}
        self._size = sum(self._spells.values()) + lands
        self.colour_count = len(colours)
        self.is_singleton = real.is_singleton
        self.spells = self.count(lambda card: True)
        self.coloured = self.count(symbols)
        self.one_drops = self.count(lambda card: card.mana_value == symbols(card) == 1)
        self.artifacts = self.count(lambda card: "Artifact" in card.types)
        self.cheap_creatures = self.count(
            lambda card: "Creature" in card.types and card.mana_value <= 3
        )
        self.mana_creatures = self.saying(r"^.*Creature(?s:.*)(?<!your hand): Add ")
        self.rituals = self.saying(r"^(Instant|Sorcery)(?s:.*)Add ")
        self.fast_mana = self.rituals + self.count(_is_mox)
        self.mostly_generic = self.count(_is_mostly_generic)
        self.filters = self.saying(FILTER)
        self.tribe = self.count(self.is_of_tribe)
        # Single cheap artifacts, such as Urza's Saga finds.
        singles = (real.card(name) for name, copies in self._spells.items() if copies == 1)
        self.trinkets = sum("Artifact" in card.types and card.mana_value <= 1 for card in singles)
        self.giants = self.count(_is_giant)
        self.land_tutors = self.saying("for a land card")
        self._land_backs = sum(n for name, n in self._spells.items() if real.played(name).is_land)
        self.land_drops = round((lands + self._land_backs) * CONSTRUCTED_SIZE / self._size)

    def count(self, test: Callable[[Card], object]) -> int:
        copies = sum(n for name, n in self._spells.items() if test(self._real.card(name)))
        return round(copies * CONSTRUCTED_SIZE / self._size)

    def saying(self, pattern: str) -> int:
        """Those whose type line and rules text fit, without reminders and what tokens say."""
        return self.count(lambda card: re.search(pattern, own_words(card)))

    def is_of_tribe(self, card: Card) -> bool:
        return self._real.tribe in card.faces[0].type_line.split()

    def is_main(self, colour: str, share: float = MAIN_COLOUR) -> bool:
        return self._of_colour(colour) >= share * self.spells

    @property
    def first_colour(self) -> str:
        return max(sorted(self._real.spell_colours), key=self._of_colour, default="C")

    def _of_colour(self, colour: str) -> int:
        return self.count(lambda card: colour in card.colours)

    @property
    def needs_its_colour(self) -> bool:
        """From every land, for its one-drops or for a spell such as Necrodominance."""
        symbol = f"{{{self.first_colour}}}"
        ones = self.count(lambda card: card.faces[0].mana_cost == symbol)
        threes = self.count(lambda card: card.faces[0].mana_cost == 3 * symbol)
        is_lean = ones >= 4 * PLAYSET and self.lands <= 19 and not self.has_true_duals
        return is_lean or threes >= PLAYSET or self._has_five_symbols

    @property
    def _has_five_symbols(self) -> bool:
        """Of one colour in one cost, as Doomsday Excruciator has."""
        return self.count(lambda card: symbols(card) >= 5 and len(card.colours) == 1) >= 2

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
    def is_tempo(self) -> bool:
        """It protects a cheap threat with Daze."""
        return self.saying(r"rather than pay(?s:.*)Counter target spell unless") >= 3

    @property
    def is_burn(self) -> bool:
        face = "damage to (any target|target player|target opponent|each opponent)"
        return self.saying(rf"^(Instant|Sorcery)(?s:.*){face}") >= 3 * PLAYSET and self.lands <= 20

    @property
    def is_ponza(self) -> bool:
        """An opponent whose lands and creatures are swapped for basics soon has none to find."""
        swaps = self.saying(r"may search (their|his or her) library for a basic land")
        enough = 7 if self.cheap_creatures < 3 * PLAYSET else 10
        return swaps >= enough and self.colour_count <= 2 + (swaps >= 3 * PLAYSET)

    @property
    def is_wildfire(self) -> bool:
        """Cleansing Wildfire on an indestructible land of its own ramps and draws."""
        swaps = self.saying(r"Destroy target land\. Its controller may search(?s:.*)Draw a card")
        return swaps >= 3 and not self.is_ponza

    @property
    def is_gates(self) -> bool:
        """Where every dual enters tapped anyway, Gates give small creatures a free late game."""
        is_suited = self.cheap_creatures >= 2 * PLAYSET and self.lands >= 21
        has_sacred_cats = self.saying("Lifelink\nEmbalm") >= PLAYSET
        is_suited |= has_sacred_cats and self.lands >= 20 and self.cheap_creatures < 20
        is_suited &= self.colour_count >= 2 and not self.has_quick_duals
        return is_suited and not self.is_wildfire and "artifact" not in asked_types(self._real)

    @property
    def is_pauper(self) -> bool:
        return bool(self._real.format and self._real.format.name == "pauper")

    @property
    def finds_basics(self) -> bool:
        return self.saying(r"your library for [^.]*basic land|the initiative") >= PLAYSET

    @property
    def has_back_to_basics(self) -> bool:
        return self.saying("Nonbasic lands don't untap") > 0

    @property
    def is_affinity(self) -> bool:
        """It empties its hand of artifacts in the first turns."""
        return self.artifacts >= self.spells / 2 and self.fast_mana >= PLAYSET

    @property
    def spends_life(self) -> bool:
        """On cards, as with Necrodominance or Spoils of the Vault."""
        return self.saying("[Pp]ay any amount of life, then|lose 1 life for each") >= 6

    @property
    def has_amulet(self) -> bool:
        return self.saying("enters (the battlefield )?tapped.*, untap it") >= 3

    @property
    def has_blood_moon(self) -> bool:
        cards = map(self._real.card, [*self._spells, *self._real.list.sideboard])
        return any("Nonbasic lands are Mountains" in full_text(card) for card in cards)

    @property
    def has_untappers(self) -> bool:
        untappers = self.saying(r"[Uu]ntap (up to two (target )?lands|target permanent)")
        return untappers >= PLAYSET and self.lands >= 18

    @property
    def has_valakut(self) -> bool:
        """It has Scapeshift, or plays further lands that are all Mountains."""
        dryads = self.saying("an additional land(?s:.*)every basic")
        drops = self.saying("an additional land") * (dryads > 0)
        return max(drops, dryads + self.saying("Sacrifice any number of lands")) >= PLAYSET

    @property
    def returns_all_lands(self) -> bool:
        """As Lumra does, which makes a spell of each land that can be sacrificed."""
        return self.saying("[Rr]eturn all land cards from your graveyard") >= PLAYSET

    @property
    def spare_lands(self) -> int:
        """How many of its lands can do without making a colour."""
        if self._has_five_symbols and self.colour_count > 1:
            return 0
        needed = _COLOURED_LANDS + self.colour_count - 1 + _FOR_A_ONE_DROP * self.one_drops
        if self.has_true_duals and self.has_fetch_lands:
            is_greedy = self.colour_count > 2 or self.mana_creatures >= PLAYSET
            needed = min(needed, _WITH_FETCHES + is_greedy - self.is_tempo)
        if self.is_tron:
            needed = 3 if self.filters >= PLAYSET else 7 if self.coloured > 14 else 5
        needed *= min(3 * self.coloured / max(self.spells, 1), 1)
        return self.lands - max(round(needed) - self._land_backs // 2, 0)


def full_text(card: Card) -> str:
    return f"{card.faces[0].type_line}\n{card.faces[0].oracle_text or ''}"


def symbols(card: Card) -> int:
    """The coloured ones."""
    return len(re.findall(r"\{[WUBRG](?:/[WUBRG])?\}", card.faces[0].mana_cost))


def own_words(card: Card) -> str:
    return re.sub(r'\(.*?\)|".*?"', "", full_text(card))


def _generic(card: Card) -> int:
    cost = card.faces[0].mana_cost
    return sum(map(int, re.findall(r"\{(\d+)\}", cost))) + 2 * cost.count("X") + cost.count("C")


def _is_mox(card: Card) -> bool:
    """Or anything else that makes more mana at once than it costs, as Sol Ring does."""
    text = own_words(card)
    made = re.search(r"Add (?:((?:\{.\})+)|\w+ mana)", text)
    is_cheap = made and card.mana_value < (made[1] or "{").count("{") and "Artifact" in card.types
    return bool(is_cheap) or "from your hand: Add" in text


def _is_mostly_generic(card: Card) -> bool:
    """So that a land of two colourless mana brings it out a turn early."""
    return _generic(card) >= 2 and card.mana_value <= 4 and symbols(card) <= 1


def _is_giant(card: Card) -> bool:
    """A permanent that is meant to be cheated into play, since nothing lowers its cost."""
    is_permanent = not {"Instant", "Sorcery"} & card.types
    is_lowered = re.search("Delve|Affinity|Improvise|less to cast|cycling", own_words(card))
    return is_permanent and card.mana_value >= 7 and not is_lowered
