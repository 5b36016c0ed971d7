"""Boils a deck's cards down to what `sim.real.on_curve.sketch` counts."""

from collections.abc import Iterable, Iterator
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

from deckopt.sim.jit.structs import zeroed
from deckopt.sim.real.matching import GENERIC, colours_alone
from deckopt.sim.real.on_curve import sketch as rough
from deckopt.sim.real.on_curve import state
from deckopt.sim.real.on_curve.sketch import BITS, PIECES, Glance, Helper, Sketch
from deckopt.sim.real.on_curve.state import Card, Game

_EVERY_TURN = 2 ** (BITS - rough.PERHAPS) - 2


class Land(NamedTuple):
    card: Card
    amount: int  # The most mana that it gives,
    narrow_mana: int  # and the part that only some spells may use.


class Glances:
    """Of a game that has studied its deck. Each dictionary goes by kind."""

    def __init__(self, game: Game) -> None:
        self._game, self._checked = game, [game.checked[check] for check in range(state.CHECKS)]
        self._checks = cache(self._checks_for)
        self.kinds = [game.shuffle.kind_at[slot] for slot in range(game.shuffle.size)]  # By slot.
        cards = {kind: game.cards[kind] for kind in self.kinds}
        self.lands = {kind: self._land(card) for kind, card in cards.items() if card.is_land}
        self.helpers = {k: game.cards[c.helper] for k, c in cards.items() if c.helper != state.NONE}
        pieces = [kind for kind, land in self.lands.items() if land.card.assembles]
        self.pieces = sorted(pieces, key=lambda kind: -self.lands[kind].amount)[:PIECES]
        self.glances = {
            kind: self._of_land(kind) if kind in self.lands else self._of_spell(kind)
            for kind in cards
        }

    def describe(self, sketch: Sketch) -> None:
        game = self._game
        ramps = any(use.help == state.GIVES_MANA for use in self.helpers.values())
        sketch.saves_colours = not (ramps or self.pieces)
        fetchable = {
            game.sources[land.card.modes[mode]].kind
            for land in self.lands.values()
            for mode in range(land.card.own_modes, land.card.mode_count)
        }
        for slot, kind in enumerate(self.kinds):
            sketch.glances[slot] = self.glances[kind]
            if game.copy_at[slot] == 0:
                found_as = self.glances[kind].pieces | rough.FETCHABLE * (kind in fetchable)
                sketch.glances[slot].found_as = found_as
        for place, kind in enumerate(self.pieces):
            sketch.pieces[place] = self.glances[kind]
            sketch.all_pieces |= 1 << place
        self._describe_helpers(sketch)

    def tapped_turns(self, kind: int) -> int:
        """A bit for each turn on which it is a land that surely enters tapped."""
        if kind not in self.lands or self.lands[kind].card.untapped.test == state.ALWAYS:
            return 0
        turns = self.glances[kind].untapped >> rough.PERHAPS
        return _EVERY_TURN & ~turns if self.lands[kind].amount and not turns & 1 else 0

    def _describe_helpers(self, sketch: Sketch) -> None:
        game = self._game
        uses = sorted(self._uses(), key=lambda use: _preference(game.cards[use[0]]))[:BITS]
        bits = {use: 1 << place for place, use in enumerate(uses)}
        types = [game.cards[self.kinds[slot]].types for _, slot in uses]
        for place, (kind, slot) in enumerate(uses):
            card, helper = game.cards[kind], sketch.helpers[place]
            self._describe_helper(helper, card)
            helper.gives.helpers = bits.get((card.then, slot), 0)
            helper.may_take = _word(each & card.takes_types != 0 for each in types)
            sketch.glances[slot].helpers |= 0 if card.is_pending else 1 << place
        helpers = [sketch.helpers[place] for place in range(len(uses))]
        finding = _word(each.finds_piece for each in helpers)
        sketch.searches = finding | _word(each.gives.helpers & finding != 0 for each in helpers)
        prices = [each.price for each in helpers]
        for mana in range(rough.MOST_MANA + 1):
            sketch.paid_by_mana[mana] = _word(price <= mana for price in prices)
        needs = [each.colours for each in helpers]
        for colours in range(GENERIC):
            sketch.paid_by_colours[colours] = _word(not n or n & colours > 0 for n in needs)

    def _uses(self) -> Iterator[tuple[int, int]]:
        """Each that a sketch casts, with its slot. Those that pay for themselves count as mana."""
        for slot, kind in enumerate(self.kinds):
            use = self._game.cards[kind].helper
            while use != state.NONE and self._game.cards[use].help < state.PAYS_FOR_ITSELF:
                yield use, slot
                use = self._game.cards[use].then

    def _describe_helper(self, helper: Helper, card: Card) -> None:
        sources = [self._game.sources[card.modes[mode]] for mode in range(card.mode_count)]
        helper.price, helper.gain = self._game.costs[card.cost].total, max(card.gain, 0)
        helper.colours = colours_in(self._game, card.cost)
        helper.digs, helper.leaves_rest, helper.scries = card.digs, card.leaves_rest, card.scries
        helper.draws, helper.land_drops = card.draws + card.draws_later, card.land_drops
        helper.finds_piece = card.finds_hand > 0 and any(s.kind in self.pieces for s in sources)
        helper.filters = max((source.uses for source in sources if source.pay), default=0)
        if not helper.filters:
            sets = reduce(or_, (source.possible_sets for source in sources), 0)
            helper.gives.colours, helper.gives.best_checks = colours_alone(sets), self._checks(sets)
        if card.finds_hand:
            helper.gives.counts = card.finds_hand << rough.DROPS
            helper.gives.untapped = _EVERY_TURN << rough.PERHAPS | helper.gives.colours
        if helper.finds_piece:  # With none missing, it takes the one that gives most.
            helper.gives.counts = self.glances[self.pieces[0]].counts

    def _land(self, card: Card) -> Land:
        source = self._game.sources[card.modes[0]]
        narrow_mana = source.amount - source.sure_amount if card.only_for else 0
        return Land(card, max(source.amount, card.finds_play), narrow_mana)

    def _of_land(self, kind: int) -> Glance:
        glance, (card, amount, narrow_mana) = zeroed(Glance), self.lands[kind]
        source = self._game.sources[card.modes[0]]
        catches = source.is_fleeting, card.bounces, source.pay, source.lands_make, source.reflects
        more = rough.SET_MANA if card.assembles else rough.EXTRA
        glance.counts = (
            (1 + card.bounces) << rough.DROPS
            | (amount == 0) << rough.DRY
            | max(amount - 1 - card.bounces, 0) << more
            | narrow_mana << rough.NARROW
            | any(catches) << rough.ODD
            | (card.finds_play > 0) << rough.FETCHES
            | (0 < amount == narrow_mana) << rough.ALL_NARROW
        )
        glance.colours, glance.best_checks = colours_alone(card.best_sets), card.best_checks
        glance.sure_checks = self._checks(card.sets) if card.mode_count == 1 else 0
        glance.pieces = 1 << self.pieces.index(kind) if kind in self.pieces else 0
        test = (card.finds_untapped if card.finds_play else card.untapped).test
        turns = _EVERY_TURN if test == state.ALWAYS else card.untapped_turns & _EVERY_TURN
        glance.counts |= (test == state.ALWAYS) << rough.FAST
        if colours := colours_alone(card.untapped_sets):
            glance.untapped = (
                colours << rough.ANY_TURN
                | colours * (turns >> 1 & 1 or test == state.IN_HAND) << rough.FIRST_TURN
                | (turns | (test > state.LANDS)) << rough.PERHAPS
            )
        return glance

    def _of_spell(self, kind: int) -> Glance:
        glance, use = zeroed(Glance), self.helpers.get(kind)
        if use is not None and use.help == state.PAYS_FOR_ITSELF:
            gain = use.gain - self._game.costs[use.cost].total * use.is_ritual
            glance.counts = max(gain, 0) << rough.EXTRA | 1 << rough.ODD
            glance.best_checks = self._checks(use.best_sets)
        return glance

    def _checks_for(self, sets: int) -> int:
        return _word(sets >> colours & 1 for colours in self._checked) if sets else 0


def colours_in(game: Game, cost: int) -> int:
    colours: int = reduce(or_, game.costs[cost].symbols.to_bytes(8))
    return colours & ~GENERIC


def _preference(card: Card) -> tuple[int, bool, int]:
    return -card.help, not card.is_pending, card.rank


def _word(bits: Iterable[int]) -> int:
    return sum(bit << place for place, bit in enumerate(bits))
