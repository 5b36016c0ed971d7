"""Sets a game up on a position, and has the rules take one step in it."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from deckopt.errors import InputError
from deckopt.game.definition import Rules
from deckopt.game.game import AGAIN, ATTRIBUTES, DECIDED, TURN_COUNTERS, Game
from deckopt.game.layout import LOOKED_AT, Layout, Parts
from deckopt.game.mulligans import Attempts, NewHand
from deckopt.game.tape import Pause, Tape
from deckopt.game.zones import Hidden, Library, LookedAt, Names, Row, Zone
from deckopt.sim.game.encoding import DRAW, INTO, LARGEST, NEXT_MOVE, RADIX


class Referee:
    def __init__(
        self,
        rules: Rules,
        cards: Sequence[str],
        options: Mapping[str, Any],
        layout: Layout,
        memory: Sequence[Any],
        best: bool,
        log: Any = None,
    ) -> None:
        cells, notes, score, reals = memory
        self.function, self.options = rules.function, _options_of(rules.function, options)
        self.opening = rules.opening
        self.opening_options = _options_of(rules.opening, options) if rules.opening else {}
        self.tape = Tape(cells, notes, layout.tape, layout.kinds, log) if layout.tape else None
        # A card that the study leaves out has no cell, and always counts 0.
        kinds = Names("card", dict.fromkeys(rules.cards or (), -1))
        kinds.update({card: kind for kind, card in enumerate(cards)})
        rows = {end: Row(cells, first, layout.kinds) for end, first in layout.rows.items()}
        zones = _zones(layout, cells, kinds)
        library = zones["library"]
        vars(library).update(_top=rows.get("top"), _bottom=rows.get("bottom"), _log=log)
        vars(library).update(_ends=tuple(rows.values()), _secret=layout.secret if best else None)
        vars(library).update(_hidden=tuple(zones[name] for name in layout.owed))
        for name, owed in layout.owed.items():
            vars(zones[name]).update(_owed=owed, _library=library, _tape=self.tape)
        looked_at = zones.pop(LOOKED_AT, None)
        parts = {"tape": self.tape, "look": looked_at, "records": layout.records, **rows}

        self.game = game = _game_class(rules)()
        known = [name for name in (*ATTRIBUTES, *zones) if name not in TURN_COUNTERS]
        vars(game).update(  # Assigning to the game would set its state.
            zones,
            cards=tuple(cards),
            _cells=cells,
            _notes=notes,
            _score=score,
            _reals=reals,
            _kinds=kinds,
            _counters=Names("state or method", layout.counters, *layout.fractions, *known),
            _fractions=layout.fractions,
            _fixed=tuple(name for name in known if name not in rules.state),
            _library=library,
            _parts=Parts({part: parts[part] for part in layout.parts}),
            _attempts=Attempts(rules.hand),
            _turns=rules.turns,
            _best=best,
            _log=log,
        )

    def step(self) -> None:
        if self.game._best:
            self.game._notes[NEXT_MOVE], self.game._notes[RADIX] = 0, 1
        tape = self.tape
        if tape is None:
            self._after_draw()
            return
        tape.rewind()
        while True:
            snapshot = tape.snapshot()
            try:
                done = self._turn() if self.game._turns else self._after_draw()
            except Pause:
                tape.hold(snapshot)
                return
            except NewHand:
                done = True
            tape.erase()
            if done:
                return

    def _after_draw(self) -> bool:
        game = self.game
        step = self.function(game, **self.options)
        if step is AGAIN:
            game._draw_next(0, game.hand)
        elif step is not DECIDED:
            raise InputError(
                "rules must return game.draw(n), game.win(), lose() or end(score), unless they "
                "have @rules(turns=True)"
            )
        game._check_put_away()
        if game._cells[DRAW] > game._library._shuffled():
            raise InputError("the library shrank after game.draw; return the draw at once")
        return True

    def _turn(self) -> bool:
        """Gives whether the step is over. If not, the next turn is part of it."""
        game, step = self.game, None
        if game._cells[game._counters["turn"]]:
            step = self.function(game, **self.options)
        elif self.opening is not None:
            step = self.opening(game, **self.opening_options)
        if step is DECIDED:
            return True
        if step is not None and step is not AGAIN:
            raise InputError("a turn must return nothing, game.win(), lose() or end(score)")
        game._check_undecided()
        game._check_put_away()
        if step is None:
            self._next_turn()
        # A choice ends the step, or else the choices of two turns would multiply.
        if game._best and game._notes[RADIX] > 1:
            game._cells[DRAW], game._cells[INTO] = 0, game.hand._first
            return True
        return False

    def _next_turn(self) -> None:
        game, turn = self.game, self.game._counters["turn"]
        if game._cells[turn] == LARGEST:
            raise OverflowError(f"the game went beyond {LARGEST:,} turns. End it at some game.turn")
        game._cells[turn] += 1
        if game._log is not None:
            game._log.began(game._cells[turn])


def _options_of(function: Callable[..., Any], options: Mapping[str, Any]) -> dict[str, Any]:
    wanted = list(inspect.signature(function).parameters)[1:]
    return {name: value for name, value in options.items() if name in wanted}


def _zones(layout: Layout, cells: Any, kinds: Names) -> dict[str, Zone]:
    special: dict[str, type[Zone]] = {"library": Library, LOOKED_AT: LookedAt}
    special |= dict.fromkeys(layout.owed, Hidden)
    return {
        name: special.get(name, Zone)(name, cells, first, kinds)
        for name, first in layout.zones.items()
    }


def _game_class(rules: Rules) -> type[Game]:
    """State that has a method's name, such as "top", hides the method."""
    hiding = {name: _state_property(name) for name in rules.state if hasattr(Game, name)}
    return type("Game", (Game,), hiding) if hiding else Game


def _state_property(name: str) -> property:
    return property(lambda game: game.__getattr__(name))
