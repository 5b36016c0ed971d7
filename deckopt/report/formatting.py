"""Turning values into plain text, the same way for every medium."""

import json
import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rich.cells import cell_len, set_cell_size

from deckopt.document import Bars, Cell, Column, Table

GAP = 2  # Between the columns of a table in a terminal.
Z_95 = 1.96  # Standard errors in a 95 % margin.

# Control codes, lone surrogates, non-characters, and the marks that reorder a line.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u202a-\u202e\u2066-\u2069]"
)
_IN_ASCII = {"±": "+/-", "…": "...", "→": "->", "≥": ">=", "≤": "<=", "›": ">"} | dict(
    zip("−–—×·’“”─│├└█▉▊▋▌▍▎▏▁▂▃▄▅▆▇░▒▓━●", '---x-\'""-|+`####    _.-=+*%.:*=o', strict=True)
)


def printable(text: str, encoding: str = "utf-8") -> str:
    """The text with nothing in it that a terminal would obey or could not encode."""
    text = _UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n")).replace("\t", " ")
    return encodable(text, encoding)


def encodable(text: str, encoding: str) -> str:
    """The text with the nearest characters that the encoding has."""
    if text.isascii() or encoding.lower().startswith("utf"):
        return text
    return "".join(_nearest(character, encoding) for character in text)


def _nearest(character: str, encoding: str) -> str:
    if character.encode(encoding, "ignore"):
        return character
    unaccented = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return _IN_ASCII.get(character) or unaccented or "?"


def one_line(text: str, encoding: str = "utf-8") -> str:
    return printable(text, encoding).replace("\n", " ")


def clipped(text: str, width: int) -> str:
    """One line of at most that many terminal cells."""
    line = one_line(text)
    return line if cell_len(line) <= width else set_cell_size(line, max(width - 1, 0)) + "…"


def halves(title: str) -> tuple[str, str]:
    """A column's title on two lines, broken where that makes it narrowest."""
    breaks = [(title[:n], title[n + 1 :]) for n, letter in enumerate(title) if letter == " "]
    return min(breaks, key=lambda pair: max(map(cell_len, pair)), default=("", title))


def cell_text(value: Cell, specification: str = "") -> str:
    if isinstance(value, str):
        return one_line(value)
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    text = format(value, specification or (".6g" if isinstance(value, float) else ""))
    return text if text.strip("-0.%") else text.removeprefix("-")  # No "-0.00".


def setting_cell(value: Any) -> Cell:
    """A setting as the study spells it."""
    plain = isinstance(value, str | int | float | None) and not isinstance(value, bool)
    return value if plain else json.dumps(value, ensure_ascii=False)


def cell_texts(table: Table) -> list[list[str]]:
    return [
        [cell_text(value, column.format) for value, column in zip(row, table.columns, strict=True)]
        for row in table.rows
    ]


def numeric_columns(table: Table) -> list[bool]:
    """Which columns hold figures. Those are set to the right, and never broken."""
    return [
        bool(column.format) or any(not isinstance(row[index], str | None) for row in table.rows)
        for index, column in enumerate(table.columns)
    ]


def bars_table(bars: Bars) -> Table:
    columns = [Column(""), *(Column(name, bars.format) for name in bars.series)]
    return Table(bars.title, columns, list(zip(bars.labels, *bars.series.values(), strict=True)))


def shortened(table: Table, most_rows: int) -> Table:
    if len(table.rows) <= most_rows:
        return table
    caption = f"The first {most_rows} of {len(table.rows):,} rows. {table.caption}".strip()
    return replace(table, rows=table.rows[:most_rows], caption=caption)


def marked_title(title: str, is_finished: bool) -> str:
    return title if is_finished else f"{title} (unfinished)"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], joint: str = "and", comma: str = ", ") -> str:
    return f" {joint} ".join(filter(None, [comma.join(names[:-1]), names[-1]]))


def rounded(number: float) -> str:
    """A large count as people say it: 17,550 or 20.4 million."""
    for size, name in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if number >= 1000 * size:
            return f"{number:.1e}"
        if number >= 0.9995 * size:
            return f"{round(number / size, 1):g} {name}"
    return f"{number:,.0f}"


def duration(seconds: float) -> str:
    if seconds < 9.95:
        return f"{seconds:.2f} s" if seconds < 0.095 else f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def score_format(largest: float, margin: float = 0.0) -> str:
    """Nine digits for an exact score; for a sampled one, down to two digits of its margin."""
    if 0 < abs(largest) < 1e-11 or 1e15 <= abs(largest) < math.inf:
        digits = math.log10(abs(largest)) - math.log10(margin) if 0 < margin < math.inf else 7
        return f".{min(max(math.ceil(digits) + 1, 1), 8)}e"
    decimals = 9 - (len(str(int(abs(largest)))) if 1 <= abs(largest) < math.inf else 0)
    if 0 < abs(largest) < 1e-4:
        decimals = min(5 - math.floor(math.log10(abs(largest))), 16)
    if 0 < margin < math.inf:
        decimals = min(decimals, 1 - math.floor(math.log10(margin)))
    return f".{max(decimals, 0)}f"
