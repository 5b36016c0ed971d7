"""The mulligans, the hand and the library, and which colours the player wants next."""

from deckopt.sim.jit.routines import count_bits, inlined, routine
from deckopt.sim.real.game_log import Event, note
from deckopt.sim.real.matching import Tally, above_zero, add, one, short
from deckopt.sim.real.pool.state import NONE, Card, Game
from deckopt.sim.real.shuffle import copy_left, next_left, reshuffle, slot_at


@inlined
def deal(game: Game) -> None:
    """Take mulligans until a hand is kept."""
    shuffle, attempt = game.shuffle, 0
    while True:
        drawn, least_lands, most_lands, kept, spells_kept = game.attempts[attempt]
        reshuffle(shuffle, drawn)
        lands = 0
        for depth in range(drawn):
            lands += shuffle.is_land[shuffle.kind_at[slot_at(shuffle, depth)]]
        if least_lands <= lands <= most_lands:
            break
        note(game.log, Event.MULLIGAN, lands)
        attempt += 1
    game.stamp += 1
    game.land_count = game.spell_count = 0
    game.next_card = drawn
    for depth in range(drawn):
        _take(game, shuffle.order[depth], Event.KEEP)
    for _ in range(drawn - kept):
        _bottom(game, game.spell_count > spells_kept)


@routine
def _bottom(game: Game, is_spell: bool) -> None:
    """The most expensive spell, or the land that the others best make up for."""
    choice, most = 0, -(2**62)
    for place in range(game.spell_count if is_spell else game.land_count):
        if is_spell:
            card = game.cards[game.spells[place]]
            spare = game.costs[card.first_cost].total if card.end_cost else 2**61
        else:
            spare = -usefulness(game, _sets_of(game, game.lands[place]), prospects(game, place))
        if spare > most:
            choice, most = place, spare
    kind = remove_spell(game, choice) if is_spell else remove_land(game, choice)
    note(game.log, Event.BOTTOM, kind)


@inlined
def draw(game: Game) -> None:
    depth = next_left(game.shuffle, game.gone, game.stamp, game.next_card)
    if depth < game.shuffle.size:
        game.next_card = depth + 1
        _take(game, game.shuffle.order[depth], Event.DRAW)


@inlined
def _take(game: Game, slot: int, event: int) -> None:
    """Into the hand. A spell with a land on its back is held as a spell."""
    kind = game.shuffle.kind_at[slot]
    is_land = game.shuffle.is_land[kind]
    game.gone[slot] = game.stamp
    game.lands[game.land_count] = game.spells[game.spell_count] = kind
    game.land_count += is_land
    game.spell_count += 1 - is_land
    note(game.log, event, kind)


@inlined
def hold_land(game: Game, kind: int) -> None:
    game.lands[game.land_count] = kind
    game.land_count += 1


@inlined
def remove_land(game: Game, place: int) -> int:
    """The last land takes its place. Returns its kind."""
    kind = game.lands[place]
    game.land_count -= 1
    game.lands[place] = game.lands[game.land_count]
    return kind


@inlined
def remove_spell(game: Game, place: int) -> int:
    kind = game.spells[place]
    game.spell_count -= 1
    game.spells[place] = game.spells[game.spell_count]
    return kind


@inlined
def _sets_of(game: Game, kind: int) -> int:
    """Those of a land's first choice. A fetch land counts for every colour."""
    card = game.cards[kind]
    return ~1 if card.finds_play else game.sources[card.first_source].sets


@routine
def prospects(game: Game, without: int) -> Tally:
    """The supply of the battlefield and of the lands in hand, but for one and for fetch lands."""
    supply = game.supply
    for place in range(game.land_count):
        if place != without:
            supply = add(supply, one(game.sources[game.cards[game.lands[place]].first_source].sets))
    return supply


@inlined
def unlocked(game: Game, sets: int, supply: Tally) -> int:
    """The worth of the spells in hand that lack one of a new source's colours."""
    worth = 0
    for place in range(game.spell_count):
        card = game.cards[game.spells[place]]
        worth += card.worth * (short(card.need, supply) & sets != 0)
    return worth


@inlined
def usefulness(game: Game, sets: int, supply: Tally) -> int:
    """First for the hand, then for the deck's colours with no source, then for those with few."""
    lacking = short(game.deck_need, supply) & sets
    if not lacking:  # Then no spell in hand lacks it either.
        return 0
    missing = lacking & ~above_zero(supply)
    return unlocked(game, sets, supply) << 14 | count_bits(missing) << 7 | count_bits(lacking)


@routine
def best_source(game: Game, card: Card, supply: Tally) -> int:
    choice, best = card.first_source, -1
    for source in range(card.first_source, card.end_source):
        merit = usefulness(game, game.sources[source].sets, supply)
        if merit > best:
            choice, best = source, merit
    return choice


@routine
def best_find(game: Game, card: Card, supply: Tally) -> int:
    """The slot of the most useful land that is left to search out, or `NONE`."""
    choice, best = NONE, -1
    for target in range(card.target_count):
        kind = card.targets[target]
        slot = copy_left(game.shuffle, game.gone, game.stamp, kind)
        if slot != NONE:
            merit = usefulness(game, _sets_of(game, kind), supply)
            if merit > best:
                choice, best = slot, merit
    return choice


@inlined
def search_out(game: Game, slot: int) -> int:
    """Returns its kind."""
    game.gone[slot] = game.stamp
    note(game.log, Event.FIND, game.shuffle.kind_at[slot])
    return game.shuffle.kind_at[slot]
