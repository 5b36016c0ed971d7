"""Cards outside the battlefield. Only this file knows the order of the library."""

from deckopt.sim.jit.routines import inlined, routine
from deckopt.sim.jit.structs import slide_bytes
from deckopt.sim.jit.translation import few
from deckopt.sim.real.shuffle import ROOM, slot_at
from deckopt.sim.real.whole.cards import NONE, UNKNOWN, Zone
from deckopt.sim.real.whole.state import SLACK, Game, State


@inlined
def size(now: State, zone: int) -> int:
    return now.starts[zone + 1] - now.starts[zone]


@routine
def put(game: Game, zone: int, kind: int) -> None:
    """At the zone's end; the hand is kept in order of rank, so that equal hands play alike."""
    now, rank = game.now, game.cards[kind].rank
    at = now.starts[zone + 1]
    if now.starts[Zone.PLAY] == 2 * ROOM:
        return  # Only imagined cards can fill it.
    for index in few(now.starts[zone], at if zone == Zone.HAND else 0):
        at -= game.cards[now.cards[index]].rank > rank
    if now.starts[Zone.PLAY] > at + SLACK:
        slide_bytes(now.cards, at + SLACK + 1, at + SLACK, now.starts[Zone.PLAY] - at - SLACK)
    slide_bytes(now.cards, at + 1, at, SLACK)
    now.cards[at] = kind
    _resize(now, zone, 1)


@inlined
def put_dealt(game: Game, cards: int) -> None:
    """Into the empty hand, at once."""
    now = game.now
    for place in range(cards):
        at, rank = now.starts[Zone.HAND], game.cards[game.dealt[place]].rank
        for other in few(cards):
            at += game.cards[game.dealt[other]].rank < rank + (other < place)
        now.cards[at] = game.dealt[place]
    _resize(now, Zone.HAND, cards)


@routine
def take(game: Game, zone: int, kind: int) -> bool:
    """Remove the zone's last card of a kind, if it has one."""
    now, at = game.now, NONE
    for index in few(now.starts[zone], now.starts[zone + 1]):
        at = index if now.cards[index] == kind else at
    if at != NONE:
        take_at(now, zone, at)
    return at != NONE


@inlined
def take_at(now: State, zone: int, at: int) -> None:
    _resize(now, zone, -1)
    slide_bytes(now.cards, at, at + 1, SLACK)
    if now.starts[Zone.PLAY] > at + SLACK:
        slide_bytes(now.cards, at + SLACK, at + SLACK + 1, now.starts[Zone.PLAY] - at - SLACK)


@inlined
def _resize(now: State, zone: int, by: int) -> None:
    for later in range(SLACK):
        now.starts[later] += by * (later > zone)


@inlined
def take_last(game: Game, zone: int) -> int:
    kind = game.now.cards[game.now.starts[zone + 1] - 1]
    take_at(game.now, zone, game.now.starts[zone + 1] - 1)
    return kind


@routine
def take_top(game: Game) -> int:
    """The library's top card, or `NONE` if it is empty."""
    now = game.now
    if size(now, Zone.TOP):
        return take_last(game, Zone.TOP)
    if not now.library:
        kind = now.cards[now.starts[Zone.BOTTOM]]
        return kind if size(now, Zone.BOTTOM) and take(game, Zone.BOTTOM, kind) else NONE
    now.library -= 1
    game.is_surprised = True
    if game.is_imagined:
        return UNKNOWN
    slot = slot_at(game.shuffle, game.next_card)
    while game.is_taken[slot]:
        game.next_card += 1
        slot = slot_at(game.shuffle, game.next_card)
    game.next_card += 1
    game.is_taken[slot] = True
    now.unseen[game.shuffle.kind_at[slot]] -= 1
    return game.shuffle.kind_at[slot]


@routine
def search_out(game: Game, kind: int) -> None:
    """Which copy is taken is blind to the shuffle, so the rest of it stays fair."""
    game.now.library -= 1
    game.now.unseen[kind] -= 1
    if not game.is_imagined:
        game.is_taken[_slot_of(game, kind, False)] = True


@routine
def shuffle_in(game: Game, kind: int) -> None:
    game.now.library += 1
    if kind == UNKNOWN:
        return
    game.now.unseen[kind] += 1
    if game.is_imagined:
        return
    slot, order = _slot_of(game, kind, True), game.shuffle.order
    game.is_taken[slot] = False
    for depth in range(game.next_card):
        if order[depth] == slot:  # The draws have passed it, so it rejoins those still to come.
            game.next_card -= 1
            order[depth], order[game.next_card] = order[game.next_card], slot
            game.shuffle.settled = game.next_card
            return


@routine
def shuffle(game: Game) -> None:
    """The unseen cards are in random order already, so only the known ones need to join them."""
    for zone in (Zone.TOP, Zone.BOTTOM):
        while size(game.now, zone):
            shuffle_in(game, take_last(game, zone))


@inlined
def is_in_library(game: Game, kind: int) -> bool:
    return game.now.unseen[kind] > 0 or _is_known_in_library(game.now, kind)


@routine
def _is_known_in_library(now: State, kind: int) -> bool:
    for zone in (Zone.TOP, Zone.BOTTOM):
        for at in range(now.starts[zone], now.starts[zone + 1]):
            if now.cards[at] == kind:
                return True
    return False


@routine
def can_find(game: Game, phrase: int) -> bool:
    for index in range(game.phrases[phrase].kind_count):
        if is_in_library(game, game.phrases[phrase].kinds[index]):
            return True
    return False


@inlined
def _slot_of(game: Game, kind: int, is_taken: bool) -> int:
    index = game.shuffle.first_slot[kind]
    while game.is_taken[game.shuffle.slots[index]] != is_taken:
        index += 1
    return game.shuffle.slots[index]
