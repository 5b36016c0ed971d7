"""A real card's description, which owns up to what the models of mana miss in it."""

import re
from typing import Any

from deckopt.cards.card import Card
from deckopt.cards.effects import misses
from deckopt.cards.effects.behaviour import described
from deckopt.cards.effects.fine_print import Played, as_played
from deckopt.cards.effects.reader import NO_TEXT, DeckTraits, read, wording


def describe(card: Card, deck: DeckTraits) -> dict[str, Any]:
    """The card's effects, as the properties that a study would give it."""
    description = read(card, deck)
    behaviour = described(card.name, description)
    better = behaviour.instead
    if better and better.only and "of the chosen type" in (card.faces[0].oracle_text or ""):
        # Each Cavern of Souls names the type of the spell that it is played for.
        description["instead"] = {"makes": better.makes, "only": "creature"}
    missed = _missed(card, as_played(behaviour))
    return description | ({"partly": "; ".join(missed)} if missed else {})


def _missed(card: Card, behaviour: Played) -> list[str]:
    missed = list(behaviour.missed)
    front = card.faces[0]
    text = wording.lines(front.name, front.oracle_text or "")
    is_emptied = behaviour.unread and not behaviour.effects
    # A lower cost that takes an opponent has no row, but a player does count on it.
    cheaper = [line for line in text if re.search(r"opponent.*rather than pay|if it targets", line)]
    for line in [*behaviour.unread, *(text if is_emptied else cheaper)]:
        missed += misses.in_line(line, is_land=behaviour.is_land)
    is_spell = front.types & {"Instant", "Sorcery"}
    if (
        is_spell
        and not (behaviour.draws or behaviour.digs)
        and re.search(r"\b[Dd]raws? \w+ cards?", " ".join(text))
    ):
        missed.append("its card draw")
    if not (card.is_land or behaviour.cost or any(row.pay for row in behaviour.effects)):
        missed.append("how it is cast")
    if NO_TEXT in behaviour.unread:
        missed.append("its rules text, which the card data lacks")
    return list(dict.fromkeys(missed))
