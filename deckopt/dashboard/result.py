"""The screen of a result: a table to move through, and beside it the chosen deck or the report."""

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from rich.style import Style
from rich.text import Text
from textual import events, on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical
from textual.screen import Screen
from textual.widgets import Static

from deckopt.api.browsing import FILE_OPTIONS, command_text
from deckopt.dashboard import sketches
from deckopt.dashboard.dialogs import Command, as_text
from deckopt.dashboard.export import Export
from deckopt.dashboard.jobs import Activity
from deckopt.dashboard.keys import Keys
from deckopt.dashboard.layout import Place
from deckopt.dashboard.processes import Call
from deckopt.dashboard.scroll_views import Rows, TextView
from deckopt.document import Block, Surface
from deckopt.errors import InputError, UntrustedCodeError
from deckopt.report.formatting import GAP, one_line
from deckopt.report.render.exports import Framing, would_replace
from deckopt.report.render.terminal import Printer

if TYPE_CHECKING:
    from deckopt.dashboard.app import Dashboard

_TABS = DECK, SWAPS, GAME, REPORT, LIST = "Deck", "Swaps", "Replay", "Report", "List"
_WIDE = 120  # From here on, a long table has the second pane beside it in any case.
_NARROWEST_SIDE, _FRAME = 52, 5  # Columns: of the second pane; of a pane's border and scroll bar.
_PAUSE = 0.15  # On a row, before its games are played.
_TWO_COLUMNS = 70
_HEAT_MAP_HEIGHT = 16
_LOW_TABLE = 6  # Lines that a table keeps above a pane that is being read.


class ResultScreen(Screen[None]):
    app: "Dashboard"

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back", "Back"),
        Binding("r", "resume", "Resume"),
        Binding("e", "export", "Export"),
        Binding("c", "command", "Command"),
        Binding("y", "copy", "Copy list"),
        Binding("tab", "other_pane", show=False),
        Binding("n", "game(1)", "Next game"),
        Binding("b", "game(-1)", show=False),
        Binding("x", "explain", "Explain"),
        Binding("z", "zoom", "Zoom"),
        Binding("right_square_bracket", "page(1)", show=False),
        Binding("left_square_bracket", "page(-1)", show=False),
        *(Binding(str(number + 1), f"tab({number})", show=False) for number in range(len(_TABS))),
    ]

    def __init__(self, activity: Activity) -> None:
        super().__init__()
        assert activity.layout
        self.activity, self._shown = activity, activity.layout
        self._has_list = ".txt" in self._shown.document.files
        self._tabs = [DECK, SWAPS, GAME] * self._shown.ranks_decks + [REPORT]
        self._tabs += [LIST] * self._has_list
        self._tab = REPORT if self._has_list else self._tabs[0]  # Advice on a list is in words.
        self._page = self._game = 0
        self._place: Place = (0, 0)
        self._in_view: object = None
        self._known: dict[object, Sequence[Block]] = {}
        self._rows, self._side = Rows(), TextView()
        self._table_pane = Vertical(self._rows, id="table", classes="pane")
        self._side_pane = Vertical(self._side, id="side", classes="pane")

    def compose(self) -> ComposeResult:
        yield Static(Text(one_line(self._shown.document.title)), id="title")
        with Container(id="answer"):
            if lead := self._shown.document.lead:
                yield Static(as_text(lead), id="lead")
            with Container(id="panes"):
                yield from [self._table_pane] * bool(self._shown.pages)
                yield self._side_pane
        yield Keys()

    def on_mount(self) -> None:
        if self._shown.pages:
            self.action_page(0)
        self._show_side()

    def on_resize(self) -> None:
        self._arrange()

    def on_descendant_focus(self) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """Side by side where both panes have room.

        Else the table is above, in up to a half, or in a few lines while the other is being read.
        """
        if (page := self._rows.page) is None:
            return
        (width, height), styles = self.size, self._table_pane.styles
        wanted, room = self._rows.full_width + _FRAME, width - _NARROWEST_SIDE
        lines = len(page.table.rows) + (3 if wanted <= width else 4)  # With heads and a border.
        is_beside = wanted <= room or (width >= _WIDE and lines > height // 2)
        self.set_class(is_beside, "wide")
        styles.width = styles.height = "1fr"
        if self._side_pane.display and is_beside:
            styles.width = min(wanted, room)
        elif self._side_pane.display:
            is_reading = self.focused is self._side or (
                self._shown.ranks_decks and self._tab != DECK
            )
            styles.height = min(
                lines, max(_LOW_TABLE, height // 4) if is_reading else height // 2 + 1
            )

    def action_page(self, step: int) -> None:
        pages = self._shown.pages
        self._page = (self._page + step) % len(pages)
        self._rows.show(page := pages[self._page])
        among = f"table {self._page + 1} of {len(pages)}, keys [ ]" * (len(pages) > 1)
        title = " · ".join(filter(None, [one_line(page.table.title), among]))
        self._table_pane.border_title = Text(title)
        self._arrange()

    @on(Rows.Moved)
    def _follow_cursor(self) -> None:
        page = self._shown.pages[self._page]
        self._table_pane.border_subtitle = f"{self._rows.cursor + 1:,} of {len(page.table.rows):,}"
        self._place = page.places[self._rows.row] if page.places else self._place
        self._show_side()

    # The second pane.

    def action_tab(self, number: int) -> None:
        if number < len(self._tabs):
            self._tab = self._tabs[number]
            self._arrange()
            self._show_side()
            self.refresh_bindings()

    def on_click(self, event: events.Click) -> None:
        if "tab" in event.style.meta:
            self.action_tab(event.style.meta["tab"])
        elif event.widget is self._table_pane and event.y == 0:
            self.action_page(1)

    def action_game(self, step: int) -> None:
        self._game = max(self._game + step, 0)
        self._show_side()

    def _show_side(self) -> None:
        tab, shown = self._tab, self._shown
        of_deck = tab in (DECK, SWAPS, GAME)
        of_list, decklist = shown.decklist(self._place) if tab == LIST else ("", "")
        wanted = tab, self._place if of_deck else of_list, self._game if tab == GAME else None
        if wanted == self._in_view:
            return
        self._in_view = wanted
        self.workers.cancel_group(self, "side")
        bar = Text()
        for number, name in enumerate(self._tabs):
            bar.append(f" {number + 1} {name} ", Style(reverse=name == tab, meta={"tab": number}))
        self._side_pane.border_title = bar if len(self._tabs) > 1 else tab
        deck = shown.deck(self._place) if of_deck else None
        title = (deck.title if deck else of_list) + f", game {self._game}" * (tab == GAME)
        self._side_pane.border_subtitle = Text(one_line(title))
        if tab == LIST:
            self._draw([decklist])
        elif deck is None:
            report = list(shown.report())
            warnings = (text for text in self.activity.warnings if text not in report)
            self._draw([*(f"Warning: {text}" for text in warnings), *report])
        elif tab == DECK:
            self._side.show(partial(_in_two_columns, deck.blocks))
        elif shown.run is None:
            self._draw(["This needs a stored run, and this one could not be stored."])
        elif wanted in self._known:
            self._draw(self._known[wanted])
        else:
            self._draw(["Playing… The first time, it may have to compile."])
            self._play(wanted)

    @work(group="side")
    async def _play(self, wanted: object) -> None:
        await asyncio.sleep(_PAUSE)
        deck = self._shown.run, self._place, self.activity.subject.is_trusted
        score, workers = self._shown.score(self._place), self.activity.options.get("workers")
        call = Call("deckopt.dashboard.layout:swaps", *deck, score, workers, on_progress=True)
        if self._tab == GAME:
            call = Call("deckopt.dashboard.layout:game", *deck, self._game)
        try:
            self._known[wanted] = await self.app.processes.make_in_turn(call)
            self._draw(self._known[wanted])
        except InputError as error:
            self._draw([getattr(error, "fact", str(error))])
            if (
                isinstance(error, UntrustedCodeError)
                and self.is_active
                and await self.app.trusts(self.activity.subject, error)
            ):
                self._play(wanted)

    def _draw(self, blocks: Sequence[Block]) -> None:
        self._side.show(partial(_drawn, blocks))

    # The other keys.

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        shown = self._shown
        return {
            "resume": bool(shown.run) and not shown.is_finished,
            "explain": bool(shown.run) and shown.ranks_decks and shown.is_finished,
            "game": self._tab == GAME,
            "copy": self._tab == LIST,
            "other_pane": bool(shown.pages),
            "zoom": bool(shown.pages),
            "page": len(shown.pages) > 1,
        }.get(action, True)

    def action_back(self) -> None:
        if self._table_pane.display and self._side_pane.display:
            self.app.pop_screen()
        else:
            self.action_zoom()

    def action_zoom(self) -> None:
        other = self._side_pane if self.focused is self._rows else self._table_pane
        other.display = not other.display
        self._arrange()

    def action_other_pane(self) -> None:
        """If one pane has the whole screen, the other takes its place."""
        table, side = self._table_pane, self._side_pane
        table.display, side.display = side.display, table.display
        self.set_focus(self._side if self.focused is self._rows else self._rows)
        self._arrange()

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self._shown.decklist(self._place)[1])
        self.notify("The list is copied, if this terminal allows it.")

    def action_resume(self) -> None:
        self.app.resume(self.activity)

    def action_explain(self) -> None:
        self.app.explain(self.activity, self._place[0])

    def action_command(self) -> None:
        activity, run, command = self.activity, self._shown.run, self._shown.document.command
        if self._tab == GAME and activity.verb in ("run", "eval"):
            given = activity.source, activity.options
            command = self._shown.replay_command(*given, self._place, self._game)
        elif not self._shown.is_finished and run:  # No other run would stop just there.
            command = command_text(["report", run])
        self.app.push_screen(Command(command or activity.command))

    def action_export(self) -> None:
        stem = f"{Path(self.activity.source).stem}-{self.activity.verb}"
        self.app.push_screen(Export(stem, self._shown.document, self._write))

    async def _write(self, path: str, framing: Framing) -> None:
        inputs = self.activity.source, *map(self.activity.options.get, FILE_OPTIONS)
        if would_replace(Path(path), inputs):
            raise InputError(f"{path} is what this job read. Choose another name.")
        _, decklist = self._shown.decklist(self._place)
        call = Call("deckopt.dashboard.layout:export", self._shown.outcome, decklist, path, framing)
        await self.app.processes.make(call)


def _in_two_columns(blocks: Sequence[Block], width: int, height: int) -> list[Text]:
    """In a pane that is wide and low, a deck's figures go beside its curve."""
    if width < _TWO_COLUMNS:
        return _drawn(blocks, width, height)
    half = width // 2 - GAP
    left, right = _drawn(blocks[:1], half, height), _drawn(blocks[1:], half + GAP, height)
    return sketches.side_by_side(left, right, max([half, *(line.cell_len for line in left)]))


def _drawn(blocks: Sequence[Block], width: int, height: int) -> list[Text]:
    printer, lines = Printer(width), []
    for block in blocks:
        if isinstance(block, Surface):
            own = sketches.heat_map(block, width, _HEAT_MAP_HEIGHT)
        else:
            own = printer.styled_lines(block)
        lines += [*own, Text()] if own else []
    return lines[:-1]
