"""What a listener gets while a job runs, and what Ctrl-C leaves."""

from collections.abc import Callable, Sequence
from typing import Literal

from deckopt.document import Surface, Table
from deckopt.results.comparisons import Comparison, Tournament
from deckopt.results.rankings import Result
from deckopt.results.records import Measure, Record

Stage = Literal[
    "compiling", "playing", "searching", "confirming", "measuring", "comparing", "rescoring"
]
AnyOutcome = Result | Comparison | Tournament


class Leader(Record):
    deck: dict[str, int]
    score: float
    margin: float  # Half the width of a 95 % interval; not confirmed.


class Progress(Record):
    """The state of a run or a comparison. A listener gets a few of these a second."""

    title: str
    stage: Stage
    detail: str = ""  # Such as "race, sampled; point 2 of 6".
    objective: Measure | None = None
    fraction: float | None = None  # Of the whole job; None if unknown.
    may_end_early: bool = False  # Then `fraction` is of a budget that it may need little of.
    seconds: float = 0.0
    games: int = 0
    budget: int | None = None  # In games.
    decks_scored: int = 0
    leaders: Sequence[Leader] = ()
    history: Sequence[tuple[float, float]] = ()  # (seconds, the leader's score)
    surface: Surface | None = None
    table: Table | None = None  # A comparison's standings so far.


Listener = Callable[[Progress], None]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the best so far if there is any."""

    def __init__(self, result: AnyOutcome | None) -> None:
        super().__init__()
        self.result = result
