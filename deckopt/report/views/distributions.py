"""Distributions as histograms that are short enough to read."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from deckopt.document import Bars, Table
from deckopt.report.views.deck_columns import Series, short_label, tabulate
from deckopt.results import RankedDeck

Shares = Mapping[int, float]

_MOST_BARS = 12
_MOST_PLOTTED = 200  # Bars.
_MOST_DECKS = 4
_SPIKE = 0.1  # The least share of one.
_TAIL = 0.01  # A long tail with less than this share goes into the last bar.


def histograms(deck: RankedDeck, score_name: str = "Score") -> Iterator[Bars]:
    """Distributions whose names start with the same word share a chart."""
    families: defaultdict[str, dict[str, Shares]] = defaultdict(dict)
    for name, shares in deck.distributions.items():
        if shares:
            families[name.partition("_")[0]][name] = shares
    for family in families.values():
        words = zip(*(name.split("_") for name in family), strict=False)
        stem = [same[0] for same in takewhile(lambda each: len(set(each)) == 1, words)]
        named = {" ".join(name.split("_")[len(stem) :]) or "share": s for name, s in family.items()}
        subject = _heading(" ".join(stem), score_name)
        yield _histogram(f"{subject}, with deck {deck.rank}", subject, named)


def side_by_side(
    decks: Sequence[RankedDeck], score_name: str, point_name: str = ""
) -> Iterator[Bars]:
    """For decks that were given: a chart of each distribution, with a series for each deck."""
    for name in dict.fromkeys(name for deck in decks for name in deck.distributions):
        named = {
            f"#{deck.rank}  {short_label(deck.deck)}".strip(): shares
            for deck in decks[:_MOST_DECKS]
            if (shares := deck.distributions.get(name))
        }
        if named:
            subject = re.sub(" (won|lost)$", r" in games \1", _heading(name, score_name))
            title = ", ".join(filter(None, [subject, point_name]))
            key = f"Counts: {' / '.join(decks[0].deck)}" * bool(short_label(decks[0].deck))
            yield _histogram(title, subject, named, key)


def _histogram(title: str, subject: str, named: Mapping[str, Shares], key: str = "") -> Bars:
    axis = "Share of the games won, or lost" if set(named) == {"won", "lost"} else "Share of games"

    def bars(most: int) -> Bars:
        bins = _bins(list(named.values()), most)
        series = {
            n: [_share(shares, span) for span in bins.values()] for n, shares in named.items()
        }
        return Bars(title, list(bins), series, ".1%", True, subject, axis, key=key)

    return replace(bars(_MOST_BARS), unbinned=bars(_MOST_PLOTTED))


def across_points(
    settings: Sequence[Series], decks: Sequence[RankedDeck], score_name: str
) -> Iterator[Table]:
    """For a sweep: a table for each distribution that has few values, with a row for each point."""
    for name in dict.fromkeys(name for deck in decks for name in deck.distributions):
        rows = [deck.distributions.get(name, {}) for deck in decks]
        values = sorted({value for shares in rows for value in shares})
        if 1 < len(values) <= _MOST_BARS:
            series = [Series(str(v), [shares.get(v) for shares in rows], ".0%") for v in values]
            yield tabulate(
                f"{_heading(name, score_name)}, with each best deck", [*settings, *series]
            )


def _heading(name: str, score_name: str) -> str:
    return score_name if name == "score" else name[:1].upper() + name[1:].replace("_", " ")


def _bins(family: Sequence[Shares], most: int) -> dict[str, range]:
    values = sorted({value for shares in family for value in shares})
    if len(values) <= _MOST_BARS:
        return {str(value): range(value, value + 1) for value in values}
    first, end = values[0], values[-1] + 1
    tail = next(
        (v for v in values[1:] if all(_share(s, range(v, end)) < _TAIL for s in family)), end
    )
    step = math.ceil((tail - first) / (most - 1))
    starts = range(first, tail, step)
    rest = min(starts[-1] + step, end)
    spikes = [value for value in values if value < rest and _is_spike(family, value)]
    edges = sorted({*starts, rest, *spikes, *(value + 1 for value in spikes)})
    bins = {}
    for start, stop in pairwise(edges):
        dash = " to " if start < 0 else "–"
        bins[f"{start}{dash}{stop - 1}" if stop > start + 1 else str(start)] = range(start, stop)
    return bins | ({f"{rest}+": range(rest, end)} if rest < end else {})


def _is_spike(family: Sequence[Shares], value: int) -> bool:
    """Such a value gets a bar of its own, since a wide one would hide it."""
    return any(
        shares.get(value, 0)
        >= max(_SPIKE, 2 * shares.get(value - 1, 0), 2 * shares.get(value + 1, 0))
        for shares in family
    )


def _share(shares: Shares, span: range) -> float:
    inside = [share for value, share in shares.items() if value in span]
    cumulative = sum(shares.values()) > 1.001  # Then each share already includes others.
    return max(inside, default=0.0) if cumulative else sum(inside)
