"""Checks a list against the totals that it states, and against the sizes that decks have."""

import re
from bisect import bisect
from itertools import accumulate

from deckopt.cards.formats.entries import ParsedList, size
from deckopt.cards.formats.headings import is_apart, is_label, is_total, section_named
from deckopt.cards.formats.sections import SIDEBOARD_SIZE
from deckopt.cards.names import quoted

# Players do go a few cards over the least that a format allows.
_MAGIC_SIZES = {*range(40, 44), *range(60, 65), *range(80, 84), 100}
_COMMANDER_SIZES = {50, 60, 100}
_OTHER_SIZES = {20, 25, 30, 39, 44, 45, 49, 50, 52, 54, 99}
ODD_SIZE = "The deck's size,"  # How the note on it starts.
_IN_BRACKETS = re.compile(r"(?i)[(\[](\d{1,3})(?: cards?)?[)\]]\W*$")
_STATED = re.compile(r"(?<![\w$€£.,])(\d{1,4})(?![\w$€£%+]|[.,]\d)")
_NO_TOTAL = re.compile(r"(?i)drop|cmc|mana(?! ?base)|tix")


def check_totals(parsed: ParsedList) -> None:
    """A number may count copies or lines: of a section, or up or down to any gap or heading."""
    entries = parsed.entries
    lines = [entry.line for entry in entries]
    copies = [0, *accumulate(entry.count for entry in entries)]
    places = {line: bisect(lines, line) for line in parsed.headings}
    ends = {0, len(entries), *places.values()}
    ends |= {index for index, entry in enumerate(entries) if entry.after_gap}
    sums = {copies[end] for end in ends}
    parts = [("main",), ("main", "commanders"), ("main", "commanders", "sideboard"), ("sideboard",)]
    sections = {size(e for e in entries if e.section in part) for part in parts}
    below = parsed.blocks()
    wrong = []
    for line, text in parsed.headings.items():
        place = places[line]
        if (stated := _stated(text, heads_cards=line in below and len(below) > 1)) is None:
            continue
        fits = {copies[place] + stated, copies[place] - stated} & sums or place + stated in ends
        if not fits and stated not in sections:
            whole = size(parsed.within("main", "commanders"))
            found = whole if is_total(text) or line not in below else size(below[line])
            wrong.append((line, f"{quoted(text)}, against {found} read"))
    parsed.note_lines("The list states a total that its cards do not add up to", wrong)


def _stated(text: str, *, heads_cards: bool) -> int | None:
    if (is_label(text) or is_apart(text)) and not _NO_TOTAL.search(text):
        match = _STATED.search(text)
    else:
        match = _IN_BRACKETS.search(text) if heads_cards or section_named(text) else None
    return int(match[1]) if match else None


def check_size(parsed: ParsedList) -> None:
    deck, side = size(parsed.within("main", "commanders")), size(parsed.within("sideboard"))
    is_led = bool(parsed.within("commanders"))
    usual = _COMMANDER_SIZES if is_led else _MAGIC_SIZES
    if deck not in (usual if parsed.card_data or is_led else usual | _OTHER_SIZES):
        parsed.notes.append(
            f"{ODD_SIZE} {deck}, is not that of any usual format. "
            "Check that no card is missing, and that none is from outside the deck."
        )
    elif parsed.card_data and not is_led and 60 <= deck < 100 and side > SIDEBOARD_SIZE:
        parsed.notes.append(f"The sideboard's size, {side}, is over the usual {SIDEBOARD_SIZE}.")
