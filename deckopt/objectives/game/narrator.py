"""Words for what happens in a game."""

from collections.abc import Mapping

from deckopt.game import Game, Zone


def listing(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {card}" for card, count in counts.items() if count) or "nothing"


def contents(game: Game, zone: Zone) -> dict[str, int]:
    return {card: zone[card] for card in game.cards}


def place(zone: str) -> str:
    return "play" if zone == "in_play" else f"the {zone}"


class Story:
    """Is told by the toolkit what the rules do."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.departures: list[tuple[str, object, object]] = []  # Question, usual, chosen.

    def said(self, text: str) -> None:
        self.lines.append(str(text))

    def moved(self, card: str, source: str, target: str, count: int) -> None:
        if count and (source, target) == ("hand", "in_play"):
            self.said(f"Play {count} {card}")
        elif count:
            self.said(f"Move {count} {card} from {place(source)} to {place(target)}")

    def shuffled(self, zones: list[str]) -> None:
        names = " and ".join("the cards in play" if z == "in_play" else place(z) for z in zones)
        self.said(f"Shuffle {names} into the library" if zones else "Shuffle")

    def chose(self, question: str, chosen: object, usual: object) -> None:
        if chosen != usual:
            self.departures.append((question, usual, chosen))
        self.said(f"{question}: {chosen}" + (f" (usually {usual})" if chosen != usual else ""))
