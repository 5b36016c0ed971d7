"""Spells out the short keys of a description, such as `makes` and `finds`, as effects."""

import re
from collections.abc import Iterator
from typing import Any

from deckopt.cards.effects.behaviour import Behaviour
from deckopt.cards.effects.conditions import OPPONENTS, TURN, UNLIMITED, read_condition
from deckopt.cards.effects.symbols import write
from deckopt.cards.effects.vocabulary import CHOSEN, REFLECTED, THIS, Effect, Side

Row = dict[str, Any]
_WORDS = r"[^\W\d][\w'’-]*(?: +[^\W\d][\w'’-]*)*"
_SPELL_TYPES = {"instant", "sorcery"}


def sides(card: Behaviour) -> list[Side]:
    """The card's faces that can be played, with all that they do as effects."""
    front = Side.model_construct(**{key: getattr(card, key) for key in Side.model_fields})
    if "effects" in card.model_fields_set:
        return [front, *filter(None, [card.back])]
    # The short keys stand for a land on the back, but say nothing of a spell there.
    spell_behind = [card.back] if card.back and not card.has_land_back else []
    return [*_from_short_keys(card, front), *spell_behind]


def _from_short_keys(card: Behaviour, front: Side) -> list[Side]:
    effects = [Effect.model_validate(row) for row in _rows(card)]
    types = card.types.split()
    if card.is_source:
        types = [word for word in types if word.casefold() not in _SPELL_TYPES]
    keywords = [*card.keywords, *["haste"] * (card.tapped is False)]
    whole = front.model_copy(
        update={"types": " ".join(types), "effects": effects, "keywords": keywords}
    )
    if not (card.is_land and card.cost):
        return [whole]
    spell = " ".join(word for word in card.types.split() if word.casefold() != "land")
    cast = [row for row in effects if row.when == "enters" and not (card.bounces or card.finds)]
    if _SPELL_TYPES & card.words:
        cast_rows = [row.model_copy(update={"when": "resolves"}) for row in cast]
    else:
        cast_rows = cast
    land = Side(types="Land", effects=[row for row in effects if row not in cast])
    return [front.model_copy(update={"types": spell, "effects": cast_rows}), land]


def _rows(card: Behaviour) -> Iterator[Row]:
    yield from _mana_rows(card)
    if "creature" not in card.words or card.is_land:
        for test in _when_tapped(card.enters_tapped) if card.is_source or card.is_land else ():
            yield {"when": "static", "if": test, "do": [{"action": "tap", "what": THIS}]}
    if card.lands_make:
        grant = {"action": "grant", "what": "land", "each": True, "mana": card.lands_make}
        yield {"when": "static", "do": [grant]}
    steps: list[Row] = []
    if card.bounces:
        steps.append({"action": "move", "what": "land", "from": "play", "to": "hand"})
    discard = [{"action": "move", "what": THIS, "to": "graveyard"}]
    if card.finds and card.finds.pay is not None:
        price = {"from": "hand", "pay": card.finds.pay, "costs": discard}
        yield {"when": "activated", **price, "do": _search(card)}
    elif card.finds and card.is_land:
        yield {"when": "activated", "costs": discard, "do": _search(card)}
    elif card.finds:
        steps += _search(card)
    if card.draws:
        steps.append({"action": "draw", "amount": card.draws})
    is_permanent = card.is_source or card.words & {"land", "creature", "artifact", "enchantment"}
    if steps:
        yield {"when": "enters" if is_permanent else "resolves", "do": steps}


def _mana_rows(card: Behaviour) -> Iterator[Row]:
    def taps_for(mana: str, only: str | None = None, **keys: Any) -> Row:
        step = {"action": "add", "mana": mana, "only": _phrase(only) if only else None}
        return {"when": "activated", "tap": True, "do": [step], **keys}

    if len(card.choices) > 1 and all(len(mana) == 1 for mana in card.choices):
        always = frozenset.intersection(*(mana[0] for mana in card.choices))
        chosen = frozenset().union(*(mana[0] for mana in card.choices)) - always
        yield {
            "when": "static",
            "do": [{"action": "choose", "what": THIS, "mana": write((chosen,))}],
        }
        yield taps_for(CHOSEN)
        yield from [taps_for(write((always,)))] if always else []
    else:
        yield from (taps_for(write(mana)) for mana in card.choices if mana)
    if card.reflects:
        yield taps_for(REFLECTED)
    if better := card.instead:
        test = " and ".join(_tests(better.needs)) if better.needs else ""
        yield taps_for(better.makes, better.only, pay=better.pay or "", **{"if": test})


def _search(card: Behaviour) -> list[Row]:
    assert card.finds
    lands = _phrase(card.finds.lands, "{} land")
    find = {"action": "move", "what": lands, "from": "library"}
    steps: list[Row] = [
        {**find, "to": "play", "amount": card.finds.play, "tapped": bool(card.finds.tapped)}
    ]
    if isinstance(card.finds.tapped, str):
        # The condition counts the other lands, and the one that was found is in play by now.
        tests = _tests(card.finds.tapped.removeprefix("unless "), ahead=1)
        steps.append({"action": "untap", "what": "it", "if": " and ".join(tests)})
    steps.append({**find, "to": "hand", "amount": card.finds.hand})
    return [step for step in steps if step.get("amount", 1)]


def _phrase(text: str, pattern: str = "{}") -> str:
    """The short keys take any text, in which a choice that is not plain words fits no card."""
    choices = [choice for choice in text.split(" or ") if re.fullmatch(_WORDS, choice.strip())]
    return " or ".join(map(pattern.format, choices or ["nothing"]))


def _counts(condition: str) -> Iterator[tuple[str, int, int]]:
    phrases, least, most, in_hand = read_condition(condition)
    for phrase in phrases:
        counted = (
            f"{_phrase(phrase)} in hand" if in_hand else f"{_phrase(phrase, 'other {}')} in play"
        )
        yield {OPPONENTS: "opponents", TURN: "turn"}.get(phrase, counted), least, most


def _tests(condition: str, ahead: int = 0) -> Iterator[str]:
    for counted, least, most in _counts(condition):
        yield f"{counted} >= {least + ahead}"
        if most < UNLIMITED:
            yield f"{counted} <= {most + ahead}"


def _when_tapped(tapped: bool | str) -> Iterator[str]:
    """Tests, any one of which makes it enter tapped."""
    if not isinstance(tapped, str):
        yield from [""] * tapped
        return
    for counted, least, most in _counts(tapped.removeprefix("unless ")):
        yield from [f"{counted} <= {least - 1}"] * (least > 0)
        yield from [f"{counted} >= {most + 1}"] * (most < UNLIMITED)
