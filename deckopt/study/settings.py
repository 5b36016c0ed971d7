"""Dotted study keys, as `--set` and sweeps use them."""

import copy
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import PurePath
from typing import Any

from deckopt.errors import InputError

Table = dict[str, Any]


def parse_settings(texts: Iterable[str]) -> Table:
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


def flatten(table: Mapping[str, Any]) -> Table:
    """TOML reads an unquoted `objective.turns` as nested tables. Give it its dots back."""
    flat: Table = {}
    for key, value in table.items():
        if isinstance(value, Mapping):
            flat |= {f"{key}.{inner}": each for inner, each in flatten(value).items()}
        else:
            flat[key] = value
    return flat


def with_settings(table: Table, settings: Mapping[str, Any]) -> Table:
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


def _keeps_properties(card: Any, value: Any) -> bool:
    return isinstance(card, dict) and not isinstance(value, dict)


def _split(key: str, table: Table) -> list[str]:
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
