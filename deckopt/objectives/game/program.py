"""One game with its cards and options fixed: compiled for speed, and in Python for its log."""

import inspect
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from deckopt import limits
from deckopt.errors import InputError, suggest
from deckopt.game import Game, Rules, tape
from deckopt.game.layout import Layout, MissingPartError, Reals
from deckopt.game.referee import Referee
from deckopt.game.zones import Hidden
from deckopt.objectives.game.log import GameLog
from deckopt.sim.game import Positions, encoding
from deckopt.sim.jit.compiler import REFUSALS, CompiledRules, CompileError, compile_rules
from deckopt.sim.jit.compiler.source import is_ours
from deckopt.user_code import at_line, explained


class Stepped(NamedTuple):
    cells: list[int]  # After the step.
    score: float
    notes: list[int]
    log: GameLog


class Program:
    """Pickles without the rules' function: the code is enough for sampling and solving."""

    def __init__(
        self,
        rules: Rules,
        cards: Sequence[str],
        options: Mapping[str, Any],
        best: bool,
        size: int = limits.DECK_SIZE,
    ) -> None:
        """`size` is that of the largest deck."""
        known = rules.cards or tuple(cards)
        for card in cards:
            if card not in known:
                raise InputError(f'This game has no card "{card}". {suggest(card, known)}')
        # The game's order, so that the order in a study changes no game.
        self.cards = tuple(card for card in dict.fromkeys(known) if card in cards)
        self.columns = [list(cards).index(card) for card in self.cards]
        self.rules: Rules | None = rules
        self.built_in = is_ours(rules.function)
        self.options, self.best = dict(options), best
        self.direction, self.version, self.score_name = rules.direction, rules.version, rules.score
        functions = [rules.function, *filter(None, [rules.opening])]
        if any("play" in inspect.signature(function).parameters for function in functions):
            self.options["play"] = "best" if best else "usual"
        self._starts = [(f.__code__.co_filename, f.__code__.co_firstlineno) for f in functions]
        self._start = self._starts[0]
        self.code, self._faults, calls = self._compile(rules, size)
        self.shape = self._shape(calls)
        self.wins_or_loses = Game.end not in calls
        self.chooses = Game._pick in calls
        self.pauses = self.layout.tape is not None
        # The kernels count the cards drawn, but only those that they take from the library.
        self.counts_cards = not (self.pauses or self.layout.rows)
        self.metrics = {name: number for name, number in self.layout.records.items() if name}

    def _compile(self, rules: Rules, size: int) -> CompiledRules:
        parts = {"tape"} if rules.turns or rules.hidden else set()
        parts |= {"records"} if rules.opening else set()  # A guess, to save starting again.
        while True:
            self.layout = layout = Layout(rules, len(self.cards), size, parts)
            longest = layout.shape(tape.room_for(layout.kinds))
            try:
                return compile_rules(lambda *memory: self._referee(memory).step, 4 * longest.words)
            except CompileError as error:
                if not isinstance(error.__cause__, MissingPartError):
                    raise at_line([self._start, *error.places], str(error)) from None
                parts.add(error.__cause__.args[0])

    def _shape(self, calls: Counter[Any]) -> encoding.Shape:
        """With as long a tape as one call of the rules can fill."""
        fixes, tosses = calls[Hidden._fix], calls[tape.Tape.toss]
        # Cards are fixed once, however many places might do it.
        draws = calls[tape.Tape.deal] - fixes + min(fixes, len(self.layout.owed) + calls[Game._owe])
        room = tape.room_for(self.layout.kinds, draws, tosses, calls[tape.Tape.choice])
        return self.layout.shape(room, tosses > 0)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "rules": None, "options": {}}

    def check_size(self, cards: int) -> None:
        if not self.shape.opening <= cards <= limits.DECK_SIZE:
            raise InputError(
                f"This game opens with {self.shape.opening} cards, so deck.size must be from "
                f"{self.shape.opening} to {limits.DECK_SIZE}, not {cards}."
            )

    def _referee(self, memory: Sequence[Any], log: GameLog | None = None) -> Referee:
        if self.rules is None:
            raise InputError("A game's log needs its rules. Bind the objective again.")
        return Referee(self.rules, self.cards, self.options, self.layout, memory, self.best, log)

    def view(self, cells: list[int]) -> Game:
        return self._referee([cells, None, None, Reals(cells)]).game

    def is_paused(self, cells: Sequence[int]) -> bool:
        """Whether the rules are in the middle of a call, to which the tape will lead them back."""
        return self.layout.tape is not None and cells[self.layout.tape] > 0

    def describe(self, position: Positions) -> str:
        cells = position.view(np.int16).tolist()
        if self.is_paused(cells):
            log = GameLog(self.cards)
            with suppress(Exception):
                self._step(position, 0, log)
            cells = log.resumed_at or self._unpaused(cells)
        game = self.view(cells)
        others = [name for name in self.layout.zones if name not in encoding.ZONES]
        held = {name: vars(game).get(name) for name in ("in_play", *others)}
        parts = [f"{name.replace('_', ' ')}: {zone}" for name, zone in held.items() if zone]
        parts = [f"hand: {game.hand}", *parts, f"library: {game.library}"]
        return "; ".join([*parts, *self.counters(game)])

    def _unpaused(self, cells: list[int]) -> list[int]:
        """As they were when the rules were called."""
        rewinding = self._referee([cells, [0] * encoding.NOTES, None, None]).tape
        if rewinding:
            rewinding.rewind()
        return cells

    def counters(self, game: Game) -> list[str]:
        names = (*self.layout.counters, *self.layout.fractions)
        return [f"{name} {value:g}" for name in names if (value := getattr(game, name))]

    def step(self, position: Positions, move: int) -> Stepped:
        """What the compiled rules do in one step, done by the rules themselves."""
        try:
            return self._step(position, move)
        except Exception as error:
            raise explained(error, self._last_line(position, move)) from None

    def _step(self, position: Positions, move: int, log: GameLog | None = None) -> Stepped:
        cells, notes, score = position.view(np.int16).tolist(), [0] * encoding.NOTES, [0.0]
        notes[encoding.MOVE], log = move, log or GameLog(self.cards)
        self._referee([cells, notes, score, Reals(cells)], log).step()
        return Stepped(cells, float(score[0]), notes, log)

    def at_ending(self, position: Positions, move: int, reason: str) -> InputError:
        """An error at the line where the rules end this step in Python."""
        return at_line([self._last_line(position, move)], reason)

    def overflows(self, fault: int) -> bool:
        """Whether the fault is a counter of the state that has left its range."""
        return fault > 0 and self._faults[fault - 1][1] == "OverflowError"

    def mistake(self, fault: int, position: Positions, move: int) -> InputError:
        """The error for a fault of the compiled rules; fault 0 is a game without end."""
        endless = "the game never ends. Make sure that every line of play reaches an ending"
        places, reason = self._faults[fault - 1] if fault else ((), endless)
        error = at_line([self._start, *places], reason)
        if self.rules is None:
            return error
        if fault and reason not in REFUSALS:  # After those, Python might go on for ever.
            try:
                self.step(position, move)
            except InputError as in_python:  # It has the values at hand, so it can say more.
                error = in_python
        return InputError(f"{error}\nThe position was: {self.describe(position)}.")

    def _last_line(self, position: Positions, move: int) -> tuple[str, int]:
        """Where the rules' function stops. A traceback lacks that if it returns a wrong thing."""
        last_line = self._start

        def trace(frame: FrameType, event: str, _: object) -> Any:
            nonlocal last_line
            if (frame.f_code.co_filename, frame.f_code.co_firstlineno) in self._starts:
                last_line = (frame.f_code.co_filename, frame.f_lineno)
            return trace

        earlier = sys.gettrace()
        sys.settrace(trace)
        try:
            with suppress(Exception):
                self._step(position, move)
        finally:
            sys.settrace(earlier)
        return last_line
