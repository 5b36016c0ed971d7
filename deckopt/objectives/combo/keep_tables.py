"""Boils the solved keeps down to a table that a player can learn."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from deckopt.document import Cell, Column, Table
from deckopt.objectives.combo.keeps import Decision, Hands
from deckopt.sim.combinatorics import Counts

_MOST_RULES = 12
_COLUMNS = (
    Column("Hand"),
    Column("Keep it with"),
    Column("Hands", ".1%"),
    Column("Chance if kept", ".1%"),
    Column("Chance if not", ".1%"),
    Column("Most often bottom"),
)

Mask = NDArray[np.bool_]


def keep_table(
    title: str, stages: Sequence[Hands], decisions: Sequence[Decision], labels: Sequence[str]
) -> Table:
    """The decision for every hand of the first deck, as a few rules that a player can learn."""
    rows: list[list[Cell]] = []
    for number, (stage, decision) in enumerate(zip(stages, decisions, strict=True)):
        name = f"{stage.attempt.kept} cards"
        if number and stage.attempt.kept == stages[0].attempt.kept:
            name += ", again"
        otherwise = float(decisions[number + 1].total[0]) if number + 1 < len(stages) else None
        chance, value = decision.chance[0], decision.value[0]
        for rule, covered in _rules(stage.hands, chance, decision.keep[0], labels):
            share = float(chance[covered].sum())
            kept = float(chance[covered] @ value[covered]) / share
            usual = int(np.argmax(chance * covered))
            bottom = stage.hands[usual] - stage.kept[decision.choice[0, usual]]
            rows.append([name, rule, share, kept, otherwise, _listed(bottom, labels)])
    caption = "Mulligan any hand that fits no row. A hand counts under the first row that it fits."
    return Table(title, _COLUMNS, rows, caption)


def _rules(
    hands: NDArray[np.int16], chance: NDArray[np.float64], keep: Mask, labels: Sequence[str]
) -> Iterator[tuple[str, Mask]]:
    """Cover the kept hands with ranges of counts, the likeliest hands first."""
    left, refused = keep & (chance > 0), hands[~keep & (chance > 0)]
    most = hands[chance > 0].max(axis=0)
    for _ in range(_MOST_RULES):
        if not left.any():
            return
        low, high = _widest(hands[np.argmax(chance * left)], most, refused)
        covered = left & ((low <= hands) & (hands <= high)).all(axis=1)
        ranges = [_range(*row) for row in zip(labels, low, high, most, strict=True)]
        yield "; ".join(filter(None, ranges)) or "anything", covered
        left = left & ~covered
    if left.any():
        yield "rarer hands, too varied to list", left


def _widest(
    hand: NDArray[np.int16], most: NDArray[np.int16], refused: NDArray[np.int16]
) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
    """Ranges around a hand that take in no refused hand. Upper ends open first: "2 or more"."""
    low, high = hand.copy(), hand.copy()
    outside = refused != hand
    misses = outside.sum(axis=1)
    order = [(len(hand) - 1, True), (len(hand) - 1, False)]  # The other cards, which matter least.
    order += [(kind, upper) for upper in (True, False) for kind in range(len(hand) - 1)]
    for kind, upper in order:
        counts = refused[:, kind]
        blocking = counts[misses == outside[:, kind]]  # Kept out by this kind alone.
        if upper:
            high[kind] = blocking[blocking > hand[kind]].min(initial=most[kind] + 1) - 1
        else:
            low[kind] = blocking[blocking < hand[kind]].max(initial=-1) + 1
        misses -= outside[:, kind]
        outside[:, kind] = (counts < low[kind]) | (counts > high[kind])
        misses += outside[:, kind]
    return low, high


def _range(label: str, low: int, high: int, most: int) -> str:
    if high == most:
        return f"{low}+ {label}" if low else ""
    return f"{low or 'no'} {label}" if low == high else f"{low}–{high} {label}"


def _listed(counts: Counts, labels: Sequence[str]) -> str:
    return "; ".join(f"{n} {label}" for n, label in zip(counts, labels, strict=True) if n)
