"""Widgets that draw only the lines in view, so that length costs nothing."""

import math
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from deckopt.document import Cell
from deckopt.report.formatting import GAP, cell_text, clipped, halves, one_line

if TYPE_CHECKING:
    from deckopt.dashboard.layout import Page

Drawing = Callable[[int, int], Sequence[Text]]  # From a width and a height.

_NARROWEST_TEXT = 20
_FIGURE = re.compile(r"[<$]?([-+−]?\d[\d,]*(\.\d+)?)")
_HEAD, _CURSOR = Style(color="cyan", bold=True), Style(reverse=True)


class TextView(ScrollView, can_focus=True):
    """Text that is drawn anew for each size."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "scroll_down", show=False),
        Binding("k", "scroll_up", show=False),
    ]

    _draw: Drawing | None = None
    _lines: Sequence[Text] = ()

    def show(self, draw: Drawing) -> None:
        self._draw = draw
        self.scroll_to(0, 0, animate=False, immediate=True)
        self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        width, height = self.scrollable_content_region.size
        if self._draw and width:
            self._lines = self._draw(width, height)
            widest = max((line.cell_len for line in self._lines), default=0)
            self.virtual_size = Size(max(widest, width), max(len(self._lines), height))
            self.refresh()

    def render_line(self, y: int) -> Strip:
        left, top = self.scroll_offset
        line = self._lines[top + y] if top + y < len(self._lines) else Text()
        strip = Strip(Text.assemble(line).render(self.app.console))  # With the line's own style.
        return strip.crop_extend(left, left + self.size.width, None).apply_style(self.rich_style)


class Rows(ScrollView, can_focus=True):
    """A table with a cursor, under heads that stay. A `DataTable` takes seconds over 20,000."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", show=False),
        Binding("up,k", "move(-1)", show=False),
        Binding("pagedown", "turn(1)", show=False),
        Binding("pageup", "turn(-1)", show=False),
        Binding("end,G", "move(1e9)", show=False),
        Binding("home,g", "move(-1e9)", show=False),
        Binding("s", "sort_by_next", "Sort"),
        Binding("S", "reverse", show=False),
    ]

    class Moved(Message):
        pass

    page: "Page | None" = None
    cursor = 0  # Among the rows as they are sorted.

    def show(self, page: "Page") -> None:
        self.page, self.cursor = page, page.best_row
        self._order = list(range(len(page.table.rows)))
        self._column: int | None = None  # That they are sorted by.
        self._is_reversed = False
        self._fit()
        self.action_move(0)

    @property
    def row(self) -> int:
        """Its number in the table."""
        return self._order[self.cursor]

    @property
    def full_width(self) -> int:
        return sum(self._natural_widths(halved=False)) + GAP * (len(self._widths) - 1)

    def on_resize(self) -> None:
        if self.page:
            self._fit()
            middle = self.cursor - self._rows_in_view // 2
            self.scroll_to(y=middle, animate=False, immediate=True, force=True)
            self.action_move(0)

    def _natural_widths(self, halved: bool) -> list[int]:
        assert self.page
        heads = [halves(title) if halved else (title,) for title in self._titles()]
        pairs = zip(self.page.widths, heads, strict=True)
        return [max(width, *map(cell_len, head)) for width, head in pairs]

    def _titles(self) -> list[str]:
        assert self.page
        titles = [one_line(column.title) for column in self.page.table.columns]
        if self._column is not None:
            titles[self._column] += "▼" if self._is_reversed else "▲"
        return titles

    def _fit(self) -> None:
        """First the heads take two lines, and then words are cut. Figures scroll sideways."""
        assert self.page
        titles = self._titles()
        room = self.scrollable_content_region.width - GAP * (len(titles) - 1)
        self._widths = widths = self._natural_widths(halved=False)
        self._heads: list[Sequence[str]] = [titles]
        if sum(widths) > room and (narrower := self._natural_widths(halved=True)) != widths:
            self._widths = widths = narrower
            pairs = zip(titles, widths, strict=True)
            broken = [halves(t) if cell_len(t) > width else ("", t) for t, width in pairs]
            self._heads = list(zip(*broken, strict=True))
        for column in sorted(range(len(widths)), key=lambda column: -widths[column]):
            if not self.page.numeric[column] and (excess := sum(widths) - room) > 0:
                widths[column] = max(widths[column] - excess, min(widths[column], _NARROWEST_TEXT))
        width = sum(widths) + GAP * (len(widths) - 1)
        self.virtual_size = Size(width, len(self._order) + len(self._heads))

    def render_line(self, y: int) -> Strip:
        left, top = self.scroll_offset
        cells: Sequence[str] = ()
        style = self.rich_style
        if self.page and y < len(self._heads):
            cells, style = self._heads[y], style + _HEAD
        elif self.page and (index := top + y - len(self._heads)) < len(self._order):
            pairs = zip(
                self.page.table.rows[self._order[index]], self.page.table.columns, strict=True
            )
            cells = [cell_text(cell, column.format) for cell, column in pairs]
            style += _CURSOR if index == self.cursor else None
        text = (" " * GAP).join(self._padded(column, cell) for column, cell in enumerate(cells))
        return Strip([Segment(text, style)]).crop_extend(left, left + self.size.width, style)

    def _padded(self, column: int, cell: str) -> str:
        assert self.page
        text = clipped(cell, self._widths[column])
        padding = " " * (self._widths[column] - cell_len(text))
        return padding + text if self.page.numeric[column] else text + padding

    @property
    def _rows_in_view(self) -> int:
        return max(self.scrollable_content_region.height - len(self._heads), 1)

    def action_move(self, rows: float) -> None:
        self.cursor = int(min(max(self.cursor + rows, 0), len(self._order) - 1))
        top = min(max(self.scroll_offset.y, self.cursor - self._rows_in_view + 1), self.cursor)
        self.scroll_to(y=top, animate=False, immediate=True, force=True)
        self.refresh()
        self.post_message(self.Moved())

    def action_turn(self, pages: int) -> None:
        self.action_move(pages * self._rows_in_view)

    def action_sort_by_next(self) -> None:
        column = 1 if self._column is None else self._column + 1
        self.sort(column % len(self._widths), False)

    def action_reverse(self) -> None:
        self.sort(self._column or 0, not self._is_reversed)

    def sort(self, column: int, is_reversed: bool) -> None:
        assert self.page
        self._column, self._is_reversed = column, is_reversed
        keys = [_sort_key(row[column]) for row in self.page.table.rows]
        self._order = sorted(range(len(keys)), key=keys.__getitem__, reverse=is_reversed)
        self._fit()
        self.action_move(-math.inf)

    def on_click(self, event: events.Click) -> None:
        if not self.page or (at := event.get_content_offset(self)) is None:
            return
        left, top = self.scroll_offset
        if at.y >= len(self._heads):
            self.action_move(top + at.y - len(self._heads) - self.cursor)
            return
        right = 0
        for column, width in enumerate(self._widths):
            if left + at.x < (right := right + width + GAP):
                self.sort(column, column == self._column and not self._is_reversed)
                return


def _sort_key(cell: Cell) -> tuple[float, str]:
    """Text that starts with a figure, such as an interval or "<0.001", goes by that figure."""
    if not isinstance(cell, str):
        return -math.inf if cell is None or math.isnan(cell) else cell, ""
    figure = _FIGURE.match(cell)
    return float(figure[1].replace("−", "-").replace(",", "")) if figure else math.inf, cell
