"""The first screen: what there is to work on, what can be done with it, and the settings."""

import asyncio
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual import events, on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import Screen
from textual.widgets import Input, OptionList, Static

from deckopt.dashboard.choices import Choices
from deckopt.dashboard.dialogs import Command, Paste, as_text
from deckopt.dashboard.form import Form
from deckopt.dashboard.jobs import JOBS, YES, Activity, Field, FieldError, Job, Subject
from deckopt.dashboard.keys import Keys
from deckopt.dashboard.library import Item, Library
from deckopt.dashboard.processes import Call
from deckopt.errors import InputError
from deckopt.report.formatting import one_line

if TYPE_CHECKING:
    from deckopt.dashboard.app import Dashboard

_PAUSE = 0.2  # In the typing, before another process is asked to check it.
_WELCOME = (
    "Paste a decklist to get better lands for it, or to see how it plays: press Enter.\n\n"
    "Or move down to a study, which finds the best counts of cards for one question."
)


class Home(Screen[None]):
    app: "Dashboard"

    AUTO_FOCUS = "#library"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "Choose", priority=True),
        Binding("enter", "start", "Start", priority=True),
        Binding("tab", "settings", "Settings", priority=True),
        Binding("escape", "back", "Back", priority=True),
        Binding("slash", "filter", "Filter", priority=True),
        Binding("p", "paste", "Paste"),
        Binding("e", "edit", "Edit list"),
        Binding("c", "command", "Command", priority=True),
        Binding("down", "leave_filter", show=False, priority=True),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.job: Job | None = None
        self._library = Library()
        self._shown: Item = None
        self._unused_text = ""  # Of a list whose dialog was left.
        self._error = ""
        self._about, self._jobs = Static(id="about"), Choices(id="jobs", compact=True)
        self._form, self._status = Form(), Static(id="status")

    def compose(self) -> ComposeResult:
        with Horizontal():
            yield self._library
            with Vertical(id="right"):
                yield Vertical(self._about, self._jobs, id="subject", classes="pane")
                with Vertical(id="settings", classes="pane"):
                    yield self._form
                    yield VerticalScroll(self._status, id="advice", can_focus=False)
        yield Keys()

    def on_screen_resume(self) -> None:
        self.reload()

    def reload(self) -> None:
        self._library.reload()
        self._show_item_anew()

    def complain(self, error: str) -> None:
        self._error = error
        self._advise()

    # The item under the cursor.

    @on(Input.Changed, "#filter")
    def _filter_changed(self) -> None:
        if self._library.apply_filter():
            self._show_item_anew()
        else:
            self._show_item()

    def _show_item_anew(self) -> None:
        """Even if it is the one in view: a run may have finished since."""
        self._shown = None
        self._show_item()

    @on(OptionList.OptionHighlighted, "#library")
    def _show_item(self) -> None:
        if (item := self._library.item) and item is self._shown:
            return
        self._shown = item
        subject = item.subject if isinstance(item, Activity) else item
        pane = self.query_one("#subject")
        self.query_one("#settings").display = subject is not None
        if subject is None:
            self._jobs.clear_options()
            pane.border_title = "Welcome" if self._library.has_matches else ""
            self._about.update(
                _WELCOME if self._library.has_matches else "Escape clears the filter."
            )
            self._about.display, self.job = True, None
        else:
            entry, verbs = subject.entry, subject.verbs
            pane.border_title = Text(one_line(entry.title))
            about = f"{entry.name}\n{entry.about}" if entry.kind == "run" else entry.about
            if isinstance(item, Activity) and item.layout:  # Results can have the same name.
                about = item.layout.document.lead
            self._about.update(as_text(about))
            self._about.display = bool(about)
            texts = (Text.assemble(f"{v:10}", (JOBS[entry.kind][v], "dim")) for v in verbs)
            self._jobs.set_options(texts)
            verb = item.verb if isinstance(item, Activity) else subject.verb
            self._jobs.highlighted = verbs.index(verb) if verb in verbs else 0
            self._show_job(subject)
            if isinstance(item, Activity) and item.error:
                self.complain(item.error)
        self.refresh_bindings()

    # The job and its settings.

    @on(OptionList.OptionHighlighted, "#jobs")
    def _job_changed(self) -> None:
        if self.job:
            self._show_job(self.job.subject)

    def _show_job(self, subject: Subject) -> None:
        subject.verb = verb = subject.verbs[self._jobs.highlighted or 0]
        if not self.job or (self.job.subject, self.job.verb) != (subject, verb):
            self.job = Job(subject, self.app.commands[verb])
            self.query_one("#settings").border_title = f"Settings of {verb}"
            self._form.show(self.job)
            self._check()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        box = self._library.filter
        box.display = bool(box.value) or event.widget is box
        if self.job and not self.job.subject.study_keys and not self._error:
            self._check()
        self._advise()

    @on(Form.Changed)
    def _check(self) -> None:
        """What the command's parser can tell comes at once, and the rest after a pause."""
        assert self.job
        self.workers.cancel_group(self, "check")
        self._error = ""
        try:
            options = self.job.options()
        except FieldError as error:
            self._error = "" if error.is_missing else str(error)
        else:
            # Not while the user only browses: to read a study may take seconds, or a download.
            if self._is_at_job:
                self._check_fully(self.job, options)
        self._advise()

    @work(group="check")
    async def _check_fully(self, job: Job, options: dict[str, object]) -> None:
        await asyncio.sleep(_PAUSE)
        name, ask = job.subject.entry.name, self.app.processes.make_in_turn
        try:
            if job.subject.entry.kind == "study":
                keys = await ask(Call("deckopt.api.inspecting:study_keys", name, options))
                fields = [Field(key, key, *more) for key, *more in keys]
                if fields != job.subject.study_keys:
                    job.subject.study_keys = fields
                    self._form.show(self.job)
            await ask(Call("deckopt.api.inspecting:check", job.verb, name, options))
        except InputError as error:
            self.complain(str(error))

    @on(Form.Moved)
    def _advise(self) -> None:
        field, text = self._form.field, ""
        if field and self.focused is self._form.editor:
            how = f"Space: {', '.join(field.choices)}." if field.choices else ""
            text = f"{field.help} {'Space ticks.' if YES in field.choices else how}".strip()
        self._status.update(
            as_text(self._error, "bold red") if self._error else as_text(text, "dim")
        )
        self.query_one("#advice").display = bool(self._error or text)

    # The keys.

    @property
    def _is_at_job(self) -> bool:
        return self.job is not None and self.focused in (self._jobs, self._form.editor)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {
            "choose": not self._is_at_job,
            "start": self._is_at_job,
            "settings": self.focused is self._jobs and self._form.field is not None,
            "back": self.focused is not self._library.choices or bool(self._library.filter.value),
            "filter": not self._is_at_job,
            "edit": self.job is not None and self.job.subject.pasted is not None,
            "command": self.job is not None,
            "leave_filter": self.focused is self._library.filter,
        }.get(action, True)

    @on(OptionList.OptionSelected, "#library")
    def action_choose(self) -> None:
        self._filter_changed()  # The last key may not have been handled yet.
        if isinstance(item := self._library.item, Activity) and not item.error:
            self.app.open(item)
        elif item:
            self.set_focus(self._jobs)
            if isinstance(item, Subject):
                self._check()  # Its file may have been edited.
        elif self._library.has_matches:
            self.action_paste()

    @on(OptionList.OptionSelected, "#jobs")
    def action_start(self) -> None:
        self._job_changed()
        assert self.job
        if (key := self.job.ask_once()) and self.focused is self._jobs:
            self._form.go_to(key)
            self.set_focus(self._form.editor)
            return
        try:
            self.app.start(self.job)
        except FieldError as error:
            self._form.go_to(error.key)
            self.set_focus(self._form.editor)
            hint = self._form.field.help if error.is_missing and self._form.field else ""
            self.complain(f"{error} {hint}".strip())
        else:
            self.workers.cancel_group(self, "check")
            self.complain("")

    def action_settings(self) -> None:
        self._job_changed()
        self.set_focus(self._form.editor)

    def action_back(self) -> None:
        if not self._is_at_job:
            self._library.filter.value, self._library.filter.display = "", False
        self.set_focus(self._jobs if self.focused is self._form.editor else self._library.choices)

    def action_filter(self) -> None:
        self._library.filter.display = True
        self.set_focus(self._library.filter)

    def action_leave_filter(self) -> None:
        self.set_focus(self._library.choices)

    def action_command(self) -> None:
        assert self.job
        self.app.push_screen(Command(self.job.command))

    def on_paste(self, event: events.Paste) -> None:
        self._take_list(None, event.text)

    def action_paste(self) -> None:
        self._take_list(None, self._unused_text)

    def action_edit(self) -> None:
        assert self.job
        self._take_list(self.job.subject, self.job.subject.pasted or "", self._error)

    @work
    async def _take_list(self, subject: Subject | None, text: str, error: str = "") -> None:
        dialog = Paste(text, error)
        is_wanted, text = await self.app.push_screen_wait(dialog), dialog.text
        self._unused_text = "" if subject else text
        if not (is_wanted and text.strip()):
            return
        try:
            self._library.keep_pasted(text, subject)
        except InputError as failure:
            self._take_list(subject, text, str(failure))
            return
        self._unused_text = ""
        self._show_item_anew()
        self.complain("")
        self.set_focus(self._jobs)
