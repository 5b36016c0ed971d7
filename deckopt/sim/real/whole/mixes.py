"""The spells and abilities of a direct turn: each *option*, and each mix of them.

Options are taken in the order of the hand, which has first the permanents that spells make
stronger. Abilities come last, when the graveyard is fullest.
"""

from deckopt.sim.jit.routines import inlined, lowest_bit
from deckopt.sim.jit.translation import few
from deckopt.sim.real.matching import add, one
from deckopt.sim.real.whole import board, zones
from deckopt.sim.real.whole.cards import NONE, Count, Span, Zone
from deckopt.sim.real.whole.outlook import EFFORT, SUSPENDED, held_share, payoff, worth_of_permanent
from deckopt.sim.real.whole.plans import Reach, wait_given
from deckopt.sim.real.whole.state import Game
from deckopt.sim.real.whole.sums import MIXES, OPTIONS, WATCHERS, Move

_MANA_USED = 0.5  # For each mana that a card no longer asks of later turns.


@inlined
def add_watcher(game: Game, row: int, power: int, option: int) -> None:
    """Unless the row is `NONE`."""
    sums, watcher = game.sums, game.sums.watchers[game.sums.watcher_count]
    sums.is_crowded |= sums.watcher_count == WATCHERS - 1
    sums.watcher_count += (row != NONE) & (not sums.is_crowded)
    watcher.row, watcher.power, watcher.option = row, power, option


@inlined
def list_mixes(game: Game, mana: int) -> bool:
    """Those within so much mana. False if a move that is not direct could do better."""
    now, sums, mix = game.now, game.sums, game.sums.mixes[0]
    sums.option_count, sums.mix_count = 0, 1
    mix.options, mix.mana, mix.due, mix.damage, mix.points = 0, 0, one(0), sums.attack, 0.0
    mix.life = mix.lowest_life = now.counts[Count.LIFE]
    mix.graveyard = zones.size(now, Zone.GRAVEYARD)
    reach = sums.mana + (sums.lands > 0), 0, max(sums.lands - 1, 0), one(0), one(0)
    share, newest, rivalled = held_share(game, reach, sums.demand), 0, NONE
    castable, previous = sums.castable, NONE
    while castable:
        kind = now.cards[now.starts[Zone.HAND] + lowest_bit(castable)]
        card, castable = game.cards[kind], castable & castable - 1
        # A second copy joins only the mixes that have the first.
        mixes = newest * (kind == previous), sums.mix_count
        newest, previous = sums.mix_count, kind
        held = share * payoff(game, kind, wait_given(game, kind, reach, False), reach)
        held -= _MANA_USED * card.least_mana * (held > 0)
        for number in few(card.direct_rows[0], card.direct_rows[1]):
            row = game.rows[number]
            if row.is_direct & (row.sum.mana <= mana):
                _offer_card(game, number, mixes, mana, reach, held)
        rivalled = kind if (card.doubling_rival > 0) & (card.least_mana <= mana) else rivalled
    abilities = sums.abilities
    while abilities:
        place, abilities = lowest_bit(abilities), abilities & abilities - 1
        attack = board.might(game, place, False)[0] if board.can_attack(game, place) else 0
        move = game.sides[now.board[place].side].ability, Zone.PLAY, place, 0
        _extend(game, move, (0, sums.mix_count), mana, -attack, 0.0)
    return rivalled == NONE or not _may_gain_by_doubling(game, rivalled, mana)


@inlined
def _offer_card(game: Game, number: int, mixes: Span, mana: int, reach: Reach, held: float) -> None:
    """`held` is what the card is worth in the hand."""
    row, sums = game.rows[number], game.sums
    side, attack = game.sides[row.side], row.sum.attack
    points = row.sum.is_permanent * worth_of_permanent(game, side, row.sum.clock) - held
    if not row.is_spell:
        points += SUSPENDED * payoff(game, row.kind, row.sum.wait, reach)
    sums.strongest, option = max(sums.strongest, attack), 1 << sums.option_count
    _extend(game, (number, Zone.HAND, row.kind, 0), mixes, mana, max(attack, 0), points)
    add_watcher(game, side.watcher if row.sum.is_permanent else NONE, attack, option)


@inlined
def _extend(game: Game, move: Move, mixes: Span, mana: int, attack: int, points: float) -> None:
    """Add an option, and a mix with it for each of those mixes that has the mana left."""
    sums, row = game.sums, game.rows[move[0]]
    if sums.option_count == OPTIONS or sums.mix_count + mixes[1] - mixes[0] > MIXES:
        sums.is_crowded = True
        return
    sums.options[sums.option_count] = move
    has_landfall = sums.lands + game.now.counts[Count.LANDFALL] > 0
    own_damage = attack + row.sum.damage + row.sum.landfall_damage * has_landfall
    for index in few(mixes[0], mixes[1]):
        old, new = sums.mixes[index], sums.mixes[sums.mix_count]
        if old.mana + row.sum.mana > mana:
            continue
        damage, life, toll = own_damage, row.sum.life, row.sum.toll
        for number in few(sums.watcher_count * row.is_spell):
            watcher = sums.watchers[number]
            trigger = game.rows[watcher.row]
            fires = game.phrases[trigger.of].fits[row.side] & (watcher.option & ~old.options == 0)
            damage += fires * (trigger.sum.damage + trigger.sum.pump * (watcher.power != NONE))
            life, toll = life + fires * trigger.sum.life, toll + fires * trigger.sum.toll
        new.options, new.points = old.options | 1 << sums.option_count, old.points + points - EFFORT
        new.mana, new.due = old.mana + row.sum.mana, add(old.due, row.due)
        new.damage, new.graveyard = old.damage + damage, old.graveyard + row.sum.graveyard
        new.life, new.lowest_life = old.life + life - toll, min(old.lowest_life, old.life - toll)
        sums.mix_count += 1
    sums.option_count += 1


@inlined
def _may_gain_by_doubling(game: Game, kind: int, mana: int) -> bool:
    """Whether an attacker could be so strong that a card's mode of double strike is the better."""
    sums, card = game.sums, game.cards[kind]
    spells, strongest = min(sums.spells, 1 + mana - card.least_mana), sums.strongest
    for number in few(sums.watcher_count):
        watcher = sums.watchers[number]
        if watcher.power != NONE:
            strongest = max(strongest, watcher.power + spells * game.rows[watcher.row].sum.pump)
    return strongest > card.doubling_rival
