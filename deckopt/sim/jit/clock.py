"""A clock that stands still while numba compiles or loads a kernel."""

import functools
import threading
import time
from typing import Any


class _Listener:
    """Listens to numba's compiler lock, which nests and which several threads may wait for."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._depth = 0
        self._since = self._total = 0.0

    def on_start(self, event: Any) -> None:
        with self._lock:
            if not self._depth:
                self._since = time.perf_counter()
            self._depth += 1

    def on_end(self, event: Any) -> None:
        with self._lock:
            if self._depth == 1:
                self._total += time.perf_counter() - self._since
            self._depth = max(self._depth - 1, 0)

    @property
    def busy(self) -> bool:
        return self._depth > 0

    def other_time(self) -> float:
        with self._lock:
            return (self._since if self._depth else time.perf_counter()) - self._total


@functools.cache
def _listener() -> _Listener:
    from numba.core import event  # Late, since numba is slow to load.

    listener: _Listener = type("Listener", (_Listener, event.Listener), {})()
    event.register("numba:compiler_lock", listener)
    return listener


class Clock:
    def __init__(self, seconds: float = 0.0) -> None:
        self._zero = _listener().other_time() - seconds

    @property
    def seconds(self) -> float:
        return _listener().other_time() - self._zero

    @property
    def compiling(self) -> bool:
        return _listener().busy
