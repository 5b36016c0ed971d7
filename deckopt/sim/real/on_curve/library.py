"""The mulligans, the hand and the library of a line of play."""

import numpy as np
from numpy.typing import NDArray

from deckopt.sim.jit.routines import count_bits, inlined, routine
from deckopt.sim.jit.translation import few
from deckopt.sim.mulligans import HAND
from deckopt.sim.real import matching
from deckopt.sim.real.game_log import Event, note
from deckopt.sim.real.matching import Tally, above_zero, add, less, one, short
from deckopt.sim.real.on_curve import state
from deckopt.sim.real.on_curve.state import Game
from deckopt.sim.real.shuffle import copy_left, lay_out, next_left, reshuffle, restart, settle

_MOST_LINES = state.COSTS + 1  # Of one game: one for each target, and one to play it out.


@routine
def study_list(game: Game, deck: NDArray[np.int64]) -> None:
    """What a player knows from the list: what each card can give."""
    lay_out(game.shuffle, deck)
    for slot in range(game.shuffle.size):
        game.gone[slot] = 0
    for kind in range(game.rows):
        card = game.cards[kind]
        card.source_types = card.sets = card.best_sets = card.untapped_sets = 0
        for mode in range(card.mode_count):
            source = game.sources[card.modes[mode]]
            if mode < card.own_modes or deck[source.kind]:
                card.source_types |= source.types
                card.sets |= source.sets
                card.best_sets |= source.best_sets
                is_slow = mode >= card.own_modes and card.finds_untapped.test == state.NEVER
                if source.untapped.test != state.NEVER and not is_slow:
                    card.untapped_sets |= source.best_sets
    present = wanted = 0
    for kind in range(game.kinds):
        if deck[kind] and game.cards[kind].assembles:
            present |= game.cards[kind].types
            wanted |= game.cards[kind].wanted_types
    game.piece_types = 0 if wanted & ~present else wanted
    for colour in range(matching.COLOURS):
        without = game.shuffle.size
        for kind in range(game.kinds):
            without -= deck[kind] * matching.has_colour(game.cards[kind].best_sets, colour)
        for others in range(1 << colour):
            game.rarity[1 << colour | others] = max(game.rarity[others], without)


@routine
def deal(game: Game, seed: int, number: int) -> None:
    """Shuffle and mulligan, until there is a hand to `keep`."""
    game.draws_first = game.first_draws[restart(game.shuffle, seed, number)]
    game.log.length = game.mulligans = 0
    while True:
        drawn, least_lands, most_lands, kept, spells_kept = game.attempts[game.mulligans]
        reshuffle(game.shuffle, drawn)
        settle(game.shuffle, drawn)
        lands = 0
        for depth in range(drawn):
            lands += game.cards[game.shuffle.kind_at[game.shuffle.order[depth]]].is_land
        if least_lands <= lands <= most_lands:
            break
        if lands < least_lands and game.has_boosts and _as_good_as(game, drawn) >= least_lands:
            break
        note(game.log, Event.MULLIGAN, lands)
        game.mulligans += 1
    game.dealt, game.kept_lands = drawn, lands
    game.spells_to_bottom = min(drawn - kept, max(0, drawn - lands - spells_kept))
    game.lands_to_bottom = drawn - kept - game.spells_to_bottom
    game.hands[game.mulligans * (HAND + 1) + lands] += 1
    for bottomed in range(game.spells_to_bottom):
        _set_spell_aside(game, drawn - bottomed)


@routine
def _set_spell_aside(game: Game, count: int) -> None:
    """Move the most expensive spell among the top so many cards to the end of them."""
    order, choice, least = game.shuffle.order, 0, state.BLANK
    for depth in range(count):
        card = game.cards[game.shuffle.kind_at[order[depth]]]
        rank = state.BLANK if card.is_land else card.rank
        choice, least = depth if rank < least else choice, min(rank, least)
    for depth in range(choice, count - 1):
        order[depth], order[depth + 1] = order[depth + 1], order[depth]


@routine
def _as_good_as(game: Game, drawn: int) -> int:
    """The lands that a hand is worth, with the cheap mana and card flow that they can pay for."""
    supply, lands, halves = one(0), 0, 0
    for depth in range(drawn):
        card = game.cards[game.shuffle.kind_at[game.shuffle.order[depth]]]
        if card.is_land:
            supply, lands = add(supply, one(card.best_sets)), lands + 1
    for depth in range(drawn):
        card = game.cards[game.shuffle.kind_at[game.shuffle.order[depth]]]
        if card.helper != state.NONE and not card.is_land:
            helper = game.cards[card.helper]
            cost = game.costs[helper.cost]
            if helper.halves and cost.total <= lands and short(cost.due, supply) == 0:
                halves += helper.halves
    return lands + halves // 2


@routine
def keep(game: Game) -> None:
    """Which lands go to the bottom is left to each line of play."""
    lands = spells = 0
    game.line += _MOST_LINES  # Past the last game's, so that its hand is back in the library.
    for depth in range(game.dealt):
        slot = game.shuffle.order[depth]
        kind = game.shuffle.kind_at[slot]
        game.gone[slot] = game.line + _MOST_LINES
        game.opening_lands[lands] = game.opening_spells[spells] = kind
        lands += game.cards[kind].is_land
        spells += 1 - game.cards[kind].is_land
        note(game.log, Event.KEEP, kind)
    game.kept_spells = spells - game.spells_to_bottom
    for place in range(spells - 1, game.kept_spells - 1, -1):
        note(game.log, Event.BOTTOM, game.opening_spells[place])


@inlined
def take_up_lands(game: Game, need: Tally) -> None:
    """Start a line of play with the kept lands, less those that do least for `need`."""
    game.line += 1
    game.next_card = game.dealt
    game.land_count, game.spell_count = game.kept_lands, 0
    for place in range(HAND):
        game.lands[place] = game.opening_lands[place]
    for _ in range(game.lands_to_bottom):
        _bottom_land(game, need)


@routine
def _bottom_land(game: Game, need: Tally) -> None:
    supply, sure_supply, types, spare_types = one(0), one(0), 0, 0
    for place in range(game.land_count):
        card = game.cards[game.lands[place]]
        supply, sure_supply = add(supply, one(card.best_sets)), add(sure_supply, one(card.sets))
        types, spare_types = types | card.types, spare_types | types & card.types
    choice, least = 0, 2**62
    for place in range(game.land_count):
        card = game.cards[game.lands[place]]
        # Being the only copy of a piece, the sets that would be short without it, at best and with
        # no condition met, those that it helps, then being untapped.
        worth = int(game.seeks_pieces and card.types & game.piece_types & ~spare_types != 0)
        worth = 128 * worth + count_bits(short(need, less(supply, one(card.best_sets))))
        worth = 128 * worth + count_bits(short(need, less(sure_supply, one(card.sets))))
        worth = 128 * worth + count_bits(above_zero(need) & card.best_sets)
        worth = 2 * worth + (card.untapped.test != state.NEVER)
        if worth < least:
            choice, least = place, worth
    note(game.log, Event.BOTTOM, game.lands[choice])
    remove_land(game, choice)


@inlined
def remove_land(game: Game, place: int) -> None:
    game.land_count -= 1
    game.lands[place] = game.lands[game.land_count]


@inlined
def remove_spell(game: Game, place: int) -> None:
    game.spell_count -= 1
    for later in few(place, game.spell_count):
        game.spells[later] = game.spells[later + 1]


@routine
def hold_spell(game: Game, kind: int) -> None:
    place = game.spell_count
    while place and game.cards[game.spells[place - 1]].rank > game.cards[kind].rank:
        game.spells[place] = game.spells[place - 1]
        place -= 1
    game.spells[place] = kind
    game.spell_count += 1


@inlined
def hold_uses(game: Game, kind: int) -> None:
    """A card is held once for each use. A line for a target has no use for a plain spell."""
    card = game.cards[kind]
    if card.helper != state.NONE:
        hold_spell(game, card.helper)
    if game.is_played_out and card.cost != state.NONE and card.helper != kind:
        hold_spell(game, kind)


@inlined
def hold(game: Game, kind: int) -> None:
    game.lands[game.land_count] = kind
    game.land_count += game.cards[kind].is_land
    hold_uses(game, kind)


@routine
def drop_other_uses(game: Game, used: int, as_land: bool) -> None:
    """A card has left the hand by one of its uses."""
    kind = game.cards[used].origin
    card = game.cards[kind]
    if card.is_land and not as_land:
        for place in range(game.land_count):
            if game.lands[place] == kind:
                remove_land(game, place)
                break
    if card.helper != state.NONE and (as_land or used != card.helper):
        _drop_spell(game, card.helper)
    if game.is_played_out and card.helper != kind and (as_land or used != kind):
        _drop_spell(game, kind)


@routine
def _drop_spell(game: Game, kind: int) -> None:
    for place in range(game.spell_count):
        if game.spells[place] == kind:
            remove_spell(game, place)
            return


@inlined
def next_in_library(game: Game, depth: int) -> int:
    return next_left(game.shuffle, game.gone, game.line, depth)


@inlined
def take_at(game: Game, depth: int, event: int) -> int:
    slot = game.shuffle.order[depth]
    game.gone[slot] = game.line
    note(game.log, event, game.shuffle.kind_at[slot])
    return game.shuffle.kind_at[slot]


@inlined
def draw(game: Game) -> None:
    game.next_card = next_in_library(game, game.next_card)
    if game.next_card < game.shuffle.size:
        hold(game, take_at(game, game.next_card, Event.DRAW))


@inlined
def slot_in_library(game: Game, kind: int) -> int:
    return copy_left(game.shuffle, game.gone, game.line, kind)
