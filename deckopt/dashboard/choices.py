"""A list to pick one line from."""

from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.strip import Strip
from textual.widgets import OptionList

_CURSOR = Style(reverse=True, dim=False)


class Choices(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "cursor_down", show=False, priority=True),
        Binding("up,k", "cursor_up", show=False, priority=True),
    ]

    def render_line(self, y: int) -> Strip:
        """An `OptionList` drops `reverse` from its styles, and so would show no cursor."""
        strip = super().render_line(y)
        if self.scroll_offset.y + y == self.highlighted and (self.has_focus or not self.can_focus):
            return Strip(Segment.apply_style(strip, post_style=_CURSOR), strip.cell_length)
        return strip

    async def _on_click(self, event: events.Click) -> None:
        """A click picks a line, and a second one goes on with it."""
        event.prevent_default()
        line = event.style.meta.get("option")
        if line is not None and line == self.highlighted and event.chain > 1:
            self.action_select()
        elif line is not None and not self.get_option_at_index(line).disabled:
            self.highlighted = line
