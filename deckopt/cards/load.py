"""From a file to a decklist."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

from deckopt import files
from deckopt.cards.card import Card
from deckopt.cards.data.catalogue import Catalogue
from deckopt.cards.decklist import Decklist
from deckopt.cards.formats.entries import TWO_CARDS, ParsedList, tidy
from deckopt.cards.formats.name_tags import split_name
from deckopt.cards.formats.read import parse_counts, parse_list
from deckopt.cards.names import Name, fold, quoted
from deckopt.errors import InputError

_COUNTED = re.compile(r"[ |]+(?:\d\d?x?[ |]+(\w.*)|(\w.*?)[ |]+x?\d\d?)")
_MOST_SHOWN = 40
_MOST_ASKED_ABOUT = 5  # Each suggestion from Scryfall takes half a second.


# A file, `-` for standard input, text of several lines, a main deck by name, or a list once read.
ListSource = str | Path | Mapping[str, int] | Decklist


def is_file(source: object) -> bool:
    return isinstance(source, Path) or (isinstance(source, str) and "\n" not in source)


def load_decklist(source: ListSource, cards_file: str | Path | None = None) -> Decklist:
    """Read a list in any format, and find its cards."""
    if isinstance(source, Decklist):
        return replace(deepcopy(source), cards_file=cards_file or source.cards_file)
    with closing(Catalogue(cards_file)) as catalogue:
        parsed = _parse(source, catalogue)
        places = {entry.name: f"line {entry.line}: " for entry in reversed(parsed.entries)}
        names = list(dict.fromkeys(entry.name for entry in parsed.entries))
        cards = _require(catalogue, names, places, f" in {parsed.source}")
        _check_loose_matches(parsed, catalogue)
    decklist = _collect(parsed, source, lambda name: cards[name].name)
    decklist.cards.update({card.name: card for card in cards.values()})
    return replace(decklist, cards_file=cards_file)


def load_names(source: ListSource, cards_file: str | Path | None = None) -> Decklist:
    """Read a list of any card game, and download nothing. Each card keeps its first spelling.

    `cards` has those that the card data at hand knows, by every spelling.
    """
    if isinstance(source, Decklist):
        return source
    with closing(Catalogue(cards_file, offline=True)) as catalogue:
        parsed = _parse(source, catalogue, any_game=True)
        names = [entry.name for entry in parsed.entries]
        # "Forest" and "Other" are too few to tell the game, but enough to count the lands.
        known = catalogue.find(names)
    same = known if parsed.card_data else {}
    spellings: dict[Card | str, str] = {}
    decklist = _collect(
        parsed, source, lambda n: spellings.setdefault(same.get(n) or fold(n.plain), n.plain)
    )
    decklist.cards.update({name.plain: card for name, card in known.items()})
    return decklist


def find_cards(names: Iterable[str], cards_file: str | Path | None = None) -> list[Card]:
    """The card of each name, in order. Raises `InputError` if any is unknown."""
    wanted = [split_name(tidy(name))[0] for name in names]
    with closing(Catalogue(cards_file)) as catalogue:
        cards = _require(catalogue, wanted, {}, "")
    return [cards[name] for name in wanted]


def find_lands(cards_file: str | Path | None) -> list[Card]:
    with closing(Catalogue(cards_file, offline=True)) as catalogue:
        return catalogue.lands()


def find_prices(names: Sequence[str], cards_file: str | Path | None) -> dict[str, float]:
    """The prices that other printings give to cards that were found without one."""
    with closing(Catalogue(cards_file)) as catalogue:
        return catalogue.prices(names)


def _parse(
    source: str | Path | Mapping[str, int], catalogue: Catalogue, any_game: bool = False
) -> ParsedList:
    if isinstance(source, Mapping):
        return parse_counts(source, catalogue, any_game=any_game)
    if is_file(source):
        text, name = files.read_text(source), files.source_name(source)
    else:
        text, name = re.sub("\r\n?", "\n", str(source)).lstrip("\ufeff"), "the list"
    return parse_list(text, name, catalogue, any_game=any_game)


def _check_loose_matches(parsed: ParsedList, catalogue: Catalogue) -> None:
    """Note each, and refuse a line whose "remark" is a second card in the next column."""
    loose = []
    beside: dict[Name, int] = {}
    for entry in parsed.entries:
        found, name = catalogue.lookup(entry.name), entry.name
        if found and not found.plainly:
            loose.append((entry.line, f"{quoted(name.plain)} as {found.card.name}"))
            for spelling in name.shorter:
                if match := _COUNTED.fullmatch(name.plain.removeprefix(spelling)):
                    beside.setdefault(Name(match[1] or match[2]), entry.line)
    if others := catalogue.find(list(beside)):
        raise parsed.error(min(beside[other] for other in others), TWO_CARDS)
    parsed.note_lines("Read under another name", loose)


def _collect(parsed: ParsedList, source: ListSource, full_name: Callable[[Name], str]) -> Decklist:
    title = parsed.title or (
        Path(str(source)).stem if is_file(source) and str(source) != "-" else "Decklist"
    )
    decklist = Decklist(title=title, notes=parsed.notes)
    for entry in parsed.entries:
        counts, name = decklist.sections[entry.section], full_name(entry.name)
        counts[name] = counts.get(name, 0) + entry.count
    return decklist


def _require(
    catalogue: Catalogue, names: Sequence[Name], places: dict[Name, str], where: str
) -> dict[Name, Card]:
    missing = catalogue.missing(names)
    if not missing:
        return catalogue.find(names)
    failure = catalogue.failure  # If there is one, the names may well be right.
    problem = "No data for the" if failure else "Unknown"
    lines = [f"{problem} card{'s' * (len(missing) > 1)}{where}:"]
    for index, name in enumerate(missing[: 5 if failure else _MOST_SHOWN]):
        hint = catalogue.suggestion(name.plain, may_ask=index < _MOST_ASKED_ABOUT)
        lines.append(f"  {places.get(name, '')}{quoted(name.plain)}.{hint}")
    if unshown := len(missing) - len(lines) + 1:
        lines.append(f"  and {unshown} more.")
    newer = f", or give newer card data than {catalogue.file}" if catalogue.file else ""
    lines.append(str(failure or f"Fix the name (or delete it, if it is a token){newer}."))
    raise InputError("\n".join(lines))
