"""What a result or a comparison can be turned into."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

from deckopt.document import Document
from deckopt.report import comparison, exports, run
from deckopt.results import Comparison, Result

if TYPE_CHECKING:
    import pandas


def document(outcome: Result | Comparison) -> Document:
    return run.document(outcome) if isinstance(outcome, Result) else comparison.document(outcome)


def frame(outcome: Result | Comparison) -> "pandas.DataFrame":
    import pandas

    sheet = document(outcome).sheet
    rows = [[math.nan if cell is None else cell for cell in row] for row in sheet.rows]
    return pandas.DataFrame(rows, columns=[column.title for column in sheet.columns])


def export(outcome: Result | Comparison, path: Path) -> None:
    exports.write(document(outcome), path)
