"""A document as HTML that needs no other file and runs no script."""

import base64
from collections.abc import Sequence

import jinja2

from deckopt.document import Bars, Block, Chart, Document, Table, Tree
from deckopt.report.formatting import bars_table, cell_texts, numeric_columns, printable, shortened

_MOST_ROWS = 70  # In a notebook. The spells of a Commander deck fit.


def as_html(document: Document) -> str:
    return _filled("page.html", document, document.blocks)


def as_fragment(document: Document) -> str:
    """For a notebook's cell: what a terminal shows, with long tables cut short."""
    blocks = [
        bars_table(block) if isinstance(block, Bars) else block
        for block in document.blocks
        if not isinstance(block, Chart) or (isinstance(block, Bars) and block.in_terminal)
    ]
    blocks = [shortened(each, _MOST_ROWS) if isinstance(each, Table) else each for each in blocks]
    return _filled("fragment.html", document, blocks)


def _filled(template: str, document: Document, blocks: Sequence[Block]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("deckopt.report.render", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    for kind in (Table, Tree, Bars):
        environment.tests[kind.__name__] = kind.__instancecheck__
    environment.filters |= {f.__name__: f for f in (bars_table, cell_texts, numeric_columns, image)}
    return printable(environment.get_template(template).render(document=document, blocks=blocks))


def image(chart: Chart) -> str:
    """The chart as a data address, which keeps its styles and ids out of the page's."""
    from deckopt.report.render.picture import chart_as_svg

    return "data:image/svg+xml;base64," + base64.b64encode(chart_as_svg(chart)).decode()
