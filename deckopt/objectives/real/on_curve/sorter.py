"""Sets up the `Sorter` of `sim.real.on_curve.cells` for a deck and its targets."""

from collections.abc import Iterator
from functools import reduce
from operator import or_

from deckopt.objectives.real.on_curve.glances import Glances, colours_in
from deckopt.objectives.real.on_curve.strata import deals_lands_alike
from deckopt.sim.jit.structs import zeroed
from deckopt.sim.real.matching import GENERIC, SETS, above_zero
from deckopt.sim.real.on_curve.cells import (
    ANY_LAND,
    HELPER_SIGNS,
    MOST_REACH,
    RUN,
    Question,
    Sorter,
)
from deckopt.sim.real.on_curve.sketch import ANY_TURN, BITS, FIRST_TURN
from deckopt.sim.real.on_curve.state import Game, Target

_MOST_SHOWINGS = 64  # Ways to show some of a target's signs. The chance of each is worked out.
_FEW_COLOURS_FIRST = sorted(SETS, key=int.bit_count)


def new_sorter(game: Game, targets: int, plays_all: bool) -> Sorter:
    """For the first so many targets of a game that has studied its deck."""
    sorter, deck = zeroed(Sorter), Glances(game)
    sorter.plays_all = plays_all
    if not plays_all:
        deck.describe(sorter.sketch)
    colours = [colours_in(game, game.targets[row].first_cost) for row in range(targets)]
    sorter.sketch.colours_wanted = reduce(or_, colours)
    rows = sorted(range(targets), key=lambda row: game.targets[row].turn)
    sorter.count = targets
    for place, row in enumerate(rows):
        sorter.open[place] = row
    questions = [sorter.questions[row] for row in rows]
    for question, row in zip(questions, rows, strict=True):
        target = game.targets[row]
        question.target, question.turn = row, target.turn
        question.total, question.checks = target.total, target.checks
        question.is_barred = any(
            land.narrow_mana and land.card.only_for & ~target.types for land in deck.lands.values()
        )
        question.last_land = question.sure_last_land = ANY_LAND
        if target.coloured >= target.turn:
            question.last_land = colours[row] << (FIRST_TURN if target.turn == 1 else ANY_TURN)
            question.sure_last_land = colours[row] << FIRST_TURN
    for slot, kind in enumerate(deck.kinds):
        sorter.is_land[slot] = kind in deck.lands
    if deals_lands_alike(game):
        _give_signs(game, deck, sorter, questions)
    sorter.depth = max([sorter.reach, *(use.digs for use in deck.helpers.values())])
    return sorter


def _give_signs(game: Game, deck: Glances, sorter: Sorter, questions: list[Question]) -> None:
    """A run of signs counts some kinds of card. The latest targets are first to get theirs."""
    # Where there is a set to complete, it is the searches that count.
    helpers = {k: use for k, use in deck.helpers.items() if not (deck.pieces and use.own_modes)}
    looks = [use.scries + use.digs + use.draws for use in helpers.values() if use.digs or use.draws]
    if looks and not deck.pieces:
        sorter.reach = min(max(looks), MOST_REACH)
    runs = {frozenset(helpers.keys() - deck.lands.keys()): 0}
    for question in reversed(questions):
        showings = 1
        for kinds, lands in _lands_wanted(game, deck, game.targets[question.target]):
            signs, has_room = min(lands, RUN), kinds in runs or len(runs) < BITS // RUN
            if kinds and has_room and showings * (signs + 1) <= _MOST_SHOWINGS:
                question.signs |= (2**signs - 1) << RUN * runs.setdefault(kinds, len(runs))
                showings *= signs + 1
    by_kind = dict.fromkeys(deck.kinds, 0)
    for kinds, run in runs.items():
        for kind in kinds:
            by_kind[kind] |= HELPER_SIGNS << RUN * run
    for slot, kind in enumerate(deck.kinds):
        sorter.signs[slot], sorter.tapped_turns[slot] = by_kind[kind], deck.tapped_turns(kind)


def _lands_wanted(
    game: Game, deck: Glances, target: Target
) -> Iterator[tuple[frozenset[int], int]]:
    """Kinds of land, and how many of them it takes. The most telling come first."""
    beyond = target.total - target.turn
    if beyond > 0 and deck.pieces:
        yield from ((frozenset([piece]), 1) for piece in deck.pieces)
        return
    sets, mana = {}, {}
    for kind, (card, amount, narrow_mana) in deck.lands.items():
        is_barred = card.only_for & ~target.types != 0
        if target.turn > 1 or deck.glances[kind].untapped >> FIRST_TURN & (GENERIC - 1):
            sets[kind] = card.sets if is_barred else card.best_sets
            sets[kind] &= card.untapped_sets if target.turn == 1 else -1
            mana[kind] = 1 if card.assembles else amount - narrow_mana * is_barred
    need = game.costs[target.first_cost].need
    needed = above_zero(need)
    for colours in (each for each in _FEW_COLOURS_FIRST if needed >> each & 1):
        symbols = sum((word >> colours & 1) << digit for digit, word in enumerate(need))
        yield frozenset(kind for kind in sets if sets[kind] >> colours & 1), symbols
    with_mana = frozenset(kind for kind in mana if mana[kind])
    if len(with_mana) < len(deck.lands):
        yield with_mana, min(target.total, target.turn)
    in_time = frozenset(kind for kind in mana if not deck.tapped_turns(kind) >> target.turn & 1)
    if target.turn > 1 and beyond == 0 and len(in_time) < len(deck.lands):
        yield in_time, 1
    if beyond > 0 or target.turn < RUN:
        yield frozenset(kind for kind in mana if mana[kind] > 1), max(beyond, 1)
    if types := target.needs.types:
        kinds = frozenset(k for k, land in deck.lands.items() if land.card.source_types & types)
        yield kinds, target.needs.least
