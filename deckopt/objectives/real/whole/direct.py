"""Notes which rows are direct, and what each comes to. `sim.real.whole.direct` plays them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from deckopt.objectives.real.whole.shortcuts import least_mana
from deckopt.objectives.real.whole.table import CardTable, rows_in, steps_in
from deckopt.sim.real.whole.cards import (
    ALL,
    ANY_CARD,
    BEFORE_MAIN,
    INDIRECT_KEYWORDS,
    NONE,
    Action,
    Amount,
    Count,
    Keyword,
    Row,
    Side,
    Span,
    Step,
    Subject,
    When,
    Zone,
)
from deckopt.sim.real.whole.state import Game, Goal
from deckopt.sim.real.whole.sums import DIRECT_KINDS, DIRECT_MANA

# Rows that a direct turn cannot set off: they work before it, or on the card's way in or out.
_EARLIER = BEFORE_MAIN | 1 << When.AS_ENTERS
_OWN_COMBAT = 1 << When.ATTACKS | 1 << When.HITS
_LARGEST = 99  # Of an amount, so that no sum of them outgrows its storage.
_LESS_URGENT = 0.7  # The colours of a spell, for each mana that it costs beyond two.
_USUAL_MANA = 4  # The most that a short game has.


@dataclass
class _Total:
    damage: int = 0
    life: int = 0
    toll: int = 0
    pump: int = 0


def write(table: CardTable) -> None:
    """After the shortcuts."""
    game, kinds = table.game, range(len(table.playable))
    game.has_direct_turns = game.goal == Goal.KILL and not game.plan_count
    game.has_direct_turns &= len(kinds) <= DIRECT_KINDS
    for side in (game.sides[number] for number in range(len(table.sides))):
        _write_side(game, side)
        game.minds_discards |= bool((side.whens | side.own_whens) >> When.DISCARDED & 1)
    for kind in kinds:
        _write_card(game, kind)
    game.minds_graveyard = any(_works_in_graveyard(game, kind) for kind in kinds)


def write_kind_sets(table: CardTable) -> None:
    """After the ranks, if the game has direct turns."""
    game, sets = table.game, table.game.kind_sets
    cards = [game.cards[kind] for kind in range(len(table.playable))]
    needs = list(dict.fromkeys(card.need for card in cards))
    drops = [_drops_of(game, kind) for kind in range(len(cards))]

    def set_of(are_members: Iterable[bool]) -> int:
        return sum(is_in << card.rank for card, is_in in zip(cards, are_members, strict=True))

    for kind, card in enumerate(cards):
        sets.by_rank[card.rank], card.need_number = kind, needs.index(card.need)
        worth = card.damage + 2 * (card.clock + card.cards)
        card.stake = round(100 * worth * _LESS_URGENT ** max(card.cost - 2, 0))
        card.land_twins = set_of(each == drops[kind] for each in drops)
    sets.lands, sets.need_count = set_of(card.is_land for card in cards), len(needs)
    sets.doublers = set_of(card.doubling_rival > 0 for card in cards)
    for number, need in enumerate(needs):
        sets.needs[number] = need
    for mana in range(DIRECT_MANA + 1):
        sets.affordable[mana] = set_of(card.least_mana <= mana for card in cards)
        sets.indirect[mana] = set_of(card.indirect_mana <= mana for card in cards)


def _drops_of(game: Game, kind: int) -> object:
    """Equal for two lands if they offer the same."""
    if game.sides[kind].fetch == NONE:
        return kind
    row = game.rows[game.sides[kind].fetch]
    return _found(game, row), row.sum.toll, game.steps[row.steps[0]].tapped


def keeps_turns_direct(game: Game, kind: int) -> bool:
    """Whether it does so in hand and in play, with the mana of a short game."""
    card = game.cards[kind]
    in_play = ALL if card.is_land else game.sides[kind].indirect_mana
    return game.has_direct_turns and min(card.indirect_mana, in_play) > _USUAL_MANA


def casting_order(game: Game, kind: int) -> int:
    """-1 for a permanent that later spells make the better, 1 for one that makes them hurt."""
    watcher = game.sides[kind].watcher
    if watcher == NONE or not game.has_direct_turns:
        return 0
    return -1 if game.rows[watcher].sum.damage + game.rows[watcher].sum.pump else 1


def _has(span: Span) -> bool:
    return span[0] < span[1]


def _is_sure(step: Step) -> bool:
    return not (step.may or step.otherwise or step.amount.times or _has(step.tests))


def _moves_itself(step: Step, to: int) -> bool:
    return _is_sure(step) and (step.action, step.subject, step.to) == (
        Action.MOVE,
        Subject.THIS,
        to,
    )


def _is_free_trigger(row: Row) -> bool:
    return not (row.taps or row.once or row.generic + row.coloured + row.xs) and not (
        _has(row.tests) or _has(row.costs)
    )


def _taken(steps: Iterable[Step], has_landfall: bool) -> Iterator[Step]:
    """Those that happen, where every condition is landfall."""
    was_skipped = False
    for step in steps:
        if not step.otherwise or was_skipped:
            was_skipped = not has_landfall if _has(step.tests) else was_skipped
            if has_landfall or not _has(step.tests):
                yield step


def _total(steps: Iterable[Step]) -> _Total:
    total = _Total()
    for step in steps:
        amount = step.amount.plus
        total.damage += max(amount, 0) * (step.action == Action.DAMAGE)
        total.life += max(amount, 0) * (step.action == Action.LIFE)
        total.toll += max(-amount, 0) * (step.action == Action.LIFE)
        total.pump += amount * (step.action == Action.PUMP)
    return total


def _add_up(game: Game, row: Row, steps: list[Step], is_watcher: bool = False) -> bool:
    """Write what the steps come to, if that is known beforehand."""

    def is_known(step: Step) -> bool:
        tests = [game.tests[number] for number in range(*step.tests)]
        asked = {
            (t.amount.count, t.amount.times, t.amount.plus, t.least, t.most > ALL) for t in tests
        }
        is_pump = (step.action, step.subject, step.keywords) == (Action.PUMP, Subject.THIS, 0)
        return (
            (step.action in (Action.DAMAGE, Action.LIFE) or (is_watcher and is_pump))
            and not (step.may or step.amount.times or (is_pump and step.amount.plus < 0))
            and abs(step.amount.plus) <= _LARGEST
            and asked <= (set() if is_watcher else {(Count.LANDFALL, 1, 0, 1, True)})
        )

    usual, more = _total(_taken(steps, False)), _total(_taken(steps, True))
    row.sum.mana = row.generic + row.coloured
    row.sum.damage, row.sum.landfall_damage = usual.damage, more.damage - usual.damage
    row.sum.life, row.sum.toll, row.sum.pump = usual.life, usual.toll, usual.pump
    return all(map(is_known, steps)) and (usual.life, usual.toll) == (more.life, more.toll)


def _write_side(game: Game, side: Side) -> None:
    """As a permanent that is in play when the turn begins."""
    side.watcher = side.ability = side.entry = NONE
    is_direct = not (side.keywords & INDIRECT_KEYWORDS or side.own_whens & _OWN_COMBAT)
    is_direct &= side.power >= 0 and not (side.simple_mana and side.is_creature)
    others = []
    for number, row in enumerate(rows_in(game, side.rows), side.rows[0]):
        if row.zone != Zone.PLAY or row.is_own or _EARLIER >> row.when & 1:
            continue
        is_first = side.watcher == side.ability == NONE and not side.simple_mana
        if row.when == When.CAST and is_first and _is_direct_watcher(game, row):
            side.watcher = number
        elif row.when == When.ACTIVATED and is_first and _is_direct_ability(game, row):
            side.ability = number
        elif row.when == When.ACTIVATED:
            others.append(row)
        else:
            is_direct &= row.when == When.MANA and side.simple_mana != 0
    side.indirect_mana = least_mana(game, others) if is_direct else 0


def _is_direct_watcher(game: Game, row: Row) -> bool:
    return _is_free_trigger(row) and _add_up(game, row, steps_in(game, row.steps), is_watcher=True)


def _is_direct_ability(game: Game, row: Row) -> bool:
    """It taps, and may exile any cards from the graveyard."""
    costs = steps_in(game, row.costs)
    exiling = Action.MOVE, Subject.ONE, ANY_CARD, Zone.GRAVEYARD, Zone.EXILE
    row.sum.attack, row.sum.graveyard = NONE, -sum(step.amount.plus for step in costs)
    return (
        row.taps
        and not (row.xs or _has(row.tests))
        and all(_is_sure(step) and step.amount.plus != ALL for step in costs)
        and all((s.action, s.subject, s.phrase, s.source, s.to) == exiling for s in costs)
        and _add_up(game, row, steps_in(game, row.steps))
    )


def _works_in_graveyard(game: Game, kind: int) -> bool:
    card = game.cards[kind]
    return bool(card.whens or card.move_zones >> Zone.GRAVEYARD & 1)


def _write_card(game: Game, kind: int) -> None:
    card = game.cards[kind]
    rows = [row for row in rows_in(game, card.rows) if row.zone == Zone.HAND]
    moves = [row for row in rows if row.when in (When.SPELL, When.ACTIVATED)]
    for row in () if _works_in_graveyard(game, kind) else moves:
        row.sum.attack = row.sum.clock = row.sum.cast_next = NONE
        is_fixed = not (row.xs or _has(row.tests))
        row.is_direct = is_fixed and (_is_direct_spell if row.is_spell else _suspends)(game, row)
    direct = [number for number in range(*card.rows) if game.rows[number].is_direct]
    card.direct_rows = min(direct, default=0), max(direct, default=-1) + 1
    others = [row for row in moves if not row.is_direct]
    rivals = [row for row in moves if row.is_direct and row.is_spell and row.sum.damage]
    if len(others) == 1 and rivals and _only_doubles(game, others[0], rivals[0]):
        card.doubling_rival, others = rivals[0].sum.damage, []
    card.indirect_mana = least_mana(game, others)
    if card.is_land:
        is_direct = not moves and len(rows) == 1 and game.sides[kind].is_land
        is_direct = is_direct and not _works_in_graveyard(game, kind)
        card.indirect_mana = _indirect_mana_of_land(game, game.sides[kind]) if is_direct else 0


def _is_direct_spell(game: Game, row: Row) -> bool:
    side, costs, (*steps, _) = (
        game.sides[row.side],
        steps_in(game, row.costs),
        steps_in(game, row.steps),
    )
    if side.has_discount or side.keywords & INDIRECT_KEYWORDS or side.own_whens >> When.CAST & 1:
        return False
    if side.is_permanent:
        rows = rows_in(game, side.rows)
        arrival = [each for each in rows if each.is_own and each.when == When.ENTERS]
        if not (steps and _moves_itself(steps[0], Zone.PLAY) and not steps[0].tapped):
            return False
        if not _is_quiet_at_first(game, side) or not all(map(_is_free_trigger, arrival)):
            return False
        steps = [*steps[1:], *(step for each in arrival for step in steps_in(game, each.steps))]
        row.sum.is_permanent = True
        if side.is_creature and not side.keywords & Keyword.DEFENDER:
            row.sum.clock = side.power
            row.sum.attack = side.power if side.keywords & Keyword.HASTE else NONE
    row.sum.graveyard = not side.is_permanent
    return all(step.action == Action.LIFE for step in costs) and _add_up(game, row, costs + steps)


def _is_quiet_at_first(game: Game, side: Side) -> bool:
    """Whether a permanent stays, and has no move to offer in the turn that it enters."""
    if side.is_legendary or side.is_aura or side.has_loyalty or side.toughness <= 0:
        return False
    if side.whens >> When.AS_ENTERS & 1 or side.filtered_mana:
        return False
    is_sick = side.is_creature and not side.keywords & Keyword.HASTE
    rows = [row for row in rows_in(game, side.rows) if row.zone == Zone.PLAY]
    uses = (row for row in rows if row.when in (When.ACTIVATED, When.MANA))
    return side.indirect_mana > 0 and all(is_sick and row.taps for row in uses)


def _suspends(game: Game, row: Row) -> bool:
    steps = steps_in(game, row.steps)
    if len(steps) != 2 or _has(row.costs) or not _moves_itself(steps[0], Zone.EXILE):
        return False
    later = steps[1]
    if not _is_sure(later) or (later.action, later.at) != (Action.LATER, When.UPKEEP):
        return False
    row.sum.mana, row.sum.wait = row.generic + row.coloured, max(later.amount.plus - 1, 0)
    then = steps_in(game, game.rows[later.row].steps)
    if [step.action for step in then] != [Action.CAST]:
        return False
    cast = game.rows[then[0].row]
    is_next = row.sum.mana > 0 and not row.sum.wait and _is_sure(then[0])
    is_free = _is_free_trigger(cast) and _is_direct_spell(game, cast)
    row.sum.cast_next = then[0].row if is_next and is_free and not cast.sum.is_permanent else NONE
    return True


def _only_doubles(game: Game, row: Row, rival: Row) -> bool:
    """Whether a mode only gives one creature double strike, for the cost of one that burns."""
    *steps, _ = steps_in(game, row.steps)
    does = [(s.action, s.subject, s.keywords, s.amount.plus, s.amount.times) for s in steps]
    is_same_cost = (row.side, row.generic, row.due) == (rival.side, rival.generic, rival.due)
    return is_same_cost and does == [(Action.PUMP, Subject.ONE, Keyword.DOUBLE_STRIKE, 0, 0)]


def _found(game: Game, search: Row) -> list[int]:
    phrase = game.phrases[search.finds]
    return [phrase.kinds[index] for index in range(phrase.kind_count)]


def _indirect_mana_of_land(game: Game, side: Side) -> int:
    """In the turn in which it is played."""
    if side.fetch == NONE:
        return side.indirect_mana if _enters_directly(game, side) else 0
    row = game.rows[side.fetch]
    costs, (search, *more) = steps_in(game, row.costs), steps_in(game, row.steps)
    paid = [step for step in costs if not _moves_itself(step, Zone.GRAVEYARD)]
    is_direct = (
        side.rows == (side.fetch - 1, side.fetch + 1)
        and not (more or side.is_creature or side.is_legendary or _has(row.tests))
        and len(paid) == len(costs) - 1
        and all(_is_sure(step) and step.action == Action.LIFE for step in paid)
        and _is_sure(search)
        and (search.action, search.to, search.amount.plus) == (Action.MOVE, Zone.PLAY, 1)
    )
    row.sum.toll, found = _total(paid).toll, [game.sides[kind] for kind in _found(game, row)]
    if not is_direct or not all(_enters_directly(game, each) for each in found):
        return 0
    return min((each.indirect_mana for each in found), default=ALL)


def _counts_sides(game: Game, amount: Amount) -> bool:
    """Whether it is a number of permanents that asks only what they are."""
    phrase = game.phrases[amount.phrase]
    return amount.count == Count.PLAY and not (phrase.attacking or phrase.one_one)


def _enters_directly(game: Game, side: Side) -> bool:
    """A land of one mana, which may enter tapped unless a condition holds or life is paid."""
    rows = dict(enumerate(rows_in(game, side.rows), side.rows[0]))
    entries = [number for number, row in rows.items() if row.when == When.AS_ENTERS]
    if not (side.is_land and side.simple_mana) or side.is_legendary or len(entries) > 1:
        return False
    for number in entries:
        side.entry, row = number, rows[number]
        row.sum.toll = _total(steps_in(game, row.costs)[:1]).toll
        tests = (game.tests[each] for each in range(*row.tests))
        if game.steps[row.steps[0]].action != Action.TAP or _has(row.costs) != (row.sum.toll > 0):
            return False
        if not all(_counts_sides(game, test.amount) for test in tests):
            return False
    return not side.own_whens >> When.ENTERS & 1
