"""Whether the lands in hand already cast a target, whatever is drawn, and in what order.

Each source counts for one mana of the colours that it makes with no condition, and a land with a
choice for its first mode. Any other hand is left to `land_drop`.
"""

from deckopt.sim.jit.routines import inlined, routine
from deckopt.sim.jit.translation import few
from deckopt.sim.real.matching import Tally, above_zero, helps, less, one, worst
from deckopt.sim.real.on_curve import state
from deckopt.sim.real.on_curve.board import is_met, source_at
from deckopt.sim.real.on_curve.state import Game, Source, Target


@inlined
def stock(game: Game, need: Tally) -> int:
    """The lands in hand that can be relied on; or 0, if even all of them lack a colour."""
    lacking, lands = less(need, game.supply), 0
    for place in few(game.land_count):
        if _is_reliable(game, place):
            lacking, lands = less(lacking, one(_held(game, place).sets)), lands + 1
    return 0 if above_zero(lacking) else lands


@routine
def sure_land(game: Game, target: Target, ahead: int) -> int:
    """The place of a land that, with `ahead` more from the hand, casts the target; or `NONE`.

    The hand must have that many in `stock`.
    """
    lacking, mana = game.costs[target.first_cost].need, 0
    for place in few(game.permanents):
        source = source_at(game, place)
        if source.sure_amount and not source.is_fleeting:
            lacking, mana = less(lacking, one(source.sets)), mana + 1
    if mana + ahead + 1 < target.total:
        return state.NONE
    for last in few(game.land_count):
        source = _held(game, last)
        is_known = source.untapped.test <= state.LANDS and _is_reliable(game, last)
        if is_known and is_met(game, source.untapped, source.kind, ahead):
            first = _first_land(game, less(lacking, one(source.sets)), last, ahead)
            if first != state.NONE:
                return first
    return state.NONE


@inlined
def _first_land(game: Game, lacking: Tally, last: int, count: int) -> int:
    """One of so many lands besides `last` that make up the colours, or `NONE`.

    A source that matches one more symbol is never a wrong pick, so one pass finds them.
    """
    first = state.NONE
    for place in few(game.land_count):
        if place != last and _is_reliable(game, place):
            sets = _held(game, place).sets
            if count and helps(sets, worst(lacking)[0]):
                first, lacking, count = place, less(lacking, one(sets)), count - 1
            elif first == state.NONE:
                first = place
    return state.NONE if above_zero(lacking) else first


@inlined
def _held(game: Game, place: int) -> Source:
    return game.sources[game.cards[game.lands[place]].modes[0]]


@inlined
def _is_reliable(game: Game, place: int) -> bool:
    card = game.cards[game.lands[place]]
    return card.makes_mana and not card.bounces
