"""A user's file of card descriptions, which correct or complete what the reader makes of them."""

import tomllib
from pathlib import Path
from typing import Any

from deckopt import files
from deckopt.cards.mana.behaviour import check_keys, described
from deckopt.errors import InputError, suggest

FORMAT = 1
_EXAMPLE = 'Write a table for each card: [cards."Eye of Ugin"], then makes = "{2}".'
_STRAIGHT_QUOTES = str.maketrans("“”„\u00a0", '""" ')


def read_descriptions(path: Path) -> dict[str, dict[str, Any]]:
    text = files.read_text(path).translate(_STRAIGHT_QUOTES)
    try:
        return _cards(tomllib.loads(text))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {str(error)[:200]}. {_EXAMPLE}") from None


def _cards(table: dict[str, Any]) -> dict[str, dict[str, Any]]:
    version, cards = table.pop("format", FORMAT), table.pop("cards", None)
    if type(version) is not int or version < 1:
        raise InputError(f"format must be a whole number. Write format = {FORMAT}.")
    if version > FORMAT:
        raise InputError(
            f"It has format {version}, and this deckopt reads up to {FORMAT}. Upgrade deckopt."
        )
    for key in table:
        raise InputError(f"Unknown key {key}. {suggest(key, ['format', 'cards'])} {_EXAMPLE}")
    if not isinstance(cards, dict) or not all(isinstance(card, dict) for card in cards.values()):
        raise InputError(f"It does not describe cards. {_EXAMPLE}")
    for name, properties in cards.items():
        check_keys(name, properties)
        described(name, properties)
    return cards
