"""A quick estimate of `on-curve` for many mana bases at once, from counts of sources alone.

It has no noise, so it tells apart lands that a simulation would need millions of games for. It only
picks the base from which the search starts: every figure that is reported comes from games.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np

from deckopt.cards.effects.conditions import OPPONENTS, TURN, fits, read_condition
from deckopt.cards.effects.fine_print import Played
from deckopt.cards.effects.symbols import GENERIC, Mana, Symbol, read_mana
from deckopt.objectives.objective import Decks, Scores
from deckopt.objectives.real.on_curve.objective import POINT, OnCurve
from deckopt.objectives.real.on_curve.sources import chance_by_sources

# All of these are rough averages of what the simulation does.
_TURNS = 1, 2, 3, 4
_EARLY_DROPS = 4.3  # Lands played in the turns in which life and delays count.
_TAPS, _PAINFUL_TAPS = 2.3, 1.1  # Of one of them: in all, and for the colours of a pain land.
_NEEDED_UNTAPPED = 0.6  # How often a land's mana is of use on the turn that it enters.
_MISSED_SPELLS = 0.015  # What `on-curve` itself loses with a turn that is held back.
_EXTRA_MANA = 0.12  # And gains with a mana to spare, for a spell that can use it.
_LANDS_ON_TURN = 1, 0.98, 0.88, 0.72, 0.55, 0.4  # The chance of enough of them.
# What a card is worth as a source of a colour, if it is not simply a land that makes it.
_ONE_OF_SEVERAL, _FILTER, _COSTLY_FILTER, _SPELL_SOURCE, _WHILE_NEW = 0.8, 0.75, 0.25, 0.6, 0.15
_LIFE_SURCHARGE = 1.2  # Good habits favour lands that cost life, and this holds them in check.
_FIRST_CHOICE = 0.25  # How much less the other colours compete with the one that is needed most.
# Players would rather cast every spell fairly well than most of them a little better, so a chance
# below the first figure costs extra, and a rare spell counts for more than its share.
_RELIABLE, _STRANDED = 0.9, 2.0

Holds = Callable[[str, int], Scores]  # The chance of a condition on a turn, for each deck.


class Demand(NamedTuple):
    """Spells that ask the same of the lands."""

    symbols: Mana  # The coloured ones.
    turn: int
    allowed: frozenset[str]  # The phrases of restricted mana that they fit.


class Estimate:
    """`objective` has the spells. A deck is a row of counts of `lands`."""

    def __init__(self, objective: OnCurve, lands: Sequence[Played], land_count: int) -> None:
        self._objective, self._lands, self._count = objective, lands, land_count
        copies = objective.with_commanders(objective.usual_deck)
        in_deck = zip(objective.played, objective.usual_deck.tolist(), strict=False)
        self._others = [
            (card, n) for card, n in in_deck if n and not (card.is_land and not card.cost)
        ]
        self._size = land_count + sum(count for _, count in self._others)
        counted = {k: each for k, each in objective.usual_costs.items() if not each.uncounted}
        total = max(sum(copies[kind] for kind in counted), 1)
        self._spells = [
            (objective.played[k], each, copies[k] / total) for k, each in counted.items()
        ]
        only = {land.instead.only for land in lands if land.instead and land.instead.only}
        self.demands: defaultdict[Demand, float] = defaultdict(float)  # Their shares of the spells.
        for card, casting, share in self._spells:
            allowed = frozenset(phrase for phrase in only if fits(phrase, card.words))
            # A one-mana answer is as often wanted a turn later.
            turns = [casting.turn, max(casting.turn, 1 + ("creature" not in card.words))]
            for turn in turns:
                self.demands[Demand(tuple(filter(None, casting.modes[0])), turn, allowed)] += (
                    share / 2
                )
        due = [sum(s for d, s in self.demands.items() if d.turn == turn) for turn in (0, *_TURNS)]
        urgency = np.array([due[turn] + due[turn - 1] / 2 + 0.1 for turn in _TURNS])
        self._urgency = urgency / urgency.sum()
        self.fetches = [kind for kind, land in enumerate(lands) if land.finds]
        self.finds = np.array([self._found_by(lands[kind]) for kind in self.fetches]).reshape(
            -1, len(lands)
        )
        self._has_type = cache(lambda phrase: self._each(lambda land: fits(phrase, land.words)))
        self._makes, self._helpers = cache(self._sources), cache(self._spell_sources)
        self._ramps = self._each(self._ramp)
        self._entering: defaultdict[bool | str, list[int]] = defaultdict(list)
        for kind, land in enumerate(lands):
            self._entering[land.enters_tapped].append(kind)
        self._needs_feeding = self._each(
            lambda land: bool(land.instead and land.instead.pay and not land.choices)
        )

    def scores(self, decks: Decks) -> Scores:
        counts = decks.astype(float)
        holds = cache(lambda condition, turn: self._chance(counts, condition, turn))
        untapped = np.array([self._untapped(counts, turn, holds) for turn in _TURNS])
        share = (counts * np.tensordot(self._urgency, 1 - untapped, 1)).sum(axis=1) / self._count
        delays = _EARLY_DROPS * _NEEDED_UNTAPPED * share * (0.6 + share)  # A few find a quiet turn.
        price = POINT * self._objective.tapped_price + _MISSED_SPELLS
        life = POINT * _LIFE_SURCHARGE * self._objective.life_price * self._life(counts)
        ramp = counts @ self._ramps * _EARLY_DROPS / self._count
        score: Scores = self._colours(counts, untapped[0], holds) + ramp - price * delays - life
        return score

    @property
    def lateness(self) -> Scores:
        """1 for a land that enters untapped on turn 6 but not on turn 1, and −1 for the reverse."""
        some = np.ones((1, len(self._lands)))
        early, late = (self._untapped(some, t, partial(self._chance, some))[0] for t in (1, 6))
        lateness: Scores = np.sign((late - early).round(1))
        return lateness

    def with_type(self, counts: Scores, phrase: str) -> Scores:
        """The lands that have a type, or can find one that has."""
        can_find = counts @ (self.finds * self._has_type(phrase)).T > 0
        total: Scores = counts @ self._has_type(phrase) + (counts[:, self.fetches] * can_find).sum(
            axis=1
        )
        return total

    def _each(self, of: Callable[[Played], float]) -> Scores:
        return np.array([of(land) for land in self._lands], float)

    def _found_by(self, card: Played) -> Scores:
        return self._each(lambda land: bool(card.finds and card.finds.can_find(land)))

    def _chance(self, counts: Scores, condition: str, turn: int) -> Scores:
        """That a condition on the other lands holds for the land drop of that turn."""
        phrases, least, most, in_hand = read_condition(condition)
        known = {"land": turn - 1, TURN: turn, OPPONENTS: self._objective.table_size - 1}
        if phrases[0] in known and not in_hand:
            return np.full(len(counts), float(least <= known[phrases[0]] <= most))
        chance = np.ones(len(counts))
        others = max(2.4 - 0.4 * turn, 0.6) if in_hand else (turn - 1) * 1.1  # The order is free.
        for phrase in phrases:
            fitting = counts @ self._has_type(phrase) if in_hand else self.with_type(counts, phrase)
            share = np.clip(fitting / max(self._count - 1, 1), 0, 1)
            chance *= (1 - (1 - share) ** (others / max(least, 1))) ** least * (others >= least - 1)
        return chance

    def _untapped(self, counts: Scores, turn: int, holds: Holds) -> Scores:
        def chance(tapped: bool | str) -> Scores | float:
            return (
                holds(tapped.removeprefix("unless "), turn)
                if isinstance(tapped, str)
                else 1 - tapped
            )

        chances = np.empty_like(counts)
        for tapped, kinds in self._entering.items():
            chances[:, kinds] = np.reshape(chance(tapped), (-1, 1))
        if turn == 1:
            chances *= 1 - self._needs_feeding
        has_untapped = (counts * (chances > 0.5)) @ self.finds.T > 0
        for row, kind in enumerate(self.fetches):
            land = self._lands[kind]
            assert land.finds
            at_once = chance(land.finds.tapped) * has_untapped[:, row]
            # Mana of its own is there at once, though not in the colours that it finds.
            chances[:, kind] *= np.maximum(at_once, 0.4 * bool(land.choices and turn > 1))
        return chances

    def _life(self, counts: Scores) -> Scores:
        shock = self._each(lambda land: land.entering_life * _NEEDED_UNTAPPED)
        own = self._each(
            lambda land: land.search_life + land.life * (_PAINFUL_TAPS if land.without else _TAPS)
        )
        fetched = (counts * shock) @ self.finds.T / np.maximum(counts @ self.finds.T, 1)
        each: Scores = counts @ (shock + own) + (counts[:, self.fetches] * fetched).sum(axis=1)
        return each * _EARLY_DROPS / self._count

    def _colours(self, counts: Scores, untapped: Scores, holds: Holds) -> Scores:
        # Fetch lands run dry if they outnumber what they find, and with basics they must choose.
        stock = counts @ self.finds.any(axis=0) / (0.7 * counts[:, self.fetches].sum(axis=1) + 1)
        duals = (counts * self._each(lambda land: len(land.mana_colours) > 1)) @ self.finds.T
        reach = stock.clip(0, 1)[:, np.newaxis] * (1 - (1 - _ONE_OF_SEVERAL) * 0.45**duals)

        @cache
        def sources(colours: Symbol, allowed: frozenset[str], at_once: bool) -> Scores:
            sure, conditional = self._makes(colours, allowed)
            worth = np.tile(sure, (len(counts), 1))
            for kind, needs in conditional:
                least = self._lands[kind].works_when_new * (1 if at_once else _WHILE_NEW)
                worth[:, kind] = least + (1 - least) * holds(needs, 1 if at_once else 3)
            found = (1 - 0.1 ** (counts @ (self.finds * sure).T)) * reach
            worth[:, self.fetches] = np.maximum(worth[:, self.fetches], found)
            total: Scores = (counts * worth * (untapped if at_once else 1)).sum(axis=1)
            for copies, finds in () if at_once else self._helpers(colours):
                total += _SPELL_SOURCE * copies * (finds is None or counts @ (finds * sure) > 0)
            return total

        def chance(colours: Symbol, demand: Demand) -> Scores:
            due = sum(symbol <= colours for symbol in demand.symbols)
            draws_first = self._objective.first_draws[0]
            table = chance_by_sources(due, demand.turn, self._count, self._size, draws_first)
            have = sources(colours, demand.allowed, demand.turn == 1)
            return np.interp(have, np.arange(len(table)), table)

        score = np.zeros(len(counts))
        for demand, share in self.demands.items():
            if demand.symbols:
                each = np.prod([chance(colours, demand) for colours in set(demand.symbols)], axis=0)
                together = chance(
                    GENERIC.union(*demand.symbols), demand
                )  # One land pays one symbol.
                has_lands = _LANDS_ON_TURN[min(demand.turn, len(_LANDS_ON_TURN)) - 1]
                castable = np.minimum(each, together)
                # No base is reliable on turn 1, or for four symbols of one of its colours.
                heaviest = max(map(demand.symbols.count, demand.symbols))
                shortfall = (_RELIABLE - castable).clip(0) * (demand.turn > 1 and heaviest < 4)
                score += share * has_lands * castable - _STRANDED * share**0.5 * shortfall**2
        return score

    def _sources(
        self, colours: Symbol, allowed: frozenset[str]
    ) -> tuple[Scores, list[tuple[int, str]]]:
        """What each land is worth as a source by itself, and the conditions on which others are."""
        worth, conditional = np.zeros(len(self._lands)), []
        for kind, land in enumerate(self._lands):
            hits = [any(unit & colours for unit in made) for made in land.choices]
            # The more colours a choice has to serve, the more often it is made for another.
            rivals = max(len(land.mana_colours & self.colours) - 1, 1.0)
            rivals *= _FIRST_CHOICE if self._heaviest in colours else 1
            worth[kind] = any(hits) * (1 if all(hits) else _ONE_OF_SEVERAL ** (rivals**0.8))
            better = land.instead
            if worth[kind] or not better or (better.only and better.only not in allowed):
                continue
            made = read_mana(better.makes)
            if better.needs and any(unit & colours for unit in made):
                conditional.append((kind, better.needs))
            elif any(unit & colours for unit in made):
                worth[kind] = (_FILTER if len(made) > 1 else _COSTLY_FILTER) if better.pay else 1
        return worth, conditional

    @cached_property
    def colours(self) -> frozenset[str]:
        return GENERIC.union(*(symbol for demand in self.demands for symbol in demand.symbols))

    @cached_property
    def _heaviest(self) -> str:
        def pips(colour: str) -> float:
            return sum(s * d.symbols.count(frozenset(colour)) for d, s in self.demands.items())

        return max(sorted(self.colours), key=pips, default="")

    def _spell_sources(self, colours: Symbol) -> list[tuple[int, Scores | None]]:
        """The copies of each spell that makes the colours, or that finds these lands."""
        uses = [(use, n) for card, n in self._others for use in card.every_use]
        uses = [(use, n) for use, n in uses if not any(map(use.needs, colours))]
        makers = sum(n for use, n in uses if use.mana_colours & colours)
        return [(makers, None), *((n, self._found_by(use)) for use, n in uses if use.finds)]

    def _ramp(self, land: Played) -> float:
        """What its mana beyond the first adds."""
        better = (
            land.instead if land.instead and not (land.instead.pay or land.instead.needs) else None
        )
        gain = 0.0
        for card, casting, share in self._spells:
            made = [*land.choices]
            if better and fits(better.only or "card", card.words):
                made.append(read_mana(better.makes))
            payable = sum(symbol <= {"C"} for symbol in casting.modes[0])
            is_used = max(map(len, made), default=0) > 1 and payable > 1
            gain += share * is_used * min((casting.turn - 1) / 3, 1)
        return _EXTRA_MANA * gain
