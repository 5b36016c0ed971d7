"""Puts into words what the rules do in one step. The toolkit calls this in a replay."""

from collections.abc import Mapping, Sequence

from deckopt.game.zones import listing


def place(zone: str) -> str:
    return "play" if zone == "in_play" else f"the {zone}"


def draw_line(drawn: Mapping[str, int], source: str, target: str) -> str:
    origin = "" if source == "library" else f" from {place(source)}"
    into = "" if target == "hand" else f" into {place(target)}"
    return f"Draw {sum(drawn.values())}{origin}{into}: {listing(drawn)}"


class GameLog:
    def __init__(self, cards: Sequence[str]) -> None:
        self.cards = cards
        self.lines: list[str] = []
        self.departures: list[tuple[str, object, object]] = []  # Question, usual, chosen.
        self.recorded: dict[str, float] = {}  # The last value of each metric.
        self.resumed_at: list[int] | None = None  # The cells, where the step passed its pause.

    def resumed(self, cells: Sequence[int]) -> None:
        """All that came before was logged with an earlier step."""
        self.lines, self.departures, self.resumed_at = [], [], list(cells)

    def began(self, turn: int) -> None:
        self.lines.append(f"Turn {turn}")

    def said(self, text: str) -> None:
        self.lines.append(f"  {text}")

    def drew(self, counts: Sequence[int], source: str, target: str) -> None:
        drawn = dict(zip(self.cards, counts, strict=False))
        looks = not target.isidentifier()
        self.said(f"Look at {listing(drawn)}" if looks else draw_line(drawn, source, target))

    def drew_known(self, card: str, end: str, target: str) -> None:
        into = "" if target == "hand" else f" into {place(target)}"
        self.said(f"Draw {card} from the {end}{into}")

    def laid(self, count: int, zone: str) -> None:
        if count:
            self.said(f"Deal {count} face down into {place(zone)}")

    def fixed(self, counts: Sequence[int], zone: str) -> None:
        self.said(
            f"(Face down in {place(zone)}: {listing(dict(zip(self.cards, counts, strict=False)))})"
        )

    def moved(self, card: str, source: str, target: str, count: int) -> None:
        if count and (source, target) == ("hand", "in_play"):
            self.said(f"Play {count} {card}")
        elif count:
            self.said(f"Move {count} {card} from {place(source)} to {place(target)}")

    def put(self, card: str, source: str, end: str, count: int) -> None:
        if count:
            self.said(f"Put {count} {card} from {place(source)} on the {end} of the library")

    def shuffled(self, zones: list[str]) -> None:
        names = " and ".join("the cards in play" if z == "in_play" else place(z) for z in zones)
        self.said(f"Shuffle {names} into the library" if zones else "Shuffle")

    def chose(self, question: str, chosen: object, usual: object) -> None:
        if chosen != usual:
            self.departures.append((question, usual, chosen))
        self.said(f"{question}: {chosen}" + (f" (usually {usual})" if chosen != usual else ""))

    def chose_cards(
        self, question: str, chosen: Mapping[str, int], usual: Mapping[str, int]
    ) -> None:
        self.chose(question, listing(chosen), listing(usual))
