"""The facts about one card, and how to take them from a Scryfall object."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

COLOURS = {"W": "White", "U": "Blue", "B": "Black", "R": "Red", "G": "Green"}
BASIC_TYPES = {"Plains": "W", "Island": "U", "Swamp": "B", "Mountain": "R", "Forest": "G"}
LAND_TYPES = {name.lower(): colour for name, colour in BASIC_TYPES.items()}  # As in phrases.
_SUPERTYPES = {"Basic", "Elite", "Host", "Legendary", "Ongoing", "Snow", "World"}
FIGURES = ("power", "toughness", "loyalty")
_NOT_CARDS = {"token", "double_faced_token", "emblem", "art_series"}
_STATUSES = {status: status for status in ("legal", "restricted", "banned")}  # One copy of each.


@dataclass(frozen=True)
class Face:
    name: str
    mana_cost: str  # As printed, such as "{1}{W}"; empty if it has none.
    type_line: str
    oracle_text: str | None  # None where the data has no text, which is not the same as "".
    colours: frozenset[str]  # Letters of WUBRG.
    # As printed, such as "2" or "1+*". None where the card, or the data, has none.
    power: str | None = None
    toughness: str | None = None
    loyalty: str | None = None

    @property
    def types(self) -> frozenset[str]:
        """The card types, without supertypes and subtypes."""
        words = re.findall(r"\w+", re.split(r"—| - ", self.type_line)[0].title())
        return frozenset("Kindred" if word == "Tribal" else word for word in words) - _SUPERTYPES


@dataclass(frozen=True)
class Card:
    name: str  # The full name, such as "Fire // Ice".
    layout: str
    faces: tuple[Face, ...]  # Never empty; the front comes first.
    mana_value: float
    colour_identity: frozenset[str]
    produced_mana: frozenset[str]  # Letters of WUBRGC. Only a hint.
    price: float | None  # In US dollars.
    # "legal", "restricted" or "banned" by format; one that is absent does not have the card.
    # None where the data does not say, which is not the same as legal nowhere.
    legalities: Mapping[str, str] | None = field(default=None, hash=False)

    @property
    def front(self) -> tuple[Face, ...]:
        """What shows on the front: one face, or every half of a split card."""
        return self.faces if self.layout in ("split", "aftermath") else self.faces[:1]

    @property
    def types(self) -> frozenset[str]:
        return frozenset().union(*(face.types for face in self.front))

    @property
    def colours(self) -> frozenset[str]:
        return frozenset().union(*(face.colours for face in self.front))

    @property
    def is_land(self) -> bool:
        """Whether the front is a land."""
        return "Land" in self.types

    @property
    def is_unofficial(self) -> bool:
        """Whether no format has it. Some such cards have the name of a real one."""
        return self.legalities == {}


def colour_name(colours: frozenset[str]) -> str:
    """Such as "Blue-Red" or "Colourless"."""
    return "-".join(name for letter, name in COLOURS.items() if letter in colours) or "Colourless"


def type_name(types: frozenset[str]) -> str:
    """In the order that cards print them: "Kindred Instant", "Enchantment Creature"."""
    ordered = sorted(types, key=lambda kind: (kind != "Kindred", kind == "Creature", kind))
    return " ".join(ordered) or "No type"


def is_playable(data: Mapping[str, Any]) -> bool:
    """False for tokens, emblems and art cards, which share names with real cards."""
    first_word = str(data.get("type_line")).partition(" ")[0]
    return data.get("layout") not in _NOT_CARDS and first_word not in ("Token", "Emblem", "Card")


def is_playtest(data: Mapping[str, Any]) -> bool:
    marked = "playtest" in str(data.get("promo_types"))
    return marked or data.get("set") in ("cmb1", "cmb2", "unk")


def legalities_of(data: Mapping[str, Any]) -> dict[str, str] | None:
    """As `Card` keeps them, from Scryfall's "not_legal" or MTGJSON's "Not Legal" alike."""
    if not isinstance(given := data.get("legalities"), Mapping):
        return {} if is_playtest(data) or data.get("set_type") == "funny" else None
    statuses = ((name, _STATUSES.get(str(status).lower())) for name, status in given.items())
    return {name: status for name, status in statuses if status}


def from_scryfall(data: Mapping[str, Any]) -> Card:
    """Raises KeyError, TypeError, ValueError or AttributeError if `data` is not a card."""
    layout = str(data.get("layout") or "normal")
    parts = data.get("card_faces") or [data]
    name = _text(data["name"])
    if layout == "reversible_card":  # The same card, printed on both sides.
        parts = list({part["name"]: part for part in parts}.values())
        name = " // ".join(part["name"] for part in parts)
    faces = tuple(_face(part, data) for part in parts)
    identity = data.get("color_identity")
    value = data.get("cmc", parts[0].get("cmc"))
    if value is None:
        counted = faces if layout == "split" else faces[:1]
        value = sum(_mana_value(face.mana_cost) for face in counted)
    prices = data.get("prices") or {}
    price = prices.get("usd") or prices.get("usd_foil") or prices.get("usd_etched")
    return Card(
        name=name,
        layout=layout,
        faces=faces,
        mana_value=_amount(value),
        colour_identity=_identity(faces) if identity is None else _letters(identity),
        produced_mana=_letters(data.get("produced_mana") or ()),
        price=None if price is None else _amount(price),
        legalities=legalities_of(data),
    )


def to_scryfall(card: Card) -> dict[str, Any]:
    """An object that `from_scryfall` reads back as the same card."""
    faces = [
        {
            "name": face.name,
            "mana_cost": face.mana_cost,
            "type_line": face.type_line,
            "oracle_text": face.oracle_text,
            "colors": sorted(face.colours),
            **{key: getattr(face, key) for key in FIGURES if getattr(face, key) is not None},
        }
        for face in card.faces
    ]
    return {
        "name": card.name,
        "layout": card.layout,
        "cmc": card.mana_value,
        "color_identity": sorted(card.colour_identity),
        "produced_mana": sorted(card.produced_mana),
        "prices": {"usd": card.price},
        "legalities": card.legalities,
        "card_faces": faces,
    }


def _face(part: Mapping[str, Any], whole: Mapping[str, Any]) -> Face:
    cost = _text(part.get("mana_cost") or "")
    if part.get("colors") is not None:
        colours = _letters(part["colors"])
    else:  # The halves of split, adventure and flip cards have no colours of their own.
        colours = _symbol_colours(cost) or _letters(whole.get("colors") or ())
    text = part.get("oracle_text")
    return Face(
        name=_text(part["name"]),
        mana_cost=cost,
        type_line=_text(part["type_line"]),
        oracle_text=None if text is None else _text(text),
        colours=colours,
        **{key: str(part[key]) for key in FIGURES if part.get(key) is not None},
    )


def _identity(faces: tuple[Face, ...]) -> frozenset[str]:
    found: set[str] = set()
    for face in faces:
        rules = re.sub(r"\([^()]*\)", "", face.oracle_text or "")  # Reminders do not count.
        found |= face.colours | _symbol_colours(face.mana_cost + rules)
        found |= {BASIC_TYPES[word] for word in face.type_line.split() if word in BASIC_TYPES}
    return frozenset(found)


def _symbols(text: str) -> list[str]:
    return re.findall(r"\{([^{}]*)\}", text)


def _symbol_colours(text: str) -> frozenset[str]:
    return frozenset(COLOURS) & {part for symbol in _symbols(text) for part in symbol.split("/")}


def _mana_value(cost: str) -> int:
    firsts = [symbol.split("/")[0] for symbol in _symbols(cost)]
    return sum(int(first) if first.isdecimal() else first not in "XYZ" for first in firsts)


def _letters(values: Any) -> frozenset[str]:
    return frozenset(map(_text, values))


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{value!r} is not text")
    return value


def _amount(value: Any) -> float:
    if not 0 <= float(value) < math.inf:
        raise ValueError(f"{value!r} is not an amount")
    return float(value)


def _basic_lands() -> dict[str, Card]:
    lands = {}
    for kind, letter in {**BASIC_TYPES, "Wastes": "C"}.items():
        subtype = f" — {kind}" if kind in BASIC_TYPES else ""
        text = f"({{T}}: Add {{{letter}}}.)" if subtype else "{T}: Add {C}."
        for name, supertypes in ((kind, "Basic"), (f"Snow-Covered {kind}", "Basic Snow")):
            facts = {"type_line": f"{supertypes} Land{subtype}", "oracle_text": text}
            lands[name] = from_scryfall({"name": name, "produced_mana": [letter], **facts})
    return lands


BASIC_LANDS = _basic_lands()  # Known without any card data.
