"""A decklist as a deck builder sees it: what its cards do, and what the rules let it become."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Self

from deckopt import limits
from deckopt.cards.card import BASIC_LANDS, Card, colour_name
from deckopt.cards.effects.behaviour import (
    KEYS,
    SHORT_KEYS,
    Behaviour,
    described,
    lands_for,
    read_descriptions,
)
from deckopt.cards.effects.fine_print import Played, as_played
from deckopt.cards.effects.reader import DeckTraits
from deckopt.cards.effects.rules_text import describe
from deckopt.cards.effects.short_keys import short_keys, summaries
from deckopt.cards.effects.usual_costs import UsualCosts, is_spell
from deckopt.cards.effects.utility_lands import is_utility_land
from deckopt.cards.legality import (
    CONSTRUCTED_SIZE,
    FORMATS,
    Format,
    chooses_colour,
    companion_allows,
    is_legal,
    least_size,
    likely_format,
    most_copies,
)
from deckopt.cards.load import ListSource, find_cards, is_file, load_decklist
from deckopt.cards.names import letters
from deckopt.errors import InputError, suggest

_LIMITED_SIZE = 40
_SPELLS_OF_EIGHTY = 44
_COMMANDER_SIZES = range(98, 101)


class RealDeck:
    def __init__(
        self,
        source: ListSource,
        cards_file: str | Path | None,
        describe_file: Path | None = None,
        format: Format | None = None,
    ) -> None:
        descriptions = read_descriptions(describe_file) if describe_file else {}
        self.list, self.format = load_decklist(source, cards_file), format
        self.counts = self.list.main
        self.notes = list(self.list.notes)
        self._cards_file = cards_file
        self._descriptions: dict[str, dict[str, Any]] = {}
        if self.size > limits.DECK_SIZE or len(self.counts) > limits.CARD_KINDS:
            raise InputError(
                f"{source if is_file(source) else 'The list'} has {self.size} cards of "
                f"{len(self.counts)} names. A deck may have at "
                f"most {limits.DECK_SIZE} cards of {limits.CARD_KINDS} names."
            )
        looks_singleton = self.size in _COMMANDER_SIZES and len(self.counts) > self.size / 2
        looks_singleton |= bool(self.list.commanders)
        self.is_singleton = format.is_singleton if format else looks_singleton
        self.is_limited = self.full_size < CONSTRUCTED_SIZE and not (self.is_singleton or format)
        self.colours = self._colours()
        tribes = self._tribes()
        self.tribe = "".join(tribes[:1])
        self._traits = DeckTraits(
            self.colours if self.is_singleton else frozenset(), self.tribe, tribes
        )
        self._played: dict[str, Played] = {}
        self._read: dict[str, dict[str, Any]] = {}
        if format and format.has_commander and not self.list.commanders:
            raise InputError(
                f"{format.title} needs a commander, and the list names none. "
                'Put it under a line "Commander".'
            )
        if self.is_singleton and not (self.list.commanders or format):
            self.notes.append("This looks like a Commander deck, but it names no commander.")
        if strays := [name for name in self.counts if self.is_off_colour(name)]:
            self.notes.append(f"These are outside the commander's colours: {'; '.join(strays)}.")
        for name, properties in descriptions.items():
            if self.known(name) in self._descriptions:
                raise InputError(f'{describe_file} describes "{name}" twice. Describe it once.')
            self._descriptions[self.known(name) or name] = properties
        if unused := [name for name in self._descriptions if name not in self.list.cards]:
            names = "; ".join(unused)
            self.notes.append(f"{describe_file} describes cards that the list lacks: {names}.")

    @property
    def size(self) -> int:
        return sum(self.counts.values())

    @property
    def land_count(self) -> int:
        return sum(count for name, count in self.counts.items() if self.is_land(name))

    def refuse_pool(self) -> None:
        """A pool has many single cards of many colours, and hardly a land."""
        is_varied = len(self.counts) > self.size / 2 and len(self.colours) > 3
        is_loose = self.size >= _LIMITED_SIZE - 2 and self.land_count < self.size / 5
        if is_varied and is_loose and not (self.is_singleton or self.format):
            raise InputError(
                f"This looks like a sealed pool or a draft: {self.size} cards of "
                f"{len(self.colours)} colours, of which {self.land_count} are lands. "
                "`deckopt build` makes a deck of it. If it is a deck, name its --format to `tune`."
            )

    @property
    def full_size(self) -> int:
        """Of the main deck once it has its lands, if the list has left room for them."""
        lacks_lands, leaders = self.land_count < self.size / 5, len(self.list.commanders)
        if not (self.format or lacks_lands):
            return self.size
        format = self.format or (FORMATS["commander"] if leaders else None)
        is_for_limited = self.size < _LIMITED_SIZE * 0.7 and len(self.counts) > self.size / 2
        if is_for_limited and not format:
            return _LIMITED_SIZE
        # Magic Online keeps a companion in the sideboard. It counts if the spells suit 80 cards.
        is_large = lacks_lands and not self.is_singleton and self.size >= _SPELLS_OF_EIGHTY
        companions = self.list.companion | (self.list.sideboard if is_large else {})
        return max(least_size(format, companions) - leaders, self.size)

    def with_counts(self, counts: Mapping[str, int], title: str = "") -> Self:
        """The same list with another main deck, of cards that have been looked up."""
        other = copy(self)
        other.counts = {name: count for name, count in counts.items() if count}
        other.list = replace(self.list, main=other.counts, title=title or self.list.title)
        other._descriptions, other._played = dict(self._descriptions), dict(self._played)
        other._forget_colours()
        return other

    def overrule(self, name: str, **properties: Any) -> None:
        """Add to the user's description of a card."""
        self._descriptions[name] = self._descriptions.get(name, {}) | properties
        self._played.pop(name, None)
        self._forget_colours()

    def card(self, name: str) -> Card:
        return self.list.cards[name]

    def known(self, name: str) -> str | None:
        """The full name of a card of the list, however it is spelt."""
        cards = self.list.cards
        if name in cards:
            return name
        spellings = {letters(face.name): full for full in cards for face in cards[full].faces}
        return (spellings | {letters(full): full for full in cards}).get(letters(name))

    def listed(self, name: str, option: str, among: Sequence[str] = ()) -> str:
        """The full name of a card of the list, or of one that was looked up.

        For a misspelt one it suggests a name from `among`, or else from the main deck.
        """
        known = self.known(name)
        if known is None:
            among = among or [*self.counts]
            fuller = [each for each in among if letters(name) in letters(each)]
            hint = f'Did you mean "{fuller[0]}"?' if len(fuller) == 1 else suggest(name, among)
            raise InputError(f'{option}: the list has no "{name}". {hint}')
        return known

    def look_up(self, names: Iterable[str]) -> list[str]:
        """The full names of any cards, which the list need not have."""
        names = list(names)
        new = [name for name in names if self.known(name) is None]
        found = dict(zip(new, find_cards(new, self._cards_file) if new else [], strict=True))
        self.list.cards.update({card.name: card for card in found.values()})
        for name in [name for name in self._descriptions if self.known(name)]:
            self._descriptions[self.known(name) or name] = self._descriptions.pop(name)
        return [self.known(name) or found[name].name for name in names]

    def know(self, cards: Iterable[Card]) -> None:
        """Make cards from elsewhere known by name. The list's own printings stay."""
        self.list.cards.update({card.name: card for card in cards} | self.list.cards)

    def properties(self, name: str, given: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """What was read from the card, under what the user says of it."""
        if name not in self._read:
            self._read[name] = describe(self.card(name), self._traits)
        read, stated = self._read[name], {**self._descriptions.get(name, {}), **(given or {})}
        outdated = {"partly"} if stated.keys() & KEYS - {"turn", "value", "counted"} else set()
        if stated.keys() & {"effects", "text"}:
            outdated |= {"effects", "unread"}
        elif stated.keys() & SHORT_KEYS:  # Then every model plays it by those, so that they agree.
            card = described(name, read)
            read = read | short_keys(summaries(card, card.back))
            outdated |= {"effects", "unread"}
        if "cost" in stated:  # The user has allowed for any discount.
            stated.setdefault("usual_cost", stated["cost"])
        if "text" in stated:
            outdated.add("keywords")
        if "types" in stated or ("cost" in stated and "cost" in read.get("back", {})):
            outdated.add("back")
        return {key: value for key, value in read.items() if key not in outdated} | stated

    def behaviour(self, name: str) -> Behaviour:
        return described(name, self.properties(name))

    def played(self, name: str) -> Played:
        if name not in self._played:
            self._played[name] = as_played(self.behaviour(name))
        return self._played[name]

    def is_land(self, name: str) -> bool:
        return self.card(name).is_land

    def costs_life(self, name: str) -> bool:
        return self._says(name, r"[Pp]ay \d life|damage to you")

    def smooths_draws(self, name: str) -> bool:
        return self._says(name, r"(?i)scry|surveil|cycling")

    def is_utility_land(self, name: str) -> bool:
        """Also a Gate or a Desert if a card asks for such, and a land of a side colour."""
        if any(lands_for(colour, [self.behaviour(name)], [1]) for colour in self._side_colours):
            return True
        rare_types = set(self.card(name).faces[0].type_line.partition("—")[2].split())
        texts = " ".join(self.card(other).faces[0].oracle_text or "" for other in self.counts)
        is_asked_for = any(kind in texts for kind in rare_types - BASIC_LANDS.keys())
        return is_asked_for or is_utility_land(self.card(name), self._traits)

    def basics(self) -> list[str]:
        """One basic land for each colour of the spells: the list's commonest, snow or not."""
        wanted = (
            self.spell_colours & {*self.colours, "C"}
            if self.list.commanders
            else self.spell_colours
        )
        texts = (
            f"{face.oracle_text} {face.mana_cost}"
            for n in self.counts
            for face in self.card(n).faces
        )
        wanted = wanted - self.missing_colours or self.land_colours - {"C"} or {"C"}
        snow = any(name.startswith("Snow-Covered") for name in self.counts)
        snow |= not self.land_count and any(re.search(r"\bsnow\b|\{S\}", text) for text in texts)
        chosen: dict[str, tuple[tuple[int, bool], str]] = {}
        for name, card in BASIC_LANDS.items():
            merit = self.counts.get(name, 0), name.startswith("Snow") == snow
            for colour in card.produced_mana & wanted:
                chosen[colour] = max(chosen.get(colour, (merit, name)), (merit, name))
        return self.look_up(name for _, name in chosen.values())

    def copy_limit(self, name: str) -> int:
        """The most copies that the rules allow in the main deck. The list's own always stand."""
        return max(self.legal_copies(name), self.counts.get(name, 0))

    def legal_copies(self, name: str) -> int:
        card = self.card(name)
        if self.is_limited:
            return limits.DECK_SIZE
        limit = most_copies(card, self.format or self.likely_format, self.is_singleton)
        limit -= self.list.sideboard.get(name, 0) * (not self.is_singleton)
        for companion in self.list.companion:
            deck = list(map(self.card, self.list.played))
            limit = min(limit, companion_allows(companion, card, deck))
        is_outside = name in self.list.commanders or (
            self.is_singleton and name in self.list.companion
        )
        is_barred = is_outside or (self.format and not is_legal(card, self.format))
        return 0 if is_barred else max(limit, 0)

    @cached_property
    def likely_format(self) -> Format | None:
        cards = map(self.card, self.list.played | self.list.sideboard)
        return None if self.is_limited else likely_format(cards, self.is_singleton)

    def is_off_colour(self, name: str) -> bool:
        return bool(self.list.commanders) and not self.card(name).colour_identity <= self.colours

    def check_colours(self, name: str) -> None:
        identity = self.card(name).colour_identity
        if name not in self.counts and self.is_off_colour(name):
            raise InputError(
                f'"{name}" is {colour_name(identity)}, which is outside the commander\'s colours '
                f"({colour_name(self.colours)}). Leave it out."
            )

    @cached_property
    def spell_colours(self) -> set[str]:
        """Those that the deck means to pay for. A hybrid symbol adds none that another covers."""
        names = self.list.played | self.list.companion
        cards = list(map(self.played, names))
        costs = UsualCosts(cards, list(names.values()))
        castings = [costs.of(card) for card in cards if is_spell(card)]
        counted = [each for each in castings if not each.uncounted] or castings
        symbols = {symbol for each in counted for symbol in each.modes[0] if symbol}
        sure = {colour for symbol in symbols if len(symbol) == 1 for colour in symbol}
        lands = (self.played(name).mana_colours for name in self.counts if self.is_land(name))
        at_hand = sure.union(*lands)
        return sure.union(*(symbol & at_hand or symbol for symbol in symbols))

    @property
    def land_colours(self) -> set[str]:
        lands = (self.played(name) for name in self.counts if self.played(name).is_land)
        return {colour for land in lands for colour in land.mana_colours}

    @property
    def missing_colours(self) -> set[str]:
        """Those that no land of a whole list makes. The user may mean it, so none is added."""
        is_whole = self.land_count > 0 and self.full_size == self.size
        return self.spell_colours - self.land_colours if is_whole else set()

    @cached_property
    def _side_colours(self) -> set[str]:
        """The colours that only abilities, the sideboard or spells that are not counted ask for."""
        spare = {} if self.is_limited or self.is_singleton else self.list.sideboard
        cards = map(self.card, self.list.played | self.list.companion | spare)
        used = {colour for card in cards if not card.is_land for colour in card.colour_identity}
        return used - self.spell_colours

    def _forget_colours(self) -> None:
        for cached in ("spell_colours", "_side_colours"):
            vars(self).pop(cached, None)

    def _colours(self) -> frozenset[str]:
        """The commanders' colours. One that chooses its own takes what the deck plays most."""
        leaders = [self.card(name) for name in self.list.commanders or self.counts]
        colours = frozenset().union(*(card.colour_identity for card in leaders))
        others = (sorted(self.card(name).colour_identity - colours) for name in self.counts)
        chosen = Counter(chain(*others)).most_common(sum(map(chooses_colour, leaders)))
        return colours | {colour for colour, _ in chosen}

    def _says(self, name: str, pattern: str) -> bool:
        return any(re.search(pattern, face.oracle_text or "") for face in self.card(name).faces)

    def _tribes(self) -> tuple[str, ...]:
        """The creature types, commonest first."""
        tribes: Counter[str] = Counter()
        for name, count in (self.counts | self.list.commanders).items():
            front = self.card(name).faces[0]
            if "Creature" in front.types:
                tribes.update(front.type_line.partition("—")[2].split() * count)
        return tuple(tribe for tribe, _ in tribes.most_common())
