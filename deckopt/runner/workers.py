"""Runs tasks on several cores and hands back their results in order."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import islice
from typing import Any, NamedTuple

from deckopt.errors import InputError

POLL_SECONDS = 0.1


class Task(NamedTuple):
    """A call of `function(subject, *arguments)`. A cluster keeps the subject between tasks."""

    function: Callable[..., Any]
    subject: Any
    arguments: tuple[Any, ...]
    games: int = 0
    decks: int = 0  # Scored exactly.


class Workers:
    """Threads: the kernels free the interpreter's lock."""

    _queued_each = 3

    def __init__(self, count: int | None = None) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self.count = count or cores or 1
        self._threads = self._new_threads()
        self.local: Workers = self  # Those on this machine.

    def run(
        self, tasks: Iterable[Task], waiting: Callable[[], None]
    ) -> Generator[tuple[Task, Any]]:
        """Results come in the order of the tasks, so sums never depend on the workers."""
        tasks = iter(tasks)
        queue: deque[tuple[Task, Any]] = deque()
        try:
            while True:
                room = self.count * self._queued_each - len(queue)
                queue.extend((task, self._submit(task)) for task in islice(tasks, max(room, 0)))
                if not queue:
                    return
                task, future = queue[0]
                while not self._finished(future):
                    waiting()
                yield task, self._result(future)
                queue.popleft()
        finally:
            self._abandon([future for _, future in queue])

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _submit(self, task: Task) -> Any:
        return self._threads.submit(task.function, task.subject, *task.arguments)

    def _finished(self, future: Any) -> bool:
        return bool(future.done() or wait([future], POLL_SECONDS).done)

    def _result(self, future: Any) -> Any:
        return future.result()

    def _abandon(self, futures: list[Any]) -> None:
        running = [future for future in futures if not (future.cancel() or future.done())]
        if running:
            self.close()  # A running task cannot be stopped, but it need not hold up the next.
            self._threads = self._new_threads()

    def _new_threads(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(self.count, thread_name_prefix="deckopt")


def start_workers(count: int | None, scheduler: str | None) -> Workers:
    if count is not None and count < 1:
        raise InputError(f"workers is {count}. Give a whole number from 1 up.")
    if scheduler is None:
        return Workers(count)
    from deckopt.runner.cluster import Cluster

    return Cluster(scheduler, Workers(count))
