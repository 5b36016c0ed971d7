"""A hand played out for all its spells, to see what its lands cost and what it gets to cast.

Each turn the player picks the land that lets the most mana be spent, and of equals one that enters
tapped. Ramp goes first, then the most expensive spells. Life is paid only where a spell needs it.
"""

import numpy as np
from numpy.typing import NDArray

from deckopt.sim.jit.routines import count_bits, inlined, routine
from deckopt.sim.real.game_log import Event, note
from deckopt.sim.real.matching import Tally, above_zero, add, larger, less, one, short
from deckopt.sim.real.on_curve import moves, state
from deckopt.sim.real.on_curve.board import NO_EXTRA, Bill, is_met, pays
from deckopt.sim.real.on_curve.catches import end_turn
from deckopt.sim.real.on_curve.library import drop_other_uses, hold_uses, remove_spell
from deckopt.sim.real.on_curve.state import Card, Game, Source

SCREW_TURN = 3  # A player is screwed with less mana than this on this turn,
FLOOD_TURN, FLOOD_LANDS = 7, 8  # and flooded with so many lands by this one.
_FEWEST_LANDS_WANTED = 3
_MOST_SPARE = 3  # Mana that a turn finds some use for, besides its spells.
_ANY_SPELL = -1  # As its types.


@routine
def play_out(game: Game, facts: NDArray[np.float64]) -> float:
    """Add this game's facts, for as many turns as they have room for. Returns its prices."""
    game.is_played_out, game.seeks_pieces = True, False
    moves.begin_line(game, _opening_need(game), 0, _FEWEST_LANDS_WANTED)
    for kind in range(game.kinds, game.kinds + game.commanders):
        hold_uses(game, kind)
    life = delays = 0
    turns = len(facts) - state.WORTH_CAST
    for turn in range(1, turns + 1):
        worth, is_delayed = _play_turn(game)
        facts[state.WORTH_CAST + turn - 1] += worth
        if turn <= state.EARLY_GAME:
            life, delays = game.life, delays + is_delayed
        facts[state.SCREWED] += turn == SCREW_TURN and game.all_mana < SCREW_TURN
        has_flooded = game.lands_in_play + game.land_count >= FLOOD_LANDS
        facts[state.FLOODED] += turn == FLOOD_TURN and has_flooded
        if turn < turns:
            moves.start_turn(game)
    facts[state.LIFE] += life
    facts[state.LIFE_SQUARED] += life * life
    facts[state.DELAYS] += delays
    facts[state.MULLIGANED] += game.mulligans > 0
    game.is_played_out = False
    return game.life_price * life + game.tapped_price * delays


@inlined
def _opening_need(game: Game) -> Tally:
    need = one(0)
    for place in range(game.kept_spells):
        cost = game.cards[game.opening_spells[place]].cost
        need = need if cost == state.NONE else larger(need, game.costs[cost].need)
    return need


@inlined
def _need(game: Game) -> Tally:
    """The colours that would cast any one spell of the hand. It also sets the lands wanted."""
    need, most = one(0), _FEWEST_LANDS_WANTED
    for place in range(game.spell_count):
        cost = game.costs[game.cards[game.spells[place]].cost]
        need, most = larger(need, cost.need), max(most, cost.total)
    game.lands_wanted = min(most, max(game.turn + 1, _FEWEST_LANDS_WANTED))
    return need


@inlined
def _play_turn(game: Game) -> tuple[float, bool]:
    """Returns the worth of what was cast, and whether a tapped land held it back."""
    worth, is_delayed, bill = 0.0, False, (one(0), 0, _ANY_SPELL)
    need = _need(game)
    while True:
        if game.land_count and not game.has_dropped:
            is_delayed = _play_land(game, need, bill)
        place = _next_spell(game, bill)
        if place < 0:
            break
        kind = game.spells[place]
        card, cost = game.cards[kind], game.costs[game.cards[kind].cost]
        worth += card.worth
        if card.help:
            moves.resolve(game, place, need, _ANY_SPELL)
            need = _need(game)
        else:
            note(game.log, Event.CAST, kind)
            remove_spell(game, place)
            drop_other_uses(game, kind, False)
            bill = add(bill[0], cost.due), bill[1] + cost.total, bill[2] & card.types
    worth += game.spare_worth * min(max(game.mana - bill[1], 0), _MOST_SPARE)
    end_turn(game, bill)
    return worth, is_delayed


@routine
def _next_spell(game: Game, bill: Bill) -> int:
    """The hand is in order of cost, so the first of a rank is the most expensive."""
    burst = 0
    for place in range(game.spell_count):
        card = game.cards[game.spells[place]]
        burst += (card.gain - game.costs[card.cost].total) * card.is_ritual
    choice, best, has_use_for_burst = -1, -1, False
    for place in range(game.spell_count):
        card = game.cards[game.spells[place]]
        cost = game.costs[card.cost]
        total = bill[1] + cost.total
        if game.turn < card.first_turn or not _is_wanted(game, card, place):
            continue
        has_use_for_burst |= game.mana < total <= game.mana + burst and not card.is_ritual
        rank = 2 if card.help >= state.GIVES_MANA else 0 if card.origin != game.spells[place] else 1
        if rank > best and total <= game.mana and (has_use_for_burst or not card.is_ritual):
            more = add(bill[0], cost.due), total, bill[2] & card.types
            if pays(game, more, (NO_EXTRA, False)):
                choice, best = place, rank
    return choice


@inlined
def _is_wanted(game: Game, card: Card, place: int) -> bool:
    """A card that could be cast is given up for its other use only while lands are short."""
    is_given_up = card.origin != game.spells[place] and not (card.is_pending or card.is_ritual)
    if not is_given_up or game.cards[card.origin].cost == state.NONE:
        return True
    return game.lands_in_play + game.land_count < game.lands_wanted


@routine
def _play_land(game: Game, need: Tally, bill: Bill) -> bool:
    """Returns whether it entered tapped, and more could have been cast had it not."""
    lacking = above_zero(less(need, game.supply))
    without = _spendable(game, bill, game.ready, game.mana, game.cards[state.BLANK])
    choice, choice_mode, best, is_delayed = -1, 0, -1, False
    for place in range(game.land_count):
        card = game.cards[game.lands[place]]
        is_spare = card.cost == state.NONE or game.lands_in_play < game.lands_wanted
        for mode in range(card.mode_count if is_spare and moves.is_playable(game, card) else 0):
            source = game.sources[card.modes[mode]]
            if not source.amount and mode + 1 < card.mode_count:
                continue  # A fetch land is not left uncracked while it can find something.
            ready = add(game.ready, one(_sets_now(game, source)))
            with_it = _spendable(game, bill, ready, game.mana + source.amount, card)
            is_ready = moves.is_ready(game, card, mode)
            is_free_to_wait = with_it == without and (not is_ready or source.entering_life > 0)
            merit = (
                (with_it if is_ready else without) << 16
                | (card.cost == state.NONE and not source.is_fleeting) << 15
                | (source.best_sets & lacking != 0) << 14
                | is_free_to_wait << 13
                | (is_ready and not is_met(game, source.untapped, source.kind, 2)) << 12
                | (is_free_to_wait or not source.entering_life) << 11
                | count_bits(source.best_sets & lacking) << 4
                | (not source.life) << 3
                | count_bits(source.colours)
            )
            if merit > best and moves.is_open(game, card, mode):
                choice, choice_mode, best = place, mode, merit
                is_delayed = with_it > without and not is_ready
        if choice < 0 and is_spare and moves.is_playable(game, card):
            choice, choice_mode = place, 0
    if choice >= 0:
        moves.play_land(game, choice, choice_mode, _ANY_SPELL)
    return is_delayed


@inlined
def _sets_now(game: Game, source: Source) -> int:
    has_better = source.works_when_new or is_met(game, source.needs, source.kind, 0)
    return source.best_sets if has_better else source.sets


@inlined
def _spendable(game: Game, bill: Bill, ready: Tally, mana: int, land: Card) -> int:
    """About the mana that the hand could use with that land, were the others simple."""
    due, total = bill[0], bill[1]
    for place in range(game.spell_count):
        card = game.cards[game.spells[place]]
        cost = game.costs[card.cost]
        is_in_reach = total + cost.total <= mana and card.first_turn <= game.turn
        if land.narrow_gain and land.only_for & ~card.types:
            is_in_reach &= total + cost.total <= mana - land.narrow_gain
        if is_in_reach and not card.is_ritual and short(add(due, cost.due), ready) == 0:
            due, total = add(due, cost.due), total + cost.total
    return total
