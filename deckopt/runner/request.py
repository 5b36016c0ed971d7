"""What a run is asked to do, and reading that or its result back from the store."""

from typing import Any

from pydantic import Field

from deckopt.errors import InputError
from deckopt.results import Record, Result
from deckopt.runner.store import StoredRun


class Listing(Record):
    """What advice on a decklist needs besides the study, so that the list is not read again."""

    commanders: dict[str, int]
    companion: dict[str, int]
    sideboard: dict[str, int]
    is_limited: bool
    spellings: dict[str, str]  # The names that Arena writes otherwise.
    remarks: list[str]  # On what may vary.
    main: dict[str, int] | None = None  # The user's deck, where the study has no baseline.
    # Why the spells or the number of lands change.
    reasons: list[str] = Field(default_factory=list)
    illegal: list[str] = Field(default_factory=list)  # What the format does not allow of the list.
    placeholders: dict[str, int] = Field(default_factory=dict)
    is_wide: bool = False  # The search started from a base that was picked among many lands.
    spend: float | None = None
    unspent: str = ""  # Why the money buys nothing.
    owned: dict[str, int] = Field(default_factory=dict)  # Copies that need not be bought.


class CardPool(Record):
    """What the builds of a Limited pool need besides the study."""

    counts: dict[str, int]
    spellings: dict[str, str]  # The names that Arena writes otherwise.


class Request(Record):
    """All that it takes to do a run, or to do it again. It is stored as study.json."""

    name: str
    title: str
    question: str
    credit: str
    command: str
    folder: str
    seed: int
    # For each point of the sweep: the swept settings, and the whole study there.
    points: list[tuple[dict[str, Any], dict[str, Any]]] = Field(min_length=1)
    decks: list[Any] | None = None  # To score instead of searching.
    games_each: int | None = None
    notes: list[str] = Field(default_factory=list)
    listing: Listing | None = None  # If the result is to advise on a decklist.
    pool: CardPool | None = None  # If it is to have builds.

    @property
    def has_decklist(self) -> bool:
        """Whether its result can be exported as one."""
        return bool(self.listing or self.pool)


def stored_request(stored: StoredRun) -> Request:
    _refuse_comparison(stored)
    return stored.read("study.json", Request.model_validate)


def stored_result(stored: StoredRun) -> Result:
    _refuse_comparison(stored)
    return stored.read_result(Result.model_validate)


def _refuse_comparison(stored: StoredRun) -> None:
    if stored.is_comparison:  # A newer format is refused here too.
        raise InputError(
            f"Run {stored.id} compares searchers, so it has no ranking of decks. "
            "Name another from `deckopt list runs`."
        )
