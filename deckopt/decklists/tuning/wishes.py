"""What the user asks of `tune`, with the names checked against the list and the card data."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from deckopt.cards.legality import is_legal
from deckopt.cards.load import ListSource, load_names
from deckopt.cards.names import letters
from deckopt.cards.real_deck import RealDeck
from deckopt.errors import InputError
from deckopt.study.from_list import sensible_most


@dataclass(frozen=True)
class Wishes:
    add: Sequence[str] = ()  # "Caves of Koilos", or "2 Caves of Koilos" for at most two.
    lock: Sequence[str] = ()
    free: Sequence[str] = ()
    lands: range | None = None
    budget: float | None = None
    spend: float | None = None
    collection: ListSource | None = None

    @property
    def is_priced(self) -> bool:
        return self.spend is not None or self.budget is not None


class Named(NamedTuple):
    """By their full names."""

    offered: dict[str, int]  # The most copies that the deck may then have.
    locked: set[str]
    free: list[str]


def named_in(real: RealDeck, wishes: Wishes) -> Named:
    if wishes.budget is not None and wishes.spend is not None:
        raise InputError(
            "Give --spend, for what you would buy, or --budget, for the whole deck, but not both."
        )
    asked = [re.fullmatch(r"(?s)\s*(?:(\d{1,3})x?\s+)?(.*)", text) for text in wishes.add]
    entries = [(match[1], match[2]) for match in asked if match]
    offered = {}
    for (number, _), name in zip(entries, real.look_up(n for _, n in entries), strict=True):
        real.check_colours(name)
        listed = real.counts.get(name, 0)
        most = listed + int(number) if number else sensible_most(real, name)
        offered[name] = min(most, real.copy_limit(name))
        if real.format and not is_legal(real.card(name), real.format):
            real.notes.append(f"--add: {name} is not legal in {real.format.title}.")
        elif offered[name] <= listed:
            real.notes.append(f"--add: the rules allow this deck no more copies of {name}.")
    locked = {real.listed(name, "--lock") for name in wishes.lock}
    free = [real.listed(name, "--free") for name in wishes.free]
    if leaders := {*offered, *free} & real.list.commanders.keys():
        raise InputError(f'"{min(leaders)}" is the commander, and stays as it is. Leave it out.')
    offered = {name: most for name, most in offered.items() if name not in locked}
    return Named(offered, locked, [name for name in dict.fromkeys(free) if name not in locked])


class Collection:
    """The cards that the user owns. A name that is no card, such as a token's, does no harm."""

    def __init__(self, path: ListSource, cards_file: str | Path | None) -> None:
        owned = load_names(path, cards_file)
        self._copies: Counter[str] = Counter()
        for counts in owned.sections.values():
            for name, count in counts.items():
                card = owned.cards.get(name)
                self._copies[letters(card.name if card else name)] += count

    def copies(self, name: str) -> int:
        return self._copies[letters(name)]
