"""The first screen's left pane: results, decklists, studies and stored runs, with a filter."""

from collections.abc import Iterator
from datetime import date
from itertools import groupby
from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Input
from textual.widgets.option_list import Option

from deckopt.api import browsing
from deckopt.api.browsing import Entry
from deckopt.dashboard.choices import Choices
from deckopt.dashboard.jobs import Activity, Subject
from deckopt.report.formatting import one_line

if TYPE_CHECKING:
    from deckopt.dashboard.app import Dashboard

Item = Subject | Activity | None  # None is the line that offers to paste a list.


class Library(Vertical):
    app: "Dashboard"

    BORDER_TITLE = "deckopt"

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.filter = Input(placeholder="Filter, or a path", compact=True, id="filter")
        self.choices = Choices(id="library", compact=True)
        self._filtered_by = ""
        self._items: dict[int, Item] = {}  # By line.
        # By kind and name. A subject outlasts a reload, with all that was typed for it.
        self._subjects: dict[tuple[str, str], Subject] = {}
        self._pasted: list[Subject] = []
        self._pasted_before = [Subject(*each) for each in browsing.pasted_before()]
        self._on_disk: list[Subject] = []
        self._at_typed_paths: list[Subject] = []

    def compose(self) -> ComposeResult:
        yield from (self.filter, self.choices)

    @property
    def item(self) -> Item:
        """The one under the cursor."""
        return self._items.get(self.choices.highlighted or 0)

    @property
    def has_matches(self) -> bool:
        return bool(self._items)

    def reload(self) -> None:
        entries = [*browsing.decklists(), *browsing.studies(), *browsing.runs()]
        self._on_disk = [*map(self._subject_of, entries)]
        self._fill(self.item)

    def apply_filter(self) -> bool:
        """Whether it had changed."""
        if has_changed := self.filter.value != self._filtered_by:
            self._fill(None if self.filter.value else self.item)
        return has_changed

    def keep_pasted(self, text: str, edited: Subject | None) -> None:
        """As a new list, or in place of one, and put the cursor on it. Raises `InputError`."""
        title = edited.entry.title if edited else f"Pasted list {len(self._pasted) + 1}"
        entry = Entry("list", browsing.LISTS, str(browsing.keep_pasted(text)), title)
        if (subject := edited) is None:
            self._pasted.append(subject := Subject(entry))
        subject.entry, subject.pasted = entry, text
        self.filter.value = ""
        self._fill(subject)

    def _subject_of(self, entry: Entry) -> Subject:
        subject = self._subjects.setdefault((entry.kind, entry.name), Subject(entry))
        subject.entry = entry
        return subject

    def _fill(self, chosen: Item) -> None:
        """The cursor goes to `chosen`, or else to a line that has the filter's words in a row."""
        self._filtered_by, words = self.filter.value, self.filter.value.casefold().split()
        at_path = browsing.file_at(self.filter.value.strip())
        unseen = [entry for entry in at_path if (entry.kind, entry.name) not in self._subjects]
        self._at_typed_paths += map(self._subject_of, unseen)
        options, self._items, in_a_row = [], {}, []
        for group, lines in groupby(self._lines(), lambda line: line[0]):
            heading = [Option(Text(group, "bold cyan"), disabled=True)]
            for _, item, text in lines:
                name = item.entry.name if isinstance(item, Subject) else ""
                known_as = f"{group} {text.plain} {name}".casefold()
                is_at_path = any(entry.name == name for entry in at_path)
                if is_at_path or all(word in known_as for word in words):
                    options += [*heading, Option(Text(" ") + text)]
                    self._items[len(options) - 1], heading = item, []
                    if " ".join(words) in text.plain.casefold():
                        in_a_row.append(len(options) - 1)
        self.choices.set_options(options or [Option("Nothing matches.", disabled=True)])
        same = [line for line, item in self._items.items() if item is chosen]
        self.choices.highlighted = next(iter(same or in_a_row or self._items), None)

    def _lines(self) -> Iterator[tuple[str, Item, Text]]:
        """Each with its group."""
        for activity in reversed(self.app.activities):
            yield "Results", activity, _activity_line(activity)
        yield browsing.LISTS, None, Text("+ Paste a decklist")
        under_results = {activity.run for activity in self.app.activities}
        for subject in [*self._pasted, *self._pasted_before, *self._on_disk, *self._at_typed_paths]:
            entry = subject.entry
            if entry.kind != "run" or entry.name not in under_results:
                yield entry.group, subject, _entry_line(entry)


def _activity_line(activity: Activity) -> Text:
    is_finished = activity.layout and activity.layout.is_finished
    mark = "▶ " if activity.is_running else "! " if activity.error else "" if is_finished else "■ "
    title = one_line(activity.subject.entry.title)
    return Text.assemble((mark, "yellow"), (f"{activity.verb} ", "dim"), title)


def _entry_line(entry: Entry) -> Text:
    mark = "■ " * (not entry.is_finished)
    details = _when(entry) + "compare " * entry.is_comparison
    return Text.assemble((mark, "yellow"), (details, "dim"), one_line(entry.title))


def _when(entry: Entry) -> str:
    """Its time of day, or its date if that is not today."""
    if entry.started is None:
        return ""
    return entry.started.strftime("%H:%M " if entry.started.date() == date.today() else "%b %d ")
