"""How many lands a list wants, with its spells in proportion: the job behind `deckopt lands`."""

from collections.abc import Mapping
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.scales import Count, Scales, Weighing, best_of, check_counts, ranked
from deckopt.results import Listener
from deckopt.runner.meter import Meter
from deckopt.runner.runner import run_job
from deckopt.runner.workers import Workers

_RAMP_COUNTS = range(0, 17, 4)


class Ramp(NamedTuple):
    ramp: int
    best: int  # Lands.
    score: float
    counts: list[Count]  # Their gaps are to the best of all numbers of ramp spells.


class LandCounts(NamedTuple):
    title: str
    conditions: str
    seed: int
    games: int  # For each count.
    size: int
    listed: int
    best: int
    counts: list[Count]
    listed_ramp: int
    ramp: list[Ramp]  # For a commander's deck that has any.
    left_out: dict[str, str]

    @property
    def as_good(self) -> list[int]:
        return [count.lands for count in self.counts if count.as_good]


def count_lands(
    real: RealDeck,
    settings: Mapping[str, Any],
    counts: range | None = None,
    *,
    games: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    on_progress: Listener | None = None,
) -> LandCounts:
    """`settings` changes keys of the study that has the list as its only deck."""
    real.refuse_pool()
    scales = Scales(real, settings, games=games, seed=seed)
    check_counts(counts, scales.size)
    scales.objective.refuse_prices()
    title = settings.get("title", f"Lands for {real.list.title}")
    with closing(Workers(workers)) as pool:
        start = partial(_Counting, scales, counts)
        games, rows, ramp = run_job(start, pool, title=title, listener=on_progress)
    objective = scales.objective
    return LandCounts(
        title=title,
        conditions=objective.conditions,
        seed=seed,
        games=games,
        size=scales.size,
        listed=real.land_count,
        best=best_of(rows).lands,
        counts=rows,
        listed_ramp=int(scales.ramp.sum()),
        ramp=ramp,
        left_out=objective.partly_modelled(scales.deck),
    )


class _Counting(Weighing):
    def __init__(self, scales: Scales, counts: range | None, meter: Meter) -> None:
        super().__init__(scales, meter)
        self._counts = counts

    def run(self) -> tuple[int, list[Count], list[Ramp]]:
        scales = self.scales
        varies_ramp = scales.objective.commanders and 0 < scales.ramp.sum() < scales.spells.sum()
        tried = len(self._counts) if self._counts else scales.size // 4
        games = self.games_for(tried * (3 if varies_ramp else 1))
        rows = self.count_lands(self._counts, games)
        return games, rows, self._by_ramp(best_of(rows).lands) if varies_ramp else []

    def _by_ramp(self, best: int) -> list[Ramp]:
        size, spread = self.scales.size, range(best - 6, best + 7, 2)
        lands = [n for n in spread if 0 < n < size - _RAMP_COUNTS[-1]]
        lands = [n for n in lands if n in self._counts] if self._counts else lands
        cells = [(count, ramp) for ramp in _RAMP_COUNTS for count in lands]
        if not cells:
            return []
        mixes = [self.scales.with_ramp(*cell) for cell in cells]
        rows = ranked(
            [count for count, _ in cells], self.weigh(mixes, self.games_for(3 * len(mixes)))
        )
        by_ramp = [rows[at : at + len(lands)] for at in range(0, len(rows), len(lands))]
        return [
            Ramp(ramp, best_of(counts).lands, best_of(counts).score, counts)
            for ramp, counts in zip(_RAMP_COUNTS, by_ramp, strict=True)
        ]
