"""What best play gains, and where it departs from the rule of thumb."""

from collections import defaultdict

import numpy as np

from deckopt.document import Cell, Column, Table
from deckopt.objectives.game.engine import Engine, Solved
from deckopt.objectives.objective import Deck
from deckopt.sim.game.played_chain import count_visits

_ROWS = 8  # Of the table of departures from the rule of thumb.
_POSITIONS = 5000  # The commonest. Each is put into words by Python.


def best_play_tables(engine: Engine, deck: Deck, usual_score: float) -> list[Table]:
    solved = engine.solved(deck)
    form = ".4%" if engine.program.wins_or_loses else ".4f"
    gained = abs(solved.score - usual_score)
    fine = form if gained >= 1e-4 or not gained else ".1e"
    gain = Table(
        "What best play gains",
        [Column("Rule of thumb", form), Column("Best play", form), Column("Gain", fine)],
        [[usual_score, solved.score, gained]],
        "Exact, for the best deck.",
    )
    if not (rows := _departures(engine, solved)):
        return [gain]
    titles = [Column("Choice"), Column("Usual"), Column("Best"), Column("Per 100 games", ".3g")]
    departures = Table(
        "Where best play most often departs from the rule of thumb",
        [*titles, Column("Mean gain", fine), Column("Commonest position")],
        rows,
        "The gain is over making the usual choice there, with best play afterwards. "
        f"Only the {_POSITIONS:,} commonest positions are counted.",
    )
    return [gain, departures]


def _departures(engine: Engine, solved: Solved) -> list[list[Cell]]:
    chain, visits = solved.chain, count_visits(solved.chain).by_node
    nodes = np.flatnonzero(solved.gains > 0)
    nodes_by_choice: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for node in nodes[np.argsort(-visits[nodes], kind="stable")][:_POSITIONS]:
        move = int(chain.weights[chain.first[node]])
        log = engine.program.step(chain.positions[node], move).log
        nodes_by_choice[tuple(map(str, log.departures[0]))].append(node)
    commonest = sorted(nodes_by_choice.items(), key=lambda pair: -visits[pair[1]].sum())[:_ROWS]
    return [
        [
            *words,
            100 * float(visits[group].sum()),
            float(np.average(solved.gains[group], weights=visits[group] + 1e-300)),
            engine.program.describe(chain.positions[group[0]]),
        ]
        for words, group in commonest
    ]
