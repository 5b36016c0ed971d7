"""Calls library functions in other processes.

Compiling, and objectives written in Python, hold the interpreter's lock, so on a thread they
would freeze the keys. A process can also be killed, and can crash without taking the app along.
"""

import asyncio
import logging
import os
import pickle
import pkgutil
import queue
import subprocess
import sys
import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any

from deckopt.errors import InputError

_STOP = "stop"
_MOST_CALLS = 32  # At once.


class Call:
    """A function, named as "module:name" so that only the other process has to import it."""

    def __init__(self, function: str, *arguments: Any, **keywords: Any) -> None:
        """With `on_progress=True`, the function gets a listener, and can be stopped."""
        self.request = function, arguments, keywords
        self.progress: Any = None  # The latest.
        self.warnings: list[str] = []
        self.is_stopping = False
        self._process: subprocess.Popen[bytes] | None = None
        self._sending = threading.RLock()

    def stop(self) -> None:
        """As Ctrl-C does, at the function's next report of progress."""
        with self._sending:
            if not self.is_stopping:  # A second would interrupt what is being salvaged.
                self.is_stopping = True
                self._send(_STOP)

    def kill(self) -> None:
        if self._process:
            self._process.kill()

    def make_in(self, process: "subprocess.Popen[bytes]") -> Any:
        assert process.stdout
        try:
            with self._sending:
                self._process = process
                self._send(self.request)
                if self.is_stopping:
                    self._send(_STOP)
            while True:
                match pickle.load(process.stdout):
                    case "progress", progress:
                        self.progress = progress
                    case "warning", text:
                        self.warnings.append(text)
                    case "error", error:
                        raise error
                    case "value", value:
                        return value
        except (EOFError, pickle.UnpicklingError):
            code = process.wait()
            ending = "was stopped at once" if self.is_stopping else f"crashed (exit code {code})"
            raise InputError(f"The job {ending}. If a run had begun, it can be resumed.") from None
        finally:
            with self._sending:  # Else a late stop could reach the process's next call.
                self._process = None

    def _send(self, message: Any) -> None:
        # If the process is gone, reading from it will say so.
        with suppress(OSError):
            if (process := self._process) and process.stdin:
                _write(process.stdin, message)


class Processes:
    """As many as there are calls at once. Each stays, with the kernels that it has loaded."""

    def __init__(self) -> None:
        self._all: list[subprocess.Popen[bytes]] = []
        self._idle: list[subprocess.Popen[bytes]] = []
        self._threads = ThreadPoolExecutor(_MOST_CALLS)
        self._queues: dict[str, ThreadPoolExecutor] = defaultdict(lambda: ThreadPoolExecutor(1))
        self._lock, self._is_closed = threading.RLock(), False

    def warm_up(self) -> None:
        with self._lock:
            self._idle = [each for each in self._idle if each.poll() is None]
            if not (self._idle or self._is_closed):
                self._idle.append(self._start())

    async def make(self, call: Call) -> Any:
        """The function's value. Whatever goes wrong is raised as an `InputError`."""
        return await asyncio.wrap_future(self._threads.submit(self._make, call))

    async def make_in_turn(self, call: Call) -> Any:
        """For what follows the keys. A call that is no longer awaited is dropped or stopped.

        It waits only for calls of the same function: a replay that compiles holds up no form.
        """
        try:
            return await asyncio.wrap_future(self._queues[call.request[0]].submit(self._make, call))
        except asyncio.CancelledError:
            call.stop()
            raise

    def close(self) -> None:
        """A run that is under way has its journal, as after any kill."""
        with self._lock:
            self._is_closed = True
        for process in self._all:
            process.kill()
        for threads in (self._threads, *self._queues.values()):
            threads.shutdown(cancel_futures=True)
        for process in self._all:
            process.communicate()

    def _make(self, call: Call) -> Any:
        with self._lock:
            try:
                self.warm_up()
            except OSError as error:
                raise InputError(f"Cannot start a process: {error.strerror}.") from None
            process = self._idle.pop()
        try:
            return call.make_in(process)
        except InputError:
            raise
        except Exception as error:
            process.kill()  # Half of a message may be left in its pipe.
            process.wait()
            raise InputError(f"{type(error).__name__}: {error}") from None
        finally:
            with self._lock:
                self._idle.append(process)

    def _start(self) -> "subprocess.Popen[bytes]":
        # It imports what we would. Without -P, a `random.py` in the user's folder would run.
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        self._all.append(process)
        return process


def _write(pipe: IO[bytes], message: Any) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


class _Server(logging.Handler):
    """The other end."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._inbox, self._outbox = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        for descriptor in (0, 1):  # A user's rules may print.
            os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
        self._requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._must_stop = False
        self._sending = threading.Lock()

    def serve(self) -> None:
        logging.getLogger("deckopt").addHandler(self)
        pkgutil.resolve_name("deckopt.api.inspecting")  # While the user is still choosing.
        threading.Thread(target=self._listen, daemon=True).start()
        while True:
            function, arguments, keywords = self._requests.get()
            if keywords.get("on_progress"):
                keywords["on_progress"] = self._report
            try:
                self._send("value", pkgutil.resolve_name(function)(*arguments, **keywords))
            except InputError as error:
                self._send("error", error)
            except BaseException as error:  # A user's code may even call `sys.exit`.
                self._send("error", InputError(f"{type(error).__name__}: {error}"))

    def emit(self, record: logging.LogRecord) -> None:
        self._send("warning", record.getMessage())

    def _listen(self) -> None:
        try:
            while True:
                message = pickle.load(self._inbox)
                self._must_stop = message == _STOP
                if not self._must_stop:
                    self._requests.put(message)
        finally:
            os._exit(0)  # The app is gone.

    def _report(self, progress: Any) -> None:
        if self._must_stop:
            self._must_stop = False  # What can be salvaged must not be interrupted too.
            raise KeyboardInterrupt
        self._send("progress", progress)

    def _send(self, kind: str, content: Any) -> None:
        with self._sending:
            _write(self._outbox, (kind, content))


if __name__ == "__main__":
    _Server().serve()
