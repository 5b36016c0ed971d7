"""Sorts a shuffle into a cell for each target, so that only some of a cell's games need be played.

A cell is a *stratum*, set by the lands seen by the target's turn, and a *look*, set by the other
cards. Each card has a *mark*, a word of small counts such as "one blue source"; the marks of the
cards add up, and each count then moves the look by its *step*. What is counted is up to the
caller: see `objectives.real.on_curve.survey`.
"""

import numpy as np
from numpy.typing import NDArray

from deckopt.sim.jit.routines import inlined, routine
from deckopt.sim.real.on_curve import state
from deckopt.sim.real.on_curve.state import Game
from deckopt.sim.real.shuffle import settle

# When a card comes: before the target's turn, on it, or so many cards after, as a spell may draw.
BEFORE, ON_THE_TURN, AFTER = range(3)
COUNT_BITS = 4
FIRST_STEP = 2  # A look is odd if a land goes to the bottom.
FEWEST_LANDS, MOST_LANDS = -4, 3  # Beyond one a turn. Fewer or more make no new stratum.
LAND_STRATA = MOST_LANDS - FEWEST_LANDS + 1
STRATA = 2 * LAND_STRATA  # The second half is for hands that were kept with too few lands.
DEALT = state.UNDECIDED  # In a cell's counts, after the games played with each outcome.

Survey = tuple[
    NDArray[np.int64],  # By target: the number of the first game that it has no use for.
    NDArray[np.int64],  # Marks, by target, when drawn, and kind.
    NDArray[np.int16],  # Steps, by target, place in the mark, and count.
    NDArray[np.uint8],  # By cell: one game in this power of two is played.
    NDArray[np.int32],  # Counts, by cell and outcome. Cells go by target, stratum and look.
]


@inlined
def stratum_of(lands: int, turn: int, is_short: bool) -> int:
    return min(max(lands - turn, FEWEST_LANDS), MOST_LANDS) - FEWEST_LANDS + LAND_STRATA * is_short


@routine
def sort_game(game: Game, survey: Survey, number: int) -> None:
    """Count the game in each target's cell, and ask for the targets whose cells play it."""
    ends, marks, steps, periods, counts = survey
    is_short = game.kept_lands < game.attempts[game.mulligans][1]
    asked = listed = 0
    looks = len(periods) // (len(ends) * STRATA)
    for index in range(len(ends)):
        if number >= ends[index]:
            continue
        target = game.targets[index]
        seen = min(game.dealt + target.turn - 1 + game.draws_first, game.shuffle.size)
        listed = _list_top(game, listed, seen + marks.shape[1] - AFTER)
        mark, look = 0, min(game.lands_to_bottom, 1)
        for depth in range(max(seen - 1, game.dealt)):
            mark += marks[index, BEFORE, game.top[depth]]
        mark += marks[index, ON_THE_TURN, game.top[seen - 1]] * (seen > game.dealt)
        for time in range(AFTER, marks.shape[1]):
            mark += marks[index, time, game.top[seen + time - AFTER]]
        for place in range(steps.shape[1]):
            look += steps[index, place, mark & 2**COUNT_BITS - 1]
            mark >>= COUNT_BITS
        stratum = stratum_of(game.lands_among[seen], target.turn, is_short)
        cell = target.cell = (index * STRATA + stratum) * looks + look
        counts[cell, DEALT] += 1
        # The first game of a cell is always played, so that no cell is left unknown.
        game.asked[asked] = index
        asked += (counts[cell, DEALT] == 1) | (number & periods[cell] - 1 == 0)
    game.asked_count = asked


@inlined
def _list_top(game: Game, listed: int, depth: int) -> int:
    """Go on with `top` and `lands_among` to that depth. Returns how far they reach."""
    depth = min(depth, game.shuffle.size)
    if depth > listed:
        settle(game.shuffle, depth)
        lands = game.lands_among[listed]
        for place in range(listed, depth):
            kind = game.top[place] = game.shuffle.kind_at[game.shuffle.order[place]]
            lands += game.cards[kind].is_land
            game.lands_among[place + 1] = lands
    return max(listed, depth)
