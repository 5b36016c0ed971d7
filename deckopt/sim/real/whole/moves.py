"""The moves that the pilot weighs in a position."""

from deckopt.sim.jit.routines import inlined, routine
from deckopt.sim.real.matching import Tally, add, one, short
from deckopt.sim.real.whole import board, events, offers, turn, zones
from deckopt.sim.real.whole.cards import HELPS_TO_PAY, NONE, Row, Span, When, Zone
from deckopt.sim.real.whole.state import MOVES, Game, Goal
from deckopt.sim.real.whole.sums import Move

# Unspent mana, its colours, whether a land comes first, and whether some spells have more mana.
Means = tuple[int, Tally, bool, bool]
NO_MOVE = turn.ATTACK - 1, 0, 0, 0


@routine
def list_moves(game: Game) -> None:
    """Those that seem possible. A land comes first, but for moves that could change which."""
    now = game.now
    game.move_count, game.partner = 0, NO_MOVE
    is_land_first = False
    if turn.can_play_land(game):
        is_land_first = _list_lands(game)
    if not is_land_first or game.has_early_moves:
        _list_spells_and_abilities(game, is_land_first)
    if game.minds_combat and not now.has_fought:
        for place in range(now.places):
            if board.can_attack(game, place):
                _add(game, turn.ATTACK, 0, 0)
                break


@inlined
def may_go_on(game: Game, spare: int) -> bool:
    """A quick look, just after the mana has been gathered. False only if there is no move."""
    now = game.now
    if game.has_limited_mana or board.has(now.whens, When.DISCOUNTS):
        return True
    if game.minds_combat and not now.has_fought:
        return True
    has_drop = turn.can_play_land(game)
    for at in range(now.starts[Zone.PLAYABLE_NEXT], now.starts[Zone.HAND + 1]):
        card = game.cards[now.cards[at]]
        if (card.least_mana <= spare) | (has_drop & card.is_land):
            return True
    for zone in (Zone.ASIDE, Zone.GRAVEYARD):
        for at in range(now.starts[zone], now.starts[zone + 1] * (game.move_zones >> zone & 1)):
            card = game.cards[now.cards[at]]
            if card.least_mana <= spare and card.move_zones >> zone & 1:
                return True
    for place in range(now.places if board.has(now.whens, When.ACTIVATED) else 0):
        side = now.board[place].side
        if side != NONE and game.sides[side].least_mana <= spare:
            return True
    return False


@inlined
def _list_spells_and_abilities(game: Game, is_land_first: bool) -> None:
    now, means, has_plain = game.now, (NONE, one(0), is_land_first, False), False
    for zone in range(Zone.ASIDE, Zone.HAND + 1):
        for at in range(
            now.starts[zone], now.starts[zone + 1] if game.move_zones >> zone & 1 else 0
        ):
            kind = now.cards[at]
            is_new = at == now.starts[zone] or now.cards[at - 1] != kind
            if is_new and game.cards[kind].move_zones >> zone & 1:
                has_plain |= game.cards[kind].is_plain
                means = _means(game, means)
                _list_rows(game, game.cards[kind].rows, zone, kind, means)
    for place in range(now.places if board.has(now.whens, When.ACTIVATED) else 0):
        side = now.board[place].side
        if side != NONE and board.has(game.sides[side].whens, When.ACTIVATED):
            means = _means(game, means)
            _list_rows(game, game.sides[side].rows, Zone.PLAY, place, means)
    if game.goal == Goal.SPEND and has_plain and not is_land_first:
        _list_plain_spell(game, means)


@routine
def _means(game: Game, known: Means) -> Means:
    """They are only worked out once some card asks."""
    if known[0] != NONE:
        return known
    offers.gather(game, NONE, NONE)
    spare, colours = offers.at_hand(game)
    return spare, colours, known[2], game.has_limited_mana


@inlined
def _add(game: Game, row: int, zone: int, card: int) -> None:
    if game.move_count < MOVES:
        game.moves[game.move_count] = row, zone, card, 0
        game.move_count += 1


@inlined
def _list_lands(game: Game) -> bool:
    """Returns whether one of them will surely be played, and loses nothing by coming first."""
    now, is_sure, is_quiet = game.now, False, True
    for zone in (Zone.HAND, Zone.PLAYABLE, Zone.PLAYABLE_NEXT):
        for at in range(now.starts[zone], now.starts[zone + 1]):
            card = game.cards[now.cards[at]]
            if card.is_land and (at == now.starts[zone] or now.cards[at - 1] != now.cards[at]):
                is_sure, is_quiet = is_sure or card.cost == NONE, is_quiet and card.is_quiet
                for number in range(card.rows[0], card.rows[1]):
                    if game.rows[number].when == When.LAND:
                        _add(game, number, zone, now.cards[at])
    return is_sure and is_quiet


@routine
def _list_rows(game: Game, rows: Span, zone: int, card: int, means: Means) -> None:
    spare, colours, is_land_first, _ = means
    for number in range(rows[0], rows[1]):
        row = game.rows[number]
        if not _is_usable(game, number, zone) or (is_land_first and not row.goes_early):
            continue
        if game.goal == Goal.SPEND and row.is_plain:
            continue
        if row.is_idle and not board.has(game.now.whens, When.CAST):
            continue
        if row.once and zone == Zone.PLAY and game.now.board[card].has_acted:
            continue
        if not _may_have_help(game, row, means):
            total = row.coloured + max(turn.generic_cost(game, row, zone), 0)
            if total > spare or short(row.due, colours):
                continue
        events.prepare(game.frame, number, zone, card)
        is_vain = row.finds != NONE and not zones.can_find(game, row.finds)
        if (
            not is_vain
            and events.holds(game, row.tests, game.frame)
            and turn.is_allowed(game, game.frame)
        ):
            _add(game, number, zone, card)


@inlined
def _may_have_help(game: Game, row: Row, means: Means) -> bool:
    """Whether more may pay for it than the mana that pays for anything."""
    helps = game.sides[row.side].keywords & HELPS_TO_PAY
    return row.is_spell and (helps != 0 or means[3])


@inlined
def _is_usable(game: Game, number: int, zone: int) -> bool:
    row = game.rows[number]
    if row.when == When.SPELL and zone in (Zone.PLAYABLE, Zone.PLAYABLE_NEXT):
        return row.zone == Zone.HAND
    return row.zone == zone and row.when in (When.SPELL, When.ACTIVATED)


@routine
def is_affordable(game: Game, move: Move) -> bool:
    frame = game.frame
    events.prepare(frame, move[0], move[1], move[2])
    is_allowed = events.holds(game, game.rows[move[0]].tests, frame) and turn.is_allowed(
        game, frame
    )
    return is_allowed and turn.find_mana(game, frame)


@routine
def _list_plain_spell(game: Game, means: Means) -> None:
    """The casting rule: the most expensive spell, or with `pairs` two that spend more than it."""
    now, count, spare, colours = game.now, 0, means[0], means[1]
    for zone in range(Zone.HAND, Zone.ASIDE - 1, -1):
        for at in range(
            now.starts[zone], now.starts[zone + 1] if game.move_zones >> zone & 1 else 0
        ):
            kind = now.cards[at]
            is_third = at > now.starts[zone] + 1 and now.cards[at - 2] == kind
            rows = game.cards[kind].rows
            for number in range(rows[0], rows[0] if is_third else rows[1]):
                row = game.rows[number]
                if not (row.is_plain and _is_usable(game, number, zone)) or count == MOVES:
                    continue
                is_near = _mana_for(game, number, zone) <= spare or _may_have_help(game, row, means)
                if is_near and is_affordable(game, (number, zone, kind, 0)):
                    game.spells[count], count = (number, zone, kind, 0), count + 1
                    break
    first, most = NONE, -1
    for index in range(count):
        if _mana_for(game, game.spells[index][0], game.spells[index][1]) > most:
            first, most = index, _mana_for(game, game.spells[index][0], game.spells[index][1])
    if first != NONE and game.casts_pairs and count > 1 and most < spare:
        first = _best_pair(game, count, (first, most), spare, colours)
    if first != NONE:
        _add(game, game.spells[first][0], game.spells[first][1], game.spells[first][2])


@inlined
def _mana_for(game: Game, number: int, zone: int) -> int:
    row = game.rows[number]
    return row.coloured + max(row.xs + turn.generic_cost(game, row, zone), 0)


@routine
def _best_pair(game: Game, count: int, single: tuple[int, int], spare: int, colours: Tally) -> int:
    """Of the pairs that spend most, the one with the more expensive spell. Sets the partner."""
    (first, most), top = single, 0
    for index in range(count):
        spell, mana = (
            game.spells[index],
            _mana_for(game, game.spells[index][0], game.spells[index][1]),
        )
        for later in range(count):
            other = game.spells[later]
            more = _mana_for(game, other[0], other[1])
            is_better = mana + more > most or (mana + more == most and 0 < top < mana)
            if later == index or more > mana or mana + more > spare or not is_better:
                continue
            if not short(add(game.rows[spell[0]].due, game.rows[other[0]].due), colours):
                first, most, top = index, mana + more, mana
                game.partner = other[0], other[1], other[2], 0
    return first
