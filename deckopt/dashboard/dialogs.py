"""The app's questions. Escape backs out of any of them."""

import os
from collections.abc import Awaitable, Callable, Mapping
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Button, Input, OptionList, Static, TextArea

from deckopt.dashboard.choices import Choices
from deckopt.dashboard.keys import Keys
from deckopt.errors import InputError
from deckopt.report.formatting import one_line, printable

Writer = Callable[[str], Awaitable[None]]  # To a path.

_HELP = """\
Everywhere
  ↑ ↓ j k       Move. PgUp, PgDn, Home and End go further
  Tab           The next pane
  Enter  Esc    Go on; go back
  c             The command that does the same
  q             Quit. A run that is under way can be resumed later
Choosing
  /             Filter the list, or type the path of any file
  p  e          Paste a decklist; edit a pasted one
  Space         In the settings, the next choice
A job
  s  r          Stop it, with the best so far; resume it
  Esc           Leave it running, and look at something else
A result
  s  S          Sort by the next column; reverse. Or click a head
  [  ]          The other tables, such as the points of a sweep
  1 to 5        The deck, its swaps, a game, the report, the list
  n  b          The next game; the one before
  z             Give the whole screen to one pane
  e  x          Export; explain what lies around the best deck"""


def plain(text: str, style: str = "") -> Text:
    """Users' text, in which nothing is markup or a code for the terminal."""
    return Text(printable(text), style)


class Dialog(ModalScreen[bool]):
    """It ends in whether the user agreed."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss(False)", "Back")]

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = plain(self._title)
            yield from self.contents()
        yield Keys()

    def contents(self) -> ComposeResult:
        raise NotImplementedError


class Confirm(Dialog):
    """Enter alone does not agree."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "dismiss(True)", "Yes"),
        Binding("n", "dismiss(False)", "No"),
        Binding("left,right", "app.focus_next", show=False),
    ]

    def __init__(self, title: str, question: str, yes: str) -> None:
        super().__init__(title)
        self._question, self._yes = question, yes

    def contents(self) -> ComposeResult:
        yield Static(plain(self._question))
        yield HorizontalGroup(Button("No", compact=True), Button(self._yes, id="yes", compact=True))

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.dismiss(event.button.id == "yes")


class Help(Dialog):
    def __init__(self) -> None:
        super().__init__("Keys")

    def contents(self) -> ComposeResult:
        text = Text(_HELP)
        text.highlight_regex(r"(?m)^\w.*", "bold")
        text.highlight_regex(r"(?m)^  .{13}", "cyan")
        yield VerticalScroll(Static(text))


class Command(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "copy", "Copy")]

    def __init__(self, command: str) -> None:
        super().__init__("The command that does the same")
        self.command = command

    def contents(self) -> ComposeResult:
        yield Static(plain(self.command))

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self.command)
        self.notify("Copied, if this terminal allows it.")
        self.dismiss(True)


class Paste(Dialog):
    """Its `text` outlasts it, so that a slip of a key loses nothing."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "use", "Use this list")]

    def __init__(self, text: str, error: str = "") -> None:
        super().__init__("Paste or type a decklist")
        self.text, self._error = text, error

    def contents(self) -> ComposeResult:
        example = "4 Lightning Bolt\n20 Mountain\n\nAn export of Arena, Moxfield or MTGO will do."
        yield TextArea(self.text, compact=True, show_line_numbers=True, placeholder=example)
        if self._error:
            yield Static(plain(self._error), classes="error")
        yield HorizontalGroup(Button("Use this list (Ctrl-S)", compact=True))

    def on_text_area_changed(self, event: TextArea.Changed) -> None:
        self.text = event.text_area.text

    @on(Button.Pressed)
    def action_use(self) -> None:
        self.text = self.query_one(TextArea).text
        self.dismiss(True)


class Export(Dialog):
    """It stays open until the file is written, so an error loses nothing."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "write", "Export", priority=True),
        Binding("down", "move(1)", "Format", key_display="↑↓"),
        Binding("up", "move(-1)", show=False),
    ]

    def __init__(self, stem: str, formats: Mapping[str, str], write: Writer) -> None:
        super().__init__("Export")
        self._stem, self._formats, self._write = stem, formats, write

    def contents(self) -> ComposeResult:
        names = (Text.assemble(f"{key:7}", (text, "dim")) for key, text in self._formats.items())
        formats = Choices(*names, compact=True)
        formats.can_focus = False
        yield formats
        name = one_line(self._stem) + next(iter(self._formats))
        with HorizontalGroup():
            yield Static("File  ", id="label")
            yield Input(name, compact=True, select_on_focus=False)
            yield Button("Export", compact=True)
        yield Static(classes="error")

    def action_move(self, step: int) -> None:
        formats = self.query_one(OptionList)
        formats.highlighted = ((formats.highlighted or 0) + step) % formats.option_count

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        name = self.query_one(Input)
        stem = name.value.removesuffix(Path(name.value).suffix)
        name.value = stem + list(self._formats)[event.option_index]
        name.action_end()

    @on(Button.Pressed)
    def action_write(self) -> None:
        self.run_worker(self._export(self.query_one(Input).value.strip()), exclusive=True)

    async def _export(self, path: str) -> None:
        status = self.query_one(".error", Static)
        if os.path.exists(os.path.expanduser(path)):  # noqa: PTH110, PTH111 (These never raise.)
            question = Confirm("Export", f"{path} exists already. Replace it?", "Yes, replace it")
            if not await self.app.push_screen_wait(question):
                return
        status.update(plain("Writing…", "default"))
        try:
            await self._write(path)
        except InputError as error:
            status.update(plain(str(error)))
        else:
            self.notify(one_line(f"Wrote {path}"), markup=False)
            self.dismiss(True)
