"""The land drop of a direct turn."""

from deckopt.sim.jit.routines import count_bits, inlined, lowest_bit
from deckopt.sim.jit.translation import few
from deckopt.sim.real.matching import above_zero, add, helps, less, one, sets_with, short, worst
from deckopt.sim.real.whole import board, zones
from deckopt.sim.real.whole.cards import NONE, Count, Zone
from deckopt.sim.real.whole.outlook import DECK_COLOURS, LAND_SPEED, worth_of_life
from deckopt.sim.real.whole.state import Game
from deckopt.sim.real.whole.sums import DROPS, LACKS, Drop, merit_of

# The share of its worth that a spell in hand gains from a land of a colour that it lacks. It loses
# as much if a fetch land is spent on a colour that the hand's other lands have.
_NEARER = 0.05
_SLOW_LAND = 1.0  # For playing one that always enters tapped, which would slow a later turn.


@inlined
def list_drops(game: Game) -> int:
    """Returns the most mana that any of them gives the turn."""
    now, sums, lands = game.now, game.sums, game.sums.new_lands
    sums.drop_count, sums.lack_count, has_mana = 0, 0, False
    if not lands:
        _add(game, NONE, NONE, 0, 0.0)
        return sums.mana
    sums.deck_lack = less(game.deck_need, sums.colours)
    first = now.cards[now.starts[Zone.HAND] + lowest_bit(lands)]
    has_choice = (lands & lands - 1 != 0) | (game.sides[first].fetch != NONE)
    if has_choice & (above_zero(sums.deck_lack) != 0):
        _list_lacks(game)
    while lands:
        kind, lands = now.cards[now.starts[Zone.HAND] + lowest_bit(lands)], lands & lands - 1
        fetch = game.sides[kind].fetch
        if fetch == NONE:
            has_mana |= _list_entries(game, kind, kind, 0, False)
            continue
        row = game.rows[fetch]
        phrase, is_tapped = game.phrases[row.finds], game.steps[row.steps[0]].tapped
        for index in few(phrase.kind_count):
            found = phrase.kinds[index]
            if zones.is_in_library(game, found):
                has_mana |= _list_entries(game, kind, found, row.sum.toll, is_tapped)
    return sums.mana + has_mana


@inlined
def _list_lacks(game: Game) -> None:
    now, sums, promised, lacking = game.now, game.sums, game.sums.colours, 0
    first = now.starts[Zone.HAND]
    for index in few(zones.size(now, Zone.HAND)):
        kind = now.cards[first + index]
        promised = add(promised, one(sets_with(game.sides[kind].simple_mana)))
        lacking |= (short(game.cards[kind].need, sums.colours) != 0) << index
    while lacking and sums.lack_count < LACKS:
        card, lack = game.cards[now.cards[first + lowest_bit(lacking)]], sums.lacks[sums.lack_count]
        lack.worth = _NEARER * (card.damage + 2 * (card.clock + card.cards))
        lack.sets = worst(less(card.need, sums.colours))[0]
        sets, missing = worst(less(card.need, promised))
        lack.unpromised = sets * (missing > 0)
        sums.lack_count, lacking = sums.lack_count + 1, lacking & lacking - 1


@inlined
def _worth_of_colours(game: Game, sets: int, is_fetched: bool) -> float:
    """Of a land that is in those sets of colours."""
    sums = game.sums
    points = -DECK_COLOURS * count_bits(short(sums.deck_lack, one(sets)))
    for number in few(sums.lack_count):
        lack = sums.lacks[number]
        is_wasted = is_fetched & (not helps(sets, lack.unpromised))
        points += lack.worth * (helps(sets, lack.sets) - is_wasted)
    return points


@inlined
def _list_entries(game: Game, kind: int, found: int, toll: int, is_tapped: bool) -> bool:
    """The ways in which a land can enter. Returns whether it can do so untapped."""
    side = game.sides[found]
    sets = sets_with(side.simple_mana)
    speed = game.cards[kind].land_speed
    points = _worth_of_colours(game, sets, found != kind) - LAND_SPEED * speed
    points += _SLOW_LAND * (speed == 0)
    if is_tapped or (side.entry != NONE and _would_tap(game, found)):
        _add(game, kind, found, toll, points)
        if is_tapped or not game.rows[side.entry].sum.toll:
            return False
        toll += game.rows[side.entry].sum.toll
    _add(game, kind, found, toll, points).sets = sets
    return True


@inlined
def _would_tap(game: Game, land: int) -> bool:
    """Unless life is paid. Its condition may count the land itself."""
    tests = game.rows[game.sides[land].entry].tests
    if tests[0] == tests[1]:
        return True
    whens, has_fragile = game.now.whens, game.now.has_fragile
    place = board.add(game, land, land)
    is_tapped = board.stands(game, tests, place)
    game.now.places, game.now.whens, game.now.has_fragile = place, whens, has_fragile
    return is_tapped


@inlined
def _add(game: Game, kind: int, found: int, toll: int, points: float) -> Drop:
    """One that brings no mana this turn."""
    sums = game.sums
    sums.is_crowded |= sums.drop_count == DROPS
    sums.drop_count = min(sums.drop_count + 1, DROPS)
    drop = sums.drops[sums.drop_count - 1]
    drop.kind, drop.found, drop.toll, drop.sets = kind, found, toll, 0
    drop.merit = merit_of(points + worth_of_life(game, game.now.counts[Count.LIFE] - toll))
    return drop


@inlined
def make_drop(game: Game, drop: Drop) -> None:
    zones.take(game, Zone.HAND, drop.kind)
    place = board.add(game, drop.kind, drop.kind)
    if drop.found != drop.kind:
        game.now.board[place].side = NONE
        zones.put(game, Zone.GRAVEYARD, drop.kind)
        zones.shuffle(game)
        zones.search_out(game, drop.found)
        board.add(game, drop.found, drop.found)
