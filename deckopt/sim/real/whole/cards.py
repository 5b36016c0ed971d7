"""The cards as the game reads them: one table of rows, each a trigger, a cost and some steps.

A *kind* is a card's number in the study. A *side* is what can be cast or stand on the battlefield:
the front of each kind has the kind's own number, and backs and tokens follow. Most codes here are
those of `cards.effects.vocabulary`, which explains them.
"""

from enum import auto
from typing import Annotated

from deckopt.sim.jit.structs import Array, Byte, Code, struct
from deckopt.sim.real.matching import Tally
from deckopt.sim.real.shuffle import KINDS

UNKNOWN = KINDS  # The kind of a card that the pilot imagines drawing.
SIDES, ROWS, STEPS, TESTS, PHRASES = 400, 2000, 4000, 1000, 200
SYMBOLS = 40  # Coloured ones, in a cost.
ANY_CARD = 0  # The phrase that every side fits.
NONE = -1
ALL = 999  # As an amount.
CHOSEN, REFLECTED = -1, -2  # In place of packed mana.

Span = tuple[int, int]  # Of a table: the first entry, and the one after the last.


class Zone(Code):
    EXILE = 0
    BOTTOM = auto()  # Cards known to be at the bottom of the library; the last is lowest.
    ASIDE = auto()  # Commanders wait here too.
    GRAVEYARD = auto()
    PLAYABLE_NEXT = auto()
    PLAYABLE = auto()
    TOP = auto()  # Cards known to be on top; the last is drawn first.
    HAND = auto()
    SEEN = auto()
    STACK = auto()
    PLAY = auto()  # This and the next are kept in other ways.
    LIBRARY = auto()


class When(Code):
    # The pilot's moves.
    LAND = 0
    SPELL = auto()
    ACTIVATED = auto()
    MANA = auto()  # Activated in the course of a payment.
    # Static rows, each of one step.
    AS_ENTERS = auto()
    PUMPS = auto()
    DISCOUNTS = auto()
    MORE_LANDS = auto()
    MORE_MANA = auto()
    # Triggers.
    LATER = auto()
    CAST = auto()
    ENTERS = auto()
    DIES = auto()
    LEAVES = auto()
    ATTACKS = auto()
    HITS = auto()
    DISCARDED = auto()
    SACRIFICED = auto()
    UPKEEP = auto()
    MAIN = auto()
    COMBAT = auto()
    ATTACK = auto()
    END = auto()
    DRAW = auto()
    GAIN = auto()


# Those that come between a turn's end step and the next one's first move.
BEFORE_MAIN = 1 << When.UPKEEP | 1 << When.DRAW | 1 << When.MAIN


class Action(Code):
    """Milling, scrying and surveilling are a `LOOK` and some `MOVE`s."""

    DAMAGE = 0
    POISON = auto()
    LIFE = auto()
    ENERGY = auto()
    ADD = auto()
    GRANT = auto()
    CHOOSE = auto()
    DRAW = auto()
    LOOK = auto()
    SHUFFLE = auto()
    MOVE = auto()
    TOKEN = auto()
    COUNTERS = auto()
    CHARGE = auto()
    PUMP = auto()
    BASE = auto()
    TAP = auto()
    UNTAP = auto()
    ATTACH = auto()
    BECOME = auto()
    DISCOUNT = auto()
    LANDS = auto()
    LATER = auto()
    CAST = auto()
    WIN = auto()


class Count(Code):
    # `State.counts` holds these. The first few start afresh each turn.
    SPELLS = 0
    DRAWS = auto()
    DISCARDS = auto()
    LANDFALL = auto()
    DEPARTURES = auto()
    LIFE_GAINED = auto()
    DAMAGE = auto()
    ATTACKERS = auto()
    GAME_SPELLS = auto()
    TURN = auto()
    LIFE = auto()
    OPPONENT_LIFE = auto()
    ENERGY = auto()
    OPPONENTS = auto()
    # These are worked out from the cards.
    PLAY = auto()
    HAND = auto()
    GRAVEYARD = auto()
    DOMAIN = auto()
    GRAVEYARD_TYPES = auto()
    COUNTERS = auto()
    CHARGE = auto()
    NEW = auto()
    # These mean something only while a row resolves.
    X = auto()
    KICKED = auto()
    THAT_MANY = auto()
    POWER = auto()
    ITS_POWER = auto()
    ITS_MANA_VALUE = auto()


class Keyword(Code):
    HASTE = 1
    DOUBLE_STRIKE = 2
    INFECT = 4
    LIFELINK = 8
    VIGILANCE = 16
    DEFENDER = 32
    DELVE = 64
    CONVOKE = 128
    IMPROVISE = 256
    STORM = 512
    STAYS_TAPPED = 1024
    ATTACKING = 2048


HELPS_TO_PAY = int(Keyword.DELVE | Keyword.CONVOKE | Keyword.IMPROVISE)
# Those that a direct turn does not add up.
INDIRECT_KEYWORDS = ~int(Keyword.HASTE | Keyword.VIGILANCE | Keyword.DEFENDER)


class Subject(Code):
    """What a step acts on."""

    THIS = 0
    IT = auto()
    HOST = auto()
    ONE = auto()  # Of those that fit the step's phrase: the pilot picks.
    EACH = auto()


@struct
class Phrase:
    fits: Annotated[Array[bool], SIDES]
    kind_count: int
    kinds: Annotated[Array[Byte], KINDS]  # Those of the deck that fit.
    # What cannot be told from the side alone.
    other: bool
    attacking: bool
    one_one: bool  # Its power is still 1.
    within_x: bool  # By mana value,
    equals_charge: bool  # and likewise.


@struct
class Amount:
    count: int
    phrase: int
    times: int
    plus: int


@struct
class Test:
    amount: Amount
    least: int
    most: int


@struct
class Step:
    action: int
    amount: Amount  # For a pump or a base, the power.
    subject: int
    phrase: int
    source: int
    to: int
    takes_best: bool  # The pilot wants the card where it goes, and else parts with its worst.
    takes_any: bool  # All the cards move, and their order does not matter.
    tapped: bool
    mana: int  # Packed.
    only: int  # A phrase.
    keywords: int
    side: int  # Of a token, or that a permanent becomes.
    at: int  # `When.UPKEEP`, `When.END` or `NONE`.
    row: int  # To run later, or to cast.
    tests: Span
    keeps_count: bool  # Its amount becomes "that many".
    otherwise: bool
    may: bool


@struct
class Sum:
    """What a direct row comes to."""

    mana: int  # That it takes.
    damage: int
    landfall_damage: int  # On top of that.
    life: int  # Gained,
    toll: int  # and paid or lost.
    pump: int  # To the power of its own permanent.
    graveyard: int  # The cards that it adds there, or below 0 takes.
    is_permanent: bool  # It casts one,
    attack: int  # with this power if it attacks at once, else `NONE`;
    clock: int  # and likewise on later turns.
    wait: int  # If it suspends its card: the turns after the next,
    cast_next: int  # and with none, the direct row that is then cast; else `NONE`.


@struct
class Row:
    when: int
    side: int
    kind: int  # `NONE` for a token's.
    zone: int  # Where the card must be.
    is_own: bool  # It is triggered by what happens to the card itself.
    of: int  # Else the phrase of the cards that trigger it, or `NONE`.
    tests: Span
    once: bool
    is_conditional: bool  # It or a step has tests, or an amount that varies.
    # The cost.
    taps: bool
    uses_itself: bool  # So its permanent cannot make the mana too.
    generic: int
    xs: int
    coloured: int
    symbols: Annotated[Array[Byte], SYMBOLS]
    due: Tally
    costs: Span  # Steps.
    # What follows.
    is_spell: bool
    is_kicked: bool
    steps: Span
    made: int  # The packed mana of a mana ability that always adds just that; else 0.
    # For the pilot.
    value: float  # What casting it scores, where the goal is to spend mana.
    cards: float  # That a delayed row will draw.
    price: int  # Of a mana ability: the lowest is used first.
    is_plain: bool  # A spell that brings no mana and no cards.
    is_idle: bool  # A spell that gains nothing, unless it triggers something.
    goes_early: bool  # It may be better before the land drop.
    finds: int  # The phrase of what it searches for, if that is all it does; else `NONE`.
    is_direct: bool  # A move from the hand that `sum` tells in full.
    sum: Sum


@struct
class Side:
    rows: Span
    whens: int  # A bit for each `When` of the rows that work on the battlefield,
    own_whens: int  # and of those that the side itself triggers.
    is_land: bool
    is_creature: bool
    is_artifact: bool
    is_legendary: bool
    is_permanent: bool
    is_aura: bool
    has_loyalty: bool
    card_types: int  # A bit for each,
    land_types: int  # and for each basic land type.
    colours: int
    mana_value: int
    power: int
    toughness: int
    keywords: int
    simple_mana: int  # The mana that it taps for, if that is one and there is no more to say.
    mana_sets: int  # The sets of colours that this mana is in.
    has_discount: bool  # Of its own.
    least_mana: int  # That any of its activated abilities takes.
    fetch: int  # A row that is activated as soon as the land is played, or `NONE`.
    # For direct turns. A row that it lacks is `NONE`.
    indirect_mana: int  # With so much, a turn with this permanent may not be direct.
    watcher: int  # The row that spells trigger.
    ability: int  # The row for which it can tap.
    entry: int  # The row that makes a land enter tapped.
    # For the pilot: what the permanent promises.
    is_mere_land: bool  # It has `simple_mana`, and promises nothing else.
    mana_colours: int  # All that it can make or find.
    filtered_mana: int  # Gained each turn by an ability that takes mana.
    stored_mana: int  # To be had once.
    stored_damage: float
    stored_cards: float
    clock: float  # Damage each turn, besides its own attack.
    cards_a_turn: float
    finds_needs: int  # A bit for each of the goal's needs that it can search for.


@struct
class Card:
    """A kind of card, and what it promises the pilot while it is in the hand."""

    rows: Span  # Of all the sides that can be played.
    whens: int  # A bit for each `When` of the rows that work in the graveyard.
    move_zones: int  # A bit for each zone from which it can be cast or activated.
    least_mana: int  # That any of those moves could take.
    indirect_mana: int  # With so much, a turn with this card in hand may not be direct.
    direct_rows: Span  # Those of its rows that are direct lie within this.
    land_twins: int  # The set of kinds that make the same drops, as many fetch lands do.
    need_number: int  # Of its need, in `KindSets.needs`.
    stake: int  # What a lack of colours puts off, in hundredths of a point: sums of it are exact.
    doubling_rival: int  # The damage that it deals, if its other mode gives double strike; else 0.
    is_plain: bool  # Some row of it is.
    rank: int  # The hand is held in this order: see `briefing.write_ranks`.
    is_land: bool  # On either side.
    land_speed: int  # 2 if it surely enters untapped, 1 if it may, and 0 if not.
    land_mana: int  # What it surely makes beyond one.
    is_quiet: bool  # Nothing is gained by casting a spell before playing it as a land.
    mana_colours: int
    cost: int  # What it usually takes to use it, or `NONE`.
    full_cost: int  # Before a discount of its own; 0 if it has none.
    need: Tally
    value: float
    damage: float  # At once,
    clock: float  # and on each later turn.
    needs_creature: bool
    sees_library: bool
    cards: float  # At once,
    flow: float  # and on each later turn.
    ramp: float  # Mana on each later turn,
    burst: int  # and once, beyond its cost.
    afterlife: float  # The share of all that which it keeps in the graveyard.
    finds_needs: int
