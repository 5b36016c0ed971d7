"""What each step does. A new action is one more case in `run_step`."""

from deckopt.sim.jit.routines import inlined, routine
from deckopt.sim.real.matching import unpack
from deckopt.sim.real.whole import board, choices, events, zones
from deckopt.sim.real.whole.cards import (
    ALL,
    ANY_CARD,
    NONE,
    UNKNOWN,
    Action,
    Count,
    Keyword,
    Span,
    Step,
    Subject,
    When,
    Zone,
)
from deckopt.sim.real.whole.choices import place_of
from deckopt.sim.real.whole.outlook import LETHAL_POISON, best_of
from deckopt.sim.real.whole.state import DELAYS, MOST_COUNTED, POOL, Event, Frame, Game, Goal, log


@routine
def run_steps(game: Game, steps: Span, frame: Frame) -> None:
    was_skipped = False
    for number in range(steps[0], steps[1]):
        step = game.steps[number]
        if step.otherwise and not was_skipped:
            continue
        if step.tests[0] < step.tests[1]:
            was_skipped = not events.holds(game, step.tests, frame)
            if was_skipped:
                continue
        is_optional = step.may and step.action not in (Action.MOVE, Action.SHUFFLE)
        game.had_option |= is_optional
        if not (is_optional and game.is_frugal):
            run_step(game, step, frame)


@routine
def run_step(game: Game, step: Step, frame: Frame) -> None:
    now, action = game.now, step.action
    amount = min(events.amount_of(game, step.amount, frame), ALL)
    if action == Action.MOVE:
        amount = _move(game, step, frame, amount)
    elif action == Action.DAMAGE:
        keywords = game.sides[game.rows[frame.row].side].keywords
        deal_damage(game, amount, keywords & Keyword.INFECT)
        log(game, Event.DID, action, amount, NONE)
    elif action == Action.POISON:
        deal_damage(game, amount, Keyword.INFECT)
        log(game, Event.DID, action, amount, NONE)
    elif action == Action.LIFE:
        events.change_life(game, amount)
    elif action == Action.ENERGY:
        now.counts[Count.ENERGY] = _bounded(now.counts[Count.ENERGY] + amount)
    elif action == Action.ADD:
        _add_mana(game, step, frame, amount)
    elif action == Action.DRAW:
        for _ in range(amount):
            events.draw(game)
    elif action == Action.LOOK:
        for _ in range(amount):
            kind = zones.take_top(game)
            if kind != NONE:
                zones.put(game, Zone.SEEN, kind)
    elif action == Action.SHUFFLE:
        if not step.may or _is_top_poor(game):
            zones.shuffle(game)
            log(game, Event.DID, action, 0, NONE)
    elif action == Action.TOKEN:
        _make_tokens(game, step, frame, amount)
    elif action == Action.LANDS:
        now.drops = _bounded(now.drops - amount)
    elif action == Action.LATER:
        _delay(game, step, frame, amount)
    elif action == Action.CAST:
        events.push(game, step.row, frame.zone, frame.card)
    elif action == Action.WIN:
        now.has_won |= game.goal == Goal.KILL
    elif action == Action.CHOOSE:
        if frame.zone == Zone.PLAY and step.subject != Subject.IT:
            choices.choose_colour(game, frame.card, step.mana)
        elif frame.zone == Zone.PLAY and frame.it_side != NONE:
            now.board[frame.card].chosen = game.sides[frame.it_side].colours
    else:
        _act_on_permanents(game, step, frame, amount)
    if step.keeps_count:
        frame.many = abs(amount)


@inlined
def _bounded(number: int) -> int:
    return min(max(number, -MOST_COUNTED), MOST_COUNTED)


@routine
def deal_damage(game: Game, amount: int, keywords: int) -> None:
    now, amount = game.now, max(amount, 0)
    if keywords & Keyword.INFECT:
        now.poison = _bounded(now.poison + amount)
    else:
        now.counts[Count.OPPONENT_LIFE] = _bounded(now.counts[Count.OPPONENT_LIFE] - amount)
        now.counts[Count.DAMAGE] = _bounded(now.counts[Count.DAMAGE] + amount)
    if keywords & Keyword.LIFELINK and amount:
        events.change_life(game, amount)
    is_dead = now.counts[Count.OPPONENT_LIFE] <= 0 or now.poison >= LETHAL_POISON
    now.has_won |= is_dead and game.goal == Goal.KILL and not now.has_lost


@routine
def pool(game: Game, colours: int, only: int) -> None:
    """Add one unspent mana. The oldest spent one makes room for it, if need be."""
    now, at = game.now, game.now.pooled
    if at == POOL:
        at = 0
        while at < POOL - 1 and not now.pool[at].pays:
            at += 1
    now.pooled = max(now.pooled, at + 1)
    mana = now.pool[at]
    mana.colours, mana.only, mana.since, mana.pays = colours, only, now.payments, 0


@inlined
def _add_mana(game: Game, step: Step, frame: Frame, times: int) -> None:
    for _ in range(min(times, POOL)):
        packed = board.mana_of(game, step, place_of(frame))
        while packed:
            colours, packed = unpack(packed)
            pool(game, colours, step.only)


@inlined
def _is_top_poor(game: Game) -> bool:
    now, best = game.now, 0.0
    for at in range(now.starts[Zone.TOP], now.starts[Zone.TOP + 1]):
        best = max(best, game.outlook.draws[now.cards[at]])
    return best < game.outlook.card


@routine
def _move(game: Game, step: Step, frame: Frame, amount: int) -> int:
    """Returns how many cards moved."""
    if step.subject == Subject.THIS:
        if frame.is_copy or step.source not in (NONE, frame.zone) or (step.may and game.is_frugal):
            return 0
        game.had_option |= step.may
        row = game.rows[frame.row]
        # A delayed row may be about another card than its own.
        is_own = frame.zone == Zone.PLAY or frame.card == row.kind
        card = frame.zone, frame.card, row.side if is_own else frame.card
        frame.zone, frame.card, side = _move_card(game, card, step.to, step.tapped)
        return int(side != NONE)
    if step.subject == Subject.IT:
        card = _move_card(game, (frame.it_zone, frame.it_card, frame.it_side), step.to, step.tapped)
        frame.it_zone, frame.it_card, frame.it_side = card
        return int(card[2] != NONE)
    if step.subject == Subject.EACH and step.source == Zone.PLAY and not step.may:
        return _move_each_permanent(game, step, frame)
    if step.source == Zone.LIBRARY:
        zones.shuffle(game)
    for moved in range(amount):
        if step.source == Zone.SEEN and _imagine_pick(game, step, moved):
            continue
        choice = choices.card_to_move(game, step, frame)
        if choice == NONE:
            return moved
        side = game.now.board[choice].side if step.source == Zone.PLAY else choice
        card = _move_card(game, (step.source, choice, side), step.to, step.tapped)
        if step.keeps_count:
            frame.it_zone, frame.it_card, frame.it_side = card
    return amount


@routine
def _move_card(game: Game, card: events.Located, to: int, is_tapped: bool) -> events.Located:
    """A land is tapped for mana before it goes. With no opponent, to destroy is to sacrifice."""
    zone, place, _ = card
    if zone == Zone.PLAY and board.can_tap(game, place):
        _float_mana(game, place)
    moved = events.move(game, card, to, is_tapped)
    if zone == Zone.PLAY and to == Zone.GRAVEYARD and moved[2] != NONE:
        events.happen(game, When.SACRIFICED, moved, 1)
    return moved


@inlined
def _float_mana(game: Game, place: int) -> None:
    side = game.sides[game.now.board[place].side]
    for number in range(side.rows[0], side.rows[1] if side.is_land else 0):
        row = game.rows[number]
        is_plain = row.taps and row.costs[0] == row.costs[1] and row.steps[1] == row.steps[0] + 1
        if row.when == When.MANA and is_plain:
            packed, times, only = board.mana_made(game, number, place)
            while packed and times > 0:
                colours, packed = unpack(packed)
                pool(game, colours, only)
            return


@inlined
def _move_each_permanent(game: Game, step: Step, frame: Frame) -> int:
    moved = 0
    for place in range(game.now.places):
        if board.fits(game, step.phrase, place, place_of(frame)):
            card = Zone.PLAY, place, game.now.board[place].side
            moved += _move_card(game, card, step.to, step.tapped)[2] != NONE
    return moved


@inlined
def _imagine_pick(game: Game, step: Step, picked: int) -> bool:
    """A choice among cards that the pilot cannot yet see is worth what it is on average."""
    now, outlook, seen = game.now, game.outlook, zones.size(game.now, Zone.SEEN)
    if not seen or now.cards[now.starts[Zone.SEEN + 1] - 1] != UNKNOWN:
        return False
    if step.takes_best:
        worth = best_of(game, step.phrase, seen / (1 + picked) ** 1.5)
        is_held = step.to == Zone.HAND
        now.foresight += worth * (0.5 if step.to == Zone.PLAYABLE else 1) - outlook.card * is_held
        zones.put(game, Zone.HAND if is_held else Zone.EXILE, zones.take_last(game, Zone.SEEN))
        return True
    if step.may and not picked:
        now.foresight += 0.6 * (best_of(game, ANY_CARD, seen + 1.0) - outlook.card)
    events.transfer(game, (Zone.SEEN, UNKNOWN, UNKNOWN), step.to, False)
    return True


@inlined
def _make_tokens(game: Game, step: Step, frame: Frame, amount: int) -> None:
    is_attacking = game.sides[step.side].keywords & Keyword.ATTACKING != 0
    for _ in range(amount):
        card = events.enter(game, step.side, NONE, step.tapped or is_attacking)
        frame.it_zone, frame.it_card, frame.it_side = card
        if card[2] == NONE:
            return
        game.now.board[card[1]].is_attacking = is_attacking and game.now.has_fought
    log(game, Event.DID, Action.TOKEN, amount, step.side)


@inlined
def _delay(game: Game, step: Step, frame: Frame, amount: int) -> None:
    now = game.now
    is_about_it = step.subject == Subject.IT
    if now.delay_count < DELAYS:
        delay = now.delays[now.delay_count]
        delay.turn = now.counts[Count.TURN] + amount - (step.at == When.END)
        delay.at, delay.row = step.at, step.row
        delay.zone = frame.it_zone if is_about_it else frame.zone
        delay.card = frame.it_card if is_about_it else frame.card
        now.delay_count += 1


@routine
def _act_on_permanents(game: Game, step: Step, frame: Frame, amount: int) -> None:
    this = place_of(frame)
    if step.subject == Subject.EACH:
        for place in range(game.now.places):
            if board.fits(game, step.phrase, place, this):
                _act_on(game, step, this, place, amount)
        return
    is_repeated = step.subject == Subject.ONE and step.action in (Action.TAP, Action.UNTAP)
    for _ in range(amount if is_repeated else 1):
        place = this
        if step.subject == Subject.ONE:
            place = choices.permanent_for(game, step, frame)
            frame.it_zone, frame.it_card = NONE if place == NONE else Zone.PLAY, place
            frame.it_side = NONE if place == NONE else game.now.board[place].side
        elif step.subject == Subject.IT:
            place = frame.it_card if frame.it_zone == Zone.PLAY else NONE
        elif step.subject == Subject.HOST and this != NONE:
            place = game.now.board[this].host
        if place != NONE and game.now.board[place].side != NONE:
            _act_on(game, step, this, place, amount)


@routine
def _act_on(game: Game, step: Step, this: int, place: int, amount: int) -> None:
    permanent, action = game.now.board[place], step.action
    if step.subject != Subject.THIS or action == Action.COUNTERS:
        log(game, Event.DID, action, amount, permanent.side)
    if action == Action.COUNTERS:
        permanent.counters = _bounded(permanent.counters + amount)
        game.now.has_fragile |= amount < 0 and game.goal != Goal.SPEND
    elif action == Action.CHARGE:
        permanent.charge = _bounded(permanent.charge + amount)
    elif action == Action.PUMP:
        permanent.boost = _bounded(permanent.boost + amount)
        permanent.keywords |= step.keywords
    elif action == Action.BASE:
        permanent.base = max(amount, 0)
    elif action == Action.TAP:
        permanent.is_tapped = True
    elif action == Action.UNTAP and permanent.is_tapped:
        permanent.is_tapped, permanent.ready_since = False, game.now.payments
    elif action == Action.ATTACH and this != NONE:
        game.now.board[this].host = place
        permanent.ready_since = game.now.payments
    elif action == Action.BECOME:
        permanent.side = step.side
        permanent.usual_side = permanent.usual_side if step.at == When.END else step.side
        game.now.whens |= game.sides[step.side].whens
        game.now.has_fragile |= game.goal != Goal.SPEND


@routine
def can_pay_steps(game: Game, costs: Span, frame: Frame) -> bool:
    """Whether each part of a cost that is not mana can be paid."""
    now, this = game.now, place_of(frame)
    for number in range(costs[0], costs[1]):
        step = game.steps[number]
        amount, action, have = events.amount_of(game, step.amount, frame), step.action, ALL
        if action == Action.LIFE:
            have, amount = now.counts[Count.LIFE] - 1, -amount
        elif action == Action.ENERGY:
            have, amount = now.counts[Count.ENERGY], -amount
        elif action in (Action.CHARGE, Action.COUNTERS) and step.subject == Subject.THIS:
            what = Count.CHARGE if action == Action.CHARGE else Count.COUNTERS
            have, amount = max(board.count(game, what, 0, this), 0), -amount
        elif step.subject == Subject.ONE and amount != ALL:
            have = _candidates(game, step, frame)
            amount = amount if action in (Action.MOVE, Action.TAP) else 1
        if have < amount:
            return False
    return True


@inlined
def _candidates(game: Game, step: Step, frame: Frame) -> int:
    now, found = game.now, 0
    if step.action != Action.MOVE or step.source == Zone.PLAY:
        for place in range(now.places):
            is_free = step.action != Action.TAP or not now.board[place].is_tapped
            found += is_free and board.fits(game, step.phrase, place, place_of(frame))
        return found
    if step.source == Zone.LIBRARY:
        return int(zones.can_find(game, step.phrase))
    for at in range(now.starts[step.source], now.starts[step.source + 1]):
        found += choices.may_move(game, step, frame, now.cards[at])
    # A spell leaves its zone before it is paid for.
    is_there = frame.zone == step.source and game.rows[frame.row].is_spell
    return found - (is_there and choices.may_move(game, step, frame, frame.card))
