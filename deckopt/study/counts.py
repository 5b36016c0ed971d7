"""Reads one deck as people write it: counts in the study's card order, or counts by name."""

import re
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

from deckopt import limits
from deckopt.errors import InputError, suggest
from deckopt.space import DeckSpace
from deckopt.study.schema import shown


def read_counts(deck: Any, space: DeckSpace, key: str) -> tuple[int, ...]:
    """A card that is left out gets the least count that the study allows it."""
    given = _from_text(deck) if isinstance(deck, str) else deck
    if isinstance(given, Iterable) and not isinstance(given, Mapping):
        counts = list(given)
        if len(counts) > len(space.cards):
            raise InputError(f"{key} has {len(counts)} counts. {_advice(space)}")
        given = dict(zip(space.cards, counts, strict=False))
    if not isinstance(given, Mapping) or not all(map(_is_count, given.values())):
        raise InputError(f"{key} is {shown(deck)}. {_advice(space)}")
    for name in given:
        if name not in space.cards:
            raise InputError(f'{key} has the unknown card "{name}". {suggest(name, space.cards)}')
    filled = tuple(map(int, (space.named(space.least) | dict(given)).values()))
    if not 1 <= sum(filled) <= limits.DECK_SIZE:
        raise InputError(f"{key} has {sum(filled)} cards. Give from 1 to {limits.DECK_SIZE}.")
    return filled


def read_given_deck(deck: Any, space: DeckSpace) -> tuple[int, ...]:
    """A deck to score. A wrong total is nearly always a slip, so it is refused."""
    counts = read_counts(deck, space, "--deck")
    if sum(counts) not in space.sizes:
        sizes = " to ".join(map(str, dict.fromkeys([space.sizes[0], space.sizes[-1]])))
        raise InputError(
            f"The deck {','.join(map(str, counts))} has {sum(counts)} cards, but deck.size is "
            f"{sizes}. {_advice(space)} Or change the size with --set deck.size=N."
        )
    return counts


def _from_text(text: str) -> list[Any] | dict[str, Any]:
    def number(word: str) -> int | str:
        return int(word) if re.fullmatch(r"\d{1,9}", word) else word

    if "=" not in text:
        return [number(word) for word in re.split(r"\s*[,;/]\s*|\s+", text.strip(" []()"))]
    # Names may hold commas, so only one that follows a count ends an entry.
    pairs = [
        entry.rpartition("=") for entry in re.sub(r"(=\s*\d+)\s*[,;]", "\\1\n", text).split("\n")
    ]
    return {name.strip(): number(count.strip()) for name, _, count in pairs if name or count}


def _is_count(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= 0


def _advice(space: DeckSpace) -> str:
    order = ", ".join(space.cards[:12]) + (", …" if len(space.cards) > 12 else "")
    return f"Give whole counts in this order: {order}."
