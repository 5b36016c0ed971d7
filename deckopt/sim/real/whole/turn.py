"""The rules of a turn: making a move, resolving the stack, combat, and the steps around them."""

from deckopt.sim.jit.routines import inlined, routine
from deckopt.sim.jit.structs import copy_bytes, size_of
from deckopt.sim.jit.translation import few
from deckopt.sim.mulligans import HAND
from deckopt.sim.real.whole import actions, board, events, offers, payment, zones
from deckopt.sim.real.whole.cards import NONE, Count, Keyword, Row, When, Zone
from deckopt.sim.real.whole.choices import least_missed, place_of
from deckopt.sim.real.whole.events import NO_CARD
from deckopt.sim.real.whole.plans import is_goal_met
from deckopt.sim.real.whole.state import (
    MOST_COUNTED,
    STACK,
    Delay,
    Event,
    Frame,
    Game,
    Goal,
    Permanent,
    log,
)
from deckopt.sim.real.whole.sums import Move

ATTACK = -1  # In place of a move's row.
_MOST_RESOLVED = 2000  # After one move. More is taken for a loop.
_FRAME_BYTES, _PERMANENT_BYTES, _DELAY_BYTES = map(size_of, (Frame, Permanent, Delay))


@inlined
def can_play_land(game: Game) -> bool:
    return game.now.drops <= board.static_total(game, When.MORE_LANDS, 0)


@inlined
def generic_cost(game: Game, row: Row, zone: int) -> int:
    """With discounts and the commander's tax. Below zero, it goes to X."""
    if not row.is_spell:
        return row.generic
    is_taxed = zone == Zone.ASIDE and row.kind >= game.kinds
    tax = 2 * game.now.tax[row.kind - game.kinds] if is_taxed else 0
    return row.generic + tax - board.discount(game, row.side)


@routine
def is_allowed(game: Game, frame: Frame) -> bool:
    """Whether all but the mana is in order for a row."""
    row, this = game.rows[frame.row], place_of(frame)
    if this != NONE and game.now.board[this].side == NONE:
        return not row.taps and row.costs[0] == row.costs[1]
    if this != NONE and row.taps and not board.can_tap(game, this):
        return False
    return actions.can_pay_steps(game, row.costs, frame)


@routine
def find_mana(game: Game, frame: Frame) -> bool:
    """Match a row's cost, with X as large as can be. It changes nothing in the game."""
    row = game.rows[frame.row]
    spell, generic = row.side if row.is_spell else NONE, generic_cost(game, row, frame.zone)
    busy = place_of(frame) if row.uses_itself else NONE
    game.is_free = row.coloured + row.xs + max(generic, 0) == 0
    if game.is_free:
        return True
    offers.gather(game, spell, busy)
    if row.xs:
        frame.x = max((offers.at_hand(game)[0] - row.coloured - generic) // row.xs, 0)
        if game.goal == Goal.SPEND and row.is_plain:
            frame.x = 1
    return payment.match(game, row, spell, busy, max(generic + frame.x * row.xs, 0))


@routine
def _pay(game: Game, frame: Frame) -> bool:
    """Pay for a row, if that can be done, and announce it if it is a spell."""
    row = game.rows[frame.row]
    if not (is_allowed(game, frame) and find_mana(game, frame)):
        return False
    source = frame.zone
    if row.is_spell or row.when == When.LAND:
        if not 0 <= frame.zone < Zone.PLAY or not zones.take(game, frame.zone, frame.card):
            return False
        zones.put(game, Zone.STACK, frame.card)
        frame.zone = Zone.STACK
    log(game, Event.PLAYED, frame.row, frame.x, source)
    if frame.zone == Zone.PLAY:
        game.now.board[frame.card].is_tapped |= row.taps
    is_paid = game.is_free or payment.settle(game, row.side if row.is_spell else NONE)
    # A Treasure cannot both make the mana and be the sacrifice.
    is_paid &= actions.can_pay_steps(game, row.costs, frame)
    actions.run_steps(game, row.costs, frame)
    frame.is_paid, frame.kicked = True, frame.kicked | row.is_kicked
    if source == Zone.ASIDE and row.kind >= game.kinds and row.is_spell:
        game.now.tax[row.kind - game.kinds] += 1
    return is_paid


@routine
def _announce(game: Game, frame: Frame) -> None:
    """Stack a paid spell under its copies, and what its casting triggers."""
    now, row = game.now, game.rows[frame.row]
    copies = now.counts[Count.SPELLS] if game.sides[row.side].keywords & Keyword.STORM else 0
    for copy in range(copies + 1):
        stacked = events.push(game, frame.row, frame.zone, frame.card)
        copy_bytes(stacked, frame, _FRAME_BYTES)
        stacked.is_copy = copy > 0
    now.counts[Count.SPELLS] += 1
    now.counts[Count.GAME_SPELLS] = min(now.counts[Count.GAME_SPELLS] + 1, MOST_COUNTED)
    now.score += row.value
    for need in range(0 if game.sides[row.side].is_permanent else game.need_count):
        now.cast_for[need] += game.needs[need].weights[row.side]
    events.happen(game, When.CAST, (frame.zone, frame.card, row.side), 1)


@routine
def make_move(game: Game, move: Move) -> bool:
    """False if it turns out that it cannot be paid for, which may leave the state half changed."""
    number, zone, card, is_frugal = move
    game.is_frugal, game.had_option = is_frugal == 1, False
    game.work += 3 + game.now.places // 3
    if number == ATTACK:
        fight(game)
        return True
    is_made = _start(game, number, zone, card)
    row, now = game.rows[number], game.now
    if is_made and row.when == When.LAND:
        now.drops += 1
        fetch = game.sides[row.side].fetch
        for place in range(now.places - 1, -1, -1):
            if fetch != NONE and now.board[place].side == row.side:
                if zones.can_find(game, game.rows[fetch].finds):
                    _start(game, fetch, Zone.PLAY, place)
                break
    game.is_frugal = False
    return is_made


@routine
def _start(game: Game, number: int, zone: int, card: int) -> bool:
    frame, row = game.frame, game.rows[number]
    events.prepare(frame, number, zone, card)
    if not _pay(game, frame):
        game.depth = 0
        return False
    if row.once and zone == Zone.PLAY:
        game.now.board[card].has_acted = True
    # Rows that the cost triggered resolve first, so the move goes under them.
    for at in range(min(game.depth, STACK - 1), 0, -1):
        copy_bytes(game.stack[at], game.stack[at - 1], _FRAME_BYTES)
    copy_bytes(game.stack[0], frame, _FRAME_BYTES)
    game.depth = min(game.depth + 1, STACK)
    resolve(game)
    return True


@routine
def resolve(game: Game) -> None:
    """Empty the stack."""
    now, frame = game.now, game.frame
    for _ in range(_MOST_RESOLVED):
        now.has_lost |= now.counts[Count.LIFE] <= 0 and game.can_lose and not now.has_won
        if not game.depth:
            if _check_permanents(game):
                continue
            return
        game.depth, game.work = game.depth - 1, game.work + 1
        copy_bytes(frame, game.stack[game.depth], _FRAME_BYTES)
        row = game.rows[frame.row]
        if not frame.is_paid and not _accepts(game, frame):
            continue
        if row.is_spell and not frame.is_announced:
            frame.is_announced = True
            _announce(game, frame)
        else:
            log(game, Event.RESOLVING, frame.row, 0, 0)
            actions.run_steps(game, row.steps, frame)
    game.depth, game.has_looped = 0, game.has_looped or not game.is_imagined


@inlined
def _accepts(game: Game, frame: Frame) -> bool:
    """Whether a triggered row goes ahead. If it has a cost, that is an option."""
    row = game.rows[frame.row]
    if not (row.is_spell or row.taps or row.generic + row.coloured or row.costs[0] < row.costs[1]):
        return True
    game.had_option = True
    return not game.is_frugal and _pay(game, frame)


@routine
def _check_permanents(game: Game) -> bool:
    """Put one into the graveyard if the rules say so: no toughness, no host, or a second legend."""
    now = game.now
    for place in range(now.places if now.has_fragile else 0):
        permanent = now.board[place]
        if permanent.side == NONE:
            continue
        side = game.sides[permanent.side]
        dies = side.is_creature and side.toughness + permanent.counters <= 0
        dies |= (side.is_aura and permanent.host == NONE) | (
            side.has_loyalty and permanent.charge <= 0
        )
        for later in range(place + 1, now.places if side.is_legendary else 0):
            dies |= now.board[later].side == permanent.side
        if dies:
            events.move(game, (Zone.PLAY, place, permanent.side), Zone.GRAVEYARD, False)
            return True
    return False


@inlined
def _step(game: Game, when: int) -> None:
    """Trigger and resolve what happens at a step of the turn."""
    if game.now.delay_count or game.depth or board.has(game.now.whens, when):
        _play_step(game, when)


@routine
def _play_step(game: Game, when: int) -> None:
    now, kept = game.now, 0
    game.frame.x = game.frame.kicked = 0
    events.fire(game, when, NO_CARD, 1)
    for number in range(now.delay_count):
        delay = now.delays[number]
        if delay.at == when and delay.turn <= now.counts[Count.TURN]:
            events.push(game, delay.row, delay.zone, delay.card)
        else:
            copy_bytes(now.delays[kept], delay, _DELAY_BYTES)
            kept += 1
    now.delay_count = kept
    if game.depth:
        resolve(game)


@routine
def begin_turn(game: Game, draws: bool) -> None:
    now = game.now
    for count in range(Count.GAME_SPELLS):
        now.counts[count] = 0
    now.counts[Count.TURN] += 1
    game.work += 4
    now.drops = now.payments = now.pooled = 0
    now.has_fought, now.score = False, 0.0
    log(game, Event.TURN, now.counts[Count.TURN], 0, 0)
    for place in range(now.places - 1, -1, -1):
        permanent = now.board[place]
        if permanent.side == NONE:
            _forget(game, place)
            continue
        # What lasted until the end of the last turn ends here too, which saves a pass.
        permanent.side = permanent.usual_side
        permanent.boost, permanent.keywords, permanent.base = 0, 0, NONE
        permanent.is_tapped &= game.sides[permanent.side].keywords & Keyword.STAYS_TAPPED != 0
        permanent.is_new = permanent.has_acted = False
        permanent.ready_since = 0
    while zones.size(now, Zone.PLAYABLE_NEXT):
        zones.put(game, Zone.PLAYABLE, zones.take_last(game, Zone.PLAYABLE_NEXT))
    _step(game, When.UPKEEP)
    if draws:
        events.draw(game)
    now.pooled = 0
    _step(game, When.MAIN)


@inlined
def _forget(game: Game, place: int) -> None:
    """Close the gap that a permanent left, by moving the last one into it."""
    now = game.now
    now.places -= 1
    copy_bytes(now.board[place], now.board[now.places], _PERMANENT_BYTES)
    for other in few(now.places):
        if now.board[other].host == now.places:
            now.board[other].host = place
    for number in range(now.delay_count):
        delay = now.delays[number]
        if delay.zone == Zone.PLAY and delay.card == place:
            delay.zone = NONE
        elif delay.zone == Zone.PLAY and delay.card == now.places:
            delay.card = place


@routine
def fight(game: Game) -> None:
    """Attack with all that can, unless it has no power and its attack triggers nothing."""
    now = game.now
    now.has_fought, now.pooled = True, 0
    if game.goal == Goal.SPEND and not game.minds_combat:
        return
    _step(game, When.COMBAT)
    has_attackers = False
    for place in range(now.places):
        if board.can_attack(game, place):
            permanent = now.board[place]
            power, keywords = board.might(game, place, False)
            if power or board.has(game.sides[permanent.side].own_whens, When.ATTACKS):
                permanent.is_attacking, permanent.is_tapped = True, not keywords & Keyword.VIGILANCE
                now.counts[Count.ATTACKERS] += 1
        has_attackers |= now.board[place].is_attacking
    if not has_attackers:
        return
    for place in range(now.places):
        if now.board[place].is_attacking and now.board[place].side != NONE:
            events.happen(game, When.ATTACKS, (Zone.PLAY, place, now.board[place].side), 1)
    if now.counts[Count.ATTACKERS]:
        _step(game, When.ATTACK)
    for place in range(now.places):
        permanent = now.board[place]
        if permanent.is_attacking and permanent.side != NONE:
            power, keywords = board.might(game, place, False)
            strikes = 1 + (keywords & Keyword.DOUBLE_STRIKE != 0)
            log(game, Event.ATTACKED, permanent.side, power * strikes, 0)
            for _ in range(strikes if power else 0):
                actions.deal_damage(game, power, keywords)
                events.happen(game, When.HITS, (Zone.PLAY, place, permanent.side), power)
    if game.depth:
        resolve(game)
    for place in range(now.places):
        now.board[place].is_attacking = False


@routine
def end_step(game: Game) -> None:
    if not game.now.has_fought:
        fight(game)
    if not game.now.has_won:
        _step(game, When.END)
    if game.goal == Goal.WANT and not game.now.has_lost:
        game.now.has_won = is_goal_met(game)


@routine
def clean_up(game: Game) -> None:
    now = game.now
    while zones.size(now, Zone.PLAYABLE):
        zones.put(game, Zone.EXILE, zones.take_last(game, Zone.PLAYABLE))
    # The models of mana spent have no limit on the hand.
    while game.goal != Goal.SPEND and not now.has_won and zones.size(now, Zone.HAND) > HAND:
        kind = least_missed(game, NONE)
        events.move(game, (Zone.HAND, kind, kind), Zone.GRAVEYARD, False)
    if game.depth:
        resolve(game)
    counts = now.counts
    log(game, Event.ENDED, counts[Count.LIFE], counts[Count.OPPONENT_LIFE], now.poison)
