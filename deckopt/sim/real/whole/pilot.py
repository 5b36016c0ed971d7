"""The pilot: plans a turn by trying moves on a copy of what the player knows.

It keeps the few most promising lines of play, extends each by every move, and follows the one
whose turn ends with the most points (see `outlook`). On the copy, a card from the library is
`UNKNOWN`. So no plan can depend on the library's order, and each real card calls for a new plan.
"""

from deckopt.sim.jit.routines import inlined, routine
from deckopt.sim.jit.structs import copy_bytes, size_of
from deckopt.sim.real.whole import offers, turn
from deckopt.sim.real.whole.cards import NONE, Count, When, Zone
from deckopt.sim.real.whole.direct import play_direct_turns
from deckopt.sim.real.whole.moves import NO_MOVE, is_affordable, list_moves, may_go_on
from deckopt.sim.real.whole.outlook import EFFORT, WIN, evaluate, look_ahead, weigh_draws
from deckopt.sim.real.whole.state import (
    BEAM,
    DEPTH,
    Game,
    Goal,
    Line,
    State,
    copy_state,
)
from deckopt.sim.real.whole.sums import Move

_MOST_MOVES = 150  # In one turn. More is taken for a loop.
_TIRING = 4000  # After so much work in a game it keeps one line fewer, so long games end soon.
_TIRED_DEPTH = 4
_SLIGHT = 0.1  # A turn that counts for less than this share of the first gets no plan.
_SPENDING_BEAM = 2  # Most spells then follow the casting rule, so few lines differ.
_LINE_BYTES = size_of(Line) - size_of(State)


@inlined
def play_turn(game: Game) -> None:
    """From the first main phase to the end step; of a later turn, if direct ones come between."""
    if not (game.has_direct_turns and play_direct_turns(game)):
        _search_turn(game)


@routine
def _search_turn(game: Game) -> None:
    now = game.now
    game.is_looking_ahead, made = False, 0
    while not (now.has_won or now.has_lost):
        if made > _MOST_MOVES:
            game.has_looped = True
            break
        made += 1
        list_moves(game)
        if (
            game.goal == Goal.SPEND
            and game.weights[now.counts[Count.TURN]] < _SLIGHT * game.weights[1]
        ):
            if _make_any_move(game):
                continue
            break
        if _make_obvious_move(game):
            continue
        game.best.length = 0
        is_complete = not game.move_count or plan(game)
        game.is_surprised = False
        for step in range(game.best.length):
            if not game.is_surprised and not now.has_won:
                turn.make_move(game, game.best.moves[step])
                made += step > 0
        if is_complete and not game.is_surprised:
            if now.has_fought or not game.minds_combat or now.has_won:
                break
            turn.fight(game)
    turn.end_step(game)


@inlined
def _make_obvious_move(game: Game) -> bool:
    """The only move needs no plan if it is a plain land, or a spell that the casting rule picks."""
    if game.move_count != 1 or game.moves[0][0] == turn.ATTACK:
        return False
    row = game.rows[game.moves[0][0]]
    card = game.cards[row.kind]
    if row.when == When.LAND and card.is_quiet and card.land_speed != 1 and card.cost == NONE:
        return (
            game.sides[row.side].fetch == NONE
            and game.goal != Goal.WANT
            and _make_at_once(game, game.moves[0])
        )
    return game.goal == Goal.SPEND and row.is_plain and _make_at_once(game, game.moves[0])


@inlined
def _make_any_move(game: Game) -> bool:
    """A land, or else the spell that the casting rule picks, or else any spell."""
    for index in range(game.move_count):
        if (
            game.moves[index][0] != turn.ATTACK
            and game.rows[game.moves[index][0]].when == When.LAND
        ):
            return _make_at_once(game, game.moves[index])
    for index in range(game.move_count - 1, -1, -1):
        move = game.moves[index]
        if move[0] != turn.ATTACK and game.rows[move[0]].is_spell and is_affordable(game, move):
            return _make_at_once(game, move)
    return False


@routine
def _make_at_once(game: Game, move: Move) -> bool:
    """Make a move that was not tried first, and take it back if it cannot be paid for."""
    copy_state(game.real, game.now)
    logged, game.is_surprised = game.log_length, False
    if _follow(game, move) or game.is_surprised:
        return True
    copy_state(game.now, game.real)
    game.log_length = logged
    return False


@routine
def _follow(game: Game, move: Move) -> bool:
    """Make a move, and its partner's too if it is the first of a pair."""
    partner = game.partner if move[0] >= 0 and game.rows[move[0]].is_plain else NO_MOVE
    if not turn.make_move(game, move):
        return False
    had_option = game.had_option
    game.trial.moves[game.trial.length % (DEPTH + 1)] = move
    game.trial.length += 1
    if partner[0] >= 0 and is_affordable(game, partner):
        if not turn.make_move(game, partner):
            return False
        game.trial.moves[game.trial.length % (DEPTH + 1)] = partner
        game.trial.length += 1
    game.had_option = had_option
    return True


@routine
def plan(game: Game) -> bool:
    """Put the best line in `game.best`. False if it is so long that there may be more to do."""
    tiredness = (game.work - game.earlier_work) // _TIRING
    game.beam = max((_SPENDING_BEAM if game.goal == Goal.SPEND else BEAM) - tiredness, 1)
    depth = DEPTH if tiredness < BEAM else _TIRED_DEPTH
    if not game.is_looking_ahead:
        look_ahead(game)
    is_due = not game.is_looking_ahead or game.beam > _SPENDING_BEAM
    if game.sees_library and is_due and _may_see_cards(game):
        weigh_draws(game)
    game.is_looking_ahead = True
    copy_state(game.real, game.now)
    game.is_imagined = True
    root = game.lines[0]
    root.length = root.key = game.best.length = 0
    copy_state(root.state, game.now)
    turn.end_step(game)
    game.best.promise = evaluate(game)
    first, count = 0, 1
    while count and game.best.promise < WIN / 2:
        game.kept_lines = 0
        for index in range(first, first + count):
            if game.lines[index].length < depth and game.best.promise < WIN / 2:
                _extend(game, game.lines[index], BEAM - first)
        first, count = BEAM - first, game.kept_lines
    copy_state(game.now, game.real)
    game.is_imagined = False
    return game.best.length < depth - 1


@inlined
def _may_see_cards(game: Game) -> bool:
    now, promised = game.now, 0.0
    for at in range(now.starts[Zone.ASIDE], now.starts[Zone.HAND + 1]):
        promised += game.cards[now.cards[at]].sees_library
    for place in range(now.places):
        if now.board[place].side != NONE:
            side = game.sides[now.board[place].side]
            promised += side.stored_cards + side.cards_a_turn
    return promised > 0


@routine
def _extend(game: Game, line: Line, first_kept: int) -> None:
    copy_state(game.now, line.state)
    list_moves(game)
    is_changed = False
    for index in range(game.move_count):
        number, zone, card, _ = game.moves[index]
        for is_frugal in range(2):
            if is_changed:
                copy_state(game.now, line.state)
            copy_bytes(game.trial, line, _LINE_BYTES)
            game.is_surprised, is_changed = False, True
            if not _follow(game, (number, zone, card, is_frugal)):
                break
            had_option = game.had_option
            game.trial.key += (2 * number + is_frugal + 3) ** 3 * 0x9E3779B1 % 2**40
            _weigh(game, first_kept)
            if game.best.promise >= WIN / 2:
                return
            if not had_option:
                break


@inlined
def _weigh(game: Game, first_kept: int) -> None:
    """Note how good the trial line is if the turn ends here, and keep it if it may go further."""
    now, trial = game.now, game.trial
    offers.gather(game, NONE, NONE)
    spare = offers.at_hand(game)[0]
    # It is better to see cards while there is mana, or a land drop, for them.
    if game.is_surprised:
        means = 0.03 * min(spare, 3) + 0.05 * turn.can_play_land(game)
        now.foresight += game.outlook.card * means
    is_open = not (now.has_won or now.has_lost) and may_go_on(game, spare)
    if is_open:
        copy_state(trial.state, now)
    turn.end_step(game)
    points = evaluate(game) - EFFORT * trial.length
    if points > game.best.promise + 1e-9:
        copy_bytes(game.best, trial, _LINE_BYTES)
        game.best.promise = points
    if is_open:
        trial.promise = points + 1.5 * game.outlook.mana * spare
        _keep(game, first_kept)


@inlined
def _keep(game: Game, first: int) -> None:
    """The trial takes the place of the same moves in another order, a free one, or the worst."""
    trial, end = game.trial, first + game.kept_lines
    twin = worst = NONE
    for index in range(first, end):
        twin = index if game.lines[index].key == trial.key else twin
        if worst == NONE or game.lines[index].promise < game.lines[worst].promise:
            worst = index
    at = twin if twin != NONE else end if game.kept_lines < game.beam else worst
    if at == end or game.lines[at].promise < trial.promise:
        game.kept_lines += at == end
        copy_bytes(game.lines[at], trial, _LINE_BYTES)
        copy_state(game.lines[at].state, trial.state)
