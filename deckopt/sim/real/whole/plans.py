"""What the pilot is working towards: a card that it cannot cast yet, a goal, or a set of lands."""

from deckopt.sim.jit.routines import count_bits, inlined, routine
from deckopt.sim.real.matching import Tally, less, short, worst
from deckopt.sim.real.whole import board, zones
from deckopt.sim.real.whole.cards import NONE, Keyword, Zone
from deckopt.sim.real.whole.state import MOST_MANA, Game, Plan

_GOAL = 100.0  # For all the needs of the user's goal, short of the win that meeting them is.
_ASSEMBLY = (
    5.0  # A set of lands such as Tron, as a multiple of its extra mana: it is the deck's plan.
)
_TURNS_TO_DRAW = 2  # For a land or a colour that is not in hand.
# The share of a need that is met by a card in hand, and by a tutor in play or in hand.
_IN_HAND, _TUTOR_IN_PLAY, _TUTOR_IN_HAND = 0.75, 0.6, 0.45

# Next turn's mana: that in play, that which can be had once, the lands in hand, the colours in
# play, and the colours with those lands.
Reach = tuple[int, int, int, Tally, Tally]


@inlined
def _cost(game: Game, kind: int) -> int:
    """Of a spell with a discount: between what it is now, and what it usually comes down to."""
    card = game.cards[kind]
    if not card.full_cost:
        return card.cost
    delves = game.sides[kind].keywords & Keyword.DELVE != 0
    cost = (
        card.full_cost - board.discount(game, kind) - delves * zones.size(game.now, Zone.GRAVEYARD)
    )
    return min(cost, (cost + card.cost + 1) // 2)


@routine
def wait_for(game: Game, kind: int, reach: Reach) -> int:
    """The turns, after the next, before a card can be used."""
    return wait_given(game, kind, reach, short(game.cards[kind].need, reach[3]) != 0)


@inlined
def wait_given(game: Game, kind: int, reach: Reach, lacks_colours: bool) -> int:
    """The same, for a caller that knows whether the colours in play fall short."""
    need = game.cards[kind].need
    mana, stored, lands, colours, all_colours = reach
    lacking = _cost(game, kind) - mana - stored
    wait = max(min(lacking, lands) - 1, 0) + _TURNS_TO_DRAW * max(lacking - lands, 0)
    if lacks_colours:
        missing = worst(less(need, all_colours))[1]
        wait = max(wait, worst(less(need, colours))[1] - 1 + (_TURNS_TO_DRAW + 1) * missing)
    return min(wait, MOST_MANA - 1)


@routine
def have(game: Game, need: int) -> int:
    now, total = game.now, game.now.cast_for[need]
    for place in range(now.places):
        if now.board[place].side != NONE:
            total += game.needs[need].weights[now.board[place].side]
    return total


@routine
def is_goal_met(game: Game) -> bool:
    met = 0
    for need in range(game.need_count):
        met |= (have(game, need) >= game.needs[need].least) << need
    for number in range(game.plan_count):
        if not game.plans[number].extra_mana and game.plans[number].needs & ~met == 0:
            return True
    return False


@routine
def mana_in_prospect(game: Game) -> int:
    """The extra mana of a set of lands that the next land drop can complete."""
    now, extra = game.now, 0
    for number in range(game.plan_count):
        plan, missing, held = game.plans[number], 0, 0
        for need in range(game.need_count if plan.extra_mana else 0):
            if plan.needs >> need & 1 and not have(game, need):
                missing += 1
                for at in range(now.starts[Zone.HAND], now.starts[Zone.HAND + 1]):
                    held |= game.needs[need].weights[now.cards[at]]
        extra += plan.extra_mana * held * (missing == 1)
    return extra


@routine
def worth_of_plans(game: Game, reach: Reach) -> float:
    best = points = 0.0
    for number in range(game.plan_count):
        plan = game.plans[number]
        share = _share_of_plan(game, plan, reach)
        if plan.extra_mana:
            pieces, sources = count_bits(plan.needs), game.outlook.sources
            extra = sources[min(pieces + plan.extra_mana, MOST_MANA)] - sources[pieces]
            points += _ASSEMBLY * share * extra
        else:
            best = max(best, share)
    return points + _GOAL * best


@inlined
def _share_of_plan(game: Game, plan: Plan, reach: Reach) -> float:
    """A product, so that the last missing piece counts the most."""
    now, share, tutors_used = game.now, 1.0, 0
    for need in range(game.need_count):
        if not plan.needs >> need & 1:
            continue
        least, weights = game.needs[need].least, game.needs[need].weights
        missing, credit = least - have(game, need), 0.0
        for zone in (Zone.HAND, Zone.ASIDE, Zone.PLAYABLE_NEXT):
            for at in range(now.starts[zone], now.starts[zone + 1]):
                kind = now.cards[at]
                if missing > 0 and weights[kind] > 0:
                    wait = 0 if game.cards[kind].is_land else wait_for(game, kind, reach)
                    credit += min(weights[kind], missing) * (1 - _IN_HAND * 0.9**wait)
                    missing -= weights[kind]
        if missing > 0:
            found, tutors_used = _best_tutor(game, need, tutors_used, reach)
            credit += missing - found
        share *= 1 - 0.8 * min(credit / max(least, 1), 1.0)
    return share


@routine
def _best_tutor(game: Game, need: int, used: int, reach: Reach) -> tuple[float, int]:
    """The share of a card that a tutor stands for. `used` has a bit for each one spoken for."""
    now, best, chosen = game.now, 0.0, 0
    for place in range(min(now.places, 31)):
        side = now.board[place].side
        if side != NONE and game.sides[side].finds_needs >> need & 1 and not used >> place & 1:
            return _TUTOR_IN_PLAY, used | 1 << place
    for index in range(min(zones.size(now, Zone.HAND), 31)):
        kind, bit = now.cards[now.starts[Zone.HAND] + index], 1 << 31 + index
        if game.cards[kind].finds_needs >> need & 1 and not used & bit:
            share = _TUTOR_IN_HAND * 0.85 ** wait_for(game, kind, reach)
            if share > best:
                best, chosen = share, bit
    return best, used | chosen
