"""Dotted study keys, as `--set` and sweeps use them: read, applied, and written as a command."""

import copy
import re
import shlex
import sys
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from pathlib import PurePath
from typing import Any

import tomli_w

from deckopt.errors import InputError, shown
from deckopt.files import as_argument

TomlTable = dict[str, Any]

# Options that are short for a study key.
SHORTHANDS = {
    "searcher": "search.name",
    "method": "search.method",
    "games": "search.games",
    "time": "search.time",
    "top": "search.top",
    "direction": "goal.direction",
    "require": "goal.require",
    "pareto": "goal.pareto",
    "across": "goal.across",
}
_SHORTHANDS_OF = {
    "run": tuple(SHORTHANDS),
    "compare": ("method", "games", "time"),
    "eval": ("method", "time", "direction", "require", "pareto", "across"),
}


def parse_settings(texts: Iterable[str]) -> TomlTable:
    settings = {}
    for text in texts:
        key, equals, value = (part.strip() for part in text.partition("="))
        if not key or not equals:
            raise InputError(f'--set takes KEY=VALUE, such as objective.turns=6, not "{text}".')
        try:
            settings[key] = tomllib.loads(f"value = {value}")["value"]
        except (ValueError, RecursionError):  # Quotes are a nuisance in a shell, so do without.
            if value.startswith("[") and value.endswith("]") and value.count("[") == 1:
                items = value[1:-1].split(",")
                settings[key] = [parse_settings([f"item={item}"])["item"] for item in items]
            else:
                settings[key] = {"True": True, "False": False}.get(value, value)
    return settings


def plain(value: Any) -> Any:
    """In the types that TOML gives, where a program may use tuples, ranges, paths or NumPy's."""
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(each) for each in value]
    if isinstance(value, PurePath):
        return str(value)
    return value.tolist() if hasattr(value, "tolist") else value


def whole_number(name: str, value: Any, least: int) -> int:
    number = plain(value)
    if type(number) not in (int, float) or not least <= number < 2**63 or number % 1:
        raise InputError(f"{name} is {value!r}. Give a whole number from {least} up.")
    return int(number)


def read_count(value: Any) -> int:
    """A positive whole number, as people write large ones: 20000000, 20,000,000, 2e7 or 20M."""
    text = re.sub(r"[,_](?=\d{3})", "", str(value).strip().lower())
    if match := re.fullmatch(r"(\d{1,20}(?:\.\d+)?(?:e\+?\d\d?)?)([kmb]?)", text):
        count = Decimal(match[1]) * 1000 ** ["", "k", "m", "b"].index(match[2])
        if 1 <= count <= 10**15 and count == int(count):
            return int(count)
    raise InputError(f"{shown(value)} is not a whole number from 1 to 1e15, such as 20M.")


def flatten(table: Mapping[str, Any]) -> TomlTable:
    """TOML reads an unquoted `objective.turns` as nested tables. Give it its dots back."""
    flat: TomlTable = {}
    for key, value in table.items():
        if isinstance(value, Mapping):
            flat |= {f"{key}.{inner}": each for inner, each in flatten(value).items()}
        else:
            flat[key] = value
    return flat


def with_settings(table: TomlTable, settings: Mapping[str, Any]) -> TomlTable:
    table = copy.deepcopy(table)
    for key, value in settings.items():
        *path, last = _split(key, table)
        place: Any = table
        try:
            for part in path:
                place = place[int(part)] if isinstance(place, list) else place.setdefault(part, {})
            if isinstance(place, list):
                place[int(last)] = value
            elif path == ["deck", "cards"] and _keeps_properties(place.get(last), value):
                place[last]["count"] = value
            else:
                place[last] = copy.deepcopy(value)
        except (AttributeError, IndexError, TypeError, ValueError):
            raise InputError(
                f"Cannot set {key}: {'.'.join(path)} has no such part. Set it as a whole."
            ) from None
    return table


def with_shorthands(
    settings: Mapping[str, Any], options: Iterable[tuple[str, str, Any]]
) -> tuple[TomlTable, list[str]]:
    """The settings with each (option, the key that it is short for, value); and any clashes."""
    merged, notes = dict(settings), []
    for option, key, value in options:
        if (stated := flatten(merged).get(key, value)) != value:
            notes.append(overruled(f"{option} is {shown(value)}", key, stated))
        merged.pop(key, None)  # So that it comes last, even after its whole section.
        merged[key] = value
    return merged, notes


def overruled(winner: str, key: str, value: Any) -> str:
    """The note on a key that lost to something else that the user gave."""
    return f"{winner}, but {key} is {shown(value)}. The first counts."


def key_path(key: str, value: Any, table: TomlTable) -> tuple[str, ...]:
    """The part of the study that a key changes, however it is spelled."""
    deck = table.get("deck")
    cards = deck.get("cards") if isinstance(deck, dict) else None
    path = _split(key, {"deck": {"cards": copy.copy(cards)}})
    is_count = path[:-1] == ["deck", "cards"] and not isinstance(value, dict)
    return (*path, "count") if is_count else tuple(path)


def _keeps_properties(card: Any, value: Any) -> bool:
    return isinstance(card, dict) and not isinstance(value, dict)


def _split(key: str, table: TomlTable) -> list[str]:
    """Card names and swept keys have dots and spaces of their own."""
    if key.startswith("sweep."):
        return ["sweep", key.removeprefix("sweep.").strip("\"'")]
    if '"' in key:
        quoted = key.split('"')
        return [
            part
            for index, piece in enumerate(quoted)
            for part in ([piece] if index % 2 else filter(None, piece.split(".")))
        ] or [key]
    if not key.startswith("deck.cards."):
        return key.split(".")
    name, deck = key.removeprefix("deck.cards."), table.get("deck")
    cards = deck.get("cards") if isinstance(deck, dict) else None
    card, _, last = name.rpartition(".")
    if not isinstance(cards, dict) or name in cards or card not in cards:
        return ["deck", "cards", name]
    if not isinstance(cards[card], dict):
        cards[card] = {"count": cards[card]}
    return ["deck", "cards", card, last]


def command_line(
    verb: str, subject: str | Sequence[str], settings: Mapping[str, Any], **options: Any
) -> str:
    """The command that repeats a job; empty if only a program could."""
    settings = dict(settings)
    names = [name for name in _SHORTHANDS_OF.get(verb, ()) if settings.get(SHORTHANDS[name]) != []]
    flags = {name: settings.pop(SHORTHANDS[name], None) for name in names}
    try:
        options = flags | options | {"set": [f"{k}={_inline(v)}" for k, v in settings.items()]}
    except TypeError:  # A value that TOML cannot hold.
        return ""
    subjects = [subject] if isinstance(subject, str) else subject
    words = ["deckopt", verb, *map(as_argument, subjects)]
    for name, given in options.items():
        for value in given if isinstance(given, list | tuple) else [given]:
            flag = f"--{name.replace('_', '-')}"
            if value is not None and value is not False:
                words += [flag] if value is True else [flag, str(value)]
    return " ".join(map(quoted_for_shell, words)) if all(subjects) else ""


def quoted_for_shell(word: str) -> str:
    """One word of a command, as this system's shell needs it."""
    if sys.platform != "win32":
        return shlex.quote(word)
    if re.fullmatch(r"[\w.\\/:=+-]+", word):
        return word
    # subprocess.list2cmdline would leave & and > bare. A doubled quote suits cmd and PowerShell.
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""')
    return f'"{escaped}"'


def _inline(value: Any) -> str:
    """As TOML on one line. Within two arrays, even a table is written inline."""
    lines = re.sub(r"\n *", "\n", tomli_w.dumps({"v": [[value]]}))
    return lines.replace(",\n]", "]").replace(",\n", ", ").replace("\n", "")[len("v = [[") : -2]
