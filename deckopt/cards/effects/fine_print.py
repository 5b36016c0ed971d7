"""What a card's effects do for mana beyond the short keys: life, limited uses and card flow.

The short keys say what a user can write in a line. This reads the rest from the effects, so that
`on-curve` knows that a Treasure works once, that Ponder digs and that a shock land costs life.
"""

import re
from typing import Any

from deckopt.cards.card import BASIC_TYPES
from deckopt.cards.effects import misses
from deckopt.cards.effects.behaviour import Behaviour
from deckopt.cards.effects.short_keys import MOST_AT_ONCE, Summary, summaries
from deckopt.cards.effects.symbols import ANY_COLOUR, read_cost, read_mana
from deckopt.cards.effects.vocabulary import CHOSEN, HOST, THIS, Effect, Side, Step

Keys = dict[str, Any]
_MOST_CYCLING = 2  # Mana. A player does not cycle a card for more while short of lands.
_MOST_SEEN = 10
_LAND_DROP = "land", "hand", "play"
_NEUTRAL = ("damage", "life", "poison", "energy", "counters", "pump", "mill", "shuffle", "attach")


class Played(Behaviour):
    """A card as `on-curve` plays it, or a second use of one, such as its cycling."""

    # The catch in a source's mana. `without` is what it makes when that is not paid.
    life: int = 0
    uses: int = 0
    without: str = ""
    turns: int = 0  # It makes mana on so many turns,
    until_land: bool = False  # or until another land is played.
    entering_life: int = 0  # To enter untapped.
    search_life: int = 0
    works_when_new: bool = False  # Then `instead` needs nothing.
    draws_when_spent: int = 0
    is_ritual: bool = False  # Mana for one turn, so it is held until it is needed.
    # Card flow, in this order, and then `draws`.
    scries: int = 0
    digs: int = 0  # It looks at so many cards,
    takes: int = 0  # and takes so many
    of: str = "card"  # that fit this,
    takes_all: bool = False  # or every one that does.
    leaves_rest: bool = False  # On top of the library.
    draws_later: int = 0
    land_drops: int = 0
    # Its other uses, each with its own cost.
    cycled: "Played | None" = None  # From the hand, in place of casting it.
    then: "Played | None" = None  # Once it is on the battlefield.
    missed: list[str] = []  # What even this leaves out.  # noqa: RUF012 (pydantic copies it.)

    @property
    def every_use(self) -> "list[Played]":
        return [self, *filter(None, [self.cycled, self.then])]

    @property
    def helps(self) -> bool:
        flows = self.scries or self.digs or self.draws_later or self.land_drops or self.then
        return super().helps or (bool(flows) and not self.is_land)


def as_played(card: Behaviour) -> Played:
    keys = {key: getattr(card, key) for key in Behaviour.model_fields}
    keys["finds"] = card.finds and card.finds.model_dump()
    faces = summaries(card, card.back) if card.effects or card.back else []
    if faces:
        _read_face(faces[0], keys)
        keys["missed"] = list(dict.fromkeys(miss for face in faces for miss in face.missed))
    if card.back and not (card.is_land or keys.get("cycled")):
        keys["cycled"] = _other_half(card.back)
    if (search := keys["finds"]) and search["pay"] is not None:
        price, search["pay"], keys["finds"] = search["pay"], None, None
        row = faces[0].search_row if faces else None
        if row and not row.source:
            keys["then"] = {"cost": row.pay, "finds": search}
        else:
            keys["cycled"] = {"cost": price, "finds": search}
    return Played.model_validate({key: value for key, value in keys.items() if value is not None})


def _read_face(face: Summary, keys: Keys) -> None:
    """Rows that are read here are taken out of `face.others`."""
    _read_catch(face, keys)
    for row in face.side.effects:
        readers = (_on_casting, _from_hand, _spent, _lasting, _leaves) * (not face.is_demanding)
        is_read = any(read(face, row, keys) for read in readers)
        if is_read and row in face.others:
            face.others.remove(row)
        elif row in face.others:
            face.missed += misses.in_row(row, is_land=face.is_land)


def _life_of(steps: list[Step]) -> int:
    paid = (step.amount for step in steps if step.action == "life")
    return sum(-amount for amount in paid if isinstance(amount, int) and amount < 0)


def _amount(steps: list[Step], action: str) -> int:
    amounts = (step.amount for step in steps if step.action == action and not step.condition)
    return sum(amount for amount in amounts if isinstance(amount, int))


def _read_catch(face: Summary, keys: Keys) -> None:
    free = Summary(face.side)
    free.add_basic_types()
    for row in face.mana_rows:
        if life := _life_of([*row.costs, *row.do]):
            keys["life"] = life
        elif _amount(row.costs, "charge"):
            at_first = [step for each in face.side.effects for step in each.do]
            keys["uses"] = max(_amount(at_first, "charge") // -_amount(row.costs, "charge"), 1)
        elif not (row.pay or row.condition or row.do[0].only):
            free.also_makes(free.choices(row.do[0]))
    keys["without"] = "".join(free.makes[:1])
    if face.once:
        keys |= {"makes": face.once, "uses": 1, "without": ""}
    for row in face.side.effects:
        if row.when == "static" and [step.action for step in row.do] == ["tap"]:
            keys["entering_life"] = _life_of(row.costs)
    if face.search_row:
        keys["search_life"] = _life_of(face.search_row.costs)


def _on_casting(face: Summary, row: Effect, keys: Keys) -> bool:
    is_sure = not (row.of or row.condition or row.pay or row.costs or row.source)
    if face.is_land or not is_sure or row.when not in ("resolves", "enters", "cast"):
        return False
    steps = [step for step in row.do if step.action not in _NEUTRAL and not step.condition]
    found = _flow(steps)
    for step in steps:
        if step.action == "add" and not step.only and (made := face.choices(step)):
            found |= {"makes": made, "is_ritual": True, "turns": 1, "tapped": False}
        elif step.action == "token" and not keys["makes"] and (made := _token_mana(step)):
            found |= {"makes": made, "uses": 1, "without": "", "tapped": step.tapped}
        elif step.action == "lands" or (step.what, step.source, step.to) == _LAND_DROP:
            found["land_drops"] = 1
    keys |= found
    return bool(found)


def _flow(steps: list[Step]) -> Keys:
    """Draws, and the ways of choosing among cards that come before them."""

    def moved(source: str, *places: str) -> list[Step]:
        return [step for step in steps if step.source == source and step.to in places]

    draws, seen = _amount(steps, "draw"), _amount(steps, "look")
    sorted_out = _amount(steps, "scry") + _amount(steps, "surveil")
    taken, given_back = moved("seen", "hand"), moved("hand", "top", "graveyard", "bottom")
    if draws > MOST_AT_ONCE or seen + sorted_out > _MOST_SEEN or moved("play", "graveyard"):
        return {}
    if seen and taken:
        takes = {"takes": max(_amount(taken[:1], "move"), 1), "takes_all": taken[0].amount == "all"}
        return {"digs": seen, **takes, "of": taken[0].what, "draws": draws}
    if draws and given_back:  # Looting nets fewer cards, but the best of those seen.
        net, to_top = draws - _amount(given_back, "move"), given_back[0].to == "top"
        return {"digs": draws, "takes": max(net, 1), "leaves_rest": to_top, "draws": 0}
    if draws and seen and not moved("seen", "graveyard", "bottom"):
        return {"digs": seen, "takes": 1, "leaves_rest": True, "draws": draws - 1}
    return {"scries": seen + sorted_out, "draws": draws} if draws else {}


def _token_mana(step: Step) -> list[str]:
    """Of a Treasure or a Spawn."""
    rows = step.card.effects if step.card and isinstance(step.amount, int) else []
    made = [row.do[0].mana for row in rows if _adds(row) and not (row.pay or row.do[0].only)]
    is_fixed = made and made[0] != CHOSEN and any(map(_spends_itself, rows))
    return [made[0] * min(int(step.amount), MOST_AT_ONCE)] if is_fixed and step.amount else []


def _adds(row: Effect) -> bool:
    return row.when == "activated" and bool(row.do) and row.do[0].action == "add"


def _spends_itself(row: Effect) -> bool:
    return any((part.action, part.what) == ("move", THIS) for part in row.costs)


def _from_hand(face: Summary, row: Effect, keys: Keys) -> bool:
    """Cycling, and the Spirit Guides. Only a spell is cycled just to draw."""
    if (row.when, row.source) != ("activated", "hand") or not _spends_itself(row):
        return False
    if row is face.search_row and face.is_land:
        keys["cycled"] = {"cost": row.pay or "{0}", "finds": face.landcycling}
    elif _adds(row) and not row.pay and (made := face.choices(row.do[0])):
        keys["cycled"] = {"cost": "{0}", "makes": made, "is_ritual": True, "turns": 1}
    elif [step.action for step in row.do] == ["draw"] and not face.is_land:
        if len(read_cost(row.pay)[0]) <= _MOST_CYCLING and not keys["finds"]:
            keys["cycled"] = {"cost": row.pay or "{0}", "draws": 1}
    else:
        return False
    return True


def _spent(face: Summary, row: Effect, keys: Keys) -> bool:
    """An ability that works once, since it takes the card itself, its energy or its Food."""
    prices = {(part.action, part.what) for part in row.costs}
    is_own = prices == {("move", THIS)} and not face.is_land
    is_once = is_own or prices in ({("energy", "card")}, {("move", "food")})
    if row.when != "activated" or row.source or row.condition or not is_once:
        return False
    if not _adds(row):
        later = [part for step in row.do if step.action == "later" for part in step.do]
        keys |= {"draws_later": 1} if not row.pay and _amount(later, "draw") else {}
        return "draws_later" in keys
    made = face.choices(row.do[0])
    if not made or row.do[0].only or len(read_cost(row.pay)[0]) > 1:
        return False
    both = Summary(face.side, makes=list(keys["makes"]))
    both.also_makes(made)
    keys |= {"instead": {"makes": made[0], "pay": row.pay}} if row.pay else {"makes": both.makes}
    dying = [step for each in face.side.effects if each.when == "dies" for step in each.do]
    keys |= {"uses": 1, "draws_when_spent": _amount([*row.do, *dying], "draw")}
    keys |= {} if row.tap else {"tapped": False}
    keys["is_ritual"] = face.side.cost == ["{0}"]
    return True


def _lasting(face: Summary, row: Effect, keys: Keys) -> bool:
    """Mana that is made in a roundabout way."""
    step = row.do[0] if len(row.do) == 1 else None
    if not step or row.costs or row.pay or row not in face.others:
        return False
    if row.condition == "new >= 1" and _adds(row) and keys["instead"]:
        keys["works_when_new"] = True
    elif row.condition or face.is_land or keys["instead"]:
        return False
    elif (row.when, step.action, step.what) == ("static", "grant", HOST) and face.choices(step):
        keys["instead"] = {"makes": face.choices(step)[0], "pay": "{1}"}  # A land's mana, changed.
    elif (row.when, step.action) == ("static", "discount") and step.what != THIS:
        if step.amount not in range(1, MOST_AT_ONCE + 1):
            return False
        keys |= {"instead": {"makes": f"{{{step.amount}}}", "only": step.what}, "tapped": False}
    elif row.tap and step.action == "untap" and step.what.title() in BASIC_TYPES:
        keys["instead"] = {"makes": f"{{{BASIC_TYPES[step.what.title()]}}}", "needs": step.what}
    elif row.tap and step.action == "add" and not keys["makes"]:
        return _at_least(face, step, keys)
    else:
        return False
    return True


def _at_least(face: Summary, step: Step, keys: Keys) -> bool:
    """Priest of Titania counts itself, and Chrome Mox usually has a card to exile."""
    counted = re.fullmatch(r"(\w+) in play", str(step.amount))
    if counted and counted[1] in face.side.types.casefold().split() and read_mana(step.mana):
        keys["makes"] = [step.mana]
        face.missed.append("its mana beyond the first")
    elif any(part.action == "choose" for row in face.side.effects for part in row.do):
        keys["makes"] = [f"{{{colour}}}" for colour in ANY_COLOUR]
        face.missed.append("the card that it exiles")
    return bool(keys["makes"])


def _leaves(face: Summary, row: Effect, keys: Keys) -> bool:
    """City of Traitors, and a Saga after its last chapter."""
    if not face.is_land or not any((s.what, s.to) == (THIS, "graveyard") for s in row.do):
        return False
    if (row.when, row.of, row.condition) == ("enters", "other land", ""):
        keys["until_land"] = True
    elif row.when == "main" and (chapter := re.fullmatch(r"charge == (\d)", row.condition)):
        keys["turns"] = int(chapter[1]) + 1
    else:
        return False
    return True


def _other_half(back: Side) -> Played | None:
    """An adventure or an omen that finds lands or cards, for little mana."""
    if not back.cost or len(read_cost(back.cost[0])[0]) > _MOST_CYCLING:
        return None
    (face,) = summaries(back, None)
    half = as_played(Behaviour.model_validate(dict(back) | face.keys))
    return half if half.helps and not (half.is_source or half.then) else None
