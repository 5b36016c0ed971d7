"""Small charts made of characters. Each can be read without colour."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby, zip_longest

from rich.text import Text

from deckopt.document import Cell, Surface
from deckopt.report.formatting import duration, one_line
from deckopt.report.views.deck_columns import Deck
from deckopt.report.views.scores import Score

_HEIGHTS = " ▁▂▃▄▅▆▇█"
# The share of the cells that lie below each shade. Shades follow ranks, not scores,
# since the peaks that matter differ by far less than the slopes around them.
_SHADES = (
    (0.0, "·", "blue"),
    (0.4, "░", "blue"),
    (0.65, "▒", "cyan"),
    (0.82, "▓", "green"),
    (0.94, "█", "yellow"),
)


def curves(decks: Sequence[Deck]) -> list[str]:
    """A bar for each count. Lands would dwarf a curve, so they are left out of one."""
    rows = [[count for kind, count in deck.items() if kind != "land"] for deck in decks]
    most = max((count for row in rows for count in row), default=0) or 1
    # A full block would touch the row above.
    return ["".join(_HEIGHTS[math.ceil(7 * count / most)] for count in row) for row in rows]


def bars(cells: Sequence[Cell], width: int, are_shares: bool) -> list[str]:
    """The largest fills the width, unless they are shares of a whole."""
    values = [
        cell if isinstance(cell, int | float) and 0 < cell < math.inf else 0 for cell in cells
    ]
    most = 1 if are_shares else max(values, default=0) or 1
    return [("━" * math.ceil(width * value / most)).ljust(width, "·") for value in values]


def intervals(scores: Sequence[float], margins: Sequence[float], width: int) -> list[str]:
    """Each score as a dot on its interval, all on one scale."""
    spans = [(s - m, s, s + m) for s, m in zip(scores, margins, strict=True)]
    ends = [end for span in spans for end in span if math.isfinite(end)] or [0.0]
    least, most = min(ends), max(ends)
    lines = []
    for span in spans:
        low, middle, high = (round(_share(end, least, most) * (width - 1)) for end in span)
        lines.append((" " * low + "─" * (middle - low) + "●" + "─" * (high - middle)).ljust(width))
    return lines


def history(
    points: Sequence[tuple[float, float]], score: Score, now: float, width: int, height: int
) -> list[Text]:
    """The leader's score over time, as a filled area."""
    points = [(time, value) for time, value in points if math.isfinite(value)]
    if not points:
        return []
    times = [time for time, _ in points]
    start, end = times[0], max(now, times[-1])
    least, most = min(value for _, value in points), max(value for _, value in points)
    rows = height - 2
    digits = score.digits(max(-least, most), (most - least) / 10 or abs(most) / 1000 or 1)
    labels = [f"{most:{digits}}", *[""] * (rows - 2), f"{least:{digits}}" * (least < most)]
    margin = max(map(len, labels))
    columns = max(width - margin - 1, 1)
    moments = (start + (end - start) * (column + 1) / columns for column in range(columns))
    scores = [points[max(bisect_right(times, moment) - 1, 0)][1] for moment in moments]
    eighths = [1 + round(_share(value, least, most) * (8 * rows - 1)) for value in scores]
    lines = [Text("Best score over time", "bold")]
    for row, label in enumerate(labels):
        floor = 8 * (rows - 1 - row)
        area = "".join(_HEIGHTS[min(max(level - floor, 0), 8)] for level in eighths)
        lines.append(Text.assemble((f"{label:>{margin}} ", "dim"), (area, "cyan")))
    return [*lines, _axis(margin + 1, duration(start), "", duration(end), columns)]


def heat_map(surface: Surface, width: int, height: int) -> list[Text]:
    """Scores over two counts. A cell shows the best of the decks that fall in it."""
    sign = 1 if surface.higher_is_better else -1
    points = [(x, y, sign * score) for x, y, score in surface.points if math.isfinite(score)]
    if not points or width < 12:
        return []
    xs, ys, _ = zip(*points, strict=True)
    left, right, bottom, top = min(xs), max(xs), min(ys), max(ys)
    across, up = right - left + 1, top - bottom + 1
    columns, rows = min(across, width - 4), min(up, height - 2)
    cells: dict[tuple[int, int], float] = {}
    for x, y, score in points:
        cell = (top - y) * rows // up, (x - left) * columns // across
        cells[cell] = max(score, cells.get(cell, score))
    ranked, peak = sorted(cells.values()), max(cells, key=cells.__getitem__)
    floors = [ranked[int(share * len(ranked))] for share, _, _ in _SHADES[1:]]
    marks = {cell: _SHADES[bisect_right(floors, score)][1:] for cell, score in cells.items()}
    marks[peak] = ("●", "bold red")
    stretch = min((width - 4) // columns, 4)
    lines = [Text.assemble(("Heat map", "bold"), (one_line(f"  up: {surface.y_label}"), "dim"))]
    for row in range(rows):
        line = Text.assemble((f"{ {0: top, rows - 1: bottom}.get(row, ''):>3} ", "dim"))
        for (mark, style), run in groupby(marks.get((row, c), (" ", "")) for c in range(columns)):
            line.append(mark * stretch * len(list(run)), style)
        lines.append(line)
    return [*lines, _axis(4, str(left), one_line(surface.x_label), str(right), columns * stretch)]


def side_by_side(left: Sequence[Text], right: Sequence[Text], left_width: int) -> list[Text]:
    for line in left:
        line.truncate(left_width, pad=True)
    pairs = zip_longest(left, right, fillvalue=Text())
    return [Text("  ").join([first or Text(" " * left_width), second]) for first, second in pairs]


def _axis(indent: int, first: str, name: str, last: str, width: int) -> Text:
    middle = f" {name} ".center(width - len(first) - len(last))
    return Text(" " * indent + first + middle + last, "dim")


def _share(value: float, least: float, most: float) -> float:
    return min(1.0, max(0.0, (value - least) / (most - least))) if most > least else 0.5
