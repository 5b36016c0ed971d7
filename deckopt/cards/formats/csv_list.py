"""Lists in columns with a header: CSV exports, and tables pasted from a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from deckopt.cards.formats import headings
from deckopt.cards.formats.entries import MTGO_COMMANDER, Entry, ParsedList, Section, tidy
from deckopt.cards.formats.name_tags import section_of_categories, split_name
from deckopt.cards.formats.outside import is_never_drawn
from deckopt.cards.names import letters, printing, quoted

# What each column may be called, the best name first.
_COLUMNS = {
    "name": "cardname name card cards cardtitle productname karte carte carta nom nombre nome",
    "count": """quantity qty count copies amount quantityx totalqty totalquantity anzahl menge
        quantite cantidad #""",
    "board": "board section zone boardtype",
    "categories": "category categories",
    "set": "setcode editioncode set edition printing",
    "number": "collectornumber cardnumber collector",
    "sideboard": "sideboard sideboarded issideboard side sb",
    "commanders": "commander iscommander",
    "companion": "companion iscompanion",
    "outside": "maybeboard ismaybeboard",
    "type": "type typeline cardtype",
    "annotation": "annotation",
    "unused": "cmc manavalue manacost rarity",  # But they tell a header from a card.
}
_FLAGS: tuple[Section, ...] = ("outside", "sideboard", "companion", "commanders")
_BOARDS: dict[str, Section] = dict.fromkeys(("acquire", "token", "tokens"), "outside")
_NOT_COUNTS = re.compile(
    r"cmc|mv|manavalue|.*(id|cost|price|number)|power|toughness|year|elo|foil|rating"
)
_LEADERS = ("leader", "base", "identity", "investigator")  # As types, in other games.
_END = "\uffff"  # Put after the text, where an open quote takes it into a cell.
_OPEN_QUOTE = "a quote is never closed. Close it, or delete it."
_YES, _NO = ("true", "yes", "y", "x", "1"), ("false", "no", "n", "0", "")


class Row(NamedTuple):
    line: int
    cells: list[str]
    after_gap: bool


def read(text: str, parsed: ParsedList) -> bool:
    """False if the text has no header row, and so is no table."""
    parsed.refuse_long_lines(text)
    for separator in ",;\t|":
        rows = _rows(text, separator, parsed)
        above: list[Row] = []
        for header in islice(rows, 20):
            columns = _columns(header.cells)
            if "name" in columns and ("count" in columns or len(columns) > (2 if above else 1)):
                body = list(rows)
                _refuse_two_lists(header, columns, parsed)
                _check_counts(header, body, columns, parsed)
                skipped = [(row.line, quoted(" ".join(row.cells).strip())) for row in above]
                skipped += _read_rows(body, header.cells, columns, separator, parsed)
                parsed.note_lines("Read as a title, heading or total, not as a card", skipped)
                return True
            above.append(header)
    return False


def _rows(text: str, separator: str, parsed: ParsedList) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=separator, skipinitialspace=True)
    start, gap = 1, False
    try:
        for row in reader:
            cells = [tidy(cell) for cell in row]
            if re.search(r"\w", "".join(cells)) and not cells[0].startswith(("sep=", "```")):
                yield Row(start, cells, gap)
            start, gap = reader.line_num + 1, not any(cells)
    except csv.Error:
        raise parsed.error(start, _OPEN_QUOTE) from None


def _titles(cells: list[str]) -> list[str]:
    return [letters(cell[:40]).replace("_", "") or cell for cell in cells[:200]]


def _columns(cells: list[str]) -> dict[str, int]:
    titles = _titles(cells)
    found = {}
    for column, names in _COLUMNS.items():
        if matches := [titles.index(name) for name in names.split() if name in titles]:
            found[column] = matches[0]
    return found


def _refuse_two_lists(header: Row, columns: dict[str, int], parsed: ParsedList) -> None:
    titles = _titles(header.cells)
    if any(titles.count(titles[columns[key]]) > 1 for key in ("name", "count") if key in columns):
        raise parsed.error(
            header.line,
            "there seem to be two lists side by side. Put one below the other, "
            'with a row "Sideboard" above the sideboard.',
        )


def _check_counts(
    header: Row, rows: list[Row], columns: dict[str, int], parsed: ParsedList
) -> None:
    """Without a column of counts each row is one copy, unless another column may hold them."""
    line, titles, _ = header

    def values_in(index: int) -> list[str]:
        return [cell for row in rows for cell in row.cells[index : index + 1] if cell]

    if "count" in columns:
        values = values_in(columns["count"])
        numbers_rows = len(values) > 4 and values == [str(n + 1) for n in range(len(values))]
        if titles[columns["count"]] != "#" or not numbers_rows:
            return
        del columns["count"]
    for index, (title, title_key) in enumerate(zip(titles, _titles(titles), strict=False)):
        values = values_in(index) if title != "#" else []
        is_other = index == columns.get("number") or _NOT_COUNTS.fullmatch(title_key)
        if values and not is_other and all(map(str.isdecimal, values)):
            raise parsed.error(
                line,
                f"no column is called Quantity. If {quoted(title)} has the counts, rename it; "
                "if not, add that column.",
            )
    parsed.notes.append(f"Read each row as one copy, since line {line} has no Quantity column.")


def _read_rows(
    rows: list[Row], header: list[str], columns: dict[str, int], separator: str, parsed: ParsedList
) -> list[tuple[int, str]]:
    """Add the cards to `parsed`, and return the rows that are not cards."""
    skipped = []
    heading: Section = "main"
    unlabelled = not {"board", *_FLAGS} & set(columns)
    for number, cells, after_gap in rows:
        if _END in cells[-1]:
            raise parsed.error(number, _OPEN_QUOTE)
        if cells == header:
            continue
        filled = [cell for cell in cells if cell]
        if len(filled) == 1 and (section := headings.section_named(filled[0])):
            heading, parsed.headings[number] = section, filled[0]
            continue
        row = _by_column(cells, len(header), columns, separator)
        is_total = any(headings.is_total(cell) for cell in filled[:2])
        is_group = len(filled) == 1 and headings.is_group(filled[0])
        if is_total or is_group or not (row["name"] or row.get("count", "").isdigit()):
            skipped.append((number, quoted(" ".join(filled))))
            parsed.headings[number] = " ".join(filled)
            continue
        if not row["name"]:
            raise parsed.error(number, "this row has a count but no card name.")
        name, marked = split_name(row["name"])
        where = printing(row.get("set", ""), row.get("number", ""))
        section = _section(number, row, parsed) or heading
        section = marked if marked and section in ("main", heading) else section
        count = parsed.count(number, row.get("count", "1"))
        name = replace(name, printing=where or name.printing)
        parsed.entries.append(Entry(number, count, name, section, after_gap and unlabelled))
    return skipped


def _by_column(
    cells: list[str], width: int, columns: dict[str, int], separator: str
) -> dict[str, str]:
    while len(cells) > width and not cells[-1]:
        cells = cells[:-1]
    if len(cells) > width:  # A comma in a name that nobody quoted.
        start = columns["name"]
        end = start + len(cells) - width + 1
        cells = [*cells[:start], f"{separator} ".join(cells[start:end]), *cells[end:]]
    return {column: cells[index] if index < len(cells) else "" for column, index in columns.items()}


def _section(number: int, row: dict[str, str], parsed: ParsedList) -> Section | None:
    section = None
    if board := row.get("board"):
        section = _BOARDS.get(letters(board)) or headings.section_named(board)
        if not section and headings.is_surely_apart(board):
            section = "outside"
        if not section and not headings.is_group(board) and letters(board)[:-1] != "column":
            raise parsed.error(
                number,
                f"{quoted(board)} is no part of a deck. "
                "Write main, sideboard, commander, companion or maybeboard.",
            )
    if section in (None, "main"):
        section = section_of_categories(row.get("categories", "")) or section
    for flag in _FLAGS:
        value = letters(row.get(flag, ""))
        if value in _YES:
            section = flag
        elif value not in _NO:
            raise parsed.error(
                number,
                f"{quoted(row[flag])} is neither yes nor no. "
                "Give each section its own rows, and name it in a column called Board.",
            )
    if is_never_drawn(row.get("type", "")) or headings.key(row.get("type", "")) in _LEADERS:
        return "outside"
    return "commanders" if row.get("annotation") == MTGO_COMMANDER else section
