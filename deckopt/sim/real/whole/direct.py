"""Turns that are added up, and not searched.

A row is *direct* if what it does is known beforehand: so much damage, so much life, a land or a
creature. A turn is direct if the player has no other kind of move. Its best play is then the best
*mix* of spells that some land drop can pay for, and needs no stack, no tapping and no trial.
"""

from deckopt.sim.jit.routines import inlined, lowest_bit, routine
from deckopt.sim.jit.translation import few
from deckopt.sim.mulligans import HAND
from deckopt.sim.real.matching import SETS, add, helps, less, one, sets_with
from deckopt.sim.real.whole import actions, board, events, turn, zones
from deckopt.sim.real.whole.cards import ALL, INDIRECT_KEYWORDS, NONE, Count, Keyword, When, Zone
from deckopt.sim.real.whole.drops import list_drops, make_drop
from deckopt.sim.real.whole.mixes import add_watcher, list_mixes
from deckopt.sim.real.whole.outlook import WIN, turns_to_win, worth_of_life
from deckopt.sim.real.whole.state import Game
from deckopt.sim.real.whole.sums import DROPS, MIXES, Drop, Mix, merit_of

_MOST_PLACES = 62  # On the battlefield or in the hand, so that each has a bit.
_MOST_MANA = 15  # A tally counts no further.
_EVERY_MANA = SETS[-1]  # The set of all the colours.


@routine
def play_direct_turn(game: Game) -> bool:
    """From the first main phase to the end step. False, with nothing done, if it is not direct."""
    now, sums = game.now, game.sums
    is_busy = now.pooled | now.drops | (now.starts[Zone.HAND] - now.starts[Zone.PLAYABLE_NEXT])
    is_large = max(now.places, zones.size(now, Zone.HAND)) > _MOST_PLACES
    if is_busy or is_large or now.has_won or now.has_lost:
        return False
    sums.is_crowded = False
    least = min(_survey_battlefield(game), _survey_hand(game), _survey_elsewhere(game))
    if least <= sums.mana + (sums.lands > 0):
        return False
    if sums.attack >= now.counts[Count.OPPONENT_LIFE]:
        sums.lands = sums.new_lands = sums.castable = sums.abilities = 0
    if not list_mixes(game, list_drops(game)) or sums.is_crowded:
        return False
    drop, mix = _choose(game)
    if mix == NONE:
        return False
    work = game.work + 2 + sums.mix_count // 4
    if game.is_logging:
        _play_by_the_rules(game, sums.drops[drop], sums.mixes[mix])
    else:
        _play_at_once(game, sums.drops[drop], sums.mixes[mix])
    game.work = work  # The same either way, or a replay could tire sooner than its game.
    return True


# Each survey returns the least mana with which there may be a move that is not direct.


@inlined
def _survey_battlefield(game: Game) -> int:
    now, sums, least = game.now, game.sums, _MOST_MANA
    mana, colours, clock = 0, one(0), 0
    sums.attack = sums.strongest = sums.abilities = sums.watcher_count = 0
    for place in few(now.places):
        permanent = now.board[place]
        if permanent.side == NONE:
            continue
        side, attack = game.sides[permanent.side], NONE
        least = min(least, side.indirect_mana)
        if side.simple_mana:
            if not permanent.is_tapped:
                mana, colours = mana + 1, add(colours, one(sets_with(side.simple_mana)))
            continue
        is_ready = board.can_tap(game, place)
        if side.is_creature and not side.keywords & Keyword.DEFENDER:
            power, keywords = board.might(game, place, False)
            if keywords & INDIRECT_KEYWORDS or permanent.counters | permanent.boost < 0:
                return 0
            clock, attack = clock + power - permanent.boost, power if is_ready else NONE
            sums.attack, sums.strongest = sums.attack + max(attack, 0), max(sums.strongest, attack)
        add_watcher(game, side.watcher, attack, 0)
        sums.abilities |= ((side.ability != NONE) & is_ready) << place
    sums.mana, sums.colours = mana, colours
    game.outlook.turns = turns_to_win(game, clock)
    return least


@inlined
def _survey_hand(game: Game) -> int:
    now, sums, least = game.now, game.sums, ALL
    lands = spells = demand = new_lands = castable = 0
    first, previous = now.starts[Zone.HAND], NONE
    for index in few(zones.size(now, Zone.HAND)):
        kind = now.cards[first + index]
        card = game.cards[kind]
        least, lands = min(least, card.indirect_mana), lands + card.is_land
        spells, demand = spells + (card.cost != NONE), demand + max(card.cost, 0)
        new_lands, previous = new_lands | (card.is_land & (kind != previous)) << index, kind
        castable |= (card.least_mana <= sums.mana + 1) << index
    sums.lands, sums.spells, sums.demand = lands, spells, demand
    sums.new_lands, sums.castable = new_lands, castable
    must_discard = zones.size(now, Zone.HAND) - (lands > 0) > HAND
    return 0 if must_discard and game.minds_discards else least


@inlined
def _survey_elsewhere(game: Game) -> int:
    now, least = game.now, ALL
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
def _choose(game: Game) -> tuple[int, int]:
    """A drop and a mix; `NONE` if the player would survive none of them."""
    sums, best = game.sums, 0
    for index in few(sums.mix_count):
        mix = sums.mixes[index]
        is_lethal = mix.damage >= game.now.counts[Count.OPPONENT_LIFE]
        points = is_lethal * (WIN - mix.mana) + (not is_lethal) * (mix.points + mix.damage)
        merit = merit_of(WIN + points + worth_of_life(game, mix.life)) - index * DROPS
        # The land must be in each set that lacks a source. No land is in the empty set, bit 0.
        lacking = less(mix.due, sums.colours)
        sets = lacking[0] | (mix.mana > sums.mana) << _EVERY_MANA
        sets |= lacking[1] | lacking[2] | lacking[3] != 0
        for number in few(sums.drop_count):
            drop = sums.drops[number]
            has_cards = mix.graveyard + (drop.found != drop.kind) >= 0
            is_allowed = helps(drop.sets, sets) & has_cards & (mix.lowest_life > drop.toll)
            best = max(best, (merit + drop.merit - number) & -int(is_allowed))
    return (-best % DROPS, -best // DROPS % MIXES) if best else (NONE, NONE)


@inlined
def _play_at_once(game: Game, drop: Drop, mix: Mix) -> None:
    """Leaves out all that the next untap step would undo."""
    now, options = game.now, mix.options
    now.counts[Count.LIFE] = min(mix.life - drop.toll, 9999)
    now.counts[Count.OPPONENT_LIFE] = max(now.counts[Count.OPPONENT_LIFE] - mix.damage, 0)
    now.has_won = now.counts[Count.OPPONENT_LIFE] <= 0
    if now.has_won:
        return
    if drop.kind != NONE:
        make_drop(game, drop)
    while options:
        number, zone, card, _ = game.sums.options[lowest_bit(options)]
        row, options = game.rows[number], options & options - 1
        if row.is_spell:
            zones.take(game, Zone.HAND, card)
            now.counts[Count.GAME_SPELLS] = min(now.counts[Count.GAME_SPELLS] + 1, 9999)
            if row.sum.is_permanent:
                board.add(game, row.side, card)
            else:
                zones.put(game, Zone.GRAVEYARD, card)
        else:  # It suspends a card, or its cost may exile some.
            events.prepare(game.frame, number, zone, card)
            actions.run_steps(game, row.steps if zone == Zone.HAND else row.costs, game.frame)


@routine
def _play_by_the_rules(game: Game, drop: Drop, mix: Mix) -> None:
    """The same turn, move by move, so that a replay can tell it."""
    if drop.kind != NONE:
        game.sought = drop.found
        is_frugal = int(not drop.sets)
        turn.make_move(game, (game.sides[drop.kind].rows[0], Zone.HAND, drop.kind, is_frugal))
        game.sought = NONE
    for number in few(game.sums.option_count):
        if mix.options >> number & 1 and not game.now.has_won:
            turn.make_move(game, game.sums.options[number])
    turn.end_step(game)
