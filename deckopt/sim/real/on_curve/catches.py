"""The end of a turn: which sources had to cost life, or one of their few uses.

Payments leave open which source paid. So each source with a catch is tried without it, and is
charged only if the turn's spells could not then have been cast.
"""

from deckopt.sim.jit.routines import inlined, routine
from deckopt.sim.real.matching import above_zero
from deckopt.sim.real.on_curve.board import NO_EXTRA, Bill, pays_one_by_one, rebuild, source_at
from deckopt.sim.real.on_curve.state import EARLY_GAME, Game


@inlined
def end_turn(game: Game, bill: Bill) -> None:
    """`bill` is what was cast besides the recorded payments."""
    counts_life = game.is_played_out and game.turn <= EARLY_GAME
    has_changed = (game.has_fleeting or counts_life) and _charge(game, bill)
    if has_changed or game.returning >= 0:
        rebuild(game, bill[2])


@routine
def _charge(game: Game, bill: Bill) -> bool:
    """Returns whether a source has run out."""
    for place in range(game.first_new, game.permanents if game.is_played_out else 0):
        permanent, life = game.board[place], source_at(game, place).entering_life
        if life and permanent.is_ready:
            permanent.is_ready = False
            permanent.is_ready = not _is_paid(game, bill)
            game.life += life * permanent.is_ready
    takes_colours = above_zero(bill[0]) | above_zero(game.paid_due) != 0
    for place in range(game.permanents):
        permanent, source = game.board[place], source_at(game, place)
        permanent.usual = permanent.source
        if source.uses or (source.life and game.is_played_out):
            permanent.source = source.spare
            may_be_missed = takes_colours or source_at(game, place).amount < source.amount
            if may_be_missed and not _is_paid(game, bill):
                permanent.source, permanent.used = permanent.usual, permanent.used + 1
                game.life += source.life
    has_changed, has_new_land = False, False
    for place in range(game.permanents - 1, -1, -1):
        permanent, source = game.board[place], game.sources[game.board[place].usual]
        is_spent = 0 < source.uses <= permanent.used
        is_over = 0 < source.turns <= game.turn - permanent.entered + 1
        has_run_out = is_spent or is_over or (source.until_land and has_new_land)
        permanent.source = source.spare if has_run_out else permanent.usual
        game.owed_draws += source.draws_when_spent * is_spent
        has_changed |= has_run_out
        has_new_land |= source.is_land and place >= game.first_new
    return has_changed


@inlined
def _is_paid(game: Game, bill: Bill) -> bool:
    return not (bill[1] or game.payment_count) or pays_one_by_one(game, bill, (NO_EXTRA, False))
