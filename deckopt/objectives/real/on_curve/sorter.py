"""Describes a deck and its targets to `sim.real.on_curve.cells` and its sketch."""

from collections.abc import Iterator
from functools import reduce
from itertools import groupby
from operator import or_

from deckopt.objectives.real.on_curve.strata import deals_lands_alike
from deckopt.sim.jit.structs import zeroed
from deckopt.sim.real.matching import GENERIC, above_zero, colours_alone
from deckopt.sim.real.on_curve import sketch as rough
from deckopt.sim.real.on_curve import state
from deckopt.sim.real.on_curve.cells import HELPER_SIGNS, RUN, Question, Sorter
from deckopt.sim.real.on_curve.sketch import BITS, PIECES, Glance, Helper, Sketch
from deckopt.sim.real.on_curve.state import Card, Game, Target

_EVERY_TURN = 2 ** (BITS - rough.PERHAPS) - 2
_REACH = 2


def new_sorter(game: Game, targets: int, plays_all: bool) -> Sorter:
    """For the first so many targets of a game that has studied its deck."""
    sorter, deck = zeroed(Sorter), _Deck(game)
    sorter.plays_all = plays_all
    if not plays_all:
        deck.describe(sorter.sketch)
    colours = [_colours_in(game, game.targets[row].first_cost) for row in range(targets)]
    # A search finds either a colour or a piece of the set, so there the colours change the game.
    is_split = deck.pieces and not plays_all
    keys = [each & ~deck.colours_of_set if is_split else None for each in colours]
    rows = sorted(range(targets), key=lambda row: (keys[row] or 0, game.targets[row].turn))
    for place, row in enumerate(rows):
        sorter.questions[place].target = row
        deck.ask(sorter.questions[place], game.targets[row], colours[row])
    deck.mark(sorter, targets)
    end = 0
    for key, members in groupby(rows, keys.__getitem__):
        party = sorter.parties[sorter.party_count]
        party.first = end
        party.end = end = end + len(list(members))
        party.colours = reduce(or_, colours) if key is None else key
        sorter.party_count += 1
    return sorter


class _Deck:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._kinds = [game.shuffle.kind_at[slot] for slot in range(game.shuffle.size)]
        self._cards = {kind: game.cards[kind] for kind in self._kinds}
        self._checked = [game.checked[check] for check in range(state.CHECKS)]
        pieces = [kind for kind, card in self._cards.items() if card.is_land and card.assembles]
        self.pieces = sorted(pieces, key=lambda kind: -self._amount(self._cards[kind]))[:PIECES]
        self.colours_of_set = reduce(
            or_, (colours_alone(game.cards[k].sets) for k in self.pieces), 0
        )
        helpers = {k: c.helper for k, c in self._cards.items() if c.helper != state.NONE}
        self._helpers = {kind: game.cards[use] for kind, use in helpers.items()}
        self._lands = {
            k: (c, self._amount(c), self._narrow_mana(c))
            for k, c in self._cards.items()
            if c.is_land
        }
        self._narrow = {card.only_for for card in self._cards.values() if self._narrow_mana(card)}
        self._glances = {kind: self._glance(kind, card) for kind, card in self._cards.items()}

    def ask(self, question: Question, target: Target, colours: int) -> None:
        question.turn, question.total, question.checks = target.turn, target.total, target.checks
        question.is_barred = any(types & ~target.types for types in self._narrow)
        if target.coloured >= target.turn:
            when = rough.FIRST_TURN if target.turn == 1 else rough.ANY_TURN
            question.last_land = colours << when

    def mark(self, sorter: Sorter, targets: int) -> None:
        """Give the cards their signs, and the questions those that they want, as room allows."""
        for slot, kind in enumerate(self._kinds):
            sorter.is_land[slot] = self._cards[kind].is_land
        if not deals_lands_alike(self._game):
            return
        # Where there is a set to complete, it is the searches that count.
        helpers = {k: h for k, h in self._helpers.items() if not (self.pieces and h.own_modes)}
        runs = {frozenset(k for k in helpers if not self._cards[k].is_land): 0}
        if not self.pieces and any(h.digs or h.draws for h in helpers.values()):
            sorter.reach = _REACH
        for question in (sorter.questions[place] for place in reversed(range(targets))):
            for kinds, count in self._lands_wanted(self._game.targets[question.target]):
                if kinds and (kinds in runs or len(runs) < BITS // RUN):
                    run = runs.setdefault(kinds, len(runs))
                    question.signs |= 2 ** min(count, RUN) - 1 << RUN * run
        signs = {
            kind: sum(HELPER_SIGNS << RUN * run for kinds, run in runs.items() if kind in kinds)
            for kind in self._cards
        }
        for slot, kind in enumerate(self._kinds):
            sorter.signs[slot] = signs[kind]

    def _lands_wanted(self, target: Target) -> Iterator[tuple[frozenset[int], int]]:
        """Kinds of land, and how many of them it takes."""
        beyond = target.total - target.turn
        if beyond > 0 and self.pieces:
            yield from ((frozenset([piece]), 1) for piece in self.pieces)
            return
        sets, mana = self._uses_for(target.types, target.turn == 1)
        need = self._game.costs[target.first_cost].need
        for colours in _places(above_zero(need)):
            count = sum((word >> colours & 1) << digit for digit, word in enumerate(need))
            yield frozenset(kind for kind in sets if sets[kind] >> colours & 1), count
        if not all(mana.values()):
            yield frozenset(kind for kind in mana if mana[kind]), min(target.total, target.turn)
        if beyond > 0 or target.turn < RUN:
            yield frozenset(kind for kind in mana if mana[kind] > 1), max(beyond, 1)
        if types := target.needs.types:
            kinds = frozenset(kind for kind in mana if self._cards[kind].source_types & types)
            yield kinds, target.needs.least

    def _uses_for(self, types: int, at_once: bool) -> tuple[dict[int, int], dict[int, int]]:
        """By kind of land: its sets and its mana, for a spell of these types."""
        sets, mana = {}, {}
        for kind, (card, amount, narrow) in self._lands.items():
            is_barred = card.only_for & ~types != 0
            works = (
                not at_once or self._glances[kind].untapped >> rough.FIRST_TURN & GENERIC - 1 > 0
            )
            sets[kind] = (card.sets if is_barred else card.best_sets) * works
            mana[kind] = (min(amount, 1) if card.assembles else amount - narrow * is_barred) * works
        return sets, mana

    def describe(self, sketch: Sketch) -> None:
        game, glances = self._game, self._glances
        sketch.saves_colours = all(h.help != state.GIVES_MANA for h in self._helpers.values())
        fetches = [card for card in self._cards.values() if card.is_land and card.finds_play]
        found = {game.sources[c.modes[n]].kind for c in fetches for n in range(1, c.mode_count)}
        for slot, kind in enumerate(self._kinds):
            sketch.glances[slot] = glances[kind]
            if game.copy_at[slot] == 0:
                found_as = glances[kind].pieces | rough.FETCHABLE * (kind in found)
                sketch.glances[slot].found_as = found_as
        for place, kind in enumerate([*self.pieces, *self.pieces[:1]]):
            sketch.pieces[place] = glances[kind]
        uses = sorted(self._uses(), key=lambda use: _preference(self._game.cards[use[0]]))[:BITS]
        bits = {use: 1 << place for place, use in enumerate(uses)}
        for place, (kind, slot) in enumerate(uses):
            card, helper = self._game.cards[kind], sketch.helpers[place]
            self._describe_helper(helper, card)
            helper.gives.helpers = bits.get((card.then, slot), 0)
            sketch.glances[slot].helpers |= 0 if card.is_pending else 1 << place
            for (_, other), bit in bits.items() if card.digs else ():
                is_fit = self._cards[self._kinds[other]].types & card.takes_types
                helper.may_take |= bit if is_fit else 0
        prices = [sketch.helpers[place].price for place in range(len(uses))]
        for mana in range(rough.MOST_MANA + 1):
            sketch.paid_by_mana[mana] = _word(price <= mana for price in prices)
        needs = [_colours_in(self._game, self._game.cards[kind].cost) for kind, _ in uses]
        for colours in range(GENERIC):
            sketch.paid_by_colours[colours] = _word(not n or n & colours > 0 for n in needs)

    def _uses(self) -> Iterator[tuple[int, int]]:
        """Each that a sketch casts, with its slot. Those that pay for themselves count as mana."""
        for slot, kind in enumerate(self._kinds):
            use = self._cards[kind].helper
            while use != state.NONE and self._game.cards[use].help < state.PAYS_FOR_ITSELF:
                yield use, slot
                use = self._game.cards[use].then

    def _glance(self, kind: int, card: Card) -> Glance:
        glance = zeroed(Glance)
        if card.is_land:
            self._describe_land(glance, kind, card)
        elif card.helper != state.NONE:
            use = self._game.cards[card.helper]
            if use.help == state.PAYS_FOR_ITSELF:
                gain = use.gain - self._game.costs[use.cost].total * use.is_ritual
                glance.counts = max(gain, 0) << rough.EXTRA | 1 << rough.ODD
                glance.best_checks = self._checks(use.best_sets)
        return glance

    def _describe_land(self, glance: Glance, kind: int, card: Card) -> None:
        source, amount = self._game.sources[card.modes[0]], self._amount(card)
        more = rough.SET_MANA if card.assembles else rough.EXTRA
        glance.counts = (
            (1 + card.bounces) << rough.DROPS
            | (amount == 0) << rough.DRY
            | max(amount - 1 - card.bounces, 0) << more
            | self._narrow_mana(card) << rough.NARROW
            | (source.is_fleeting or card.bounces or source.pay != 0) << rough.ODD
            | (card.finds_play > 0) << rough.FETCHES
        )
        glance.colours, glance.best_checks = colours_alone(card.best_sets), card.best_checks
        glance.sure_checks = self._checks(card.sets) if card.mode_count == 1 else 0
        glance.pieces = 1 << self.pieces.index(kind) if kind in self.pieces else 0
        test = (card.finds_untapped if card.finds_play else card.untapped).test
        turns = _EVERY_TURN if test == state.ALWAYS else card.untapped_turns & _EVERY_TURN
        if colours := colours_alone(card.untapped_sets):
            glance.untapped = (
                colours << rough.ANY_TURN
                | colours * (turns >> 1 & 1 or test == state.IN_HAND) << rough.FIRST_TURN
                | (turns | (test > state.LANDS)) << rough.PERHAPS
            )

    def _describe_helper(self, helper: Helper, card: Card) -> None:
        sources = [self._game.sources[card.modes[mode]] for mode in range(card.mode_count)]
        helper.price, helper.gain = self._game.costs[card.cost].total, card.gain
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

    def _amount(self, land: Card) -> int:
        return max(self._game.sources[land.modes[0]].amount, land.finds_play)

    def _narrow_mana(self, card: Card) -> int:
        source = self._game.sources[card.modes[0]]
        return source.amount - source.sure_amount if card.is_land and card.only_for else 0

    def _checks(self, sets: int) -> int:
        return _word(sets >> colours & 1 for colours in self._checked) if sets else 0


def _preference(card: Card) -> tuple[int, bool, int]:
    return -card.help, not card.is_pending, card.rank


def _word(bits: Iterator[int]) -> int:
    return sum(bit << place for place, bit in enumerate(bits))


def _places(word: int) -> Iterator[int]:
    word %= 2**64
    while word:
        yield (word & -word).bit_length() - 1
        word &= word - 1


def _colours_in(game: Game, cost: int) -> int:
    colours: int = reduce(or_, game.costs[cost].symbols.to_bytes(8))
    return colours & ~GENERIC
