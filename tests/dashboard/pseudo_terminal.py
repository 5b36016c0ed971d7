"""A program in a real pseudo-terminal, and what its screen shows."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

import pexpect
import pyte
import pytest

DOWN, ENTER, ESCAPE, CONTROL_C, CLEAR_LINE = "\x1b[B", "\r", "\x1b", "\x03", "\x15"
_TERMINAL_SETTINGS = {"COLUMNS", "LINES", "NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE"}


class Terminal:
    def __init__(self, *arguments, folder=None, **variables):
        if os.name != "posix":
            pytest.skip("needs a pseudo-terminal")
        environment = {k: v for k, v in os.environ.items() if k not in _TERMINAL_SETTINGS}
        environment |= {"TERM": "xterm-256color", "PYTHONIOENCODING": "utf-8"}
        environment |= {"PYTHONPATH": str(Path(__file__).parents[2]), **variables}
        self.child = pexpect.spawn(
            sys.executable, list(arguments), cwd=folder, env=environment, dimensions=(24, 80)
        )
        self.screen = pyte.HistoryScreen(80, 24, history=1000)
        self.screen.write_process_input = self.child.send  # It answers "where is the cursor?".
        self.stream = pyte.ByteStream(self.screen)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    @property
    def everything(self):
        """With the lines that have scrolled away."""
        gone = ("".join(cell.data for cell in row.values()) for row in self.screen.history.top)
        return "\n".join([*gone, self.text])

    @property
    def colours(self):
        return {cell.fg for row in self.screen.buffer.values() for cell in row.values()}

    @property
    def reversed_text(self):
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        return " ".join("".join(c.data for row in rows for c in row.values() if c.reverse).split())

    def wait_for(self, *texts, without=()):
        """The screen, once it shows all the texts."""
        deadline = time.monotonic() + 60
        while True:
            ended, screen = self._read(), self.text
            if all(text in screen for text in texts) and not any(t in screen for t in without):
                return screen
            assert not ended, f"It ended without {texts}:\n{screen}"
            assert time.monotonic() < deadline, f"It never showed {texts}:\n{screen}"

    def send(self, *keys):
        self.child.send("".join(keys))

    def resize(self, columns, lines):
        self.screen.resize(lines, columns)
        self.child.setwinsize(lines, columns)

    def exit_code(self):
        deadline = time.monotonic() + 60
        while not self._read():
            assert time.monotonic() < deadline, f"It never ended:\n{self.text}"
        return self.child.wait()

    def _read(self):
        """Take in output up to a pause, so that no frame is half drawn. True if it has ended."""
        try:
            with suppress(pexpect.TIMEOUT):
                for _ in range(100):
                    self.stream.feed(self.child.read_nonblocking(65536, timeout=0.04))
        except pexpect.EOF:
            return True
        return False
