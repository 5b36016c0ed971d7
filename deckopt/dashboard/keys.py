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
        parts = []
        for key, (_, binding, is_enabled, _) in self.screen.active_bindings.items():
            if binding.show and is_enabled:
                name = (self.app.get_key_display(binding), "bold cyan")
                parts.append(Text.assemble(" ", name, f" {binding.description}"))
                parts[-1].stylize(Style(meta={"key": key}))
        airy = Text(" ").join(parts)
        return airy if airy.cell_len <= self.size.width else Text().join(parts)

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            self.app.simulate_key(key)
