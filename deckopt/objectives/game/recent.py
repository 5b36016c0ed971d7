"""A cache that is limited by bytes, and that threads can share."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Recent(Generic[Value]):
    def __init__(self, most_bytes: int, size: Callable[[Value], int]) -> None:
        self._entries: OrderedDict[Hashable, Value] = OrderedDict()
        self._room, self._size, self._lock = most_bytes, size, threading.Lock()
        self._makers = [threading.Lock() for _ in range(61)]

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        with self._makers[hash(key) % len(self._makers)]:  # Threads wait, and do not make it twice.
            with self._lock:
                if key in self._entries:
                    self._entries.move_to_end(key)
                    return self._entries[key]
            value = make()
            with self._lock:
                self._entries[key] = value
                self._room -= self._size(value)
                while self._room < 0 and len(self._entries) > 2:
                    self._room += self._size(self._entries.popitem(last=False)[1])
            return value
