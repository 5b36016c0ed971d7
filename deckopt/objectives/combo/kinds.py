"""Merges a study's cards into the few kinds that a condition tells apart."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deckopt.objectives.combo.condition import AtLeast, Condition, Join, at_least, join, tests
from deckopt.objectives.combo.counting import Counts
from deckopt.objectives.combo.parse import parse
from deckopt.objectives.combo.words import Vocabulary


class Kinds(NamedTuple):
    """They are numbered as the condition first names them. Cards that it leaves out come last."""

    condition: Condition
    of_card: NDArray[np.int16]
    most: list[int]
    labels: list[str]

    def counts(self, decks: Counts) -> Counts:
        return np.asarray(decks @ (self.of_card[:, None] == np.arange(len(self.most))))


def find_kinds(
    want: str, cards: Sequence[str], most: Sequence[int], groups: Mapping[str, Sequence[str]]
) -> Kinds:
    vocabulary = Vocabulary(cards, groups)
    condition = parse(want, vocabulary)
    roles: dict[int, list[tuple[int, int]]] = {}
    for number, test in enumerate(tests(condition)):
        for card, weight in test.weights:
            if most[card]:
                roles.setdefault(card, []).append((number, weight))
    members: dict[tuple[tuple[int, int], ...], list[int]] = {}
    for card in dict.fromkeys([*roles, *range(len(cards))]):
        members.setdefault(tuple(roles.get(card, ())), []).append(card)
    kind_of = {card: kind for kind, alike in enumerate(members.values()) for card in alike}
    names = {group: name for name, group in reversed(vocabulary.names.items())}
    return Kinds(
        _renumbered(condition, {card: kind_of[card] for card in roles}),
        np.array([kind_of[card] for card in range(len(cards))], np.int16),
        [sum(most[card] for card in alike) for alike in members.values()],
        [
            names.get(frozenset(alike))
            or (" or ".join(cards[card] for card in alike) if role else "other")
            for role, alike in members.items()
        ],
    )


def _renumbered(condition: Condition, kind_of: Mapping[int, int]) -> Condition:
    if isinstance(condition, AtLeast):
        weights = {kind_of[card]: weight for card, weight in condition.weights if card in kind_of}
        return at_least(weights, condition.least)
    if isinstance(condition, Join):
        return join(condition.every, (_renumbered(part, kind_of) for part in condition.parts))
    return condition
