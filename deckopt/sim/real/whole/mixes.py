"""The spells and abilities of a direct turn: each *option*, and each mix of them.

Options are taken in the order of the hand, which has first the permanents that spells make
stronger. Abilities come last, when the graveyard is fullest.
"""

from deckopt.sim.jit.routines import inlined
from deckopt.sim.jit.translation import few
from deckopt.sim.real.matching import one
from deckopt.sim.real.whole.cards import NONE, Row, Span, Zone
from deckopt.sim.real.whole.outlook import EFFORT, SUSPENDED, held_share, payoff, worth_of_permanent
from deckopt.sim.real.whole.plans import Reach, wait_given
from deckopt.sim.real.whole.position import first_kind
from deckopt.sim.real.whole.state import Game
from deckopt.sim.real.whole.sums import MIXES, OPTIONS, Move

_MANA_USED = 0.5  # For each mana that a card no longer asks of later turns.

Total = tuple[int, int, int]  # Damage, life gained, and life lost.


@inlined
def list_mixes(game: Game, mana: int) -> bool:
    """Those within so much mana. False if a move that is not direct could do better."""
    position, sums, lands = game.position, game.sums, game.position.lands
    list_only_attack(game)
    reach = position.mana + (lands > 0), 0, max(lands - 1, 0), one(0), one(0)
    share = held_share(game, reach, position.demand)
    kinds = position.hand & game.kind_sets.affordable[mana]
    doublers = kinds & game.kind_sets.doublers
    while kinds:
        kind, kinds = first_kind(game, kinds), kinds & kinds - 1
        _offer_kind(game, kind, mana, reach, share)
    for number in few(position.ability_count):
        ability = position.abilities[number]
        move = ability.row, Zone.PLAY, ability.place, 0
        _extend(game, move, (0, sums.mix_count), mana, -ability.attack, 0.0)
    while doublers and not _may_gain_by_doubling(game, first_kind(game, doublers), mana):
        doublers &= doublers - 1
    return not doublers


@inlined
def list_only_attack(game: Game) -> None:
    position, sums, mix = game.position, game.sums, game.sums.mixes[0]
    sums.option_count, sums.mix_count, sums.watchers_end = 0, 1, position.watcher_count
    mix.options, mix.mana, mix.damage, mix.points = 0, 0, position.attack, 0.0
    mix.life, mix.lowest_life, mix.graveyard = position.life, position.life, position.graveyard


@inlined
def _offer_kind(game: Game, kind: int, mana: int, reach: Reach, share: float) -> None:
    sums, card = game.sums, game.cards[kind]
    wait = 0 if card.cost <= reach[0] else wait_given(game, kind, reach, False)
    held = share * payoff(game, kind, wait, reach)
    mixes = 0, sums.mix_count
    for _ in few(game.position.copies[kind]):
        for number in few(card.direct_rows[0], card.direct_rows[1]):
            row = game.rows[number]
            if row.is_direct and row.sum.mana <= mana:
                _offer_card(game, number, mixes, mana, reach, held)
        mixes = mixes[1], sums.mix_count  # The next copy joins only the mixes that have this one.


@inlined
def _offer_card(game: Game, number: int, mixes: Span, mana: int, reach: Reach, held: float) -> None:
    """`held` is what the card is worth in the hand."""
    row, sums = game.rows[number], game.sums
    side, points, option = game.sides[row.side], -held, 1 << sums.option_count
    # To throw a card away on a half that does nothing spares later turns no mana worth having.
    is_used = row.sum.is_permanent | (row.sum.damage > 0) | (not row.is_spell)
    points += _MANA_USED * game.cards[row.kind].least_mana * (is_used & (held > 0))
    if row.sum.is_permanent:
        points += worth_of_permanent(game, side, max(row.sum.clock, 0))
    elif not row.is_spell:
        points += SUSPENDED * payoff(game, row.kind, row.sum.wait, reach)
    _extend(game, (number, Zone.HAND, row.kind, 0), mixes, mana, max(row.sum.attack, 0), points)
    if row.sum.is_permanent and side.watcher != NONE and not sums.is_crowded:
        watcher = game.position.watchers[sums.watchers_end]
        watcher.row, watcher.power, watcher.option = side.watcher, row.sum.attack, option
        sums.watchers_end += 1


@inlined
def _extend(game: Game, move: Move, mixes: Span, mana: int, attack: int, points: float) -> None:
    """Add an option, and a mix with it for each of those mixes that has the mana left."""
    position, sums, row, count = game.position, game.sums, game.rows[move[0]], game.sums.mix_count
    if sums.option_count == OPTIONS or count + mixes[1] - mixes[0] > MIXES:
        sums.is_crowded = True
        return
    sums.options[sums.option_count] = move
    has_landfall = position.has_landfall | (position.lands > 0)
    own = (
        attack + row.sum.damage + row.sum.landfall_damage * has_landfall,
        row.sum.life,
        row.sum.toll,
    )
    own = _with_triggers(game, own, row, (0, position.watcher_count), 0)
    for index in few(mixes[0], mixes[1]):
        old, new = sums.mixes[index], sums.mixes[count]
        if old.mana + row.sum.mana > mana:
            continue
        new_watchers = position.watcher_count, sums.watchers_end
        damage, life, toll = _with_triggers(game, own, row, new_watchers, old.options)
        new.options, new.points = old.options | 1 << sums.option_count, old.points + points - EFFORT
        new.mana, count = old.mana + row.sum.mana, count + 1
        new.damage, new.graveyard = old.damage + damage, old.graveyard + row.sum.graveyard
        new.life, new.lowest_life = old.life + life - toll, min(old.lowest_life, old.life - toll)
    sums.option_count, sums.mix_count = sums.option_count + 1, count


@inlined
def _with_triggers(game: Game, total: Total, row: Row, watchers: Span, options: int) -> Total:
    """Add what a row sets off among some watchers, after those options have been taken."""
    damage, life, toll = total
    for number in few(watchers[0], watchers[1]):
        watcher = game.position.watchers[number]
        trigger, is_there = game.rows[watcher.row], watcher.option & ~options == 0
        if row.is_spell & is_there & game.phrases[trigger.of].fits[row.side]:
            damage += trigger.sum.damage + trigger.sum.pump * (watcher.power != NONE)
            life, toll = life + trigger.sum.life, toll + trigger.sum.toll
    return damage, life, toll


@inlined
def _may_gain_by_doubling(game: Game, kind: int, mana: int) -> bool:
    """Whether an attacker could be so strong that a card's mode of double strike is the better."""
    position, sums, card = game.position, game.sums, game.cards[kind]
    spells, strongest = min(sums.option_count, 1 + mana - card.least_mana), position.strongest
    for number in few(sums.option_count):
        strongest = max(strongest, game.rows[sums.options[number][0]].sum.attack)
    for number in few(sums.watchers_end):
        watcher = position.watchers[number]
        if watcher.power != NONE:
            strongest = max(strongest, watcher.power + spells * game.rows[watcher.row].sum.pump)
    return strongest + position.boost > card.doubling_rival
