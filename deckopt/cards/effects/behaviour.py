"""The description of a card: its effects, and short keys for what it does for mana."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, ValidationError

from deckopt import files, limits
from deckopt.cards.card import BASIC_TYPES, COLOURS
from deckopt.cards.effects.conditions import fits, read_condition
from deckopt.cards.effects.reader import read_rules
from deckopt.cards.effects.short_keys import MOST_AT_ONCE, short_keys, summaries
from deckopt.cards.effects.symbols import Mana, read_costs, read_mana
from deckopt.cards.effects.vocabulary import Cost, Effect, Part, Side, Step, as_texts, checked_by
from deckopt.errors import InputError, blaming, suggest

FORMAT = 1  # Of description files.
_EXAMPLE = 'Write a table for each card: [cards."Eye of Ugin"], then makes = "{2}".'


def _check_made(text: str) -> None:
    if len(read_mana(text)) > MOST_AT_ONCE:
        raise ValueError(f"A source makes at most {MOST_AT_ONCE} mana.")


def _check_one_symbol(text: str) -> None:
    if len(read_mana(text)) != 1:
        raise ValueError('It must be one mana, such as "{1}" or "{W/B}".')


def _check_tapped(value: object) -> None:
    if isinstance(value, str) and value.startswith("unless "):
        read_condition(value.removeprefix("unless "))
    elif not isinstance(value, bool):
        raise ValueError('It must be true, false or like "unless Plains or Island".')


_Made = Annotated[str, checked_by(_check_made)]
_OneMana = Annotated[str, checked_by(_check_one_symbol)]
_Tapped = Annotated[Any, checked_by(_check_tapped)]


class Ability(Part):
    """Better mana than a source's usual, with a catch."""

    makes: _Made
    needs: Annotated[str, checked_by(read_condition)] | None = None
    only: str | None = None  # The spells that it may pay for.
    pay: _OneMana | None = None


class LandSearch(Part):
    """Takes lands from the library. A land that searches is sacrificed for what it finds."""

    lands: str
    play: int = Field(1, ge=0, le=3)
    hand: int = Field(0, ge=0, le=3)
    tapped: _Tapped = False
    pay: Cost | None = None  # The whole price, where casting the card does not search.

    def can_find(self, card: "Behaviour") -> bool:
        """In the library, a spell with a land on its back is no land."""
        return card.is_land and not card.cost and fits(self.lands, card.words)


class Behaviour(Side):
    """A card with neither a cost nor the type Land is a blank."""

    back: Side | None = None  # A second face that can be cast or played from the hand.
    text: str = ""  # Rules text, in place of `effects`.
    unread: list[str] = Field([])  # What its effects leave out.
    makes: Annotated[list[_Made], BeforeValidator(as_texts)] = Field([], max_length=6)
    tapped: _Tapped = None
    instead: Ability | None = None
    finds: LandSearch | None = None
    bounces: bool = False
    reflects: bool = False
    lands_make: _OneMana | None = None
    draws: int = Field(0, ge=0, le=7)
    turn: int | None = Field(None, ge=1, le=limits.TURNS)
    usual_cost: Annotated[list[Cost], BeforeValidator(as_texts)] = Field([], max_length=6)
    counted: bool | None = None  # Whether `on-curve` counts it. By default the deck decides.
    value: float | None = Field(None, ge=0, le=1000)
    partly: str = ""  # What the short keys leave out.

    @property
    def has_land_back(self) -> bool:
        return self.back is not None and "land" in _words(self.back.types)

    @cached_property
    def curve_faces(self) -> list[Side]:
        """For the curve, these count: both halves of a split card, and a land on the back."""
        front, back = (_words(side.types if side else "") for side in (self, self.back))
        is_split = all(words & {"instant", "sorcery", "room"} for words in (front, back))
        counts = self.has_land_back or (is_split and not back & {"adventure", "omen"})
        return [self, self.back] if self.back and counts else [self]

    @cached_property
    def printed_costs(self) -> list[str]:
        return [cost for face in self.curve_faces for cost in face.cost]

    @cached_property
    def costs(self) -> list[Mana]:
        """The modes of payment, cheapest first."""
        return list(read_costs(tuple(self.printed_costs)))

    @cached_property
    def words(self) -> frozenset[str]:
        """What a phrase can ask of it, in lower case."""
        written = "".join(self.printed_costs).upper() if self.colours is None else self.colours
        colours = [name.lower() for letter, name in COLOURS.items() if letter in written]
        shade = ["colorless", "monocolored", "multicolored"][min(len(colours), 2)]
        types = _words(" ".join(face.types for face in self.curve_faces))
        stays = ["permanent"] * (not _words(self.types) & {"instant", "sorcery"})
        return frozenset(["card", shade, *colours, *types, *stays])

    @cached_property
    def choices(self) -> list[Mana]:
        """The mana that it makes, one of which is chosen for good as it enters."""
        by_type = "/".join(mana for name, mana in BASIC_TYPES.items() if name.lower() in self.words)
        return [read_mana(text) for text in self.makes or [f"{{{by_type}}}"] * bool(by_type)]

    @cached_property
    def mana_colours(self) -> frozenset[str]:
        """All that it can make, at best."""
        made = [*self.choices, read_mana(self.instead.makes if self.instead else "")]
        return frozenset().union(*(unit for mana in made for unit in mana))

    @cached_property
    def is_land(self) -> bool:
        return "land" in self.words

    @property
    def is_source(self) -> bool:
        return bool(self.choices or self.instead or self.reflects or self.lands_make)

    @property
    def helps(self) -> bool:
        """Whether it is a spell that brings mana, lands or cards."""
        return not self.is_land and bool(self.is_source or self.finds or self.draws)

    @property
    def enters_tapped(self) -> bool | str:
        """A creature's mana waits a turn too, unless the description says otherwise."""
        is_creature = "creature" in self.words and not (self.is_land and self.cost)
        return is_creature if self.tapped is None else self.tapped

    def needs(self, colour: str) -> bool:
        """Whether it cannot be cast without that colour."""
        return bool(self.costs) and all(frozenset(colour) in cost for cost in self.costs)


KEYS = frozenset(Behaviour.model_fields)
SHORT_KEYS = frozenset(
    ["makes", "tapped", "instead", "finds", "bounces", "reflects", "lands_make", "draws"]
)
# What the table under each key is.
_PARTS: dict[str, type[Part]] = {
    "instead": Ability, "finds": LandSearch, "back": Side, "card": Side, "effects": Effect,
    "do": Step, "costs": Step,
}  # fmt: skip


def _words(types: str) -> set[str]:
    return set(re.findall(r"[\w'’-]+", types.casefold()))


def lands_for(colour: str, cards: Iterable[Behaviour], counts: Iterable[int]) -> int:
    """How many lands make a colour, or can find one that does."""
    lands = [(card, n) for card, n in zip(cards, counts, strict=False) if card.is_land and n]
    makers = [card for card, _ in lands if colour in card.mana_colours]
    return sum(
        count
        for card, count in lands
        if colour in card.mana_colours or (card.finds and any(map(card.finds.can_find, makers)))
    )


def check_keys(name: str, properties: Mapping[str, Any]) -> None:
    for key in sorted(properties.keys() - KEYS):
        raise InputError(f'Card "{name}": unknown key {key}. {suggest(key, sorted(KEYS))}')


def described(name: str, properties: Mapping[str, Any]) -> Behaviour:
    """The behaviour in a card's properties, which may hold other keys too.

    The short keys that it does not give are worked out from its effects.
    """
    given = {key: value for key, value in properties.items() if key in KEYS}
    if given.get("back") and not given.keys() & SHORT_KEYS:
        given.setdefault("effects", [])  # So the back's own effects count.
    card = _validated(name, given)
    if card.text:
        given |= _read_text(name, card, given)
        card = _validated(name, given)
    if "effects" not in given:
        return card
    checked = {key: getattr(card, key) for key in given}  # These are not taken apart again.
    whole = _validated(name, short_keys(summaries(card, card.back)) | checked)
    # Only the short keys that were given count as set.
    return Behaviour.model_construct(card.model_fields_set, **dict(whole))


def _read_text(name: str, card: Behaviour, given: Mapping[str, Any]) -> dict[str, Any]:
    side = {**given, "cost": "".join(card.cost[:1])}
    side = {key: value for key, value in side.items() if key in Side.model_fields}
    # Text that is copied from a web page has no-break spaces, which no message could show.
    text = "\n".join(" ".join(line.split()) for line in card.text.splitlines())
    read, unread = read_rules(name, side, text)
    if unread:
        raise InputError(
            f'Card "{name}", key text: "{unread[0]}" is not understood. Word it as cards do, '
            "leave it out, or state it under the key effects."
        )
    return {"effects": []} | {key: value for key, value in read.items() if key != "cost"}


def _validated(name: str, given: Mapping[str, Any]) -> Behaviour:
    try:
        return Behaviour.model_validate(given)
    except ValidationError as error:
        problem = error.errors()[0]
    # pydantic adds the names of types to the path, and counts from 0.
    path = [part for part in problem["loc"] if part not in ("int", "str")]
    keys = [part for part in path if isinstance(part, str)]
    place = "".join(
        f".{part}" if isinstance(part, str) else f"[{part + 1}]" * (before in _PARTS)
        for before, part in zip(["", *path], path, strict=False)
    )
    reason = problem["msg"].removeprefix("Value error, ").rstrip(".") + "."
    if problem["type"] == "extra_forbidden":
        known = [field.alias or key for key, field in _PARTS[keys[-2]].model_fields.items()]
        reason = f"No such key. {suggest(keys[-1], known)}"
    elif problem["type"] == "literal_error":
        allowed = re.findall(r"'([^']+)'", problem["msg"])
        reason = f'It cannot be "{problem["input"]}". {suggest(str(problem["input"]), allowed)}'
    elif problem["type"] == "model_type":
        reason = "It must be a table, in curly brackets."
    elif problem["type"] == "list_type":
        reason = "It must be a list, in square brackets."
    elif problem["type"] == "missing":
        reason = "It is missing."
    raise InputError(f'Card "{name}", key {place[1:]}: {reason}')


def read_descriptions(path: Path) -> dict[str, dict[str, Any]]:
    """A user's file of descriptions, which correct or complete what is read from rules text."""
    table = files.read_toml(path)
    with blaming(str(path)):
        return _described_cards(table)


def _described_cards(table: dict[str, Any]) -> dict[str, dict[str, Any]]:
    files.check_format(table, FORMAT)
    cards = table.get("cards")
    for key in sorted(table.keys() - {"format", "cards"}):
        raise InputError(f"Unknown key {key}. {suggest(key, ['format', 'cards'])} {_EXAMPLE}")
    if not isinstance(cards, dict) or not all(isinstance(card, dict) for card in cards.values()):
        raise InputError(f"It does not describe cards. {_EXAMPLE}")
    for name, properties in cards.items():
        check_keys(name, properties)
        _validated(name, properties)  # Its text is read later, once its types are known.
    return cards
