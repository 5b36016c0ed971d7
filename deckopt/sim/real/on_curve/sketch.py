"""A rough game, played once for many targets, to guess which of them will be castable.

It counts where a line of play chooses and pays, and so takes a small part of the time. `cells`
sorts games by what it finds. A poor guess costs time, and nothing else.
"""

from typing import Annotated

from deckopt.sim.jit.routines import count_bits, inlined, lowest_bit, routine
from deckopt.sim.jit.structs import Array, struct
from deckopt.sim.real.matching import COLOURS, GENERIC
from deckopt.sim.real.on_curve.shortcuts import with_source
from deckopt.sim.real.on_curve.state import Game
from deckopt.sim.real.shuffle import ROOM, slot_at

BITS = 62  # A word has one for each helper, or for each card at the top of the library.
MOST_MANA = 15
PIECES = 3  # Of a set, like the Urza lands.
# The parts of `Glance.counts`: land drops, lands without mana, mana beyond one a land, the part of
# that which only some spells may use, the mana that a whole set adds, sources with a catch, fetch
# lands, lands with no mana for the other spells, and lands that always enter untapped.
DROPS, DRY, EXTRA, NARROW, SET_MANA, ODD, FETCHES, ALL_NARROW, FAST = range(0, 63, 7)
_MOST_COUNTED = 2**7 - 1
_SEARCH_WISH = 7  # In a dig: below that for a missing piece, and above that for any other land.
FETCHABLE = 1 << PIECES  # In `Glance.found_as`.
# The bits of `Glance.untapped`: the colours that it may give at once, and those that it gives on
# turn one; whether other lands decide that; and from there, each turn on which it surely does.
ANY_TURN, FIRST_TURN, PERHAPS = 0, COLOURS, 2 * COLOURS


@struct
class Glance:
    """What a card does for the mana, or what several do together."""

    counts: int
    colours: int
    pieces: int  # A bit for each.
    untapped: int
    sure_checks: int  # See `shortcuts`.
    best_checks: int
    helpers: int  # A bit for each copy. The lowest is cast first.
    found_as: int  # If a search would take this very copy: the bit of its piece, or `FETCHABLE`.


@struct
class Helper:
    price: int
    colours: int  # Of its cost.
    gives: Glance
    gain: int
    land_drops: int
    filters: int  # The times that it can turn a mana into any colour, and draw a card.
    finds_piece: bool
    digs: int
    may_take: int  # The helpers that it can dig up.
    leaves_rest: bool
    draws: int
    scries: int


@struct
class Sketch:
    glances: Annotated[Array[Glance], ROOM]  # By slot.
    pieces: Annotated[Array[Glance], PIECES]  # In the order of searching.
    all_pieces: int
    helpers: Annotated[Array[Helper], BITS]
    searches: int  # The helpers that lead to a piece.
    paid_by_mana: Annotated[Array[int], MOST_MANA + 1]  # The helpers that so much mana pays for,
    paid_by_colours: Annotated[Array[int], GENERIC]  # and those that these colours do.
    saves_colours: bool  # The only source of a wanted colour is played last, if untapped.
    colours_wanted: int

    lands_wanted: int
    held: Glance  # In hand or in play; but `untapped` is of the lands in hand.
    library: int  # A bit for each depth that still has its card.
    searched_out: int  # Pieces.
    may_be_fetched: bool  # A card that was seen.
    colours_twice: int
    colours_in_play: int
    drops: int
    pieces_played: int
    ramp: int
    filters: int
    owed_draws: int
    casts: int
    looks: int  # The times that it saw more cards.

    # This turn.
    has_dropped: bool
    last_land: int  # The `untapped` of those that it could have been.
    is_tapped: bool
    mana: int
    mana_before: int
    passed_before: int  # The checks,
    passed: int  # and with its draw, unless that is a land that enters tapped.


@inlined
def count(sketch: Sketch, what: int) -> int:
    return sketch.held.counts >> what & _MOST_COUNTED


@inlined
def begin(game: Game, sketch: Sketch, lands_wanted: int) -> None:
    held, sketch.lands_wanted = sketch.held, lands_wanted
    held.counts = held.colours = held.pieces = held.untapped = 0
    held.sure_checks = held.best_checks = held.helpers = 0
    sketch.colours_twice = sketch.colours_in_play = sketch.searched_out = 0
    sketch.may_be_fetched = False
    for depth in range(game.dealt - game.spells_to_bottom):
        _hold(game, sketch, sketch.glances[game.shuffle.order[depth]])
    held.counts -= game.lands_to_bottom << DROPS
    sketch.library = (1 << min(game.shuffle.size, BITS)) - (1 << game.dealt)
    sketch.drops = sketch.pieces_played = sketch.ramp = sketch.filters = sketch.mana = 0
    sketch.casts = sketch.looks = 0
    sketch.owed_draws = game.draws_first - 1


@inlined
def next_turn(game: Game, sketch: Sketch, turn: int) -> None:
    """Cast the last turn's helpers, then draw and play a land."""
    if turn > 1 and _castable(sketch, sketch.mana, 0):
        _cast_helpers(game, sketch, turn - 1)
    held, lands, untapped = sketch.held, count(sketch, DROPS), sketch.held.untapped
    sketch.mana_before, sketch.passed_before, held.untapped = sketch.mana, held.best_checks, 0
    _draw(game, sketch, 1 + sketch.owed_draws)
    is_too_late = (count(sketch, DROPS) > lands) & _are_tapped(held, turn)
    sketch.passed = sketch.passed_before if is_too_late else held.best_checks
    held.untapped, sketch.owed_draws = held.untapped | untapped, 0
    _play_land(sketch, turn)
    sketch.mana = _mana(sketch) + sketch.ramp


@inlined
def _hold(game: Game, sketch: Sketch, card: Glance) -> None:
    held = sketch.held
    sketch.colours_twice |= held.colours & card.colours
    held.counts += card.counts
    held.colours |= card.colours
    held.pieces |= card.pieces
    held.untapped |= card.untapped
    held.sure_checks = with_source(game, held.sure_checks, card.sure_checks)
    held.best_checks = with_source(game, held.best_checks, card.best_checks)
    held.helpers |= card.helpers


@inlined
def _are_tapped(lands: Glance, turn: int) -> bool:
    return lands.untapped >> PERHAPS & (1 << turn | 1) == 0


@inlined
def _top(game: Game, sketch: Sketch, library: int) -> Glance:
    card = sketch.glances[slot_at(game.shuffle, lowest_bit(library))]
    sketch.may_be_fetched |= (card.found_as >= FETCHABLE) & (count(sketch, FETCHES) > 0)
    return card


@inlined
def _draw(game: Game, sketch: Sketch, cards: int) -> None:
    while cards and sketch.library:
        card = _top(game, sketch, sketch.library)
        sketch.library &= sketch.library - 1
        if not card.found_as & sketch.searched_out:
            _hold(game, sketch, card)
            cards -= 1


@inlined
def _play_land(sketch: Sketch, turn: int) -> None:
    """A piece of the set goes first, and an untapped land is saved for as long as it can be."""
    held = sketch.held
    sketch.has_dropped = count(sketch, DROPS) > sketch.drops
    sketch.drops += sketch.has_dropped
    sketch.pieces_played += count_bits(held.pieces) > sketch.pieces_played
    sketch.last_land = held.untapped
    sketch.is_tapped = sketch.has_dropped & _are_tapped(held, turn)
    has_more = count(sketch, DROPS) > sketch.drops
    held.untapped *= has_more
    saved = sketch.colours_wanted * sketch.saves_colours & held.untapped & ~sketch.colours_twice
    sketch.colours_in_play |= held.colours * (sketch.drops > sketch.pieces_played) & ~saved


@inlined
def _mana(sketch: Sketch) -> int:
    mana = min(sketch.drops - sketch.is_tapped, count(sketch, DROPS) - count(sketch, DRY))
    mana += min(count(sketch, EXTRA), sketch.drops + 1)
    return max(mana, 0) + count(sketch, SET_MANA) * (sketch.pieces_played == PIECES)


@inlined
def _in_colour(sketch: Sketch, used_up: int) -> int:
    return sketch.paid_by_colours[sketch.colours_in_play & ~used_up]


@inlined
def _castable(sketch: Sketch, mana: int, used_up: int) -> int:
    """The helpers in hand that can be paid for. `used_up` has the colours that this turn spent."""
    in_colour = _in_colour(sketch, used_up) | -int(sketch.filters > 0)
    return sketch.held.helpers & in_colour & sketch.paid_by_mana[min(mana, MOST_MANA)]


@routine
def _cast_helpers(game: Game, sketch: Sketch, turn: int) -> None:
    mana, used_up, options = sketch.mana, 0, _castable(sketch, sketch.mana, 0)
    while options:
        first, helper = options & -options, sketch.helpers[lowest_bit(options)]
        takes_filter = first & _in_colour(sketch, used_up) == 0
        used_up |= 0 if takes_filter else helper.colours & ~sketch.colours_twice
        sketch.filters += helper.filters - takes_filter
        sketch.owed_draws += takes_filter
        sketch.looks += takes_filter
        sketch.held.helpers ^= first
        mana -= helper.price
        _resolve(game, sketch, helper)
        if not sketch.has_dropped:
            before = sketch.pieces_played
            _play_land(sketch, turn)
            mana += sketch.has_dropped - sketch.is_tapped
            mana += count(sketch, SET_MANA) * (before < sketch.pieces_played == PIECES)
        options = _castable(sketch, mana, used_up)


@inlined
def _resolve(game: Game, sketch: Sketch, helper: Helper) -> None:
    missing = sketch.all_pieces & ~sketch.held.pieces * helper.finds_piece
    gives = sketch.pieces[lowest_bit(missing)] if missing else helper.gives
    sketch.searched_out |= gives.pieces
    _hold(game, sketch, gives)
    if helper.digs:
        _dig(game, sketch, helper)
    rest = sketch.library
    for _ in range(min(helper.scries, count_bits(rest))):
        sketch.library ^= rest & -rest if not _is_needed(sketch, _top(game, sketch, rest)) else 0
        rest &= rest - 1
    _draw(game, sketch, helper.draws)
    sketch.drops = min(sketch.drops + helper.land_drops, count(sketch, DROPS))
    sketch.ramp += helper.gain
    sketch.casts += 1
    sketch.looks += helper.digs + helper.draws + helper.scries > 0
    sketch.may_be_fetched |= helper.finds_piece & (missing == 0)


@inlined
def _is_needed(sketch: Sketch, card: Glance) -> int:
    """Above zero for a land that is, and the higher the more."""
    held = sketch.held
    colours = sketch.colours_wanted * (held.pieces == sketch.all_pieces)
    return (
        (card.pieces & ~held.pieces != 0) << 2
        | (card.colours & colours & ~held.colours != 0) << 1
        | (card.counts >> DROPS & _MOST_COUNTED != 0) & (count(sketch, DROPS) < sketch.lands_wanted)
    )


@inlined
def _dig(game: Game, sketch: Sketch, helper: Helper) -> None:
    rest, choice, best, cards = sketch.library, 0, -1, helper.digs
    has_use = (sketch.held.pieces != sketch.all_pieces) & (count(sketch, DROPS) >= 2)
    searches = sketch.searches * has_use
    while cards and rest:
        card = _top(game, sketch, rest)
        offers = card.helpers & helper.may_take
        wish = _SEARCH_WISH if offers & searches else 2 * _is_needed(sketch, card) + (offers != 0)
        wish -= (card.helpers != 0) & (offers == 0)  # It may not take that helper.
        choice, best = rest & -rest if wish > best else choice, max(wish, best)
        rest &= rest - 1
        cards -= card.found_as & sketch.searched_out == 0
    if choice:
        _hold(game, sketch, _top(game, sketch, choice))
    sketch.library = sketch.library ^ choice if helper.leaves_rest else rest
