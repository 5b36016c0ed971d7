"""What the pilot notes while it adds up direct turns. `direct` says what those are."""

from typing import Annotated

from deckopt.sim.jit.routines import inlined
from deckopt.sim.jit.structs import Array, Byte, Short, struct
from deckopt.sim.real.matching import Tally

# With more of any of these, a turn is left to the search.
DIRECT_KINDS = 62  # So that each has a bit.
DIRECT_PERMANENTS, DROPS, OPTIONS, MIXES = 64, 64, 32, 256
DIRECT_MANA = 14  # A tally counts no further than one more.
RECORDS = 16  # Turns that the state may fall behind.
NEVER = -(2**61)  # The merit of what cannot be done.
_ROOM = DIRECT_PERMANENTS + OPTIONS + 1

Move = tuple[int, int, int, int]  # A row, the card's zone, the card, and 1 to decline options.


@inlined
def merit_of(points: float) -> int:
    """A whole number, whose lowest digits are left to say which drop and mix it is of.

    Finding the best is then one `max` for each, with no wait for floats to be compared.
    """
    return int(points * 2**20) * DROPS * MIXES


@struct
class KindSets:
    """Of the list's cards. In a set of kinds, a kind's bit is that of its rank."""

    by_rank: Annotated[Array[Byte], DIRECT_KINDS]
    lands: int
    doublers: int  # Those with a `doubling_rival`.
    # By the mana of a turn: those that it could pay for, and those with which it is not direct.
    affordable: Annotated[Array[int], DIRECT_MANA + 1]
    indirect: Annotated[Array[int], DIRECT_MANA + 1]
    need_count: int
    needs: Annotated[Array[Tally], DIRECT_KINDS]  # The different values of `Card.need`.


@struct
class Watcher:
    """A permanent that spells trigger."""

    row: int
    power: int  # Apart from its boost; `NONE` if it will not attack.
    option: int  # The bit of the option that casts it, or 0 if it is in play.


@struct
class Ability:
    """One that a permanent is ready to tap for."""

    row: int
    attack: int  # That this gives up.
    place: int  # `NONE` while the state does not have the permanent.


@struct
class Position:
    """All that a direct turn asks of the game."""

    turn: int
    life: int
    opponent_life: int
    graveyard: int  # The cards there.
    has_landfall: bool
    indirect_mana: int  # With so much, something outside the hand may offer another kind of move.
    is_steady: bool  # Nothing happens before the next main phase but the draw, and these:
    suspended_count: int
    suspended: Annotated[Array[Short], OPTIONS]  # The rows that will be cast.

    # The battlefield.
    permanent_count: int
    permanents: Annotated[Array[Short], _ROOM]  # Sides.
    mana: int
    colours: Tally
    attack: int  # This turn,
    boost: int  # the part of that which ends with it,
    clock: int  # and on later turns.
    strongest: int  # The power of an attacker, apart from its boost.
    watcher_count: int
    watchers: Annotated[Array[Watcher], _ROOM]
    ability_count: int
    abilities: Annotated[Array[Ability], _ROOM]

    # The hand.
    hand: int  # A set of kinds.
    copies: Annotated[Array[Byte], DIRECT_KINDS]  # By kind.
    cards: int
    lands: int
    demand: int  # The mana of its spells.
    stakes: Annotated[Array[int], DIRECT_KINDS]  # The sum of `Card.stake`, for each need.


@struct
class Drop:
    """A land to play. It may cost life to have it enter untapped."""

    kind: int  # `NONE` if there is none.
    found: int  # The kind that it fetches, or else its own.
    sets: int  # The sets of colours that its mana is in.
    # If the turn does not use that mana, and if it does.
    tolls: Annotated[Array[int], 2]  # Life paid.
    merits: Annotated[Array[int], 2]


@struct
class Lack:
    """Spells in hand that lack colours. A land helps if it is in all the sets that lack most."""

    worth: float
    sets: int
    unpromised: int  # The same, were the lands in hand in play; 0 if they would do.


@struct
class Mix:
    """Some options, taken in order, and what they come to with the attack."""

    options: int  # A bit for each.
    mana: int
    damage: int
    life: int
    lowest_life: int
    graveyard: int  # The cards there.
    points: float  # For all but the damage and the life.
    promise: int  # Its merit with the best drop that has mana enough, whatever the colours.
    needs_land: bool  # It takes the mana of the land drop.


@struct
class Record:
    """A turn that the state has yet to follow."""

    land: int
    found: int
    row_count: int
    rows: Annotated[Array[Short], OPTIONS]
    life: int  # At its end.
    opponent_life: int
    next_draw: int  # `NONE` if the next turn has not begun.


@struct
class Sums:
    """The choices of one turn."""

    is_crowded: bool  # One of the lists below had no room.
    deck_lack: Tally  # The sources that the deck's spells still need.
    lack_count: int
    lacks: Annotated[Array[Lack], DIRECT_KINDS]
    drop_count: int
    drops: Annotated[Array[Drop], DROPS]
    best_merits: Annotated[Array[int], 2]  # Of any drop.
    watchers_end: int  # Those that options would cast follow the position's own, up to here.
    option_count: int
    options: Annotated[Array[Move], OPTIONS]
    mix_count: int
    mixes: Annotated[Array[Mix], MIXES]
