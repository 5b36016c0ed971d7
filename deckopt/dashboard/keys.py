"""The line of keys at the foot of every screen."""

from rich.style import Style
from rich.text import Text
from textual import events
from textual.widget import Widget


class Keys(Widget):
    """Each can be clicked. A `Footer` mounts a widget for each key, at every change of focus."""

    ALLOW_SELECT = False

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Text:
        line = Text(no_wrap=True, overflow="ellipsis")
        for key, (_, binding, is_enabled, _) in self.screen.active_bindings.items():
            if binding.show and is_enabled:
                name = (self.app.get_key_display(binding), "bold cyan")
                part = Text.assemble(" ", name, f" {binding.description}")
                part.stylize(Style(meta={"key": key}))
                line += part
        return line

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            self.app.simulate_key(key)
