"""A decklist once it has been read."""

from collections import Counter
from dataclasses import dataclass, field

from deckopt.cards.card import Card


@dataclass(frozen=True)
class Decklist:
    """Each section maps full card names to counts, in the order of the file.

    A commander is not also in `main`. A companion is also in `sideboard` if the file has it there.
    """

    title: str = ""
    main: dict[str, int] = field(default_factory=dict)
    sideboard: dict[str, int] = field(default_factory=dict)
    commanders: dict[str, int] = field(default_factory=dict)
    companion: dict[str, int] = field(default_factory=dict)
    cards: dict[str, Card] = field(default_factory=dict)  # Every card of every section.
    notes: list[str] = field(default_factory=list)  # What was guessed or left out: show these.

    @property
    def played(self) -> dict[str, int]:
        """The deck proper: the commanders and the main deck."""
        return dict(Counter(self.commanders) + Counter(self.main))

    @property
    def sections(self) -> dict[str, dict[str, int]]:
        return {
            "main": self.main,
            "sideboard": self.sideboard,
            "commanders": self.commanders,
            "companion": self.companion,
        }
