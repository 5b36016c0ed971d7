"""Most spells need no line of play: the cards drawn clearly do, or clearly do not, cast them.

One look at the shuffle serves every target. It says yes only where the player wins without a guess,
no only where no play could win, and leaves the rest to `games`.

A check asks for so many sources of a set of colours, and is one bit of a word. The checks of a set
lie side by side, from one source up. So counting a card, or testing a cost, takes one word.
"""

import numpy as np
from numpy.typing import NDArray

from deckopt import limits
from deckopt.sim.jit.routines import inlined, routine
from deckopt.sim.real import matching
from deckopt.sim.real.matching import add, one, short
from deckopt.sim.real.on_curve import state
from deckopt.sim.real.on_curve.state import Card, Condition, Game, Seen, Target
from deckopt.sim.real.shuffle import slot_at

EARLY_TURNS = 3  # Up to here, a land that is always untapped can be counted on as the last.
_EARLY = sum(1 << turn for turn in range(1, EARLY_TURNS + 1))

# If a fetch land has nothing of a colour left to find, the player has those lands already. So this
# many lands to find make the colour safe for a cost of no more coloured symbols.
_SAFE_FINDS = 3
_SAFE_SUPPLY = matching.tally_of(dict.fromkeys(matching.SETS, _SAFE_FINDS))


@routine
def study_lands(game: Game, deck: NDArray[np.int64]) -> None:
    """What can be relied on in each land, whatever else is drawn."""
    game.has_boosts = game.has_scries = game.reorders_lands = False
    blank = game.cards[state.BLANK]
    blank.reliable_until = blank.plain_until = limits.TURNS
    for kind in range(game.kinds):
        game.cards[kind].is_findable = False
        for index in range(game.shuffle.first_slot[kind], game.shuffle.first_slot[kind + 1]):
            game.copy_at[game.shuffle.slots[index]] = index - game.shuffle.first_slot[kind]
    for kind in range(game.rows):
        card = game.cards[kind]
        if card.origin < game.kinds and deck[card.origin]:
            for mode in range(card.own_modes, card.mode_count):
                game.cards[game.sources[card.modes[mode]].kind].is_findable = True
            game.has_scries |= card.scries > 0
            game.reorders_lands |= card.digs > 0 or card.help >= state.GIVES_MANA
            for other in range(game.kinds if card.digs and not card.leaves_rest else 0):
                game.cards[other].is_findable = True
    for kind in range(game.kinds):
        card = game.cards[kind]
        sure = card.untapped_turns = 0
        card.reliable_until = 0 if card.is_land else limits.TURNS
        game.has_boosts |= (card.plain_until < limits.TURNS) & (deck[kind] > 0)
        if card.is_land and card.finds_play:
            sure = _study_fetch_land(game, deck, card)
        if card.is_land and card.makes_mana and not card.bounces:
            card.reliable_until = limits.TURNS
            card.untapped_turns |= _turns_untapped(card.untapped)
            for mode in range(card.own_modes):
                sure |= game.sources[card.modes[mode]].sets
        card.sure_checks = _checks_of(game, sure)
        card.best_checks = _checks_of(game, card.best_sets)
        is_own_mana = card.is_land and not card.finds_play
        card.unsure_checks = _checks_of(game, card.best_sets & ~card.sets) if is_own_mana else 0
        card.fixed_checks = card.sure_checks if card.mode_count == 1 else 0
        card.early_checks = card.sure_checks if card.untapped_turns & _EARLY == _EARLY else 0


@routine
def _checks_of(game: Game, sets: int) -> int:
    checks = 0
    for check in range(state.CHECKS):
        checks |= (sets >> game.checked[check] & 1) << check
    return checks


@inlined
def _study_fetch_land(game: Game, deck: NDArray[np.int64], card: Card) -> int:
    """Returns the sets that it can be relied on to be in."""
    sure, untapped, supply = 0, 0, one(0)
    for mode in range(card.own_modes, card.mode_count):
        source = game.sources[card.modes[mode]]
        found = game.cards[source.kind]
        if found.mode_count == 1 and found.makes_mana and not source.bounces:
            card.reliable_until += deck[source.kind]
            for _ in range(deck[source.kind] if source.untapped.test == state.ALWAYS else 0):
                untapped, supply = untapped + 1, add(supply, one(source.sets))
    if not card.makes_mana:
        while_stocked = _turns_between(0, min(untapped, limits.TURNS))
        card.untapped_turns = _turns_untapped(card.finds_untapped) & while_stocked
        scarce = short(_SAFE_SUPPLY, supply)
        for colour in range(matching.COLOURS):
            sure |= 0 if matching.has_colour(scarce, colour) else matching.sets_with(1 << colour)
    return sure


@inlined
def _turns_between(first: int, last: int) -> int:
    """A bit for each of them, both ends included."""
    return (2 << last) - (1 << first)


@inlined
def _has_turn(turns: int, turn: int) -> bool:
    return turns >> turn & 1 == 1


@inlined
def _turns_untapped(condition: Condition) -> int:
    """Bit t is set if a land with this condition surely enters untapped as the t-th."""
    if condition.test == state.WHEN:
        return _turns_between(min(condition.least, limits.TURNS), min(condition.most, limits.TURNS))
    if condition.test == state.LANDS:
        least, most = min(condition.least, limits.TURNS + 1), min(condition.most, limits.TURNS)
        return _turns_between(least + 1, most + 1)
    return -1 if condition.test == state.ALWAYS else 0


@routine
def look_ahead(game: Game, last_turn: int) -> None:
    """Sum up the cards seen by each turn, as the shuffle has them if nothing is searched out.

    Play can only bring a card sooner, or take a land out of the library first. So the sure figures
    leave out the lands that could be taken, and the best-case ones allow for what comes instead.
    """
    _see_opening_hand(game)
    depth = game.dealt
    for turn in range(1, last_turn + 1):
        before, seen = game.seen[turn - 1], game.seen[turn]
        kind, may_be_taken = state.BLANK, False
        has_fetch = (before.traits & state.FETCHES != 0) & (turn > 1)
        has_search = (before.traits & state.SEARCHES != 0) & (turn > max(before.plain_until, 1))
        if (turn > 1 or game.draws_first) and depth < game.shuffle.size:
            slot = slot_at(game.shuffle, depth)
            kind, depth = game.shuffle.kind_at[slot], depth + 1
            # Searches take the first copies of a kind that are left.
            is_next = game.copy_at[slot] < before.most_lands
            may_be_taken = game.cards[kind].is_findable & (has_fetch & is_next | has_search)
        card = game.cards[kind]
        _see(game, seen, before, game.cards[kind + (state.BLANK - kind) * may_be_taken])
        seen.most_lands += may_be_taken
        if has_search & game.has_scries:  # It keeps a land for the count or a colour, and no more.
            seen.untapped_turns, seen.early_checks = before.untapped_turns, before.early_checks
        # A spell that has to be paid for helps no sooner than on the turn after it is drawn.
        plain_until = max(card.plain_until, turn - (card.plain_until == 0))
        plain_until = turn - 1 if may_be_taken & game.has_boosts else plain_until
        seen.plain_until = min(before.plain_until, plain_until)
        seen.is_shifted = before.is_shifted | may_be_taken | has_search
        is_untapped = _has_turn(card.untapped_turns, turn)
        # A land that comes sooner is still the last, if the lands keep their order.
        is_last = not (may_be_taken | seen.is_shifted & game.reorders_lands)
        seen.ends_untapped = is_untapped & is_last if card.is_land else not seen.is_shifted
        seen.ends_tapped = (
            (not seen.is_shifted) & card.is_land & (card.untapped.test == state.NEVER)
        )


@inlined
def _see_opening_hand(game: Game) -> None:
    seen = game.seen[0]
    seen.lands = seen.most_lands = -game.lands_to_bottom
    seen.untapped_turns = seen.early_checks = seen.traits = 0
    seen.sure_passed = seen.fixed_passed = seen.best_passed = seen.unsure_checks = 0
    seen.reliable_until = limits.TURNS if game.lands_to_bottom <= 1 else 0
    seen.plain_until, seen.extra_mana = limits.TURNS, 0
    spare_untapped_turns = spare_early_checks = 0
    for place in range(game.kept_lands + game.kept_spells):
        spell = place - game.kept_lands
        card = game.cards[game.opening_lands[place] if spell < 0 else game.opening_spells[spell]]
        spare_untapped_turns |= seen.untapped_turns & card.untapped_turns
        spare_early_checks |= seen.early_checks & card.early_checks
        seen.plain_until = min(seen.plain_until, card.plain_until)
        _see(game, seen, seen, card)
    if game.lands_to_bottom:  # It is chosen to spare the colours, but may be the untapped land.
        seen.untapped_turns, seen.early_checks = spare_untapped_turns, spare_early_checks


@inlined
def _see(game: Game, seen: Seen, before: Seen, card: Card) -> None:
    seen.lands = before.lands + card.is_land
    seen.most_lands = before.most_lands + card.is_land
    seen.untapped_turns = before.untapped_turns | card.untapped_turns
    seen.early_checks = before.early_checks | card.early_checks
    seen.reliable_until = min(before.reliable_until, card.reliable_until)
    seen.extra_mana = before.extra_mana + card.extra_mana
    seen.traits = before.traits | card.traits
    seen.sure_passed = with_source(game, before.sure_passed, card.sure_checks)
    seen.fixed_passed = with_source(game, before.fixed_passed, card.fixed_checks)
    seen.best_passed = with_source(game, before.best_passed, card.best_checks)
    seen.unsure_checks = before.unsure_checks | card.unsure_checks


@inlined
def with_source(game: Game, passed: int, counts_for: int) -> int:
    """One more source passes the next check of each set that it counts for."""
    return passed | (passed << 1 | game.first_checks) & counts_for


@inlined
def quick_outcome(game: Game, target: Target) -> int:
    """Works out every test, since a branch on any of them would often be mispredicted."""
    latest = game.seen[target.turn]
    wins, loses = _surely_wins(game, target), _surely_loses(latest, target)
    every_drop = wins | loses & (latest.most_lands >= target.turn)
    is_open = not (wins | loses)
    return state.CASTABLE * wins | state.EVERY_DROP * every_drop | state.UNDECIDED * is_open


@inlined
def _surely_wins(game: Game, target: Target) -> bool:
    turn = target.turn
    seen = game.seen[turn - 1 + game.seen[turn].ends_untapped]
    # A choice of colour is no guess if only one is wanted, or if turn one shows every land.
    is_paid = target.checks & ~(seen.fixed_passed | seen.sure_passed * (target.colours <= 1)) == 0
    first = game.seen[1]
    is_paid |= (target.checks & ~first.sure_passed == 0) & _has_last_land(first, target)
    # The player may count on a colour that a land does not then give.
    is_paid &= target.checks & game.seen[turn - 1].unsure_checks == 0
    is_paid &= (target.coloured <= _SAFE_FINDS) | (seen.traits & state.FETCHES == 0)
    is_paid &= (target.coloured <= game.seen[0].lands) | (game.lands_to_bottom == 0)
    has_lands = min(seen.lands, seen.reliable_until) >= turn
    return target.is_provable & is_paid & _has_last_land(seen, target) & has_lands


@inlined
def _has_last_land(seen: Seen, target: Target) -> bool:
    """It must enter untapped, and pay either a generic symbol or a coloured one."""
    pays_generic = _has_turn(seen.untapped_turns, target.turn) & (target.coloured < target.turn)
    return pays_generic | (seen.early_checks & target.last_land_checks != 0)


@inlined
def _surely_loses(seen: Seen, target: Target) -> bool:
    turn, is_plain = target.turn, target.turn <= seen.plain_until
    mana = min(seen.most_lands - seen.ends_tapped, turn) + seen.extra_mana * (1 - is_plain)
    has_one_cost = target.end_cost == target.first_cost + 1
    lacks_colour = has_one_cost & (target.checks & ~seen.best_passed != 0)
    lacks_colour &= is_plain | (seen.traits & state.BOOSTS == 0)
    lacks_lands = is_plain & (seen.most_lands < min(turn, target.total))
    return lacks_lands | (not seen.is_shifted) & ((mana < target.total) | lacks_colour)
