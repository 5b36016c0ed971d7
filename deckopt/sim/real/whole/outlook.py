"""The pilot's judgement: how good a position is, in points. It reads only what the player knows.

A point is one damage where the goal is to win, and otherwise one mana spent this turn. Every choice
of the pilot, from a turn's plan to the card to discard, is the one that leaves the most points.
"""

from deckopt.sim.jit.routines import count_bits, inlined, routine
from deckopt.sim.real.matching import Tally, add, one, sets_with, short
from deckopt.sim.real.whole import board, zones
from deckopt.sim.real.whole.cards import NONE, UNKNOWN, Action, Count, Keyword, Side, When, Zone
from deckopt.sim.real.whole.plans import Reach, mana_in_prospect, wait_given, worth_of_plans
from deckopt.sim.real.whole.state import MOST_MANA, Game, Goal

WIN = 10_000.0
LETHAL_POISON = 10
EFFORT = 0.001  # Taken off for each move, so that none is made for nothing.
SUSPENDED = 0.95  # Of the same spell in hand, were there mana for it.
DECK_COLOURS = 0.004  # For each set of colours that some spell of the deck lacks.
LAND_SPEED = 0.002  # A slow land is best played with mana to spare, so it is worth less to hold.
_LAND_IN_HAND = 0.6  # Of the same land in play. Each further one is worth that much less again.
_NO_BEARER = 0.3  # The share of a pump spell or an Aura that is left with no creature for it.
_LIFE = 0.02  # Life is no danger until it is low, but no player pays it for nothing.

Held = tuple[float, float, float]  # Of spells: their worth, their mana, and how many are unknown.


@routine
def evaluate(game: Game) -> float:
    now, outlook = game.now, game.outlook
    game.work += 2 + (now.places + zones.size(now, Zone.HAND)) // 4
    if now.has_won or now.has_lost:
        return WIN * (1 - 2 * now.has_lost) + _LIFE * now.counts[Count.LIFE]
    dealt = game.opponent_life - now.counts[Count.OPPONENT_LIFE] + _poison_as_damage(game)
    points = now.score + now.foresight + outlook.damage * dealt
    points += worth_of_life(game, now.counts[Count.LIFE])
    worth, reach = _sources(game)
    lacking = short(game.deck_need, reach[3])
    points += worth + _held_worth(game, reach, _spells(game, reach, lacking != 0))
    points -= DECK_COLOURS * count_bits(lacking)
    for depth in range(min(zones.size(now, Zone.TOP), 3)):
        kind = now.cards[now.starts[Zone.TOP + 1] - 1 - depth]
        points += (outlook.draws[kind] - outlook.card) * outlook.later[depth] * 0.7
    for number in range(now.delay_count):  # A suspended card is as good as cast, or drawn.
        delay = now.delays[number]
        if (
            delay.zone == Zone.EXILE
            and game.steps[game.rows[delay.row].steps[0]].action == Action.CAST
        ):
            wait = max(delay.turn - now.counts[Count.TURN] - 1, 0)
            points += SUSPENDED * payoff(game, delay.card, wait, reach)
        points += outlook.card * game.rows[delay.row].cards
    return points + worth_of_plans(game, reach) if game.plan_count else points


@inlined
def _poison_as_damage(game: Game) -> float:
    """At the rate that makes it lethal too."""
    return game.now.poison * game.opponent_life / LETHAL_POISON


@inlined
def worth_of_life(game: Game, life: int) -> float:
    return _LIFE * min(life, game.life) - 0.3 * game.outlook.damage * max(5 - life, 0)


@inlined
def strike(game: Game, place: int, is_lasting: bool) -> float:
    """What a creature's attack is worth."""
    power, keywords = board.might(game, place, is_lasting)
    power *= (keywords & Keyword.DEFENDER == 0) << (keywords & Keyword.DOUBLE_STRIKE != 0)
    return power * (game.opponent_life / LETHAL_POISON if keywords & Keyword.INFECT else 1.0)


@routine
def _sources(game: Game) -> tuple[float, Reach]:
    """The worth of the battlefield and of the lands in hand, and the mana that they promise."""
    worth, mana, stored, colours = _battlefield(game)
    land_worth, lands, all_colours = _lands_in_hand(game, mana, colours)
    stored += mana_in_prospect(game) if game.plan_count else 0
    worth += land_worth + game.outlook.sources[min(mana, MOST_MANA)]
    return worth, (mana, stored, lands, colours, all_colours)


@inlined
def _battlefield(game: Game) -> tuple[float, int, int, Tally]:
    now, outlook = game.now, game.outlook
    worth, mana, stored, colours = 0.0, 0, 0, one(0)
    for place in range(now.places):
        permanent = now.board[place]
        if permanent.side == NONE:
            continue
        side = game.sides[permanent.usual_side]
        made, kinds = 1, side.simple_mana
        if board.has(now.whens, When.MORE_MANA):
            made, kinds = lasting_mana(game, place)
        elif side.is_mere_land and not permanent.charge:
            mana, colours = mana + 1, add(colours, one(sets_with(kinds)))
            continue
        elif not (side.mana_colours or permanent.chosen or board.has(side.whens, When.MANA)):
            made = side.filtered_mana
        elif not kinds:
            made, kinds = lasting_mana(game, place)
        mana, stored = mana + made, stored + side.stored_mana
        for _ in range(max(min(made, 3), 1) if kinds else 0):
            colours = add(colours, one(sets_with(kinds)))
        attack = strike(game, place, True) if side.is_creature and outlook.damage else 0.0
        worth += worth_of_permanent(game, side, attack)
        worth += outlook.presence * min(permanent.charge, 8) / 8
    return worth, mana, stored, colours


@inlined
def worth_of_permanent(game: Game, side: Side, attack: float) -> float:
    """Apart from the mana that it makes on each turn."""
    outlook = game.outlook
    worth = outlook.damage * ((side.clock + attack) * outlook.turns + 0.8 * side.stored_damage)
    worth += outlook.card * (side.cards_a_turn * outlook.turns + 0.8 * side.stored_cards)
    return worth + outlook.mana * side.stored_mana + outlook.presence * side.mana_value


@routine
def lasting_mana(game: Game, place: int) -> tuple[int, int]:
    """How much a permanent makes on each turn, and the colours that it can make at all."""
    permanent = game.now.board[place]
    side = game.sides[permanent.usual_side]
    made, colours = side.filtered_mana, side.mana_colours * (side.fetch == NONE) | permanent.chosen
    if permanent.is_tapped and side.keywords & Keyword.STAYS_TAPPED:
        return 0, 0
    for number in range(side.rows[0], side.rows[1] if board.has(side.whens, When.MANA) else 0):
        if game.rows[number].when == When.MANA and not side.stored_mana * (not side.is_land):
            mana, times, _ = board.mana_made(game, number, place)
            made = max(made, times * _units(mana))
    if board.has(game.now.whens, When.MORE_MANA):
        granted, extra = board.more_mana(game, place)
        made = max(made, int(granted != 0))
        made, colours = made + _units(extra) * (made > 0), colours | granted | extra & 255
    return made, colours


@inlined
def _units(packed: int) -> int:
    count = 0
    while packed:
        count, packed = count + 1, packed >> 8
    return count


@inlined
def _lands_in_hand(game: Game, mana: int, colours: Tally) -> tuple[float, int, Tally]:
    now, sources = game.now, game.outlook.sources
    worth, lands, share = 0.0, 0, 1.0
    for at in range(now.starts[Zone.HAND], now.starts[Zone.HAND + 1]):
        card = game.cards[now.cards[at]]
        if card.is_land:
            lands, share = lands + 1, share * _LAND_IN_HAND
            last = min(mana + lands, MOST_MANA)
            worth += share * (sources[last] - sources[last - 1]) + LAND_SPEED * card.land_speed
            worth += 0.02 * card.land_mana
            colours = add(colours, one(sets_with(card.mana_colours)))
    return worth, lands, colours


@inlined
def payoff(game: Game, kind: int, wait: int, reach: Reach) -> float:
    """What a card would bring if it were cast after that wait."""
    card, outlook = game.cards[kind], game.outlook
    turns = max(outlook.turns - 1 - wait, 0.25)
    points = card.value + outlook.damage * (card.damage + card.clock * turns)
    points += outlook.card * (0.85 * card.cards + card.flow * turns)
    points += outlook.mana * card.burst
    if card.ramp:
        # Its mana counts as the last of all, or else a source could seem better held than cast.
        last = min(reach[0] + reach[2] + int(card.ramp) + 1, MOST_MANA)
        points += card.ramp * (outlook.sources[last] - outlook.sources[last - 1])
    return points * outlook.later[min(wait, MOST_MANA - 1)]


@routine
def _has_creature(game: Game) -> bool:
    now, found = game.now, False
    for place in range(now.places):
        found |= now.board[place].side != NONE and game.sides[now.board[place].side].is_creature
    for zone in (Zone.HAND, Zone.ASIDE):
        for at in range(now.starts[zone], now.starts[zone + 1]):
            found |= game.sides[now.cards[at]].is_creature
    return found


@routine
def _spells(game: Game, reach: Reach, may_lack_colours: bool) -> Held:
    """Those still to be cast."""
    now = game.now
    worth = demand = unknown = 0.0
    for zone in (Zone.HAND, Zone.ASIDE, Zone.PLAYABLE_NEXT, Zone.GRAVEYARD):
        for at in range(now.starts[zone], now.starts[zone + 1]):
            kind = now.cards[at]
            unknown += kind == UNKNOWN and zone != Zone.GRAVEYARD
            share = game.cards[kind].afterlife if zone == Zone.GRAVEYARD else 1.0
            if share:
                game.held[kind] = points, mana = _spell(game, kind, reach, may_lack_colours)
                worth, demand = worth + share * points, demand + share * mana
    return worth, demand, unknown


@inlined
def _spell(game: Game, kind: int, reach: Reach, may_lack_colours: bool) -> tuple[float, float]:
    """What one is worth, and the mana that it will take."""
    card = game.cards[kind]
    is_needed_as_land = card.is_land and reach[0] + reach[2] <= max(card.cost, 3)
    if card.cost == NONE or is_needed_as_land:
        return 0.0, 0.0
    lacks_colours = may_lack_colours and short(card.need, reach[3]) != 0
    wait = wait_given(game, kind, reach, lacks_colours)
    share = 0.9 if lacks_colours else 1.0  # Colours are best put into play before they are needed.
    share *= _NO_BEARER if card.needs_creature and not _has_creature(game) else 1.0
    points = share * payoff(game, kind, wait, reach)
    return points, (points > 0) * share * card.cost * game.outlook.later[wait]


@inlined
def held_share(game: Game, reach: Reach, demand: float) -> float:
    """Spells in hand are worth less when there is too little mana for them all."""
    supply = (reach[0] + min(reach[2], 1)) * max(game.outlook.turns, 1.0) + reach[1]
    return 0.45 + 0.4 * min(supply / max(demand, 0.1), 1.0)


@inlined
def _held_worth(game: Game, reach: Reach, held: Held) -> float:
    worth, demand, unknown = held
    return worth * held_share(game, reach, demand) + unknown * game.outlook.card


@routine
def look_ahead(game: Game) -> None:
    """Set the outlook for this turn: how long the game has left, and what mana is worth."""
    now, outlook = game.now, game.outlook
    turn = max(now.counts[Count.TURN], 1)
    outlook.damage, outlook.mana, outlook.turns, outlook.presence = 0.0, 0.5, 3.0, 0.002
    for wait in range(MOST_MANA):
        outlook.later[wait] = outlook.later[wait - 1] * 0.8 if wait else 1.0
    if game.goal == Goal.KILL:
        outlook.damage, outlook.mana, outlook.presence = 1.0, 0.4 * game.damage_a_mana, 0.1
        outlook.turns = turns_to_win(
            game, now.counts[Count.TURN], now.counts[Count.OPPONENT_LIFE], _attack_each_turn(game)
        )
    elif game.goal == Goal.SPEND:
        outlook.turns, weight = 0.0, max(game.weights[turn], 1e-300)
        for later in range(turn + 1, min(turn + 6, game.turns + 1)):
            outlook.turns += game.weights[later] / weight
        for wait in range(MOST_MANA):
            outlook.later[wait] *= game.weights[turn + 1 + wait] / weight
        outlook.mana = 0.5 * outlook.later[0]
    rate = 1.6 * outlook.mana * max(outlook.turns, 0.5)
    for mana in range(1, MOST_MANA + 1):
        least = 1.2 * outlook.damage * (mana <= 4)  # Nobody gives an early land for one damage.
        outlook.sources[mana] = outlook.sources[mana - 1] + max(
            0.05 + rate * game.demand[mana], least
        )


@inlined
def _attack_each_turn(game: Game) -> float:
    now, clock = game.now, 0.0
    for place in range(now.places):
        side = now.board[place].side
        if side != NONE and game.sides[side].is_creature:
            clock += strike(game, place, True)
    return clock


@inlined
def turns_to_win(game: Game, turn: int, opponent_life: int, attack: float) -> float:
    """Roughly, after that one."""
    clock = attack + game.damage_a_mana * (1 + min(turn, 4)) / 2
    left = opponent_life - _poison_as_damage(game) if game.now.poison else opponent_life
    return min(max(left / max(clock, 1.0) - 1, 1.0), 4.0)


@routine
def worth_in(game: Game, zone: int, kind: int) -> float:
    """The points of the position, were there one more such card in a zone."""
    zones.put(game, zone, kind)
    points = evaluate(game)
    zones.take(game, zone, kind)
    return points


@routine
def weakest_spell(game: Game) -> int:
    """In hand, where none changes what another is worth. It is quicker than trying each."""
    now, choice, best = game.now, NONE, -WIN
    reach = _sources(game)[1]
    worth, demand, unknown = _spells(game, reach, True)
    for at in range(now.starts[Zone.HAND], now.starts[Zone.HAND + 1]):
        if not game.cards[now.cards[at]].is_land:
            points, mana = game.held[now.cards[at]]
            left = _held_worth(game, reach, (worth - points, demand - mana, unknown))
            if left > best:
                choice, best = now.cards[at], left
    return choice


@routine
def weigh_draws(game: Game) -> None:
    """What each card of the library would be worth if it were drawn, and the mean of that."""
    now, outlook = game.now, game.outlook
    for kind in range(game.kinds):
        outlook.draws[kind] = outlook.card
    base, total, count = evaluate(game), 0.0, 0
    reach = _sources(game)[1]
    held = _spells(game, reach, True)
    # A land changes the worth of other cards, and so may a first creature, or a piece of a plan.
    wants_bearer = game.has_pumps and not _has_creature(game)
    for kind in range(game.kinds):
        if now.unseen[kind]:
            is_bearer = wants_bearer and game.sides[kind].is_creature
            if game.cards[kind].is_land or is_bearer or game.plan_count:
                worth = worth_in(game, Zone.HAND, kind) - base
            else:
                points, mana = _spell(game, kind, reach, True)
                with_it = held[0] + points, held[1] + mana, held[2]
                worth = _held_worth(game, reach, with_it) - _held_worth(game, reach, held)
            game.worths[kind] = worth = max(worth, 0.0)
            total, at = total + now.unseen[kind] * worth, count
            while at and game.worths[outlook.ranked[at - 1]] < worth:
                outlook.ranked[at], at = outlook.ranked[at - 1], at - 1
            outlook.ranked[at], count = kind, count + 1
    for zone in (Zone.TOP, Zone.SEEN):
        for at in range(now.starts[zone], now.starts[zone + 1]):
            game.worths[now.cards[at]] = max(worth_in(game, Zone.HAND, now.cards[at]) - base, 0.0)
    # Draw spells are worth cards in their turn, so without a ceiling a deck of them would run away.
    ceiling = 2 + 2 * game.damage_a_mana
    outlook.ranked_count, outlook.card = count, min(max(total / max(now.library, 1), 0.02), ceiling)
    for kind in range(game.kinds):
        outlook.draws[kind] = game.worths[kind]
    outlook.draws[UNKNOWN] = outlook.card


@routine
def best_of(game: Game, phrase: int, cards: float) -> float:
    """The mean worth of the best card that fits, among so many from the library."""
    now, outlook = game.now, game.outlook
    mean, missed, share = 0.0, 1.0, 1.0
    for rank in range(outlook.ranked_count):
        kind = outlook.ranked[rank]
        if game.phrases[phrase].fits[kind]:
            share = max(share - now.unseen[kind] / max(now.library + cards, 1.0), 0.0)
            mean += outlook.draws[kind] * (missed - share**cards)
            missed = share**cards
    return mean
