"""Sorts a shuffle for each target in two ways. See `objectives.real.on_curve.survey`.

Its *stratum* goes by the cards on top of the library, so the chance of each is known. Its *cell*
goes by how the target fares in a `sketch` of the game, and says whether it is played in earnest.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from deckopt.sim.jit.routines import count_bits, inlined, routine
from deckopt.sim.jit.structs import Array, Short, struct
from deckopt.sim.real.on_curve import sketch as rough
from deckopt.sim.real.on_curve import state
from deckopt.sim.real.on_curve.shortcuts import with_source
from deckopt.sim.real.on_curve.sketch import Sketch, count
from deckopt.sim.real.on_curve.state import Game, Target
from deckopt.sim.real.shuffle import ROOM, settle

# A stratum's *class* goes by the number of lands seen, and by whether the turn's own draw is one
# that enters tapped. Within that it goes by the helpers seen before its turn, by whether they can
# reach a land, and by the signs that are lacking.
FEWEST_LANDS, MOST_LANDS = -3, 2  # Beyond one a turn. Fewer or more make no new class.
USUAL_CLASSES = 2 * (MOST_LANDS + 1) - FEWEST_LANDS
# The last class is for hands that were kept with too few lands. Its strata go by what the class
# would have been, and by the lands within reach.
CLASSES = USUAL_CLASSES + 1
MOST_REACH = 2
RUN = 3  # *Signs* count cards as the checks of `shortcuts` do, in runs of so many bits.
LEVELS = RUN + 1
IN_CLASS = LEVELS * 2 * LEVELS
STRATA = CLASSES * IN_CLASS
HELPER_SIGNS = 2**RUN - 1
_FIRST_SIGNS = sum(1 << first for first in range(0, rough.BITS, RUN))

# A cell is a *verdict* of the sketch, then what may cast *doubt* on it.
_MANA_LOOKS, _COLOUR_DOUBTS, _HELPS, _FAST_LANDS = 5, 4, 5, 4
VERDICTS, DOUBTS = 4 * _MANA_LOOKS, _HELPS * _FAST_LANDS * 2 * _COLOUR_DOUBTS
ANY_LAND = 1 << rough.BITS  # As a last land.
DEALT = state.UNDECIDED  # In a cell's counts, after the games played with each outcome.

Cells = tuple[
    NDArray[np.int32],  # The games dealt, by target, stratum and verdict.
    NDArray[np.uint8],  # By target and cell: one game in this power of two is played.
    NDArray[np.int32],  # Counts, by those and by outcome.
    NDArray[np.int32],  # By target and stratum: about how many more were castable than guessed.
]


@struct
class Question:
    """A target, as it is sorted for."""

    target: int
    end: int  # The number of the first game that it has no use for.
    turn: int
    total: int
    checks: int
    signs: int  # Those that its lands should show.
    is_barred: bool  # From the narrow mana.
    last_land: int  # Bits of `Glance.untapped`, one of which the last land must have,
    sure_last_land: int  # and those that it has if it is likely to enter untapped.


@struct
class Stock:
    """What the questions of one turn all take from the sketch."""

    doubt: int
    first_look: int
    easy_mana: int  # With a mana or a land to spare.
    early_mana: int
    narrow_mana: int
    passed: int  # The checks.
    last_land: int


@struct
class Sorter:
    plays_all: bool  # Then nothing is sketched, and the strata are the cells.
    reach: int  # The cards beyond those seen in which a helper is taken to find a land.
    depth: int  # Those that a sketch is likely to see. They are quicker to shuffle in one go.
    is_land: Annotated[Array[bool], ROOM]  # By slot.
    signs: Annotated[Array[int], ROOM]
    tapped_turns: Annotated[Array[int], ROOM]  # Bit t: it is a land that enters tapped on turn t.
    questions: Annotated[Array[Question], state.COSTS]  # By target.
    count: int
    open: Annotated[Array[Short], state.COSTS]  # Those with a use for more games, in order of turn.
    first_end: int  # Of those.
    sketch: Sketch
    stock: Stock


@inlined
def class_of(spare_lands: int, ends_tapped: bool) -> int:
    """A tapped land makes a class of its own only where there are lands enough."""
    beyond = min(max(spare_lands, FEWEST_LANDS), MOST_LANDS)
    return beyond - FEWEST_LANDS + max(beyond, 0) + (ends_tapped & (beyond >= 0))


@inlined
def with_signs(shown: int, more: int) -> int:
    return shown | (shown << 1 | _FIRST_SIGNS) & more


@inlined
def lacking(wanted: int, shown: int) -> int:
    return min(count_bits(wanted & ~shown), RUN)


@inlined
def is_hopeful(verdict: int) -> bool:
    """Whether the sketch had the mana and the colours."""
    return verdict % (2 * _MANA_LOOKS) >= 4 and verdict & 1 == 1


@inlined
def count_outcomes(game: Game, cells: Cells) -> None:
    _, _, counts, surprises = cells
    for place in range(game.asked_count):
        target = game.targets[game.asked[place]]
        counts[target.cell, target.outcome] += 1
        surprise = (target.outcome & state.CASTABLE) - target.guess
        surprises[target.stratum] += target.stands_for * surprise


@routine
def sort_game(game: Game, sorter: Sorter, cells: Cells, number: int) -> None:
    """Count the game for each target, and ask for the targets whose cells play it."""
    game.asked_count = 0
    if number >= sorter.first_end:
        _close_questions(sorter, number)
    sketch, shuffle, last_turn = sorter.sketch, game.shuffle, _open(sorter, sorter.count - 1).turn
    before = game.dealt - 1 + game.draws_first  # With the turn, that makes the cards seen.
    settle(shuffle, min(before + last_turn + sorter.depth, shuffle.size))
    rough.begin(game, sketch, last_turn)
    # Such a hand was kept for its spells, so only the chances of its lands are known.
    is_short = game.kept_lands < game.attempts[game.mulligans][1]
    place, lands, shown, depth = 0, game.kept_lands, 0, game.dealt
    for held in range(game.dealt):
        shown = with_signs(shown, sorter.signs[shuffle.order[held]])
    for turn in range(1, last_turn + 1):
        helpers = count_bits(shown & HELPER_SIGNS)  # One that is drawn now comes too late.
        shown_before, ends_tapped = shown, False
        if depth < min(before + turn, shuffle.size):
            slot, depth = shuffle.order[depth], depth + 1
            lands, shown = lands + sorter.is_land[slot], with_signs(shown, sorter.signs[slot])
            ends_tapped = (sorter.tapped_turns[slot] >> turn & 1 == 1) & (not is_short)
        if not sorter.plays_all:
            rough.next_turn(game, sketch, turn)
        if _open(sorter, place).turn > turn:
            continue
        in_time = shown_before if ends_tapped else shown
        usual, in_reach = class_of(lands - turn, ends_tapped), _lands_in_reach(game, sorter, depth)
        first = usual * IN_CLASS + (2 * helpers + (min(in_reach, helpers) > 0)) * LEVELS
        if is_short:
            first = USUAL_CLASSES * IN_CLASS + usual * (MOST_REACH + 1) + in_reach
        _take_stock(game, sketch, turn, sorter.stock)
        while place < sorter.count and _open(sorter, place).turn == turn:
            question, place = _open(sorter, place), place + 1
            lacks = lacking(question.signs, in_time)
            stratum = question.target * STRATA + first + lacks * (not is_short)
            if sorter.plays_all:
                _ask(game, question.target).cell = stratum
            else:
                verdict, doubt = _verdict(sketch, sorter.stock, question, lacks)
                cell = (question.target * VERDICTS + verdict) * DOUBTS + doubt
                _count_in(game, question.target, cells, (stratum, verdict, cell), number)


@inlined
def _open(sorter: Sorter, place: int) -> Question:
    return sorter.questions[sorter.open[place]]


@routine
def _close_questions(sorter: Sorter, number: int) -> None:
    before, sorter.count, sorter.first_end = sorter.count, 0, 2**62
    for place in range(before):
        if number < _open(sorter, place).end:
            sorter.first_end = min(sorter.first_end, _open(sorter, place).end)
            sorter.open[sorter.count] = sorter.open[place]
            sorter.count += 1


@inlined
def _count_in(game: Game, index: int, cells: Cells, at: tuple[int, int, int], number: int) -> None:
    (verdicts, periods, counts, _), (stratum, verdict, cell) = cells, at
    verdicts[stratum * VERDICTS + verdict] += 1
    counts[cell, DEALT] += 1
    is_due = number & periods[cell] - 1 == 0
    # The first game of a cell is always played, so that no cell is left unknown.
    if is_due | (counts[cell, DEALT] == 1):
        target = _ask(game, index)
        target.cell, target.stratum, target.guess = cell, stratum, is_hopeful(verdict)
        target.stands_for = periods[cell] * is_due


@inlined
def _lands_in_reach(game: Game, sorter: Sorter, seen: int) -> int:
    lands = 0
    for depth in range(seen, min(seen + sorter.reach, game.shuffle.size)):
        lands += sorter.is_land[game.shuffle.order[depth]]
    return lands


@inlined
def _take_stock(game: Game, sketch: Sketch, turn: int, stock: Stock) -> None:
    """A sketch is apt to be wrong with helpers, with few untapped lands, or with anything odd."""
    is_untapped = sketch.last_land >> rough.PERHAPS >> turn & 1 == 1
    is_odd = (count(sketch, rough.ODD) > 0) | sketch.has_dropped & (not is_untapped)
    is_odd |= sketch.may_be_fetched | (game.lands_to_bottom > 0)
    # It had no helper, held one, cast one, saw more cards, or did so again.
    helped = (sketch.held.helpers | sketch.casts != 0) + (sketch.casts > 0) + min(sketch.looks, 2)
    fast = min(count(sketch, rough.FAST), _FAST_LANDS - 1)
    stock.doubt = ((helped * _FAST_LANDS + fast) * 2 + is_odd) * _COLOUR_DOUBTS
    stock.first_look = (sketch.drops >= turn) * _MANA_LOOKS
    stock.easy_mana = sketch.mana - (count(sketch, rough.DROPS) <= sketch.drops)
    stock.early_mana = min(stock.easy_mana, sketch.mana_before)
    # A land with only narrow mana makes way for another, if there is one.
    spare_lands = count(sketch, rough.DROPS) - sketch.drops
    swapped = min(count(sketch, rough.ALL_NARROW), spare_lands)
    stock.narrow_mana = count(sketch, rough.NARROW) - swapped
    stock.passed = with_source(game, sketch.passed, -int(sketch.filters > 0))
    stock.last_land = sketch.last_land | ANY_LAND


@inlined
def _verdict(sketch: Sketch, stock: Stock, question: Question, lacks: int) -> tuple[int, int]:
    """It says whether every land drop was made, how the mana stands, and if it has the colours.

    With it comes whether those lacked a sign, came late, took the right choices, or were sure.
    """
    checks, total = question.checks, question.total + stock.narrow_mana * question.is_barred
    # The mana is far short, one short, just enough, more than enough, or there a turn early.
    look = stock.first_look + (total <= sketch.mana + 1) + (total <= sketch.mana)
    look += (total <= stock.easy_mana) + (total <= stock.early_mana)
    has_last_land = stock.last_land & question.last_land != 0
    has_sure_land = stock.last_land & question.sure_last_land != 0
    has_colours = (checks & ~stock.passed == 0) & (has_last_land | (sketch.casts > 0))
    is_in_time = (checks & ~sketch.passed_before == 0) & has_sure_land
    is_sure = checks & ~sketch.held.sure_checks == 0
    return 2 * look + has_colours, stock.doubt + (lacks == 0) * (1 + is_in_time * (1 + is_sure))


@inlined
def _ask(game: Game, index: int) -> Target:
    """In the order of the targets, since a family has to stay together."""
    place = game.asked_count
    while place and game.asked[place - 1] > index:
        game.asked[place] = game.asked[place - 1]
        place -= 1
    game.asked[place] = index
    game.asked_count += 1
    return game.targets[index]
