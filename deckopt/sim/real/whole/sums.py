"""What the pilot notes while it adds up a direct turn. `direct` says what that is."""

from typing import Annotated

from deckopt.sim.jit.routines import inlined
from deckopt.sim.jit.structs import Array, struct
from deckopt.sim.real.matching import Tally

DROPS, WATCHERS, OPTIONS, MIXES = 64, 32, 32, 256  # A turn with more is left to the search.
LACKS = 16

Move = tuple[int, int, int, int]  # A row, the card's zone, the card, and 1 to decline options.


@inlined
def merit_of(points: float) -> int:
    """A whole number, whose lowest digits are left to say which drop and mix it is of.

    Finding the best is then one `max` for each, with no wait for floats to be compared.
    """
    return int(points * 2**20) * DROPS * MIXES


@struct
class Drop:
    """A way to make the land drop."""

    kind: int  # `NONE` if there is no land to play.
    found: int  # The kind that it fetches, or else its own.
    toll: int  # Life paid.
    sets: int  # The sets of colours that its mana is in; 0 if it makes none this turn.
    merit: int


@struct
class Lack:
    """A spell in hand that lacks colours. A land helps if it is in all the sets that lack most."""

    worth: float
    sets: int
    unpromised: int  # The same, were the lands in hand in play; 0 if they would do.


@struct
class Watcher:
    """A permanent that spells trigger."""

    row: int
    power: int  # `NONE` if it will not attack.
    option: int  # The bit of the option that casts it, or 0 if it is in play.


@struct
class Mix:
    """Some options, taken in order, and what they come to with the attack."""

    options: int  # A bit for each.
    mana: int
    due: Tally  # The sources that it needs.
    damage: int
    life: int
    lowest_life: int
    graveyard: int  # The cards there.
    points: float  # For all but the damage and the life.


@struct
class Sums:
    # The battlefield.
    mana: int
    colours: Tally
    attack: int
    strongest: int  # The power of an attacker.
    abilities: int  # A bit for each place that has a direct one ready.
    # The hand.
    lands: int
    new_lands: int  # A bit for the place in the hand of the first of each kind,
    castable: int  # and for each card that there may be mana for.
    spells: int
    demand: int  # Their mana.
    deck_lack: Tally  # The sources that the deck's spells still need.
    lack_count: int
    lacks: Annotated[Array[Lack], LACKS]

    is_crowded: bool  # One of the lists below had no room.
    drop_count: int
    drops: Annotated[Array[Drop], DROPS]
    watcher_count: int
    watchers: Annotated[Array[Watcher], WATCHERS]
    option_count: int
    options: Annotated[Array[Move], OPTIONS]
    mix_count: int
    mixes: Annotated[Array[Mix], MIXES]
