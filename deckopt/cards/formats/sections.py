"""Puts each card in its section: by the headings above it, or else by a guess that is noted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from deckopt.cards.card import BASIC_LANDS, Card
from deckopt.cards.formats.entries import Entry, ParsedList, Section, move, size
from deckopt.cards.formats.headings import is_total, key
from deckopt.cards.formats.name_tags import has_category
from deckopt.cards.names import Name, fold, letters, quoted

DECK_SIZES = (40, 60, 80, 100)
WHOLE_LISTS = (60, 75, 80, 95, 100)  # Constructed decks, with or without a sideboard.
SIDEBOARD_SIZE = 15
_LARGEST_POOL = 400  # A longer list is a cube or a collection, and has no sideboard.
_BASICS = {letters(name) for name in BASIC_LANDS}

Known = Mapping[Name, Card]


@dataclass
class Heading:
    line: int
    text: str
    section: Section | None  # None for a group's heading, a comment or a remark.
    comment: bool = False
    entries: list[Entry] = field(default_factory=list)  # Those below it with no mark of their own.
    marks: set[Section] = field(default_factory=set)  # Those of the others.


def assign_sections(items: Sequence[Entry | Heading], parsed: ParsedList) -> None:
    groups = _group(items, parsed)
    # Where lines mark the sideboard ("SB:"), comments are the user's own categories.
    last_marked = max((entry.line for entry in parsed.within("sideboard")), default=0)
    section: Section = "main"
    placed = size(parsed.within("commanders"))  # Cards of the deck proper, so far.
    led = False  # Whether cards stand right below the section's own heading.
    marks = {entry.section for entry in parsed.entries} - {"main"}
    for heading in groups:
        if heading.comment and heading.line < last_marked and _is_category(heading):
            section = "main"
            if heading.entries:
                parsed.notes.append(f"Read {_place(heading)} as a category of the main deck.")
        elif heading.section:
            if heading.section == "main" and section == "sideboard" and placed >= 40:
                raise parsed.error(heading.line, "a second deck starts. Keep one deck in a file.")
            section, led = heading.section, bool(heading.entries)
        elif section != "main" and led and heading.entries:
            if section in ("commanders", "companion"):
                section = "main"
            elif _resumes_main(heading, groups, placed):
                section = "main"
                parsed.notes.append(f"Read {_place(heading)} as part of the main deck again.")
        led = led or (section in ("commanders", "companion") and bool(heading.entries))
        if section in ("commanders", "companion") and section in marks:
            section = "main"  # The list marks such cards one by one, and these have no mark.
            if heading.entries:
                parsed.notes.append(
                    f"Read the unmarked cards below {_place(heading)} as main deck."
                )
        move(covered := _reach(heading, section, parsed), section)
        if section in heading.marks and not covered:
            section = "main"  # So the cards of the next heading would have the mark too.
        placed += size(e for e in heading.entries if e.section in ("main", "commanders"))


def _group(items: Sequence[Entry | Heading], parsed: ParsedList) -> list[Heading]:
    groups = [Heading(0, "", "main")]
    headed = True
    for item in items:
        if isinstance(item, Entry):
            item.after_gap = item.after_gap and not headed
            parsed.entries.append(item)
            if item.section == "main":
                groups[-1].entries.append(item)
            else:
                groups[-1].marks.add(item.section)
            headed = False
            continue
        parsed.headings[item.line] = item.text
        if item.section or not is_total(item.text):
            groups.append(item)
            headed = True
    return groups


def _is_category(heading: Heading) -> bool:
    return heading.section == "sideboard" or key(heading.text) in ("maybe", "maybes", "extra")


def _resumes_main(heading: Heading, groups: list[Heading], placed: int) -> bool:
    """Some sites sort "Sideboard" in among the groups of the main deck."""
    if placed in DECK_SIZES:
        return False
    earlier = [group for group in groups[:200] if group.line < heading.line and group.entries]
    in_groups = any(not group.section for group in earlier) or placed <= 2
    has_commander = any(group.section == "commanders" for group in earlier)
    return in_groups and placed < (100 if has_commander else 60)


def _reach(heading: Heading, section: Section, parsed: ParsedList) -> list[Entry]:
    """The entries that a heading covers: the main deck may follow a commander unannounced."""
    entries = heading.entries
    if section in heading.marks:  # The cards that belong here say so.
        entries = [entry for entry in entries if not has_category(entry.name)]
    if section not in ("commanders", "companion") or not entries:
        return entries
    end = next((index for index, entry in enumerate(entries) if entry.after_gap), len(entries))
    if end < len(entries):
        entries[end].after_gap = False
    if size(entries[:end]) <= (3 if section == "commanders" else 1):
        return entries[:end]
    if section == "companion":
        parsed.notes.append(f"Read only the first card below {_place(heading)} as the companion.")
        return entries[:1]
    parsed.notes.append(f"Read {_place(heading)} as a title, since a whole deck follows it.")
    return []


def _place(heading: Heading) -> str:
    return f"{quoted(heading.text)} on line {heading.line}"


def guess_sections(parsed: ParsedList, known: Known) -> None:
    """Find a commander or a sideboard that has no label. With no card `known`, counts decide."""
    if parsed.within("sideboard") and not parsed.within("main"):
        _find_main_deck(parsed)
    if parsed.within("commanders"):
        _drop_repeated_commanders(parsed, known)
    else:
        _name_commanders(parsed, _commanders_apart(parsed, known))
    if not parsed.within("sideboard"):
        _split_at_gap(parsed, known)
    if size(leaders := parsed.within("commanders")) > 2:
        lines = [(entry.line, entry.name.plain) for entry in leaders]
        parsed.note_lines("Read more than two cards as commanders", lines)
    main = parsed.within("main")
    if not parsed.within("commanders") and size(main) == 100 and _mostly_single(main):
        _name_commanders(parsed, _commanders_on_top(main, known))
        if not parsed.within("commanders"):
            parsed.notes.append(
                "Read all 100 cards as the main deck. If one is a commander, put *CMDR* after it."
            )


def _name_commanders(parsed: ParsedList, entries: list[Entry]) -> None:
    move(entries, "commanders")
    if entries:
        names = " and ".join(f"{entry.name.plain} (line {entry.line})" for entry in entries)
        parsed.notes.append(
            f"Read {names} as the commander. If that is wrong, put *CMDR* after the right card."
        )
        if main := parsed.within("main"):
            main[0].after_gap = False


def _drop_repeated_commanders(parsed: ParsedList, known: Known) -> None:
    def identity(entry: Entry) -> object:
        return known.get(entry.name) or letters(entry.name.plain)

    leaders = {identity(entry) for entry in parsed.within("commanders")}
    again = [e for e in parsed.within("main") if e.count == 1 and identity(e) in leaders]
    if again and size(parsed.within("main", "commanders")) - len(again) in (60, 100):
        move(again, "outside")


def _commanders_apart(parsed: ParsedList, known: Known) -> list[Entry]:
    """One or two cards in a block of their own, last or first, or alone in the sideboard."""
    entries, main = parsed.entries, parsed.within("main")
    gaps = [index for index, entry in enumerate(entries) if entry.after_gap]
    blocks = [entries[gaps[-1] :], entries[: gaps[0]]] if gaps else []
    for block in [*blocks, parsed.within("sideboard")]:
        if not 1 <= len(block) == size(block) <= 2 or not all(_may_lead(e, known) for e in block):
            continue
        rest = [entry for entry in main if entry not in block]
        total = size(rest) + len(block)
        near = total == 60 or (total >= 90 and size(rest) != 100 and block[0].section == "main")
        is_whole = total == 100 or (gaps and size(entries[: gaps[0]]) + len(block) == 100)
        if is_whole or (known and near and _mostly_single(rest)):
            return block
    return []


def _commanders_on_top(main: list[Entry], known: Known) -> list[Entry]:
    """Moxfield puts them first, above a list in the order of the alphabet."""
    names = [fold(entry.name.plain)[:4] for entry in main]  # Sites sort punctuation differently.
    falls = [index + 1 for index, (upper, lower) in enumerate(pairwise(names)) if upper > lower]
    is_sorted = len(falls) <= 2 + len(names) // 10
    for number in (2, 1):
        if (
            is_sorted
            and number in falls
            and all(_may_lead(entry, known) for entry in main[:number])
        ):
            return main[:number]
    cards = [known[entry.name] for entry in main if entry.name in known]
    rivals = [known[e.name] for e in main[1:] if e.name in known and _may_lead(e, known)]
    if len(falls) <= 2 and any(card.colour_identity == _colours(cards) for card in rivals):
        return []  # The alphabet alone has put a legend first.
    for number in (1, 2):
        may_lead = all(entry.name in known and _may_lead(entry, known) for entry in main[:number])
        if may_lead and _colours(cards) == _colours(cards[:number]):
            return main[:number]
    return []


def _colours(cards: list[Card]) -> frozenset[str]:
    return frozenset().union(*(card.colour_identity for card in cards))


def _may_lead(entry: Entry, known: Known) -> bool:
    if has_category(entry.name):  # A commander's would be "Commander".
        return False
    card = known.get(entry.name)
    if card is None:
        return entry.count == 1 and not _is_land(entry, known)
    kinds = card.faces[0].type_line
    leads = ("Creature", "Planeswalker", "Background", "Vehicle", "Spacecraft")
    return entry.count == 1 and "Legendary" in kinds and any(kind in kinds for kind in leads)


def _split_at_gap(parsed: ParsedList, known: Known) -> None:
    """A blank line starts the sideboard, unless it only parts the groups of the main deck."""
    main, leaders = parsed.within("main"), size(parsed.within("commanders"))
    gaps = [index for index, entry in enumerate(main) if entry.after_gap and index]
    for index in gaps if size(main) <= _LARGEST_POOL else ():
        above, below = main[:index], main[index:]
        if _is_sideboard(above, below, leaders, len(gaps) == 1, known):
            move(below, "sideboard")
            is_usual = size(above) in (60, 61, 62, 80, 81) and 12 <= size(below) <= SIDEBOARD_SIZE
            if len(gaps) > 1 or not is_usual:
                parsed.notes.append(
                    f"Read the {size(below)} cards from line {below[0].line} on as the sideboard, "
                    "since a blank line is above them. If they are not, delete that line."
                )
            return
    if gaps or (size(main) in (75, 95) and not leaders):
        across = ", across the blank lines" if gaps else ""
        parsed.notes.append(
            f"Read all {size(main)} cards as the main deck{across}. "
            'If some are a sideboard, write "Sideboard" above them.'
        )


def _find_main_deck(parsed: ParsedList) -> None:
    """A sideboard may come first, with only a blank line between it and the deck."""
    side = parsed.within("sideboard")
    gaps = [index for index, entry in enumerate(side) if entry.after_gap and index]
    ends = [
        index
        for index in gaps[:SIDEBOARD_SIZE]
        if size(side[:index]) <= min(SIDEBOARD_SIZE, size(side[index:]))
    ]
    if not ends:
        parsed.notes.append('Found no main deck. If there is one, write "Deck" above it.')
        return
    main = side[next((end for end in ends if size(side[end:]) in DECK_SIZES), ends[0]) :]
    move(main, "main")
    parsed.notes.append(
        f"Read the {size(main)} cards from line {main[0].line} on as the main deck. "
        'If that is wrong, write "Deck" above the main deck.'
    )


def _is_sideboard(
    above: list[Entry], below: list[Entry], leaders: int, only_gap: bool, known: Known
) -> bool:
    deck, rest = size(above) + leaders, size(below)
    lands_above = size(entry for entry in above if _is_land(entry, known))
    lands_below = size(entry for entry in below if _is_land(entry, known))
    if lands_below > lands_above and (lands_below == rest or not known):
        return False
    if 40 <= deck <= 42 and rest < 2 * len(below):  # A Limited pool has few copies of a card.
        return deck + rest != 100 and (only_gap or deck + rest not in (*DECK_SIZES, 75))
    if deck + rest in DECK_SIZES:
        return False
    if deck >= 60:
        if _mostly_single(above) and deck not in (60, 98, 99, 100):
            return False
        return rest <= SIDEBOARD_SIZE or (only_gap and deck in DECK_SIZES)
    # An unfinished deck. Without card data it may as well be a whole one of another game.
    return only_gap and rest <= min(SIDEBOARD_SIZE, deck) and (deck >= 40 or bool(known))


def _is_land(entry: Entry, known: Known) -> bool:
    card = known.get(entry.name)
    return card.is_land if card else letters(entry.name.plain) in _BASICS


def _mostly_single(entries: list[Entry]) -> bool:
    return len(entries) > 20 and sum(entry.count == 1 for entry in entries) > 0.8 * len(entries)
