"""The replay of one sampled game."""

import numpy as np

from deckopt.objectives.game.agreement import checked_step
from deckopt.objectives.game.log import draw_line
from deckopt.objectives.game.program import Program
from deckopt.objectives.objective import Deck
from deckopt.sim.game.encoding import DRAW, INTO, LIBRARY
from deckopt.sim.game.positions import Trajectory, opening


def narrate(program: Program, deck: Deck, trajectory: Trajectory) -> list[str]:
    """The rules themselves take each step again, in Python, and log what they do."""
    before = opening(program.shape, deck[program.columns]).view(np.int16).tolist()
    zones, lines = {first: name for name, first in program.layout.zones.items()}, []
    for position, move in zip(trajectory.positions, trajectory.moves, strict=True):
        after = position.view(np.int16).tolist()
        if before[DRAW] and not program.is_paused(before):  # Or else the rules log it.
            drawn = {card: before[at] - after[at] for at, card in enumerate(program.cards, LIBRARY)}
            game = program.view(after)
            held = "; ".join([f"hand: {game.hand}", *program.counters(game)])
            lines.append(f"{draw_line(drawn, 'library', zones[before[INTO]])} ({held})")
        before, score, _, log = checked_step(program, position, int(move))
        lines += log.lines
    if program.wins_or_loses:
        return [*lines, "Win" if score else "Lose"]
    return [*lines, f"{program.score_name}: {score:g}"]
