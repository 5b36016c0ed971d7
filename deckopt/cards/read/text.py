"""Decides which lines of a text list are cards, which are headings, and which is the title."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Protocol

from deckopt.cards.card import Card
from deckopt.cards.names import Name, letters, quoted
from deckopt.cards.read import headings
from deckopt.cards.read.draft import Draft, Entry
from deckopt.cards.read.lines import Line, split_lines
from deckopt.cards.read.sections import Heading, assign_sections

_WHOLE_LISTS = (60, 75, 80, 95, 100)


class CardData(Protocol):
    def find(self, names: Sequence[Name]) -> Mapping[Name, Card]: ...

    def resembles_card(self, name: str) -> bool: ...


def read_lines(text: str, draft: Draft, data: CardData | None) -> None:
    lines = split_lines(text, draft)
    assign_sections(_Sorter(lines, draft, data).items(), draft)


class _Sorter:
    def __init__(self, lines: list[Line], draft: Draft, data: CardData | None) -> None:
        self.lines, self.draft, self.data = lines, draft, data
        self.open = [line for line in lines if not line.comment and not self._is_label(line)]
        names = [line.name for line in self.open if line.name]
        names += [line.count_last[1] for line in self.open if line.count_last]
        self.known = data.find(names) if data else {}
        counted = sum(line.count is not None for line in self.open)
        last = sum(line.count_last is not None for line in self.open)
        bare = len(self.open) - counted - last
        self.counts_last = last > counted and last >= bare
        self.counts_optional = bare > counted + last
        self.first = next((line for line in lines if not line.comment), None)
        self.total = sum(line.count or 0 for line in self.open if not _has_heading_words(line))
        self.tallies = self._tallies()
        self.has_free_headings = any(
            self._heads_cards(index) and line.name not in self.known and line is not self.first
            for index, line in enumerate(lines)
        )
        self.skipped: list[tuple[int, str]] = []
        self.single: list[tuple[int, str]] = []

    def items(self) -> list[Entry | Heading]:
        items = [self._item(index, line) for index, line in enumerate(self.lines)]
        self.draft.note_lines("Read as a title, heading or remark, not as a card", self.skipped)
        self.draft.note_lines("Read as one copy, for want of a count", self.single)
        return items

    def _item(self, index: int, line: Line) -> Entry | Heading:
        if line.comment or line.name is None:
            return self._heading(line)
        if line.count is not None:
            if line.number in self.tallies:
                if not self.data and not headings.section_named(line.text):
                    self.skipped.append((line.number, quoted(line.text)))
                return self._heading(line)
            if self._is_numbered_title(index, line):
                return self._remark(line)
            return _entry(line, line.count, line.name)
        if self._is_label(line):
            return self._heading(line)
        if line.count_last and line.name not in self.known and self._counts_last(index, line):
            count, name = line.count_last
            return _entry(line, self.draft.count(line.number, count), name)
        if not self._is_bare_card(index, line, line.name):
            return self._remark(line)
        if not self.counts_optional and not line.section:
            self.single.append((line.number, quoted(line.text)))
        return _entry(line, 1, line.name)

    def _is_label(self, line: Line) -> bool:
        """Whether it is a heading by its words alone."""
        if line.count is not None:
            return False
        if headings.section_named(line.text) or headings.is_total(line.text):
            return True
        # With no card data, "land 20" may be a card of a list that puts its counts last.
        may_be_card = not self.data and line.count_last and not self._has_counts_first
        return headings.is_group(line.text) and not may_be_card

    @cached_property
    def _has_counts_first(self) -> bool:
        return any(line.count is not None for line in self.lines)

    def _heading(self, line: Line) -> Heading:
        section = headings.section_named(line.text)
        if not section and line.name not in self.known and line is not self.first:
            section = headings.section_suggested(line.text)
            if section:
                self.draft.notes.append(
                    f"Read line {line.number}, {quoted(line.text)}, as the heading of a section."
                )
        return Heading(line.number, line.text, section, line.comment)

    def _remark(self, line: Line) -> Heading:
        heading = self._heading(line)
        if line is self.first:
            self.draft.title = self.draft.title or line.text.strip("*_=: ")[:200]
        if not heading.section:
            self.skipped.append((line.number, quoted(line.text)))
        return heading

    def _tallies(self) -> set[int]:
        """The lines like "60 Cards" and "24 Lands" that count other lines."""
        sure, groups = set(), {}
        for index, line in enumerate(self.lines):
            if line.count is None or line.name in self.known or not _has_heading_words(line):
                continue
            below, above = self._run(index, 1), self._run(index, -1)
            is_board = headings.section_named(line.text) in ("main", "sideboard")
            if is_board and (self.data or line.count == below or "board" in line.text.lower()):
                sure.add(line.number)
            elif headings.is_total(line.text):
                if self.data or line.count in (above, below, self.total) or line.count >= 60:
                    sure.add(line.number)
            elif self.data:
                if line.count in (above, below) or (below and (line.after_gap or not above)):
                    sure.add(line.number)
            else:
                groups[line.number] = line.count == below
        # With no card data "20 land" is a card, unless the whole list is laid out in such groups.
        return sure | set(groups if len(groups) > 1 and all(groups.values()) else ())

    def _run(self, index: int, step: int) -> int:
        """The cards next to a line, up to a blank line or a heading."""
        total = 0
        while 0 <= index + step < len(self.lines):
            line = self.lines[index + step]
            parted = self.lines[max(index, index + step)].after_gap
            if line.count is None or _has_heading_words(line) or (parted and total):
                break
            total, index = total + line.count, index + step
        return total

    def _is_numbered_title(self, index: int, line: Line) -> bool:
        """Such as "8 Rack", set apart above a list that is whole without it."""
        if line is not self.first or line.name in self.known or line.section:
            return False
        below = self.lines[index + 1 : index + 2]
        apart = all(other.after_gap or other.count is None for other in below)
        count = line.count or 0
        whole = self.total - count in _WHOLE_LISTS and self.total not in _WHOLE_LISTS
        return apart and whole and count > 2 and not self._resembles_card(line)

    def _counts_last(self, index: int, line: Line) -> bool:
        count, name = line.count_last or ("", None)
        if self.counts_last:
            return name in self.known or not (line is self.first and self._stands_apart(index))
        return name in self.known and count != str(self._run(index, 1))

    def _is_bare_card(self, index: int, line: Line, name: Name) -> bool:
        card = self.known.get(name)
        if line.section:
            return True
        if card is None:
            return self._is_unknown_card(index, line)
        if line is self.first and not self.counts_optional:
            # Decks are often named after a card, or by chance after half of one: "Burn".
            again = any(self.known.get(o.name) is card for o in self.open[1:] if o.name)
            whole = self.total in (40, *_WHOLE_LISTS)
            return not again and not whole and letters(card.name).startswith(letters(name.plain))
        if line.count_last and line.count_last[1] in self.known:
            return False  # "Counterspell (4)" above four cards.
        return self.counts_optional or not (self.has_free_headings and self._heads_cards(index))

    def _is_unknown_card(self, index: int, line: Line) -> bool:
        """Whether to take a line that has no count, and that no card data knows, as a card."""
        if line.text.endswith(":") or "://" in line.text or headings.section_suggested(line.text):
            return False
        if line is self.first:
            return self.counts_optional and not self._stands_apart(index)
        if line.name and line.name.printing:
            return True
        if self.counts_optional:
            return not re.search(r"\(\d+\)$", line.text)
        if self.data:
            return not self._heads_cards(index) and self._resembles_card(line)
        above = self.lines[index - 1]
        return not line.after_gap and not line.count_last and above.count is not None

    def _heads_cards(self, index: int) -> bool:
        line, below = self.lines[index], self.lines[index + 1 : index + 2]
        if line.count is not None or line.comment or headings.section_named(line.text):
            return False
        return line.after_gap and any(other.count is not None for other in below)

    def _stands_apart(self, index: int) -> bool:
        below = self.lines[index + 1 : index + 2]
        return any(other.after_gap or self._is_label(other) for other in below)

    def _resembles_card(self, line: Line) -> bool:
        if len(self.skipped) > 100:  # This is prose, and each search takes a while.
            return False
        return bool(self.data and line.name and self.data.resembles_card(line.name.plain))


def _has_heading_words(line: Line) -> bool:
    text = line.text
    return bool(headings.section_named(text) or headings.is_group(text) or headings.is_total(text))


def _entry(line: Line, count: int, name: Name) -> Entry:
    return Entry(line.number, count, name, line.section or "main", line.after_gap)
