"""The screen of a job that is under way."""

import time
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from deckopt.dashboard.dialogs import Command
from deckopt.dashboard.frame import STARTING, Frame, pause_after
from deckopt.dashboard.jobs import Activity
from deckopt.dashboard.keys import Keys
from deckopt.dashboard.scroll_views import TextView
from deckopt.report.formatting import clipped, one_line

_SHORTEST_PAUSE = 0.2  # Seconds between frames.
_DRAWING_SHARE = 0.025  # Of one core.
_MOST_WARNINGS = 3


class Watching(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "stop", "Stop"),
        Binding("s", "kill", "Stop at once"),
        Binding("ctrl+c", "stop", show=False),
        Binding("ctrl+c", "kill", show=False),
        Binding("escape", "app.pop_screen", "Leave it running"),
        Binding("c", "command", "Command"),
    ]

    def __init__(self, activity: Activity) -> None:
        super().__init__()
        self.activity, self._lines = activity, TextView(id="live", classes="pane")
        self._spent = time.process_time()

    def compose(self) -> ComposeResult:
        self._lines.border_title = Text(one_line(self.activity.title))
        yield self._lines
        yield Keys()

    def on_mount(self) -> None:
        self._lines.show(self._frame)
        self.set_timer(_SHORTEST_PAUSE, self._tick)

    def _tick(self) -> None:
        before, self._spent = self._spent, time.process_time()
        self._lines.redraw()
        pause = pause_after(self._spent - before, _DRAWING_SHARE, _SHORTEST_PAUSE)
        self.set_timer(pause, self._tick)

    def _frame(self, width: int, height: int) -> list[Text]:
        call = self.activity.call
        notes = [f"Warning: {text}" for text in call.warnings[-_MOST_WARNINGS:]]
        notes += ["Stopping…"] * call.is_stopping
        progress = call.progress or STARTING
        frame = Frame(width, height - len(notes), is_full=True).draw(
            progress.model_copy(update={"title": ""}), time.monotonic() - self.activity.started
        )
        return [*(Text(clipped(note, width), "yellow") for note in notes), *frame]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_stopping = self.activity.call.is_stopping
        return {"stop": not is_stopping, "kill": is_stopping}.get(action, True)

    def action_stop(self) -> None:
        self.activity.call.stop()
        self._lines.redraw()
        self.refresh_bindings()

    def action_kill(self) -> None:
        self.activity.call.kill()

    def action_command(self) -> None:
        self.app.push_screen(Command(self.activity.command))
