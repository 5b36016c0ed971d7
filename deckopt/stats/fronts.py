"""Which decks no other beats in every criterion at once. Higher is better in each."""

from collections.abc import Sequence

import numpy as np

from deckopt.stats.estimates import Estimates, Floats, Integers
from deckopt.stats.standings import ROUNDING, Flags

_BITS = 40  # Of a figure, about twelve digits. The rest is rounding.


def front(figures: Floats, most_equal: int | None = None) -> Integers:
    """The rows that no other dominates, by their first column from the highest.

    Of rows that are equal in every column, the first `most_equal` are kept.
    """
    mantissa, exponent = np.frexp(figures)
    columns = np.ldexp(np.ldexp(mantissa, _BITS).round(), exponent - _BITS).T
    rows, kept = np.arange(len(figures)), [np.zeros(0, np.int64)]
    while len(rows):
        # The best in the first column, with ties settled by the next, is dominated by none.
        best = np.arange(len(rows))
        for column in columns:
            best = best[column[best] == column[best].max()]
        kept.append(rows[best[:most_equal]])
        stays = (columns > columns[:, best[:1]]).any(axis=0)
        rows, columns = rows[stays], columns[:, stays]
    return np.concatenate(kept)


def peel(figures: Floats, enough: int, most_equal: int | None = None) -> Integers:
    """Front after front, as if each were taken away, until there are over `enough` rows."""
    rows, found = np.arange(len(figures)), np.zeros(0, np.int64)
    while len(rows) and len(found) <= enough:
        found = np.append(found, rows[front(figures[rows], most_equal)])
        rows = np.setdiff1d(rows, found)
    return found


def least_leads(rivals: Estimates, decks: Estimates, swing: float, alpha: float) -> Floats:
    """At [r, d], how far rival r is ahead of deck d at the least. Both played the same games."""
    lead = rivals.mean[:, np.newaxis] - decks.mean
    if not decks.games.any():
        return np.where(np.abs(lead) <= ROUNDING * np.abs(decks.mean), 0.0, lead)

    from deckopt.stats import intervals  # Here, since exact runs do without scipy.

    # Shared luck is taken out first, or it would drown the differences in rounding.
    shared = np.median(rivals.residuals, axis=0)
    ours, theirs = rivals.residuals - shared, decks.residuals - shared
    squares = (ours**2).sum(axis=1)[:, np.newaxis] + (theirs**2).sum(axis=1) - 2 * ours @ theirs.T
    se = np.sqrt(squares.clip(0))
    return lead - intervals.margin_of(se, decks.games[0], decks.freedom[0], swing, alpha)


def beats(
    rivals: Sequence[Estimates], decks: Sequence[Estimates], swings: Sequence[float], alpha: float
) -> Flags:
    """At [r, d], whether rival r is shown to dominate deck d: never worse, and once better.

    To err, the test of a criterion in which the deck is truly better must err. So `alpha` is the
    chance for one pair, however many the criteria.
    """
    criteria = zip(rivals, decks, swings, strict=True)
    leads = np.array([least_leads(ours, theirs, swing, alpha) for ours, theirs, swing in criteria])
    return np.asarray((leads >= 0).all(axis=0) & (leads > 0).any(axis=0))


def could_beat(decks: Sequence[Estimates], swings: Sequence[float], alpha: float) -> Flags:
    """At [r, d], whether deck r is not shown to trail deck d in a criterion, or to equal it."""
    leads = np.array([least_leads(a, a, s, alpha) for a, s in zip(decks, swings, strict=True)])
    could = np.asarray(~(leads > 0).any(axis=0).T & leads.any(axis=0))
    np.fill_diagonal(could, False)
    return could
