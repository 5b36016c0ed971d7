"""What a command has to say, in a form that every output can render.

All strings are plain text: each renderer escapes them for its own medium.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

Cell = str | int | float | None


class Answer(str):
    """The paragraph that opens a report. Its first line is the answer, in one sentence."""

    def __new__(cls, *lines: str) -> Self:
        return super().__new__(cls, "\n".join(filter(None, lines)))


@dataclass(frozen=True)
class Column:
    title: str
    format: str = ""  # A format specification for its numbers, such as ".1%".


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""


@dataclass(frozen=True)
class Tree:
    label: str
    branches: Sequence["Tree"] = ()


@dataclass(frozen=True)
class Bars:
    """One group of bars for each label, one bar in it for each series."""

    title: str
    labels: Sequence[str]
    series: Mapping[str, Sequence[float]]
    format: str = ""
    in_terminal: bool = False  # Charts are for files, unless no table has the same figures.
    label_axis: str = ""  # What the labels are,
    value_axis: str = ""  # and what the bars measure.
    unbinned: "Bars | None" = None  # For a plot, which has room for more bars than a table.
    key: str = ""  # To the names of the series.


@dataclass(frozen=True)
class Intervals:
    title: str
    labels: Sequence[str]
    values: Sequence[float]
    low: Sequence[float]
    high: Sequence[float]
    format: str = ""
    dots: Sequence[Sequence[float]] = ()  # For each label, the single figures behind its value.
    logarithmic: bool = False
    value_axis: str = ""
    key: str = ""  # To the labels, such as the cards that their counts are of.
    level: float | None = None  # A value to mark with a line.


@dataclass(frozen=True)
class Lines:
    title: str
    x_label: str
    y_label: str
    series: Mapping[str, Sequence[tuple[float | str, float]]]
    logarithmic: bool = False
    # For shares against a budget that doubles: by series, the (low, high) of each of its points.
    bands: Mapping[str, Sequence[tuple[float, float]]] = field(default_factory=dict)
    key: str = ""  # To the names of the series.


@dataclass(frozen=True)
class Surface:
    """Scores over two counts. Each point is (x, y, score)."""

    title: str
    x_label: str
    y_label: str
    points: Sequence[tuple[int, int, float]]
    higher_is_better: bool = True


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    label: str = ""
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None


@dataclass(frozen=True)
class Scatter:
    """The first series is the subject, and the others are drawn faintly beside it."""

    title: str
    x_label: str
    y_label: str
    series: Mapping[str, Sequence[Dot]]
    is_joined: bool = False  # Whether a line runs through the first series.
    level: float | None = None  # A height to mark with a line.
    key: str = ""  # To the labels of the dots.


Chart = Bars | Intervals | Lines | Scatter | Surface
Block = str | Table | Tree | Chart


@dataclass(frozen=True)
class Document:
    title: str
    blocks: Sequence[Block]  # For people, in reading order. A string is a paragraph.
    data: Mapping[str, Any]  # For `--json` and .json files.
    sheet: Table  # For .csv and .xlsx files: one flat table, unrounded.
    command: str = ""  # The command that repeats it.
    # Whole files by extension, for exports that only one command has, such as a decklist.
    files: Mapping[str, str] = field(default_factory=dict)

    @property
    def lead(self) -> str:
        """The answer in a sentence."""
        answers = (block for block in self.blocks if isinstance(block, Answer))
        return next(answers, "").partition("\n")[0]

    @property
    def charts(self) -> list[Chart]:
        return [block for block in self.blocks if isinstance(block, Chart)]
