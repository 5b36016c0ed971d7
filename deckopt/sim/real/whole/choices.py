"""The pilot's choices while a row resolves: which card, which permanent, which colour."""

from deckopt.sim.jit.routines import inlined, routine
from deckopt.sim.real.matching import COLOURS
from deckopt.sim.real.whole import board, zones
from deckopt.sim.real.whole.cards import NONE, UNKNOWN, Action, Keyword, Step, Zone
from deckopt.sim.real.whole.outlook import evaluate, lasting_mana, strike, weakest_spell, worth_in
from deckopt.sim.real.whole.state import PERMANENTS, Frame, Game

_NEVER = -1e18


@inlined
def place_of(frame: Frame) -> int:
    return frame.card if frame.zone == Zone.PLAY else NONE


@inlined
def may_move(game: Game, step: Step, frame: Frame, kind: int) -> bool:
    """Whether a card outside the battlefield fits a step."""
    phrase, mana_value = game.phrases[step.phrase], game.sides[kind].mana_value
    charge = game.now.board[frame.card].charge if frame.zone == Zone.PLAY else 0
    return phrase.fits[kind] and not (
        phrase.within_x & (mana_value > frame.x) | phrase.equals_charge & (mana_value != charge)
    )


@routine
def card_to_move(game: Game, step: Step, frame: Frame) -> int:
    """A kind, or a place on the battlefield; `NONE` if nothing fits or nothing is worth moving."""
    now, choice, best = game.now, NONE, _NEVER
    if step.source == Zone.PLAY:
        return _permanent_to_lose(game, step, frame)
    is_search = step.source == Zone.LIBRARY
    if is_search and game.sought != NONE:
        return game.sought
    phrase, first = game.phrases[step.phrase], 0 if is_search else now.starts[step.source]
    for at in range(first, phrase.kind_count if is_search else now.starts[step.source + 1]):
        kind = phrase.kinds[at] if is_search else now.cards[at]
        is_repeat = not is_search and at > first and now.cards[at - 1] == kind
        if is_repeat or (is_search and not now.unseen[kind]):
            continue
        if may_move(game, step, frame, kind):
            gain = 0.0 if step.takes_any else _gain(game, step, kind)
            if gain > best:
                choice, best = kind, gain
    if choice != NONE and step.may and not step.takes_best:
        # Only a card that is worse than a fresh draw is given up.
        return choice if best - _with_source(game, step) > -game.outlook.card else NONE
    return choice


@inlined
def _with_source(game: Game, step: Step) -> float:
    """What `_gain` would be for a card that is worth nothing."""
    return 0.0 if step.source == Zone.SEEN else evaluate(game)


@routine
def _gain(game: Game, step: Step, kind: int) -> float:
    """How good it is to move this card rather than another."""
    if step.to == Zone.PLAY and kind != UNKNOWN:
        return _worth_in_play(game, step, kind)
    if step.takes_best:
        return worth_in(game, Zone.GRAVEYARD if step.to == Zone.GRAVEYARD else Zone.HAND, kind)
    to = Zone.GRAVEYARD if step.to == Zone.GRAVEYARD else Zone.EXILE
    if step.source == Zone.SEEN:
        return worth_in(game, to, kind) - worth_in(game, Zone.HAND, kind)
    if step.source != Zone.HAND:
        return -game.cards[kind].afterlife
    zones.take(game, Zone.HAND, kind)
    points = worth_in(game, to, kind)
    zones.put(game, Zone.HAND, kind)
    return points


@inlined
def _worth_in_play(game: Game, step: Step, kind: int) -> float:
    now, card = game.now, game.cards[kind]
    if now.places == PERMANENTS:
        return 0.0
    place = board.add(game, kind, kind)
    points = evaluate(game) + game.outlook.card * card.cards
    now.places = place
    if not game.sides[kind].is_land:
        return points
    # A move that wants the mana takes a land that can be tapped at once; a frugal one, a slow one.
    game.had_option |= not step.tapped
    if game.is_frugal or step.tapped:
        return points - 0.003 * card.land_speed
    return points + (1000 + 0.03 * card.land_speed) * (card.land_speed > 0)


@inlined
def _permanent_to_lose(game: Game, step: Step, frame: Frame) -> int:
    now, choice, best = game.now, NONE, _NEVER
    for place in range(now.places):
        if board.fits(game, step.phrase, place, place_of(frame)):
            permanent = now.board[place]
            side, permanent.side = permanent.side, NONE
            is_held = step.to == Zone.HAND and permanent.kind != NONE
            points = worth_in(game, Zone.HAND, permanent.kind) if is_held else evaluate(game)
            permanent.side = side
            if points + 0.01 * permanent.is_tapped > best:
                choice, best = place, points + 0.01 * permanent.is_tapped
    return NONE if step.may and best < evaluate(game) - 2 * game.outlook.card else choice


@routine
def permanent_for(game: Game, step: Step, frame: Frame) -> int:
    """The one to pump, untap, tap or attach to; `NONE` leaves it to the goldfish's."""
    now, choice, best = game.now, NONE, _NEVER
    for place in range(now.places):
        if not board.fits(game, step.phrase, place, place_of(frame)):
            continue
        permanent = now.board[place]
        attacks = permanent.is_attacking or (board.can_attack(game, place) and not now.has_fought)
        mana, keywords = lasting_mana(game, place)[0], board.might(game, place, False)[1]
        if step.action == Action.UNTAP:
            merit = permanent.is_tapped * (1.0 + mana) if permanent.is_tapped else _NEVER
        elif step.action == Action.TAP:
            merit = _NEVER if permanent.is_tapped else -mana - attacks * strike(game, place, False)
        elif not game.sides[permanent.side].is_creature:
            merit = 1.0 - permanent.is_tapped
        else:
            attacks |= step.keywords & Keyword.HASTE != 0 and not permanent.is_tapped
            is_multiplied = keywords & (Keyword.INFECT | Keyword.DOUBLE_STRIKE) != 0
            # A new base power does most for the smallest creature, and a keyword for the largest.
            size = strike(game, place, False) * (-1 if step.action == Action.BASE else 1)
            merit = 1000 * attacks + 100 * is_multiplied + size
            merit *= -1 if step.amount.plus < 0 else 1
        if merit > best:
            choice, best = place, merit
    return choice


@routine
def choose_colour(game: Game, place: int, colours: int) -> None:
    permanent, choice, best = game.now.board[place], 0, _NEVER
    for colour in range(COLOURS):
        if colours >> colour & 1:
            permanent.chosen = 1 << colour
            points = evaluate(game)
            if points > best:
                choice, best = 1 << colour, points
    permanent.chosen = choice


@routine
def least_missed(game: Game, wants_land: int) -> int:
    """The card to give up from the hand: a land (1), a spell (0), or either (`NONE`)."""
    now, choice, best = game.now, NONE, _NEVER
    if wants_land == 0 and not (game.has_pumps or game.plan_count):
        return weakest_spell(game)
    for at in range(now.starts[Zone.HAND], now.starts[Zone.HAND + 1]):
        kind = now.cards[at]
        is_repeat = at > now.starts[Zone.HAND] and now.cards[at - 1] == kind
        if not is_repeat and wants_land in (NONE, game.cards[kind].is_land):
            zones.take(game, Zone.HAND, kind)
            points = worth_in(game, Zone.GRAVEYARD if wants_land == NONE else Zone.EXILE, kind)
            zones.put(game, Zone.HAND, kind)
            if points > best:
                choice, best = kind, points
    return choice
