"""Tells the lands that are played for an ability from those that only give colours."""

import re

from deckopt.cards.card import Card
from deckopt.cards.effects.behaviour import described
from deckopt.cards.effects.fine_print import as_played
from deckopt.cards.effects.reader import DeckTraits, has_idle_ability, read
from deckopt.cards.effects.short_keys import summaries
from deckopt.cards.effects.symbols import read_mana
from deckopt.cards.effects.vocabulary import Effect

_SMALL_CATCH = r"^(?:\{1\}, )?\{T\}: Add [^.]*\. (?:.* gains \d life|\w+ th\w+ mana is spent)"


def is_utility_land(card: Card, deck: DeckTraits) -> bool:
    """Whether a land may be in a deck for more than its colours."""
    behaviour = described(card.name, read(card, deck))
    faces = summaries(behaviour, behaviour.back)
    face, played = faces[0], as_played(behaviour)
    made = [read_mana(choice) for choice in face.makes]
    colours = {colour for mana in made for unit in mana for colour in unit}
    may_cycle = "finds" in face.keys or len(colours) > 1
    colourless = played.mana_colours == {"C"} and not played.finds
    return (
        bool(played.missed)
        or bool(played.turns or played.cycled)
        or any(not re.search(_SMALL_CATCH, line) for line in behaviour.unread)
        or len(faces) < len(card.faces)
        or card.faces[0].types != {"Land"}
        or any(not (_is_minor(row, may_cycle) or _is_for_mana(row)) for row in face.others)
        or has_idle_ability(card.faces[0], deck)
        or (colourless and "Basic" not in card.faces[0].type_line)
        or "only" in face.keys.get("instead", {})
        or "{C}{C}" in str(face.makes) + str(face.keys.get("instead"))
    )


def _is_minor(row: Effect, may_cycle: bool) -> bool:
    actions = [step.action for step in row.do]
    if row.source == "hand":
        return may_cycle and actions == ["draw"]
    is_small = actions == ["life"] or (actions in (["scry"], ["surveil"]) and row.do[0].amount == 1)
    return row.when == "enters" and not (row.of or row.condition) and is_small


def _is_for_mana(row: Effect) -> bool:
    return bool(row.do) and all(step.action in ("add", "energy") for step in row.do)
