"""The state that the kernel plays from: a pool's cards, and the game in progress.

*Sets* and tallies of colours are those of `matching`. Worths are whole numbers, so that equal
plays tie exactly.
"""

from typing import Annotated

from deckopt.sim.jit.structs import Array, Byte, struct
from deckopt.sim.mulligans import HAND
from deckopt.sim.real.game_log import Log
from deckopt.sim.real.matching import Tally
from deckopt.sim.real.shuffle import KINDS, ROOM, Shuffle

TURNS = 20  # So that the spells of a hand fit in the bits of a word.
SOURCES = 6 * KINDS
COSTS = 800
PLAYS = 256  # The most sets of spells that are weighed in one turn.
NONE = -1


@struct
class Source:
    """A permanent that makes mana. A card with a choice as it enters has one for each choice."""

    mana: int
    supply: Tally
    sets: int
    least_lands: int  # A land enters untapped beside this many others,
    most_lands: int  # up to this many.


@struct
class Cost:
    total: int
    due: Tally  # Its coloured symbols. The dues of several spells add up.


@struct
class Card:
    is_land: bool  # On either face.
    worth: int
    first_cost: int  # Its costs in `Game.costs`, cheapest first,
    end_cost: int  # up to but without this one. A plain land has none.
    need: Tally  # Of its first cost: see `matching.sources_needed`.
    first_source: int  # Likewise, in `Game.sources`.
    end_source: int
    land_cost: int  # What a spell pays to be a land instead, by cycling or by its back; or `NONE`.
    finds_play: int  # The lands that playing or casting it searches out onto the battlefield,
    finds_hand: int  # and into the hand.
    finds_tapped: bool
    target_count: int
    targets: Annotated[Array[Byte], KINDS]  # The kinds that it can search out.


@struct
class Play:
    """Spells that can be paid for together."""

    places: int  # A bit for each place in the hand.
    worth: int
    total: int
    due: Tally


@struct
class Game:
    # The rules.
    turns: int
    weights: Annotated[Array[float], TURNS + 1]  # By turn: the score for one unit of worth.
    stranded_cost: int  # In worth, for each turn that a spell waits for its colours alone.
    first_draws: Annotated[Array[bool], 2]  # Whether turn one has a draw, by the toss of a coin.
    attempts: Annotated[Array[tuple[int, int, int, int, int]], HAND + 2]  # `mulligans.Attempt`s.

    # The deck.
    deck_need: Tally  # The most that any of its spells needs.
    has_cyclers: bool  # Some spell has a `land_cost`.

    # One game.
    shuffle: Shuffle
    stamp: int  # Its number, which only ever grows.
    gone: Annotated[Array[int], ROOM]  # By slot: the last game in which it left the library.
    next_card: int  # In the shuffle's order.
    land_count: int
    lands: Annotated[Array[Byte], ROOM]  # The kinds in hand, in the order that they came.
    spell_count: int
    spells: Annotated[Array[Byte], ROOM]
    lands_in_play: int
    mana: int  # Of all that is in play,
    supply: Tally
    ready_mana: int  # and of what could be tapped this turn.
    ready: Tally

    plays: Annotated[Array[Play], PLAYS]  # The first is to cast nothing.
    cards: Annotated[Array[Card], KINDS]
    sources: Annotated[Array[Source], SOURCES]
    costs: Annotated[Array[Cost], COSTS]
    log: Log
