"""The state that the kernels play from: a study's cards, and the game in progress.

*Types* have a bit for each phrase that some card asks about, such as "Plains". *Sets* have a bit
for each of the 64 sets of colours; a source is in the sets that hold a colour of its mana (see
`matching`). *Checks* are explained in `shortcuts`.
"""

from typing import Annotated

from deckopt import limits
from deckopt.sim.jit.structs import Array, Byte, Short, struct
from deckopt.sim.mulligans import HAND
from deckopt.sim.real.game_log import Log
from deckopt.sim.real.matching import COLOURS, Tally
from deckopt.sim.real.shuffle import ROOM, Shuffle

BLANK = 254  # A kind that does nothing. The second uses of cards come between it and the deck.
NONE = -1
SOURCES = 400
COSTS = 800
CHECKS = 63
UNBOUNDED = 2**20  # As extra mana.

# What a condition tests: nothing, the turn, the number of other lands, the number of permanents
# with one of its types, that each of its types is in play, or the number of such cards in hand.
ALWAYS, NEVER, WHEN, LANDS, COUNT, EACH, IN_HAND = range(7)
NO_HELP, GIVES_CARDS, GIVES_MANA, PAYS_FOR_ITSELF = range(4)  # What a spell does for the mana.
BOOSTS = 1  # A trait: the card can give more than one mana, or colours outside its `best_sets`.
FETCHES = 2  # A trait: it puts a land from the library into play.
SEARCHES = 4  # A trait: it is a spell that changes what is drawn.
CASTABLE, EVERY_DROP, UNDECIDED = 1, 2, 4  # The bits of a target's outcome.
# The facts of a hand that was played out. What it cast on each turn follows, from turn one.
LIFE, LIFE_SQUARED, DELAYS, SCREWED, FLOODED, MULLIGANED, WORTH_CAST = range(7)
EARLY_GAME = 5  # The turns in which life and delays count.


@struct
class Condition:
    test: int
    types: int
    least: int
    most: int


@struct
class Source:
    """A permanent that makes mana. A card with a choice as it enters has one for each choice."""

    kind: int
    types: int
    is_land: bool
    is_simple: bool  # Always one mana, of the same colours.
    bounces: bool  # It returns a land to the hand as it enters.
    reflects: bool  # It makes any colour that a land in play could.
    untapped: Condition
    makes: int  # Packed mana.
    instead: int  # Packed mana that a second ability makes, if `needs` is met and `pay` is paid.
    needs: Condition
    pay: int  # One symbol, for a filter.
    only_for: int  # The types of spell that the second ability may pay for; 0 for any.
    loses_mana: bool  # The second ability nets less than the first.
    lands_make: int  # The mana that it lets every land make.
    colours: int  # All that it can make for any spell.
    amount: int  # The most mana that it adds,
    sure_amount: int  # and the least.
    adds_mana: bool  # It gives more than one with no condition, and returns no land.
    wanted_types: int  # Those that its conditions look for.
    sets: int  # Of `makes`.
    best_sets: int  # In the best case: with `instead` too.
    possible_sets: int  # Even where `instead` loses mana.

    # Its catch, if it has one: see `cards.effects.fine_print`.
    works_when_new: bool
    life: int
    entering_life: int
    uses: int
    turns: int
    until_land: bool
    is_fleeting: bool  # One of the last three limits it.
    draws_when_spent: int
    spare: int  # The source that it is when the catch is not paid, or once it has run out.


@struct
class Cost:
    total: int
    symbols: int  # Packed.
    due: Tally  # Its coloured symbols. The dues of several spells add up.
    # The same, without the sets that have a colour to spare: those ask nothing new of one spell,
    # and would blur the count of the sets that a land helps with.
    need: Tally


@struct
class Card:
    types: int
    is_land: bool
    bounces: bool
    assembles: bool  # It is one of a set, like the Urza lands.
    is_fleeting: bool  # As a source.
    origin: int  # The card of which this is a second use, or else itself.
    helper: int  # The use by which it helps the mana from the hand, or `NONE`.
    then: int  # The use that it offers once it is cast, or `NONE`.
    is_ritual: bool
    is_pending: bool  # It is such a later use.
    halves: int  # What it counts for in an opening hand with too few lands, in halves of one.
    rank: int  # Spells are held in this order: blanks, then the most expensive.
    cost: int  # In `Game.costs`: what the deck usually pays for it, or `NONE`,
    first_turn: int  # and no sooner than this.
    needed_sets: int  # Those that the cost needs.
    worth: float  # Of casting it.
    help: int
    gain: int  # The mana that it adds to later turns,
    narrow_gain: int  # and the part of it that is `only_for` some spells.
    scries: int
    digs: int
    takes: int
    takes_types: int
    leaves_rest: bool
    draws: int
    draws_later: int
    land_drops: int
    search_life: int
    finds_play: int  # The lands that it searches out onto the battlefield,
    finds_hand: int  # and into the hand.
    finds_untapped: Condition
    untapped: Condition  # Whether it can give mana on the turn that it is played.
    wanted_types: int
    only_for: int
    own_modes: int
    mode_count: int

    # Over the modes that the present deck has.
    source_types: int
    sets: int
    best_sets: int
    untapped_sets: int  # The best sets of the modes that may enter untapped.

    # For `shortcuts`.
    makes_mana: bool  # By itself, whatever else is in play.
    is_findable: bool  # Some card of the deck can search it out.
    traits: int
    extra_mana: int  # The most that it gives beyond one for a land drop.
    plain_until: int  # The last turn on which, by itself, it is just a plain land or a blank.
    reliable_until: int  # The last turn on which it is surely a source.
    untapped_turns: int  # Bit t: it surely enters untapped on turn t.
    sure_checks: int  # The checks that it surely counts for, given the right choice of mode,
    fixed_checks: int  # with no choice to make,
    best_checks: int  # and in the best case.
    unsure_checks: int  # Those that a land's own mana counts for only on a condition.
    early_checks: int  # Its sure checks, if it surely enters untapped on each early turn.

    modes: Annotated[Array[Short], SOURCES]  # The sources that it can become, then those it finds.


@struct
class Target:
    """A spell to be cast on a turn. Lands are played for its first cost, and any cost will do."""

    family: int  # Shared by targets that need the same colours, so one line of play can serve all.
    turn: int
    types: int
    first_cost: int
    end_cost: int
    needs: Condition  # Of the lands.
    sought_types: int  # Those that it needs, or that make it cheaper.
    seeks_pieces: bool  # A search takes a missing Urza land even before a missing colour.
    domain: int  # Its costs count on so many of those types,
    per_type: int  # and rise by this much for each that is missing.
    total: int  # The first cost's symbols,
    coloured: int  # the coloured ones among them,
    colours: int  # and the different coloured ones.
    checks: int
    last_land_checks: int  # The last land must count for one, if it pays a coloured symbol.
    is_on_pace: bool  # One mana from a land on every turn is enough, whatever their types.
    is_provable: bool  # It is on pace, and its checks can show that it is castable.
    outcome: int  # In this game,
    cell: int  # its places among the `cells`,
    stratum: int
    guess: bool  # whether the sketch cast it,
    stands_for: int  # and the games that it was picked to stand for.
    games_with: Annotated[Array[int], UNDECIDED]  # By outcome.


@struct
class Seen:
    """The cards seen by some turn, summed up for `shortcuts` from the like fields of `Card`."""

    lands: int  # Surely,
    most_lands: int  # and at most.
    reliable_until: int
    plain_until: int
    extra_mana: int
    traits: int
    untapped_turns: int
    early_checks: int
    sure_passed: int  # The checks that the cards pass.
    fixed_passed: int
    best_passed: int
    unsure_checks: int
    is_shifted: bool  # Play may have changed which cards were drawn.
    ends_untapped: bool  # This turn's draw is no land, or one that surely enters untapped.
    ends_tapped: bool  # It is a land that surely enters tapped.


@struct
class Permanent:
    source: int
    is_ready: bool  # It can be tapped on the turn that it enters.
    entered: int  # The turn.
    used: int  # The times that its catch was paid.
    usual: int  # Its source, while it is tried as its `spare`.


@struct
class Payment:
    cost: int
    after: int  # It was made when the battlefield had this many permanents.


@struct
class Game:
    # The rules.
    kinds: int  # Of the deck. The commanders' kinds follow.
    commanders: int
    rows: int  # In `cards`.
    life_price: float  # In score, for each life that the hand costs when it is played out,
    tapped_price: float  # and for each turn on which a tapped land holds it back.
    spare_worth: float  # Of a mana that is left over, for abilities and the like.
    changes_lands: bool  # Some source reflects, or lets lands make other mana.
    first_draws: Annotated[Array[bool], 2]  # Whether turn one has a draw, by the toss of a coin.
    attempts: Annotated[Array[tuple[int, int, int, int, int]], HAND + 2]  # `mulligans.Attempt`s.
    first_checks: int  # Those that ask for one source.
    checked: Annotated[Array[Byte], CHECKS]  # The set of colours that each check counts.

    # The deck.
    has_boosts: bool  # Some card is more than a plain land or a blank.
    has_scries: bool
    reorders_lands: bool  # Some card digs, or ramps and so is worth an untapped land.
    rarity: Annotated[Array[int], 1 << COLOURS]  # By colours: the most cards that lack one of them.
    piece_types: int  # Those of the Urza lands or the like, if it has them all.
    copy_at: Annotated[Array[Byte], ROOM]  # By slot: which copy of its kind it is.

    # One shuffle, and the hand that was kept.
    shuffle: Shuffle
    draws_first: bool
    mulligans: int
    dealt: int
    lands_to_bottom: int
    spells_to_bottom: int
    kept_lands: int
    kept_spells: int
    opening_lands: Annotated[Array[Byte], HAND]
    opening_spells: Annotated[Array[Byte], HAND]
    seen: Annotated[Array[Seen], limits.TURNS + 1]
    asked_count: int
    asked: Annotated[Array[Short], COSTS]  # The targets that it is played for.
    # The hands kept in all games so far: by mulligans, then by lands.
    hands: Annotated[Array[int], (HAND + 2) * (HAND + 1)]

    # One line of play: one of the ways in which that shuffle is played out.
    line: int  # Its number, which only ever grows.
    line_family: int  # The targets that can go on from it:
    line_turn: int  # those of the turn that it was played for,
    is_hurried: bool  # and later ones, unless that turn has swayed a choice.
    minds_pace: bool  # A choice went by `is_on_pace`, so only targets of the same pace can.
    stocked_until: int  # The last turn that the hand was stocked for, on any turn now past.
    gone: Annotated[Array[int], ROOM]  # By slot: the last line in which it left the library.
    turn: int
    is_played_out: bool  # Every spell is cast, and none is a target.
    lands_wanted: int
    sought_types: int
    seeks_pieces: bool
    is_on_pace: bool
    owed_draws: int
    life: int  # Paid so far. It is right only in the early game.
    has_fleeting: bool  # Some source can run out.
    drops: int  # The land drops made before this turn.
    next_card: int  # In `order`.
    land_count: int
    lands: Annotated[Array[Byte], ROOM]  # The kinds in hand.
    spell_count: int
    spells: Annotated[Array[Byte], ROOM]  # Likewise, by rank.
    permanents: int
    board: Annotated[Array[Permanent], ROOM]
    lands_in_play: int
    types: int  # Those on the battlefield.
    wanted_types: int
    all_mana: int  # At most, were every source ready,
    all_sure_mana: int  # and at least.
    supply: Tally  # Of every source.
    possible_sets: int  # Those of any source.
    is_complex: bool  # Some source is not simple, so `supply` is only a guide.

    # One turn.
    first_new: int  # In `board`.
    has_dropped: bool  # A land has been played.
    returning: int  # The place of a land that goes back to the hand when the turn ends, or -1.
    mana: int  # Still unspent at most,
    sure_mana: int  # and at least.
    ready: Tally  # Of the sources that can be tapped.
    spent: int
    payment_count: int
    payments: Annotated[Array[Payment], ROOM]
    paid_due: Tally  # Their coloured symbols.
    paid_types: int  # Those that all of the spells paid for share.
    pooled: int
    pool: Annotated[Array[Byte], HAND * ROOM]  # Mana, while a payment is being tried.
    pool_tally: Tally

    cards: Annotated[Array[Card], BLANK + 1]
    sources: Annotated[Array[Source], SOURCES]
    costs: Annotated[Array[Cost], COSTS]
    targets: Annotated[Array[Target], COSTS]  # Family by family, each in order of turn.
    log: Log
