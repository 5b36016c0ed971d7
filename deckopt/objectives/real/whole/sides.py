"""What a side of a card is, and the ways in which it can be cast or tapped for mana."""

import operator
import re
from collections.abc import Iterator
from functools import reduce
from itertools import islice, product
from typing import Any, NamedTuple

from deckopt.cards.card import BASIC_TYPES, COLOURS
from deckopt.cards.effects.symbols import Mana, mana_value, read_cost, read_mana, write
from deckopt.cards.effects.vocabulary import (
    CHOSEN,
    REFLECTED,
    THIS,
    Effect,
    Side,
    Step,
    read_amount,
    read_phrase,
)

PERMANENT_TYPES = ("land", "creature", "artifact", "enchantment", "planeswalker", "battle")
CARD_TYPES = (*PERMANENT_TYPES, "instant", "sorcery", "kindred")
OF_CASTING = {"resolves", "alternative", "additional", "kicker"}
_COMPARISON = re.compile(r"(mv|power|toughness)(<=|>=|=)(\d+)")
_COMPARE = {"<=": operator.le, ">=": operator.ge, "=": operator.eq}
_DYNAMIC = ("other", "attacking", "mv<=x", "mv=charge")  # The game tests these as it goes.
_RESOLVING = ("x", "kicked", "that many", "power", "its power", "its mana value")
_MOST_CASTINGS = 48
_PHYREXIAN_LIFE = 2


def step(action: str, **keys: Any) -> Step:
    return Step.model_validate({"action": action, **keys})


_PROWESS = Effect(when="cast", of="noncreature", do=[step("pump", what=THIS, power=1)])


def effects_of(side: Side) -> list[Effect]:
    """With the one that a keyword stands for."""
    return [*side.effects, *[_PROWESS] * ("prowess" in side.keywords)]


def is_own_discount(part: Step) -> bool:
    return (part.action, part.what) == ("discount", THIS)


def colours_of(side: Side) -> str:
    written = "".join(side.cost).upper() if side.colours is None else side.colours
    return "".join(colour for colour in COLOURS if colour in written)


def mana_value_of(side: Side) -> int:
    return mana_value(side.cost[0]) - side.cost[0].upper().count("X") if side.cost else 0


def words_of(side: Side, is_token: bool = False) -> frozenset[str]:
    """What a phrase can ask of it."""
    words, colours = set(re.findall(r"[\w'’-]+", side.types.casefold())), colours_of(side)
    stays = side.power or any(row.when != "resolves" and not row.source for row in side.effects)
    stays = stays and any(row.when in ("static", "activated", "enters") for row in side.effects)
    if words & {*PERMANENT_TYPES} or is_token or (stays and not words & {"instant", "sorcery"}):
        words.add("permanent")
    if words & {"artifact", "legendary", "saga"}:
        words.add("historic")
    if (side.power, side.toughness) == (1, 1):
        words.add("1/1")
    shade = ["colorless", "monocolored", "multicolored"][min(len(colours), 2)]
    names = (COLOURS[colour].lower() for colour in colours)
    return frozenset({*words, *names, *side.keywords, shade, "card", *["token"] * is_token})


def fits(phrase: str, side: Side, words: frozenset[str], asker: str) -> bool:
    def has(word: str) -> bool:
        if match := _COMPARISON.fullmatch(word):
            value = mana_value_of(side) if match[1] == "mv" else getattr(side, match[1]) or 0
            return bool(_COMPARE[match[2]](value, int(match[3])))
        if word == "namesake":
            return side.name == asker
        is_lacking = word.startswith("non") and not has(word[3:].lstrip("-"))
        return word in words or word in _DYNAMIC or is_lacking

    return any(all(map(has, choice.split())) for choice in read_phrase(phrase).split(" or "))


class Price(NamedTuple):
    mana: Mana = ()
    xs: int = 0
    costs: tuple[Step, ...] = ()

    def plus(self, other: "Price") -> "Price":
        return Price(self.mana + other.mana, self.xs + other.xs, self.costs + other.costs)


def prices(cost: str, costs: list[Step]) -> list[Price]:
    """Each way to pay a cost: Phyrexian symbols by mana or by life, {2/W} by either half."""
    fixed, xs = re.subn(r"\{X\}|X", "", cost.upper())
    found = []
    for by_life in range(fixed.count("/P}") + 1):
        # `read_cost` leaves out a Phyrexian symbol, so those that mana pays become plain.
        text = fixed[::-1].replace("}P/", "}", fixed.count("/P}") - by_life)[::-1]
        life = [step("life", amount=-_PHYREXIAN_LIFE * by_life)] * bool(by_life)
        found += [Price(mana, xs, (*life, *costs)) for mana in read_cost(text)]
    return sorted(found, key=lambda price: len(price.mana))


class Casting(NamedTuple):
    zone: str
    price: Price
    condition: str
    steps: list[Step]
    is_kicked: bool = False
    is_alternative: bool = False


def castings(side: Side, is_free: bool = False) -> Iterator[Casting]:
    """Every mix of a cost, an additional cost, a kicker and a mode."""

    def rows(when: str) -> list[Effect]:
        return [row for row in side.effects if row.when == when]

    plain = Effect()
    bases = [Effect(pay=cost) for cost in side.cost] + rows("alternative")
    choices = [
        [plain] if is_free else bases,
        rows("additional") or [plain],
        [plain, *rows("kicker")],
    ]
    enters = [step("move", what=THIS, to="play")] * ("permanent" in words_of(side))
    for parts in islice(product(*choices, rows("resolves") or [plain]), _MOST_CASTINGS):
        base, additional, kicker, mode = parts
        condition = " and ".join(part.condition for part in parts if part.condition)
        steps = [*enters, *mode.do, *additional.do, *kicker.do, *base.do]
        for paid in product(*(prices(part.pay, part.costs) for part in parts)):
            is_alternative = base.when == "alternative"
            price, zone = reduce(Price.plus, paid), base.source or "hand"
            yield Casting(zone, price, condition, steps, kicker is not plain, is_alternative)


def spends_itself(row: Effect) -> bool:
    return any(part.action == "move" and part.what == THIS for part in row.costs)


def is_mana_ability(row: Effect) -> bool:
    """Whether it can be used in the middle of a payment, with no choice but whether to."""

    def is_simple(part: Step) -> bool:
        is_own = part.what == THIS and part.action in ("move", "charge", "counters")
        is_known = read_amount(part.amount).count not in _RESOLVING
        return is_known and (is_own or part.action in ("add", "life", "energy", "damage"))

    return (
        row.when == "activated"
        and row.source in (None, "play")
        and (row.tap or spends_itself(row))
        and not row.pay
        and any(part.action == "add" for part in row.do)
        and all(map(is_simple, [*row.costs, *row.do]))
    )


def mana_abilities(side: Side) -> list[tuple[int, Effect]]:
    """Each with its price, cheapest first. Plain ones of one mana are merged, as on a dual land."""
    words, rows = words_of(side), list(filter(is_mana_ability, side.effects))
    plain = [row for row in rows if _one_mana(row) and _is_plain(row)]
    free = frozenset(mana for name, mana in BASIC_TYPES.items() if name.lower() in words)
    free = free.union(*map(_one_mana, plain))
    # Were the plain colours missing from a better ability, tapping for it would rule them out.
    others = [_with_colours(row, free) for row in rows if row not in plain]
    if free:
        others.append(Effect(when="activated", tap=True, do=[step("add", mana=write((free,)))]))
    has_use = any(row.tap and not is_mana_ability(row) for row in side.effects)
    least = 1 + has_use + 3 * ("creature" in words) + 5 * ("stays tapped" in side.keywords)

    def price(row: Effect) -> int:
        hurts = any(part.action != "add" for part in [*row.costs, *row.do])
        return least + (8 if spends_itself(row) else 3 * hurts)

    return sorted(((price(row), row) for row in others), key=lambda pair: (pair[0], -made(pair[1])))


def made(row: Effect) -> int:
    """About the most mana that a row adds."""
    return max((units(part) for part in row.do if part.action == "add"), default=0)


def units(part: Step) -> int:
    amount = read_amount(part.amount)
    each = 1 if part.mana in (CHOSEN, REFLECTED) else len(read_mana(part.mana))
    return each * (amount.plus + 2 * amount.times)


def _is_plain(row: Effect) -> bool:
    return len(row.do) == 1 and not (row.costs or row.condition or row.do[0].condition)


def _one_mana(row: Effect) -> frozenset[str]:
    """Its colours, if it adds one mana that any spell can use."""
    first, *others = (part for part in row.do if part.action == "add")
    if others or first.only or first.amount != 1 or first.mana in (CHOSEN, REFLECTED):
        return frozenset()
    return mana[0] if len(mana := read_mana(first.mana)) == 1 else frozenset()


def _with_colours(row: Effect, colours: frozenset[str]) -> Effect:
    if not (row.tap and _one_mana(row)):
        return row
    mana = write((_one_mana(row) | colours,))
    steps = [part.model_copy(update={"mana": mana}) if part.mana else part for part in row.do]
    return row.model_copy(update={"do": steps})
