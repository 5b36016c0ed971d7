"""A document on a terminal, drawn by rich. Words wrap; figures are never broken or cut."""

import io
import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import rich.table
import rich.tree
from rich import box
from rich.bar import Bar
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, JustifyMethod, RenderableType, RenderResult
from rich.segment import Segment, Segments
from rich.text import Text

from deckopt.document import Answer, Bars, Block, Document, Table, Tree
from deckopt.report.formatting import (
    GAP,
    bars_table,
    cell_texts,
    encodable,
    numeric_columns,
    one_line,
    printable,
)

UNLIMITED = 10**9  # As a width.
_NARROWEST_TEXT = 16
_LONGEST_BAR = 40
_BREAK = re.compile(r"(?<![\d×±]) (?![%±])")  # A figure stays with its unit or its card.
_GLUE = "\uffff"  # Stands in for a space, as rich breaks lines even at a no-break space.


def render(document: Document) -> str:
    """The text for standard output, in colour if that is a terminal."""
    terminal = sys.stdout.isatty()
    colour = terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    # A file or a pipe has no width, and tools that read lines want them whole.
    size = shutil.get_terminal_size()
    width = size.columns if terminal or "COLUMNS" in os.environ else UNLIMITED
    printer = Printer(width, sys.stdout.encoding or "utf-8", colour)
    text = printer.text(document.blocks, document.title)
    answers = [block for block in document.blocks if isinstance(block, Answer)]
    if terminal and answers and text.count("\n") >= size.lines:  # They have scrolled out of sight.
        text += "\n" + printer.text(answers, "In short")
    return text


class Printer:
    """Draws blocks for a screen of one width and encoding."""

    def __init__(self, width: int, encoding: str = "utf-8", colour: bool = False) -> None:
        self.width, self.encoding = width, encoding
        self._console = Console(
            file=io.StringIO(),
            width=width,
            height=1,  # Without both, rich takes the size of a dumb terminal to be 80 by 25.
            color_system="standard" if colour else None,
            legacy_windows=False,
        )

    def text(self, blocks: Sequence[Block], title: str = "") -> str:
        parts = self._paragraph(title, "bold")
        for number, block in enumerate(blocks):
            if drawn := self._block(block):
                under_title = number == 0 and isinstance(block, str)
                parts += drawn if under_title or not parts else [Text(), *drawn]
        with self._console.capture() as capture:
            self._console.print(Segments(self._segments(parts)), crop=False)
        return "\n".join(line.rstrip(" ") for line in capture.get().split("\n"))

    def styled_lines(self, block: Block) -> list[Text]:
        lines = map(Segment.simplify, Segment.split_lines(self._segments(self._block(block))))
        return [Text.assemble(*((text, style or "") for text, style, _ in line)) for line in lines]

    def _segments(self, parts: Sequence[RenderableType]) -> Iterator[Segment]:
        for text, style, _ in self._console.render(Group(*parts)):
            yield Segment(encodable(text.replace(_GLUE, " "), self.encoding), style)

    def _block(self, block: Block) -> list[RenderableType]:
        match block:
            case str():
                return self._paragraph(block)
            case Table():
                return self._table(block)
            case Tree():
                return [_Tree(block, self.encoding)]
            case Bars(in_terminal=True):
                return self._bars(block)
        return []

    def _paragraph(self, text: str, style: str = "") -> list[RenderableType]:
        return [_Words(line, style) for line in printable(text, self.encoding).splitlines()]

    def _table(self, table: Table) -> list[RenderableType]:
        parts: list[RenderableType] = []
        for columns in _fitted(self._columns(table), self.width):
            parts += [Text(), Group(*_rows(columns))]
        return [
            *self._paragraph(table.title, "bold"),
            *parts[1:],
            *self._paragraph(table.caption, "dim"),
        ]

    def _bars(self, bars: Bars) -> list[RenderableType]:
        """The figures, each with its bar if there is room."""
        label, *figures = columns = self._columns(bars_table(bars))
        room = min((self.width - _span(columns)) // max(len(figures), 1) - 1, _LONGEST_BAR)
        top = max((value for values in bars.series.values() for value in values), default=0)
        if room < 4 or not top > 0:
            return self._table(bars_table(bars))
        grid = rich.table.Table(box=None, padding=(0, 1, 0, 0), pad_edge=False, header_style="cyan")
        grid.add_column(width=label.width)
        cells: list[Sequence[RenderableType]] = [[Text(name) for name in label.cells]]
        for column, values in zip(figures, bars.series.values(), strict=True):
            grid.add_column(Text(column.title), justify="right", width=column.width + GAP - 1)
            grid.add_column(width=room, style="cyan")
            cells.append([Text(figure) for figure in column.cells])
            cells.append([Bar(1, 0, v / top, color="cyan") if v > 0 else "" for v in values])
        for row in zip(*cells, strict=True):
            grid.add_row(*row)
        return [*self._paragraph(bars.title, "bold"), grid]

    def _columns(self, table: Table) -> list["_Column"]:
        rows = cell_texts(table)
        return [
            _Column(
                one_line(table.columns[index].title, self.encoding),
                [encodable(row[index], self.encoding) for row in rows],
                numeric,
            )
            for index, numeric in enumerate(numeric_columns(table))
        ]


@dataclass(frozen=True)
class _Words:
    """Plain text that wraps between phrases, and inside one only if it is too long for a line."""

    line: str
    style: str = ""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        phrases = (
            phrase.replace(" ", _GLUE) if cell_len(phrase) <= options.max_width else phrase
            for phrase in _BREAK.split(self.line)
        )
        yield Text(" ".join(phrases), self.style, overflow="fold")


class _Tree(rich.tree.Tree):
    TREE_GUIDES = [("   ", "│  ", "├─ ", "└─ ")] * 3  # Narrower than rich's own.

    def __init__(self, tree: Tree, encoding: str) -> None:
        super().__init__(_Words(one_line(tree.label, encoding)), guide_style="dim")
        branches = [_Tree(branch, encoding) for branch in tree.branches]
        self.children.extend(branches)
        self.least: int = max((3 + each.least for each in branches), default=_NARROWEST_TEXT)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        """Too wide rather than with no room for the deepest labels, which rich would drop."""
        wide_enough = options.update_width(max(options.max_width, self.least))
        return super().__rich_console__(console, wide_enough)


@dataclass
class _Column:
    title: str
    cells: Sequence[str]
    numeric: bool

    def __post_init__(self) -> None:
        widest = max(map(cell_len, set(self.cells)), default=0)
        self.width = self.natural = max(widest, cell_len(self.title), 1)
        word = max(map(cell_len, self.title.split()), default=1)
        self.least = max(
            min(word, _NARROWEST_TEXT), widest if self.numeric else min(widest, _NARROWEST_TEXT)
        )

    def padded(self) -> list[str]:
        justify = str.rjust if self.numeric else str.ljust
        return [
            justify(cell, self.width + (0 if cell.isascii() else len(cell) - cell_len(cell)))
            for cell in self.cells
        ]


def _span(columns: Sequence[_Column]) -> int:
    return sum(column.width + GAP for column in columns) - GAP


def _fitted(columns: list[_Column], width: int) -> Iterator[list[_Column]]:
    """Narrow the columns to fit. rich would cut those left over, so they go in a table below."""
    waiting = columns[1:]
    while columns:
        part, waiting = columns[:1] + waiting[:1], waiting[1:]  # Each repeats the first column.
        while waiting and sum(c.least + GAP for c in part) + waiting[0].least <= width:
            part.append(waiting.pop(0))
        for column in part:
            column.width = min(column.natural, max(width, column.least))
        while _span(part) > width and (loose := [c for c in part if c.width > c.least]):
            # A title on two lines costs less than every row on two.
            max(loose, key=lambda column: (column.numeric, column.width)).width -= 1
        yield part
        if not waiting:
            return


def _rows(columns: Sequence[_Column]) -> Iterator[RenderableType]:
    """rich lays out the head and the rows that wrap. It would take seconds over 20,000 others."""
    yield _grid(columns, head=True)
    lines = list(map((" " * GAP).join, zip(*(column.padded() for column in columns), strict=True)))
    narrowed = [column for column in columns if column.width < column.natural]

    def wraps(row: int) -> bool:
        return any(cell_len(column.cells[row]) > column.width for column in narrowed)

    for wrapped, rows in groupby(range(len(lines)), wraps):
        if wrapped:
            grid = _grid(columns, head=False)
            for row in rows:
                grid.add_row(*(_Words(column.cells[row]) for column in columns))
            yield grid
        else:
            yield Segments([Segment("".join(f"{lines[row]}\n" for row in rows))])


def _grid(columns: Sequence[_Column], head: bool) -> rich.table.Table:
    grid = rich.table.Table(
        show_header=head,
        box=box.SIMPLE_HEAD,
        show_edge=False,
        padding=(0, GAP - 1, 0, 0),  # The box has a blank between columns too.
        pad_edge=False,
        header_style="cyan",
        border_style="dim",
        width=_span(columns),  # Even on a screen too narrow for it, or figures would be cut.
    )
    for column in columns:
        justify: JustifyMethod = "right" if column.numeric else "left"
        grid.add_column(_Words(column.title), justify=justify, width=column.width)
    return grid
