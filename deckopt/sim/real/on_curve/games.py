"""Is the mana there for a spell on its turn, if every land is played for that spell?

Each game is one shuffle, played once for each target. The only other spells cast are helpers:
those that give mana, lands or cards.
"""

import numpy as np
from numpy.typing import NDArray

from deckopt.sim.jit.kernels import kernel
from deckopt.sim.jit.routines import count_bits, inlined, routine
from deckopt.sim.jit.translation import few
from deckopt.sim.real.matching import Tally, helps, less, one, worst
from deckopt.sim.real.on_curve import moves, state
from deckopt.sim.real.on_curve.board import (
    NO_EXTRA,
    Extra,
    is_met_with,
    pays,
    planned,
)
from deckopt.sim.real.on_curve.catches import end_turn
from deckopt.sim.real.on_curve.cells import Cells, Sorter, count_outcomes, sort_game
from deckopt.sim.real.on_curve.land_drop import drop_land
from deckopt.sim.real.on_curve.library import deal, keep, study_list
from deckopt.sim.real.on_curve.played_out import play_out
from deckopt.sim.real.on_curve.shortcuts import look_ahead, quick_outcome, study_lands
from deckopt.sim.real.on_curve.state import Game, Target
from deckopt.sim.real.on_curve.sure_lands import stock, sure_land


@kernel
def play_on_curve(
    game: Game,
    deck: NDArray[np.int64],
    weights: NDArray[np.float64],
    seed: int,
    numbers: tuple[int, int],
    sums: NDArray[np.float64],
    facts: NDArray[np.float64],
    sorter: Sorter,
    cells: Cells,
) -> None:
    """Add the weights of game g's castable targets, less any prices, to `sums[g % len(sums)]`.

    Each target counts its outcomes, but one that weighs nothing is not played for. If `facts` has
    room, each hand is also played out, and its facts are added up there. If there are `cells`, they
    choose the games that each target is played in, and count its outcomes instead.
    """
    study_list(game, deck)
    study_lands(game, deck)
    game.asked_count = 0
    for index in range(len(weights)):
        game.asked[game.asked_count] = index
        game.asked_count += weights[index] != 0
    column, is_survey = numbers[0] % len(sums), len(cells[1]) > 0
    for number in range(numbers[0], numbers[1]):
        deal(game, seed, number)
        if is_survey:
            sort_game(game, sorter, cells, number)
            if not game.asked_count:
                continue
        keep(game)
        if game.asked_count:
            _play_asked(game)
        if is_survey:
            count_outcomes(game, cells)
            continue
        score = _score(game, weights)
        if len(facts):
            score = max(score - play_out(game, facts), 0.0)
        sums[column] += score
        column = column + 1 if column + 1 < len(sums) else 0


@inlined
def _score(game: Game, weights: NDArray[np.float64]) -> float:
    score = 0.0
    for place in few(game.asked_count):
        target = game.targets[game.asked[place]]
        target.games_with[target.outcome] += 1
        score += weights[game.asked[place]] * (target.outcome & state.CASTABLE)
    return score


@routine
def _play_asked(game: Game) -> None:
    last_turn = 0
    for place in few(game.asked_count):
        last_turn = max(last_turn, game.targets[game.asked[place]].turn)
    look_ahead(game, last_turn)
    for place in few(game.asked_count):
        target = game.targets[game.asked[place]]
        target.outcome = state.UNDECIDED if game.log.is_on else quick_outcome(game, target)
    game.line_family = state.NONE
    for place in few(game.asked_count):
        target = game.targets[game.asked[place]]
        if target.outcome == state.UNDECIDED:
            target.outcome = _play_for(game, target)


@routine
def _play_for(game: Game, target: Target) -> int:
    """Play up to its turn. Its family's last line goes on, if it would have been the same."""
    need = game.costs[target.first_cost].need
    game.seeks_pieces = target.seeks_pieces
    if not _can_go_on(game, target):
        moves.begin_line(game, need, target.sought_types, target.turn)
    game.line_family, game.line_turn = target.family, target.turn
    game.lands_wanted, game.is_on_pace = target.turn, target.is_on_pace
    while game.turn < target.turn:
        ahead = target.turn - game.turn
        lands = stock(game, need) if game.land_count > ahead else 0
        is_stocked = lands > ahead and target.is_on_pace
        place = sure_land(game, target, ahead) if is_stocked else state.NONE
        if place == state.NONE:
            game.stocked_until = max(game.stocked_until, game.turn + lands - 1)
            _play_turn(game, need, target.types, ahead)
        elif game.log.is_on:
            game.line_family = state.NONE
            moves.play_land(game, place, 0, target.types)
        else:  # Only a replay needs the rest, and the next target can go on from here.
            return state.CASTABLE + state.EVERY_DROP * (game.drops + 1 >= game.turn)
        game.drops += game.has_dropped
        end_turn(game, (one(0), 0, target.types))
        moves.start_turn(game)
        if not game.has_boosts and game.drops + ahead < min(target.turn, target.total):
            return 0
    has_land = game.land_count > 0 and game.lands_in_play > 0
    for place in few(0 if has_land else game.land_count):
        has_land |= moves.is_playable(game, game.cards[game.lands[place]])
    castable = _can_finish(game, target)
    if not castable and _best_help(game) == state.PAYS_FOR_ITSELF:
        game.line_family = state.NONE
        drop_land(game, need, target.types, 0)
        while not castable and _cast_helper(game, need, target.types, state.PAYS_FOR_ITSELF):
            castable = _can_finish(game, target)
    return state.CASTABLE * castable + state.EVERY_DROP * (game.drops + has_land >= target.turn)


@inlined
def _can_go_on(game: Game, target: Target) -> bool:
    """Whether the last line has been just what this target's would be."""
    is_swayed = game.is_hurried and game.line_turn != target.turn
    is_swayed |= game.minds_pace and game.is_on_pace != target.is_on_pace
    may_have_been_sure = target.is_on_pace and target.turn <= game.stocked_until
    return game.line_family == target.family and not (is_swayed or may_have_been_sure)


@inlined
def _play_turn(game: Game, need: Tally, types: int, ahead: int) -> None:
    drop_land(game, need, types, ahead)
    while game.spell_count and _cast_helper(game, need, types, state.GIVES_CARDS):
        if not game.has_dropped:
            drop_land(game, need, types, ahead)


@inlined
def _best_help(game: Game) -> int:
    best = state.NO_HELP
    for place in few(game.spell_count):
        best = max(best, game.cards[game.spells[place]].help)
    return best


@inlined
def _can_finish(game: Game, target: Target) -> bool:
    """Whether some land from the hand, or none, lets the spell be cast now."""
    for cost in range(target.first_cost, target.end_cost):
        for place in range(0 if game.has_dropped else game.land_count):
            card = game.cards[game.lands[place]]
            for mode in range(card.mode_count):
                extra = card.modes[mode], moves.is_ready(game, card, mode)
                if _can_pay(game, target, cost, extra) and moves.is_open(game, card, mode):
                    return True
        has_no_land = game.has_dropped or not game.land_count
        if has_no_land and _can_pay(game, target, cost, (NO_EXTRA, False)):
            return True
    return False


@inlined
def _can_pay(game: Game, target: Target, cost: int, extra: Extra) -> bool:
    total = game.costs[cost].total
    if target.sought_types:
        types = game.types | (game.sources[extra[0]].types if extra[0] != NO_EXTRA else 0)
        missing = target.domain - count_bits(types & target.sought_types)
        total = max(total + target.per_type * missing, target.coloured)
        if not is_met_with(game, target.needs, extra):
            return False
    return pays(game, (game.costs[cost].due, total, target.types), extra)


@routine
def _cast_helper(game: Game, need: Tally, types: int, least_help: int) -> bool:
    """Cast the most helpful spell that can be paid for, if there is one."""
    worst_sets = worst(less(need, game.supply))[0]
    choice, best, tried = -1, 4 * least_help - 1, -1
    for place in range(game.spell_count):
        card = game.cards[game.spells[place]]
        cost = game.costs[card.cost]
        if cost.total > game.mana or game.spells[place] == tried:
            continue
        tried = game.spells[place]
        merit = 4 * card.help + 2 * card.is_pending + helps(planned(card, types), worst_sets)
        if card.is_ritual and least_help < state.PAYS_FOR_ITSELF:
            continue
        if merit > best and pays(game, (cost.due, cost.total, card.types), (NO_EXTRA, False)):
            choice, best = place, merit
    if choice >= 0:
        moves.resolve(game, choice, need, types)
    return choice >= 0
