"""A deck's distributions as histograms."""

from deckopt.document import Bars
from deckopt.results import RankedDeck


def histograms(deck: RankedDeck, whose: str) -> list[Bars]:
    return [
        Bars(
            f"{name}, {whose}",
            [str(v) for v in shares],
            {"share": list(shares.values())},
            ".2%",
            True,
        )
        for name, shares in deck.distributions.items()
        if shares
    ]
