"""Reads rules text into the rows of `vocabulary`. It never guesses, and lists what it cannot read.

From small to large: `nouns`, `amounts` and `costs` read phrases; `flow`, `resources`,
`permanents`, `tokens` and `opponent` read clauses, which `sentences` joins; `triggers`,
`abilities`, `statics` and `keywords` read lines; `faces` reads a face. A new wording is one pattern
in one of them.
"""

import re
from dataclasses import replace

from deckopt.cards.card import Card, Face
from deckopt.cards.effects.reader import wording
from deckopt.cards.effects.reader.faces import read_side
from deckopt.cards.effects.reader.grammar import DeckTraits, Keys, compact, move_this, row, step
from deckopt.cards.effects.symbols import ANY_COLOUR, read_cost
from deckopt.cards.effects.vocabulary import THIS

__all__ = [
    "NO_FIGURES",
    "NO_TEXT",
    "SNOW",
    "DeckTraits",
    "has_idle_ability",
    "read",
    "read_rules",
    "wording",
]

NO_TEXT = "Its rules text, which the card data lacks."
NO_FIGURES = "Its power or loyalty, which the card data lacks. `deckopt cards fetch` renews it."
SNOW = "That {S} needs snow mana."
_TWO_CHOICES = ("split", "adventure", "modal_dfc")  # Layouts of which either face can be played.
_KNOWN_TYPES = {
    "Artifact", "Creature", "Enchantment", "Instant", "Kindred", "Land", "Planeswalker", "Sorcery",
}  # fmt: skip


def read(card: Card, deck: DeckTraits) -> Keys:
    """The card's description, as a study would give it. It always has the key `effects`."""
    faces = card.faces
    if len(faces) == 2 and "Room" in faces[0].type_line.split():
        faces = _room(*faces), _room(*reversed(faces))
    front, unread = _read_face(faces[0], deck)
    if card.layout in (*_TWO_CHOICES, "aftermath") and len(faces) > 1:
        back, more = _read_face(faces[1], deck)
        unread = [*dict.fromkeys(unread + more), *(f"Its face {face.name}." for face in faces[2:])]
        if card.layout == "adventure" and card.is_land:
            unread.append("Playing the land after its adventure.")
        if "Aftermath" not in more:
            front = _with_back(front, back)
    del front["name"]
    return front | {"effects": front.get("effects", [])} | compact(unread=unread)


def read_rules(name: str, side: Keys, text: str) -> tuple[Keys, list[str]]:
    """A side with the effects of some rules text, and the lines of it that are not understood."""
    return read_side(side, wording.lines(name, text), DeckTraits())


def has_idle_ability(face: Face, deck: DeckTraits) -> bool:
    """Whether a line comes to nothing by itself, as one does that only harms the opponent."""
    side = _printed(face)[0]
    lines = wording.lines(face.name, face.oracle_text or "")
    abilities = [line for line in lines if not re.match(r"As ~ enters|.*damage to you", line)]
    return any(read_side(side, [line], deck) == (side, []) for line in abilities)


def _read_face(face: Face, deck: DeckTraits) -> tuple[Keys, list[str]]:
    side, missing = _printed(face)
    text = face.oracle_text or ""
    if "Legendary" in face.type_line:
        text = wording.with_short_name(face.name, text)
    side, unread = read_side(side, wording.lines(face.name, text), deck)
    return side, missing + unread


def _room(door: Face, other: Face) -> Face:
    """A Room that is cast as one door plays like a Class whose second level is the other."""
    if door.oracle_text is None or other.oracle_text is None:
        return door
    first = door.oracle_text.replace("you unlock this door", "this Room enters")
    second = other.oracle_text.replace("you unlock this door", "this Room becomes level 2")
    return replace(door, oracle_text=f"{first}\n{other.mana_cost}: Level 2\n{second}")


def _printed(face: Face) -> tuple[Keys, list[str]]:
    """All but the rules text, and what is missing or cannot be played."""
    side: Keys = {"name": face.name, "types": " ".join(face.type_line.replace("—", " ").split())}
    missing = [NO_TEXT] * (face.oracle_text is None)
    try:
        read_cost(face.mana_cost)
        side |= compact(cost=face.mana_cost)
    except ValueError:
        missing.append(f"Its cost, {face.mana_cost}.")
    if "{S}" in face.mana_cost:
        missing.append(SNOW)
    if not face.types <= _KNOWN_TYPES:
        missing.append(f"Its type, {face.type_line}.")
    if face.colours != set(ANY_COLOUR) & set(face.mana_cost):
        side["colours"] = "".join(colour for colour in ANY_COLOUR if colour in face.colours)
    if (face.power is None and "Creature" in face.types) or (
        face.loyalty is None and "Planeswalker" in face.types
    ):
        missing.append(NO_FIGURES)
    side |= compact(power=_figure(face.power))
    if (toughness := _figure(face.toughness)) is not None:
        side["toughness"] = toughness
    if loyalty := _figure(face.loyalty):
        side["effects"] = [row("static", step("charge", loyalty, what=THIS))]
    return side, missing


def _figure(printed: str | None) -> int | None:
    """None for "*", which a line of the rules text defines."""
    return int(printed) if printed and re.fullmatch(r"-?\d\d?", printed) else None


def _with_back(front: Keys, back: Keys) -> Keys:
    """After an adventure the card can still be cast, and an omen is shuffled back."""
    after = {"Adventure": "aside", "Omen": "library"}.get(back["types"].split()[-1])
    if after and "reactive" not in back.get("keywords", []):
        rows = back.get("effects", [])
        modes = [each for each in rows if "when" not in each] or [{}]
        modes = [mode | {"do": [*mode.get("do", []), move_this(after)]} for mode in modes]
        back = back | {"effects": [*modes, *(each for each in rows if "when" in each)]}
    if after == "aside" and "cost" in front:
        later = row("alternative", source="aside", pay=front["cost"])
        front = front | {"effects": [*front.get("effects", []), later]}
    return front | {"back": back}
