"""The decks that a program gives to `evaluate` or `replay`, put in plain types."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from deckopt.presentable import Report
from deckopt.results import RankedDeck, Result
from deckopt.study.settings import plain

if TYPE_CHECKING:
    import pandas

DeckLike = Sequence[int] | Mapping[str, int] | str | RankedDeck


def plain_decks(decks: Any) -> list[Any]:
    """From one deck, several, a result or a DataFrame."""
    if isinstance(decks, Result):
        decks = decks.results[0].ranking
    if hasattr(decks, "iterrows"):
        return [_deck_in(row) for _, row in decks.iterrows()]
    if hasattr(decks, "iloc"):
        return [_deck_in(decks)]
    if isinstance(decks, str | Mapping | RankedDeck) or not isinstance(decks, Iterable):
        return [plain_deck(decks)]
    listed = [plain_deck(deck) for deck in decks]
    return [listed] if listed and all(isinstance(n, int | float) for n in listed) else listed


def plain_deck(deck: Any) -> Any:
    if isinstance(deck, Report):
        deck = getattr(deck, "main", deck)
    return plain(deck.deck if isinstance(deck, RankedDeck) else deck)


def _deck_in(row: "pandas.Series[Any]") -> Any:
    names = list(row.index)
    if "rank" in names and "score" in names:  # From `to_frame`, which has the cards between them.
        row = row.iloc[names.index("rank") + 1 : names.index("score")]
    # pandas makes floats of a row with one float in it, and marks a missing card with NaN.
    cells = map(plain, row.fillna(0))
    counts = [int(n) if isinstance(n, float) and n.is_integer() else n for n in cells]
    if names == list(range(len(names))):
        return counts
    return {str(name).removesuffix(" (card)"): n for name, n in zip(row.index, counts, strict=True)}


def deck_text(deck: Any) -> str:
    """As `--deck` takes it."""
    if isinstance(deck, Mapping):
        return ",".join(f"{name}={count}" for name, count in deck.items())
    return ",".join(map(str, deck)) if isinstance(deck, list) else str(deck)
