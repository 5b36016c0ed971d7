"""Finds the cards that a name in a condition stands for."""

import re
from collections.abc import Mapping, Sequence

from deckopt.cards.formats.headings import is_group
from deckopt.cards.names import fold, front_name, letters, quoted
from deckopt.errors import InputError, suggest

NO_CARD = "(no card)"  # A card with no copies, for a group that would else be empty.

# "Mew MEW 151".
_PRINTING = re.compile(r"(.+) [A-Z][A-Z0-9-]{1,6} [A-Z]{0,4}\d{1,4}[a-z]?(?: PH)?")
_CARD_NUMBER = r"[A-Z0-9]+-[A-Z]{0,2}\d+(?:_[Pp]\d+)?"  # "BT1-010", "LOB-EN001", "BT1-010_P1".
# "Snatch (red)", "OP01-016 Nami", "Agumon BT1-010".
_VERSION = re.compile(rf"(.+?) \([^()]+\)\W*|{_CARD_NUMBER} (.+)|(.+?) +{_CARD_NUMBER}")


class Vocabulary:
    """The names that a condition may use: the deck's cards, and groups of them."""

    def __init__(self, cards: Sequence[str], groups: Mapping[str, Sequence[str]]) -> None:
        self.names: dict[str, frozenset[int]] = {}
        self._folded: dict[str, set[str]] = {}
        self._loose: dict[str, set[str]] = {}
        for index, card in enumerate(cards):
            self._add(card, frozenset([index]))
        self._shared = self._shared_names(cards)
        for group, members in groups.items():
            self.add_group(group, members)

    def _shared_names(self, cards: Sequence[str]) -> dict[str, frozenset[int]]:
        """The cards that each name covers, with their printings and versions."""
        shared: dict[str, frozenset[int]] = {}
        for index, card in enumerate(cards):
            printing, version = _PRINTING.fullmatch(card[:200]), _VERSION.fullmatch(card[:200])
            if match := printing or version:
                name = fold(next(filter(None, match.groups())))
                own = [self.names[each] for each in self._folded.get(name, ())]
                if printing or not own:  # "Island (tapped)" beside "Island" is meant to differ.
                    shared[name] = shared.get(name, frozenset()).union([index], *own)
        return shared

    def add_group(self, group: str, members: Sequence[str]) -> None:
        if not group.strip() or fold(group) in self._folded:
            raise InputError(f"The group {quoted(group)} needs a name that is not yet taken.")
        if not members:
            raise InputError(f"The group {quoted(group)} is empty. Name its cards.")
        found = [self.require(member, f"the group {quoted(group)}") for member in members]
        self._shared.pop(fold(group), None)
        self._add(group, frozenset().union(*found))

    def find(self, name: str) -> frozenset[int] | None:
        """All its printings; else as written, in any case or by its first face, if one fits."""
        folded = fold(name)
        if cards := self._shared.get(folded) or self.names.get(name):
            return cards
        matches = self._folded.get(folded) or self._loose.get(folded, set())
        return self.names[next(iter(matches))] if len(matches) == 1 else None

    def require(self, name: str, place: str) -> frozenset[int]:
        if (cards := self.find(name)) is None:
            raise self.unknown(name, place)
        return cards

    def unknown(self, name: str, place: str) -> InputError:
        problem = f"{quoted(name)} in {place} is not a card of the deck or a group."
        return InputError(f"{problem} {self._hint(name)}")

    def _hint(self, name: str) -> str:
        if count := re.fullmatch(r"(?i)(?:at least )?(\d+)x?\s+(.+)", name):
            return f"For a count, write: {count[2][:70]} >= {count[1][:9]}"
        if is_group(name):
            return "Card types are not known here: define a group of those cards."
        names = [known for known in self.names if known != NO_CARD]
        fuller = [known for known in names if letters(name) in letters(known)]
        hint = suggest(name, names)
        if len(fuller) == 1 and not hint.startswith("Did"):
            hint = f"Did you mean {quoted(fuller[0])}?"
        return hint or "Write its name as the list does."

    def _add(self, name: str, cards: frozenset[int]) -> None:
        self.names[name] = cards
        self._folded.setdefault(fold(name), set()).add(name)
        for spelling in (front_name(name), name.replace(",", "")):
            self._loose.setdefault(fold(spelling), set()).add(name)
