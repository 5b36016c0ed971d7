"""What every result can do for a program or a notebook, given its document.

The renderers are imported late, since most programs need few of them.
"""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deckopt.document import Document

if TYPE_CHECKING:
    import pandas
    from matplotlib.figure import Figure

_PRINTED_WIDTH = 100
_LONGEST_BRIEF = 200


class Presentable:
    def to_document(self) -> Document:
        """The report, as every output draws it. Its shape may change between versions."""
        raise NotImplementedError

    def _brief(self) -> str:
        """The title and the main figures."""
        raise NotImplementedError

    def to_frame(self) -> "pandas.DataFrame":
        """The flat table that a .csv export holds, such as one row for each ranked deck."""
        import pandas

        sheet = self.to_document().sheet
        rows = [[math.nan if cell is None else cell for cell in row] for row in sheet.rows]
        return pandas.DataFrame(rows, columns=[column.title for column in sheet.columns])

    def export(
        self,
        path: str | Path,
        *,
        plot: int | str | None = None,
        size: tuple[float, float] | None = None,
    ) -> None:
        """Write a file in the format that its extension names.

        Args:
            path: Such as "report.html", "table.csv" or "figure.svg".
            plot, size: For a picture, as for the method `plot`.
        """
        from deckopt.report.render.exports import Framing, write

        write(self.to_document(), Path(path), Framing(plot, size))

    @property
    def plots(self) -> list[str]:
        """The titles of the plots, in the order of the report."""
        return [chart.title for chart in self.to_document().charts]

    def plot(
        self, plot: int | str | None = None, *, size: tuple[float, float] | None = None
    ) -> "Figure":
        """A matplotlib figure of all the plots, or of one.

        Args:
            plot: Its number in `plots`, from 1, or a part of its title.
            size: The width and the height, in inches.
        """
        from deckopt.report.render.exports import Framing
        from deckopt.report.render.picture import as_figure

        return as_figure(self.to_document(), Framing(plot, size))

    def __repr__(self) -> str:
        from deckopt.report.formatting import clipped

        return f"<{type(self).__name__} {clipped(self._brief(), _LONGEST_BRIEF)}>"

    def __str__(self) -> str:
        from deckopt.report.render.terminal import Printer

        document = self.to_document()
        return Printer(_PRINTED_WIDTH).text(document.blocks, document.title).rstrip()

    def _repr_html_(self) -> str:
        from deckopt.report.render.html import as_fragment

        return as_fragment(self.to_document())


class Report(Presentable):
    """The result of a job on a decklist. The keys of its command's JSON are its attributes.

    `notes` has the warnings on the list, such as on what was guessed in reading it.
    """

    def __init__(self, document: Document, notes: list[str], *main_keys: str) -> None:
        from deckopt.report.render.json_csv import finite

        self._document, self._main_keys = document, main_keys
        self.title, self.command, self.notes = document.title, document.command, notes
        vars(self).update(finite(document.data))

    if TYPE_CHECKING:

        def __getattr__(self, key: str) -> Any: ...

    def to_document(self) -> Document:
        return self._document

    def to_dict(self) -> dict[str, Any]:
        """Plain values, as `--json` prints them."""
        import json

        from deckopt.report.render.json_csv import as_json

        return dict(json.loads(as_json(self._document)))

    def _brief(self) -> str:
        values = ((key, getattr(self, key)) for key in self._main_keys)
        figures = (f"{k}={v:.4g}" if isinstance(v, float) else f"{k}={v}" for k, v in values)
        return ": ".join(filter(None, [self.title, ", ".join(figures) or self._document.lead]))
