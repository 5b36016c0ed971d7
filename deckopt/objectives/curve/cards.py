"""The cards that a curve's deck may hold, and the kinds that the engines count them as."""

import re

import numpy as np

from deckopt.errors import InputError, suggest
from deckopt.objectives.objective import Decks
from deckopt.sim.curve.model import BLANK, KINDS, TOP_COST, Counts

CARDS = ("land", *(f"{cost}-drop" for cost in range(1, TOP_COST + 1)), "blank")


def check_cards(cards: tuple[str, ...]) -> None:
    for card in cards:
        if card not in CARDS:
            fix = suggest(card, CARDS)
            if re.fullmatch(r"(0|9|\d\d+)-drop", card):
                fix = f'Spells cost from 1 to {TOP_COST}; count any other as "blank".'
            raise InputError(f'A curve objective has no card "{card}" (deck.cards). {fix}')


def kind_of(card: str, turns: int) -> int:
    """A spell that is too expensive for the last turn is a blank."""
    kind = CARDS.index(card)
    return kind if kind <= turns else BLANK


def by_kind(decks: Decks, cards: tuple[str, ...], turns: int) -> Counts:
    counts = np.zeros((len(decks), KINDS), np.int64)
    for column, card in enumerate(cards):
        counts[:, kind_of(card, turns)] += decks[:, column]
    return counts
