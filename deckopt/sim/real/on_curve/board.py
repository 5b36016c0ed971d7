"""The battlefield, and what it can pay for."""

from deckopt.sim.jit.routines import count_bits, inlined, routine
from deckopt.sim.jit.translation import few
from deckopt.sim.real import matching
from deckopt.sim.real.game_log import Event, note
from deckopt.sim.real.matching import Tally, above_zero, add, is_several, less, one, short, worst
from deckopt.sim.real.on_curve import state
from deckopt.sim.real.on_curve.library import hold
from deckopt.sim.real.on_curve.state import Card, Condition, Game, Source
from deckopt.sim.real.shuffle import ROOM

Bill = tuple[Tally, int, int]  # Coloured symbols, all symbols, the types that its spells share.
Extra = tuple[int, bool]  # A source that is only being thought about, and whether it is ready.
NO_EXTRA = -1


@inlined
def source_at(game: Game, place: int) -> Source:
    return game.sources[game.board[place].source]


@inlined
def clear(game: Game) -> None:
    game.permanents = game.lands_in_play = game.types = game.possible_sets = 0
    game.wanted_types, game.has_fleeting = game.sought_types, False
    game.is_complex, game.all_mana, game.all_sure_mana = False, 0, 0
    game.returning = -1
    game.supply = one(0)


@inlined
def untap(game: Game) -> None:
    game.first_new = game.permanents
    game.has_dropped, game.payment_count, game.spent = False, 0, 0
    game.paid_types, game.paid_due = -1, one(0)
    game.mana, game.sure_mana = game.all_mana, game.all_sure_mana
    game.ready = game.supply


@routine
def rebuild(game: Game, types: int) -> None:
    """After a source has changed, or a bounced land has been tapped for the last time."""
    count, leaving = game.permanents, game.returning
    if leaving >= 0:
        note(game.log, Event.TAKE_BACK, source_at(game, leaving).kind)
        hold(game, source_at(game, leaving).kind)
    clear(game)
    for place in range(count):
        if place != leaving:
            entered, used = game.board[place].entered, game.board[place].used
            permanent = game.board[game.permanents]
            enter(game, game.board[place].source, True, types)
            permanent.entered, permanent.used = entered, used


@inlined
def planned(source: Source | Card, types: int) -> int:
    """The sets that a source or a card is expected to be in, for a spell of these types."""
    return source.sets if source.only_for & ~types else source.best_sets


@inlined
def gain_for(card: Card, types: int) -> int:
    """The mana that it adds for a spell of these types."""
    if card.only_for and card.only_for & ~types:
        return card.gain - card.narrow_gain
    return card.gain


@inlined
def enter(game: Game, number: int, ready: bool, types: int) -> None:
    source, permanent = game.sources[number], game.board[game.permanents]
    permanent.source, permanent.is_ready = number, ready
    permanent.entered, permanent.used = game.turn, 0
    game.permanents += 1
    game.has_fleeting |= source.is_fleeting
    game.lands_in_play += source.is_land
    game.types |= source.types
    game.wanted_types |= source.wanted_types
    game.possible_sets |= source.possible_sets
    game.is_complex |= not source.is_simple
    game.all_mana += source.amount
    game.all_sure_mana += source.sure_amount
    made = _tally(source.makes) if is_several(source.makes) else one(planned(source, types))
    game.supply = add(game.supply, made)
    if ready:
        game.mana += source.amount
        game.sure_mana += source.sure_amount
        game.ready = add(game.ready, made)


@inlined
def _single(mana: int) -> Tally:
    return one(matching.sets_with(mana))


@inlined
def _tally(packed: int) -> Tally:
    tally = one(0)
    while packed:
        mana, packed = matching.unpack(packed)
        tally = add(tally, _single(mana))
    return tally


@inlined
def is_met(game: Game, condition: Condition, kind: int, ahead: int) -> bool:
    """For a card that enters after `ahead` more lands, which may be any in the hand."""
    if condition.test <= state.NEVER:
        return condition.test == state.ALWAYS
    if condition.test <= state.LANDS:
        return condition.least <= _counted(game, condition) + ahead <= condition.most
    return _is_met_by_types(game, condition, kind, ahead)


@inlined
def may_change(game: Game, condition: Condition, ahead: int) -> bool:
    """Whether `is_met`, with some lands to come, could answer otherwise for more of them."""
    if condition.test <= state.NEVER:
        return False
    if condition.test <= state.LANDS:
        count = _counted(game, condition) + ahead
        return count < condition.least or count <= condition.most < ROOM
    return condition.test != state.IN_HAND and not _takes_any(condition)


@inlined
def _counted(game: Game, condition: Condition) -> int:
    return game.turn if condition.test == state.WHEN else game.lands_in_play


@inlined
def _takes_any(condition: Condition) -> bool:
    return condition.test == state.COUNT and condition.least == 1 and condition.most >= ROOM


@routine
def _is_met_by_types(game: Game, condition: Condition, kind: int, ahead: int) -> bool:
    if _takes_any(condition) and (game.types & condition.types or not ahead):
        return game.types & condition.types != 0
    held = 0
    for place in few(game.land_count):
        card = game.cards[game.lands[place]]
        offered = card.types if condition.test == state.IN_HAND else card.source_types
        held += game.lands[place] != kind and offered & condition.types != 0
    if condition.test == state.IN_HAND:
        return ahead == 0 and condition.least <= held <= condition.most
    return _is_met_on_board(game, condition, game.permanents, -1, min(held, ahead))


@inlined
def is_met_with(game: Game, condition: Condition, extra: Extra) -> bool:
    if condition.test == state.ALWAYS:
        return True
    return _is_met_on_board(game, condition, _count_with(game, extra), -1, 0)


@inlined
def _is_met_on_board(game: Game, condition: Condition, count: int, asker: int, more: int) -> bool:
    """Among the first `count` permanents but the one at `asker`, and `more` that are to come."""
    present = 0
    for place in few(count):
        types = source_at(game, place).types & condition.types
        if place != asker and types:
            present |= types
            more += 1
    if condition.test == state.EACH:
        return present == condition.types
    return condition.least <= more <= condition.most


@inlined
def pays(game: Game, bill: Bill, extra: Extra) -> bool:
    """Whether the sources, less what this turn has spent, can be matched to the bill."""
    due, total, types = bill
    number, is_ready = extra
    most, least, ready = game.mana, game.sure_mana, game.ready
    possible_sets = game.possible_sets
    is_complex = game.is_complex | (game.payment_count > 0)
    if number != NO_EXTRA:
        source = game.sources[number]
        is_complex |= not source.is_simple
        possible_sets |= source.possible_sets
        if is_ready:
            most, least = most + source.amount, least + source.sure_amount
            ready = add(ready, one(source.sets))
    if most < total or above_zero(due) & ~possible_sets:
        return False
    if least < total:
        fewest, most = _count_mana(game, types, extra)
        if most - game.spent < total:
            return False
        least = least if game.payment_count else fewest
    if is_complex and not above_zero(due) and least >= total:
        return True
    return pays_one_by_one(game, bill, extra) if is_complex else short(due, ready) == 0


@inlined
def _count_with(game: Game, extra: Extra) -> int:
    """Put the extra source just past the permanents. Returns how many sources that makes."""
    game.board[game.permanents].source, game.board[game.permanents].is_ready = extra
    return game.permanents + (extra[0] != NO_EXTRA)


@routine
def _count_mana(game: Game, types: int, extra: Extra) -> tuple[int, int]:
    """At least and at most, now that the conditions are known. A filter may go unfed, and a land
    with no mana of its own may be granted some.
    """
    count = _count_with(game, extra)
    least = most = 0
    for place in range(count):
        source = source_at(game, place)
        if place < game.first_new or game.board[place].is_ready:
            mana = source.amount if _may_use(game, place, count, types) else source.sure_amount
            most += max(mana, int(game.changes_lands))
            least += source.sure_amount if source.pay else mana
    return least, most


@routine
def pays_one_by_one(game: Game, bill: Bill, extra: Extra) -> bool:
    """Go through the turn in order, so that no mana pays for the spell that brought it.

    Filters and payments look to the colours of all that is still to be paid.
    """
    due, total, types = bill
    need = add(due, game.paid_due)
    count = _count_with(game, extra)
    game.pooled = first = 0
    game.pool_tally = one(0)
    for payment in range(game.payment_count + 1):
        last = count if payment == game.payment_count else game.payments[payment].after
        _tap(game, first, last, count, need, types & game.paid_types)
        if payment == game.payment_count:
            break
        cost = game.costs[game.payments[payment].cost]
        symbols, need = cost.symbols, less(need, cost.due)
        while symbols:
            symbol, symbols = matching.unpack(symbols)
            unit, _ = _least_missed(game, symbol, need, game.pool_tally)
            if unit < 0:
                return False
            _spend(game, unit)
        first = last
    return game.pooled >= total and short(due, game.pool_tally) == 0


@inlined
def _tap(game: Game, first: int, last: int, count: int, need: Tally, types: int) -> None:
    """Pool the mana of some permanents. Filters go last, since they feed on the others."""
    granted = land_colours = 0
    for place in range(count if game.changes_lands else 0):
        source = source_at(game, place)
        granted |= source.lands_make
        if source.is_land:
            land_colours |= source.colours
    filters = 0
    for place in range(first, last):
        source = source_at(game, place)
        if place < game.first_new or game.board[place].is_ready:
            filters += source.pay != 0
            if not source.pay:
                made = source.instead if _may_use(game, place, count, types) else source.makes
                made |= (land_colours | granted) * source.reflects
                takes_grant = source.is_land and not is_several(made)
                _pool(game, made | granted if takes_grant else made)
    for place in range(first, last if filters else first):
        source = source_at(game, place)
        if source.pay and (place < game.first_new or game.board[place].is_ready):
            usual = source.makes | granted * source.is_land
            is_used = _may_use(game, place, count, types) and _feeds(game, source, usual, need)
            _pool(game, source.instead if is_used else usual)


@inlined
def _may_use(game: Game, place: int, count: int, types: int) -> bool:
    """Whether a permanent's second ability works, with `count` sources on the board."""
    source = source_at(game, place)
    if not source.instead or source.only_for & ~types or source.needs.test == state.NEVER:
        return False
    needs, newest = source.needs, source_at(game, count - 1)
    if source.works_when_new and place >= game.first_new:
        return True
    if needs.test == state.WHEN:
        return needs.least <= game.turn <= needs.most
    if needs.test == state.EACH and not source.types & needs.types:
        return needs.types & ~(game.types | newest.types) == 0
    if needs.test == state.LANDS:
        lands = game.lands_in_play + (count > game.permanents and newest.is_land)  # With the extra.
        return needs.least <= lands - source.is_land <= needs.most
    return needs.test == state.ALWAYS or _is_met_on_board(game, needs, count, place, 0)


@inlined
def _feeds(game: Game, source: Source, usual: int, need: Tally) -> bool:
    """Pay a filter's mana, unless the colours are better without it."""
    pooled = game.pool_tally
    most_harm = _harm(need, add(pooled, _tally(usual))) - source.loses_mana
    if most_harm < 0:
        return False
    unit, harm = _least_missed(game, source.pay, need, add(pooled, _tally(source.instead)))
    if unit < 0 or harm > most_harm:
        return False
    _spend(game, unit)
    return True


@inlined
def _harm(need: Tally, supply: Tally) -> int:
    return worst(less(need, supply))[1]


@routine
def _least_missed(game: Game, symbol: int, need: Tally, supply: Tally) -> tuple[int, int]:
    """The pooled mana that best pays a symbol, or -1; and the symbols then left unmatched."""
    choice, least, tried = -1, 2**62, 0
    for unit in range(game.pooled):
        mana = game.pool[unit]
        if mana & symbol and mana != tried:
            tried = mana
            # Fewest symbols left unmatched, then fewest sets short, then the least flexible mana.
            loss = count_bits(mana)
            if above_zero(need):
                lacking = less(need, less(supply, _single(mana)))
                loss |= worst(lacking)[1] << 16 | count_bits(above_zero(lacking)) << 8
            if loss < least:
                choice, least = unit, loss
    return choice, least >> 16


@inlined
def _pool(game: Game, packed: int) -> None:
    tally, pooled = game.pool_tally, game.pooled
    while packed:
        mana, packed = matching.unpack(packed)
        game.pool[pooled] = mana | matching.GENERIC
        tally, pooled = add(tally, _single(mana)), pooled + 1
    game.pool_tally, game.pooled = tally, pooled


@inlined
def _spend(game: Game, unit: int) -> None:
    game.pool_tally = less(game.pool_tally, _single(game.pool[unit]))
    game.pooled -= 1
    game.pool[unit] = game.pool[game.pooled]


@inlined
def record_payment(game: Game, card: Card) -> None:
    """Pay for a spell that brings mana or cards. Which sources pay is left open until needed."""
    payment, cost = game.payments[game.payment_count], game.costs[card.cost]
    payment.cost, payment.after = card.cost, game.permanents
    game.payment_count += 1
    game.paid_types &= card.types
    game.paid_due = add(game.paid_due, cost.due)
    game.spent += cost.total
    game.mana -= cost.total
    game.sure_mana -= cost.total
