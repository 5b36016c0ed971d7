"""Reads what the pilot works towards, the user's goal or a set of lands, into the game."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from deckopt.cards.effects.vocabulary import read_tests
from deckopt.errors import InputError
from deckopt.objectives.combo.condition import AtLeast, Condition
from deckopt.objectives.combo.parser import parse
from deckopt.objectives.combo.vocabulary import Vocabulary
from deckopt.objectives.real.whole import sides
from deckopt.objectives.real.whole.table import CardTable
from deckopt.sim.real.whole import cards, state
from deckopt.sim.real.whole.cards import NONE

Needs = frozenset[AtLeast]  # To be met together. Their weights are by side.

_MOST_WAYS = state.PLANS // 2


def read_want(
    table: CardTable, want: str, names: Sequence[str], most: Sequence[int]
) -> list[Needs]:
    """The ways to meet a goal. `names` and `most` are by kind, with the commanders last."""
    numbered = [names[n] if n < len(names) else f"\0{n}" for n in range(len(table.sides))]
    vocabulary, kinds = Vocabulary(numbered, {}), table.kind_of
    for kind, name in enumerate(names):
        vocabulary.names[name] = frozenset(n for n, each in enumerate(kinds) if each == kind)
    groups = {word: table.fitting(word) for word in (*sides.CARD_TYPES, "token", "permanent")}
    groups["commander"] = [n for n, kind in enumerate(kinds) if kind >= table.game.kinds]
    for word, members in groups.items():
        for name in (word, "sorceries" if word == "sorcery" else f"{word}s"):
            if members and vocabulary.find(name) is None:
                vocabulary.add_group(name, [numbered[number] for number in members])
    for name in numbered[len(names) :]:
        del vocabulary.names[name]
    is_named = any("commander" in name.casefold() for name in names)
    if "commander" in want.casefold() and not (groups["commander"] or is_named):
        raise InputError(f'The goal "{want}" cannot be reached: the deck has no commander.')
    ways = _ways(parse(want, vocabulary))
    if any(all(need.least <= 0 for need in needs) for needs in ways):
        raise InputError(f'The goal "{want}" is met before a card is played. Ask for some card.')
    reasons = [next(_obstacles(table, needs, names, most), "") for needs in ways]
    if all(reasons):
        reason = reasons[0] if reasons else "no game can meet it"
        raise InputError(f'The goal "{want}" cannot be reached: {reason}.')
    return [needs for needs, reason in zip(ways, reasons, strict=True) if not reason]


def _ways(condition: Condition) -> list[Needs]:
    if isinstance(condition, bool):
        return [frozenset()] * condition
    if isinstance(condition, AtLeast):
        return [frozenset([condition])]
    parts = [_ways(part) for part in condition.parts]
    if (math.prod if condition.every else sum)(map(len, parts)) > _MOST_WAYS:
        raise InputError("The goal can be met in too many ways. Add cards up, as in A + B >= 1.")
    if condition.every:
        return [frozenset().union(*mix) for mix in product(*parts)]
    return [needs for part in parts for needs in part]


def _obstacles(
    table: CardTable, needs: Needs, names: Sequence[str], most: Sequence[int]
) -> Iterator[str]:
    for weights, least in sorted(needs):
        by_kind = {table.kind_of[side]: weight for side, weight in weights if weight > 0}
        at_most = sum(weight * _most_at_once(table, kind, most) for kind, weight in by_kind.items())
        if at_most < least:
            named = (
                " and ".join(names[kind] for kind in by_kind) if len(by_kind) < 4 else "those cards"
            )
            is_legend = at_most < sum(most[kind] * weight for kind, weight in by_kind.items())
            rule = ", by the legend rule" * is_legend
            yield f"it takes {least} of {named}, and the deck can have {at_most} at most{rule}"


def _most_at_once(table: CardTable, kind: int, most: Sequence[int]) -> int:
    if kind == NONE:
        return cards.ALL
    is_legend = {"legendary", "permanent"} <= table.words(kind)
    return min(most[kind], 1) if is_legend else most[kind]


def assemblies(table: CardTable) -> dict[Needs, int]:
    """Sets of lands that make more mana together, such as Tron; and how much more."""
    found: dict[Needs, int] = {}
    for number, side in enumerate(table.sides):
        for _, row in sides.mana_abilities(side) if side else ():
            for part in row.do:
                tests = read_tests(part.condition or row.condition)
                is_set = all(t.amount.count == "play" and t.least == 1 for t in tests)
                if part.action == "add" and len(tests) > 1 and is_set:
                    pieces = [[number], *(table.fitting(test.amount.phrase) for test in tests)]
                    needs = frozenset(AtLeast(tuple((n, 1) for n in each), 1) for each in pieces)
                    found[needs] = found.get(needs, 0) + sides.units(part) - 1
    return {needs: extra for needs, extra in found.items() if extra > 0}


def write_plans(table: CardTable, plans: Mapping[Needs, int]) -> None:
    """Each plan comes with its extra mana, which is 0 for a way to the user's goal."""
    game, needs = table.game, sorted(frozenset().union(*plans))
    if len(needs) > state.NEEDS or len(plans) > state.PLANS:
        raise InputError(f"The goal may test at most {state.NEEDS - 3} counts. Simplify it.")
    game.need_count, game.plan_count = len(needs), len(plans)
    for number, (weights, least) in enumerate(needs):
        if max([abs(least), *(abs(weight) for _, weight in weights)]) > cards.ALL:
            raise InputError(f"The numbers in a goal may be {cards.ALL} at most.")
        game.needs[number].least = least
        for side, weight in weights:
            game.needs[number].weights[side] = weight
    for number, (plan, extra) in enumerate(plans.items()):
        game.plans[number].needs = sum(1 << needs.index(need) for need in plan)
        game.plans[number].extra_mana = extra
