"""Is the mana there for a spell on its turn, if every land is played for that spell?

Each game is one shuffle, played once for each target. The only other spells cast are helpers:
those that give mana, lands or cards.
"""

import numpy as np
from numpy.typing import NDArray

from deckopt.sim.jit.kernels import kernel
from deckopt.sim.jit.routines import count_bits, inlined, routine
from deckopt.sim.jit.translation import few
from deckopt.sim.real.matching import Tally, above_zero, add, helps, less, one, short, worst
from deckopt.sim.real.on_curve import moves, state
from deckopt.sim.real.on_curve.board import (
    NO_EXTRA,
    Extra,
    gain_for,
    is_met,
    is_met_with,
    may_change,
    pays,
    planned,
)
from deckopt.sim.real.on_curve.catches import end_turn
from deckopt.sim.real.on_curve.cells import Cells, Sorter, count_outcomes, sort_game
from deckopt.sim.real.on_curve.library import deal, keep, study_list
from deckopt.sim.real.on_curve.moves import Outlook
from deckopt.sim.real.on_curve.played_out import play_out
from deckopt.sim.real.on_curve.shortcuts import look_ahead, quick_outcome, study_lands
from deckopt.sim.real.on_curve.state import Card, Game, Target

_NO_FAMILY = -1
_HASTE = 16  # The bit of the merit of a land for a colour that cannot be left to the last one.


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
    game.line_family = _NO_FAMILY
    for place in few(game.asked_count):
        target = game.targets[game.asked[place]]
        if target.outcome == state.UNDECIDED:
            target.outcome = _play_for(game, target)


@routine
def _play_for(game: Game, target: Target) -> int:
    """Play up to its turn. Its family's last line goes on, if it would have been the same."""
    need = game.costs[target.first_cost].need
    game.seeks_pieces = target.seeks_pieces
    if game.line_family != target.family or (game.is_hurried and game.line_turn != target.turn):
        moves.begin_line(game, need, target.sought_types, target.turn)
    game.line_family, game.line_turn = target.family, target.turn
    game.lands_wanted = target.turn
    while game.turn < target.turn:
        ahead = target.turn - game.turn
        _drop_land(game, need, target.types, ahead)
        while game.spell_count and _cast_helper(game, need, target.types, state.GIVES_CARDS):
            if not game.has_dropped:
                _drop_land(game, need, target.types, ahead)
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
        game.line_family = _NO_FAMILY
        _drop_land(game, need, target.types, 0)
        while not castable and _cast_helper(game, need, target.types, state.PAYS_FOR_ITSELF):
            castable = _can_finish(game, target)
    return state.CASTABLE * castable + state.EVERY_DROP * (game.drops + has_land >= target.turn)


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
def _drop_land(game: Game, need: Tally, types: int, ahead: int) -> None:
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

    For its only land that comes first, unless the spell's own colours cannot wait.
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
        leads_to = _helper_within_reach(game, place, gain) if game.spell_count else state.NO_HELP
        merit = (
            (unmatched <= ahead or helps(sets, worst_sets)) << 19  # No colour can wait.
            | (not (card.is_fleeting and _leaves_too_soon(game, card, ahead))) << 18
            | (gain > 0) << 17  # A land without mana can wait for a turn that has no other.
            | (unmatched_later >= ahead and helps(sets, worst_later) and place != saved) << _HASTE
            | _is_sought(game, card) << 15
            | (leads_to >= urgent_help and (place != saved or card.mode_count == 1)) << 14
            | (place != saved) << 13
            | helps(sets, worst_later) << 12
            | (gain > 1) << 11
            | (card.source_types & wanted_types & ~game.types != 0) << 10
            | (leads_to == state.GIVES_CARDS) << 9
            | (card.mode_count == 1) << 8  # A choice is better made later.
            | (card.untapped_sets == 0) << 7
            | count_bits(sets & short_now)
        )
        if merit > best and moves.is_playable(game, card):
            choice, best = place, merit
    game.is_hurried |= unmatched > ahead or best >> _HASTE & 1 == 1
    return choice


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
        if merit > best and gain_for(card, types) > 0:
            game.is_hurried |= may_change(game, card.untapped, ahead)
            if is_met(game, card.untapped, kind, ahead):
                choice, best = place, merit
    return choice


@inlined
def _helper_within_reach(game: Game, place: int, gain: int) -> int:
    """The most help that this land seems to make castable now, and that is not without it."""
    land = game.cards[game.lands[place]]
    best = state.NO_HELP
    if is_met(game, land.untapped, game.lands[place], 0):
        for held in range(game.spell_count):
            card = game.cards[game.spells[held]]
            due, total = game.costs[card.cost].due, game.costs[card.cost].total
            if card.help <= best or card.is_ritual or total > game.mana + gain:
                continue
            lacking = less(due, game.ready)
            is_new = total > game.mana or above_zero(lacking) != 0
            if is_new and short(lacking, one(land.untapped_sets)) == 0:
                best = card.help
    return best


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
