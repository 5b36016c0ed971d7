"""The figures of `deckopt mana`: each spell on curve, the land drops, mulligans and colours."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from deckopt.cards.mana.symbols import COLOURS, GENERIC
from deckopt.objectives.base import Deck
from deckopt.objectives.real.aims import Aim, Aims, Counts, aim_of
from deckopt.objectives.real.scores import OnCurve

SIDE_GAMES = 50_000  # The figures besides the spells' own are from the first games only.
_DROP_TURNS = range(1, 8)

Counter = Callable[[Aims, Deck, int], Counts]  # Plays that many games of a deck.


@dataclass(frozen=True)
class Spell:
    name: str
    copies: int
    cost: str
    turn: int
    castable: float
    castable_given_lands: float | None  # None if no game made every land drop.
    se: float
    castable_early: float  # A turn before `turn`.


@dataclass(frozen=True)
class Colour:
    colour: str
    sources: int  # Lands that can make it or find it.
    spells: int  # Copies that need it.
    loss: float  # How much of `on_curve` the symbols of this colour cost, taken alone.


@dataclass(frozen=True)
class Castability:
    games: int
    on_curve: float
    mulligan_rate: float
    spells: list[Spell]
    land_drops: dict[int, float]  # The chance of a land on every turn up to this one.
    colours: list[Colour]  # Weakest first.


def castability(objective: OnCurve, deck: Deck, games: int, count: Counter) -> Castability:
    copies = objective.copies(deck)
    aims = [aim_of(objective.behaviours[kind]) for kind in objective.spells]
    main = count(objective.aims, deck, games)
    side = _side_figures(objective, deck, _side_aims(aims), min(games, SIDE_GAMES), count)
    spells = []
    for place in np.flatnonzero(copies):
        aim, chance = aims[place], float(main.castable[place] / games)
        given = float(main.both[place] / main.every_drop[place]) if main.every_drop[place] else None
        name, se = (
            objective.names[objective.spells[place]],
            math.sqrt(chance * (1 - chance) / games),
        )
        cost, early = (
            " or ".join(objective.behaviours[objective.spells[place]].cost),
            side[_early(aim)][0] if aim.turn > 1 else 0.0,
        )
        spells.append(Spell(name, int(copies[place]), cost, aim.turn, chance, given, se, early))
    colours = []
    for colour in COLOURS:
        needing = [
            (aim, int(n)) for aim, n in zip(aims, copies, strict=True) if _needs(aim, colour)
        ]
        if total := sum(n for _, n in needing):
            lost = sum(n * (side[_only(a, "")][0] - side[_only(a, colour)][0]) for a, n in needing)
            loss = max(lost / int(copies.sum()), 0.0)
            colours.append(Colour(colour, _lands_for(colour, objective, deck), total, loss))
    return Castability(
        games=games,
        on_curve=float(main.castable @ copies / copies.sum() / games),
        mulligan_rate=main.mulligans / games,
        spells=sorted(spells, key=lambda spell: (spell.turn, spell.name)),
        land_drops={turn: side[_drops(turn)][1] for turn in _DROP_TURNS},
        colours=sorted(colours, key=lambda each: -each.loss),
    )


def _side_aims(aims: Sequence[Aim]) -> list[Aim]:
    side = [_drops(turn) for turn in _DROP_TURNS]
    for aim in aims:
        colours = [colour for colour in COLOURS if _needs(aim, colour)]
        side += [_only(aim, colour) for colour in [*colours, ""] if colours]
        side += [_early(aim)] * (aim.turn > 1)
    return list(dict.fromkeys(side))


def _side_figures(
    objective: OnCurve, deck: Deck, aims: Sequence[Aim], games: int, count: Counter
) -> dict[Aim, tuple[float, float]]:
    """For each aim, the chance to cast it and the chance of every land drop."""
    counts = count(Aims(objective.tables(), aims), deck, games)
    chances = zip(counts.castable / games, counts.every_drop / games, strict=True)
    return {aim: (float(a), float(b)) for aim, (a, b) in zip(aims, chances, strict=True)}


def _lands_for(colour: str, objective: OnCurve, deck: Deck) -> int:
    cards = zip(objective.behaviours, deck.tolist(), strict=False)
    lands = [(card, count) for card, count in cards if card.is_land and count]
    makers = [card for card, _ in lands if colour in card.colours]
    return sum(
        count
        for card, count in lands
        if card in makers or (card.finds and any(map(card.finds.can_find, makers)))
    )


def _needs(aim: Aim, colour: str) -> bool:
    return all(frozenset(colour) in cost for cost in aim.costs)


def _only(aim: Aim, colour: str) -> Aim:
    """The spell, were its other coloured symbols generic."""
    kept = [symbol for symbol in aim.costs[0] if symbol == frozenset(colour) != GENERIC]
    return aim._replace(costs=((*kept, *[GENERIC] * (len(aim.costs[0]) - len(kept))),))


def _early(aim: Aim) -> Aim:
    return aim._replace(turn=aim.turn - 1)


def _drops(turn: int) -> Aim:
    return Aim(turn, ((GENERIC,) * turn,), frozenset())
