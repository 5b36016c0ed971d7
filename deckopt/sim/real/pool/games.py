"""The kernel. Each turn plays a land, and casts the spells that are worth most together."""

import numpy as np
from numpy.typing import NDArray

from deckopt.sim.jit.kernels import kernel
from deckopt.sim.jit.routines import inlined, routine
from deckopt.sim.real.game_log import Event, note
from deckopt.sim.real.matching import Tally, add, larger, one, short
from deckopt.sim.real.pool import hand, state
from deckopt.sim.real.pool.state import NONE, Card, Game, Play
from deckopt.sim.real.shuffle import lay_out, restart


@kernel
def play_games(
    game: Game,
    decks: NDArray[np.int64],
    homes: NDArray[np.int64],
    seed: int,
    numbers: tuple[int, int],
    sums: NDArray[np.float64],
) -> None:
    """Add the score of each deck's game g to column `g % columns` of its row of `sums`.

    A deck takes its slots from its row of `homes`, so those with one home get much the same games.
    """
    for row in range(len(decks)):
        _study_list(game, decks[row], homes[row])
        column = numbers[0] % sums.shape[1]
        for number in range(numbers[0], numbers[1]):
            sums[row, column] += _play(game, game.first_draws[restart(game.shuffle, seed, number)])
            column = column + 1 if column + 1 < sums.shape[1] else 0


@routine
def _study_list(game: Game, deck: NDArray[np.int64], home: NDArray[np.int64]) -> None:
    game.deck_need, game.has_cyclers = one(0), False
    slot = 0
    for kind in range(game.shuffle.kinds):
        game.shuffle.listed[kind], game.shuffle.home[kind] = home[kind], slot
        slot += home[kind]
        if deck[kind]:
            game.deck_need = larger(game.deck_need, game.cards[kind].need)
            game.has_cyclers |= game.cards[kind].land_cost != NONE
    lay_out(game.shuffle, deck)


@inlined
def _play(game: Game, draws_first: bool) -> float:
    game.lands_in_play = game.mana = game.log.length = 0
    game.supply, score = one(0), 0.0
    hand.deal(game)
    for turn in range(1, game.turns + 1):
        note(game.log, Event.TURN, turn)
        if draws_first or turn > 1:
            hand.draw(game)
        score += game.weights[turn] * _take_turn(game)
    return score


@inlined
def _take_turn(game: Game) -> int:
    """Returns the worth of what is played, less a price for what is stranded."""
    game.ready, game.ready_mana = game.supply, game.mana
    has_land = game.land_count > 0
    worth = _play_land(game) if has_land else 0
    play = game.plays[_best_play(game, game.ready, game.ready_mana)]
    worth, places = worth + play.worth, play.places
    place = game.spell_count
    while places:
        place -= 1
        if places >> place:
            places ^= 1 << place
            _resolve(game, hand.remove_spell(game, place))
    if game.has_cyclers:
        _cycle(game, play, has_land)
    if not has_land and game.land_count:  # It was found just now.
        worth += _play_land(game)
    return worth - game.stranded_cost * _stranded(game)


@inlined
def _stranded(game: Game) -> int:
    """The spells in hand for which there is enough mana in play, but not of the right colours."""
    count = 0
    if short(game.deck_need, game.supply):
        for place in range(game.spell_count):
            card = game.cards[game.spells[place]]
            is_due = game.costs[card.first_cost].total <= game.mana
            count += is_due & (short(card.need, game.supply) != 0)
    return count


@inlined
def _best_play(game: Game, supply: Tally, mana: int) -> int:
    """Lists in `game.plays` each set of spells that can be paid for. Returns the best one."""
    count, choice = 1, 0
    for place in range(game.spell_count):
        card, without_it = game.cards[game.spells[place]], count
        for index in range(card.first_cost, card.end_cost):
            cost = game.costs[index]
            if cost.total > mana:
                break
            for earlier in range(without_it):
                others = game.plays[earlier]
                if others.total + cost.total > mana or count == state.PLAYS:
                    continue
                due = add(others.due, cost.due)
                if short(due, supply):
                    continue
                play = game.plays[count]
                play.places, play.worth = others.places | 1 << place, others.worth + card.worth
                play.total, play.due = others.total + cost.total, due
                choice = count if play.worth > game.plays[choice].worth else choice
                count += 1
    return choice


@inlined
def _play_land(game: Game) -> int:
    """Returns what it is worth beyond its mana."""
    place = 0
    for other in range(1, game.land_count):
        if game.lands[other] != game.lands[0]:
            place = _choose_land(game)
            break
    source, is_untapped, found = _as_played(game, place)
    kind = hand.remove_land(game, place)
    note(game.log, Event.PLAY, kind)
    if found != NONE:
        hand.search_out(game, found)
    _add_source(game, source)
    game.lands_in_play += 1
    if is_untapped:
        game.ready = add(game.ready, game.sources[source].supply)
        game.ready_mana += game.sources[source].mana
    return game.cards[kind].worth * game.shuffle.is_land[kind]


@inlined
def _choose_land(game: Game) -> int:
    """The one that casts most now; of those, a tapped one; of those, the most useful colours."""
    choice, best = 0, (-1, False, -1)
    for place in range(game.land_count):
        if _is_repeated(game, place):
            continue
        number, is_untapped, _ = _as_played(game, place)
        source, ready, mana = game.sources[number], game.ready, game.ready_mana
        if is_untapped:
            ready, mana = add(ready, source.supply), mana + source.mana
        worth = game.plays[_best_play(game, ready, mana)].worth
        merit = worth, not is_untapped, hand.usefulness(game, source.sets, game.supply)
        if merit > best:
            choice, best = place, merit
    return choice


@inlined
def _is_repeated(game: Game, place: int) -> bool:
    is_repeated = False
    for earlier in range(place):
        is_repeated |= game.lands[earlier] == game.lands[place]
    return is_repeated


@inlined
def _as_played(game: Game, place: int) -> tuple[int, bool, int]:
    """The source that a land in hand would be, whether untapped, and the slot it would fetch."""
    card = game.cards[game.lands[place]]
    number, found = card.first_source, NONE
    if card.end_source > number + 1:
        number = hand.best_source(game, card, hand.prospects(game, place))
    elif card.finds_play and not card.end_cost:
        found = hand.best_find(game, card, hand.prospects(game, place))
        if found != NONE:
            number = game.cards[game.shuffle.kind_at[found]].first_source
    source = game.sources[number]
    is_untapped = source.least_lands <= game.lands_in_play <= source.most_lands
    return number, is_untapped and not (found != NONE and card.finds_tapped), found


@inlined
def _add_source(game: Game, source: int) -> None:
    game.supply = add(game.supply, game.sources[source].supply)
    game.mana += game.sources[source].mana


@inlined
def _resolve(game: Game, kind: int) -> None:
    card = game.cards[kind]
    note(game.log, Event.CAST, kind)
    if card.end_source > card.first_source or card.finds_play or card.finds_hand:
        _bring_mana(game, card)


@routine
def _bring_mana(game: Game, card: Card) -> None:
    """What a spell brings can be tapped from the next turn on."""
    if card.end_source > card.first_source and not card.is_land:
        _add_source(game, hand.best_source(game, card, hand.prospects(game, NONE)))
    for count in range(card.finds_play + card.finds_hand):
        found = hand.best_find(game, card, hand.prospects(game, NONE))
        if found == NONE:
            return
        kind = hand.search_out(game, found)
        if count < card.finds_play:
            _add_source(game, game.cards[kind].first_source)
            game.lands_in_play += 1
        else:
            hand.hold_land(game, kind)


@routine
def _cycle(game: Game, play: Play, has_dropped: bool) -> None:
    """With the mana that `play` leaves, trade a spell for a land: by cycling, or by its back.

    The player does so with no land in hand and too little mana for that spell, or for a colour
    that the hand lacks.
    """
    for place in range(game.spell_count):
        card = game.cards[game.spells[place]]
        if card.land_cost == NONE or (card.is_land and has_dropped):
            continue
        cost = game.costs[card.land_cost]
        if play.total + cost.total > game.ready_mana or short(add(play.due, cost.due), game.ready):
            continue
        supply = hand.prospects(game, NONE)
        found = NONE if card.is_land else hand.best_find(game, card, supply)
        if found == NONE and not card.is_land:
            continue
        kind = game.spells[place] if card.is_land else game.shuffle.kind_at[found]
        is_stuck = not game.land_count and game.mana < game.costs[card.first_cost].total
        if is_stuck or hand.unlocked(
            game, game.sources[game.cards[kind].first_source].sets, supply
        ):
            given_up = hand.remove_spell(game, place)
            if found != NONE:
                note(game.log, Event.CYCLE, given_up)
                hand.search_out(game, found)
            hand.hold_land(game, kind)
            return
