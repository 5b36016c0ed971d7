"""The kernel: deals opening hands, and has the pilot play each game out."""

import numpy as np
from numpy.typing import NDArray

from deckopt.sim.jit.kernels import kernel
from deckopt.sim.jit.routines import inlined, routine
from deckopt.sim.jit.structs import copy_bytes, size_of
from deckopt.sim.jit.translation import few
from deckopt.sim.mulligans import HAND, MULLIGAN
from deckopt.sim.real.matching import larger, one
from deckopt.sim.real.shuffle import ROOM, lay_out, reshuffle, restart, settle
from deckopt.sim.real.whole import outlook, pilot, turn, zones
from deckopt.sim.real.whole.cards import NONE, UNKNOWN, Count, Zone
from deckopt.sim.real.whole.choices import least_missed
from deckopt.sim.real.whole.state import MOST_MANA, Event, Game, Goal, Outlook, copy_state, log

# The columns of a game's facts. The kinds of the hand that was kept, as dealt, come first.
MULLIGANS, LOOPED, FACTS = HAND, HAND + 1, HAND + 2
_OUTLOOK_BYTES = size_of(Outlook)


@kernel
def play_games(
    game: Game,
    deck: NDArray[np.int64],
    seed: int,
    first_game: int,
    scores: NDArray[np.float64],
    facts: NDArray[np.int16],
) -> None:
    """A score is the weighted mana spent; or the turn of success, or one past the last turn."""
    lay_out(game.shuffle, deck)
    _study_list(game, deck)
    for index in range(len(scores)):
        draws_first = game.first_draws[restart(game.shuffle, seed, first_game + index)]
        game.has_looped, game.log_length, game.earlier_work = False, 0, game.work
        facts[index, MULLIGANS] = _open(game)
        for place in range(HAND):
            facts[index, place] = game.dealt[place]
        scores[index] = _play(game, draws_first)
        facts[index, LOOPED] = game.has_looped


@routine
def _study_list(game: Game, deck: NDArray[np.int64]) -> None:
    """Set up the position before the deal, and what the pilot knows from the list."""
    now = game.now
    copy_state(game.now, game.blank)
    now.library, now.counts[Count.OPPONENTS] = game.shuffle.size, game.opponents
    now.counts[Count.LIFE], now.counts[Count.OPPONENT_LIFE] = game.life, game.opponent_life
    game.sought = NONE
    spells, mana, damage, game.deck_need = 0.0, 1.0, 1.0, one(0)
    for count in range(MOST_MANA + 1):
        game.demand[count] = 0.0
    for kind in range(game.kinds + game.commanders):
        card = game.cards[kind]
        copies = deck[kind] if kind < game.kinds else 6  # A commander is as sure as several copies.
        if kind < game.kinds:
            now.unseen[kind] = copies
        else:
            zones.put(game, Zone.ASIDE, kind)
        if copies and card.cost != NONE:
            game.deck_need, spells = larger(game.deck_need, card.need), spells + copies
            if card.damage + card.clock:
                mana, damage = (
                    mana + copies * card.cost,
                    damage + copies * (card.damage + 2 * card.clock),
                )
            for count in range(1, min(3 * card.cost, MOST_MANA) + 1):
                # More mana than a spell costs is of use when there are several to cast.
                game.demand[count] += copies * 0.4 ** ((count - 1) // card.cost)
    for count in range(MOST_MANA + 1):
        game.demand[count] /= max(spells, 1.0)
    game.damage_a_mana = min(max(damage / mana, 1.0), 4.0)
    copy_state(game.start, now)
    game.outlook.card, game.outlook.ranked_count = game.damage_a_mana, 0
    for kind in range(UNKNOWN + 1):
        game.outlook.draws[kind] = game.outlook.card
    outlook.look_ahead(game)
    copy_bytes(game.first_outlook, game.outlook, _OUTLOOK_BYTES)


@inlined
def keep_index(attempt: int, lands: int, key_cards: int) -> int:
    return (attempt * (HAND + 1) + lands) * (HAND + 1) + key_cards


@routine
def _open(game: Game) -> int:
    """Take mulligans until a hand is kept. Returns how many."""
    attempt = game.first_attempt
    while True:
        _deal(game, game.attempts[attempt][0])
        lands_to_bottom = 0 if game.has_given_hand else _verdict(game, attempt)
        if lands_to_bottom != MULLIGAN:
            break
        log(game, Event.MULLIGAN, 0, 0, 0)
        attempt += 1
    log(game, Event.KEPT, 0, 0, 0)
    drawn, kept = game.attempts[attempt]
    _take_up(game, HAND if game.has_given_hand else drawn)
    if game.has_given_hand:
        for place in range(game.given_bottom):
            _bottom(game, game.given[place])
        return attempt
    for count in range(drawn - kept):
        is_land = count >= drawn - kept - lands_to_bottom
        kind = least_missed(game, int(is_land))
        if game.goal == Goal.SPEND and not is_land:  # As in the curve models: the most expensive.
            at = game.now.starts[Zone.HAND]
            while game.cards[game.now.cards[at]].is_land:
                at += 1
            kind = game.now.cards[at]
        _bottom(game, kind)
    return attempt


@inlined
def _deal(game: Game, cards: int) -> None:
    """Into `game.dealt`. The state changes only once a hand is kept."""
    shuffle = game.shuffle
    game.next_card = 0 if game.has_given_hand else cards
    reshuffle(shuffle, game.next_card)
    settle(shuffle, game.next_card)
    for place in range(HAND):
        kind = shuffle.kind_at[shuffle.order[place]] if place < cards else NONE
        game.dealt[place] = kind = game.given[place] if game.has_given_hand else kind
        if kind != NONE:
            log(game, Event.DEALT, kind, 0, 0)


@inlined
def _verdict(game: Game, attempt: int) -> int:
    """On the hand dealt: the lands to put on the bottom, or `MULLIGAN`."""
    lands = key_cards = 0
    for place in few(game.attempts[attempt][0]):
        kind, copies = game.dealt[place], 0
        for earlier in few(place if game.key_copies[kind] else 0):
            copies += game.dealt[earlier] == kind
        lands += game.cards[kind].is_land
        key_cards += copies < game.key_copies[kind]
    return game.keeps[keep_index(attempt, lands, key_cards)]


@inlined
def _take_up(game: Game, cards: int) -> None:
    """Start the game, with the cards dealt in hand."""
    now = game.now
    copy_state(now, game.start)
    copy_bytes(game.outlook, game.first_outlook, _OUTLOOK_BYTES)
    for slot in range(ROOM):  # A fixed number, so that many are written at once.
        game.is_taken[slot] = False
    for place in range(cards):
        kind = game.dealt[place]
        if game.has_given_hand:
            zones.search_out(game, kind)
        else:
            game.is_taken[game.shuffle.order[place]] = True
            now.library, now.unseen[kind] = now.library - 1, now.unseen[kind] - 1
    zones.put_dealt(game, cards)
    for kind in range(game.kinds + game.commanders if game.sees_library else 0):
        game.worths[kind] = game.outlook.card


@inlined
def _bottom(game: Game, kind: int) -> None:
    zones.take(game, Zone.HAND, kind)
    # In the models of mana spent, these cards are never drawn.
    zones.put(game, Zone.EXILE if game.goal == Goal.SPEND else Zone.BOTTOM, kind)
    log(game, Event.MOVED, kind, Zone.HAND, Zone.BOTTOM)


@routine
def _play(game: Game, draws_first: bool) -> float:
    now, spent = game.now, 0.0
    while now.counts[Count.TURN] < game.turns:
        turn.begin_turn(game, draws_first or now.counts[Count.TURN] > 0)
        pilot.play_turn(game)
        turn.clean_up(game)
        spent += game.weights[now.counts[Count.TURN]] * now.score
        if now.has_won:
            return float(now.counts[Count.TURN])
        if now.has_lost:
            break
    return spent if game.goal == Goal.SPEND else game.turns + 1.0
