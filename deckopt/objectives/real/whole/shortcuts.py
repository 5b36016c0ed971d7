"""Notes what can be told from the table once, to spare the game from asking at every move."""

from collections.abc import Iterable

from deckopt.objectives.real.whole.table import CardTable, rows_in, steps_in
from deckopt.sim.real.matching import sets_with
from deckopt.sim.real.whole.cards import (
    ALL,
    ANY_CARD,
    HELPS_TO_PAY,
    UNKNOWN,
    Action,
    Count,
    Keyword,
    Row,
    Subject,
    When,
    Zone,
)
from deckopt.sim.real.whole.state import Game, Goal

_USES_SPELLS = Keyword.DELVE | Keyword.STORM
_OF_ANY_SPELL = Count.SPELLS, Count.GAME_SPELLS, Count.GRAVEYARD_TYPES


def write(table: CardTable) -> None:
    """After the prospects."""
    game = table.game
    for number in range(len(table.sides)):
        side = game.sides[number]
        rows = rows_in(game, side.rows)
        side.has_discount = any(
            (row.when, row.zone) == (When.DISCOUNTS, Zone.STACK) for row in rows
        )
        abilities = [row for row in rows if (row.when, row.zone) == (When.ACTIVATED, Zone.PLAY)]
        side.least_mana = least_mana(game, abilities)
        promises = side.clock, side.cards_a_turn, side.stored_damage, side.stored_cards
        is_more = any(promises) or side.is_creature or side.mana_value
        side.is_mere_land = side.is_land and side.simple_mana != 0 and not is_more
        side.mana_sets = sets_with(side.simple_mana)
        for row in rows:
            row.made = _made(game, row) if row.when == When.MANA else 0
    for card in (game.cards[kind] for kind in range(UNKNOWN + 1)):
        moves = [
            row for row in rows_in(game, card.rows) if row.when in (When.SPELL, When.ACTIVATED)
        ]
        card.least_mana = least_mana(game, (row for row in moves if row.zone != Zone.PLAY))
    if game.goal == Goal.KILL:
        _mark_idle_spells(table)


def _mark_idle_spells(table: CardTable) -> None:
    """Answers, which have nothing to answer. Another card may still count them, or use them."""
    game, steps = table.game, table.steps
    amounts = [*(step.amount for step in steps), *(test.amount for test in table.tests)]
    amounts = [amount for amount in amounts if amount.times]
    if any(amount.count in _OF_ANY_SPELL for amount in amounts):
        return
    if any(game.sides[number].keywords & _USES_SPELLS for number in range(len(table.sides))):
        return
    phrases = {amount.phrase for amount in amounts if amount.count in (Count.GRAVEYARD, Count.HAND)}
    picks = (step for step in steps if step.subject in (Subject.ONE, Subject.EACH))
    phrases |= {step.phrase for step in picks if step.source == Zone.GRAVEYARD}
    for row in (game.rows[number] for number in table.castings):
        card, does_nothing = game.cards[row.kind], row.steps[1] == row.steps[0] + 1
        has_use = card.afterlife or card.whens or game.sides[row.side].own_whens
        is_sought = any(game.phrases[phrase].fits[row.kind] for phrase in phrases)
        row.is_idle = does_nothing and row.costs[0] == row.costs[1] and not (has_use or is_sought)


def least_mana(game: Game, rows: Iterable[Row]) -> int:
    """While no permanent gives a discount."""

    def least(row: Row) -> int:
        side = game.sides[row.side]
        if row.is_spell and side.keywords & HELPS_TO_PAY:
            return 0
        return row.coloured + (0 if row.is_spell and side.has_discount else row.generic)

    return min(map(least, rows), default=ALL)


def _made(game: Game, row: Row) -> int:
    adds = [step for step in steps_in(game, row.steps) if step.action == Action.ADD]
    if row.is_conditional or len(adds) != 1 or adds[0].otherwise:
        return 0
    return max(adds[0].mana, 0) * (adds[0].amount.plus == 1 and adds[0].only == ANY_CARD)
