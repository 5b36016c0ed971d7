"""Which land to play for a target, and as what.

Where the nearness of its turn sways a choice, the line `is_hurried`, and serves no later target.
"""

from deckopt.sim.jit.routines import count_bits, inlined, routine
from deckopt.sim.real.matching import Tally, above_zero, add, helps, less, one, short, worst
from deckopt.sim.real.on_curve import moves, state
from deckopt.sim.real.on_curve.board import (
    gain_for,
    is_met,
    may_change,
    planned,
)
from deckopt.sim.real.on_curve.moves import Outlook
from deckopt.sim.real.on_curve.state import Card, Game

_HASTE = 16  # The bit of a land's merit for a colour that cannot be left to the last land.


@routine
def drop_land(game: Game, need: Tally, types: int, ahead: int) -> None:
    """Play a land, with `ahead` more to come before the spell is due."""
    place = game.land_count - 1
    if place > 0:
        place = _choose_land(game, need, types, ahead)
    if place < 0 or not moves.is_playable(game, game.cards[game.lands[place]]):
        return
    card, mode = game.cards[game.lands[place]], 0
    if card.mode_count > 1:
        view = moves.outlook(game, need, types, place)
        if game.spell_count:
            view = _with_a_helper(game, view, card, need, ahead)
        mode = moves.best_mode(game, card, (0, card.mode_count), view, types)
    moves.play_land(game, place, mode, types)


@inlined
def _with_a_helper(game: Game, view: Outlook, land: Card, need: Tally, ahead: int) -> Outlook:
    """A hand that is short of lands also wants the colour of a helper, which may find more.

    For its only land that comes first, unless the spell's own colours cannot wait. Of the first two
    sets in an outlook, `appeal` puts the second first.
    """
    for_helper = _lacking_for_a_helper(game, land)
    if not for_helper:
        return view
    _, for_spell, short_later, wanted_types = view
    if game.land_count == 1 and worst(less(need, game.supply))[1] < ahead:
        return for_spell, for_helper, short_later, wanted_types
    game.is_hurried = True
    return (for_helper, for_spell, short_later, wanted_types) if game.land_count <= ahead else view


@inlined
def _lacking_for_a_helper(game: Game, land: Card) -> int:
    """The sets that this land has to be in, for the cheapest helper that lacks only that; or 0."""
    supply = game.supply
    for place in range(game.land_count):
        card = game.cards[game.lands[place]]
        supply = add(supply, one(card.sets if card.mode_count == 1 else 0))
    for place in range(game.spell_count - 1, -1, -1):
        helper = game.cards[game.spells[place]]
        cost = game.costs[helper.cost]
        sets, unmatched = worst(less(cost.need, supply))
        has_mana = cost.total <= game.all_mana + game.land_count and not helper.is_ritual
        if has_mana and unmatched == 1 and helps(land.sets, sets):
            return sets
    return 0


@inlined
def _choose_land(game: Game, need: Tally, types: int, ahead: int) -> int:
    """Save a land that will enter untapped for the last turn, and fix the colours with the rest."""
    lacking = less(need, game.supply)
    worst_sets, unmatched = worst(lacking)
    saved = _land_to_save(game, worst_sets, types, ahead)
    if ahead == 0 and saved >= 0:
        return saved
    wanted_types, short_now = game.wanted_types, above_zero(lacking)
    if saved >= 0:
        card = game.cards[game.lands[saved]]
        lacking = less(lacking, one(planned(card, types) & card.untapped_sets))
        wanted_types |= card.wanted_types
    worst_later, unmatched_later = worst(lacking)
    urgent_help = state.GIVES_CARDS if game.seeks_pieces else state.GIVES_MANA
    choice, best = -1, -1
    for place in range(game.land_count):
        card = game.cards[game.lands[place]]
        sets, gain = planned(card, types), gain_for(card, types)
        helper = _helper_within_reach(game, place) if game.spell_count else state.BLANK
        leads_to, is_sought = game.cards[helper].help, _is_sought(game, card)
        is_urgent = leads_to >= urgent_help and (place != saved or card.mode_count == 1)
        is_wanted = card.source_types & wanted_types & ~game.types != 0
        # No piece or helper is worth the untapped land of the last turn.
        if place == saved and (is_sought or is_urgent):
            must_help = worst_later if unmatched_later >= ahead else 0
            if _must_stay(game, (saved, helper), must_help, types, ahead):
                is_sought = is_urgent = False
        elif is_sought and saved >= 0 and _waits_for_a_type(game, saved) and _takes_care(game):
            is_sought = is_wanted = False
        merit = (
            (unmatched <= ahead or helps(sets, worst_sets)) << 19  # No colour can wait.
            | (not (card.is_fleeting and _leaves_too_soon(game, card, ahead))) << 18
            | (gain > 0) << 17  # A land without mana can wait for a turn that has no other.
            | (unmatched_later >= ahead and helps(sets, worst_later) and place != saved) << _HASTE
            | is_sought << 15
            | is_urgent << 14
            | (place != saved) << 13
            | helps(sets, worst_later) << 12
            | (gain > 1) << 11
            | is_wanted << 10
            | (leads_to == state.GIVES_CARDS) << 9
            | (card.mode_count == 1) << 8  # A choice is better made later.
            | (card.untapped_sets == 0) << 7
            | count_bits(sets & short_now)
        )
        if merit > best and moves.is_playable(game, card):
            choice, best = place, merit
    game.is_hurried |= unmatched > ahead or best >> _HASTE & 1 == 1
    return choice


@routine
def _must_stay(game: Game, play: tuple[int, int], sets: int, types: int, ahead: int) -> bool:
    """Whether a spell that is on pace needs the saved land for its last turn.

    `play` is its place, and the helper that it would cast now. That helper or another land may
    stand in for it, with mana that is ready in time and is in these `sets`.
    """
    saved, helper = play[0], game.cards[play[1]]
    for place in range(game.land_count):
        card = game.cards[game.lands[place]]
        is_sure = card.untapped.test <= state.LANDS and not (card.is_fleeting or card.bounces)
        if place != saved and is_sure and helps(card.sets & card.untapped_sets, sets):
            game.is_hurried |= may_change(game, card.untapped, ahead)
            if gain_for(card, types) > 0 and is_met(game, card.untapped, game.lands[place], ahead):
                return False
    if helper.own_modes and not helper.is_fleeting:
        is_ramp = game.sources[helper.modes[0]].sure_amount > 0
    else:
        is_ramp = helper.finds_play > 0
    if is_ramp and helps(helper.sets, sets):
        return False
    game.is_hurried |= game.is_on_pace
    return _takes_care(game)


@inlined
def _waits_for_a_type(game: Game, place: int) -> bool:
    """Whether a land, like Glacial Fortress, enters untapped only if another is played first."""
    untapped = game.cards[game.lands[place]].untapped
    return untapped.test == state.COUNT and not is_met(game, untapped, game.lands[place], 0)


@inlined
def _takes_care(game: Game) -> bool:
    """Only a spell that needs extra mana risks its last land."""
    game.minds_pace = True
    return game.is_on_pace


@inlined
def _is_sought(game: Game, card: Card) -> bool:
    """A missing Urza land, or a type that the spell counts."""
    is_missing = card.assembles and card.types & ~game.types != 0
    return is_missing or card.source_types & game.sought_types != 0


@inlined
def _leaves_too_soon(game: Game, card: Card, ahead: int) -> bool:
    source = game.sources[card.modes[0]]
    is_too_soon = 0 < source.turns <= ahead or (source.until_land and ahead > 1)
    game.is_hurried |= not is_too_soon and (source.turns > 0 or source.until_land)
    return is_too_soon


@inlined
def _land_to_save(game: Game, worst_sets: int, types: int, ahead: int) -> int:
    choice, best = -1, -1
    for place in range(game.land_count):
        kind = game.lands[place]
        card = game.cards[kind]
        merit = 4 * helps(planned(card, types) & card.untapped_sets, worst_sets)
        merit += 2 * (card.untapped.test <= state.LANDS) + (card.mode_count > 1)
        # A land of two mana goes early, to leave the last turn free for another that is drawn.
        gain = gain_for(card, types)
        merit += 8 * ((gain > 1) == (ahead == 0))
        if merit > best and gain > 0:
            game.is_hurried |= may_change(game, card.untapped, ahead)
            if is_met(game, card.untapped, kind, ahead):
                choice, best = place, merit
    return choice


@inlined
def _helper_within_reach(game: Game, place: int) -> int:
    """The best helper that this land seems to make castable now, and that is not without it.

    With none it is `BLANK`.
    """
    land = game.cards[game.lands[place]]
    choice, best = state.BLANK, state.NO_HELP
    if is_met(game, land.untapped, game.lands[place], 0):
        for held in range(game.spell_count):
            card = game.cards[game.spells[held]]
            due, total = game.costs[card.cost].due, game.costs[card.cost].total
            mana = game.mana + gain_for(land, card.types)
            if card.help <= best or card.is_ritual or total > mana:
                continue
            lacking = less(due, game.ready)
            is_new = total > game.mana or above_zero(lacking) != 0
            if is_new and short(lacking, one(planned(land, card.types) & land.untapped_sets)) == 0:
                choice, best = game.spells[held], card.help
    return choice
