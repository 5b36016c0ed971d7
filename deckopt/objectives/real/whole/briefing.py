"""Writes what the pilot knows of each card and of its goal into the game."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from deckopt.cards.effects.vocabulary import THIS, Side, Step, read_tests
from deckopt.errors import InputError
from deckopt.objectives.combo.condition import AtLeast, Condition
from deckopt.objectives.combo.parser import parse
from deckopt.objectives.combo.vocabulary import Vocabulary
from deckopt.objectives.real.whole import direct, prospects, shortcuts, sides
from deckopt.objectives.real.whole.table import CardTable
from deckopt.sim.real import matching
from deckopt.sim.real.whole import cards, state
from deckopt.sim.real.whole.cards import NONE, UNKNOWN, Action, When, Zone

Needs = frozenset[AtLeast]  # To be met together. Their weights are by side.

_PLAYABLE = 1 << Zone.PLAYABLE | 1 << Zone.PLAYABLE_NEXT
_MOST_WAYS = state.PLANS // 2
_DISCOUNTED = 0.6  # What is usually left of a cost with delve, affinity or the like.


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


def write_prospects(table: CardTable) -> None:
    """After the plans, since a tutor is judged by the needs that it can meet."""
    game = table.game
    for number, side in enumerate(table.sides):
        if side:
            _write_side(table, number, side)
    for number, side in enumerate(table.sides):
        if side and game.sides[number].fetch != NONE:
            fits = game.phrases[game.rows[game.sides[number].fetch].finds].fits
            for kind in filter(fits.__getitem__, range(game.kinds)):
                game.sides[number].mana_colours |= game.sides[kind].mana_colours
    for kind in range(len(table.playable)):
        _write_card(table, kind)
    game.cards[UNKNOWN].cost = NONE
    shortcuts.write(table)
    direct.write(table)
    write_ranks(table)
    if game.has_direct_turns:
        direct.write_kind_sets(table)


def write_ranks(table: CardTable) -> None:
    """Blanks, then the most expensive; unless a card is best cast first or last."""
    game = table.game

    def order(kind: int) -> tuple[int, float]:
        rows = [game.rows[number] for number in range(*game.cards[kind].rows)]
        costs = [row.generic + row.coloured + row.xs for row in rows if row.when == When.SPELL]
        return direct.casting_order(game, kind), -min(costs, default=math.inf)

    for rank, kind in enumerate(sorted(range(len(table.playable)), key=order)):
        game.cards[kind].rank = rank
    game.cards[UNKNOWN].rank = UNKNOWN


def _steps_of(game: state.Game, rows: cards.Span) -> Iterator[tuple[cards.Row, cards.Step]]:
    for row in (game.rows[number] for number in range(*rows)):
        yield from ((row, game.steps[number]) for number in range(*row.steps))


def _write_side(table: CardTable, number: int, side: Side) -> None:
    game, facts, found = table.game, table.game.sides[number], prospects.of_permanent(side)
    facts.clock = found.lasting.clock + found.latent.clock
    facts.cards_a_turn = max(found.lasting.flow, 0)
    facts.stored_damage = found.stored.damage + found.stored.clock
    facts.stored_cards = max(found.stored.cards, 0) + found.stored.ramp * (facts.fetch == NONE)
    facts.stored_mana = 0 if facts.is_land else int(found.stored.burst)
    facts.filtered_mana = math.ceil(found.lasting.ramp)
    for row, step in _steps_of(game, facts.rows):
        game.has_early_moves |= row.goes_early
        if step.action == Action.ADD and row.zone == Zone.PLAY and row.when != When.MORE_MANA:
            packed = max(step.mana, 0)
            while packed:
                colours, packed = matching.unpack(packed)
                facts.mana_colours |= colours
        if row.when == When.ACTIVATED and row.zone == Zone.PLAY:
            facts.finds_needs |= _finds_needs(game, step)


def _finds_needs(game: state.Game, step: cards.Step) -> int:
    if step.action != Action.MOVE or step.source != Zone.LIBRARY or step.to == Zone.GRAVEYARD:
        return 0
    kinds = [kind for kind in range(game.kinds) if game.phrases[step.phrase].fits[kind]]
    needs = range(game.need_count)
    return sum(1 << n for n in needs if any(game.needs[n].weights[kind] > 0 for kind in kinds))


def _write_card(table: CardTable, kind: int) -> None:
    game, card = table.game, table.game.cards[kind]
    card.cost, best = NONE, -1.0
    for number in table.playable[kind]:
        side, facts = table.sides[number], game.sides[number]
        assert side
        rows = [game.rows[row] for row in range(*facts.rows)]
        if facts.is_land:
            _write_land(table, kind, number, side)
        usual = [row for row in rows if row.when == When.SPELL and row.zone == Zone.HAND]
        gains = prospects.of_card(side)
        if usual and gains.points > best:
            best = gains.points
            _write_spell(game, card, side, usual, gains)
        card.afterlife = 0.6 if any(row.zone == Zone.GRAVEYARD for row in rows) else card.afterlife
        for effect in side.effects:  # A Spirit Guide, and the like.
            if effect.when == "activated" and effect.source == "hand" and not effect.pay:
                card.burst = max(card.burst, int(prospects.of_steps(effect.do).burst))
    for row in (game.rows[number] for number in range(*card.rows)):
        if row.when in (When.SPELL, When.ACTIVATED) and row.zone != Zone.PLAY:
            is_playable = row.when == When.SPELL and row.zone == Zone.HAND
            card.move_zones |= 1 << row.zone | _PLAYABLE * is_playable
            card.is_plain |= row.is_plain
    game.move_zones |= card.move_zones
    for _, step in _steps_of(game, card.rows):
        card.finds_needs |= _finds_needs(game, step)
        card.sees_library |= _sees_library(game, step)
    game.sees_library |= card.sees_library


def _sees_library(game: state.Game, step: cards.Step) -> bool:
    if step.action == Action.LATER:
        later = _steps_of(game, (step.row, step.row + 1))
        return any(_sees_library(game, each) for _, each in later)
    is_optional_move = step.action == Action.MOVE and step.may
    return is_optional_move or step.action in (Action.DRAW, Action.LOOK, Action.TOKEN)


def _write_spell(
    game: state.Game, card: cards.Card, side: Side, rows: list[cards.Row], gains: prospects.Gains
) -> None:
    row = rows[0]
    card.cost = row.coloured + row.generic + 2 * row.xs
    is_discounted = any(_is_own_discount(step) for effect in side.effects for step in effect.do)
    is_helped = {"delve", "convoke", "improvise"} & {*side.keywords}
    if (is_discounted or is_helped) and game.goal != state.Goal.SPEND:
        card.full_cost, card.cost = card.cost, row.coloured + int(_DISCOUNTED * row.generic)
    symbols = [row.symbols[place] for place in range(row.coloured)]
    card.need, card.value = matching.tally_of(matching.sources_needed(symbols)), row.value
    card.damage, card.clock = gains.damage, gains.clock
    steps = [step for effect in side.effects for step in effect.do]
    is_pump = any(
        step.action in ("pump", "base", "counters") and step.what != THIS for step in steps
    )
    is_threat = "creature" in sides.words_of(side) or any(step.action == "token" for step in steps)
    modes = [effect.do for effect in side.effects if effect.when == "resolves"]
    can_burn = any(mode and all(step.action == "damage" for step in mode) for mode in modes)
    card.needs_creature = is_pump and not (is_threat or can_burn)
    game.has_pumps |= card.needs_creature
    card.cards, card.flow, card.ramp = max(gains.cards, 0), max(gains.flow, 0), gains.ramp
    card.burst = max(
        int(gains.burst) - (0 if "permanent" in sides.words_of(side) else card.cost), 0
    )


def _is_own_discount(step: Step) -> bool:
    return (step.action, step.what) == ("discount", THIS)


def _write_land(table: CardTable, kind: int, number: int, side: Side) -> None:
    game, card, facts = table.game, table.game.cards[kind], table.game.sides[number]
    entering = [
        (row, step) for row, step in _steps_of(game, facts.rows) if row.when == When.AS_ENTERS
    ]
    taps = [row for row, step in entering if step.action == Action.TAP]
    is_sure = any(row.tests[0] == row.tests[1] and row.costs[0] == row.costs[1] for row in taps)
    is_slow = facts.fetch != NONE and game.steps[game.rows[facts.fetch].steps[0]].tapped
    card.land_speed = 0 if is_sure or is_slow else 1 if taps else 2
    sure = [
        row
        for _, row in sides.mana_abilities(side)
        if not (row.costs or row.condition or row.do[0].condition)
    ]
    card.land_mana = max(map(sides.made, sure), default=1) - 1
    card.is_land, card.mana_colours = True, card.mana_colours | facts.mana_colours
    for _, step in entering:
        card.mana_colours |= step.mana * (step.action == Action.CHOOSE)
    returns = (step for row in side.effects if row.when == "enters" for step in row.do)
    card.is_quiet = not any(step.source == "play" for step in returns)
