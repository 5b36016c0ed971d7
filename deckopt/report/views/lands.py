"""The report of `deckopt lands`."""

from collections.abc import Iterator

from deckopt.decklists.lands import LandCounts
from deckopt.decklists.scales import Count
from deckopt.document import Answer, Block, Column, Document, Lines, Table
from deckopt.objectives.real.on_curve.mixes import FLOOD, SCREW, TURNS
from deckopt.report.views.deck_columns import Series, tabulate

_SCORE = "Mana used"


def document(found: LandCounts) -> Document:
    counts = found.counts
    series = {_SCORE: [(count.lands, count.score) for count in counts]}
    marks = {found.listed: "Yours", found.best: "The best"}
    series |= {marks[point[0]]: [point] for point in series[_SCORE] if point[0] in marks}
    blocks: list[Block] = [
        Answer(*_answer(found)),
        _table(found),
        Lines(f"{_SCORE} by the number of lands", "Lands", _SCORE, series),
        *_ramp(found),
        f"{_SCORE}: what is put to use in {TURNS} turns, with later turns counting less. The "
        f"spells, and the lands, keep their proportions. {found.conditions} "
        f"{found.games:,} games for each number.",
    ]
    data = {
        "format": 1,
        "best": found.best,
        "as_good": found.as_good,
        "listed": found.listed,
        "size": found.size,
        "counts": [count._asdict() for count in counts],
        "ramp": [
            each._asdict() | {"counts": [count._asdict() for count in each.counts]}
            for each in found.ramp
        ],
        "left_out": found.left_out,
        "games": found.games,
        "seed": found.seed,
    }
    sheet = Table("Lands", [Column(key) for key in Count._fields], counts)
    return Document(found.title, blocks, data, sheet)


def _answer(found: LandCounts) -> Iterator[str]:
    good, tried = found.as_good, [count.lands for count in found.counts]
    span = f", though any of {good[0]} to {good[-1]} is as good" * (len(good) > 1)
    yield f"Play {found.best} lands in {found.size} cards{span}."
    own = next((count for count in found.counts if count.lands == found.listed), None)
    if own and own.as_good:
        yield f"Your {found.listed} are fine."
    elif own:
        yield f"With your {found.listed}, the deck uses {own.gap:.1%} less mana."
    if len(tried) > 1 and found.best in (tried[0], tried[-1]):
        yield "The best is at an end of the numbers tried, so a better one may lie beyond."
    if found.left_out:
        yield f"Beware, these are only partly modelled: {'; '.join(found.left_out)}."


def _table(found: LandCounts) -> Table:
    def verdict(count: Count) -> str:
        word = "best" if count.lands == found.best else "as good" * count.as_good
        return ", ".join(filter(None, [word, "yours" * (count.lands == found.listed)]))

    counts = found.counts
    series = [
        Series("Lands", [count.lands for count in counts]),
        Series(_SCORE, [count.score for count in counts], ".2f"),
        Series("Behind", [count.gap for count in counts], ".1%"),
        Series("Screw", [count.screw for count in counts], ".1%"),
        Series("Flood", [count.flood for count in counts], ".1%"),
        Series("Mulligan", [count.mulligan_rate for count in counts], ".1%"),
        Series("Verdict", list(map(verdict, counts))),
    ]
    caption = f"Screw: {SCREW}. Flood: {FLOOD}."
    return tabulate("By the number of lands", series, caption)


def _ramp(found: LandCounts) -> Iterator[Block]:
    if not found.ramp:
        return
    lands = [count.lands for count in found.ramp[0].counts]
    columns = [Column("Ramp"), *(Column(f"{n} lands", ".1%") for n in lands)]
    rows = [[each.ramp, *(count.gap for count in each.counts)] for each in found.ramp]
    best = max(found.ramp, key=lambda each: each.score)
    caption = (
        f"How far each is behind the best: {best.best} lands and {best.ramp} ramp spells. Ramp is "
        f"cheap spells that add a mana for good, like the {found.listed_ramp} in your list."
    )
    yield Table("Lands and ramp", columns, rows, caption)
