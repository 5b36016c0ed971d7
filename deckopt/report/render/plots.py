"""Each kind of chart, drawn on matplotlib axes."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from itertools import count, product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import BoundaryNorm
from matplotlib.ticker import EngFormatter, MaxNLocator, NullFormatter, PercentFormatter
from numpy.typing import NDArray

from deckopt.document import Bars, Chart, Dot, Intervals, Lines, Scatter, Surface
from deckopt.report.formatting import cell_text, clipped

_LETTERS_AN_INCH = 10
_LONGEST_LABEL, _LONGEST_ROW = 44, 60
_MARGIN = 0.12  # Inches.
_MOST_IN_KEY, _KEY_ROWS = 20, 12
_MOST_PEAKS = 3
_LETTER_SHARES = (0.012, 0.06)  # Of the two axes, that a letter of a label covers.
# Levels follow ranks, and crowd at the top, since peaks differ by far less than their slopes.
_LEVELS = (0, 0.2, 0.35, 0.5, 0.62, 0.72, 0.8, 0.86, 0.91, 0.95, 0.98, 1)


def height(chart: Chart) -> float:
    """The inches that a chart needs."""
    match chart:
        case Intervals():
            return 1.3 + (0.4 if chart.dots else 0.24) * len(chart.labels)
        case Bars() if _sideways(chart):
            return 1.2 + (0.12 + 0.11 * len(chart.series)) * len(chart.labels)
        case Surface():
            return 5.0
    return 3.2


def _key(chart: Chart) -> str:
    return "" if isinstance(chart, Surface) else chart.key


def _inches(axes: Axes) -> float:
    return axes.figure.bbox.width / axes.figure.dpi


def _wrapped(text: str, axes: Axes) -> str:
    """matplotlib's own wrapping would read a name with dollar signs as a formula."""
    width = max(int(_inches(axes) * _LETTERS_AN_INCH), 20)
    return "\n".join(part for line in text.splitlines() for part in textwrap.wrap(line, width))


def draw(chart: Chart, axes: Axes) -> None:
    # Both belong to the whole panel: beside long labels, the axes may be too narrow for them.
    panel, inches = axes.figure, _inches(axes)
    title = _wrapped(clipped(chart.title, 80), axes)
    panel.suptitle(title, x=_MARGIN / inches, ha="left", fontsize=10, fontweight="bold")
    if key := _key(chart):
        panel.supxlabel(_wrapped(key, axes), fontsize=9)
    match chart:
        case Bars():
            _bars(chart.unbinned or chart, axes)
        case Intervals():
            _intervals(chart, axes)
        case Lines():
            _lines(chart, axes)
        case Scatter():
            _scatter(chart, axes)
        case Surface():
            _surface(chart, axes)


def _sideways(bars: Bars) -> bool:
    """Whether the labels are too long to stand side by side. Numbers can be thinned instead."""
    longest = max(map(len, bars.labels), default=0)
    numbers = not any(character.isalpha() for label in bars.labels for character in label)
    return not numbers and (longest + 2) * len(bars.labels) > 90


def _thinned(labels: Sequence[str], inches: float) -> list[int]:
    """The places of the numbers that have room, round ones if they can be. Words all stay."""
    if any(character.isalpha() for label in labels for character in label):
        return list(range(len(labels)))
    letters = len(labels) * (max(map(len, labels), default=0) + 2)
    least = letters / (inches * _LETTERS_AN_INCH)
    step = next(n * 10**power for power in count() for n in (1, 2, 5) if n * 10**power >= least)
    first = -int(labels[0]) % step if labels and labels[0].isdecimal() else 0
    return list(range(first, len(labels), step))


def _bars(bars: Bars, axes: Axes) -> None:
    sideways, places = _sideways(bars), np.arange(len(bars.labels))
    thickness = 0.8 / max(len(bars.series), 1)
    handles = [
        (axes.barh if sideways else axes.bar)(
            places - 0.4 + (n + 0.5) * thickness, _known(values), thickness
        )
        for n, values in enumerate(bars.series.values())
    ]
    names, figures = (axes.yaxis, axes.xaxis) if sideways else (axes.xaxis, axes.yaxis)
    ticks = list(range(len(places))) if sideways else _thinned(bars.labels, _inches(axes))
    names.set_ticks(ticks, _labels(bars.labels[place] for place in ticks))
    if sideways:
        axes.set_ylim(len(places) - 0.4, -0.6)
    names.set_label_text(clipped(bars.label_axis, _LONGEST_LABEL))
    figures.set_label_text(clipped(bars.value_axis, _LONGEST_LABEL))
    figures.grid(True)
    if bars.format.endswith("%"):
        figures.set_major_formatter(PercentFormatter(1))
    elif _whole(value for values in bars.series.values() for value in values):
        figures.set_major_locator(_whole_ticks())
    _legend(axes, handles, bars.series)


def _intervals(chart: Intervals, axes: Axes) -> None:
    places = range(len(chart.labels))
    axes.hlines(places, _known(chart.low), _known(chart.high), linewidth=2.5, alpha=0.45)
    axes.plot(_known(chart.values), places, "o")
    for place, dots in enumerate(chart.dots):  # Each at its own height, since many are equal.
        heights = place + np.linspace(-0.3, 0.3, len(dots) + 2)[1:-1]
        axes.plot(_known(dots), heights, ".", color="dimgrey", markersize=4, zorder=1)
    axes.set_yticks(places, [clipped(label, _LONGEST_ROW) for label in chart.labels])
    axes.set_ylim(len(places) - 0.4, -0.6)
    axes.set_xlabel(_wrapped(chart.value_axis, axes))
    if chart.level is not None:
        axes.axvline(chart.level, color="grey", linestyle="--", linewidth=1)
    axes.xaxis.grid(True)
    axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
    positive = [dot for dots in chart.dots for dot in dots if 0 < dot < math.inf]
    if chart.logarithmic and positive:
        floor = 10.0 ** math.floor(math.log10(max(min(positive), max(positive) / 1e6)))
        axes.set_xscale("symlog", linthresh=floor, linscale=0.5)
        ceiling = 10.0 ** math.ceil(math.log10(max(positive)))  # So that it has a tick.
        axes.set_xlim(-floor / 4, max(1.1 * ceiling, axes.get_xlim()[1]))
        axes.xaxis.set_major_formatter(lambda value, _: f"{value:g}")
    if chart.format.endswith("%"):
        axes.xaxis.set_major_formatter(lambda value, _: f"{round(100 * value, 12) + 0:.9g}%")
    figures = axes.secondary_yaxis("right")
    figures.set_yticks(places, [cell_text(value, chart.format) for value in chart.values])
    figures.spines["right"].set_visible(False)


def _lines(chart: Lines, axes: Axes) -> None:
    points = [point for series in chart.series.values() for point in series]
    xs, ys = [x for x, _ in points], [y for _, y in points]
    # Names stand in the order in which they first come.
    names = list(dict.fromkeys(xs)) if any(isinstance(x, str) for x in xs) else []
    handles = []
    for series in chart.series.values():
        placed = sorted((names.index(x) if names else float(x), y) for x, y in series)
        marker = "o" if len(placed) <= 30 else ""
        handles += axes.plot([x for x, _ in placed], _known([y for _, y in placed]), marker=marker)
    if names:
        axes.set_xticks(range(len(names)), _labels(map(str, names)))
    elif max(map(float, xs), default=0) >= 1e5:
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    elif _whole(map(float, xs)):
        axes.xaxis.set_major_locator(_whole_ticks())
    if chart.logarithmic and (positive := [y for y in ys if 0 < y < math.inf]):
        _logarithmic(axes, min(positive), max(positive), reaches_zero=min(ys) <= 0)
    elif _whole(ys):
        axes.yaxis.set_major_locator(_whole_ticks())
    if chart.bands:
        _bands(chart, axes, [handle.get_color() for handle in handles])
    axes.set_xlabel(_wrapped(clipped(chart.x_label, 80), axes))
    axes.set_ylabel(clipped(chart.y_label, _LONGEST_LABEL))
    axes.grid(True)
    _legend(axes, handles, chart.series)


def _scatter(chart: Scatter, axes: Axes) -> None:
    handles = []
    for number, series in enumerate(chart.series.values()):
        dots = sorted(series, key=lambda dot: dot.x)
        line = "-" if chart.is_joined and not number else ""
        style: dict[str, Any] = {"color": f"C{number}", "markersize": 5 if len(dots) < 60 else 2}
        xs, ys = _known([dot.x for dot in dots]), _known([dot.y for dot in dots])
        marker = "oD+x"[number % 4]
        handles += axes.plot(xs, ys, marker + line, linewidth=1, zorder=3 - number / 9, **style)
        for dot in dots:
            if dot.x_range:
                axes.plot(dot.x_range, [dot.y] * 2, color=style["color"], alpha=0.35)
            if dot.y_range:
                axes.plot([dot.x] * 2, dot.y_range, color=style["color"], alpha=0.35)
    _label_dots([dot for series in chart.series.values() for dot in series if dot.label], axes)
    if chart.level is not None:
        axes.axhline(chart.level, color="grey", linestyle="--", linewidth=1)
    if _whole(dot.x for series in chart.series.values() for dot in series):
        axes.xaxis.set_major_locator(_whole_ticks())
    axes.set(xlabel=clipped(chart.x_label, 80), ylabel=clipped(chart.y_label, _LONGEST_LABEL))
    axes.grid(True)
    _legend(axes, handles, chart.series)


def _label_dots(dots: Sequence[Dot], axes: Axes) -> None:
    """Of dots so close that their labels would collide, the first gets one."""
    letters = max((len(dot.label) for dot in dots), default=0)
    room = np.ptp([axes.get_xlim(), axes.get_ylim()], axis=1) * _LETTER_SHARES * (letters, 1)
    taken: list[tuple[float, float]] = []
    for dot in dots:
        if not any((np.abs(np.subtract(other, (dot.x, dot.y))) < room).all() for other in taken):
            taken.append((dot.x, dot.y))
            text = clipped(dot.label, _LONGEST_LABEL)
            axes.annotate(text, taken[-1], (4, 4), textcoords="offset points", size=8)


def _bands(chart: Lines, axes: Axes, colours: Sequence[Any]) -> None:
    for (name, series), colour in zip(chart.series.items(), colours, strict=True):
        xs, (low, high) = [float(x) for x, _ in series], np.array(chart.bands[name]).T
        axes.fill_between(xs, low, high, color=colour, alpha=0.12, linewidth=0)
    axes.set_xscale("log", base=2)
    axes.set_xticks(
        xs, [EngFormatter(sep="")(float(f"{x:.2g}")) if xs[-1] > 1 else f"{x:.0%}" for x in xs]
    )
    axes.set_ylim(-0.04, 1.04)
    axes.set_yticks(np.linspace(0, 1, 5))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _logarithmic(axes: Axes, least: float, most: float, reaches_zero: bool) -> None:
    floor, ceiling = 10 ** math.floor(math.log10(least)), 10 ** math.ceil(math.log10(most))
    if reaches_zero:  # A regret of zero is the best news, so it must not fall off the chart.
        axes.set_yscale("symlog", linthresh=floor, linscale=0.5)
    else:
        axes.set_yscale("log")
    axes.set_ylim(-floor / 4 if reaches_zero else floor / 1.2, ceiling * 1.2)
    # The usual labels are written in TeX, which is switched off.
    axes.yaxis.set_major_formatter(lambda value, _: f"{value:g}")
    axes.yaxis.set_minor_formatter(NullFormatter())


def _surface(chart: Surface, axes: Axes) -> None:
    scores = {(x, y): score for x, y, score in chart.points if math.isfinite(score)}
    axes.set(xlabel=clipped(chart.x_label, 80), ylabel=clipped(chart.y_label, _LONGEST_LABEL))
    if not scores:
        return
    (xs, ys), zs = np.array(list(scores)).T, np.array(list(scores.values()))
    levels = _levels(zs) if chart.higher_is_better else -_levels(-zs)[::-1]
    colours: dict[str, Any] = {"cmap": "viridis" if chart.higher_is_better else "viridis_r"}
    if len(levels) > 1:
        colours["norm"] = BoundaryNorm(levels, 256)
    # Contours over the few decks of a climb would make up scores for all the others.
    surrounded = sum({(x + 1, y), (x, y + 1)} <= scores.keys() for x, y in scores)
    painted: Any
    if len(levels) > 1 and surrounded > 0.75 * len(scores):
        grid = np.full((np.ptp(ys) + 1, np.ptp(xs) + 1), np.nan)
        grid[ys - ys.min(), xs - xs.min()] = zs
        edges = range(xs.min(), xs.max() + 1), range(ys.min(), ys.max() + 1)
        painted = axes.contourf(*edges, grid, levels, **colours)
    else:
        painted = axes.scatter(xs, ys, c=zs, marker="s", s=40, **colours)
    axes.figure.colorbar(
        painted, ax=axes, ticks=levels, format="%.5g", label=clipped(chart.title, 60)
    )
    axes.xaxis.set_major_locator(_whole_ticks())
    axes.yaxis.set_major_locator(_whole_ticks())
    for x, y in peaks(scores, chart.higher_is_better):
        axes.plot(x, y, "o", color="crimson", markeredgecolor="white", clip_on=False)
        box = {"boxstyle": "round", "facecolor": "white", "alpha": 0.85, "linewidth": 0}
        label = f"{x}, {y}: {scores[x, y]:.6g}"
        axes.annotate(label, (x, y), (7, 7), textcoords="offset points", bbox=box, in_layout=False)


def _levels(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """One level serves for all the scores that are as good as the worst."""
    levels = np.unique(np.quantile(scores, _LEVELS))
    apart: NDArray[np.float64] = levels[1:][levels[1:] > levels[0] + np.ptp(levels) / 100]
    return np.concatenate([levels[:1], apart])


def peaks(scores: dict[tuple[int, int], float], higher_is_better: bool) -> list[tuple[int, int]]:
    """The best point, then the best of those that beat all their neighbours."""
    sign = 1 if higher_is_better else -1
    best, *others = sorted(scores, key=lambda point: -sign * scores[point])
    steps = [step for step in product((-1, 0, 1), repeat=2) if step[0] != step[1]]  # One swap.

    def stands_out(x: int, y: int) -> bool:
        around = [scores[x + dx, y + dy] for dx, dy in steps if (x + dx, y + dy) in scores]
        return len(around) > 2 and all(sign * score < sign * scores[x, y] for score in around)

    return [best, *(point for point in others if stands_out(*point))][:_MOST_PEAKS]


def _legend(axes: Axes, handles: Sequence[Any], names: Iterable[str]) -> None:
    if 1 < len(handles) <= _MOST_IN_KEY:
        columns = math.ceil(len(handles) / _KEY_ROWS)
        axes.legend(
            handles, _labels(names), loc="upper left", bbox_to_anchor=(1.01, 1), ncols=columns
        )


def _labels(texts: Iterable[str]) -> list[str]:
    return [clipped(text, _LONGEST_LABEL) for text in texts]


def _known(values: Sequence[float]) -> list[float]:
    return [value if math.isfinite(value) else math.nan for value in values]


def _whole(values: Iterable[float]) -> bool:
    return all(float(value).is_integer() for value in values)


def _whole_ticks() -> MaxNLocator:
    return MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
