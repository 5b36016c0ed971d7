"""The position of direct turns: it is read from the state once, and then moves on by itself.

Only the library changes with it. So a game that is won by direct turns never pays for the rest.
"""

from deckopt.sim.jit.routines import inlined, lowest_bit
from deckopt.sim.jit.structs import copy_bytes, size_of
from deckopt.sim.jit.translation import few
from deckopt.sim.mulligans import HAND
from deckopt.sim.real.matching import add, one
from deckopt.sim.real.whole import board, zones
from deckopt.sim.real.whole.cards import (
    BEFORE_MAIN,
    INDIRECT_KEYWORDS,
    NONE,
    Count,
    Keyword,
    When,
    Zone,
)
from deckopt.sim.real.whole.state import MOST_COUNTED, Game
from deckopt.sim.real.whole.sums import (
    DIRECT_KINDS,
    DIRECT_MANA,
    DIRECT_PERMANENTS,
    Ability,
    Drop,
    Mix,
    Record,
)

_ABILITY_BYTES = size_of(Ability)


@inlined
def first_kind(game: Game, kinds: int) -> int:
    """Of a set that is not empty."""
    return game.kind_sets.by_rank[lowest_bit(kinds)]


@inlined
def survey(game: Game) -> bool:
    """Read the state at the first main phase. False if that alone shows the turn is not direct."""
    now, position = game.now, game.position
    is_busy = now.pooled | now.drops | (now.starts[Zone.HAND] - now.starts[Zone.PLAYABLE_NEXT])
    if is_busy or now.places > DIRECT_PERMANENTS or now.has_won or now.has_lost:
        return False
    position.turn, position.life = now.counts[Count.TURN], now.counts[Count.LIFE]
    position.opponent_life = now.counts[Count.OPPONENT_LIFE]
    position.graveyard = zones.size(now, Zone.GRAVEYARD)
    position.has_landfall = now.counts[Count.LANDFALL] > 0
    position.indirect_mana, position.suspended_count = _indirect_mana_elsewhere(game), 0
    position.is_steady = position.indirect_mana > DIRECT_MANA and not now.delay_count
    position.permanent_count = position.watcher_count = position.ability_count = 0
    position.mana = position.attack = position.boost = position.clock = position.strongest = 0
    position.colours = one(0)
    for place in few(now.places):
        if now.board[place].side != NONE:
            _survey_permanent(game, place)
        if position.indirect_mana <= position.mana:
            return False
    position.hand = position.cards = position.lands = position.demand = 0
    for kind in range(DIRECT_KINDS):
        position.copies[kind] = 0
    for need in few(game.kind_sets.need_count):
        position.stakes[need] = 0
    for at in few(now.starts[Zone.HAND], now.starts[Zone.HAND + 1]):
        _hold(game, now.cards[at], 1)
    return True


@inlined
def _indirect_mana_elsewhere(game: Game) -> int:
    now, least = game.now, DIRECT_MANA + 1
    end = Zone.GRAVEYARD + game.minds_graveyard
    for at in few(now.starts[Zone.ASIDE], now.starts[end]):
        card = game.cards[now.cards[at]]
        zone = Zone.ASIDE if at < now.starts[Zone.GRAVEYARD] else Zone.GRAVEYARD
        if card.whens or card.move_zones >> zone & 1:
            least = min(least, 0 if card.whens else card.least_mana)
    for number in few(now.delay_count):
        least = 0 if now.delays[number].at == When.END else least
    return least


@inlined
def _survey_permanent(game: Game, place: int) -> None:
    position, permanent = game.position, game.now.board[place]
    side, attack, is_ready = game.sides[permanent.side], NONE, board.can_tap(game, place)
    if side.is_creature and not side.keywords & Keyword.DEFENDER:
        power, keywords = board.might(game, place, False)
        if keywords & INDIRECT_KEYWORDS or permanent.counters | permanent.boost < 0:
            position.indirect_mana = 0
        position.clock += power - permanent.boost
        if is_ready:
            attack, position.boost = power - permanent.boost, position.boost + permanent.boost
            position.attack += power
    is_changed = permanent.boost or permanent.keywords or permanent.base != NONE
    position.is_steady &= is_ready and not is_changed and permanent.side == permanent.usual_side
    _add_permanent(game, permanent.side, attack, is_ready)
    if side.ability != NONE and is_ready:
        _add_ability(game, side.ability, 0 if attack == NONE else attack + permanent.boost, place)


@inlined
def _add_permanent(game: Game, number: int, power: int, is_ready: bool) -> None:
    """`power` is `NONE` if it will not attack."""
    position, side = game.position, game.sides[number]
    position.permanents[position.permanent_count] = number
    position.permanent_count += 1
    position.indirect_mana = min(position.indirect_mana, side.indirect_mana)
    position.is_steady &= side.whens & BEFORE_MAIN == 0
    position.strongest = max(position.strongest, power)
    if side.simple_mana and is_ready:
        position.mana += 1
        position.colours = add(position.colours, one(side.mana_sets))
    elif side.watcher != NONE:
        watcher = position.watchers[position.watcher_count]
        watcher.row, watcher.power, watcher.option = side.watcher, power, 0
        position.watcher_count += 1


@inlined
def _add_ability(game: Game, row: int, attack: int, place: int) -> None:
    """In order of row, so that no tie depends on how the state has arranged its permanents."""
    abilities, at = game.position.abilities, game.position.ability_count
    while at and abilities[at - 1].row > row:
        copy_bytes(abilities[at], abilities[at - 1], _ABILITY_BYTES)
        at -= 1
    abilities[at].row, abilities[at].attack, abilities[at].place = row, attack, place
    game.position.ability_count += 1


@inlined
def _hold(game: Game, kind: int, more: int) -> None:
    """Add a card to the hand, or with -1 take one."""
    position, card = game.position, game.cards[kind]
    position.copies[kind] += more
    position.hand = position.hand & ~(1 << card.rank) | (position.copies[kind] > 0) << card.rank
    position.cards, position.lands = position.cards + more, position.lands + more * card.is_land
    position.demand += more * max(card.cost, 0)
    position.stakes[card.need_number] += more * card.stake


@inlined
def play(game: Game, drop: Drop, mix: Mix, record: Record) -> None:
    """A turn that does not win. What enters counts as it will on the next one."""
    position, options = game.position, mix.options
    record.life = position.life = min(mix.life - drop.tolls[mix.needs_land], MOST_COUNTED)
    record.opponent_life = position.opponent_life = position.opponent_life - mix.damage
    record.land, record.found, record.row_count, record.next_draw = drop.kind, drop.found, 0, NONE
    position.graveyard = mix.graveyard + (drop.found != drop.kind)
    if drop.found != drop.kind:
        zones.shuffle(game)
        zones.search_out(game, drop.found)
    if drop.kind != NONE:
        _hold(game, drop.kind, -1)
        _add_permanent(game, drop.found, NONE, True)
    while options:
        number, zone, kind, _ = game.sums.options[lowest_bit(options)]
        row, options = game.rows[number], options & options - 1
        record.rows[record.row_count], record.row_count = number, record.row_count + 1
        if zone == Zone.HAND:
            _hold(game, kind, -1)
        if row.sum.is_permanent:
            position.clock += max(row.sum.clock, 0)
            _add_permanent(game, row.side, row.sum.clock, True)
            if game.sides[row.side].ability != NONE:
                _add_ability(game, game.sides[row.side].ability, max(row.sum.clock, 0), NONE)
        elif zone == Zone.HAND and not row.is_spell:
            position.is_steady &= row.sum.cast_next != NONE
            position.suspended[position.suspended_count] = row.sum.cast_next
            position.suspended_count += 1


@inlined
def begin_next_turn(game: Game, record: Record) -> bool:
    """Up to its first main phase. False, with the library as it was, if that takes the rules."""
    position = game.position
    is_plain = position.cards <= HAND and position.permanent_count <= DIRECT_PERMANENTS
    if not (position.is_steady and is_plain and position.turn < game.turns and game.now.library):
        return False
    position.turn, position.boost, position.has_landfall = position.turn + 1, 0, False
    if position.suspended_count and not _cast_suspended(game):
        return False
    position.attack = position.clock + position.boost
    record.next_draw = zones.take_top(game)
    _hold(game, record.next_draw, 1)
    return True


@inlined
def _cast_suspended(game: Game) -> bool:
    """False if the player might not survive them."""
    position, damage, life, toll = game.position, 0, 0, 0
    for index in few(position.suspended_count):
        row = game.rows[position.suspended[index]]
        damage, life, toll = damage + row.sum.damage, life + row.sum.life, toll + row.sum.toll
        for number in few(position.watcher_count):
            watcher = position.watchers[number]
            trigger = game.rows[watcher.row]
            if game.phrases[trigger.of].fits[row.side]:
                damage += trigger.sum.damage
                life, toll = life + trigger.sum.life, toll + trigger.sum.toll
                position.boost += trigger.sum.pump * (watcher.power != NONE)
    is_safe = toll < position.life and position.life + life <= MOST_COUNTED
    position.life, position.opponent_life = (
        position.life + life - toll,
        position.opponent_life - damage,
    )
    position.graveyard, position.suspended_count = position.graveyard + position.suspended_count, 0
    return is_safe
