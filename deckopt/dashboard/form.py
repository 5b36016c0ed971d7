"""A job's settings, a line each. One input moves among the lines, so a form appears at once."""

from typing import ClassVar

from rich.cells import cell_len, set_cell_size
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalScroll
from textual.geometry import Region
from textual.message import Message
from textual.widgets import Input, Static

from deckopt.dashboard.jobs import NO, YES, Field, Job
from deckopt.report.formatting import clipped, one_line

_LONGEST_LABEL = 26
_BOXES = {YES: "[x]", NO: "[ ]"}


class _Editor(Input):
    """In a field with choices, Space takes the next one."""

    def __init__(self, form: "Form") -> None:
        self._form = form
        super().__init__(compact=True, select_on_focus=False)
        self.cursor_blink = False

    def watch_value(self, value: str) -> None:
        self._form.take(value)  # At once: a message might come after the cursor has moved on.

    def on_key(self, event: events.Key) -> None:
        form = self._form
        is_box = form.field is not None and form.field.choices == (YES, NO)
        if form.field and form.field.choices and event.key == "space":
            form.choose_next()
        elif not (is_box and event.is_printable):
            return
        event.stop()
        event.prevent_default()


class Form(VerticalScroll, can_focus=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move(1)", "Move", key_display="↑↓", priority=True),
        Binding("up", "move(-1)", show=False, priority=True),
        Binding("pagedown", "move(8)", show=False, priority=True),
        Binding("pageup", "move(-8)", show=False, priority=True),
    ]

    class Changed(Message):
        pass

    class Moved(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self._job: Job | None = None
        self._fields: list[Field] = []
        self._line = 0
        self._above, self._label, self._below = Static(), Static(id="label"), Static()
        self.editor = _Editor(self)

    def compose(self) -> ComposeResult:
        yield self._above
        yield HorizontalGroup(self._label, self.editor)
        yield self._below

    @property
    def field(self) -> Field | None:
        return self._fields[self._line] if self._fields else None

    def show(self, job: Job | None) -> None:
        """If it is the same job, with more fields, the cursor stays in its own."""
        key = self.field.key if self.field and job is self._job else None
        self._job, self._fields = job, job.fields if job else []
        self.editor.display = bool(self._fields)
        self.go_to(key)

    def go_to(self, key: str | None) -> None:
        self._line = next((n for n, each in enumerate(self._fields) if each.key == key), 0)
        self._draw()

    def action_move(self, lines: int) -> None:
        self._line = max(min(self._line + lines, len(self._fields) - 1), 0)
        self._draw()
        self.post_message(self.Moved())

    def choose_next(self) -> None:
        assert self._job
        assert self.field
        choices, now = self.field.choices, self._job[self.field.key] or self.field.default
        text = choices[(choices.index(now) + 1) % len(choices) if now in choices else 0]
        self._job[self.field.key] = "" if text == self.field.default else text
        self._draw()
        self.post_message(self.Changed())

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) is None or not self._fields:
            return
        line = at.y + self.scroll_offset.y
        is_again = line == self._line
        if line < len(self._fields):
            self.action_move(line - self._line)
            choices = self._fields[line].choices
            if choices == (YES, NO) or (choices and is_again):
                self.choose_next()
        self.editor.focus()

    def take(self, text: str) -> None:
        job, field = self._job, self.field
        if job and field and field.choices != (YES, NO) and job[field.key] != text:
            job[field.key] = text
            self.post_message(self.Changed())

    def _draw(self) -> None:
        job, fields, field = self._job, self._fields, self.field
        width = min(max((cell_len(each.label) for each in fields), default=0), _LONGEST_LABEL)
        labels = [set_cell_size(clipped(each.label, width), width + 2) for each in fields]
        lines = []
        for label, each in zip(labels, fields, strict=True):
            typed, default = self._texts(each)
            lines.append(Text.assemble(label, (typed, "bold cyan") if typed else (default, "dim")))
        for part, own in (
            (self._above, lines[: self._line]),
            (self._below, lines[self._line + 1 :]),
        ):
            part.update(Text("\n", no_wrap=True, overflow="ellipsis").join(own))
            part.display = bool(own)
        self._label.update(Text(labels[self._line] if field else "No settings" * bool(job)))
        if field:
            typed, self.editor.placeholder = self._texts(field)
            if typed != self.editor.value:
                self.editor.value, self.editor.cursor_position = typed, len(typed)
        self.on_resize()

    def on_resize(self) -> None:
        self.scroll_to_region(Region(0, self._line, 1, 1), animate=False, immediate=True)

    def _texts(self, field: Field) -> tuple[str, str]:
        """What was typed, and what counts without it."""
        assert self._job
        typed = self._job[field.key]
        if field.choices == (YES, NO):
            return _BOXES.get(typed, ""), _BOXES[field.default]
        return typed, one_line(field.default) or "–"
