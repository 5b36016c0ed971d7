"""The mana within reach for a payment, as one offer for each mana that could be made."""

from deckopt.sim.jit.routines import inlined, routine
from deckopt.sim.real.matching import GENERIC, Tally, add, one, sets_with, unpack
from deckopt.sim.real.whole import actions, board, events, zones
from deckopt.sim.real.whole.cards import ANY_CARD, NONE, Keyword, Span, When, Zone
from deckopt.sim.real.whole.state import OFFERS, Game, Mana, Offer

IN_POOL, DELVED = -1, -2  # In place of a source.
LAND_PRICE, _CONVOKED = 1, 5  # The cheapest offers are spent first.
_MOST_AT_ONCE = 40  # From one source.


@routine
def gather(game: Game, spell: int, busy: int) -> None:
    """List the mana within reach for a side, or `NONE` for an ability of the permanent `busy`."""
    now = game.now
    game.offer_count, game.has_limited_mana = 0, False
    for at in range(now.pooled):
        offer = _offer(game, IN_POOL, now.pool[at].since, 0)
        copy_mana(offer.mana, now.pool[at])
        offer.cheap = offer.mana.colours
    keywords = 0 if spell == NONE else game.sides[spell].keywords
    for place in range(now.places):
        permanent = now.board[place]
        if permanent.side == NONE or place == busy or game.offer_count > OFFERS - 2 * _MOST_AT_ONCE:
            continue
        side, first = game.sides[permanent.side], game.offer_count
        if side.simple_mana and not board.has(now.whens, When.MORE_MANA):
            if not permanent.is_tapped:
                offer = _offer(game, place, permanent.ready_since, LAND_PRICE)
                offer.mana.colours = offer.cheap = side.simple_mana
        elif board.has(side.whens, When.MANA) or board.has(now.whens, When.MORE_MANA):
            _gather_from(game, place, spell)
        convokes = keywords & Keyword.CONVOKE and side.is_creature
        helps = convokes or (keywords & Keyword.IMPROVISE and side.is_artifact)
        if helps and first == game.offer_count and not permanent.is_tapped:
            offer = _offer(game, place, now.payments, _CONVOKED * side.is_creature)
            offer.limited = offer.cheap = GENERIC | (side.colours if convokes else 0)
            offer.is_tap_only = True
    for _ in range(min(zones.size(now, Zone.GRAVEYARD), 15) if keywords & Keyword.DELVE else 0):
        offer = _offer(game, DELVED, now.payments, 0)
        offer.limited = offer.cheap = GENERIC


@inlined
def copy_mana(target: Mana, source: Mana) -> None:
    target.colours, target.only, target.since = source.colours, source.only, source.since
    target.pays, target.payment, target.spell = source.pays, source.payment, source.spell


@inlined
def _offer(game: Game, source: int, since: int, price: int) -> Offer:
    offer = game.offers[game.offer_count]
    game.offer_count += 1
    offer.source, offer.price, offer.mana.since = source, price, since
    offer.mana.colours = offer.mana.only = offer.mana.pays = offer.cheap = offer.limited = 0
    offer.is_tap_only = offer.is_extra = False
    return offer


@inlined
def _is_barred(game: Game, place: int, number: int) -> bool:
    """Whether the source is held to another ability. The number after its rows is a granted one."""
    for index in range(game.fixed_count):
        if game.fixed[index][0] == place and game.fixed[index][1] != number:
            return True
    return False


@routine
def _ability(game: Game, number: int, place: int, spell: int) -> tuple[int, int, int]:
    """What a row would add if it is a mana ability that can be used now, as `board.mana_made`."""
    row = game.rows[number]
    if row.when != When.MANA or _is_barred(game, place, number):
        return 0, 0, 0
    if row.taps and not board.can_tap(game, place):
        return 0, 0, 0
    events.prepare(game.mana_frame, number, Zone.PLAY, place)
    mana, times, only = board.mana_made(game, number, place)
    is_allowed = only == ANY_CARD or (spell != NONE and game.phrases[only].fits[spell])
    game.has_limited_mana |= not is_allowed
    if is_allowed and actions.can_pay_steps(game, row.costs, game.mana_frame):
        return mana, min(times, _MOST_AT_ONCE), only
    return 0, 0, 0


@routine
def _gather_from(game: Game, place: int, spell: int) -> None:
    """One offer for each mana that a permanent can make, in the colours of all its abilities."""
    now, first = game.now, game.offer_count
    permanent = now.board[place]
    side = game.sides[permanent.side]
    for number in range(side.rows[0], side.rows[1]):
        row, at = game.rows[number], first
        if row.when != When.MANA or (row.taps and permanent.is_tapped):
            continue
        mana, times, only = _ability(game, number, place, spell)
        # A conditional ability may not have worked at the time of an earlier payment.
        since = now.payments if row.is_conditional else permanent.ready_since
        for _ in range(times):
            packed = mana
            while packed and at < first + _MOST_AT_ONCE:
                colours, packed = unpack(packed)
                if at == game.offer_count:
                    _offer(game, place, since, row.price)
                offer, at = game.offers[at], at + 1
                offer.cheap |= colours * (row.price == offer.price)
                is_general = only == ANY_CARD and since <= offer.mana.since
                offer.mana.colours |= colours * is_general
                offer.limited |= colours
    if board.has(now.whens, When.MORE_MANA) and board.can_tap(game, place):
        granted, extra = board.more_mana(game, place)
        granted *= not _is_barred(game, place, side.rows[1])
        if granted and first == game.offer_count:
            _offer(game, place, now.payments, LAND_PRICE)
        if first < game.offer_count:
            game.offers[first].limited |= granted
            game.offers[first].cheap |= granted
        while extra and first < game.offer_count:
            offer = _offer(game, place, permanent.ready_since, game.offers[first].price)
            offer.mana.colours, extra = unpack(extra)
            offer.cheap, offer.is_extra = offer.mana.colours, True


@inlined
def at_hand(game: Game) -> tuple[int, Tally]:
    """The unspent mana among the offers; and at best, were payments to move, their colours."""
    count, colours = 0, one(0)
    for at in range(game.offer_count):
        offer = game.offers[at]
        count += not offer.mana.pays
        colours = add(colours, one(sets_with(offer.mana.colours | offer.limited)))
    return count, colours


@inlined
def rows_of(game: Game, place: int) -> Span:
    return game.sides[game.now.board[place].side].rows


@routine
def ability_for(game: Game, place: int, offers: Span, spell: int) -> int:
    """The cheapest that makes what was matched, numbered as in `_is_barred`; or `NONE`."""
    first, end = rows_of(game, place)
    for number in range(first, end + 1):
        mana, times, _ = made_by(game, number, place, spell)
        packed, is_covered = 0, times > 0 and mana != 0
        for at in range(offers[0], offers[1] if is_covered else 0):
            if not game.offers[at].is_extra:
                if not packed and times:
                    packed, times = mana, times - 1
                colours, packed = unpack(packed)
                pays = game.offers[at].mana.pays
                is_covered &= not pays or colours & pays != 0
        if is_covered:
            return number
    return NONE


@routine
def made_by(game: Game, number: int, place: int, spell: int) -> tuple[int, int, int]:
    if number < rows_of(game, place)[1]:
        return _ability(game, number, place, spell)
    has_statics = board.has(game.now.whens, When.MORE_MANA)
    return board.more_mana(game, place)[0] if has_statics else 0, 1, ANY_CARD
