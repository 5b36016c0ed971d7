"""Writes what the pilot knows of each card into the game."""

import math
from collections.abc import Iterator

from deckopt.cards.effects.vocabulary import THIS, Side
from deckopt.objectives.real.whole import direct, prospects, shortcuts, sides
from deckopt.objectives.real.whole.table import CardTable, rows_in, steps_in
from deckopt.sim.real import matching
from deckopt.sim.real.whole import cards, state
from deckopt.sim.real.whole.cards import NONE, UNKNOWN, Action, When, Zone

_PLAYABLE = 1 << Zone.PLAYABLE | 1 << Zone.PLAYABLE_NEXT
_DISCOUNTED = 0.6  # What is usually left of a cost with delve, affinity or the like.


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
        rows = rows_in(game, game.cards[kind].rows)
        costs = [row.generic + row.coloured + row.xs for row in rows if row.when == When.SPELL]
        return direct.casting_order(game, kind), -min(costs, default=math.inf)

    for rank, kind in enumerate(sorted(range(len(table.playable)), key=order)):
        game.cards[kind].rank = rank
    game.cards[UNKNOWN].rank = UNKNOWN


def _steps_of(game: state.Game, rows: cards.Span) -> Iterator[tuple[cards.Row, cards.Step]]:
    for row in rows_in(game, rows):
        yield from ((row, step) for step in steps_in(game, row.steps))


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
        rows = rows_in(game, facts.rows)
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
    for row in rows_in(game, card.rows):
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
    is_discounted = any(
        sides.is_own_discount(step) for effect in side.effects for step in effect.do
    )
    is_helped = game.sides[row.side].keywords & cards.HELPS_TO_PAY
    if (is_discounted or is_helped) and game.goal != state.Goal.SPEND:
        card.full_cost, card.cost = card.cost, row.coloured + int(_DISCOUNTED * row.generic)
    symbols = [row.symbols[place] for place in range(row.coloured)]
    card.need, card.value = matching.need_for(tuple(symbols)), row.value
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
