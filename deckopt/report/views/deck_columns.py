"""Showing decks side by side in the room that there is, be they of 3 kinds of card or 100."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from rich.cells import cell_len

from deckopt.document import Cell, Column, Table
from deckopt.report.formatting import GAP, cell_text, halves

Deck = Mapping[str, int]

WIDTH = 80  # A document has no width of its own, so its tables are planned for this one.
_MOST_COUNTS = 10  # That a label can hold.
_MOST_NAMES = 24  # That a sentence can.


@dataclass(frozen=True)
class Series:
    """A column with its cells."""

    title: str
    cells: Sequence[Cell]
    format: str = ""

    @cached_property
    def texts(self) -> list[str]:
        return [cell_text(cell, self.format) for cell in self.cells]


def tabulate(title: str, series: Sequence[Series], caption: str = "") -> Table:
    columns = [Column(column.title, column.format) for column in series]
    return Table(
        title, columns, list(zip(*(column.cells for column in series), strict=True)), caption
    )


def width_of(series: Sequence[Series]) -> int:
    """The room that columns need, each with its gap, if a title may take two lines."""
    return sum(
        max(*map(cell_len, halves(column.title)), _widest(column)) + GAP for column in series
    )


def _widest(series: Series) -> int:
    cells = set(series.cells)
    numbers = {cell for cell in cells if isinstance(cell, float) and math.isfinite(cell)}
    if numbers and series.format.endswith("f"):  # With fixed decimals, an extreme is the widest.
        cells = cells - numbers | {min(numbers), max(numbers)}
    return max((cell_len(cell_text(cell, series.format)) for cell in cells), default=0)


def kinds_of(decks: Sequence[Deck]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(decks)))


def spelled(deck: Deck) -> str:
    times = "×" * any(kind[:1].isdigit() for kind in deck)  # "2 1-drop" is hard to read.
    entries = [f"{count}{times} {kind}" for kind, count in deck.items() if count]
    if len(entries) > _MOST_NAMES + 1:
        entries[_MOST_NAMES:] = [f"and {len(entries) - _MOST_NAMES} more kinds"]
    return ", ".join(entries)


def short_label(deck: Deck) -> str:
    """Such as 19/10/11; empty if there are too many counts to read."""
    return "/".join(map(str, deck.values())) if len(deck) <= _MOST_COUNTS else ""


def labels_and_key(decks: Sequence[Deck]) -> tuple[list[str], str]:
    """For a plot. Of decks with too many counts to read, those in which they differ."""
    kinds, heading = kinds_of(decks), "Counts"
    if len(kinds) > _MOST_COUNTS:
        kinds = [kind for kind in kinds if len({deck.get(kind, 0) for deck in decks}) > 1]
        heading = "Counts that differ"
    labels = [short_label({kind: deck.get(kind, 0) for kind in kinds}) for deck in decks]
    return labels, f"{heading}: {' / '.join(kinds)}" * any(labels)


def changes_from(deck: Deck, reference: Deck) -> str:
    changes = {k: deck.get(k, 0) - reference.get(k, 0) for k in kinds_of([reference, deck])}
    added = [f"+{change} {kind}" for kind, change in changes.items() if change > 0]
    cut = [f"−{-change} {kind}" for kind, change in changes.items() if change < 0]
    return ", ".join(added + cut)


class DeckColumns(NamedTuple):
    series: list[Series]
    legend: str = ""


def deck_columns(
    decks: Sequence[Deck],
    beside: Sequence[Series],
    baseline: Deck | None = None,
    width: int = WIDTH,
) -> DeckColumns:
    """The plainest form that fits beside the other columns. Changes can wrap, so they always do."""
    if counts := count_columns(decks, beside, width):
        return counts
    labels = Series("Deck", [short_label(deck) for deck in decks])
    same_kinds = all(list(deck) == list(decks[0]) for deck in decks)
    if same_kinds and all(labels.cells) and width_of([labels, *beside]) <= width + GAP:
        return DeckColumns([labels], f"Decks are {' / '.join(decks[0])}.")
    reference, name = (baseline, "the baseline") if baseline else (decks[0], "the first")
    changes = [changes_from(deck, reference) or f"({name})" for deck in decks]
    legend = f"{name.capitalize()}: {spelled(reference)}."
    return DeckColumns([Series(f"Changes from {name}", changes)], legend)


def count_columns(
    decks: Sequence[Deck], beside: Sequence[Series], width: int = WIDTH
) -> DeckColumns | None:
    """A column for each kind, or for each that matters; None if even those do not fit."""
    every = [Series(kind, [deck.get(kind, 0) for deck in decks]) for kind in kinds_of(decks)]
    played = [column for column in every if any(column.cells)]
    by_cost = [
        replace(column, title=re.sub(r"^(\d+)-drop$", r"\1", column.title)) for column in played
    ]
    varying = [column for column in every if len(set(column.cells)) > 1]
    constant = [column.title for column in played if len(set(column.cells)) == 1]
    shared = {kind: decks[0][kind] for kind in constant}
    forms = [
        DeckColumns(every),
        DeckColumns(played),
        DeckColumns(by_cost, "Numbered columns are mana costs."),
        DeckColumns(varying, f"Each deck also has {spelled(shared)}."),
    ]
    room = width + GAP - width_of(beside)
    return next((form for form in forms if 0 < width_of(form.series) <= room), None)
