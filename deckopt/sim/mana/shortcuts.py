"""Most spells need no line of play: the cards drawn plainly do, or plainly do not, cast them.

One look at the shuffle serves every aim. It says yes only where the player wins without a guess,
no only where no play could win, and leaves the rest to `on_curve`.
"""

import numpy as np
from numpy.typing import NDArray

from deckopt import limits
from deckopt.sim.mana.layout import ALWAYS, CASTABLE, EVERY_DROP, LANDS, Game, Record
from deckopt.sim.mana.library import slot_at
from deckopt.sim.mana.matching import TOUCHES, add, load, one, short, store
from deckopt.sim.mana.routines import inlined, routine

UNDECIDED = -1

# If a fetch land has no target of a colour left, the player has them all. So this many targets
# make the colour safe for a cost of no more coloured symbols.
_TARGETS = 3


@routine
def study_lands(game: Game, deck: NDArray[np.int64]) -> None:
    """What can be relied on in each land, whatever else is drawn."""
    for kind in range(game.kinds):
        game.cards[kind].findable = 0
    for kind in range(game.kinds):
        card = game.cards[kind]
        card.sure = card.closes = card.reliable_until = 0
        if card.is_land and deck[kind] and card.finds_play:
            _study_fetch_land(game, deck, card)
        if card.is_land and card.makes_mana and not card.bounces:
            card.reliable_until = limits.TURNS
            card.closes |= _turns_untapped(card.untapped)
            for way in range(card.own_ways):
                card.sure |= game.sources[card.ways[way]].touches


@inlined
def _study_fetch_land(game: Game, deck: NDArray[np.int64], card: Record) -> None:
    untapped, supply = 0, one(0)
    for way in range(card.own_ways, card.way_count):
        source = game.sources[card.ways[way]]
        target = game.cards[source.kind]
        target.findable = 1
        if target.way_count == 1 and source.makes and not source.bounces:
            card.reliable_until += deck[source.kind]
            for _ in range(deck[source.kind] if source.untapped.test == ALWAYS else 0):
                untapped, supply = untapped + 1, add(supply, one(source.touches))
    if not card.makes_mana:
        card.closes = _turns_untapped(card.finds_untapped) & (2 << min(untapped, limits.TURNS)) - 1
        scarce = short((-(_TARGETS & 1), -(_TARGETS >> 1), 0, 0), supply)
        for colour in (1, 2, 4, 8, 16, 32):
            card.sure |= 0 if scarce >> colour & 1 else TOUCHES[colour]


@inlined
def _turns_untapped(condition: Record) -> int:
    """Bit t is set if a land with this condition surely enters untapped as the t-th."""
    if condition.test == LANDS:
        return int((4 << min(condition.most, limits.TURNS)) - (2 << min(condition.least, 61)))
    return -1 if condition.test == ALWAYS else 0


@routine
def look_ahead(game: Game, last_turn: int) -> None:
    """Sum up the lands seen by each turn, for as long as no play can change what is drawn."""
    seen = game.seen[0]
    seen.lands = seen.closers = seen.has_boost = seen.has_fetch = seen.has_search = 0
    seen.all_close, seen.reliable_until = -1, limits.TURNS
    store(seen.fixed, one(0))
    store(seen.open, one(0))
    store(seen.hoped, one(0))
    for place in range(game.kept_lands):
        _see(seen, seen, game.cards[game.opening_lands[place]])
    for place in range(game.kept_spells):
        seen.has_boost = 1
        seen.has_search |= game.cards[game.opening_spells[place]].searches
    game.certain = -1 if game.lands_to_bottom else 0
    depth = game.dealt
    for turn in range(1, 1 if game.lands_to_bottom else last_turn + 1):
        before, card = game.seen[turn - 1], game.cards[len(game.cards) - 1]
        if (turn > 1 or game.draws_first) and depth < game.size:
            card = game.cards[game.kind_at[slot_at(game, depth)]]
            depth += 1
        if turn > 1 and before.has_search | before.has_fetch & card.findable:
            return
        _see(game.seen[turn], before, card)
        game.seen[turn].ends_well = 1 - card.is_land | card.closes >> turn & 1
        game.certain = turn


@inlined
def _see(seen: Record, before: Record, card: Record) -> None:
    land = -card.is_land
    seen.lands = before.lands + card.is_land
    seen.closers = before.closers | card.closes
    seen.all_close = before.all_close & (card.closes | ~land)
    seen.reliable_until = min(before.reliable_until, card.reliable_until | ~land & 255)
    seen.has_boost = before.has_boost | card.boosts
    seen.has_fetch = before.has_fetch | card.is_land & (card.finds_play > 0)
    seen.has_search = before.has_search | card.searches
    store(seen.fixed, add(load(before.fixed), one(card.sure if card.way_count == 1 else 0)))
    store(seen.open, add(load(before.open), one(card.sure)))
    store(seen.hoped, add(load(before.hoped), one(card.hopes & land)))


@inlined
def plain_outcome(game: Game, aim: Record) -> int:
    if game.certain < 0:
        return UNDECIDED
    turn, cost = aim.turn, game.costs[aim.first_cost]
    known = min(turn, game.certain)
    latest = game.seen[known]
    seen = game.seen[known - (known == turn and not latest.ends_well)]
    need = load(cost.need)
    # A choice of colour is no guess if only one is wanted, or if the first hand has them all.
    colours = seen.open if cost.colours <= 1 else seen.fixed
    is_paid = (short(need, load(colours)) == 0) | (short(need, load(game.seen[0].open)) == 0)
    last_land = seen.closers if cost.coloured < turn else seen.all_close
    has_lands = (seen.lands >= turn) & (seen.reliable_until >= turn) & (last_land >> turn & 1)
    if (
        is_paid
        & has_lands
        & (cost.total <= turn)
        & (cost.coloured <= _TARGETS or not seen.has_fetch)
    ):
        return CASTABLE | EVERY_DROP
    if known < turn or latest.has_boost:
        return UNDECIDED
    lacks_colour = aim.last_cost == aim.first_cost + 1 and short(need, load(latest.hoped)) != 0
    if min(latest.lands, turn) < cost.total or lacks_colour:
        return EVERY_DROP if latest.lands >= turn else 0
    return UNDECIDED
