"""A job as the user sets it up, and as it runs.

A job's form is made from its command's options, and read by that command's parser. So the app has
every option, with its help and its checks, and can always say which command does the same.
"""

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from deckopt.api import browsing
from deckopt.api.browsing import Entry, Kind
from deckopt.dashboard.processes import Call
from deckopt.errors import InputError
from deckopt.files import as_argument

if TYPE_CHECKING:
    from deckopt.dashboard.layout import Layout

# By command: what it does, in the room that a narrow screen has.
JOBS: dict[Kind, dict[str, str]] = {
    "study": {
        "run": "Find the best decks",
        "compare": "Race searchers side by side",
        "eval": "Score decks that you give",
    },
    "list": {
        "tune": "Get better lands",
        "mana": "Chance to cast each spell on curve",
        "lands": "How many lands to play",
        "goldfish": "How soon it wins",
        "keep": "Keep or mulligan a hand",
        "odds": "Exact odds of a hand",
        "build": "Best 40 cards of a Limited pool",
        "deckcheck": "Quickest way to sort the cards",
        "show": "What was read from the list",
    },
    "run": {
        "resume": "Go on from where it stopped",
        "report": "Show the result",
        "explain": "What lies around its best deck",
    },
}
YES, NO = "yes", "no"
_NOT_ASKED = ("exports", "as_json", "allow_code")
_FOR_ALL_JOBS = ("cards", "describe", "seed", "workers", "scheduler")
_RARE = ("direction", "require", "pareto", "across", "settings", "cards", "workers", "scheduler")
_WHERE_TO_WORK = ("workers", "scheduler")
_OFFERS = ("format", "collection", "add")  # Without one, `tune` has no new lands to choose from.
_USUAL_FORMATS = ("standard", "pioneer", "modern", "legacy", "pauper", "commander")
_SEARCHER_BOX = "searcher "  # And its name.


class Field(NamedTuple):
    key: str  # The name of an option, or a study's key, which has a dot.
    label: str
    default: str = ""
    help: str = ""
    choices: tuple[str, ...] = ()


class FieldError(InputError):
    def __init__(self, key: str | None, message: str, is_missing: bool = False) -> None:
        super().__init__(message)
        self.key, self.is_missing = key, is_missing


@dataclass(eq=False)
class Subject:
    """A study, a list or a run, with all that the user has typed for it."""

    entry: Entry
    pasted: str | None = None
    is_trusted: bool = False
    verb: str = ""  # Of the job that was last in view.
    study_keys: list[Field] = field(default_factory=list)
    typed: dict[tuple[str, str], str] = field(default_factory=dict)  # By job and field.

    @property
    def verbs(self) -> list[str]:
        barred = {"resume": self.entry.is_finished, "explain": self.entry.is_comparison}
        return [verb for verb in JOBS[self.entry.kind] if not barred.get(verb)]

    def for_run(self, run: str) -> "Subject":
        """One of its stored runs, to be worked on where that was."""
        typed = {("", key): self.typed.get(("", key), "") for key in _WHERE_TO_WORK}
        entry = Entry("run", browsing.RUNS, run, self.entry.title)
        return Subject(entry, is_trusted=self.is_trusted, typed=typed)


class Job:
    def __init__(self, subject: Subject, command: click.Command) -> None:
        self.subject, self.verb, self._command = subject, str(command.name), command
        self._parameters = [
            each
            for each in command.params
            if each.expose_value and each.name not in _NOT_ASKED and _is_setting(each)
        ]

    def __getitem__(self, key: str) -> str:
        return self.subject.typed.get(self._place(key), "")

    def __setitem__(self, key: str, text: str) -> None:
        self.subject.typed[self._place(key)] = text

    def _place(self, key: str) -> tuple[str, str]:
        return "" if key in _FOR_ALL_JOBS or "." in key else self.verb, key

    @property
    def fields(self) -> list[Field]:
        keys = {each.key: each for each in self.subject.study_keys}
        fields = [each for parameter in self._parameters for each in _fields(parameter)]
        if self.verb == "eval":
            keys.pop("search.games", None)  # That is the budget of a search.
        for number, each in enumerate(fields):
            if stated := keys.pop(browsing.study_key(each.key), None):
                fields[number] = each._replace(default=stated.default)
        if self.verb != "run":
            keys = {key: each for key, each in keys.items() if not key.startswith("search.")}
        # What was typed for a key that the study no longer has must stay within reach.
        keys |= {key: Field(key, key) for key in self._typed_keys() if key not in keys}
        return sorted([*fields, *keys.values()], key=lambda each: each.key in _RARE)

    def ask_once(self) -> str | None:
        """A setting that may stay empty, but should be seen before the job first starts."""
        if self.verb != "tune" or self.subject.typed.keys() & map(self._place, _OFFERS):
            return None
        self[_OFFERS[0]] = ""
        return _OFFERS[0]

    @property
    def command(self) -> str:
        return browsing.command_text([self.verb, *self._words()])

    def options(self) -> dict[str, Any]:
        """As the command would have them, without its subject. Raises `FieldError`."""
        try:
            given = self._command.make_context(self.verb, self._words()).params
        except click.MissingParameter as error:
            missing = error.param or self._parameters[0]
            raise FieldError(missing.name, f"Fill in {_label(missing)}.", True) from None
        except click.BadParameter as error:
            raise FieldError(error.param.name if error.param else None, error.message) from None
        except (click.UsageError, ValueError) as error:  # Also a null byte in a path.
            raise FieldError(None, str(error)) from None
        names = [str(each.name) for each in self._parameters] + ["allow_code"]
        return {name: given[name] for name in names if name in given}

    def _words(self) -> list[str]:
        words = [self.subject.entry.name]
        for each in self._parameters:
            text, flag = self[str(each.name)].strip(), each.opts[0]
            if each.name == "searchers":
                boxes = (box for box in _fields(each) if (self[box.key] or box.default) != NO)
                words += [flag, ",".join(box.label for box in boxes)]
            elif getattr(each, "is_flag", False):
                words += [flag] * (text == YES)
            elif isinstance(each, click.Argument):
                words += [as_argument(text)] * bool(text)
            else:
                values = map(str.strip, text.split(";") if each.multiple else [text])
                words += [word for value in values if value for word in (flag, value)]
        words += [word for key in self._typed_keys() for word in ("--set", f"{key}={self[key]}")]
        takes_code = any(each.name == "allow_code" for each in self._command.params)
        return words + ["--allow-code"] * (takes_code and self.subject.is_trusted)

    def _typed_keys(self) -> list[str]:
        return [key for (_, key), text in self.subject.typed.items() if "." in key and text.strip()]


class Activity:
    """A job that was started: first its progress, and then its outcome."""

    def __init__(self, job: Job) -> None:
        self.layout: Layout | None = None
        self.subject, self.verb, self.command = job.subject, job.verb, job.command
        self.source, self.options = job.subject.entry.name, job.options()
        self.error = ""  # If it failed while nobody was watching.
        self._earlier_warnings: list[str] = []
        self.start(job)

    @property
    def title(self) -> str:
        return f"{self.verb} {self.subject.entry.title}"

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys(self._earlier_warnings + self.call.warnings))

    @property
    def run(self) -> str | None:
        """The stored run that it shows."""
        return self.layout.run if self.layout and self.verb != "explain" else None

    def resume(self, job: Job) -> None:
        self._earlier_warnings = self.warnings
        self.start(job)

    def start(self, job: Job) -> None:
        arguments = job.verb, job.subject.entry.name, job.options()
        self.call = Call("deckopt.dashboard.layout:call_command", *arguments, on_progress=True)
        self.is_running, self.started = True, time.monotonic()


def _is_setting(parameter: click.Parameter) -> bool:
    """A command's argument is its subject, and no setting, but for the second list of `mana`."""
    if isinstance(parameter, click.Option):
        return not parameter.hidden
    return parameter.name == "other"


def _label(parameter: click.Parameter) -> str:
    return parameter.opts[0].lstrip("-")


def _fields(parameter: click.Parameter) -> Iterator[Field]:
    key, label = str(parameter.name), _label(parameter)
    if not isinstance(parameter, click.Option):
        yield Field(key, label, help="The file of a second list, to compare with.")
    elif key == "searchers":
        for name, summary in browsing.searchers().items():
            ticked = YES if name in str(parameter.default).split(",") else NO
            yield Field(_SEARCHER_BOX + name, name, ticked, f"{summary}.", (YES, NO))
    elif parameter.is_flag:
        yield Field(key, label, NO, parameter.help or "", (YES, NO))
    else:
        text = (parameter.help or "").replace("Repeatable.", "Put ; between several.")
        stated = re.search(r"Default: (.+?)(?:[,.] |\.$)", text)
        default = "(needed)" if parameter.required else stated[1] if stated else ""
        choices = getattr(parameter.type, "choices", ())
        if key == "searcher":
            default, choices = "auto", browsing.searchers()
        elif key == "format":
            choices = _USUAL_FORMATS
        yield Field(key, label, default, text, tuple(choices))
