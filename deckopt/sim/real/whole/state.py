"""A game in progress.

`State` is all that the player knows, so the pilot can copy it and try moves on the copy. The order
of the library is apart from it, in `Game.shuffle`, and only `zones` reads that.
"""

from enum import auto
from typing import Annotated

from deckopt import limits
from deckopt.sim.jit.routines import inlined
from deckopt.sim.jit.structs import Array, Byte, Code, Short, copy_bytes, size_of, struct
from deckopt.sim.mulligans import HAND
from deckopt.sim.real.matching import Tally
from deckopt.sim.real.shuffle import KINDS, MOST_COMMANDERS, ROOM, Shuffle
from deckopt.sim.real.whole import cards
from deckopt.sim.real.whole.cards import Card, Count, Phrase, Row, Side, Step, Test
from deckopt.sim.real.whole.sums import RECORDS, KindSets, Move, Position, Record, Sums

PERMANENTS = 250
POOL = 48  # Spent mana is forgotten to make room.
OFFERS = 320
FIXED = 6  # Sources that one payment can hold to a single ability.
DELAYS = 24
STACK = 400
NEEDS, PLANS = 24, 64
MOVES = 96  # That the pilot weighs in one position.
BEAM, DEPTH = 8, 12  # Lines of play that it keeps, and moves in each.
MOST_MANA = 16  # More is worth no more to the pilot.
MOST_COUNTED = 9999  # Of a power or a count, which a loop could otherwise drive past their storage.
LOG = 6000
SLACK = 16  # `zones` moves so many entries at once, in use or not: a fixed number is quickest.


class Goal(Code):
    KILL = 0
    WANT = auto()
    SPEND = auto()


class Event(Code):
    """What a log holds. Each has up to three numbers."""

    DEALT = 0  # A kind.
    MULLIGAN = auto()
    KEPT = auto()
    TURN = auto()  # Its number.
    DREW = auto()  # A kind.
    PLAYED = auto()  # A row, and X.
    RESOLVING = auto()  # A row.
    MOVED = auto()  # A side, and the two zones.
    TAPPED = auto()  # A land that has entered so.
    DID = auto()  # An action, its amount, and the side that it acted on.
    ATTACKED = auto()  # A side, and its damage.
    ENDED = auto()  # Life, the opponent's life, and poison.


@struct
class Permanent:
    side: Short  # `NONE` once it has left. Its place is not used again in that turn.
    kind: Short  # `NONE` for a token.
    usual_side: Short  # It goes back to this when the turn ends.
    host: Short
    counters: Short
    charge: Short
    boost: Short  # To power, this turn.
    base: Short  # Its base power this turn, or `NONE`.
    keywords: Short  # Gained this turn.
    ready_since: Short  # The payments made before it could be tapped.
    chosen: Byte  # Colours.
    is_tapped: bool
    is_new: bool
    is_attacking: bool
    has_acted: bool  # With a row that works once each turn.


@struct
class Mana:
    """One mana. A spent one stays in the pool, since it may yet trade places with another."""

    colours: Byte
    only: Byte  # The phrase of the spells that it may pay for.
    pays: Byte  # The symbol, or 0 while it is unspent.
    since: Short  # The payments made before it was there.
    payment: Short  # The one that it is part of,
    spell: Short  # and that spell's side, or `NONE` for an ability.


@struct
class Offer:
    """Mana in the pool or within reach, while a payment is worked out."""

    mana: Mana
    cheap: Byte  # The colours that cost nothing extra.
    limited: Byte  # More colours, for the present spell alone.
    price: Byte
    source: Short  # A permanent, or `IN_POOL` or `DELVED`.
    is_tap_only: bool  # By convoke or improvise.
    is_extra: bool  # From a static row, on top of what the source makes.
    reached_from: Short  # In the search for a free mana.


@struct
class Delay:
    turn: Short
    at: Short
    row: Short
    zone: Short
    card: Short


@struct
class State:
    counts: Annotated[Array[Short], Count.PLAY]
    poison: Short
    drops: Short  # Land drops made, less extra ones given, this turn.
    payments: Short
    has_fragile: bool  # Some permanent has been in play that the rules could put in the graveyard.
    has_fought: bool
    has_won: bool
    has_lost: bool
    whens: int  # Those that some permanent or card in the graveyard may have.
    score: float  # Of the spells cast this turn.
    foresight: float  # What the pilot expects of imagined looks at the library.
    tax: Annotated[Array[Byte], MOST_COMMANDERS]
    cast_for: Annotated[Array[Short], NEEDS]  # What instants and sorceries have added to each need.
    library: Short  # The cards in it whose place is unknown,
    unseen: Annotated[Array[Byte], KINDS]  # and those by kind.
    starts: Annotated[Array[Short], SLACK]  # Of each zone in `cards`.
    cards: Annotated[Array[Byte], 2 * ROOM + SLACK]  # Kinds. Imagined cards need room too.
    delay_count: Short
    delays: Annotated[Array[Delay], DELAYS]
    pooled: Short
    pool: Annotated[Array[Mana], POOL]
    places: Short
    board: Annotated[Array[Permanent], PERMANENTS]  # Last, so that a copy can stop early.


_PERMANENT_BYTES = size_of(Permanent)
_OTHER_BYTES = size_of(State) - PERMANENTS * _PERMANENT_BYTES


@inlined
def copy_state(target: State, source: State) -> None:
    copy_bytes(target, source, _OTHER_BYTES + source.places * _PERMANENT_BYTES)


@struct
class Frame:
    """A row that is resolving, or waits to. A card is its place on the battlefield, or its kind."""

    row: int
    zone: int
    card: int
    x: int
    kicked: int
    many: int
    it_zone: int
    it_card: int
    it_side: int
    is_copy: bool
    is_announced: bool  # Of a spell: its casting has triggered what it does.
    is_paid: bool  # Else it is a trigger, whose cost is still to be paid.


@struct
class Need:
    """Part of a goal: so many of some cards on the battlefield, or cast."""

    weights: Annotated[Array[Short], cards.SIDES]
    least: int


@struct
class Plan:
    """Needs to be met together: one way to the user's goal, or to better mana such as Tron's."""

    needs: int  # A bit for each.
    extra_mana: int  # 0 for the user's goal.


@struct
class Line:
    """Some moves, and where they lead."""

    length: int
    moves: Annotated[Array[Move], DEPTH + 1]
    key: int  # The same for the same moves in any order.
    promise: float
    state: State


@struct
class Outlook:
    """What things are worth to the pilot this turn, in points: damage, or else mana spent."""

    damage: float
    turns: float  # How many later turns count.
    mana: float  # Spent once.
    card: float  # Drawn unseen.
    presence: float  # For each mana of a permanent's cost, whatever it does.
    later: Annotated[Array[float], MOST_MANA]  # A spell's share of its worth, by turns of delay.
    sources: Annotated[Array[float], MOST_MANA + 1]  # So much mana on every turn.
    draws: Annotated[Array[float], KINDS + 1]  # Each kind, were it drawn.
    ranked: Annotated[Array[Byte], KINDS]  # The kinds in the library, best draw first.
    ranked_count: int


@struct
class Game:
    # The question.
    goal: int
    turns: int
    weights: Annotated[Array[float], 2 * limits.TURNS]  # Of each turn's spells, from turn 1.
    casts_pairs: bool
    can_lose: bool
    life: int
    opponent_life: int
    opponents: int
    first_draws: Annotated[Array[bool], 2]  # Whether turn one has a draw, by the toss of a coin.
    need_count: int
    needs: Annotated[Array[Need], NEEDS]
    plan_count: int
    plans: Annotated[Array[Plan], PLANS]

    # The opening hand.
    first_attempt: int
    attempts: Annotated[Array[tuple[int, int]], HAND + 2]  # The cards drawn, and kept.
    # The lands to put on the bottom, or `MULLIGAN`: see `games.keep_index`.
    keeps: Annotated[Array[Short], (HAND + 2) * (HAND + 1) ** 2]
    key_copies: Annotated[Array[Byte], KINDS]  # How many of each kind count as key cards.
    has_given_hand: bool
    given_bottom: int  # The first so many of the given cards go to the bottom.
    given: Annotated[Array[Byte], HAND]

    # The cards.
    kinds: int  # Of the deck. The commanders' kinds follow.
    commanders: int
    sees_library: bool  # Some card draws or looks.
    has_pumps: bool  # Some card needs a creature.
    move_zones: int  # Of any card.
    has_early_moves: bool
    minds_combat: bool  # Some card may be better after the attack.
    minds_graveyard: bool  # Some card works from there.
    minds_discards: bool  # Some card is triggered by one.
    has_direct_turns: bool  # The goal allows them, and the kinds are few enough.
    kind_sets: KindSets  # If it has.
    cards: Annotated[Array[Card], KINDS + 1]
    sides: Annotated[Array[Side], cards.SIDES]
    rows: Annotated[Array[Row], cards.ROWS]
    steps: Annotated[Array[Step], cards.STEPS]
    tests: Annotated[Array[Test], cards.TESTS]
    phrases: Annotated[Array[Phrase], cards.PHRASES]

    # What the pilot takes from the list.
    deck_need: Tally
    damage_a_mana: float
    # The share of turns that could use an n-th mana.
    demand: Annotated[Array[float], MOST_MANA + 1]

    # The game.
    shuffle: Shuffle
    next_card: int  # In the shuffle's order.
    is_taken: Annotated[Array[bool], ROOM]  # By slot.
    blank: State  # Never written.
    start: State  # Before any card is drawn.
    dealt: Annotated[Array[Short], HAND]
    now: State
    is_imagined: bool  # `now` is the pilot's copy, whose draws are `UNKNOWN`.
    is_surprised: bool  # A card has turned up since the pilot last planned.
    is_frugal: bool  # The present move declines what is optional,
    had_option: bool  # and whether there was any such thing.
    sought: int  # The kind that the present move is to search for, or `NONE` for the best.
    has_looped: bool
    depth: int
    stack: Annotated[Array[Frame], STACK]
    frame: Frame
    mana_frame: Frame  # Of a mana ability, which does not use the stack;
    entry_frame: Frame  # nor does a row that works as a permanent enters.
    fixed_count: int
    fixed: Annotated[Array[tuple[int, int]], FIXED]  # A permanent, and the row that it must use.
    is_free: bool  # The row that is being paid for takes no mana.
    has_limited_mana: bool  # The offers leave out some that pays only for other spells.
    offer_count: int
    offers: Annotated[Array[Offer], OFFERS]
    queue: Annotated[Array[Short], OFFERS]

    # The pilot's thinking.
    outlook: Outlook
    first_outlook: Outlook  # Before any card is drawn.
    position: Position
    sums: Sums
    records: Annotated[Array[Record], RECORDS]
    worths: Annotated[Array[float], KINDS]  # The next `Outlook.draws`, while they are worked out.
    held: Annotated[Array[tuple[float, float]], KINDS + 1]  # The last worth and mana of each spell.
    move_count: int
    moves: Annotated[Array[Move], MOVES]
    partner: Move  # The second spell of a pair.
    spells: Annotated[Array[Move], MOVES]  # Those that the casting rule picks from.
    is_looking_ahead: bool  # The outlook is that of this turn.
    beam: int  # The lines to keep,
    kept_lines: int  # and those kept so far.
    real: State
    trial: Line
    best: Line
    lines: Annotated[Array[Line], 2 * BEAM]
    work: int  # Steps taken: a measure of time that is the same on every machine.
    earlier_work: int  # Of that, in other games.

    is_logging: bool
    log_length: int
    log: Annotated[Array[tuple[Short, Short, Short, Short]], LOG]


@inlined
def log(game: Game, event: int, first: int, second: int, third: int) -> None:
    if game.is_logging and not game.is_imagined and game.log_length < LOG:
        game.log[game.log_length] = event, first, second, third
        game.log_length += 1
