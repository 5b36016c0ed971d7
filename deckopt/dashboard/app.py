"""The app that a bare `deckopt` opens. It starts jobs, and says which screen shows them."""

import asyncio
import gc
import importlib
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import ClassVar

import click
from textual import events, work
from textual.app import App
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen, Screen
from textual.theme import BUILTIN_THEMES
from textual.widgets import Input

from deckopt.dashboard.dialogs import Confirm, Consent, Help
from deckopt.dashboard.home import Home
from deckopt.dashboard.jobs import Activity, Job, Subject
from deckopt.dashboard.processes import Processes
from deckopt.errors import InputError, UntrustedCodeError
from deckopt.report.formatting import printable

_ERROR_SECONDS = 15
# The terminal's own colours, be it dark or light. Textual's dark theme would put the terminal's
# text, which may be black, on black: in a notice, and on a button that is being pressed.
_DARK = BUILTIN_THEMES["ansi-dark"]
_THEME = replace(
    _DARK, name="terminal", variables=_DARK.variables | {"ansi-background": "ansi_default"}
)


class Dashboard(App[None]):
    TITLE = "deckopt"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark", "help", "Keys"),
        Binding("q", "leave", "Quit"),
        Binding("ctrl+c", "leave", show=False),
        Binding("ctrl+q", "leave", show=False, priority=True),
    ]

    def __init__(
        self, commands: Iterable[click.Command], processes: Processes | None = None
    ) -> None:
        super().__init__(ansi_color=True)
        self.register_theme(_THEME)
        self.theme = _THEME.name
        self.animation_level = "none"
        self.commands = {str(command.name): command for command in commands}
        self.processes, self._owns_processes = processes or Processes(), processes is None
        self.activities: list[Activity] = []
        self.home = Home()

    def get_default_screen(self) -> Screen[None]:
        return self.home

    def on_ready(self) -> None:
        """What only a job needs is loaded once the first screen is up."""
        with suppress(OSError):  # The first job will say so.
            self.processes.warm_up()
        self.run_worker(_load_the_rest, thread=True)

    def on_unmount(self) -> None:
        if self._owns_processes:
            self.processes.close()

    async def on_event(self, event: events.Event) -> None:
        """Keys that come in a burst, as over a slow line, must not overtake what was typed."""
        if isinstance(event, events.Key) and isinstance(self.focused, Input):
            taken_in = asyncio.Event()
            if not event.is_forwarded and self.focused.call_later(taken_in.set):
                await taken_in.wait()
        await super().on_event(event)

    def start(self, job: Job) -> None:
        """Raises `FieldError` if the settings cannot be read."""
        activity = Activity(job)
        failed = [each for each in self.activities if each.error and each.title == activity.title]
        self.activities = [*(each for each in self.activities if each not in failed), activity]
        self.open(activity)
        self.run_worker(self._see_through(activity, job))

    def resume(self, activity: Activity) -> None:
        activity.resume(job := self._on_its_run(activity, "resume"))
        self.switch_screen(self._screen_of(activity))
        self.run_worker(self._see_through(activity, job))

    def explain(self, activity: Activity, point: int) -> None:
        job = self._on_its_run(activity, "explain")
        job["point"] = str(point + 1) if point else ""
        self.start(job)

    def open(self, activity: Activity) -> None:
        self.push_screen(self._screen_of(activity))

    async def trusts(self, subject: Subject, refusal: UntrustedCodeError) -> bool:
        subject.is_trusted = await self.push_screen_wait(Consent(refusal.fact))
        return subject.is_trusted

    def action_help(self) -> None:
        self.push_screen(Help())

    @work
    async def action_leave(self) -> None:
        question = "A job is under way. If it is a run, it can be resumed later."
        is_busy = any(activity.is_running for activity in self.activities)
        if not is_busy or await self.push_screen_wait(Confirm("Quit?", question, "Yes, quit")):
            self.exit()

    def _on_its_run(self, activity: Activity, verb: str) -> Job:
        assert activity.layout
        assert activity.layout.run
        return Job(activity.subject.for_run(activity.layout.run), self.commands[verb])

    def _screen_of(self, activity: Activity) -> Screen[None]:
        from deckopt.dashboard.result import ResultScreen
        from deckopt.dashboard.watching import Watching

        return Watching(activity) if activity.is_running else ResultScreen(activity)

    async def _see_through(self, activity: Activity, job: Job) -> None:
        error = ""
        try:
            activity.layout = await self.processes.make(activity.call)
        except UntrustedCodeError as refusal:
            # Over any other screen, keys that were meant for that would answer the question.
            may_ask = _shows(self.screen, activity) and not job.subject.is_trusted
            if may_ask and await self.trusts(job.subject, refusal):
                activity.start(job)
                if job.verb == activity.verb:  # Now with --allow-code.
                    activity.command, activity.options = job.command, job.options()
                await self._see_through(activity, job)
                return
            error = f"{refusal.fact} It was not run."
        except InputError as failure:
            error = str(failure)
        await self._finish(activity, job, error)

    async def _finish(self, activity: Activity, job: Job, error: str) -> None:
        while isinstance(self.screen, ModalScreen) and any(
            _shows(screen, activity) for screen in self.screen_stack
        ):
            await asyncio.sleep(0.1)  # A dialog that is being read must not vanish.
        activity.is_running, was_watched = False, _shows(self.screen, activity)
        if activity.layout is None and was_watched:
            self.activities.remove(activity)
        elif activity.layout is None:
            activity.error = error
        if was_watched and activity.layout:
            await self.switch_screen(self._screen_of(activity))
        elif was_watched:
            await self.pop_screen()
        elif self.screen is self.home:
            self.home.reload()
        if error and self.screen is self.home and self.home.job is job:
            self.home.complain(error)
        elif error:
            failed = printable(f"{activity.title}: {error}")
            self.notify(failed, severity="error", timeout=_ERROR_SECONDS, markup=False)
        elif not was_watched:
            self.notify(printable(f"Done: {activity.title}. It is under Results."), markup=False)


def _shows(screen: Screen[object], activity: Activity) -> bool:
    return getattr(screen, "activity", None) is activity


def _load_the_rest() -> None:
    for name in ("watching", "result"):
        importlib.import_module(f"deckopt.dashboard.{name}")


def main(commands: Iterable[click.Command]) -> None:
    app = Dashboard(commands)
    gc.freeze()  # Else the collector goes through all that was imported, between two keys.
    app.run()
    sys.exit(app.return_code)
