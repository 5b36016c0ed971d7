"""Turns descriptions of cards into the state that the kernel plays from."""

from collections.abc import Sequence

from deckopt.cards.effects.behaviour import Behaviour
from deckopt.cards.effects.conditions import UNLIMITED, read_condition
from deckopt.cards.effects.symbols import (
    Mana,
    colour_bits,
    coloured_symbols,
    read_cost,
    read_mana,
)
from deckopt.errors import InputError
from deckopt.objectives.real.pool.worth import costs_of
from deckopt.sim.jit.structs import zeroed
from deckopt.sim.real import matching
from deckopt.sim.real.pool import state
from deckopt.sim.real.pool.state import NONE, Card, Game

UNITS = 1000  # Of the kernel's whole numbers, in a worth of 1.
_MET_WITH = 2  # Other lands, with which any condition on their types is taken to hold.


class Encoding:
    """Writes cards into a new `game`."""

    def __init__(self, cards: Sequence[Behaviour], worths: Sequence[float]) -> None:
        self.game = zeroed(Game)
        self._source_count = self._cost_count = 0
        self.game.shuffle.kinds = len(cards)
        for kind, card in enumerate(cards):
            row = self.game.cards[kind]
            row.is_land, row.worth = card.is_land, round(UNITS * worths[kind])
            self.game.shuffle.is_land[kind] = card.is_land and not card.cost
            self._add_spell(card, row)
            self._add_sources(card, row)
            search = card.finds
            for other, land in enumerate(cards):
                if search and search.can_find(land) and not land.finds:
                    row.targets[row.target_count] = other
                    row.target_count += 1

    def _add_spell(self, card: Behaviour, row: Card) -> None:
        search, row.land_cost = card.finds, NONE
        if costs := costs_of(card):
            row.first_cost, row.end_cost = self._cost_count, self._cost_count + len(costs)
            row.need = matching.need_for(coloured_symbols(costs[0]))
            for cost in costs:
                self._add_cost(cost)
        if costs and card.is_land:
            row.land_cost = self._add_cost(())
        elif costs and search and search.pay is not None:
            row.land_cost = self._add_cost(read_cost(search.pay)[0])
        elif search:
            row.finds_play, row.finds_hand = search.play, search.hand
            row.finds_tapped = bool(search.tapped)

    def _add_cost(self, cost: Mana) -> int:
        if self._cost_count == state.COSTS:
            raise InputError(f"The cards have more than {state.COSTS} costs. Leave some out.")
        row = self.game.costs[self._cost_count]
        row.total, row.due = len(cost), matching.due_for(coloured_symbols(cost))
        self._cost_count += 1
        return self._cost_count - 1

    def _add_sources(self, card: Behaviour, row: Card) -> None:
        row.first_source = self._source_count
        for made, amount in sources_of(card):
            source = self.game.sources[self._source_count]
            units = [matching.sets_with(colour_bits(unit)) for unit in made]
            source.mana = amount
            for sets in units:
                source.sets |= sets
                source.supply = matching.add(source.supply, matching.one(sets))
            source.least_lands, source.most_lands = untapped_beside(card)
            self._source_count += 1
        row.end_source = self._source_count


def sources_of(card: Behaviour) -> list[tuple[Mana, int]]:
    """For each choice as it enters: its mana, and how much that adds. Every land has one."""
    choices, better = card.choices, card.instead
    if better and not better.only:
        made = read_mana(better.makes)
        if not choices:  # A Signet, or a Prism that only changes a colour.
            return [(made, len(made) - bool(better.pay))]
        if not better.pay and len(made) == len(choices[0]):
            choices = [made]
    if card.reflects and not choices:
        choices = [read_mana("{C}")]
    return [(made, len(made) - card.bounces) for made in choices] or [((), 0)] * card.is_land


def untapped_beside(card: Behaviour) -> tuple[int, int]:
    """The fewest and the most other lands with which a land enters untapped."""
    if not isinstance(tapped := card.enters_tapped, str):
        return (UNLIMITED if tapped else 0), UNLIMITED
    phrases, least, most, in_hand = read_condition(tapped.removeprefix("unless "))
    return (least, most) if phrases == ("land",) and not in_hand else (_MET_WITH, UNLIMITED)
