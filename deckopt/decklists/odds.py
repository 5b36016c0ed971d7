"""The exact odds of a wanted hand from one list."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from deckopt.cards.decklist import Decklist
from deckopt.cards.names import fold, quoted
from deckopt.document import Table
from deckopt.errors import InputError
from deckopt.objectives.combo.objective import Combo
from deckopt.objectives.combo.parser import parse_groups
from deckopt.objectives.combo.vocabulary import NO_CARD
from deckopt.objectives.objective import Setup
from deckopt.study.schema import validate

_TYPES = "land creature instant sorcery artifact enchantment planeswalker battle kindred"
_TYPE_NAMES = {
    name: kind
    for kind in (*_TYPES.split(), "nonland", "spell")
    for name in (kind, f"{kind}s".replace("ys", "ies"))
}
_FILLERS = ("other", "others", "filler", "blank", "blanks", "rest", "cards")


class Odds(NamedTuple):
    decklist: Decklist
    question: Combo
    chance: float
    keeps: list[Table]  # Which hands to keep, if there are mulligans.


def find_odds(decklist: Decklist, want: str, group: Sequence[str], **options: Any) -> Odds:
    """The arguments are the command's, and `options` go to `combo`."""
    names, counts = (*decklist.main, NO_CARD), (*decklist.main.values(), 0)
    size = sum(counts)
    if not size:
        raise InputError(f"{decklist.title} has no main deck to draw from.")
    try:
        groups = parse_groups(group, names, _spellings(decklist) | _card_types(decklist))
        combo = validate(Combo, {"want": want, "groups": groups, **options}, "")
        combo = combo.bind(Setup(names, counts, counts, range(size, size + 1)))
    except InputError as error:
        problem = str(error)
        raise _never_drawn(decklist, problem) or _no_types(decklist, problem) or error from None
    deck = np.array(counts)
    return Odds(decklist, combo, float(combo.exact(deck[None])[0]), combo.explain(deck))


def _spellings(decklist: Decklist) -> dict[str, list[str]]:
    """A known card also answers to its real name, and to the list's other names for it."""
    listed = {decklist.cards[name]: name for name in decklist.main if name in decklist.cards}
    return {
        spelling: [listed[card]]
        for written, card in decklist.cards.items()
        if card in listed
        for spelling in (written, card.name)
    }


def _untyped(decklist: Decklist) -> list[str]:
    return [n for n in decklist.main if n not in decklist.cards and fold(n) not in _FILLERS]


def _card_types(decklist: Decklist) -> dict[str, list[str]]:
    """Groups by type, but only if every card is known: a missed one would skew the odds."""
    if _untyped(decklist):
        return {}
    members = defaultdict(list)
    for name in decklist.main:
        if card := decklist.cards.get(name):
            for kind in (*card.types, *(() if card.is_land else ("nonland", "spell"))):
                members[kind.lower()].append(name)
        else:
            members["nonland"].append(name)
    return {name: members[kind] or [NO_CARD] for name, kind in _TYPE_NAMES.items()}


def _no_types(decklist: Decklist, problem: str) -> InputError | None:
    name = next((name for name in _TYPE_NAMES if fold(problem).startswith(f'"{name}" in')), None)
    if not name or not (untyped := _untyped(decklist)):
        return None
    shown = ", ".join(map(quoted, untyped[:5])) + " and more" * (len(untyped) > 5)
    return InputError(
        f'"{name}" needs the type of every card, and no card data at hand has {shown}. Give '
        f'--cards FILE, run `deckopt cards fetch`, or define a group: --group "{name}=A+B".'
    )


def _never_drawn(decklist: Decklist, problem: str) -> InputError | None:
    """A better message if the name at fault is in the list, but outside the main deck."""
    for section, counts in decklist.sections.items():
        for name in counts.keys() - decklist.main.keys():
            if fold(problem).startswith(fold(quoted(name))):
                return InputError(
                    f"{quoted(name)} is listed under {section}, so it is never drawn. "
                    "Take it out of the condition, or move it to the main deck."
                )
    return None
