"""What happened in a game of `on_curve` or `pool`, for its replay."""

from typing import Annotated

from deckopt import limits
from deckopt.sim.jit.routines import inlined
from deckopt.sim.jit.structs import Array, Code, Short, struct
from deckopt.sim.real.shuffle import ROOM

_ENTRIES = 4 * ROOM + 2 * limits.TURNS


class Event(Code):
    MULLIGAN = 0  # Its subject is the number of lands,
    TURN = 1  # and here that of the turn. For the others it is a kind of card.
    KEEP = 2
    BOTTOM = 3
    DRAW = 4
    PLAY = 5
    FIND = 6
    CAST = 7
    USE = 8
    CYCLE = 9
    TAKE = 10
    TAKE_BACK = 11


@struct
class Log:
    is_on: bool
    length: int
    entries: Annotated[Array[tuple[Short, Short]], _ENTRIES]  # An event, and its subject.


@inlined
def note(log: Log, event: int, subject: int) -> None:
    if log.is_on and log.length < _ENTRIES:
        log.entries[log.length] = event, subject
        log.length += 1
