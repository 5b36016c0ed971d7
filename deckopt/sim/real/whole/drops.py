"""The land drop of a direct turn."""

from deckopt.sim.jit.routines import count_bits, inlined
from deckopt.sim.jit.translation import few
from deckopt.sim.real.matching import above_zero, add, helps, less, one, short, worst
from deckopt.sim.real.whole import zones
from deckopt.sim.real.whole.cards import NONE
from deckopt.sim.real.whole.outlook import DECK_COLOURS, LAND_SPEED, worth_of_life
from deckopt.sim.real.whole.position import first_kind
from deckopt.sim.real.whole.state import Game
from deckopt.sim.real.whole.sums import DROPS, NEVER, merit_of

# The share of its worth that a spell in hand gains from a land of a colour that it lacks. It loses
# as much if a fetch land is spent on a colour that the hand's other lands have.
_NEARER = 0.05
_SLOW_LAND = 1.0  # For playing one that must enter tapped, which could slow a later turn.


@inlined
def list_drops(game: Game, lands: int) -> None:
    """`lands` is a set of kinds."""
    sums = game.sums
    sums.drop_count = sums.lack_count = 0
    sums.best_merits[0] = sums.best_merits[1] = NEVER
    if not lands:
        _add(game, NONE, NONE, 0, 0.0, NONE)
        return
    sums.deck_lack = less(game.deck_need, game.position.colours)
    has_choice = (lands & lands - 1 != 0) | (game.sides[first_kind(game, lands)].fetch != NONE)
    if has_choice & (above_zero(sums.deck_lack) != 0):
        _list_lacks(game, lands)
    while lands:
        kind = first_kind(game, lands)
        lands &= ~game.cards[kind].land_twins
        _list_drops_of(game, kind)


@inlined
def _list_drops_of(game: Game, kind: int) -> None:
    fetch = game.sides[kind].fetch
    if fetch == NONE:
        _list_drop(game, kind, kind, 0, False)
        return
    row = game.rows[fetch]
    phrase, is_tapped = game.phrases[row.finds], game.steps[row.steps[0]].tapped
    for index in few(phrase.kind_count):
        if zones.is_in_library(game, phrase.kinds[index]):
            _list_drop(game, kind, phrase.kinds[index], row.sum.toll, is_tapped)


@inlined
def _list_lacks(game: Game, lands: int) -> None:
    position, sums, promised = game.position, game.sums, game.position.colours
    while lands:
        kind, lands = first_kind(game, lands), lands & lands - 1
        for _ in few(position.copies[kind]):
            promised = add(promised, one(game.sides[kind].mana_sets))
    for number in few(game.kind_sets.need_count):
        need = game.kind_sets.needs[number]
        lacking, still_lacking = less(need, position.colours), less(need, promised)
        if position.stakes[number] and above_zero(lacking):
            lack, sums.lack_count = sums.lacks[sums.lack_count], sums.lack_count + 1
            lack.worth, lack.sets = _NEARER / 100 * position.stakes[number], worst(lacking)[0]
            lack.unpromised = worst(still_lacking)[0] if above_zero(still_lacking) else 0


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
def _list_drop(game: Game, kind: int, found: int, toll: int, is_tapped: bool) -> None:
    side, speed = game.sides[found], game.cards[kind].land_speed
    points = _worth_of_colours(game, side.mana_sets, found != kind) - LAND_SPEED * speed
    price = NONE if is_tapped else 0
    if not is_tapped and side.entry != NONE and _would_tap(game, found):
        price = game.rows[side.entry].sum.toll or NONE
    _add(game, kind, found, toll, points + _SLOW_LAND * (price == NONE), price)


@inlined
def _would_tap(game: Game, land: int) -> bool:
    """Unless life is paid. Its condition may count the land itself."""
    position, tests = game.position, game.rows[game.sides[land].entry].tests
    for number in few(tests[0], tests[1]):
        test = game.tests[number]
        phrase = game.phrases[test.amount.phrase]
        count = int(phrase.fits[land] and not phrase.other)
        for index in few(position.permanent_count):
            count += phrase.fits[position.permanents[index]]
        if not test.least <= test.amount.times * count + test.amount.plus <= test.most:
            return False
    return True


@inlined
def _add(game: Game, kind: int, found: int, toll: int, points: float, price: int) -> None:
    """`price` is the life that it takes to enter untapped, or `NONE` if it cannot."""
    sums, number, life = game.sums, game.sums.drop_count, game.position.life - toll
    if number == DROPS:
        sums.is_crowded = True
        return
    drop, sums.drop_count = sums.drops[number], number + 1
    drop.kind, drop.found, drop.sets = kind, found, game.sides[max(found, 0)].mana_sets
    drop.tolls[0], drop.tolls[1] = toll, toll + price
    drop.merits[0] = merit_of(points + worth_of_life(game, life)) - number
    untapped = merit_of(points + worth_of_life(game, life - price)) - number
    drop.merits[1] = NEVER if price == NONE else untapped
    sums.best_merits[0] = max(sums.best_merits[0], drop.merits[0])
    sums.best_merits[1] = max(sums.best_merits[1], drop.merits[1])
