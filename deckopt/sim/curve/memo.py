"""Keeps the most recently used results, up to a size in bytes."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, Protocol, TypeVar


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


Value = TypeVar("Value", bound=Sized)


class Memo:
    def __init__(self, capacity: int) -> None:
        self._room = capacity
        self._values: OrderedDict[Hashable, Any] = OrderedDict()
        self._makers: dict[Hashable, threading.Lock] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            if key in self._values:
                self._values.move_to_end(key)
            return self._values.get(key)

    def put(self, key: Hashable, value: Sized) -> None:
        with self._lock:
            if self._values.setdefault(key, value) is value:
                self._room -= value.nbytes
            while self._room < 0 and len(self._values) > 1:
                self._room += self._values.popitem(last=False)[1].nbytes

    def make(self, key: Hashable, build: Callable[[], Value]) -> Value:
        """Build a value unless it is kept. Threads that want the same one wait for the first."""
        with self._makers.setdefault(key, threading.Lock()):
            value: Value | None = self.get(key)
            if value is None:
                self.put(key, value := build())
        self._makers.pop(key, None)
        return value
