"""What the pilot expects of a card that it has not played yet, reckoned from the card's effects.

These rough figures only rank cards in hand and permanents at the end of a turn. Within a turn the
pilot sees what the rules really do, so an action that is missing here is still played.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from deckopt.cards.effects.symbols import read_cost
from deckopt.cards.effects.vocabulary import ALL, HOST, THIS, Effect, Side, Step, read_amount
from deckopt.objectives.real.whole import sides

_TYPICAL = 2  # Of an amount that varies.
_SOMETIMES = 0.5  # The share of the time that a condition holds.
_PUMPED = 0.7  # The share of a pump that becomes damage.
_OF_COMBAT = {"damage", "poison", "life", "pump", "base", "counters", "win"}
_EACH_TURN = {"upkeep", "main", "combat", "attack", "end", "attacks", "hits", "draw"}


@dataclass(frozen=True)
class Gains:
    damage: float = 0.0
    clock: float = 0.0  # Damage on each later turn.
    cards: float = 0.0
    flow: float = 0.0  # Cards on each later turn.
    burst: float = 0.0  # Mana, once.
    ramp: float = 0.0  # Mana on each later turn.

    def __add__(self, other: "Gains") -> "Gains":
        return Gains(*(a + b for a, b in zip(self._parts, other._parts, strict=True)))

    def __mul__(self, share: float) -> "Gains":
        return Gains(*(share * part for part in self._parts))

    @property
    def _parts(self) -> Iterable[float]:
        return vars(self).values()  # `astuple` would take half the time of making a table.

    @property
    def points(self) -> float:
        return self.damage + self.burst + 2 * (self.clock + self.cards + self.ramp + 2 * self.flow)

    @property
    def brings_resources(self) -> bool:
        return max(self.cards, self.flow, self.burst, self.ramp) > 0

    def each_turn(self) -> "Gains":
        return Gains(clock=self.damage + self.clock, flow=self.cards, ramp=self.burst + self.ramp)


@dataclass(frozen=True)
class Prospects:
    """Of a permanent, besides its own attack and its mana abilities."""

    at_once: Gains  # As it is cast or enters.
    stored: Gains  # From an ability that uses it up.
    lasting: Gains
    static: Gains  # Power that it gives. Once it is in play, the creatures have that themselves.
    latent: Gains  # The part of that which waits on a condition, or on a creature to carry it.


def _size(value: int | str) -> float:
    amount = read_amount(value)
    typical = 0 if amount.count == "kicked" else _TYPICAL
    return _TYPICAL if amount.plus == ALL else amount.plus + typical * amount.times


def of_steps(steps: Iterable[Step]) -> Gains:
    total = Gains()
    for step in steps:
        total += _of_step(step) * (_SOMETIMES if step.condition or step.otherwise else 1)
    return total


def _of_step(step: Step) -> Gains:
    amount, many = _size(step.amount), _TYPICAL if step.each else 1
    match step.action:
        case "damage" | "poison":
            return Gains(damage=amount * (2 if step.action == "poison" else 1))
        case "pump" | "base":
            power = (
                _size(step.power) - (step.action == "base") + 2 * ("double strike" in step.keywords)
            )
            return Gains(damage=_PUMPED * many * max(power, 0))
        case "counters":
            return Gains(clock=many * max(amount, 0))
        case "draw":
            return Gains(cards=amount)
        case "scry" | "surveil" | "look":
            return Gains(cards=0.08 * min(amount, 4))
        case "add":
            return Gains(burst=sides.units(step))
        case "lands" | "untap":
            return Gains(burst=amount)
        case "token" if step.card:
            return of_card(step.card, is_token=True) * amount
        case "later":
            return of_steps(step.do) * 0.8
        case "move":
            return _of_move(step) * amount
        case "win":
            return Gains(damage=10)
    return Gains()


def _of_move(step: Step) -> Gains:
    if step.what in (THIS, "it") or step.source == "play":
        return Gains()
    is_land = any(word in step.what.casefold() for word in _LAND_WORDS) and "nonl" not in step.what
    if step.to == "play":
        return Gains(ramp=1) if is_land else Gains(clock=3)
    if step.to == "hand" and is_land and step.source == "library":
        return Gains(cards=0.1)  # Late on, a land is worth far less than the average card.
    if step.to in ("hand", "playable", "playable next"):
        return Gains(cards={"library": 1.3, "graveyard": 0.5}.get(step.source or "", 1))
    if step.source == "library" and step.to == "top":
        return Gains(cards=0.5)
    return Gains(cards=-0.6) if step.source == "hand" else Gains()


_LAND_WORDS = ("land", "plains", "island", "swamp", "mountain", "forest", "gate", "desert")


def paid(row: Effect) -> int:
    return len(read_cost(row.pay)[0])


def of_permanent(side: Side) -> Prospects:
    at_once = stored = lasting = static = latent = on_leaving = Gains()
    for row in sides.effects_of(side):
        gains = of_steps(row.do) * (_SOMETIMES if row.condition else 1)
        if row.source not in (None, "play"):
            continue
        if row.when == "static":
            more_lands = sum(step.action in ("lands", "discount", "add") for step in row.do)
            is_discount = any(map(sides.is_own_discount, row.do))
            power = Gains(clock=gains.damage / _PUMPED + gains.clock)
            may_wait = any(row.condition or step.condition or step.what == HOST for step in row.do)
            static, latent = static + power, latent + power * (0.7 * may_wait)
            lasting += Gains(ramp=_SOMETIMES * more_lands * (not is_discount))
        elif row.when == "activated" and sides.spends_itself(row):
            net = gains + of_steps(row.costs) + Gains(burst=-min(paid(row), gains.burst))
            stored = max(stored, net, key=lambda each: each.points)
        elif row.when == "activated" and not sides.is_mana_ability(row):
            share = 1 if gains.burst or not (row.pay or row.costs) else 0.35
            net = gains + of_steps(row.costs) + Gains(burst=-min(paid(row), gains.burst))
            lasting += net.each_turn() * share
        elif row.of and sides.spends_itself(row):
            stored += gains * _SOMETIMES**2
        elif row.of or row.when in _EACH_TURN:
            lasting += gains.each_turn() * (
                1 if row.when in {*_EACH_TURN, "cast", "enters"} else 0.3
            )
        elif row.when in ("cast", "enters"):
            at_once += gains
        elif row.when in ("dies", "leaves", "sacrificed"):
            on_leaving += gains
    if "planeswalker" in side.types.casefold() and any(row.once for row in side.effects):
        lasting += Gains(flow=_SOMETIMES)  # A player casts one, even if it only answers threats.
    can_leave = any(map(sides.spends_itself, side.effects))
    return Prospects(at_once, stored + on_leaving * can_leave, lasting, static, latent)


def of_card(side: Side, is_token: bool = False) -> Gains:
    """All that casting a side promises."""
    modes = [of_steps(row.do) for row in side.effects if row.when == "resolves"]
    gains = max(modes, key=lambda each: each.points, default=Gains())
    if "storm" in side.keywords:
        gains *= 3
    words = sides.words_of(side, is_token)
    if "permanent" not in words:
        return gains
    prospects = of_permanent(side)
    gains += prospects.at_once + prospects.stored * 0.8 + prospects.lasting + prospects.static
    lasting = [row for _, row in sides.mana_abilities(side) if not sides.spends_itself(row)]
    gains += Gains(ramp=max(map(sides.made, lasting), default=0))
    if "creature" in words and "defender" not in side.keywords:
        power = max(side.power, 0) * 2 ** len({"double strike", "infect"} & {*side.keywords})
        gains += Gains(clock=power, damage=power * bool({"haste", "attacking"} & {*side.keywords}))
    return gains


def for_mana_alone(side: Side) -> Side:
    """Without what only wins the game, which would slow a game about mana for nothing."""

    def matters(step: Step) -> bool:
        return (
            _of_step(step).brings_resources
            if step.action == "token"
            else step.action not in _OF_COMBAT
        )

    rows = []
    for row in side.effects:
        steps = list(filter(matters, row.do))
        is_used = of_steps(steps).brings_resources or sides.is_mana_ability(row)
        if row.when in sides.OF_CASTING or (is_used if row.when == "activated" else steps):
            rows.append(row.model_copy(update={"do": steps}))
    keywords = [word for word in side.keywords if word != "prowess"]
    return side.model_copy(update={"effects": rows, "keywords": keywords, "toughness": None})
