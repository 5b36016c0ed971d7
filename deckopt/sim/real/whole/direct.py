"""Turns that are added up, and not searched.

A row is *direct* if what it does is known beforehand: so much damage, so much life, a land or a
creature. A turn is direct if the player has no other kind of move. Its best play is then the best
*mix* of spells that some land drop can pay for, and needs no stack, no tapping and no trial.

Such turns move only a small `position`. The state catches up when the rules are needed again.
"""

from deckopt.sim.jit.routines import inlined, lowest_bit, routine
from deckopt.sim.jit.translation import few
from deckopt.sim.mulligans import HAND
from deckopt.sim.real.matching import SETS, add, helps, less, one
from deckopt.sim.real.whole import actions, board, events, turn, zones
from deckopt.sim.real.whole.cards import NONE, Count, Zone
from deckopt.sim.real.whole.drops import list_drops
from deckopt.sim.real.whole.mixes import list_mixes, list_only_attack
from deckopt.sim.real.whole.outlook import WIN, turns_to_win, worth_of_life
from deckopt.sim.real.whole.position import begin_next_turn, play, survey
from deckopt.sim.real.whole.state import MOST_COUNTED, Game
from deckopt.sim.real.whole.sums import DROPS, MIXES, NEVER, RECORDS, Drop, Mix, Record, merit_of

_EVERY_MANA = SETS[-1]  # The set of all the colours.


@routine
def play_direct_turns(game: Game) -> bool:
    """As many as follow each other, from the first main phase to an end step.

    False if they stop at the first main phase of a turn that is not direct, which may be this one.
    """
    position, sums, played = game.position, game.sums, 0
    if not survey(game):
        return False
    while position.opponent_life > 0:
        choice = _choose(game) if _list_choices(game) else 0
        if not choice:
            _catch_up(game, played)
            return False
        drop, mix = sums.drops[-choice % DROPS], sums.mixes[-choice // DROPS % MIXES]
        game.work += 2 + sums.mix_count // 4
        if game.is_logging:
            _play_by_the_rules(game, drop, mix)
            return True
        if mix.damage >= position.opponent_life:
            break
        record, played = game.records[played], played + 1
        play(game, drop, mix, record)
        if played == RECORDS or not begin_next_turn(game, record):
            _catch_up(game, played)
            return True
    game.now.has_won, game.now.counts[Count.TURN] = True, position.turn
    return True


@inlined
def _list_choices(game: Game) -> bool:
    """The drops and the mixes. False if the turn is not direct."""
    position, sums, has_land = game.position, game.sums, game.position.lands > 0
    mana = position.mana + has_land
    if position.indirect_mana <= mana or position.hand & game.kind_sets.indirect[mana]:
        return False
    if game.minds_discards and position.cards - has_land > HAND:
        return False
    game.outlook.turns = turns_to_win(game, position.turn, position.opponent_life, position.clock)
    sums.is_crowded, is_attack_enough = False, position.attack >= position.opponent_life
    list_drops(game, 0 if is_attack_enough else position.hand & game.kind_sets.lands)
    if is_attack_enough:
        list_only_attack(game)
        return True
    return list_mixes(game, position.mana + (sums.best_merits[1] != NEVER)) and not sums.is_crowded


@inlined
def _choose(game: Game) -> int:
    """The highest merit of a drop with a mix; 0 if the player would survive none of them.

    Most often the most promising mix keeps its promise, and no other has to meet the drops.
    """
    sums, best, promise = game.sums, 0, _rate_mixes(game)
    while promise > best:
        mix = sums.mixes[-promise // DROPS % MIXES]
        best = max(best, promise - _best_case(game, mix) + _best_drop(game, mix))
        mix.promise = NEVER
        if best < promise:
            promise = NEVER
            for index in few(sums.mix_count):
                promise = max(promise, sums.mixes[index].promise)
    return best


@inlined
def _rate_mixes(game: Game) -> int:
    """Returns the highest promise."""
    sums, highest = game.sums, NEVER
    for index in few(sums.mix_count):
        mix = sums.mixes[index]
        is_lethal = mix.damage >= game.position.opponent_life
        points = WIN - mix.mana if is_lethal else mix.points + mix.damage
        merit = merit_of(WIN + points + worth_of_life(game, mix.life)) - index * DROPS
        mix.promise = merit + _best_case(game, mix)
        highest = max(highest, mix.promise)
    return highest


@inlined
def _best_case(game: Game, mix: Mix) -> int:
    """The highest merit of the drops that have mana enough for a mix."""
    return game.sums.best_merits[mix.mana > game.position.mana]


@inlined
def _best_drop(game: Game, mix: Mix) -> int:
    """The highest merit of those with which the mix can be paid for."""
    sums, options, due, best = game.sums, mix.options, one(0), NEVER
    while options:
        due = add(due, game.rows[sums.options[lowest_bit(options)][0]].due)
        options &= options - 1
    # The land must be in each set that lacks a source. No land is in the empty set, bit 0.
    lacking = less(due, game.position.colours)
    sets = lacking[0] | (mix.mana > game.position.mana) << _EVERY_MANA
    sets |= lacking[1] | lacking[2] | lacking[3] != 0
    mix.needs_land = needs_land = sets != 0
    for number in few(sums.drop_count):
        drop = sums.drops[number]
        has_cards = mix.graveyard + (drop.found != drop.kind) >= 0
        is_allowed = helps(drop.sets, sets) & has_cards & (mix.lowest_life > drop.tolls[needs_land])
        best = max(best, drop.merits[needs_land] if is_allowed else NEVER)
    return best


@routine
def _catch_up(game: Game, turns: int) -> None:
    """Bring the state to where the position is. The library is there already."""
    now = game.now
    for number in few(turns):
        record = game.records[number]
        _play_at_once(game, record)
        now.counts[Count.LIFE], now.counts[Count.OPPONENT_LIFE] = record.life, record.opponent_life
        if record.next_draw != NONE:
            turn.begin_turn(game, False)
            events.receive(game, record.next_draw)


@inlined
def _play_at_once(game: Game, record: Record) -> None:
    """Leaves out all that the next untap step would undo."""
    now = game.now
    if record.land != NONE:
        zones.take(game, Zone.HAND, record.land)
        place = board.add(game, record.land, record.land)
        if record.found != record.land:
            now.board[place].side = NONE
            zones.put(game, Zone.GRAVEYARD, record.land)
            board.add(game, record.found, record.found)
    for index in few(record.row_count):
        row = game.rows[record.rows[index]]
        if row.is_spell:
            zones.take(game, Zone.HAND, row.kind)
            now.counts[Count.GAME_SPELLS] = min(now.counts[Count.GAME_SPELLS] + 1, MOST_COUNTED)
            if row.sum.is_permanent:
                board.add(game, row.side, row.kind)
            else:
                zones.put(game, Zone.GRAVEYARD, row.kind)
        elif row.zone == Zone.HAND:  # It suspends its card.
            events.prepare(game.frame, record.rows[index], Zone.HAND, row.kind)
            actions.run_steps(game, row.steps, game.frame)
        else:  # Its cost may exile cards, and asks nothing of its own permanent.
            events.prepare(game.frame, record.rows[index], NONE, NONE)
            actions.run_steps(game, row.costs, game.frame)


@routine
def _play_by_the_rules(game: Game, drop: Drop, mix: Mix) -> None:
    """The same turn, move by move, so that a replay can tell it."""
    work = game.work
    if drop.kind != NONE:
        game.sought = drop.found
        is_frugal = int(not mix.needs_land)
        turn.make_move(game, (game.sides[drop.kind].rows[0], Zone.HAND, drop.kind, is_frugal))
        game.sought = NONE
    for number in few(game.sums.option_count):
        if mix.options >> number & 1 and not game.now.has_won:
            turn.make_move(game, game.sums.options[number])
    turn.end_step(game)
    game.work = work  # The same either way, or a replay could tire sooner than its game.
