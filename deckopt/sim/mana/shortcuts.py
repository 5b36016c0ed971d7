"""Most spells need no line of play: the cards drawn plainly do, or plainly do not, cast them.

One look at the shuffle serves every aim. It says yes only where the player wins without a guess,
no only where no play could win, and leaves the rest to `on_curve`.
"""

import numpy as np
from numpy.typing import NDArray

from deckopt import limits
from deckopt.sim.mana.layout import ALWAYS, CASTABLE, EVERY_DROP, LANDS, NEVER, Game, Record
from deckopt.sim.mana.library import slot_at
from deckopt.sim.mana.matching import TOUCHES, Tally, Words, add, load, one, short, store
from deckopt.sim.mana.routines import inlined, routine

UNDECIDED = -1

# If a fetch land has no target of a colour left, the player has them all. So this many targets
# make the colour safe for a cost of no more coloured symbols.
_TARGETS = 3


@routine
def study_lands(game: Game, deck: NDArray[np.int64]) -> None:
    """What can be relied on in each land, whatever else is drawn."""
    game.has_boosts = 0
    game.cards[len(game.cards) - 1].reliable_until = limits.TURNS
    for kind in range(game.kinds):
        game.cards[kind].findable = 0
        for index in range(game.first_slot[kind], game.first_slot[kind + 1]):
            game.copy_at[game.slots[index]] = index - game.first_slot[kind]
    for kind in range(game.kinds):
        card = game.cards[kind]
        card.sure = card.closes = 0
        card.reliable_until = 0 if card.is_land else limits.TURNS
        game.has_boosts |= card.boosts * (deck[kind] > 0)
        for way in range(card.own_ways, card.way_count if deck[kind] else 0):
            game.cards[game.sources[card.ways[way]].kind].findable = 1
        if card.is_land and card.finds_play:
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
    """Sum up the cards seen by each turn, as the shuffle has them if nothing is searched out.

    Play can only bring a card sooner, or take a land out of the library first. So the sure figures
    leave out the lands that could be taken, and the hopeful ones allow for what comes instead.
    """
    seen = game.seen[0]
    seen.lands = seen.most_lands = seen.closers = seen.early_closers = 0
    seen.has_boost = seen.has_fetch = seen.has_search = seen.is_shifted = 0
    seen.reliable_until = limits.TURNS if game.lands_to_bottom == 0 else 0
    store(seen.fixed, one(0))
    store(seen.open, one(0))
    store(seen.hoped, one(0))
    for place in range(game.kept_lands):
        _see(seen, seen, game.cards[game.opening_lands[place]])
    for place in range(game.kept_spells):
        _see(seen, seen, game.cards[game.opening_spells[place]])
    seen.has_boost |= game.lands_to_bottom
    depth, blank = game.dealt, len(game.cards) - 1
    for turn in range(1, last_turn + 1):
        before, seen = game.seen[turn - 1], game.seen[turn]
        kind, may_be_taken = blank, 0
        if (turn > 1 or game.draws_first) and depth < game.size:
            slot = slot_at(game, depth)
            kind, depth = game.kind_at[slot], depth + 1
            # Searches take the first copies of a kind that are left.
            is_next = before.has_fetch & (game.copy_at[slot] < before.most_lands)
            may_be_taken = (turn > 1) & game.cards[kind].findable & (is_next | before.has_search)
        card = game.cards[kind]
        _see(seen, before, game.cards[blank if may_be_taken else kind])
        seen.most_lands += may_be_taken
        seen.is_shifted = before.is_shifted | may_be_taken | before.has_search & (turn > 1)
        seen.has_boost |= may_be_taken & game.has_boosts
        seen.ends_well = (1 - seen.is_shifted) & (1 - card.is_land | card.closes >> turn)
        seen.ends_tapped = (1 - seen.is_shifted) & card.is_land & (card.untapped.test == NEVER)


@inlined
def _see(seen: Record, before: Record, card: Record) -> None:
    seen.lands = before.lands + card.is_land
    seen.most_lands = before.most_lands + card.is_land
    seen.closers = before.closers | card.closes
    seen.early_closers = before.early_closers | (card.sure if card.closes & 14 == 14 else 0)
    seen.reliable_until = min(before.reliable_until, card.reliable_until)
    seen.has_boost = before.has_boost | card.boosts
    seen.has_fetch = before.has_fetch | (card.finds_play > 0)
    seen.has_search = before.has_search | card.searches
    store(seen.fixed, _with_one(load(before.fixed), card.sure if card.way_count == 1 else 0))
    store(seen.open, _with_one(load(before.open), card.sure))
    store(seen.hoped, _with_one(load(before.hoped), card.hopes))


@inlined
def _with_one(levels: Tally, sets: int) -> Tally:
    """Word i of `levels` has the sets with more than i sources: quicker than a tally, up to 4."""
    return (
        levels[0] | sets,
        levels[1] | levels[0] & sets,
        levels[2] | levels[1] & sets,
        levels[3] | levels[2] & sets,
    )


@inlined
def _covers(have: Words, need: Words) -> bool:
    lacking = need[0] & ~have[0] | need[1] & ~have[1] | need[2] & ~have[2] | need[3] & ~have[3]
    return bool(lacking == 0)


@inlined
def plain_outcome(game: Game, aim: Record) -> int:
    turn, cost = aim.turn, game.costs[aim.first_cost]
    latest = game.seen[turn]
    seen = game.seen[turn - 1 + latest.ends_well]
    # A choice of colour is no guess if only one is wanted, or if the first hand has them all.
    is_paid = _covers(seen.open if cost.colours <= 1 else seen.fixed, cost.levels)
    is_paid |= _covers(game.seen[0].open, cost.levels)
    is_paid &= (cost.total <= turn) & (cost.coloured <= (_TARGETS if seen.has_fetch else 4))
    closes = seen.closers >> turn & 1 != 0
    if cost.coloured >= turn:  # Then the last land has to pay a coloured symbol.
        closes = (turn <= 3) & (seen.early_closers & cost.levels[min(turn, 4) - 1] != 0)
    wins = is_paid & closes & (seen.lands >= turn) & (seen.reliable_until >= turn)

    mana = min(latest.most_lands - latest.ends_tapped, turn)
    may_pay = _covers(latest.hoped, cost.levels) | (aim.last_cost > aim.first_cost + 1)
    loses = (mana < cost.total) | (not may_pay and latest.is_shifted == 0)
    knows_drops = (latest.is_shifted == 0) | (latest.most_lands < turn)
    loses &= knows_drops & (latest.has_boost == 0)
    lost = EVERY_DROP if latest.most_lands >= turn else 0
    return CASTABLE | EVERY_DROP if wins else lost if loses else UNDECIDED
