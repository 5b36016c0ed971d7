"""The cards of a curve, and their place in the engines' counts."""

import numpy as np

from deckopt.objectives.base import Decks
from deckopt.sim.curve.rules import BLANK, DEAREST, KINDS, Counts

CARDS = ("land", *(f"{cost}-drop" for cost in range(1, DEAREST + 1)), "blank")


def kind_of(card: str, turns: int) -> int:
    """A spell that is too dear for the last turn is a blank."""
    kind = CARDS.index(card)
    return kind if kind <= turns else BLANK


def by_kind(decks: Decks, cards: tuple[str, ...], turns: int) -> Counts:
    counts = np.zeros((len(decks), KINDS), np.int64)
    for column, card in enumerate(cards):
        counts[:, kind_of(card, turns)] += decks[:, column]
    return counts
