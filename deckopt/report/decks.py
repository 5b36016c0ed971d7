"""Showing decks side by side in the room that there is, be they of 3 kinds of card or 100."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from rich.cells import cell_len

from deckopt.document import Cell, Column, Table
from deckopt.report.terminal import GAP, natural_width

Deck = Mapping[str, int]

WIDTH = 80  # A document has no width of its own, so its tables are planned for this one.
_MOST_COUNTS = 10  # That a label can hold.
_MOST_NAMES = 24  # That a sentence can.


@dataclass(frozen=True)
class Field:
    """A column with its cells."""

    title: str
    cells: Sequence[Cell]
    format: str = ""


def tabulate(title: str, fields: Sequence[Field], caption: str = "") -> Table:
    columns = [Column(field.title, field.format) for field in fields]
    return Table(title, columns, list(zip(*(f.cells for f in fields), strict=True)), caption)


def width_of(fields: Sequence[Field]) -> int:
    return natural_width(tabulate("", fields))


def kinds_of(decks: Sequence[Deck]) -> list[str]:
    return list(dict.fromkeys(kind for deck in decks for kind in deck))


def spelled(deck: Deck) -> str:
    times = "×" * any(kind[:1].isdigit() for kind in deck)  # "2 1-drop" is hard to read.
    entries = [f"{count}{times} {kind}" for kind, count in deck.items() if count]
    if len(entries) > _MOST_NAMES + 1:
        entries[_MOST_NAMES:] = [f"and {len(entries) - _MOST_NAMES} more kinds"]
    return ", ".join(entries)


def short_label(deck: Deck) -> str:
    """Such as 19/10/11; empty if there are too many counts to read."""
    return "/".join(map(str, deck.values())) if len(deck) <= _MOST_COUNTS else ""


def differences(deck: Deck, reference: Deck) -> str:
    changes = {k: deck.get(k, 0) - reference.get(k, 0) for k in kinds_of([reference, deck])}
    added = [f"+{change} {kind}" for kind, change in changes.items() if change > 0]
    cut = [f"−{-change} {kind}" for kind, change in changes.items() if change < 0]
    return ", ".join(added + cut)


def deck_fields(
    decks: Sequence[Deck], room: int, reference: Deck, name: str
) -> tuple[list[Field], str]:
    """Columns of counts if they fit, else the changes from `reference`; and a legend for them."""
    every = [Field(kind, [deck.get(kind, 0) for deck in decks]) for kind in kinds_of(decks)]
    played = [field for field in every if any(field.cells)]
    varying = [field for field in every if len(set(field.cells)) > 1]
    for fields in (every, played):
        if fields and _header_width(fields) <= room:
            return fields, ""
    by_cost = [
        replace(field, title=re.sub(r"^(\d+)-drop$", r"\1", field.title)) for field in played
    ]
    if by_cost != played and _header_width(by_cost) <= room:
        return by_cost, "Numbered columns are mana costs."
    if varying and _header_width(varying) <= room:
        shared = {kind: n for kind, n in decks[0].items() if kind not in {f.title for f in varying}}
        return varying, f"Each deck also has {spelled(shared)}."
    changes = [differences(deck, reference) or f"({name})" for deck in decks]
    return [Field(f"Changes from {name}", changes)], f"{name.capitalize()}: {spelled(reference)}."


def _header_width(fields: Sequence[Field]) -> int:
    """The room that columns of counts need, if a name may take two lines."""
    return sum(
        max(_halved(field.title), *(len(str(cell)) for cell in field.cells)) + GAP
        for field in fields
    )


def _halved(name: str) -> int:
    breaks = [index for index, letter in enumerate(name + " ") if letter == " "]
    return min(max(cell_len(name[:index]), cell_len(name[index + 1 :])) for index in breaks)
