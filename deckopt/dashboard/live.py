"""Listeners that show progress. Each keeps its own time, so a silent job still shows life."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from rich.console import Console
from rich.live import Live
from rich.text import Text

from deckopt.dashboard.frame import STARTING, Frame, pause_after, status_line
from deckopt.results import Listener, Progress

_SHORTEST_PAUSE = 0.125  # Seconds between frames.
_DRAWING_SHARE = 0.01  # Of one core.


class _Latest:
    """A listener that costs the job nothing: it keeps the newest event for another thread."""

    def __init__(self) -> None:
        self.progress = STARTING
        self.start = time.monotonic()

    def __call__(self, progress: Progress) -> None:
        self.progress = progress

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.start


@contextmanager
def _ticking(tick: Callable[[], float], pause: float) -> Iterator[None]:
    """Call `tick` in the background, after `pause` and then after each pause that it returns."""
    ended = threading.Event()

    def loop(pause: float) -> None:
        with suppress(OSError):  # The terminal is gone, but the job may go on.
            while not ended.wait(pause):
                pause = tick()

    thread = threading.Thread(target=loop, args=[pause], daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


@contextmanager
def plain_lines(say: Callable[[str], None]) -> Iterator[Listener]:
    """For logs: a line after a second, then ever fewer, down to one a minute."""
    latest = _Latest()

    def tick() -> float:
        say(status_line(latest.progress, latest.seconds))
        return min(max(latest.seconds / 2, 2), 60)

    with _ticking(tick, 1):
        yield latest


@contextmanager
def live_dashboard(console: Console) -> Iterator[Listener]:
    latest, size = _Latest(), console.size
    live = Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False)

    def tick() -> float:
        nonlocal size
        started = time.thread_time()
        if size != (size := console.size):
            console.clear()  # The terminal has rewrapped the last frame, so it cannot be erased.
        # The cursor rests on an empty line, where an echoed ^C cannot wrap and shift the frame.
        # One more line stays free, or the screen would scroll.
        frame = Frame(size.width, size.height - 2, console.encoding)
        lines = [*frame.draw(latest.progress, latest.seconds), Text(" ")]
        newline = Text("\n", no_wrap=True, overflow="crop")
        live.update(newline.join(lines), refresh=True)
        return pause_after(time.thread_time() - started, _DRAWING_SHARE, _SHORTEST_PAUSE)

    with live, _ticking(tick, _SHORTEST_PAUSE):
        console.show_cursor()  # A run that is killed could not bring it back.
        yield latest
