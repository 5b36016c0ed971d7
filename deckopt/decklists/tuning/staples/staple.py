"""One rule of thumb: which lands, for which decks, and how many."""

from collections.abc import Callable
from typing import NamedTuple

from deckopt.decklists.tuning.archetype import PLAYSET, Archetype


class Staple(NamedTuple):
    text: str  # A pattern for the land's type line and rules text.
    copies: Callable[[Archetype], int]  # Of all the lands that fit, the most expensive first.
    purpose: str
    is_set: bool = False  # Then fewer copies are of no use.
    any_colour: bool = False  # It is worth a colour that no spell needs.
    each: int = PLAYSET  # The most copies of one land.
    beside: str = ""  # The key of an earlier staple, without which it is of no use.


class Chosen(NamedTuple):
    """What a rule gives one deck."""

    names: list[str]
    copies: int
    purpose: str
    kind: str = ""  # With a kind, at least so many of any of the names. Without, just so many.


def if_saying(pattern: str, least: int, copies: int) -> Callable[[Archetype], int]:
    return lambda deck: copies * (deck.saying(pattern) >= least)


def in_commander(most_colours: int) -> Callable[[Archetype], int]:
    """A long game has the time for a slow ability."""
    return lambda deck: deck.is_singleton and deck.colour_count <= most_colours and deck.lands >= 32
