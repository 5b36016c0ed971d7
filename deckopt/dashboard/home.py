"""The first screen: what there is to work on, what can be done with it, and the settings."""

import asyncio
from collections.abc import Iterator
from datetime import date
from itertools import groupby
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual import events, on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import Screen
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from deckopt.api import browsing
from deckopt.api.browsing import Entry
from deckopt.dashboard.choices import Choices
from deckopt.dashboard.dialogs import Command, Paste, as_text
from deckopt.dashboard.form import Form
from deckopt.dashboard.jobs import JOBS, YES, Activity, Field, FieldError, Job, Subject
from deckopt.dashboard.keys import Keys
from deckopt.dashboard.processes import Call
from deckopt.errors import InputError
from deckopt.report.formatting import one_line

if TYPE_CHECKING:
    from deckopt.dashboard.app import Dashboard

Item = Subject | Activity | None  # None is the line that offers to paste a list.

_PAUSE = 0.2  # In the typing, before another process is asked to check it.
_PASTE = "+ Paste a decklist"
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
        self._subjects: dict[tuple[str, str], Subject] = {}
        self._pasted: list[Subject] = []
        self._pasted_before = [Subject(*each) for each in browsing.pasted_before()]
        self._unused_text = ""  # Of a list whose dialog was left.
        self._listed: list[Subject] = []
        self._at_paths: list[Subject] = []  # That were typed.
        self._items: dict[int, Item] = {}  # By line.
        self._shown: Item = None
        self._error = self._filtered_by = ""
        self._filter = Input(placeholder="Filter, or a path", compact=True, id="filter")
        self._library = Choices(id="library", compact=True)
        self._about, self._jobs = Static(id="about"), Choices(id="jobs", compact=True)
        self._form, self._status = Form(), Static(id="status")

    def compose(self) -> ComposeResult:
        with Horizontal():
            with Vertical(id="left", classes="pane") as left:
                left.border_title = "deckopt"
                yield from (self._filter, self._library)
            with Vertical(id="right"):
                yield Vertical(self._about, self._jobs, id="subject", classes="pane")
                with Vertical(id="settings", classes="pane"):
                    yield self._form
                    yield VerticalScroll(self._status, id="advice", can_focus=False)
        yield Keys()

    def on_screen_resume(self) -> None:
        self.reload()

    def reload(self) -> None:
        entries = [*browsing.decklists(), *browsing.studies(), *browsing.runs()]
        self._listed = [*map(self.subject_of, entries)]
        self._list(self._item)

    def subject_of(self, entry: Entry) -> Subject:
        subject = self._subjects.setdefault((entry.kind, entry.name), Subject(entry))
        subject.entry = entry
        return subject

    def complain(self, error: str) -> None:
        self._error = error
        self._advise()

    # The list on the left.

    @property
    def _item(self) -> Item:
        return self._items.get(self._library.highlighted or 0)

    def _lines(self) -> Iterator[tuple[str, Item, Text]]:
        """Each with its group."""
        for each in self.app.activities[::-1]:
            is_whole = each.layout and each.layout.is_finished
            mark = "▶ " if each.is_running else "! " if each.error else "" if is_whole else "■ "
            title = one_line(each.subject.entry.title)
            yield "Results", each, Text.assemble((mark, "yellow"), (f"{each.verb} ", "dim"), title)
        yield browsing.LISTS, None, Text(_PASTE)
        above = {each.run for each in self.app.activities}
        for subject in [*self._pasted, *self._pasted_before, *self._listed, *self._at_paths]:
            if (entry := subject.entry).kind == "run" and entry.name in above:
                continue
            mark, kind = (
                "■ " * (not entry.is_finished),
                _when(entry) + "compare " * entry.is_comparison,
            )
            text = Text.assemble((mark, "yellow"), (kind, "dim"), one_line(entry.title))
            yield entry.group, subject, text

    def _list(self, chosen: Item) -> None:
        self._filtered_by, words = self._filter.value, self._filter.value.casefold().split()
        typed = browsing.file_at(self._filter.value.strip())
        self._at_paths += [
            self.subject_of(e) for e in typed if (e.kind, e.name) not in self._subjects
        ]
        options, self._items, named = [], {}, []
        for group, lines in groupby(self._lines(), lambda line: line[0]):
            heading = [Option(Text(group, "bold cyan"), disabled=True)]
            for _, item, text in lines:
                name = item.entry.name if isinstance(item, Subject) else ""
                known_as = f"{group} {text.plain} {name}".casefold()
                if name in (entry.name for entry in typed) or all(
                    word in known_as for word in words
                ):
                    options += [*heading, Option(Text(" ") + text)]
                    self._items[len(options) - 1], heading = item, []
                    named += [len(options) - 1] * (" ".join(words) in text.plain.casefold())
        self._library.set_options(options or [Option("Nothing matches.", disabled=True)])
        same = [line for line, item in self._items.items() if item is chosen]
        self._library.highlighted = next(iter(same or named or self._items), None)
        self._shown = None  # A run may have finished since.
        self._show_item()

    @on(Input.Changed, "#filter")
    def _filter_changed(self) -> None:
        if self._filter.value != self._filtered_by:
            self._list(None if self._filter.value else self._item)
        self._show_item()

    @on(OptionList.OptionHighlighted, "#library")
    def _show_item(self) -> None:
        if (item := self._item) and item is self._shown:
            return
        self._shown = item
        subject = item.subject if isinstance(item, Activity) else item
        pane = self.query_one("#subject")
        self.query_one("#settings").display = subject is not None
        if subject is None:
            self._jobs.clear_options()
            pane.border_title = "Welcome" if self._items else ""
            self._about.update(_WELCOME if self._items else "Escape clears the filter.")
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
        self._filter.display = bool(self._filter.value) or event.widget is self._filter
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
                if (
                    fields := [Field(key, key, *more) for key, *more in keys]
                ) != job.subject.study_keys:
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
            "back": self.focused is not self._library or bool(self._filter.value),
            "filter": not self._is_at_job,
            "edit": self.job is not None and self.job.subject.pasted is not None,
            "command": self.job is not None,
            "leave_filter": self.focused is self._filter,
        }.get(action, True)

    @on(OptionList.OptionSelected, "#library")
    def action_choose(self) -> None:
        self._filter_changed()  # The last key may not have been handled yet.
        if isinstance(item := self._item, Activity) and not item.error:
            self.app.open(item)
        elif item:
            self.set_focus(self._jobs)
            if isinstance(item, Subject):
                self._check()  # Its file may have been edited.
        elif self._items:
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
            self._filter.value, self._filter.display = "", False
        self.set_focus(self._jobs if self.focused is self._form.editor else self._library)

    def action_filter(self) -> None:
        self._filter.display = True
        self.set_focus(self._filter)

    def action_leave_filter(self) -> None:
        self.set_focus(self._library)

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
            path = browsing.keep_pasted(text)
        except InputError as failure:
            self._take_list(subject, text, str(failure))
            return
        title = subject.entry.title if subject else f"Pasted list {len(self._pasted) + 1}"
        entry = Entry("list", browsing.LISTS, str(path), title)
        if subject is None:
            self._pasted.append(subject := Subject(entry))
        subject.entry, subject.pasted, self._unused_text = entry, text, ""
        self._filter.value = ""
        self._list(subject)
        self.complain("")
        self.set_focus(self._jobs)


def _when(entry: Entry) -> str:
    """Its time of day, or its date if that is not today."""
    if entry.started is None:
        return ""
    return entry.started.strftime("%H:%M " if entry.started.date() == date.today() else "%b %d ")
