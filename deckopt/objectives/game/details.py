"""What is reported beside a deck's score: what the rules record, and how games end."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from deckopt.objectives.game.engine import CHUNK, Engine
from deckopt.objectives.objective import Deck, Details, Scores
from deckopt.sim.game.chain import Chain
from deckopt.sim.game.encoding import ENDED
from deckopt.sim.game.played_chain import count_visits

_MOST_SCORES = 1000
_NEGLIGIBLE = 1e-12

_Distributions = dict[str, dict[int, float]]
_Endings = tuple[Scores, NDArray[np.int64], Scores]  # The scores, cards drawn and chances of games.


def outcomes(engine: Engine, deck: Deck, seed: int, games: range | None) -> Details:
    """Exact if there are no games."""
    names = engine.program.metrics
    if games is None:
        chain = engine.solved(deck).chain
        metrics = {name: engine.exact_metric(chain, name) for name in names}
        return Details(metrics, _distributions(engine, _exact(engine, chain)))
    metrics = {name: engine.sampled_metric(deck, seed, games, name) for name in names}
    return Details(metrics, _distributions(engine, _sampled(engine, deck, seed, games)))


def _distributions(engine: Engine, chunks: Iterable[_Endings]) -> _Distributions:
    """The cards drawn in wins and losses, or else the scores."""
    if not engine.program.wins_or_loses:
        return _scores(chunks)
    if not engine.program.counts_cards:
        return {}
    won: Counter[int] = Counter()
    lost: Counter[int] = Counter()
    for scores, drawn, chances in chunks:
        won.update(_totals(drawn[scores != 0], chances[scores != 0]))
        lost.update(_totals(drawn[scores == 0], chances[scores == 0]))
    named = {"cards_drawn_won": _shares(won), "cards_drawn_lost": _shares(lost)}
    return {name: shares for name, shares in named.items() if shares}


def _scores(chunks: Iterable[_Endings]) -> _Distributions:
    """Only a few whole numbers make a distribution."""
    totals: Counter[int] = Counter()
    for scores, _, chances in chunks:
        if (scores != scores.round()).any():
            return {}
        totals.update(_totals(scores, chances))
        if len(_shares(totals)) > _MOST_SCORES:
            return {}
    return {"score": _shares(totals)}


def _exact(engine: Engine, chain: Chain) -> Iterable[_Endings]:
    visits, endings = count_visits(chain)
    if engine.program.wins_or_loses:
        drawn, won = np.divmod(np.arange(endings.size), 2)
        yield won.astype(np.float64), drawn, endings.ravel()
        return
    ends = chain.draws == ENDED
    yield chain.scores[ends], np.zeros(0, np.int64), visits[ends]


def _sampled(engine: Engine, deck: Deck, seed: int, games: range) -> Iterable[_Endings]:
    for start in range(0, len(games), CHUNK):
        scores, drawn = engine.sample(deck, seed, games[start : start + CHUNK])
        yield scores, drawn, np.ones(len(scores))


def _totals(values: NDArray[np.number], chances: NDArray[np.float64]) -> dict[int, float]:
    distinct, which = np.unique(values, return_inverse=True)
    return dict(zip(map(int, distinct), np.bincount(which, chances).tolist(), strict=True))


def _shares(totals: Counter[int]) -> dict[int, float]:
    whole = totals.total()
    return {key: totals[key] / whole for key in sorted(totals) if totals[key] > _NEGLIGIBLE * whole}
