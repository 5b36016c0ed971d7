"""What can be read off the battlefield: counts, conditions, power and keywords.

`this` is the place of the permanent that asks, or `NONE`.
"""

from deckopt.sim.jit.routines import count_bits, inlined, routine
from deckopt.sim.real.matching import GENERIC
from deckopt.sim.real.whole.cards import (
    ANY_CARD,
    NONE,
    REFLECTED,
    Action,
    Amount,
    Count,
    Keyword,
    Row,
    Span,
    Step,
    Subject,
    When,
    Zone,
)
from deckopt.sim.real.whole.state import Game, Goal


@inlined
def has(whens: int, when: int) -> bool:
    return whens >> when & 1 != 0


@inlined
def fits(game: Game, phrase: int, place: int, this: int) -> bool:
    asked, permanent = game.phrases[phrase], game.now.board[place]
    if permanent.side == NONE or not asked.fits[permanent.side]:
        return False
    is_changed = (permanent.boost != 0) | (permanent.counters != 0) | (permanent.base != NONE)
    return not (
        asked.other & (place == this)
        | asked.attacking & (not permanent.is_attacking)
        | asked.one_one & is_changed
    )


@inlined
def standing(game: Game, amount: Amount, this: int) -> int:
    """An amount that does not depend on a row resolving."""
    if not amount.times:
        return amount.plus
    return amount.times * count(game, amount.count, amount.phrase, this) + amount.plus


@routine
def count(game: Game, what: int, phrase: int, this: int) -> int:
    now, found = game.now, 0
    if what < Count.PLAY:
        return now.counts[what]
    if what == Count.PLAY:
        for place in range(now.places):
            found += fits(game, phrase, place, this)
    elif what == Count.DOMAIN:
        for place in range(now.places):
            if now.board[place].side != NONE:
                found |= game.sides[now.board[place].side].land_types
        return count_bits(found)
    elif what == Count.GRAVEYARD_TYPES:
        for at in range(now.starts[Zone.GRAVEYARD], now.starts[Zone.GRAVEYARD + 1]):
            found |= game.sides[now.cards[at]].card_types
        return count_bits(found)
    elif what <= Count.GRAVEYARD:
        zone = Zone.HAND if what == Count.HAND else Zone.GRAVEYARD
        for at in range(now.starts[zone], now.starts[zone + 1]):
            found += game.phrases[phrase].fits[now.cards[at]]
    elif this != NONE and what == Count.COUNTERS:
        return now.board[this].counters
    elif this != NONE and what == Count.CHARGE:
        return now.board[this].charge
    elif this != NONE and what == Count.NEW:
        return int(now.board[this].is_new)
    return found


@inlined
def stands(game: Game, tests: Span, this: int) -> bool:
    return tests[0] == tests[1] or _all_stand(game, tests, this)


@routine
def _all_stand(game: Game, tests: Span, this: int) -> bool:
    for number in range(tests[0], tests[1]):
        test = game.tests[number]
        if not test.least <= standing(game, test.amount, this) <= test.most:
            return False
    return True


@inlined
def reaches(game: Game, step: Step, owner: int, place: int) -> bool:
    """Whether a static step of one permanent applies to another, or to itself."""
    if step.subject == Subject.THIS:
        return owner == place
    if step.subject == Subject.HOST:
        return game.now.board[owner].host == place
    return fits(game, step.phrase, place, owner)


@routine
def _statics(game: Game, place: int) -> tuple[int, int, int]:
    """What static rows give a permanent: a base power or `NONE`, more power, and keywords."""
    now, base, more, keywords = game.now, NONE, 0, 0
    for owner in range(now.places):
        side = now.board[owner].side
        if side == NONE or not has(game.sides[side].whens, When.PUMPS):
            continue
        for number in range(game.sides[side].rows[0], game.sides[side].rows[1]):
            row = game.rows[number]
            step = game.steps[row.steps[0]]
            is_met = row.when == When.PUMPS and reaches(game, step, owner, place)
            if is_met and stands(game, row.tests, owner):
                amount = standing(game, step.amount, owner)
                base = amount if step.action == Action.BASE else base
                more += amount * (step.action == Action.PUMP)
                keywords |= step.keywords
    return base, more, keywords


@inlined
def might(game: Game, place: int, is_lasting: bool) -> tuple[int, int]:
    """A creature's power and keywords: now, or without what ends with the turn."""
    permanent = game.now.board[place]
    side = game.sides[permanent.usual_side if is_lasting else permanent.side]
    base, more, keywords = NONE, 0, 0
    if has(game.now.whens, When.PUMPS):
        base, more, keywords = _statics(game, place)
    if not is_lasting:
        base = base if permanent.base == NONE else permanent.base
        more, keywords = more + permanent.boost, keywords | permanent.keywords
    power = (side.power if base == NONE else base) + more + permanent.counters
    return max(power, 0), keywords | side.keywords


@inlined
def can_tap(game: Game, place: int) -> bool:
    """Whether it is untapped, and not a creature with summoning sickness."""
    permanent = game.now.board[place]
    if permanent.side == NONE or permanent.is_tapped:
        return False
    is_sick = permanent.is_new and game.sides[permanent.side].is_creature
    return not is_sick or might(game, place, False)[1] & Keyword.HASTE != 0


@inlined
def can_attack(game: Game, place: int) -> bool:
    side = game.now.board[place].side
    if side == NONE or not game.sides[side].is_creature:
        return False
    return game.sides[side].keywords & Keyword.DEFENDER == 0 and can_tap(game, place)


@inlined
def static_total(game: Game, when: int, spell: int) -> int:
    """The extra land drops that permanents give, or their discounts on the side `spell`."""
    return _sum_statics(game, when, spell) if has(game.now.whens, when) else 0


@routine
def _sum_statics(game: Game, when: int, spell: int) -> int:
    now, total = game.now, 0
    for owner in range(now.places):
        side = now.board[owner].side
        if side == NONE or not has(game.sides[side].whens, when):
            continue
        for number in range(game.sides[side].rows[0], game.sides[side].rows[1]):
            row = game.rows[number]
            step = game.steps[row.steps[0]]
            applies = row.when == when and row.zone == Zone.PLAY
            if applies and game.phrases[step.phrase].fits[spell] and stands(game, row.tests, owner):
                total += standing(game, step.amount, owner)
    return total


@inlined
def discount(game: Game, spell: int) -> int:
    """From permanents, and from the spell's own rows."""
    own = _own_discount(game, spell) if game.sides[spell].has_discount else 0
    return own + static_total(game, When.DISCOUNTS, spell)


@routine
def _own_discount(game: Game, spell: int) -> int:
    total = 0
    for number in range(game.sides[spell].rows[0], game.sides[spell].rows[1]):
        row = game.rows[number]
        if row.when == When.DISCOUNTS and row.zone == Zone.STACK and stands(game, row.tests, NONE):
            total += standing(game, game.steps[row.steps[0]].amount, NONE)
    return total


@inlined
def mana_made(game: Game, number: int, place: int) -> tuple[int, int, int]:
    """What a mana ability would add: packed mana, how many times, and the phrase it is only for."""
    row = game.rows[number]
    return (row.made, 1, ANY_CARD) if row.made else _varying_mana(game, row, place)


@routine
def _varying_mana(game: Game, row: Row, place: int) -> tuple[int, int, int]:
    made, only, was_skipped = 0, 0, False
    for index in range(row.steps[0], row.steps[1] if stands(game, row.tests, place) else 0):
        step = game.steps[index]
        if step.action != Action.ADD or (step.otherwise and not was_skipped):
            continue
        was_skipped = not stands(game, step.tests, place)
        if not was_skipped:
            mana, times = mana_of(game, step, place), standing(game, step.amount, place)
            if times != 1:
                return mana, times, step.only
            made, only = joined(made, mana), step.only
    return made, 1, only


@inlined
def joined(packed: int, more: int) -> int:
    """Packed mana with more on top, as far as there is room."""
    while more and not packed >> 48:
        packed, more = packed << 8 | more & 255, more >> 8
    return packed


@routine
def mana_of(game: Game, step: Step, this: int) -> int:
    """A step's packed mana, with chosen and reflected colours filled in."""
    if step.mana >= 0:
        return step.mana
    colours = 0 if this == NONE else game.now.board[this].chosen
    for place in range(game.now.places if step.mana == REFLECTED else 0):
        side = game.now.board[place].side
        if side != NONE and game.sides[side].is_land and game.sides[side].fetch == NONE:
            colours |= game.sides[side].mana_colours
    return colours | GENERIC if colours else 0


@routine
def more_mana(game: Game, place: int) -> tuple[int, int]:
    """From static rows: colours that a permanent can also tap for, and packed mana on top."""
    now, granted, extra = game.now, 0, 0
    for owner in range(now.places):
        side = now.board[owner].side
        if side == NONE or not has(game.sides[side].whens, When.MORE_MANA):
            continue
        for number in range(game.sides[side].rows[0], game.sides[side].rows[1]):
            row = game.rows[number]
            step = game.steps[row.steps[0]]
            is_met = row.when == When.MORE_MANA and reaches(game, step, owner, place)
            if is_met and stands(game, row.tests, owner):
                mana = mana_of(game, step, owner)
                granted |= mana * (step.action == Action.GRANT)
                extra = joined(extra, mana * (step.action == Action.ADD))
    return granted, extra


@routine
def add(game: Game, side: int, kind: int) -> int:
    """A new permanent, with nothing triggered. Returns its place."""
    now = game.now
    permanent = now.board[now.places]
    permanent.side = permanent.usual_side = side
    permanent.kind, permanent.ready_since = kind, now.payments
    permanent.host = permanent.base = NONE
    permanent.counters = permanent.charge = permanent.boost = 0
    permanent.keywords = permanent.chosen = 0
    permanent.is_tapped = permanent.is_attacking = permanent.has_acted = False
    permanent.is_new = True
    facts = game.sides[side]
    now.whens |= facts.whens
    is_mortal = facts.is_creature and facts.toughness <= 0 and game.goal != Goal.SPEND
    now.has_fragile |= is_mortal | facts.is_legendary | facts.is_aura | facts.has_loyalty
    now.places += 1
    return now.places - 1
