"""Sums up a card's effects in the short keys, such as `makes`, from which `on-curve` plays."""

import re
from dataclasses import dataclass, field
from typing import Any

from deckopt.cards.card import BASIC_TYPES
from deckopt.cards.effects.conditions import OPPONENTS, TURN
from deckopt.cards.effects.symbols import ANY_COLOUR, read_cost, read_mana, write
from deckopt.cards.effects.vocabulary import (
    ALL,
    CHOSEN,
    HOST,
    IT,
    REFLECTED,
    THIS,
    Effect,
    Side,
    Step,
    Test,
    read_tests,
)

MOST_AT_ONCE = 7  # Mana from one source, or in the cost of a card that helps the mana.
NAMES_LANDS = r"\b(?:land|plains|island|swamp|mountain|forest|gate|desert|cave|town|urza's)\b"
_MOST_FOUND = 3  # Lands, by one search.
_COUNTED = {"opponents": OPPONENTS, "turn": TURN}
_AFTER_AN_ADVENTURE = (THIS, "aside"), (THIS, "library")
_HARMLESS = ("life", "damage", "poison", "energy", "scry", "surveil", "counters", "pump")


@dataclass
class Summary:
    """One face, as far as its rows have been summed up."""

    side: Side
    keys: dict[str, Any] = field(default_factory=dict)
    makes: list[str] = field(default_factory=list)  # One of them is chosen as it enters.
    missed: list[str] = field(default_factory=list)  # What the keys cannot say, for a player.
    others: list[Effect] = field(default_factory=list)  # The rows that no key stands for.
    # For `fine_print`, which reads more from the same rows.
    mana_rows: list[Effect] = field(default_factory=list)
    search_row: Effect | None = None
    landcycling: dict[str, Any] | None = None  # Of a land, whose `finds` would make it a fetch.
    once: list[str] = field(default_factory=list)  # What a rock that does not untap makes.

    @property
    def is_land(self) -> bool:
        return _is_land(self.side)

    @property
    def is_demanding(self) -> bool:
        """Without its extra cost, or with only one of its modes, it would seem too good."""
        whens = [row.when for row in self.side.effects]
        return "additional" in whens or whens.count("resolves") > 1

    def add_basic_types(self) -> None:
        for word in self.side.types.title().split():
            if word in BASIC_TYPES:
                self.also_makes([f"{{{BASIC_TYPES[word]}}}"])

    def also_makes(self, choices: list[str]) -> None:
        """One more ability that taps it: a choice of colours, or simply more mana."""
        old, new = read_mana(self.makes[0] if self.makes else ""), read_mana(choices[0])
        if len(old) == len(new) == 1 and 1 in (len(self.makes), len(choices)):
            pairs = [(a, b) for a in self.makes for b in choices]
            self.makes = [write((read_mana(a)[0] | read_mana(b)[0],)) for a, b in pairs]
        elif len(new) > len(old):
            self.makes = choices

    def choices(self, step: Step) -> list[str]:
        """What a step adds, for each colour that can be chosen. Empty if that is not fixed."""
        if not isinstance(step.amount, int) or step.mana == REFLECTED:
            return []
        made = [step.mana]
        if step.mana == CHOSEN:
            steps = (part for row in self.side.effects for part in row.do)
            offered = "".join(part.mana for part in steps if part.action == "choose")
            made = [f"{{{colour}}}" for colour in ANY_COLOUR if colour in offered]
        made = [mana * step.amount for mana in made]
        return made if made and 0 < len(read_mana(made[0])) <= MOST_AT_ONCE else []


def summaries(front: Side, back: Side | None) -> list[Summary]:
    """Of the faces that are lands, or else of the front."""
    lands = [side for side in (front, back) if side and _is_land(side)]
    return [_summary(side) for side in lands or [front]]


def short_keys(faces: list[Summary]) -> dict[str, Any]:
    makes = [choice for face in faces for choice in face.makes][:6]
    return faces[0].keys | ({"makes": makes if len(makes) > 1 else makes[0]} if makes else {})


def _is_land(side: Side) -> bool:
    return "land" in side.types.casefold().split()


def _summary(side: Side) -> Summary:
    face = Summary(side)
    face.add_basic_types()
    readers = (_mana_ability, _enters, _changes_lands, _searches, _draws)
    for row in side.effects:
        if face.is_demanding or not any(read(face, row) for read in readers):
            face.others.append(row)
    _finish(face)
    return face


def _mana_ability(face: Summary, row: Effect) -> bool:
    adds = [step for step in row.do if step.action == "add"]
    if not (row.when == "activated" and row.tap and adds and row.do[0] is adds[0]):
        return False
    at_first = [
        step.action for each in face.side.effects if each.when == "static" for step in each.do
    ]
    is_paid_simply = all(part.action in {"life", *at_first} - {"tap"} for part in row.costs)
    if not is_paid_simply or any(len(mode) > 1 for mode in read_cost(row.pay)):
        return False
    if adds[0].mana == REFLECTED:
        face.keys["reflects"] = True
        return True
    rest = [step for step in row.do if step.action not in ("add", *_HARMLESS)]
    if any(step.action == "move" and "charge" not in step.condition for step in rest):
        return False
    usual, better = face.choices(adds[-1]), face.choices(adds[0])
    needs = _needs(face, " and ".join(filter(None, [row.condition, adds[0].condition])))
    if not usual or (needs is None and len(adds) == 1):
        return False
    if (rest or needs is None) and not any(part.action == "charge" for part in row.costs):
        face.missed.append("part of a mana ability")
    catches = {"needs": needs, "only": adds[0].only, "pay": row.pay.replace("{0}", "")}
    catches = {key: value for key, value in catches.items() if value}
    if _is_one_of_five(face, row) and len(adds) == 1:
        usual = [f"{{{colour}}}" * len(read_mana(usual[0])) for colour in ANY_COLOUR]
        better = usual
        face.missed.append("that its colour can change from turn to turn")
    if not catches or len(adds) > 1:
        face.also_makes(usual)
    if catches and ("instead" in face.keys or len(better) != 1):
        return False
    if catches:
        face.keys["instead"] = {"makes": better[0], **catches}
    face.mana_rows.append(row)
    return True


def _is_one_of_five(face: Summary, row: Effect) -> bool:
    """Whether the row is one colour of "three mana of any one color"."""
    alike = [other for other in face.side.effects if other.do[:1] and other.tap]
    made = {other.do[0].mana for other in alike if other.do[0].amount == row.do[0].amount}
    return row.do[0].amount != 1 and made >= {f"{{{colour}}}" for colour in ANY_COLOUR}


def _needs(face: Summary, condition: str) -> str | None:
    """Tests as a condition on the other lands; None if they are not one."""
    found = []
    for amount, least, most in read_tests(condition):
        itself = face.is_land and amount.phrase == "land"
        found.append(_condition(Test(amount, least - itself, most - itself * (most < ALL))))
    is_plain = len(found) < 2 or not any(re.search(r"^\d| or ", text or "") for text in found)
    return " and ".join(filter(None, found)) if all(found) and is_plain else None


def _condition(test: Test) -> str | None:
    """The game keeps track of lands, but not of every other permanent."""
    amount, least, most = test
    phrase = _COUNTED.get(amount.count) or amount.phrase.replace("other ", "")
    is_known = amount.count in ("play", "hand") and re.search(NAMES_LANDS, phrase)
    if not (is_known or amount.count in _COUNTED) or "=" in phrase or amount[2:] != (1, 0):
        return None
    if most < 0 or least >= 99:
        return None
    bounds = f"{max(least, 0)}-{most} " if most < ALL else f"{least}+ " * (least != 1)
    return bounds + phrase + " in hand" * (amount.count == "hand")


def _enters(face: Summary, row: Effect) -> bool:
    """Whether it enters tapped, and what else happens to it then."""
    actions = [(step.action, step.what) for step in row.do]
    if row.when == "static" and actions == [("tap", THIS)]:
        if not row.costs:
            face.keys["tapped"] = _tapped(face, read_tests(row.condition))
        return True
    if row.when == "enters" and not (row.of or row.condition) and actions == [("move", "land")]:
        step = row.do[0]
        if (step.source, step.to, step.amount, step.may) == ("play", "hand", 1, False):
            face.keys["bounces"] = True
            return True
    return row.when == "static" and actions == [("choose", THIS)]


def _tapped(face: Summary, tests: list[Test]) -> bool | str:
    if len(tests) == 1:
        amount, least, most = tests[0]
        opposite = Test(amount, most + 1, ALL) if least == -ALL else Test(amount, 0, least - 1)
        if least != most and (condition := _condition(opposite)):
            return f"unless {condition}"
    face.missed += ["that it can enter untapped"] * bool(tests)
    return True


def _changes_lands(face: Summary, row: Effect) -> bool:
    """Cards that give other lands more colours or more mana."""
    if row.when != "static" or row.condition or len(row.do) != 1:
        return False
    step = row.do[0]
    choices = face.choices(step) if step.mana else []
    if (step.action, step.what) == ("grant", "land") and len(choices) == 1:
        face.keys["lands_make"] = step.mana
        if face.is_land:
            face.also_makes(choices)
    elif step.action == "discount" and face.is_land and step.amount in range(1, MOST_AT_ONCE + 1):
        face.keys["instead"] = {"makes": f"{{{step.amount}}}", "only": step.what}
        face.missed.append("that its discount is for every spell of a turn")
    elif (step.action, step.what) == ("add", HOST) and choices:
        face.also_makes(choices)
        face.keys["tapped"] = True
        face.missed.append("the land that it enchants, so its mana comes a turn later")
    else:
        return False
    return True


def _searches(face: Summary, row: Effect) -> bool:
    steps = [step for step in row.do if step.action not in _HARMLESS]
    steps = [step for step in steps if (step.what, step.to) not in _AFTER_AN_ADVENTURE]
    usual = [step for step in steps if step.otherwise]  # Of a search that can be a better one.
    steps = usual or steps
    is_at_once = (
        row.when == "enters" and steps and (steps[0].what, steps[0].to) == (THIS, "graveyard")
    )
    is_spent = any((part.what, part.to) == (THIS, "graveyard") for part in row.costs)
    search = _search(steps[1:] if is_at_once else steps)
    if not search or row.of or row.condition:
        return False
    if any((part.action != "life" and part.to != "graveyard") or part.source for part in row.costs):
        return False
    if row.source == "hand" and is_spent:  # Landcycling.
        if "finds" in face.keys:
            face.missed.append("its landcycling")
        elif face.is_land:
            face.search_row, face.landcycling = row, search
        else:
            face.search_row = row
            given = {key: value for key, value in search.items() if key != "tapped" or value}
            face.keys["finds"] = given | {"pay": row.pay}
        return True
    is_fetch = row.when == "activated" and is_spent and not row.source
    if face.is_land and (row.pay or search["hand"] or search["play"] > 1):
        return False
    if not (is_fetch or is_at_once) and (face.is_land or not _is_on_casting(row)):
        return False
    if row.pay:
        search["pay"] = "".join(face.side.cost[:1]) + row.pay
    face.missed += ["its better search"] * bool(usual)
    face.keys["finds"], face.search_row = search, row
    return True


def _search(steps: list[Step]) -> dict[str, Any] | None:
    untap = steps[-1] if steps and (steps[-1].action, steps[-1].what) == ("untap", IT) else None
    moves = steps[:-1] if untap else steps
    counts = {"play": 0, "hand": 0}
    for step in moves:
        is_plain = step.condition in ("", "that many >= 1")
        if not (step.source == "library" and step.what == moves[0].what and is_plain):
            return None
        if step.to not in counts or not isinstance(step.amount, int) or "=" in step.what:
            return None
        counts[str(step.to)] += step.amount
    if not moves or max(counts.values()) > _MOST_FOUND:
        return None
    if not all(re.search(NAMES_LANDS, choice) for choice in moves[0].what.split(" or ")):
        return None
    tapped: bool | str = moves[0].tapped
    if untap and (enough := re.fullmatch(r"land in play >= ([1-9])", untap.condition)):
        tapped = f"unless {int(enough[1]) - 1}+ land"
    return {"lands": moves[0].what, **counts, "tapped": tapped}


def _is_on_casting(row: Effect) -> bool:
    is_free = not (row.of or row.condition or row.pay or row.costs)
    return row.when in ("resolves", "enters") and is_free


def _draws(face: Summary, row: Effect) -> bool:
    draws = [step for step in row.do if step.action == "draw" and not step.condition]
    if sum(step.action in ("damage", "token", "pump", "counters") for step in row.do) > 1:
        return False  # It is not cast for the cards.
    gives_back = any(step.source in ("hand", "play") for step in row.do)
    if len(draws) != 1 or gives_back or face.is_land or not _is_on_casting(row):
        return False
    if draws[0].amount not in range(1, 8):
        return False
    face.keys["draws"] = draws[0].amount
    return True


def _finish(face: Summary) -> None:
    keys, keywords = face.keys, face.side.keywords
    if "haste" in keywords and "creature" in face.side.types.casefold():
        keys.setdefault("tapped", False)
    elif face.is_land and "creature" in face.side.types.casefold().split():
        keys["tapped"] = True  # It is summoning sick.
    if not (face.is_land or face.makes or "instead" in keys):
        keys.pop("tapped", None)
    if face.is_land and "finds" in keys and keys.get("tapped") is True:
        keys["finds"]["tapped"] = True  # It searches a turn later, which comes to the same.
    if "stays tapped" in keywords and not face.is_land:
        face.once, face.makes = face.makes, []
    elif "stays tapped" in keywords:
        face.missed.append("when it is tapped")
    ability = keys.get("instead")
    if ability and "pay" not in ability and len(face.makes) == 1:
        better = Summary(face.side, makes=face.makes)
        better.also_makes([ability["makes"]])
        ability["makes"] = better.makes[0]
