"""The dialog that writes a result to a file."""

import os
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.widgets import Button, Input, OptionList, Static

from deckopt.dashboard.choices import Choices
from deckopt.dashboard.dialogs import Confirm, Dialog, as_text
from deckopt.document import Document
from deckopt.errors import InputError
from deckopt.report.formatting import one_line
from deckopt.report.render.exports import FORMATS, Framing, checked_size, is_picture

Writer = Callable[[str, Framing], Awaitable[None]]  # To a path.


class _Offer(NamedTuple):
    extension: str
    description: str
    plot: int | None = None

    @property
    def ending(self) -> str:
        """Of the file's stem."""
        return f"-{self.plot}" if self.plot else ""


def _offers(document: Document) -> Iterator[_Offer]:
    if ".txt" in document.files:
        yield _Offer(".txt", "the decklist, for Arena or Moxfield")
    yield from (_Offer(extension, each.description) for extension, each in FORMATS.items())
    if len(charts := document.charts) > 1:
        for number, chart in enumerate(charts, 1):
            yield _Offer(".png", f"plot {number} alone: {one_line(chart.title)}", number)


class Export(Dialog):
    """It stays open until the file is written, so an error loses nothing."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "write", "Export", priority=True),
        Binding("down", "move(1)", "Format", key_display="↑↓"),
        Binding("up", "move(-1)", show=False),
        Binding("tab", "app.focus_next", "Next field"),
    ]

    def __init__(self, stem: str, document: Document, write: Writer) -> None:
        super().__init__("Export")
        self._offers, self._write = list(_offers(document)), write
        self._chosen = self._offers[0]
        lines = (Text.assemble(f"{o.extension:7}", (o.description, "dim")) for o in self._offers)
        self._list = Choices(*lines, compact=True)
        self._list.can_focus = False
        name = one_line(stem) + self._chosen.extension
        self._file = Input(name, compact=True, select_on_focus=False, id="file")
        self._inches = Input(placeholder="in inches, such as 6x4", compact=True)

    def contents(self) -> ComposeResult:
        yield self._list
        with HorizontalGroup():
            yield from (Static("File  ", classes="label"), self._file)
            yield (button := Button("Export", compact=True))
            button.can_focus = False
        yield HorizontalGroup(Static("Size  ", classes="label"), self._inches, id="size")
        yield Static(classes="error")

    def action_move(self, step: int) -> None:
        self._list.highlighted = ((self._list.highlighted or 0) + step) % len(self._offers)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        name = self._file.value
        stem = name.removesuffix(Path(name).suffix).removesuffix(self._chosen.ending)
        self._chosen = self._offers[event.option_index]
        self._file.value = stem + self._chosen.ending + self._chosen.extension
        self._file.action_end()

    @on(Input.Changed, "#file")
    def _offer_a_size(self) -> None:
        self.query_one("#size").display = is_picture(Path(self._file.value.strip()))

    @on(Button.Pressed)
    @on(OptionList.OptionSelected)
    def action_write(self) -> None:
        self.run_worker(self._export(self._file.value.strip()), exclusive=True)

    async def _export(self, path: str) -> None:
        status, size = self.query_one(".error", Static), self._inches.value.strip()
        if os.path.exists(os.path.expanduser(path)):  # noqa: PTH110, PTH111 (These never raise.)
            question = Confirm("Export", f"{path} exists already. Replace it?", "Yes, replace it")
            if not await self.app.push_screen_wait(question):
                return
        status.update(as_text("Writing…", "default"))
        try:
            inches = checked_size(size) if size and is_picture(Path(path)) else None
            await self._write(path, Framing(self._chosen.plot, inches))
        except InputError as error:
            status.update(as_text(str(error)))
        else:
            self.notify(one_line(f"Wrote {path}"), markup=False)
            self.dismiss(True)
