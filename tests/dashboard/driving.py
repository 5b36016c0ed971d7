"""The app under Textual's pilot, with an objective that needs no compiling."""

import asyncio
import time
from contextlib import asynccontextmanager
from pathlib import Path

from textual.events import Paste

from deckopt.cli.main import COMMANDS
from deckopt.dashboard.app import Dashboard
from tests.toys import TwoBowls

STUDY = """
title = "My [red]toy[/]"
deck = { size = 9, cards = { "[bold]x[/]" = [0, 9], b = [0, 9], c = [0, 9] } }
objective = { name = "toy" }
"""


class Toy(TwoBowls):
    pause: float = 0.0  # For each task.
    breaks: bool = False

    def sample(self, decks, seed, games):
        time.sleep(self.pause)
        return super().sample(decks, seed, games)

    def exact(self, decks):
        while Path("hold").exists():
            time.sleep(0.02)
        if self.breaks:
            raise RuntimeError("[/oops]")
        return super().exact(decks)

    def replay(self, deck, seed, game):
        print("An objective may print.", flush=True)
        return [f"Game {game} with {deck.tolist()}"]


def install_toy(folder):
    """As a package would, so that other processes find it too."""
    (info := folder / "toy-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: toy\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[deckopt.objectives]\ntoy = {__name__}:Toy\n")


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def segments(self):
        return [each for strip in self.app.screen._compositor.render_strips() for each in strip]

    @property
    def cursors(self):
        """The text that is in reverse."""
        texts = (each.text for each in self.segments if each.style and each.style.reverse)
        return "".join(texts).strip()

    async def sees(self, *texts, without=()):
        deadline = time.monotonic() + 120
        while True:
            screen = "\n".join(self.lines)
            if all(text in screen for text in texts) and not any(t in screen for t in without):
                return screen
            assert time.monotonic() < deadline, f"It never showed {texts}:\n{screen}"
            assert self.app.is_running
            await asyncio.sleep(0.04)

    async def press(self, *keys):
        await self.pilot.press(*keys)

    def paste(self, text):
        self.app.post_message(Paste(text))

    async def click(self, text):
        await self.sees(text)
        y, line = next((y, line) for y, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=(line.index(text), y))

    async def pick(self, name):
        """From the first screen, up to its jobs."""
        await self.press("/", "ctrl+u")
        self.paste(name)
        await self.sees(f" {name}  ")
        await self.press("enter")
        await self.sees("Start")

    async def fill(self, key, text):
        form = self.app.home.query_one("Form")
        form.editor.focus()
        deadline = time.monotonic() + 120
        while form.field.key != key:
            assert time.monotonic() < deadline, f"The form has no field {key}."
            form.go_to(key)
            await asyncio.sleep(0.04)  # A study's own keys come from another process.
        form.editor.value = text
        await self.pilot.pause()

    async def command(self):
        await self.press("c")
        await self.sees("Copy")
        command = self.app.screen.command
        await self.press("escape")
        return command


@asynccontextmanager
async def using(processes, size=(80, 24)):
    async with Dashboard(COMMANDS, processes).run_test(size=size, notifications=True) as pilot:
        user = User(pilot)
        await user.sees("Paste a decklist")
        yield user
