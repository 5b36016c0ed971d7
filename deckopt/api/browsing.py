"""What the dashboard offers to work on. It loads at once, so it imports nothing numerical."""

import hashlib
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from deckopt import files
from deckopt.errors import InputError
from deckopt.runner import store
from deckopt.study import catalogue
from deckopt.study.settings import SHORTHANDS, command_line, quoted_for_shell

Kind = Literal["study", "list", "run"]

FILE_OPTIONS = ("cards", "describe", "ratings", "collection", "other")  # They name files to read.
LISTS, RUNS = "Decklists", "Stored runs"
_OWN_STUDIES = "Studies here"
_SUBJECTS = _CURVES, _TURN_ONE, _COMBOS, _OTHER_GAMES = (
    "Curves and lands",
    "Wins on turn one",
    "Combos and speed",
    "Other card games",
)
# By a study's game, or else by its objective. All others are about curves.
_SUBJECT_OF = {
    **dict.fromkeys(["braintwist", "big-wheel", "twist-of-fire"], _TURN_ONE),
    **dict.fromkeys(["combo", "ripple", "kill-turn", "aggro-goldfish"], _COMBOS),
    **dict.fromkeys(["hearthstone", "lorcana", "pokemon", "yugioh"], _OTHER_GAMES),
}
_LIST_SUFFIXES = {".txt", ".csv", ".dec", ".dek", ".dck", ".cod", ".mwdeck", ".ydk"}
_NO_LIST = re.compile(r"(?i)\.|readme|licen[cs]e|requirements")
_COUNT_COLUMN = re.compile(rb"(?i)\b(count|quantity|qty|amount)\b")
_LATEST_RUNS, _LATEST_PASTED = 200, 3
_PASTED = "pasted-list.txt"  # Reports take their titles from it.


class Entry(NamedTuple):
    kind: Kind
    group: str
    name: str  # As a command takes it.
    title: str
    about: str = ""
    # Of a stored run:
    is_finished: bool = True
    is_comparison: bool = False
    started: datetime | None = None


def decklists() -> list[Entry]:
    """Those in the current folder, judged by their names: to read a list may take a download."""
    paths = sorted(Path().glob("*"), key=lambda path: path.name.casefold())
    return [_file("list", LISTS, path.name) for path in paths if _looks_like_a_list(path)]


def studies() -> list[Entry]:
    """Those in the current folder, and then the bundled ones by subject."""
    own = [_file("study", _OWN_STUDIES, **row) for row in catalogue.local_studies()]
    return own + _bundled()


@cache
def _bundled() -> list[Entry]:
    bundled = []
    for name, path in catalogue.bundled().items():
        table = tomllib.loads(path.read_text("utf-8"))
        played = table["objective"].get("game", table["objective"].get("name"))
        subject = _SUBJECT_OF.get(played, _CURVES)
        bundled.append(Entry("study", subject, name, table["title"], table.get("question", "")))
    return sorted(bundled, key=lambda entry: (_SUBJECTS.index(entry.group), entry.title))


def runs() -> list[Entry]:
    """The latest first."""
    entries = []
    for run in store.stored_runs()[::-1][:_LATEST_RUNS]:
        about: dict[str, Any] = {}
        started = None
        with suppress(ValueError):  # If it is damaged, to open it will say so.
            started = datetime.strptime(f"{run.id[:15]}Z", "%Y%m%d-%H%M%S%z").astimezone()
            about = run.about()
        title, command = str(about.get("title", run.id)), str(about.get("command", ""))
        facts = run.finished, about.get("kind") == "comparison", started
        entries.append(Entry("run", RUNS, run.id, title, command, *facts))
    return entries


def file_at(path: str) -> list[Entry]:
    """The study or the list at a path that was typed, if there is a file."""
    with suppress(OSError, RuntimeError, ValueError):
        if (file := Path(path).expanduser()).is_file():
            return [_file("study" if file.suffix == ".toml" else "list", "Other files", str(file))]
    return []


def searchers() -> dict[str, str]:
    """Each one's summary, by name."""
    return {row["name"]: row["summary"] for row in catalogue.searchers()}


def study_key(option: str) -> str:
    """The key that an option is short for; empty if there is none."""
    return SHORTHANDS.get(option, "")


def keep_pasted(text: str) -> Path:
    """As a file, which a command can name. Other text never takes its place."""
    content = text.encode(errors="replace")
    path = files.home() / "lists" / hashlib.sha256(content).hexdigest()[:8] / _PASTED
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with files.replacing(path) as scratch:
            scratch.write_bytes(content)
    except OSError as error:
        raise InputError(
            f"Cannot keep the list in {path.parent}: {error.strerror}. "
            "Free some space, or set DECKOPT_HOME to a folder that you can write in."
        ) from None
    return path


def pasted_before() -> list[tuple[Entry, str]]:
    """The latest lists that were pasted, each with its text."""
    found = []
    with suppress(OSError):
        times = {path: path.stat().st_mtime for path in files.home().glob(f"lists/*/{_PASTED}")}
        for path in sorted(times, key=times.__getitem__, reverse=True)[:_LATEST_PASTED]:
            when = datetime.fromtimestamp(times[path]).astimezone()
            entry = Entry("list", LISTS, str(path), "Pasted earlier", started=when)
            found.append((entry, path.read_text("utf-8", "replace")))
    return found


def command_text(words: Iterable[str]) -> str:
    return " ".join(map(quoted_for_shell, ["deckopt", *words]))


def replay_command(
    study: str, options: Mapping[str, Any], swept: Mapping[str, Any], deck: Sequence[int], game: int
) -> str:
    """For a game at one point of a study that was run with those options."""
    own = {name: options[name] for name in ("seed", "cards", "allow_code")}
    settings, counts = {**options["settings"], **swept}, ",".join(map(str, deck))
    return command_line("replay", study, settings, deck=counts, game=game, **own)


def _file(kind: Kind, group: str, name: str, title: str = "") -> Entry:
    return Entry(kind, group, files.as_argument(name), name, title)


def _looks_like_a_list(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix not in _LIST_SUFFIXES or _NO_LIST.match(path.name):
        return False
    with suppress(OSError):
        if suffix != ".csv" or not path.is_file():
            return path.is_file()
        with path.open("rb") as file:  # Card ratings and our own exports are tables too.
            return bool(_COUNT_COLUMN.search(file.read(500)))
    return False
