"""A list with a card on each line: which lines are cards, which headings, and which the title.

`text_lines` takes each line apart. Here each is judged by its words, by the card data if there is
any, and by the habits of the whole list. `sections` then puts the cards under their headings.
"""

import re
from collections import Counter

from deckopt.cards.formats import headings
from deckopt.cards.formats.entries import Entry, ParsedList
from deckopt.cards.formats.sections import (
    DECK_SIZES,
    SIDEBOARD_SIZE,
    WHOLE_LISTS,
    Heading,
    assign_sections,
)
from deckopt.cards.formats.text_lines import Line, split_lines
from deckopt.cards.names import Name, letters, quoted

_PROSE = 100  # With more lines than this that are no cards, the file is no list.


def read(text: str, parsed: ParsedList) -> bool:
    """Any text will do, so this format comes last."""
    parsed.refuse_long_lines(text)
    assign_sections(_Judge(split_lines(text, parsed), parsed).items(), parsed)
    return True


class _Judge:
    def __init__(self, lines: list[Line], parsed: ParsedList) -> None:
        self.lines, self.parsed, self.data = lines, parsed, parsed.card_data
        self.skipped: list[Line] = []
        self.single: list[Line] = []
        self.first = next((line for line in lines if not line.comment), None)
        self.has_counts = any(line.count is not None for line in lines)
        self.repeats = Counter(line.text for line in lines)

        # The lines that may be cards, and those of their names that surely are.
        self.candidates = [line for line in lines if not line.comment and not self._is_label(line)]
        names = [line.name for line in self.candidates if line.name]
        names += [line.count_last[1] for line in self.candidates if line.count_last]
        self.known = parsed.known(names)

        # The habits of the list, which show only once every count has been found.
        self._take_counts_last()
        uncounted = sum(line.count is None for line in self.candidates)
        self.counts_optional = uncounted > len(self.candidates) / 2
        self.total = sum(line.copies or 0 for line in self.candidates)
        self.first_counted = next((line.number for line in lines if line.count is not None), 1)
        self.tallies = self._tallies()
        self.has_own_headings = any(  # Such as "Removal" or "Win conditions".
            self._heads_cards(line) and line.name not in self.known and line is not self.first
            for line in lines
        )

    def items(self) -> list[Entry | Heading]:
        items = [self._item(line) for line in self.lines]
        if line := self._sideboard_heading_with_card():
            items.insert(self.lines.index(line), Heading(line.number, "Sideboard", "sideboard"))
            self.parsed.notes.append(
                f"Read the cards below line {line.number} as more of the sideboard."
            )
        for what, lines in (
            ("Read as a title, heading or remark, not as a card", self.skipped),
            ("Read as one copy, for want of a count", self.single),
        ):
            self.parsed.note_lines(what, [(each.number, quoted(each.text)) for each in lines])
        return items

    def _item(self, line: Line) -> Entry | Heading:
        if line.comment or line.name is None:
            return self._heading(line)
        if line.number in self.tallies:
            return self._label(line, is_sure=False)
        if self._is_label(line):
            return self._label(line, is_sure=self._heads_group(line))
        if line.count is None:
            if not self._is_bare_card(line, line.name):
                return self._remark(line)
            if not self.counts_optional and not line.section:
                self.single.append(line)
        elif self._is_numbered_title(line, line.count):
            return self._remark(line)
        count = 1 if line.count is None else line.count
        return Entry(line.number, count, line.name, line.section or "main", line.after_gap)

    def _label(self, line: Line, is_sure: bool) -> Heading:
        """Without card data it may be a card of another game, so the user hears of it."""
        if not (is_sure or self.data or headings.section_named(line.text)):
            self.skipped.append(line)
        return self._heading(line)

    def _remark(self, line: Line) -> Heading:
        heading = self._heading(line)
        if line is self.first:
            self.parsed.title = self.parsed.title or line.text.strip("*_=: ")[:200]
        if not heading.section:
            self.skipped.append(line)
        return heading

    def _heading(self, line: Line) -> Heading:
        section = headings.section_named(line.text)
        may_be_misspelt = line.name not in self.known and line.number > self.first_counted
        if not section and may_be_misspelt and (section := headings.section_suggested(line.text)):
            self.parsed.notes.append(
                f"Read line {line.number}, {quoted(line.text)}, as the heading of a section."
            )
        return Heading(line.number, line.text, section, line.comment)

    def _sideboard_heading_with_card(self) -> Line | None:
        """In a typed list, "Sideboard: 2 Negate" may be a heading and its first card in one."""
        marked = [line for line in self.lines if line.section == "sideboard"]
        if len(marked) != 1 or not (line := marked[0]).prefixed:
            return None
        follows_cards = any(other.count for other in self.lines if other.number < line.number)
        return line if follows_cards and 0 < line.cards_below() < SIDEBOARD_SIZE else None

    # Lines with a number: is it a count of copies?

    def _take_counts_last(self) -> None:
        """A number at the end is a count if that is the list's habit, or if a card precedes it."""
        ending = [
            (line, *line.count_last)
            for line in self.candidates
            if line.count_last and line.name not in self.known
        ]
        counted = sum(line.count is not None for line in self.candidates)
        is_habit = len(ending) > counted and len(ending) >= (len(self.candidates) - counted) / 2
        for line, count, name in ending:
            if name in self.known:  # "Counterspell (4)" may yet head four cards.
                is_card = is_habit or not line.after_gap or count != str(line.cards_below())
            else:
                is_card = is_habit and not (line is self.first and self._stands_apart(line))
            if is_card:
                line.count, line.name = self.parsed.count(line.number, count), name

    def _tallies(self) -> set[int]:
        """The numbers of the lines like "60 Cards" and "24 Lands", which count other lines."""
        tallies, groups, so_far = set(), [], 0
        for line in self.lines:
            so_far += line.copies or 0
            if line.count is None or line.name in self.known or not headings.is_label(line.text):
                continue
            above, below = line.cards_above(), line.cards_below()
            is_board = headings.section_named(line.text) in ("main", "sideboard")
            if is_board and (self.data or line.count == below or "board" in line.text.lower()):
                tallies.add(line.number)
            elif headings.is_total(line.text):
                adds_up = line.count in (above, below, so_far, self.total)
                if self.data or adds_up or not self._is_filler(line, line.count):
                    tallies.add(line.number)
            elif not self.data:
                groups.append(line)
            elif line.count in (above, below) or (below and (line.after_gap or not above)):
                tallies.add(line.number)
        # With no card data "20 land" is a card, unless the whole list is laid out in such groups.
        if len(groups) > 1 and all(line.count == line.cards_below() for line in groups):
            tallies.update(line.number for line in groups)
        return tallies

    def _is_filler(self, line: Line, count: int) -> bool:
        """Whether "36 cards" stands for the rest of a deck, and is not a total that is wrong."""
        is_far = abs(count - self.total) > count / 5 or self.total + count in DECK_SIZES
        return is_far and count < 60 and re.fullmatch(r"(?i)\d+x? cards?", line.text) is not None

    def _is_numbered_title(self, line: Line, count: int) -> bool:
        """Such as "8 Rack", above a list that is whole without it."""
        if line is not self.first or line.name in self.known or line.section:
            return False
        apart = not line.below or line.below.after_gap or line.below.count is None
        too_many = count > 4 and bool(self.data)  # Copies, for most cards.
        whole = self.total - count in WHOLE_LISTS and self.total not in WHOLE_LISTS
        return (apart or too_many) and whole and count > 2 and not self._resembles_card(line)

    # Lines without a count: is it a card, a heading or a remark?

    def _is_label(self, line: Line) -> bool:
        """Whether it is a heading by its words alone."""
        if line.count is not None:
            return False
        if headings.section_named(line.text) or headings.is_total(line.text):
            return True
        # With no card data, "land" may be a card: one that has its count last, or is repeated.
        if not (self.data or self.has_counts) and (line.count_last or self.repeats[line.text] > 1):
            return False
        is_bare = not re.search(r":.*[^\W\d]", line.text)  # Unlike "Hero: Dorinthea".
        is_apart = self.has_counts and is_bare and headings.is_apart(line.text)
        return is_apart or headings.is_group(line.text)

    def _heads_group(self, line: Line) -> bool:
        """With no card data, "Lands: 17" is surely no card only if it adds up its neighbours."""
        if not line.count_last or headings.is_total(line.text):
            return self.has_counts
        return line.count_last[0] in (str(line.cards_below()), str(line.cards_above()))

    def _is_bare_card(self, line: Line, name: Name) -> bool:
        if line.section:
            return True
        if (card := self.known.get(name)) is None:
            return self._is_unknown_card(line, name)
        if self.counts_optional:
            return True
        if line is self.first:
            # Decks are often named after a card, or by chance after half of one: "Burn".
            below = [self.known.get(other.name) for other in self.candidates[1:] if other.name]
            is_title = any(other is card for other in below) or self.total in (40, *WHOLE_LISTS)
            return not is_title and letters(card.name).startswith(letters(name.plain))
        return not (self.has_own_headings and self._heads_cards(line))

    def _is_unknown_card(self, line: Line, name: Name) -> bool:
        """Whether to take a line as a card although no card data knows its name."""
        if line.text.endswith(":") or "://" in line.text or headings.section_suggested(line.text):
            return False
        if self.has_counts and (headings.is_apart(line.text) or headings.is_other_deck(line.text)):
            return False
        if line is self.first or not line.above:
            return self.counts_optional and not self._stands_apart(line)
        is_leader = headings.section_named(line.above.text) in ("commanders", "companion")
        if name.printing or (is_leader and not line.after_gap):
            return True
        if self.counts_optional:
            if self.data and self.has_own_headings and self._heads_cards(line):
                return self._resembles_card(line)
            return not re.search(r"\(\d+\)$", line.text)
        if self.data:
            return not self._heads_cards(line) and self._resembles_card(line)
        return not line.after_gap and not line.count_last and line.above.copies is not None

    def _heads_cards(self, line: Line) -> bool:
        """Whether it stands where a heading would: after a blank line, and above a card."""
        if line.count is not None or line.comment or headings.section_named(line.text):
            return False
        if not (line.after_gap and line.below):
            return False
        return not line.below.after_gap if self.counts_optional else line.below.count is not None

    def _stands_apart(self, line: Line) -> bool:
        return line.below is not None and (line.below.after_gap or self._is_label(line.below))

    def _resembles_card(self, line: Line) -> bool:
        if len(self.skipped) > _PROSE:  # Each search takes a while.
            return False
        return bool(self.data and line.name and self.data.resembles_card(line.name.plain))
