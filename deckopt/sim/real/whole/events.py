"""Cards changing zones, and the rows that such events trigger."""

from deckopt.sim.jit.routines import inlined, routine
from deckopt.sim.real.whole import board, zones
from deckopt.sim.real.whole.cards import (
    NONE,
    UNKNOWN,
    Action,
    Amount,
    Count,
    Span,
    When,
    Zone,
)
from deckopt.sim.real.whole.choices import choose_colour, place_of
from deckopt.sim.real.whole.state import (
    MOST_COUNTED,
    PERMANENTS,
    STACK,
    Event,
    Frame,
    Game,
    Goal,
    log,
)

Located = tuple[int, int, int]  # A zone; a place on the battlefield, or else a kind; and a side.
NO_CARD = NONE, NONE, NONE


@routine
def amount_of(game: Game, amount: Amount, frame: Frame) -> int:
    if amount.count < Count.X or not amount.times:
        return board.standing(game, amount, place_of(frame))
    found = 0
    if amount.count == Count.X:
        found = frame.x
    elif amount.count == Count.KICKED:
        found = frame.kicked
    elif amount.count == Count.THAT_MANY:
        found = frame.many
    elif amount.count == Count.POWER:
        found = _power(game, (frame.zone, frame.card, game.rows[frame.row].side))
    elif amount.count == Count.ITS_POWER:
        found = _power(game, (frame.it_zone, frame.it_card, frame.it_side))
    elif frame.it_side != NONE:
        found = game.sides[frame.it_side].mana_value
    return amount.times * found + amount.plus


@routine
def _power(game: Game, card: Located) -> int:
    if card[0] == Zone.PLAY and game.now.board[card[1]].side != NONE:
        return board.might(game, card[1], False)[0]
    return 0 if card[2] == NONE else game.sides[card[2]].power


@routine
def holds(game: Game, tests: Span, frame: Frame) -> bool:
    for number in range(tests[0], tests[1]):
        test = game.tests[number]
        if not test.least <= amount_of(game, test.amount, frame) <= test.most:
            return False
    return True


@routine
def prepare(frame: Frame, row: int, zone: int, card: int) -> None:
    frame.row, frame.zone, frame.card = row, zone, card
    frame.x = frame.kicked = frame.many = 0
    frame.it_zone = frame.it_card = frame.it_side = NONE
    frame.is_copy = frame.is_announced = frame.is_paid = False


@routine
def push(game: Game, row: int, zone: int, card: int) -> Frame:
    """Put a row on the stack. If that overflows, the newest entry is lost."""
    game.has_looped |= game.depth == STACK and not game.is_imagined
    game.depth = min(game.depth + 1, STACK)
    prepare(game.stack[game.depth - 1], row, zone, card)
    return game.stack[game.depth - 1]


@inlined
def _inherit(game: Game, frame: Frame) -> None:
    """A card's own rows know the X and the kicker of the spell that it was."""
    if game.rows[frame.row].side == game.rows[game.frame.row].side:
        frame.x, frame.kicked = game.frame.x, game.frame.kicked


@inlined
def fire(game: Game, when: int, subject: Located, many: int) -> None:
    """Stack the rows of other cards that watch for an event."""
    if board.has(game.now.whens, when):
        _fire_watchers(game, when, subject, many)


@routine
def _fire_watchers(game: Game, when: int, subject: Located, many: int) -> None:
    now = game.now
    for place in range(now.places):
        side = now.board[place].side
        if side != NONE and board.has(game.sides[side].whens, when):
            _trigger(game, when, (Zone.PLAY, place, side), subject, many, False)
    for at in range(now.starts[Zone.GRAVEYARD], now.starts[Zone.GRAVEYARD + 1]):
        kind = now.cards[at]
        if board.has(game.cards[kind].whens, when):
            _trigger(game, when, (Zone.GRAVEYARD, kind, kind), subject, many, False)


@inlined
def happen(game: Game, when: int, subject: Located, many: int) -> None:
    """Stack the rows that an event triggers: the card's own, and those that watch it."""
    fire(game, when, subject, many)
    if board.has(game.sides[subject[2]].own_whens, when):
        _trigger(game, when, subject, subject, many, True)


@routine
def _trigger(
    game: Game, when: int, owner: Located, subject: Located, many: int, is_own: bool
) -> None:
    zone, card, side = owner
    for number in range(game.sides[side].rows[0], game.sides[side].rows[1]):
        row = game.rows[number]
        if row.when != when or row.is_own != is_own or not (is_own or row.zone == zone):
            continue
        if row.of != NONE:
            phrase, is_self = game.phrases[row.of], subject[0] == zone and subject[1] == card
            if not phrase.fits[subject[2]] or (phrase.other and is_self):
                continue
        frame = push(game, number, zone, card)
        frame.it_zone, frame.it_card, frame.it_side = subject
        frame.many = many
        _inherit(game, frame)
        is_spent = row.once and zone == Zone.PLAY and game.now.board[card].has_acted
        if is_spent or not holds(game, row.tests, frame):
            game.depth -= 1
        elif row.once and zone == Zone.PLAY:
            game.now.board[card].has_acted = True


@routine
def transfer(game: Game, card: Located, to: int, is_tapped: bool) -> Located:
    """Move a card, if it is still where it was. A card that enters does so as its given side."""
    now = game.now
    source, kind, side = card
    if source == Zone.PLAY:
        if now.board[kind].side == NONE:
            return NO_CARD
        side, kind = now.board[kind].side, now.board[kind].kind
        _leave(game, card[1])
    elif source == Zone.LIBRARY:
        if kind >= game.kinds or not now.unseen[kind]:
            return NO_CARD
        zones.search_out(game, kind)
    elif source == NONE or not zones.take(game, source, kind):
        return NO_CARD
    if source != Zone.STACK:
        log(game, Event.MOVED, side, source, to)
    if to == Zone.PLAY and kind != UNKNOWN:
        if kind == NONE:
            return NO_CARD  # A token that has left cannot come back.
        return enter(game, kind if source == Zone.PLAY else side, kind, is_tapped)
    is_commander = game.kinds <= kind < UNKNOWN
    to = Zone.ASIDE if is_commander and to != Zone.HAND and to != Zone.STACK else to
    if kind == NONE or to == Zone.PLAY:
        to = NONE
    elif to == Zone.LIBRARY or (kind == UNKNOWN and to in (Zone.TOP, Zone.BOTTOM)):
        zones.shuffle_in(game, kind)
    else:
        zones.put(game, to, kind)
        now.whens |= game.cards[kind].whens
    return to, kind, side


@routine
def move(game: Game, card: Located, to: int, is_tapped: bool) -> Located:
    """Like `transfer`, and it triggers what a card's leaving or discarding does."""
    moved = transfer(game, card, to, is_tapped)
    if moved[2] == NONE:
        return moved
    if card[0] == Zone.PLAY:
        happen(game, When.LEAVES, moved, 1)
        if to == Zone.GRAVEYARD:
            happen(game, When.DIES, moved, 1)
    elif card[0] == Zone.HAND and to == Zone.GRAVEYARD:
        game.now.counts[Count.DISCARDS] += 1
        happen(game, When.DISCARDED, moved, 1)
    return moved


@inlined
def _leave(game: Game, place: int) -> None:
    now = game.now
    now.board[place].side = NONE
    now.counts[Count.DEPARTURES] += 1
    for other in range(now.places):
        if now.board[other].host == place:
            now.board[other].host = NONE


@routine
def enter(game: Game, side: int, kind: int, is_tapped: bool) -> Located:
    now, facts = game.now, game.sides[side]
    if now.places == PERMANENTS:
        game.has_looped |= not game.is_imagined
        if kind != NONE:
            zones.put(game, Zone.EXILE, kind)
        return NO_CARD
    place = board.add(game, side, kind)
    now.board[place].is_tapped = is_tapped
    now.counts[Count.LANDFALL] += facts.is_land
    for number in range(
        facts.rows[0], facts.rows[1] if board.has(facts.whens, When.AS_ENTERS) else 0
    ):
        if game.rows[number].when == When.AS_ENTERS:
            _as_it_enters(game, number, place)
    if now.board[place].is_tapped and facts.is_land:
        log(game, Event.TAPPED, side, 0, 0)
    happen(game, When.ENTERS, (Zone.PLAY, place, side), 1)
    return Zone.PLAY, place, side


@inlined
def _as_it_enters(game: Game, number: int, place: int) -> None:
    now, row, frame = game.now, game.rows[number], game.entry_frame
    step, permanent = game.steps[row.steps[0]], now.board[place]
    prepare(frame, number, Zone.PLAY, place)
    _inherit(game, frame)
    if not holds(game, row.tests, frame):
        return
    amount = amount_of(game, step.amount, frame)
    if step.action == Action.COUNTERS:
        permanent.counters += amount
        now.has_fragile |= amount < 0 and game.goal != Goal.SPEND
    elif step.action == Action.CHARGE:
        permanent.charge += amount
    elif step.action == Action.CHOOSE:
        choose_colour(game, place, step.mana)
    elif row.costs[0] == row.costs[1] or permanent.is_tapped:
        permanent.is_tapped = True
    else:  # It enters tapped unless life is paid.
        life = -game.steps[row.costs[0]].amount.plus
        game.had_option = True
        permanent.is_tapped = game.is_frugal or now.counts[Count.LIFE] <= life
        if not permanent.is_tapped:
            change_life(game, -life)


@routine
def change_life(game: Game, amount: int) -> None:
    counts = game.now.counts
    counts[Count.LIFE] = min(max(counts[Count.LIFE] + amount, -MOST_COUNTED), MOST_COUNTED)
    if amount > 0:
        counts[Count.LIFE_GAINED] = min(counts[Count.LIFE_GAINED] + amount, MOST_COUNTED)
        fire(game, When.GAIN, NO_CARD, amount)


@routine
def draw(game: Game) -> None:
    kind = zones.take_top(game)
    if kind == NONE:
        game.now.has_lost |= game.can_lose and not game.now.has_won
    else:
        receive(game, kind)


@routine
def receive(game: Game, kind: int) -> None:
    """The rest of a draw, once the card has left the library."""
    zones.put(game, Zone.HAND, kind)
    log(game, Event.DREW, kind, 0, 0)
    game.now.counts[Count.DRAWS] += 1
    fire(game, When.DRAW, NO_CARD, 1)
