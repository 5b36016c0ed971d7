"""A document as one picture: its charts and trees, or its text if it has neither."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.colors import TABLEAU_COLORS
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from deckopt.document import Block, Chart, Document, Tree
from deckopt.errors import InputError, shown
from deckopt.report.formatting import clipped
from deckopt.report.render import plots
from deckopt.report.render.exports import TALLEST, WHOLE, Framing, checked_size
from deckopt.report.render.terminal import Printer

Panel = Chart | list[str]

_WIDTH, _LINE = 8.0, 0.155  # Inches.
_COLUMNS, _MOST_LINES = 100, 200
_STYLE = {
    "text.parse_math": False,  # A dollar sign in a name is a dollar sign.
    "svg.fonttype": "none",
    "svg.hashsalt": "deckopt",  # The same document gives the same file.
    "font.size": 9,
    # Ten colours alone would give the eleventh line the look of the first.
    "axes.prop_cycle": cycler(linestyle=["-", "--"]) * cycler(color=[*TABLEAU_COLORS]),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#999999",
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e8e8e8",
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "lines.markersize": 5,
    "legend.frameon": False,
    "figure.constrained_layout.h_pad": 0.1,
    "figure.constrained_layout.w_pad": 0.12,
}


class Picture(Figure):
    """A notebook shows a plain figure only once pyplot has been set up."""

    def _repr_png_(self) -> bytes:
        return _saved(self, "png")


def as_png(document: Document, framing: Framing = WHOLE) -> bytes:
    return _saved(_laid_out(document, framing), "png")


def as_svg(document: Document, framing: Framing = WHOLE) -> bytes:
    return _saved(_laid_out(document, framing), "svg")


def as_figure(document: Document, framing: Framing = WHOLE) -> Figure:
    figure = _laid_out(document, framing)
    with _styled():
        figure.draw_without_rendering()  # Ticks are made late, in the style that then holds.
    return figure


def chart_as_svg(chart: Chart) -> bytes:
    return _saved(_figure([chart], ""), "svg")


def _saved(figure: Figure, extension: str) -> bytes:
    buffer = io.BytesIO()
    anonymous = dict.fromkeys(["Date", "Creator", "Format", "Type"] * (extension == "svg"))
    with _styled():
        figure.savefig(buffer, format=extension, dpi=150, metadata=anonymous)
    return buffer.getvalue()


@contextmanager
def _styled() -> Iterator[None]:
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _laid_out(document: Document, framing: Framing) -> Figure:
    size = None if framing.size is None else checked_size(framing.size)
    if framing.plot is None:
        figure = _figure(_panels(document), document.title, size)
    else:
        figure = _figure([_chosen(document.charts, framing.plot)], "", size)
    if size and not _has_room(figure):
        fix = "Give a larger size" + ", or name one plot" * (len(figure.subfigs) > 1)
        raise InputError(f"{size[0]:g}x{size[1]:g} inches leave no room beside the labels. {fix}.")
    return figure


def _has_room(figure: Figure) -> bool:
    with _styled():
        warnings.filterwarnings("error", "constrained_layout not applied")
        try:
            figure.draw_without_rendering()
        except UserWarning:
            return False
    return True


def _chosen(charts: Sequence[Chart], plot: int | str) -> Chart:
    if not charts:
        raise InputError("This result has no plots. Name none, for a picture of its report.")
    numbered, text = {str(n): chart for n, chart in enumerate(charts, 1)}, str(plot).casefold()
    if text in numbered:
        return numbered[text]
    found = [each for each in charts if text in each.title.casefold() and not text.isdecimal()]
    found = [each for each in found if each.title.casefold() == text] or found
    if len(found) != 1:
        problem = "Several plots match" if found else "There is no plot"
        choices = "".join(f"\n  {number}  {chart.title}" for number, chart in numbered.items())
        raise InputError(f"{problem} {shown(plot)}. Give one of these numbers:{choices}")
    return found[0]


def _figure(panels: Sequence[Panel], title: str, size: tuple[float, float] | None = None) -> Figure:
    heights = [_LINE * len(p) + 0.2 if isinstance(p, list) else plots.height(p) for p in panels]
    size = size or (_WIDTH, min(sum(heights) + 0.4 * bool(title), TALLEST))
    with _styled():
        figure = Picture(size, layout="constrained")
        if title:
            figure.suptitle(clipped(title, 70), fontsize=13, fontweight="bold")
        parts = figure.subfigures(len(panels), squeeze=False, height_ratios=heights)
        for panel, part in zip(panels, parts.flat, strict=True):
            if isinstance(panel, list):
                _write(panel, part.subplots())
            else:
                plots.draw(panel, part.subplots())
    return figure


def _panels(document: Document) -> list[Panel]:
    panels = [
        block if isinstance(block, Chart) else _text([block])
        for block in document.blocks
        if isinstance(block, Chart | Tree)
    ]
    return panels or [_text(document.blocks)]


def _text(blocks: Sequence[Block]) -> list[str]:
    lines = Printer(_COLUMNS).text(blocks).splitlines()
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"… and {len(lines) - _MOST_LINES} more lines."]
    return lines or [""]


def _write(lines: Sequence[str], axes: Axes) -> None:
    axes.set_axis_off()
    axes.set_ylim(len(lines), 0)
    for number, line in enumerate(lines):
        axes.text(0, number + 0.8, line, family="monospace", fontsize=9, in_layout=False)
