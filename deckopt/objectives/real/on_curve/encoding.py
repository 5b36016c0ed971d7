"""Turns descriptions of cards into the state that the kernels play from."""

import math
from collections.abc import Mapping, Sequence
from copy import copy
from functools import cached_property

from deckopt import limits
from deckopt.cards.card import BASIC_TYPES
from deckopt.cards.effects.conditions import OPPONENTS, TURN, fits, fold_phrase, read_condition
from deckopt.cards.effects.fine_print import Played
from deckopt.cards.effects.symbols import Mana, colour_bits, coloured_symbols, read_mana
from deckopt.cards.effects.usual_costs import Casting
from deckopt.errors import InputError
from deckopt.sim.jit.structs import zeroed
from deckopt.sim.real import matching
from deckopt.sim.real.matching import GENERIC, pack, sets_with
from deckopt.sim.real.on_curve import state
from deckopt.sim.real.on_curve.state import Card, Condition, Game, Source

_MOST_PHRASES = 62
# The fields that a card's row, or a source's, has in common with `Played`.
_AS_THEY_ARE = (
    "bounces", "is_ritual", "search_life", "scries", "digs", "leaves_rest", "draws",
    "draws_later", "land_drops",
)  # fmt: skip
_CATCHES = (
    "life", "entering_life", "uses", "turns", "until_land", "works_when_new", "draws_when_spent",
)  # fmt: skip


class Encoding:
    """Writes the cards of a study into a new `game`: the commanders last, then second uses.

    `castings` has, by kind, how the deck usually casts each spell.
    """

    def __init__(
        self, cards: Sequence[Played], castings: Mapping[int, Casting], players: int
    ) -> None:
        self.game = zeroed(Game)
        self._kinds, self._players = len(cards), players
        uses = [
            (kind, use)
            for kind, card in enumerate(cards)
            for use in (card.cycled, card.then)
            if use
        ]
        self._cards = [*cards, *(use for _, use in uses)]
        _check_room(len(self._cards), state.BLANK, "uses in all")
        phrases = [each for card in self._cards for each in _phrases(card)]
        phrases += [each for casting in castings.values() for each in _sought(casting)]
        self._phrases = list(dict.fromkeys(phrases))
        self._source_count = self._cost_count = 0
        _check_room(len(self._phrases), _MOST_PHRASES, "kinds of condition")
        own = [self._add_sources(kind, card) for kind, card in enumerate(self._cards)]
        for kind in range(len(self._cards)):
            self._add_card(kind, own, castings.get(kind))
        for number, (kind, use) in enumerate(uses, len(cards)):
            self._add_use(kind, number, is_pending=use is cards[kind].then)
        for kind in range(len(cards)):
            self._add_bounds(kind)
        for rank, kind in enumerate(sorted(range(len(own)), key=self._most_expensive_first)):
            self.game.cards[kind].rank = rank
        self.game.rows = len(own)
        self.game.changes_lands = any(card.reflects or card.lands_make for card in cards)

    def __copy__(self) -> "Encoding":
        twin = object.__new__(Encoding)
        vars(twin).update(vars(self), game=copy(self.game))
        return twin

    @cached_property
    def has_ramp(self) -> bool:
        """Whether anything gives more mana than one land a turn does."""
        sources = (self.game.sources[number] for number in range(self._source_count))
        rows = ((kind < self._kinds, self.game.cards[kind]) for kind in range(self.game.rows))
        return any(source.amount > source.is_land for source in sources) or any(
            row.land_drops or row.finds_play > (is_card and row.is_land) for is_card, row in rows
        )

    @property
    def has_pieces(self) -> bool:
        """Whether some cards make a set, like the Urza lands."""
        return any(self.game.cards[kind].assembles for kind in range(self._kinds))

    def sought_types(self, casting: Casting) -> int:
        return sum(map(self._bit, set(_sought(casting))))

    def restricted_types(self, words: frozenset[str]) -> int:
        """Those of a spell's types that some source asks for."""
        asked = {self.game.sources[number].only_for for number in range(self._source_count)}
        return self._types(words) & sum(asked)  # Each is a single bit.

    def _add_card(self, kind: int, own: list[list[int]], casting: Casting | None) -> None:
        card, row = self._cards[kind], self.game.cards[kind]
        search, sources = card.finds, self.game.sources
        found = [
            mode
            for other, land in enumerate(self._cards[: self._kinds])
            if search and other != kind and search.can_find(land)
            for mode in own[other]
        ]
        # A fetch land with nothing left to find stays in play as a source of no mana.
        modes = [*own[kind], *found]
        for place, mode in enumerate(modes):
            row.modes[place] = mode
        row.own_modes, row.mode_count = len(own[kind]), len(modes)
        row.origin, row.types, row.is_land = kind, self._types(card.words), card.is_land
        row.helper = row.then = row.cost = state.NONE
        for key in _AS_THEY_ARE:
            setattr(row, key, getattr(card, key))
        row.takes = card.digs if card.takes_all else card.takes
        row.takes_types = self._bit(card.of) if card.takes else 0
        row.finds_untapped = self._untapped(search.tapped if search else True)
        row.untapped = row.finds_untapped
        if card.is_source:
            first = sources[own[kind][0]]
            row.untapped, row.only_for = first.untapped, first.only_for
            row.wanted_types, row.assembles = first.wanted_types, first.needs.test == state.EACH
            row.is_fleeting = first.is_fleeting
            is_unsure = card.is_land and card.instead and card.instead.needs
            row.gain = 1 if is_unsure else first.amount - card.bounces
            row.narrow_gain = max(row.gain - first.sure_amount, 0) if first.only_for else 0
        if search:
            row.finds_play, row.finds_hand = search.play, search.hand
            row.gain = max(row.gain, search.play)
        if kind >= self._kinds:
            self._add_spell(card, row, card.costs[0])
        elif casting and not (casting.uncounted and (card.cycled or not card.helps)):
            self._add_spell(card, row, casting.modes[0])
            is_discounted = not card.costs or len(casting.modes[0]) < len(card.costs[0])
            row.first_turn = casting.turn * is_discounted
            row.helper = kind if row.help and not is_discounted else state.NONE
            row.worth = row.worth if card.value is None else card.value

    def _add_spell(self, card: Played, row: Card, price: Mana) -> None:
        row.cost = self.add_costs([price])[0]
        row.needed_sets = matching.above_zero(self.game.costs[row.cost].need)
        if card.helps and (row.gain or card.land_drops):
            at_once = row.untapped.test != state.NEVER and row.gain > len(price)
            row.help = state.PAYS_FOR_ITSELF if at_once or card.is_ritual else state.GIVES_MANA
        elif card.helps:
            row.help = state.GIVES_CARDS
        # A rock is worth only what it lets the other spells do.
        is_rock = row.help >= state.GIVES_MANA and "creature" not in card.words
        row.worth = 0 if is_rock else max(len(price), not row.help)
        is_sure = (row.gain and not card.uses and not card.is_ritual) or card.finds
        is_slow = card.then or not row.help or len(price) > 1
        row.halves = 0 if is_slow else 2 if is_sure or card.scries + card.digs > 1 else 1

    def _add_use(self, kind: int, number: int, is_pending: bool) -> None:
        row, use = self.game.cards[kind], self.game.cards[number]
        use.origin, use.is_pending = kind, is_pending
        if is_pending:
            row.then = number
        elif row.helper == state.NONE or self._total(number) < self._total(kind):
            row.helper = number

    def _total(self, kind: int) -> float:
        cost = self.game.cards[kind].cost
        return math.inf if cost == state.NONE else self.game.costs[cost].total

    def _most_expensive_first(self, kind: int) -> tuple[float, bool]:
        """A card that the deck cycles goes by that cost."""
        helper = self.game.cards[kind].helper
        return -self._total(kind if helper == state.NONE else helper), helper != state.NONE

    def _add_bounds(self, kind: int) -> None:
        """What `shortcuts` must allow for, however the card is played."""
        card, row = self._cards[kind], self.game.cards[kind]
        has_helper = row.helper != state.NONE
        use = self._cards[row.helper] if has_helper else card
        used = self.game.cards[row.helper] if has_helper else row
        most_mana = max(
            (self.game.sources[used.modes[m]].amount for m in range(used.mode_count)), default=0
        )
        flows = use.finds or use.draws or use.scries or use.digs or use.draws_later or use.then
        searches = bool(has_helper and (flows or use.draws_when_spent or use.land_drops))
        is_open_ended = searches or card.bounces
        recolours = card.reflects or card.lands_make or (card.instead and card.instead.pay)
        boosts = bool(is_open_ended or recolours or most_mana > 1 or use is not card)
        is_lasting = not (card.uses or card.turns or card.until_land or card.cycled)
        row.makes_mana = bool(card.choices) and all(card.choices) and is_lasting
        row.traits = state.BOOSTS * boosts | state.SEARCHES * searches
        row.traits |= state.FETCHES * (row.finds_play > 0)
        row.extra_mana = state.UNBOUNDED if is_open_ended else max(most_mana - card.is_land, 0)
        if not (has_helper or (boosts and card.is_land)):
            row.plain_until = limits.TURNS
        elif not card.is_land and used.help != state.PAYS_FOR_ITSELF:
            row.plain_until = self.game.costs[used.cost].total

    def add_costs(self, costs: Sequence[Mana]) -> tuple[int, int]:
        first = self._cost_count
        self._cost_count += len(costs)
        _check_room(self._cost_count, state.COSTS, "different costs")
        for place, cost in enumerate(costs):
            row = self.game.costs[first + place]
            row.total = len(cost)
            row.symbols = pack([colour_bits(symbol) or GENERIC for symbol in cost])
            coloured = coloured_symbols(cost)
            row.due, row.need = matching.due_for(coloured), matching.need_for(coloured)
        return first, self._cost_count

    def _add_sources(self, kind: int, card: Played) -> list[int]:
        choices = card.choices or [()] * (card.is_land or card.is_source)
        numbers = [self._add_source(kind, card, made) for made in choices]
        if numbers and (card.life or card.uses or card.turns or card.until_land):
            keys = {key: getattr(card, key) for key in ("types", "cost", "back")}
            is_gone = card.turns or card.until_land
            made = read_mana("" if is_gone else card.without)
            spare = self._add_source(kind, Played.model_validate(keys), made)
            for number in numbers:
                self.game.sources[number].spare = spare
        return numbers

    def _add_source(self, kind: int, card: Played, made: Mana) -> int:
        self._source_count += 1
        _check_room(self._source_count, state.SOURCES, "ways to make mana")
        row = self.game.sources[self._source_count - 1]
        row.kind, row.is_fleeting = kind, bool(card.uses or card.turns or card.until_land)
        for key in _CATCHES:
            setattr(row, key, getattr(card, key))
        self._fill_source(row, card, made)
        return self._source_count - 1

    def _fill_source(self, row: Source, card: Played, made: Mana) -> None:
        made = made or (frozenset(),) * card.reflects
        row.is_land, row.bounces, row.reflects = card.is_land, card.bounces, card.reflects
        row.makes, row.amount, row.colours = _made(made), len(made), _colours(made)
        row.is_simple = len(made) == 1 and not (card.instead or card.reflects or card.lands_make)
        row.sure_amount = len(made)
        row.sets = row.best_sets = sets_with(_colours(made))
        row.possible_sets = -1 if card.reflects or card.lands_make else row.sets
        row.untapped = self._untapped(card.enters_tapped)
        words = set(card.words)
        if card.lands_make:
            granted = read_mana(card.lands_make)
            row.lands_make = _made(granted)
            words |= {name.lower() for name, mana in BASIC_TYPES.items() if mana in granted[0]}
        row.types = self._types(words if card.is_land else card.words)
        if ability := card.instead:
            better = read_mana(ability.makes)
            row.instead, net = _made(better), len(better) - bool(ability.pay)
            row.amount, row.loses_mana = max(len(made), net), net < max(len(made), 1)
            row.possible_sets |= sets_with(_colours(better))
            if not row.loses_mana:
                row.best_sets = sets_with(_colours(made + better))
            row.needs = self.condition(ability.needs)
            row.only_for = self._bit(ability.only) if ability.only else 0
            if ability.pay:
                row.pay = _colours(read_mana(ability.pay)) or GENERIC
            if not ability.only:
                row.colours = _colours(made + better)
        row.adds_mana = row.amount > 1 and row.needs.test == state.ALWAYS and not card.bounces
        for condition in row.untapped, row.needs:
            row.wanted_types |= 0 if condition.test == state.IN_HAND else condition.types

    def _untapped(self, tapped: bool | str) -> Condition:
        if isinstance(tapped, str):
            return self.condition(tapped.removeprefix("unless "))
        return _settled(not tapped)

    def condition(self, text: str | None) -> Condition:
        if text is None:
            return _settled(True)
        phrases, least, most, in_hand = read_condition(text)
        if phrases == (OPPONENTS,):
            return _settled(least <= self._players - 1 <= most)
        if phrases == (TURN,):
            return Condition(state.WHEN, 0, least, most)
        if phrases == ("land",) and not in_hand:
            return Condition(state.LANDS, 0, least, most)
        test = state.IN_HAND if in_hand else state.EACH if len(phrases) > 1 else state.COUNT
        return Condition(test, sum(map(self._bit, set(phrases))), least, most)

    def _bit(self, phrase: str) -> int:
        return 1 << self._phrases.index(fold_phrase(phrase))

    def _types(self, words: frozenset[str] | set[str]) -> int:
        return sum(self._bit(phrase) for phrase in self._phrases if fits(phrase, words))


def _phrases(card: Played) -> list[str]:
    tapped = [card.tapped, card.finds and card.finds.tapped]
    texts = [text.removeprefix("unless ") for text in tapped if isinstance(text, str)]
    texts += [card.instead.needs] if card.instead and card.instead.needs else []
    only = [fold_phrase(card.instead.only)] if card.instead and card.instead.only else []
    return [
        *only,
        *[fold_phrase(card.of)] * bool(card.takes),
        *(phrase for text in texts for phrase in read_condition(text).phrases),
    ]


def _sought(casting: Casting) -> list[str]:
    """The land types that a spell needs, or that make it cheaper."""
    needed = read_condition(casting.needs).phrases if casting.needs else ()
    return [*needed, *(name.lower() for name in BASIC_TYPES if casting.per_type)]


def _settled(holds: bool) -> Condition:
    return Condition(state.ALWAYS if holds else state.NEVER, 0, 0, 0)


def _colours(mana: Mana) -> int:
    return colour_bits(frozenset().union(*mana))


def _made(mana: Mana) -> int:
    return pack([colour_bits(unit) | GENERIC for unit in mana])


def _check_room(count: int, room: int, what: str) -> None:
    if count > room:
        raise InputError(f"The cards have more than {room} {what}. Leave some cards out.")
