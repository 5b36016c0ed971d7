"""Sums a job's figures by batch of games, so that their errors can be paired."""

from collections.abc import Callable, Iterator

import numpy as np

from deckopt.objectives.objective import BATCHES, Scores
from deckopt.runner.runner import Answer, Job
from deckopt.runner.workers import Task

TASK_SECONDS = 0.03


class Batches(Job[Answer]):
    def by_batch(
        self, games: int, speed: float, task: Callable[[int, range], Task], rows: int
    ) -> Scores:
        """A row for each figure that the tasks return, and a column for each batch."""
        size, sums = max(1, int(speed * TASK_SECONDS)), np.zeros((rows, BATCHES))
        batch_of = {}

        def tasks() -> Iterator[Task]:
            first = 0
            for batch in range(BATCHES):
                end = first + games // BATCHES + (batch < games % BATCHES)
                for start in range(first, end, size):
                    made = task(batch, range(start, min(start + size, end)))
                    batch_of[id(made)] = batch
                    yield made
                first = end

        def absorb(done: Task, figures: Scores) -> None:
            sums[:, batch_of.pop(id(done))] += figures

        self.meter.fold(b"batches", tasks(), np.empty(0), absorb)
        return sums
