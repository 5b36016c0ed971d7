"""A job's outcome, laid out for browsing. The functions here run in another process."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rich.cells import cell_len

import deckopt
from deckopt.api import browsing
from deckopt.document import Answer, Bars, Block, Document, Table, Tree
from deckopt.errors import InputError
from deckopt.presentable import Presentable
from deckopt.report.formatting import cell_texts, numeric_columns, shortened
from deckopt.report.render.exports import Framing, write
from deckopt.report.views import explanation, ranking, sweep
from deckopt.report.views.scores import Score
from deckopt.results import Interrupted, Listener, Ranking, Result

Place = tuple[int, int]  # Of a ranked deck: the point of the sweep, and the row.

FUNCTIONS = {"eval": "evaluate", "show": "read_list", "report": "load_run"}
_LONGEST_WORDS = 30
_MOST_ROWS = 60  # Of a table within the report. A page of its own has them all.


@dataclass(frozen=True)
class Page:
    """A table to move through."""

    table: Table
    widths: list[int]  # Of each column's cells.
    numeric: list[bool]
    places: Sequence[Place] = ()  # For each row, if it is a ranked deck.

    @property
    def is_enough(self) -> bool:
        """Long words may be cut on a page. Then the report has them, unless they name a deck."""
        return bool(self.places) or max(self.widths) <= _LONGEST_WORDS

    @property
    def best_row(self) -> int:
        """Where the cursor starts: a table of land counts has its answer in the middle."""
        if self.places or self.table.columns[-1].title != "Verdict":
            return 0
        return next((n for n, row in enumerate(self.table.rows) if "best" in str(row[-1])), 0)

    @classmethod
    def of(cls, table: Table, places: Sequence[Place] = ()) -> "Page":
        widths = [max(map(cell_len, set(cells))) for cells in zip(*cell_texts(table), strict=True)]
        return cls(table, widths, numeric_columns(table), places)


@dataclass(frozen=True)
class Layout:
    outcome: Presentable
    document: Document  # Without what only an export needs.
    pages: list[Page]

    @property
    def run(self) -> str | None:
        return getattr(self.outcome, "run", None)

    @property
    def is_finished(self) -> bool:
        return getattr(self.outcome, "finished", True)

    @property
    def ranks_decks(self) -> bool:
        return isinstance(self.outcome, Result)

    def report(self) -> Iterator[Block]:
        """Without the lead and the first page, which are in view, but with that one's caption."""
        for block in self.document.blocks:
            if isinstance(block, Answer):
                yield block.removeprefix(self.document.lead).strip()
            elif not isinstance(block, Table):
                yield block
            elif self.pages and block is self.pages[0].table and self.pages[0].is_enough:
                yield block.caption
            else:
                yield shortened(block, _MOST_ROWS) if self.pages else block

    def deck(self, place: Place) -> Document:
        point = self._point(place)
        return ranking.describe_deck(point.ranking[place[1]], point)

    def decklist(self, place: Place) -> tuple[str, str]:
        """For Arena, with what it is. Empty if the outcome has none."""
        if builds := getattr(self.outcome, "builds", None):
            return f"Build {builds[place[1]].rank}", builds[place[1]].decklist
        return "The advice" * self.ranks_decks, self.document.files.get(".txt", "")

    def replay_command(
        self, study: str, options: Mapping[str, Any], place: Place, game: int
    ) -> str:
        point = self._point(place)
        deck = list(point.ranking[place[1]].deck.values())
        return browsing.replay_command(study, options, point.settings, deck, game)

    def score(self, place: Place) -> Score:
        return ranking.score_in(self._point(place))

    def _point(self, place: Place) -> Ranking:
        assert isinstance(self.outcome, Result)
        return self.outcome.results[place[0]]


def call_command(
    verb: str, subject: str, options: Mapping[str, Any], on_progress: Listener
) -> Layout:
    """Call a command's public function. If it is stopped, the answer is the best so far."""
    keywords = dict(options)
    function = getattr(deckopt, FUNCTIONS.get(verb, verb))
    if "on_progress" in inspect.signature(function).parameters:
        keywords["on_progress"] = on_progress
    try:
        return lay_out(function(subject, **keywords))
    except Interrupted as stop:
        if stop.result is None:
            raise InputError("Stopped before there was a result.") from None
        return lay_out(stop.result)


def lay_out(outcome: Presentable) -> Layout:
    document = replace(outcome.to_document(), data={}, sheet=Table("", [], []))
    tables = [block for block in document.blocks if isinstance(block, Table) and block.rows]
    pages = list(_rankings(outcome.results, tables)) if isinstance(outcome, Result) else []
    if not (pages or _opens_with_a_table(document)):
        return Layout(outcome, document, [])
    pages += [Page.of(each) for each in tables if not any(_same(each, p.table) for p in pages)]
    return Layout(outcome, document, pages)


def export(outcome: Presentable, decklist: str, path: str, framing: Framing) -> None:
    """As the outcome's own `export`, but with the list that is under the cursor."""
    files = {".txt": decklist} if decklist else {}
    write(replace(outcome.to_document(), files=files), Path(path), framing)


def swaps(
    run: str,
    place: Place,
    allow_code: bool,
    score: Score,
    workers: int | None,
    on_progress: Listener,
) -> list[Block]:
    from deckopt.api.inspecting import ranked_swaps

    if not (found := ranked_swaps(run, *place, allow_code, workers, on_progress)):
        return ["No single swap is legal."]
    return [shortened(explanation.swap_list(found, score), _MOST_ROWS)]


def game(run: str, place: Place, allow_code: bool, number: int) -> list[Block]:
    from deckopt.api.inspecting import ranked_game

    return ["\n".join(ranked_game(run, *place, allow_code, number))]


def _rankings(points: Sequence[Ranking], tables: Sequence[Table]) -> Iterator[Page]:
    """A sweep opens with the best deck of each point."""
    keys = sweep.short_keys(points)
    if len(points) > 1 and len((best := sweep.summary_tables(points)[0]).rows) == len(points):
        yield Page.of(best, [(number, 0) for number in range(len(points))])
    for number, point in enumerate(points):
        ranks = [deck.rank for deck in point.ranking]
        if len(ranks) > (len(points) > 1):
            # The report's own, if it has them all: a front and builds have columns of their own.
            own = (t for t in tables if len(points) == 1 and [row[0] for row in t.rows] == ranks)
            table = (
                next(own, None) or ranking.ranked_tables(point, sweep.point_name(point, keys))[0]
            )
            yield Page.of(table, [(number, row) for row in range(len(ranks))])


def _opens_with_a_table(document: Document) -> bool:
    """If not, as with the plan of a deck check, its tables are asides, and stay in the report."""
    for block in document.blocks:
        if isinstance(block, Table | Tree) or (isinstance(block, Bars) and block.in_terminal):
            return isinstance(block, Table)
    return False


def _same(table: Table, other: Table) -> bool:
    return (table.title, table.rows) == (other.title, other.rows)
