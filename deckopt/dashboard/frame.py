"""A job's progress: one frame for a screen of any size, or one line for a log."""

import math
from collections.abc import Sequence
from dataclasses import replace

from rich.text import Text

from deckopt.dashboard import sketches
from deckopt.document import Table
from deckopt.report.formatting import GAP, clipped, duration, one_line, printable, rounded
from deckopt.report.render.terminal import Printer
from deckopt.report.views.deck_columns import Series, deck_columns, tabulate, width_of
from deckopt.report.views.scores import Score, score_of
from deckopt.results import Leader, Progress

_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_STAGES = {
    "compiling": "getting ready (a first run compiles)",
    "confirming": "confirming on fresh games",
    "measuring": "working out side metrics",
    "rescoring": "scoring the picks again",
}
_TABLE_FRAME = 4  # Lines that a table needs besides its rows.
_LEAST_SKETCH, _MOST_SKETCH = 5, 16
_SHORTEST_BAR, _LONGEST_BAR = 4, 32
_WIDEST = 120
_LONGEST_PAUSE = 1.0  # Seconds between frames.

STARTING = Progress(title="", stage="compiling")  # Until a job first reports.


def pause_after(cost: float, core_share: float, shortest: float) -> float:
    """Seconds to the next frame. Slow frames come less often, to keep to that share of a core."""
    return min(max(cost / core_share, shortest), _LONGEST_PAUSE)


def status_line(progress: Progress, seconds: float) -> str:
    """The whole state in one line, for a log."""
    facts = [_stage(progress), *_timing(progress), *_work(progress)]
    if progress.leaders:
        leader = progress.leaders[0]
        digits = _score(progress).digits(leader.score, leader.margin)
        facts.append(f"best so far {leader.score:{digits}}{' (unconfirmed)' * bool(leader.margin)}")
    return one_line(f"[{duration(seconds)}] {'; '.join(facts)}")


def _score(progress: Progress) -> Score:
    return score_of(progress.objective) if progress.objective else Score()


def _stage(progress: Progress) -> str:
    stage = _STAGES.get(progress.stage, progress.stage)
    return f"{stage}: {progress.detail}" if progress.detail else stage


def _timing(progress: Progress) -> list[str]:
    if not progress.fraction:
        return []
    if progress.may_end_early:  # At any moment, so the time that the budget would take misleads.
        return [f"{progress.fraction:.0%} of the budget", "ends once it is sure"]
    left = progress.seconds * (1 / progress.fraction - 1)
    settled = progress.seconds >= 0.5 and 0 < left < 1e7
    hedge = "up to" if progress.budget else "about"  # A search may not need all its budget.
    return [f"{progress.fraction:.0%}", *([f"{hedge} {duration(left)} left"] if settled else [])]


def _work(progress: Progress) -> list[str]:
    facts = []
    if progress.decks_scored:
        facts.append(f"{rounded(progress.decks_scored)} deck{'s' * (progress.decks_scored > 1)}")
    if progress.games:
        budget = f" of {rounded(progress.budget)}" if progress.budget else ""
        facts.append(f"{rounded(progress.games)}{budget} games")
    if facts and progress.seconds > 0:
        speed = (progress.games or progress.decks_scored) / progress.seconds
        facts.append(f"{rounded(speed)} {'games' if progress.games else 'decks'}/s")
    return facts


class Frame:
    def __init__(
        self, width: int, height: int, encoding: str = "utf-8", is_full: bool = False
    ) -> None:
        """Unless it has the full screen, it leaves a large one some room."""
        self.width, self.height = width if is_full else min(width, _WIDEST), height
        self._is_full = is_full
        self.encoding, self.printer = encoding, Printer(self.width, encoding)

    def draw(self, progress: Progress, seconds: float) -> list[Text]:
        lines = self._head(progress, seconds)
        room = self.height - len(lines) - 1
        if progress.table:
            lines += [Text(), *self._standings(progress.table, _score(progress))]
        elif progress.leaders:
            sketched = bool(progress.surface or progress.history)
            height = room // 2 if sketched else room
            lines += [Text(), *self._leaders(progress.leaders, _score(progress), height)]
        most = 2 * _MOST_SKETCH if self._is_full and progress.surface else _MOST_SKETCH
        room = min(self.height - len(lines) - 1, most)
        if room >= _LEAST_SKETCH and (panels := self._sketches(progress, room)):
            lines += [Text(), *panels]
        for line in lines:
            line.plain = printable(line.plain, self.encoding)
            line.truncate(self.width)
        return lines[: max(self.height, 1)]

    def _head(self, progress: Progress, seconds: float) -> list[Text]:
        spinner = _SPINNER if printable(_SPINNER, self.encoding) == _SPINNER else "|/-\\"
        lines = [Text(one_line(progress.title), "bold")] if progress.title else []
        turn = spinner[int(seconds * 8) % len(spinner)]
        lines.append(
            Text.assemble((turn, "cyan"), one_line(f" {seconds:.0f} s  {_stage(progress)}"))
        )
        if timing := " · ".join(_timing(progress)):
            length = max(self.width - max(len(timing) + 3, 32), 8)
            done = round(length * min(progress.fraction or 0, 1))
            rest = ("─" * (length - done), "dim")
            lines.append(Text.assemble(("━" * done, "cyan"), rest, "  ", timing))
        if work := _work(progress):
            lines.append(Text(" · ".join(work)))
        return lines

    def _standings(self, table: Table, score: Score) -> list[Text]:
        """A lane for each searcher, with a bar beside each measure if there is room."""
        room = self.width - sum(max(len(column.title), 12) + GAP for column in table.columns)
        measures = sum(bool(column.format) for column in table.columns)
        width, series = min(room // max(measures, 1) - GAP, _LONGEST_BAR), []
        for number, column in enumerate(table.columns):
            cells, digits = [row[number] for row in table.rows], column.format
            are_shares = "%" in digits
            if digits and score.is_percent and not are_shares:  # In the unit of the result.
                digits = score.digits(
                    1, min((c for c in cells if isinstance(c, float) and c > 0), default=0.01)
                )
            series.append(Series(column.title, cells, digits))
            if column.format and width >= _SHORTEST_BAR:
                bars = sketches.bars(cells, width, are_shares)
                series.append(Series("", bars))
        lines = self.printer.styled_lines(tabulate(table.title, series, table.caption))
        for line in lines:
            line.highlight_regex("━+", "green")
        return lines

    def _leaders(self, leaders: Sequence[Leader], score: Score, height: int) -> list[Text]:
        leaders = leaders[: max(height - _TABLE_FRAME, 1)]
        decks = [leader.deck for leader in leaders]
        scores, margins = [each.score for each in leaders], [each.margin for each in leaders]
        digits = score.digits(max(map(abs, scores)), min(margins))
        rank = Series("#", range(1, len(leaders) + 1))
        figures = [Series(score.name, scores, digits)]
        if any(margins):
            known = [margin if math.isfinite(margin) else None for margin in margins]
            figures.append(Series("±", known, digits))
        extras = [Series("Curve", sketches.curves(decks))] if len(decks[0]) <= 16 else []
        if any(margins):
            extras.append(Series("Interval", sketches.intervals(scores, margins, 15)))
        while extras and width_of([rank, *figures, *extras]) > self.width - 24:
            extras.pop()
        counts = deck_columns(decks, [rank, *figures, *extras], width=self.width).series
        if len(counts) == 1:  # A list of changes keeps to one line.
            room = self.width - width_of([rank, *figures, *extras])
            counts = [replace(counts[0], cells=[clipped(text, room) for text in counts[0].texts])]
        title = "Leaders so far" + " (unconfirmed)" * any(margins)
        return self.printer.styled_lines(tabulate(title, [rank, *counts, *figures, *extras]))

    def _sketches(self, progress: Progress, height: int) -> list[Text]:
        """The best score over time and the heat map, side by side."""
        heat_width = min(self.width // 2 + 6, 60) if progress.history else self.width
        right = sketches.heat_map(progress.surface, heat_width, height) if progress.surface else []
        width = self.width - (heat_width + 2 if right else 0)
        left = sketches.history(progress.history, _score(progress), progress.seconds, width, height)
        if not (left and right):
            return left or right
        return sketches.side_by_side(left, right, width)
