"""The arguments of the functions on a decklist, checked and put as the jobs take them."""

import logging
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from deckopt.cards.decklist import Decklist
from deckopt.cards.load import ListSource, is_file
from deckopt.document import Document
from deckopt.errors import InputError, blaming, shown
from deckopt.presentable import Report
from deckopt.study.settings import (
    TomlTable,
    command_line,
    plain,
    quoted_for_shell,
    read_count,
    whole_number,
    with_shorthands,
)

if TYPE_CHECKING:
    from deckopt.cards.legality import Format
    from deckopt.cards.real_deck import RealDeck

Start = Literal["play", "draw", "both"]
Mulligan = Literal["london", "paris", "none"]
Smoothing = Literal["none", "arena"]
Cards = str | Sequence[str] | Mapping[str, int]  # "2 Opt; Island", a list of such, or by name.
Lands = int | str | range | tuple[int, int]

_OF_OBJECTIVE = (
    *("start", "mulligan", "smoothing", "players", "free_mulligan"),
    *("want", "turns", "life", "life_price"),
)
_NOT_REPEATED = ("other", "settings", "workers", "scheduler", "store", "on_progress")


class ListReport(Report):
    """What `read_list` gives, which stands for its list in the other functions."""

    def __init__(self, document: Document, decklist: Decklist) -> None:
        super().__init__(document, decklist.notes)
        self._decklist = decklist

    def as_read(self) -> Decklist:
        if any(getattr(self, name) != counts for name, counts in self._decklist.sections.items()):
            raise InputError(
                "This list was changed after `read_list` returned it. Pass its counts, such as "
                "its `main`, to `read_list` again."
            )
        return self._decklist

    def __repr__(self) -> str:
        return super().__repr__().replace(type(self).__name__, Report.__name__, 1)

    def _brief(self) -> str:
        sizes = {name: sum(counts.values()) for name, counts in self._decklist.sections.items()}
        return f"{self.title}: " + ", ".join(f"{n} {name}" for name, n in sizes.items() if n)


ListLike = str | Path | Mapping[str, int] | Report


def source_of(decklist: ListLike) -> ListSource:
    if isinstance(decklist, ListReport):
        return decklist.as_read()
    if hasattr(decklist, "columns") and hasattr(decklist, "to_csv"):  # A pandas DataFrame.
        return str(decklist.to_csv(index=False))
    if hasattr(decklist, "items"):  # Also a pandas Series.
        return {
            str(name): whole_number(f"The count of {name}", n, 0) for name, n in decklist.items()
        }
    if not isinstance(decklist, str | Path):
        raise InputError(
            f"The list is {shown(decklist)}. Give a path, the list as text, counts by name "
            "or what `read_list` returned."
        )
    return decklist


def warn(notes: Iterable[str]) -> list[str]:
    """Log each note once, at once: it may be a reason not to wait for the result."""
    unique = list(dict.fromkeys(notes))
    for note in unique:
        logging.getLogger("deckopt").warning(note)
    return unique


def entries(cards: Cards | None, form: str = "{value} {name}") -> list[str]:
    """As the texts that a repeatable option of the command would have."""
    if cards is None or isinstance(cards, str):
        return [] if cards is None else [cards]
    if hasattr(cards, "items") and not _is_numbered(cards):
        return [form.format(name=name, value=value) for name, value in cards.items()]
    if not isinstance(cards, Iterable):
        raise InputError(f"{shown(cards)} is not text, nor a list of texts.")
    return [str(each) for each in cards]


def _is_numbered(series: Any) -> bool:
    """Such a pandas Series has its names as values, as a column of a table does."""
    return hasattr(series, "iloc") and not any(isinstance(key, str) for key in series.index)


def all_of(want: str | Sequence[str] | None) -> str | None:
    parts = entries(want)
    return parts[0] if len(parts) == 1 else " and ".join(f"({part})" for part in parts) or None


def land_text(lands: Lands | None, examples: str = "23 or 22-26") -> str | None:
    """In the plain spelling of `--lands`, such as 22-26."""
    if lands is None:
        return None
    is_span = isinstance(lands, range) and lands.step == 1 and len(lands) > 0
    ends = (lands[0], lands[-1]) if isinstance(lands, range) and is_span else lands
    text = "-".join(map(str, ends)) if isinstance(ends, tuple | list) else str(ends)
    match = re.fullmatch(r"\s*(\d{1,3})\s*(?:(?:[-–,:]|\.\.)\s*(\d{1,3})\s*)?", text)
    if not match or not 0 < int(match[1]) <= int(match[2] or match[1]):
        raise InputError(f"--lands: {text} is not a number of lands, such as {examples}.")
    return f"{match[1]}-{match[2] or match[1]}"


def land_range(text: str | None) -> range | None:
    fewest, _, most = (text or "").partition("-")
    return range(int(fewest), int(most) + 1) if text else None


def dollars(name: str, value: Any) -> float | None:
    if value is not None and not (type(plain(value)) in (int, float) and 0 <= value < math.inf):
        raise InputError(f"{name} is {value!r}. Give a price in dollars, such as 150 or 99.5.")
    return None if value is None else float(value)


class ListCall:
    """One call of a function that plays a list's cards."""

    def __init__(self, verb: str, decklist: ListLike, **options: Any) -> None:
        """A function passes its `locals()`, named and spelled as its command takes them."""
        self._verb, self._source, self._options = verb, source_of(decklist), plain(options)
        self.seed = self._options["seed"] = whole_number("seed", options["seed"], 0)
        if options["games"] is not None:
            with blaming("games"):
                self._options["games"] = read_count(options["games"])
        if options["workers"] is not None:
            self._options["workers"] = whole_number("workers", options["workers"], 1)

    def read(self, other: ListLike | None = None, format: "Format | None" = None) -> "RealDeck":
        """The list of the call, or another with the same card data."""
        from deckopt.cards.real_deck import RealDeck

        source = self._source if other is None else source_of(other)
        cards, describe = self._options["cards"], self._options["describe"]
        if cards is None and isinstance(self._source, Decklist):
            cards = self._source.cards_file
        return RealDeck(source, cards, Path(describe) if describe else None, format)

    @property
    def work(self) -> dict[str, Any]:
        return {key: self._options[key] for key in ("games", "seed", "workers", "on_progress")}

    def settings(self, **keys: str) -> TomlTable:
        """With the options that stand for study keys. `keys` names more of them."""
        keys |= {option: f"objective.{option}" for option in _OF_OBJECTIVE}
        given = [
            (f"--{option}", key, value)
            for option, key in keys.items()
            if (value := self._options.get(option)) is not None and value is not False
        ]
        settings, clashes = with_shorthands(self._options["settings"] or {}, given)
        warn(clashes)
        return settings

    @property
    def command(self) -> str:
        """With only the options that bear on the answer. Empty unless the lists are in files."""
        other, collection = self._options.get("other"), self._options.get("collection")
        if not all(each is None or is_file(each) for each in (self._source, other, collection)):
            return ""
        flags = {key: value for key, value in self._options.items() if key not in _NOT_REPEATED}
        flags["seed"] = self.seed or None
        settings = self._options["settings"] or {}
        command = command_line(self._verb, str(self._source), settings, **flags)
        return f"{command} {quoted_for_shell(other)}" if command and other else command

    def report(self, document: Document, notes: list[str], *main_keys: str) -> Report:
        return Report(replace(document, command=self.command), notes, *main_keys)


def with_command(document: Document, verb: str, source: ListSource, **options: Any) -> Document:
    """With the command that repeats it, if the list is in a file."""
    command = command_line(verb, str(source), {}, **options) if is_file(source) else ""
    return replace(document, command=command)


@contextmanager
def interruptible() -> Iterator[None]:
    """For work that has nothing to show before its end."""
    from deckopt.results import Interrupted

    try:
        yield
    except KeyboardInterrupt:
        raise Interrupted(None) from None
