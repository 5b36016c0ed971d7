"""Phrases that pick cards by type, and conditions that count them."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

UNLIMITED = 999
OPPONENTS, TURN = "opponent", "turn"  # These count no cards.

_WORDS = r"[^\W\d][\w'’ -]*"
_CONDITION = re.compile(rf"(?:(\d\d?)\+ |(\d\d?)-(\d\d?) )?({_WORDS}?)( in hand)?")


class Condition(NamedTuple):
    """From `least` to `most` other permanents, or cards in hand, fit each phrase."""

    phrases: tuple[str, ...]
    least: int
    most: int
    in_hand: bool


@lru_cache(4096)
def read_condition(text: str) -> Condition:
    """Reads "Plains or Island", "2+ Basic", "0-2 Land", "Mine and Tower" or "Swamp in hand"."""
    match = _CONDITION.fullmatch(fold_phrase(text))
    if not match or (" and " in match[4] and (match[1] or match[2] or match[5])):
        raise ValueError(
            f'"{text}" is not a condition. '
            'Write it like "Plains or Island", "2+ Basic", "0-2 Land" or "Swamp in hand".'
        )
    least, most = int(match[1] or match[2] or 1), int(match[3] or UNLIMITED)
    return Condition(tuple(match[4].split(" and ")), least, most, bool(match[5]))


@lru_cache(4096)
def fold_phrase(text: str) -> str:
    """The same for phrases that differ only in case, spacing or the spelling of "colour"."""
    return " ".join(text.casefold().replace("colour", "color").split())


def fits(phrase: str, types: Collection[str]) -> bool:
    """Whether a card with these lower-case types fits a phrase like "Basic Plains or Gate"."""
    return any(
        all(
            word in types or (word.startswith("non") and word[3:].lstrip("-") not in types)
            for word in choice.split()
        )
        for choice in fold_phrase(phrase).split(" or ")
    )
