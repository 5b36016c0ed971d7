"""Checks that the compiled rules do what Python does, one step at a time."""

import ctypes
import math
import random
from typing import NamedTuple

import numpy as np

from deckopt.errors import InputError
from deckopt.objectives.game.program import Program, Stepped
from deckopt.objectives.objective import Deck
from deckopt.sim.game import Positions
from deckopt.sim.game.encoding import (
    DECIDING,
    DRAW,
    ENDED,
    INTO,
    LAPS,
    LIBRARY,
    MOVE,
    NEXT_MOVE,
    NOTES,
    WATCHED,
)
from deckopt.sim.game.positions import opening
from deckopt.sim.jit.native import native

_STEP = ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.c_void_p] * 3)
_LAPS_A_STEP = 100  # Of the rules' own loops, which Python takes about as long for.
_MOST_MOVES = 100


class DifferenceError(InputError):
    """The rules do one thing in Python and another when compiled."""


class Compiled(NamedTuple):
    fault: int
    cells: list[int]
    score: float
    notes: list[int]


def compiled_step(program: Program, position: Positions, move: int, metric: int = 0) -> Compiled:
    """With a metric, the score is what the step records for it, or else NaN."""
    cells, notes = position.view(np.int16).copy(), np.zeros(NOTES, np.int64)
    notes[MOVE], notes[WATCHED] = move, metric
    rules, score = native(program.code), np.full(1, math.nan if metric else 0.0)
    fault = _STEP(rules.address)(cells.ctypes.data, notes.ctypes.data, score.ctypes.data)
    return Compiled(fault, cells.tolist(), float(score[0]), notes.tolist())


def checked_step(program: Program, position: Positions, move: int) -> Stepped:
    """Python's step, in a position where the compiled rules have no fault."""
    try:
        python = program.step(position, move)
    except InputError as error:
        raise InputError(f"{error}\nThe position was: {program.describe(position)}.") from None
    compiled = compiled_step(program, position, move)
    if (
        python.cells != compiled.cells
        or python.notes[NEXT_MOVE] != compiled.notes[NEXT_MOVE]
        or not math.isclose(python.score, compiled.score, rel_tol=1e-12)
    ):
        outcomes = _outcome(program, python), _outcome(program, compiled)
        raise _difference(program, position, move, *outcomes)
    for name, metric in program.metrics.items():
        expected = python.log.recorded.get(name, math.nan)
        found = compiled_step(program, position, move, metric).score
        neither_recorded = math.isnan(expected) and math.isnan(found)
        if not (neither_recorded or math.isclose(expected, found, rel_tol=1e-12)):
            raise _difference(program, position, move, f"{name} {expected!r}", f"{name} {found!r}")
    return python


def _difference(
    program: Program, position: Positions, move: int, python: str, compiled: str
) -> DifferenceError:
    error_at = program.at_ending(position, move, "Python and the compiled rules differ")
    return DifferenceError(
        f"{error_at}\nThe position was: {program.describe(position)}.\n"
        f"Python: {python}.\nCompiled: {compiled}.\n"
        "Rules may depend only on the game and on values that never change. If these do, "
        "the fault is deckopt's: report it, and write that step more plainly."
    )


def _outcome(program: Program, step: Stepped | Compiled) -> str:
    draw, position = step.cells[DRAW], np.array(step.cells, np.int16).view(np.uint64)
    action = f"score {step.score!r}" if draw == ENDED else f"draw {draw}"
    return f"{action}; {program.describe(position)}"


def check_games(program: Program, deck: Deck, seed: int, steps: int) -> None:
    """Play about that many steps both compiled and in Python. Best play chooses at random.

    They have random numbers of their own, so no figure depends on them.
    """
    chance = random.Random(seed)
    start = cells = opening(program.shape, deck[program.columns]).view(np.int16).tolist()
    while steps > 0:
        position = _dealt(cells, program.shape.kinds, chance)
        move, compiled = chance.choice(_moves(program, position))
        steps -= 1 + compiled.notes[LAPS] // _LAPS_A_STEP
        if not compiled.fault:  # The engine reports a fault, if one of its own games meets it.
            checked_step(program, position, move)
        cells = start if compiled.fault or compiled.cells[DRAW] == ENDED else compiled.cells


def _moves(program: Program, position: Positions) -> list[tuple[int, Compiled]]:
    moves = [(0, compiled_step(program, position, 0))]
    while len(moves) < _MOST_MOVES and (move := moves[-1][1].notes[NEXT_MOVE]):
        moves.append((move, compiled_step(program, position, move)))
    return moves


def _dealt(before: list[int], kinds: int, chance: random.Random) -> Positions:
    cells, library = list(before), before[LIBRARY : LIBRARY + kinds]
    for kind in chance.sample(range(kinds), cells[DRAW], counts=library) if cells[DRAW] else ():
        cells[LIBRARY + kind] -= 1
        cells[cells[INTO] + kind] += 1
    cells[DRAW], cells[INTO] = DECIDING, 0
    return np.array(cells, np.int16).view(np.uint64)
