"""The app's questions. Escape backs out of any of them."""

from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Button, Static, TextArea

from deckopt.dashboard.keys import Keys
from deckopt.report.formatting import printable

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
  z  y          Give the whole screen to one pane; copy the list
  e  x          Export; explain what lies around the best deck"""


def as_text(text: str, style: str = "") -> Text:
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
            box.border_title = as_text(self._title)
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
        yield Static(as_text(self._question))
        yield HorizontalGroup(Button("No", compact=True), Button(self._yes, id="yes", compact=True))

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.dismiss(event.button.id == "yes")


class Consent(Confirm):
    """No one key agrees: it comes unasked, and may meet a key that was meant for another thing."""

    def __init__(self, fact: str) -> None:
        question = f"{fact} It can do all that you can. Do you trust it?"
        super().__init__("Run this code?", question, "Yes, run it")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return (action, parameters) != ("dismiss", (True,))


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
        yield Static(as_text(self.command))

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
            yield Static(as_text(self._error), classes="error")
        yield HorizontalGroup(Button("Use this list (Ctrl-S)", compact=True))

    def on_text_area_changed(self, event: TextArea.Changed) -> None:
        self.text = event.text_area.text

    @on(Button.Pressed)
    def action_use(self) -> None:
        self.text = self.query_one(TextArea).text
        self.dismiss(True)
