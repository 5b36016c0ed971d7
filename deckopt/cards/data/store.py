"""Card data on disk, in SQLite. A change is one transaction, so a failed one leaves no trace."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

from deckopt.cards.card import Card, from_scryfall, is_playable, is_playtest, to_scryfall
from deckopt.cards.data.card_file import Facts
from deckopt.cards.names import Printing, fold, letters, printing
from deckopt.errors import InputError

FORMAT = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS cards (name TEXT PRIMARY KEY, facts TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS names (
    key TEXT, spelling TEXT, card TEXT, kind INTEGER, PRIMARY KEY (key, spelling, card)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS printings (
    set_code TEXT, number TEXT, card TEXT, PRIMARY KEY (set_code, number)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS asked (question TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS state (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Kind(IntEnum):
    """What a spelling is to its card. The lowest wins."""

    OWN = 0
    FRONT = 1
    BACK = 2
    TRANSLATED = 3
    TOKEN = 4  # Only the name is kept.


class Match(NamedTuple):
    card: Card
    kind: Kind


class _Rank(NamedTuple):
    """Of the printings and namesakes that share a name, the lowest is kept."""

    is_unofficial: bool
    is_playtest: bool
    is_odd: bool  # Two-sided, or not for tournaments, as with a gold border.
    is_unpriced: bool
    price: float


class Store:
    def __init__(self, path: Path | None) -> None:
        """Open or create the store; with no path, one in memory."""
        self.path = path
        with self._explained():
            self._database = sqlite3.connect(path or ":memory:", timeout=60)
        try:
            self._check_format()
        except InputError:
            self.close()
            raise

    def close(self) -> None:
        self._database.close()

    def _check_format(self) -> None:
        version = self._rows("PRAGMA user_version")[0][0]
        if version > FORMAT:
            raise InputError(
                f"The card store {self.path} has format {version}, from a newer deckopt. "
                "Upgrade deckopt, or set DECKOPT_HOME to another folder."
            )
        if version == 0:
            with self._explained():
                self._database.executescript(_SCHEMA)

    def named(self, name: str) -> Match | None:
        rows = self._rows(
            "SELECT spelling, kind, facts FROM names JOIN cards ON card = name WHERE key = ?",
            letters(name),
        )

        def rank(spelling: str, match: Match) -> tuple[int, ...]:
            is_far = match.kind == Kind.TRANSLATED, fold(spelling) != fold(name)
            return *is_far, match.card.is_unofficial, match.kind, spelling != name

        found = [(row[0], Match(_card(row[2]), Kind(row[1]))) for row in rows]
        return min(found, key=lambda pair: rank(*pair))[1] if found else None

    def has_token(self, name: str) -> bool:
        query = "SELECT 1 FROM names WHERE key = ? AND kind = ?"
        return bool(self._rows(query, letters(name), Kind.TOKEN))

    def printed(self, where: Printing) -> Card | None:
        rows = self._rows(
            "SELECT facts FROM printings JOIN cards ON card = name "
            "WHERE set_code = ? AND number = ?",
            *where,
        )
        return _card(rows[0][0]) if rows else None

    def spellings(self) -> list[str]:
        """The English names of all cards and faces."""
        rows = self._rows("SELECT spelling FROM names WHERE kind <= ?", Kind.BACK)
        return [spelling for (spelling,) in rows]

    def lands(self) -> list[Card]:
        query = (
            "SELECT facts FROM cards WHERE json_extract(facts, '$.card_faces[0].type_line') LIKE ?"
        )
        cards = (_card(facts) for (facts,) in self._rows(query, "%Land%"))
        return [card for card in cards if card.is_land]

    def was_asked(self, question: str) -> bool:
        return bool(self._rows("SELECT 1 FROM asked WHERE question = ?", question))

    def state(self) -> dict[str, str]:
        return dict(self._rows("SELECT key, value FROM state"))

    def size(self) -> int:
        return int(self._rows("SELECT count(*) FROM cards")[0][0])

    def without_legalities(self) -> int:
        query = "SELECT count(*) FROM cards WHERE json_extract(facts, '$.legalities') IS NULL"
        return int(self._rows(query)[0][0])

    def add(
        self, cards: Iterable[Facts], state: Mapping[str, str], asked: Iterable[str] = ()
    ) -> int:
        """Add or replace cards, and return how many. Of several printings the cheapest is kept."""
        best: dict[str, tuple[_Rank, Card]] = {}
        names: set[tuple[str, str, Kind]] = set()
        printings = {}
        for facts in cards:
            if not is_playable(facts):
                names |= {(spelling, "", Kind.TOKEN) for spelling in _token_names(facts)}
                continue
            card = from_scryfall(facts)
            rank = _rank(card, facts)
            if card.name not in best or rank < best[card.name][0]:
                best[card.name] = rank, card
            names |= {(spelling, card.name, kind) for spelling, kind in _spellings(card, facts)}
            if where := printing(str(facts.get("set", "")), str(facts.get("collector_number", ""))):
                printings[where] = card.name
        tables: dict[str, Iterable[tuple[Any, ...]]] = {
            "cards VALUES (?, ?)": (
                (name, json.dumps(to_scryfall(self._merged(card, rank)), separators=(",", ":")))
                for name, (rank, card) in best.items()
            ),
            "names VALUES (?, ?, ?, ?)": sorted((letters(row[0]), *row) for row in names),
            "printings VALUES (?, ?, ?)": ((*where, name) for where, name in printings.items()),
            "asked VALUES (?)": ((question,) for question in asked),
            "state VALUES (?, ?)": state.items(),
        }
        with self._explained(), self._database:
            for table, rows in tables.items():
                self._database.executemany(f"INSERT OR REPLACE INTO {table}", rows)
        return len(best)

    def _merged(self, card: Card, rank: _Rank) -> Card:
        """New facts replace the stored ones, but not with a namesake's, nor with a blank."""
        rows = self._rows("SELECT facts FROM cards WHERE name = ?", card.name)
        if not rows:
            return card
        old = _card(rows[0][0])
        is_same = (old.faces[0].mana_cost, old.types) == (card.faces[0].mana_cost, card.types)
        if card.is_unofficial and (old.legalities or (not is_same and old.legalities is None)):
            return old
        if not is_same:
            return old if card.is_unofficial and rank.is_playtest else card
        return replace(
            card,
            price=old.price if card.price is None else card.price,
            legalities=old.legalities if card.legalities is None else card.legalities,
        )

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._explained():
            return self._database.execute(query, values).fetchall()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, UnicodeError) as error:
            raise InputError(
                f"Cannot use the card store {self.path or 'in memory'}: {error}. If it is damaged, "
                "delete it and the cards will be fetched again; or set DECKOPT_HOME to another "
                "folder."
            ) from None


def _card(stored: str) -> Card:
    return from_scryfall(json.loads(stored))


def _rank(card: Card, facts: Facts) -> _Rank:
    is_souvenir = facts.get("set_type") == "memorabilia" or bool(facts.get("oversized"))
    is_odd = is_souvenir or card.layout == "reversible_card"
    price = card.price or 0
    return _Rank(card.is_unofficial, is_playtest(facts), is_odd, card.price is None, price)


def _token_names(facts: Facts) -> set[str]:
    name = str(facts.get("name", ""))
    return set() if facts.get("layout") == "art_series" else {name, *name.split(" // ")}


def _spellings(card: Card, facts: Facts) -> Iterable[tuple[str, Kind]]:
    others = facts.get("translations")
    others = list(others) if isinstance(others, list) else []
    for part in (facts, *(facts.get("card_faces") or ())):
        others += [part.get("printed_name"), part.get("flavor_name")]
    kinds = {name: Kind.TRANSLATED for name in others if isinstance(name, str)}
    kinds |= {face.name: Kind.BACK for face in card.faces[1:]}
    kinds |= {card.faces[0].name: Kind.FRONT, facts["name"]: Kind.OWN, card.name: Kind.OWN}
    return [(name, kind) for name, kind in kinds.items() if letters(name)]
