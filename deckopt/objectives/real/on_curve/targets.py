"""Asks the on-curve kernel about many spells at once, and about each distinct cost only once."""

from collections.abc import Sequence
from copy import copy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deckopt.cards.effects.symbols import coloured_symbols
from deckopt.cards.effects.usual_costs import Casting
from deckopt.objectives.objective import Deck, Scores
from deckopt.objectives.real.on_curve.encoding import Encoding
from deckopt.sim.jit.structs import zeroed
from deckopt.sim.mulligans import HAND
from deckopt.sim.real.matching import sources_needed
from deckopt.sim.real.on_curve import state
from deckopt.sim.real.on_curve.cells import Cells, Sorter
from deckopt.sim.real.on_curve.games import play_on_curve
from deckopt.sim.real.on_curve.shortcuts import EARLY_TURNS
from deckopt.sim.real.on_curve.state import CASTABLE, EVERY_DROP, Game

_MOST_CHECKED = 4  # Sources of one set of colours.
_NO_FACTS = np.zeros(0)
_NO_SURVEY = (
    zeroed(Sorter),
    (
        np.zeros(0, np.int32),
        np.zeros(0, np.uint8),
        np.zeros((0, 0), np.int32),
        np.zeros(0, np.int32),
    ),
)

Checks = dict[tuple[int, int], int]  # The bit for each set of colours and number of sources.


class Target(NamedTuple):
    """A spell to be cast on its turn."""

    casting: Casting
    words: frozenset[str] = frozenset()  # Some lands pay only for some types of spell.


class Counts(NamedTuple):
    """Numbers of games; all but the first have one for each target."""

    mulligans: int
    castable: NDArray[np.int64]
    every_drop: NDArray[np.int64]
    both: NDArray[np.int64]


class Chances(NamedTuple):
    """Shares of the games; all but the first two have one for each target."""

    games: int  # That were dealt.
    mulligans: float
    castable: Scores
    se: Scores  # Of `castable`.
    every_drop: Scores
    both: Scores

    @classmethod
    def counted(cls, counts: Counts, games: int) -> "Chances":
        castable, every_drop, both = (each / games for each in counts[1:])
        se = np.sqrt(castable * (1 - castable) / games)
        return cls(games, counts.mulligans / games, castable, se, every_drop, both)


def new_facts(turns: int = state.EARLY_GAME) -> Scores:
    """Room for the facts of hands that are played out for so many turns."""
    return np.zeros(state.WORTH_CAST + turns)


class Targets:
    def __init__(self, encoding: Encoding, targets: Sequence[Target]) -> None:
        families: dict[object, int] = {}
        keys, castings, has_pieces = [], {}, encoding.has_pieces
        for casting, words in targets:
            types, sought = encoding.restricted_types(words), encoding.sought_types(casting)
            colours = coloured_symbols(casting.modes[0])
            seeks = has_pieces and (len(casting.modes[0]) > casting.turn or not colours)
            family = families.setdefault((types, sought, seeks, colours), len(families))
            # Costs that are only written differently, like {X}{X} and {2}, are one target.
            rest = casting._replace(costs=(), uncounted=""), casting.modes
            keys.append((family, casting.turn, types, seeks, rest))
            castings[keys[-1]] = casting
        distinct = sorted(castings, key=lambda key: key[:2])
        symbols = [coloured_symbols(castings[key].modes[0]) for key in distinct]
        checks = _add_checks(encoding.game, symbols)
        for place, key in enumerate(distinct):
            casting = castings[key]
            span = encoding.add_costs(casting.modes)  # Refuses more targets than there is room for.
            row = encoding.game.targets[place]
            row.family, row.turn, row.types, row.seeks_pieces = key[:4]
            row.first_cost, row.end_cost = span
            row.needs = encoding.condition(casting.needs or None)
            row.sought_types = encoding.sought_types(casting)
            row.domain, row.per_type = casting.domain, casting.per_type
            row.total = len(symbols[place] if casting.per_type else casting.modes[0])
            _set_checks(row, symbols[place], checks)
        self._game, self.distinct = encoding.game, len(distinct)
        self._row_of = np.array([distinct.index(key) for key in keys], np.int64)

    def new_game(self) -> Game:
        return copy(self._game)

    def score(
        self,
        game: Game,
        deck: Deck,
        seed: int,
        games: range,
        weights: Scores,
        sums: Scores,
        facts: Scores = _NO_FACTS,
    ) -> None:
        """Add up the weights of the castable targets."""
        merged, numbers = (
            np.bincount(self._row_of, weights).astype(float),
            (games.start, games.stop),
        )
        play_on_curve(game, deck, merged, seed, numbers, sums, facts, *_NO_SURVEY)

    def studied(self, deck: Deck) -> Game:
        """A game that knows what each card can give in this deck."""
        game = self.new_game()
        self.survey(game, deck, 0, range(0), *_NO_SURVEY)
        return game

    def survey(
        self, game: Game, deck: Deck, seed: int, games: range, sorter: Sorter, cells: Cells
    ) -> None:
        """`cells` are those of the `distinct` targets."""
        weights, numbers = np.zeros(self.distinct), (games.start, games.stop)
        play_on_curve(game, deck, weights, seed, numbers, np.zeros(1), _NO_FACTS, sorter, cells)

    def chances(self, games: int, mulligans: float, shares: Scores, se: Scores) -> Chances:
        """From the shares of each outcome, and the errors, of the `distinct` targets."""
        castable, every_drop, both = _by_event(shares[self._row_of])
        return Chances(games, mulligans, castable, se[self._row_of], every_drop, both)

    def count(
        self, deck: Deck, seed: int, games: range, asked: NDArray[np.bool_] | bool = True
    ) -> Counts:
        """A target that is not `asked` for may be left at 0."""
        game = self.new_game()
        self.score(game, deck, seed, games, np.ones(len(self._row_of)) * asked, np.zeros(1))
        outcomes = np.array([game.targets[row].games_with for row in self._row_of])
        kept = sum(game.hands[lands] for lands in range(HAND + 1))
        return Counts(len(games) - kept, *_by_event(outcomes))

    def play_hands(
        self,
        deck: Deck,
        seed: int,
        games: range,
        game: Game | None = None,
        turns: int = state.EARLY_GAME,
    ) -> Scores:
        """The facts of the hands played out, summed."""
        facts, numbers = new_facts(turns), (games.start, games.stop)
        game = game or self.new_game()
        play_on_curve(game, deck, _NO_FACTS, seed, numbers, np.zeros(1), facts, *_NO_SURVEY)
        return facts

    def take_slots(self, homes: Sequence[int], counts: Sequence[int]) -> None:
        """Lay the first copies of each kind where another list has them, to shuffle alike."""
        for kind, (home, count) in enumerate(zip(homes, counts, strict=True)):
            self._game.shuffle.home[kind], self._game.shuffle.listed[kind] = home, count


def _by_event(outcomes: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Castable, every land drop, and both: from a column for each outcome."""
    both = outcomes[:, CASTABLE | EVERY_DROP]
    return outcomes[:, CASTABLE] + both, outcomes[:, EVERY_DROP] + both, both


def _add_checks(game: Game, costs: Sequence[tuple[int, ...]]) -> Checks:
    """Give a bit to each check (see `shortcuts`) that these coloured symbols need.

    The simplest costs come first. One that finds no room is settled by playing.
    """
    most: dict[int, int] = {}
    for needed in sorted(map(sources_needed, costs), key=len):
        more = most | {s: max(min(n, _MOST_CHECKED), most.get(s, 0)) for s, n in needed.items()}
        if sum(more.values()) <= state.CHECKS:
            most = more
    checks = [(colours, n + 1) for colours, count in most.items() for n in range(count)]
    for place, (colours, sources) in enumerate(checks):
        game.checked[place] = colours
        game.first_checks |= (sources == 1) << place
    return {check: 1 << place for place, check in enumerate(checks)}


def _set_checks(target: state.Target, coloured: tuple[int, ...], checks: Checks) -> None:
    """Complete a target whose first cost has these coloured symbols."""
    bits = {check: checks.get(check, 0) for check in sources_needed(coloured).items()}
    target.coloured, target.colours = len(coloured), len(set(coloured))
    target.checks = sum(bits.values())
    target.last_land_checks = sum(bit for (_, count), bit in bits.items() if count >= target.turn)
    has_last_land = len(coloured) < target.turn or target.turn <= EARLY_TURNS
    target.is_on_pace = target.total <= target.turn and not target.sought_types
    target.is_provable = target.is_on_pace and all(bits.values()) and has_last_land
