"""Where each part of a game lies in a position. A game has only the parts that it uses."""

import struct
from collections.abc import Collection
from typing import Any, NoReturn

from deckopt.errors import InputError
from deckopt.game.definition import Rules
from deckopt.game.game import TURN_COUNTERS
from deckopt.game.zones import Row
from deckopt.sim.game.encoding import LIBRARY, ZONES, Shape

LOOKED_AT = "cards looked at"  # The zone of `game.look`.


class MissingPartError(Exception):
    """The rules use a part that the layout lacks, so compiling starts again with it."""


class Parts(dict[str, Any]):
    """Those of "top", "bottom", "look", "tape" and "records" that the game has."""

    def __missing__(self, part: str) -> NoReturn:
        raise MissingPartError(part)


class Records(dict[str | None, int]):
    """Numbers the metrics as the compiler meets them. 0 is the score."""

    def __missing__(self, name: object) -> int:
        if not isinstance(name, str) or not name.strip():
            raise InputError(f'game.record takes a name first, such as "lands", not {name!r}')
        return self.setdefault(name, len(self))


class Reals:
    """A list of cells as doubles, four cells to each. Compiled rules cast their pointer."""

    def __init__(self, cells: list[int]) -> None:
        self.cells = cells

    def __getitem__(self, at: int) -> float:
        return float(struct.unpack("d", struct.pack("4h", *self.cells[4 * at : 4 * at + 4]))[0])

    def __setitem__(self, at: int, value: float) -> None:
        self.cells[4 * at : 4 * at + 4] = struct.unpack("4h", struct.pack("d", value))


class Layout:
    def __init__(self, rules: Rules, cards: int, size: int, parts: Collection[str]) -> None:
        """For decks of that many kinds of card, and of `size` cards at most."""
        self.parts, self.records = frozenset(parts), Records({None: 0})
        self.kinds, self._hand = max(cards, 2), rules.hand
        self._cells = [0] * LIBRARY  # As a game starts.
        self.zones = {name: self._add(self.kinds) for name in ZONES}
        state = {**rules.state, **dict.fromkeys(TURN_COUNTERS * rules.turns, 0)}
        reals = {name: first for name, first in state.items() if isinstance(first, float)}
        self.counters = {name: self._add(1) for name in state if name not in reals}
        for name, cell in self.counters.items():
            self._cells[cell] = int(state[name])
        self.fractions = {}
        for name, first in reals.items():
            self._add(-len(self._cells) % 4)
            self.fractions[name] = self._add(4) // 4
            Reals(self._cells)[self.fractions[name]] = first
        own = (*rules.zones, *rules.hidden, *[LOOKED_AT] * ("look" in parts))
        self.zones |= {name: self._add(self.kinds) for name in own}
        self.owed = {name: self._add(1) for name in rules.hidden}
        self.secret = self._add(1) if rules.hidden else None
        row = 1 + -(-size // len(Row.place_values(self.kinds)))
        self.rows = {end: self._add(row) for end in ("top", "bottom") if end in parts}
        # Last, since its length is known only once the rules are compiled.
        self.tape = self._add(2 + self.kinds) if "tape" in parts else None

    def shape(self, room: int, tosses: bool = True) -> Shape:
        """With that many cells for the outcomes on a tape."""
        cells = list(self._cells)
        if self.tape is not None:
            cells[self.tape + 1] = room
            cells += [0] * (room + self.kinds * tosses)  # To the kernels a coin has every kind.
        return Shape(self.kinds, tuple(cells[LIBRARY + len(ZONES) * self.kinds :]), self._hand)

    def _add(self, cells: int) -> int:
        self._cells += [0] * cells
        return len(self._cells) - cells
