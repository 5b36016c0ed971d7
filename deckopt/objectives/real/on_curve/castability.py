"""The figures of `deckopt mana`: each spell on curve, land drops, mulligans, colours, life."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from deckopt import limits
from deckopt.cards.effects.behaviour import lands_for
from deckopt.cards.effects.symbols import COLOURS, GENERIC, Mana, write
from deckopt.cards.effects.usual_costs import Casting
from deckopt.objectives.objective import Deck, Scores
from deckopt.objectives.real.on_curve.objective import OnCurve
from deckopt.objectives.real.on_curve.sources import sources_needed
from deckopt.objectives.real.on_curve.targets import Chances, Target, Targets
from deckopt.sim.real.on_curve.state import DELAYS, LIFE

_DROP_TURNS = range(1, 8)
_COMMANDER_TURNS = range(-2, 4)  # Around its own.
_CHEAP = 2  # Mana, for a spell to count as a source of a colour.


class Player(Protocol):
    """Plays for the figures besides the spells' own, which need less precision."""

    def estimate(self, targets: Targets, deck: Deck) -> Chances: ...

    def count(self, targets: Targets, deck: Deck) -> Chances:
        """On the same games for every target, so that small differences show."""

    def play_hands(self, targets: Targets, deck: Deck) -> Scores:
        """The mean of each fact."""


@dataclass(frozen=True)
class Spell:
    name: str
    copies: int
    cost: str  # As this deck pays it.
    turn: int
    castable: float
    castable_given_lands: float | None  # None if no game made every land drop.
    se: float
    castable_early: float  # A turn before `turn`.
    counted: bool
    why_not_counted: str
    printed_cost: str
    role: str  # "deck", "commander" or "companion".


@dataclass(frozen=True)
class Colour:
    colour: str
    sources: int  # Lands that can make it or find it.
    spells: int  # Copies that need it.
    loss: float  # How much of `on_curve` the symbols of this colour cost, taken alone.
    other_sources: int  # Cheap spells that make it or find it.
    needed: int  # Sources, for the most demanding spell,
    needed_for: str  # which is this one.


@dataclass(frozen=True)
class Castability:
    games: int
    on_curve: float
    mulligan_rate: float
    life_lost: float
    turns_held_back: float
    spells: list[Spell]
    commanders: dict[str, dict[int, float]]  # The chance that each is castable, by turn.
    land_drops: dict[int, float]  # The chance of a land on every turn up to this one.
    colours: list[Colour]  # Weakest first.


def castability(objective: OnCurve, deck: Deck, main: Chances, player: Player) -> Castability:
    """`main` has the chances of the objective's own targets."""
    copies, weights = objective.copies(deck).tolist(), objective.weights(deck)
    encoding = objective.encoding()
    early = {
        place: _on_turn(objective, place, casting.turn - 1)
        for place, casting in enumerate(objective.castings)
        if copies[place] and casting.turn > 1
    }
    if not encoding.has_ramp:
        early = {place: target for place, target in early.items() if _needs_no_ramp(target.casting)}
    asked = [*map(_drops, _DROP_TURNS), *early.values(), *_by_colour_alone(objective, weights)]
    found = player.count(Targets(encoding, asked), deck)
    side = dict(zip(asked, found.castable.tolist(), strict=True))
    facts = player.play_hands(objective.targets, deck)
    spells = [
        _spell(objective, place, number, main, side[early[place]] if place in early else 0.0)
        for place, number in enumerate(copies)
        if number
    ]
    return Castability(
        games=main.games,
        on_curve=float(weights @ main.castable / max(weights.sum(), 1)),
        mulligan_rate=main.mulligans,
        life_lost=float(facts[LIFE]),
        turns_held_back=float(facts[DELAYS]),
        spells=sorted(spells, key=lambda spell: (spell.turn, spell.name)),
        commanders=_commanders(objective, deck, player),
        land_drops=dict(zip(_DROP_TURNS, found.every_drop.tolist(), strict=False)),
        colours=sorted(_colours(objective, deck, side), key=lambda each: -each.loss),
    )


def _needs_no_ramp(casting: Casting) -> bool:
    return len(casting.modes[0]) <= casting.turn or casting.per_type > 0


def _spell(objective: OnCurve, place: int, copies: int, main: Chances, early: float) -> Spell:
    casting, kind = objective.castings[place], objective.spells[place]
    name, with_lands = objective.names[kind], float(main.every_drop[place])
    outside = "commander" if name in objective.commanders else "companion"
    return Spell(
        name=name,
        copies=copies,
        cost=" or ".join(casting.costs),
        turn=casting.turn,
        castable=float(main.castable[place]),
        castable_given_lands=float(main.both[place]) / with_lands if with_lands else None,
        se=float(main.se[place]),
        castable_early=early,
        counted=not casting.uncounted,
        why_not_counted=casting.uncounted,
        printed_cost=" or ".join(objective.played[kind].printed_costs),
        role="deck" if kind < len(objective.cards) else outside,
    )


def _colours(objective: OnCurve, deck: Deck, side: dict[Target, float]) -> list[Colour]:
    weights, counts, cards = objective.weights(deck), deck.tolist(), objective.played
    lands = sum(count for card, count in zip(cards, counts, strict=False) if card.is_land)
    spells = list(zip(objective.spells, objective.spell_targets, weights, strict=True))
    colours = []
    for colour in COLOURS:
        needy = [spell for spell in spells if spell[2] and spell[1].casting.needs_colour(colour)]
        if not needy:
            continue
        lost = sum(n * (side[_only(t, "")] - side[_only(t, colour)]) for _, t, n in needy)
        needs = {
            objective.names[kind]: sources_needed(
                _symbols(target.casting, colour).count(frozenset(colour)),
                target.casting.turn,
                lands,
                sum(counts),
                objective.table_size > 2 or objective.start == "draw",
            )
            for kind, target, _ in needy
        }
        hardest = max(needs, key=needs.__getitem__)
        colours.append(
            Colour(
                colour=colour,
                sources=lands_for(colour, cards, counts),
                spells=int(sum(n for *_, n in needy)),
                loss=max(float(lost / weights.sum()), 0.0),
                other_sources=_other_sources(objective, counts, colour),
                needed=needs[hardest],
                needed_for=hardest,
            )
        )
    return colours


def _other_sources(objective: OnCurve, counts: Sequence[int], colour: str) -> int:
    """A creature is not played for its one Treasure, so it is no source."""
    deck = [(card, n) for card, n in zip(objective.played, counts, strict=False) if n]
    makers = [card for card, _ in deck if card.is_land and colour in card.mana_colours]
    total = 0
    for card, count in deck:
        uses = [use for use in (card, card.cycled) if use and use.costs and not card.is_land]
        total += count * any(
            colour in use.mana_colours or (use.finds and any(map(use.finds.can_find, makers)))
            for use in uses
            if len(use.costs[0]) <= _CHEAP
            and not use.needs(colour)
            and not (use.uses and "creature" in use.words)
        )
    return total


def _by_colour_alone(objective: OnCurve, weights: Scores) -> Iterator[Target]:
    """What the loss of each colour is worked out from."""
    for target, weight in zip(objective.spell_targets, weights, strict=True):
        for colour in filter(target.casting.needs_colour, COLOURS if weight else ""):
            yield from (_only(target, colour), _only(target, ""))


def _commanders(objective: OnCurve, deck: Deck, player: Player) -> dict[str, dict[int, float]]:
    names = [objective.names[kind] for kind in objective.spells]
    asked = [
        (name, target)
        for name in objective.commanders
        if name in names
        for target in _by_turn(objective, names.index(name))
    ]
    chances: dict[str, dict[int, float]] = {}
    if asked:
        found = player.estimate(Targets(objective.encoding(), [t for _, t in asked]), deck)
        for (name, target), chance in zip(asked, found.castable.tolist(), strict=True):
            chances.setdefault(name, {})[target.casting.turn] = chance
    return chances


def _symbols(casting: Casting, colour: str) -> Mana:
    """The cost, were its other coloured symbols generic."""
    return tuple(symbol if symbol == {colour} else GENERIC for symbol in casting.modes[0])


def _only(target: Target, colour: str) -> Target:
    cost = write(_symbols(target.casting, colour))
    return target._replace(casting=target.casting._replace(costs=(cost,)))


def _on_turn(objective: OnCurve, place: int, turn: int) -> Target:
    return Target(objective.on_turn(place, turn), objective.words_of(place))


def _by_turn(objective: OnCurve, place: int) -> list[Target]:
    turns = (objective.castings[place].turn + offset for offset in _COMMANDER_TURNS)
    return [_on_turn(objective, place, turn) for turn in turns if 1 <= turn <= limits.TURNS]


def _drops(turn: int) -> Target:
    return Target(Casting((f"{{{turn}}}",), turn))
