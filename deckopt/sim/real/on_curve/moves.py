"""Playing a land, searching the library, and casting a spell that helps the mana.

A card has modes: the sources that it can become, or find. The player picks one knowing the hand,
the battlefield and what is left in the library, but not in what order.
"""

from deckopt.sim.jit.routines import count_bits, inlined, routine
from deckopt.sim.jit.translation import few
from deckopt.sim.real.game_log import Event, note
from deckopt.sim.real.matching import Tally, above_zero, colours_alone, helps, less, one, worst
from deckopt.sim.real.on_curve import state
from deckopt.sim.real.on_curve.board import (
    clear,
    enter,
    gain_for,
    is_met,
    planned,
    record_payment,
    source_at,
    untap,
)
from deckopt.sim.real.on_curve.library import (
    draw,
    drop_other_uses,
    hold,
    hold_spell,
    hold_uses,
    next_in_library,
    remove_land,
    remove_spell,
    slot_in_library,
    take_at,
    take_up_lands,
)
from deckopt.sim.real.on_curve.state import Card, Game, Source

# Sets of colours: those that lack most now, those that would with the hand's fixed lands in play,
# and all that would then be short. Last, the types that lands want and that are not in play.
Outlook = tuple[int, int, int, int]
_WANTED_LAND, _WANTED_PIECE = 3, 100  # As wishes.
_TIE_BITS = 7  # Room for a count of sets.


@routine
def begin_line(game: Game, need: Tally, sought_types: int, lands_wanted: int) -> None:
    game.sought_types, game.lands_wanted = sought_types, lands_wanted
    game.turn = game.drops = game.life = game.owed_draws = game.stocked_until = 0
    game.is_hurried = game.minds_pace = False
    take_up_lands(game, need)
    for place in range(game.land_count if game.has_boosts or game.is_played_out else 0):
        hold_uses(game, game.lands[place])
    for place in range(game.kept_spells if game.has_boosts or game.is_played_out else 0):
        hold_uses(game, game.opening_spells[place])
    clear(game)
    start_turn(game)


@inlined
def start_turn(game: Game) -> None:
    game.turn += 1
    untap(game)
    note(game.log, Event.TURN, game.turn)
    for _ in range(game.owed_draws + (game.turn > 1 or game.draws_first)):
        draw(game)
    game.owed_draws = 0


@inlined
def is_playable(game: Game, card: Card) -> bool:
    """A bounce land with no other land would only return itself."""
    return not card.bounces or game.lands_in_play > 0


@inlined
def is_open(game: Game, card: Card, mode: int) -> bool:
    return mode < card.own_modes or slot_in_library(game, game.sources[card.modes[mode]].kind) >= 0


@inlined
def is_ready(game: Game, card: Card, mode: int) -> bool:
    """Whether that mode gives mana this turn."""
    source = game.sources[card.modes[mode]]
    if mode >= card.own_modes and not is_met(game, card.finds_untapped, source.kind, 0):
        return False
    return is_met(game, source.untapped, source.kind, 0)


@inlined
def outlook(game: Game, need: Tally, types: int, playing: int) -> Outlook:
    """What `need` lacks, apart from the land at place `playing` in the hand."""
    now = later = less(need, game.supply)
    wanted_types, types_at_hand = game.wanted_types | game.piece_types, game.types
    for place in range(game.land_count):
        if place != playing:
            card = game.cards[game.lands[place]]
            later = less(later, one(planned(card, types) if card.mode_count == 1 else 0))
            wanted_types |= card.wanted_types
            types_at_hand |= card.types * card.assembles
    return worst(now)[0], worst(later)[0], above_zero(later), wanted_types & ~types_at_hand


@inlined
def appeal(game: Game, source: Source, types: int, view: Outlook) -> int:
    """How much a source does for the colours and the mana that are lacking.

    Like every merit here, it lists reasons from the weightiest down, each in bits of its own.
    """
    worst_now, worst_later, short_later, wanted_types = view
    sets = planned(source, types)
    amount = source.sure_amount if source.only_for & ~types else source.amount
    is_missing_piece = source.types & wanted_types & game.piece_types != 0
    brings_mana = is_missing_piece or (source.adds_mana and amount > 1)
    return (
        count_bits(source.types & game.sought_types & ~game.types) << 22
        | (is_missing_piece and game.seeks_pieces) << 21
        | helps(sets, worst_later) << 20
        | brings_mana << 19  # Before a colour that the hand already has.
        | helps(sets, worst_now) << 18
        | count_bits(sets & short_later) << 11
        | game.rarity[colours_alone(sets & short_later)] << 3
        | (source.types & wanted_types != 0) << 2
        | min(amount, 3)
    )


@routine
def best_mode(game: Game, card: Card, modes: tuple[int, int], view: Outlook, types: int) -> int:
    """The open mode that appeals most, or -1. Mana for a spell in hand breaks a tie."""
    wanted = 0
    for place in few(game.spell_count):
        wanted |= game.cards[game.spells[place]].needed_sets
    choice, best = -1, -1
    for mode in few(modes[0], modes[1]):
        source = game.sources[card.modes[mode]]
        merit = appeal(game, source, types, view) << _TIE_BITS
        if merit >> _TIE_BITS >= best >> _TIE_BITS:
            if game.spell_count and is_ready(game, card, mode):
                merit |= 1 + count_bits(source.sets & wanted)
            if merit > best and is_open(game, card, mode):
                choice, best = mode, merit
    return choice


@inlined
def put_in_play(game: Game, card: Card, mode: int, types: int) -> None:
    source = game.sources[card.modes[mode]]
    ready = is_ready(game, card, mode)
    if mode >= card.own_modes:
        _search_out(game, source.kind)
        game.life += card.search_life
    if source.bounces:
        game.returning = _land_to_return(game)
    enter(game, card.modes[mode], ready, types)


@inlined
def _search_out(game: Game, kind: int) -> None:
    game.gone[slot_in_library(game, kind)] = game.line
    note(game.log, Event.FIND, kind)


@routine
def _land_to_return(game: Game) -> int:
    """The land that is least trouble to play again: the new one itself, if it is alone."""
    choice, least = game.permanents, 99
    for place in range(game.permanents):
        source = source_at(game, place)
        is_tapped = source.untapped.test == state.NEVER
        trouble = 4 * source.bounces + 2 * is_tapped + (not source.is_simple)
        if source.is_land and trouble < least:
            choice, least = place, trouble
    return choice


@inlined
def play_land(game: Game, place: int, mode: int, types: int) -> None:
    kind = game.lands[place]
    note(game.log, Event.PLAY, kind)
    remove_land(game, place)
    if game.spell_count:
        drop_other_uses(game, kind, True)
    put_in_play(game, game.cards[kind], mode, types)
    game.has_dropped = True


@routine
def resolve(game: Game, place: int, need: Tally, types: int) -> None:
    """Pay for the helper at that place in the hand, and take its mana, lands or cards."""
    kind = game.spells[place]
    card = game.cards[kind]
    remove_spell(game, place)
    if not card.is_pending:
        drop_other_uses(game, kind, False)
    note(game.log, Event.CAST if card.origin == kind else Event.USE, card.origin)
    record_payment(game, card)
    if card.own_modes == 1:
        put_in_play(game, card, 0, types)
    for step in range(-1 if card.own_modes > 1 else 0, card.finds_play + card.finds_hand):
        modes = (0, card.own_modes) if step < 0 else (card.own_modes, card.mode_count)
        mode = best_mode(game, card, modes, outlook(game, need, types, -1), types)
        if mode >= 0 and step < card.finds_play:
            put_in_play(game, card, mode, types)
        elif mode >= 0:
            _search_out(game, game.sources[card.modes[mode]].kind)
            hold(game, game.sources[card.modes[mode]].kind)
    if card.scries or card.digs:
        _select(game, card, need, types)
    for _ in range(card.draws):
        draw(game)
    game.owed_draws += card.draws_later
    if card.then != state.NONE:
        hold_spell(game, card.then)
    if card.land_drops:
        _play_extra_land(game, need, types)


@routine
def _select(game: Game, card: Card, need: Tally, types: int) -> None:
    """Scry, or look at some cards and take the best."""
    end, view = game.next_card, outlook(game, need, types, -1)
    has_enough = game.lands_in_play + game.land_count + card.takes >= game.lands_wanted
    game.is_hurried |= has_enough and card.scries > 0
    for _ in range(card.scries + card.digs):
        end = min(next_in_library(game, end) + 1, game.shuffle.size)
    for _ in range(card.takes):
        choice, best = -1, -1
        for depth in range(game.next_card, end):
            slot = game.shuffle.order[depth]
            seen = game.cards[game.shuffle.kind_at[slot]]
            if game.gone[slot] < game.line and seen.types & card.takes_types:
                merit = _wish_for(game, seen, view, types)
                choice, best = depth if merit > best else choice, max(merit, best)
        game.is_hurried |= has_enough and best <= _WANTED_LAND
        if choice >= 0:
            hold(game, take_at(game, choice, Event.TAKE))
    for depth in range(game.next_card, game.next_card if card.leaves_rest else end):
        slot = game.shuffle.order[depth]
        seen = game.cards[game.shuffle.kind_at[slot]]
        if game.gone[slot] < game.line and not (card.scries and _stays(game, seen, view, types)):
            take_at(game, depth, Event.BOTTOM)


@inlined
def _stays(game: Game, card: Card, view: Outlook, types: int) -> bool:
    """Whether a card that is scried stays on top."""
    wish = _wish_for(game, card, view, types)
    lacks_lands = game.lands_in_play + game.land_count < game.lands_wanted or view[2] != 0
    return wish >= _WANTED_LAND or (wish > 0 and not lacks_lands)


@inlined
def _wish_for(game: Game, card: Card, view: Outlook, types: int) -> int:
    """A missing piece, a search for one, a land that is needed, a helper, then any other spell."""
    if not card.is_land:
        is_helper = card.helper != state.NONE and not game.is_played_out
        if is_helper and game.seeks_pieces and _finds_piece(game, card, view[3] & game.piece_types):
            return _WANTED_PIECE - 1
        return 1 + is_helper
    colours = count_bits(planned(card, types) & view[2])
    completes = card.assembles and card.types & view[3] != 0
    has_too_few = game.lands_in_play + game.land_count < game.lands_wanted
    is_needed = colours or completes or (has_too_few and gain_for(card, types) > 0)
    return (_WANTED_PIECE if completes else _WANTED_LAND) + colours if is_needed else 0


@inlined
def _finds_piece(game: Game, card: Card, missing: int) -> bool:
    """Like Expedition Map, with two lands to pay for it and turns enough to complete the set."""
    use = game.cards[card.helper]
    search = use if use.then == state.NONE else game.cards[use.then]
    if not search.source_types & missing or game.lands_in_play + game.land_count < 2:
        return False
    is_in_time = game.turn + count_bits(missing) <= game.lands_wanted
    game.is_hurried |= not is_in_time
    return is_in_time


@routine
def _play_extra_land(game: Game, need: Tally, types: int) -> None:
    """One that enters tapped, if there is one, since this turn's mana is mostly spent."""
    choice = -1
    for place in range(game.land_count):
        card = game.cards[game.lands[place]]
        if is_playable(game, card) and (choice < 0 or card.untapped_sets == 0):
            choice = place
    if choice >= 0:
        card, had_dropped = game.cards[game.lands[choice]], game.has_dropped
        view = outlook(game, need, types, choice)
        play_land(game, choice, best_mode(game, card, (0, card.mode_count), view, types), types)
        game.has_dropped, game.drops = had_dropped, game.drops + 1
