"""Reads a study's [search], and finds its searcher, by name or in a user's file."""

import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from deckopt import plugins
from deckopt.errors import InputError, UntrustedCodeError, suggest
from deckopt.runner.evaluator import Searcher
from deckopt.study.schema import SearchSection, validate
from deckopt.study.settings import TomlTable, flatten
from deckopt.user_code import run_file

SEARCH_KEYS = tuple(SearchSection.model_fields)
_IN_FILE = re.compile(r"(.+?\.py):(\w+)")


class Found(NamedTuple):
    name: str  # For a report, so without a file's folder.
    kind: type[Searcher]
    fingerprint: str = ""  # Of a user's file, and of the local modules that it imports.

    def build(self, options: Mapping[str, Any]) -> Searcher:
        try:
            return validate(self.kind, options, "search", also=SEARCH_KEYS)
        except InputError as error:
            which = f" (The searcher is {self.name}.)" * bool(options)
            raise InputError(f"{error}{which}") from None


def read_search(table: TomlTable) -> tuple[SearchSection, TomlTable]:
    """The keys that every searcher has, and the searcher's own options."""
    options = dict(table.get("search", {}))
    common = {key: options.pop(key) for key in SEARCH_KEYS if key in options}
    return validate(SearchSection, common, "search"), options


def refuse_options(options: Mapping[str, Any]) -> None:
    """The searcher "auto" has none, so any is an unknown key."""
    validate(SearchSection, options, "search")


def check_search(table: TomlTable, settings: Mapping[str, Any], used: Sequence[str]) -> list[str]:
    """For a job with no search: refuse wrong `search` settings, and note those that are idle."""
    keys = [key.removeprefix("search.") for key in flatten(settings) if key.startswith("search.")]
    if not (idle := [key for key in keys if key not in used]):
        return []
    search, options = read_search(table)
    if search.name == "auto":
        refuse_options(options)
    elif not names_code(search.name):  # No code is run just to check what will not be used.
        find_searcher(search.name).build(options)
    return [f"There is no search here, so no use for search.{' or search.'.join(idle)}."]


def find_searcher(name: str, folder: Path = Path(), allow_code: bool = False) -> Found:
    """`name` may be "file.py:Class", with a path from `folder`."""
    if name.endswith(".py"):
        raise InputError(f'Name the class as well as the file, as in "{name}:MySearcher".')
    if not (named := _IN_FILE.fullmatch(name)):
        return Found(name, _as_searcher(plugins.load("searcher", name), f'The searcher "{name}"'))
    file, own = named.groups()
    if not allow_code:
        raise UntrustedCodeError(file)
    names, fingerprint = run_file((folder / Path(file).expanduser()).resolve())
    if own not in names:
        known = [key for key, value in names.items() if _is_searcher(value)]
        hint = suggest(own, known) or "Write a subclass of deckopt.Searcher."
        raise InputError(f'{file} has no searcher "{own}". {hint}')
    kind = _as_searcher(names[own], f'"{own}" in {file}')
    # No worker can import the file. Once pickle cannot find its module, it sends the code itself.
    kind.model_rebuild()
    sys.modules.pop(str(names["__name__"]), None)
    return Found(f"{Path(file).name}:{own}", kind, fingerprint)


def names_code(name: str) -> bool:
    return bool(_IN_FILE.fullmatch(name))


def split_options(entry: str) -> tuple[str, list[str]]:
    """A name and its settings, from "t-test:paired=true" or "my.py:Steepest:games=500"."""
    name = named[0] if (named := _IN_FILE.match(entry)) else entry.partition(":")[0]
    return name, entry[len(name) :].split(":")[1:]


def from_here(entry: str) -> str:
    """A file that a flag names is first looked for in the current folder, and not the study's."""
    if (named := _IN_FILE.match(entry)) and Path(named[1]).is_file():
        return f"{Path(named[1]).absolute()}{entry[len(named[1]) :]}"
    return entry


def _is_searcher(thing: object) -> bool:
    return isinstance(thing, type) and issubclass(thing, Searcher) and thing is not Searcher


def _as_searcher(thing: Any, what: str) -> type[Searcher]:
    if not _is_searcher(thing):
        raise InputError(f"{what} is not a subclass of deckopt.Searcher. Fix it.")
    if thing.__abstractmethods__:
        raise InputError(f"{what} has no method search(self, evaluator). Write one.")
    kind: type[Searcher] = thing
    return kind
