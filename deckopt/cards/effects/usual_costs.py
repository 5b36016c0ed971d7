"""The cost at which a deck really casts each of its spells, and the turn; or why it never does."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from deckopt import limits
from deckopt.cards.card import BASIC_TYPES
from deckopt.cards.effects.conditions import fits
from deckopt.cards.effects.fine_print import Played
from deckopt.cards.effects.symbols import GENERIC, Mana, mana_value, read_cost, read_costs, write
from deckopt.cards.effects.typical_game import TURNS, TypicalGame
from deckopt.cards.effects.vocabulary import THIS, Effect, Step, read_amount, read_tests

_TOP_END = 5  # Mana. A deck that can get round such a cost means to.
_HARD_CAST = 3  # Up to this, a player would rather pay mana than a second card.
_PITCH_SHARE = 0.15  # Of the deck, to have a card of one colour to spare.
_THEME_SHARE = 0.05  # Of the deck, for enablers or outlets to be its plan: three cards of sixty.
_COMPANION_TAX = 3
_TAPPED_FOR_MANA = {"delve": ("card", "graveyard"), "convoke": ("creature", "play"),
                    "improvise": ("artifact", "play")}  # fmt: skip
_CHEATS = re.compile(
    r"(?i)(?!.*mana value (?:\w or less|equal|less))"
    r".*?\b(creature|permanent|artifact|vehicle) cards?\b.*(?:onto|to) the battlefield"
)


class Casting(NamedTuple):
    costs: tuple[str, ...]  # Any one will do.
    turn: int
    needs: str = ""  # A condition on the lands, as Fireblast needs two Mountains.
    domain: int = 0  # The basic land types that these costs count on,
    per_type: int = 0  # and the mana that each saves.
    uncounted: str = ""  # Why the deck does not mean to pay for it.

    @property
    def modes(self) -> tuple[Mana, ...]:
        """The modes of payment, cheapest first."""
        return read_costs(self.costs)

    def needs_colour(self, colour: str) -> bool:
        return all(frozenset(colour) in mode for mode in self.modes)


def is_spell(card: Played) -> bool:
    """Whether there is any way to pay for it."""
    return bool(card.printed_costs or card.usual_cost or any(_suspends(card)))


class UsualCosts:
    """`counts` is the deck that sets the scene. It may lack a card that is asked about."""

    def __init__(self, cards: Sequence[Played], counts: Sequence[float]) -> None:
        self._cards, self._size = list(zip(cards, counts, strict=True)), sum(counts)
        self._game = TypicalGame(cards, counts)
        self._discarding, self._milling = map(self._share_that, (_discards, _mills))

    def of(self, card: Played, *, is_companion: bool = False) -> Casting:
        """On the first turn on which one land a turn pays for it, unless the card names its own."""
        options = self._options(card)
        due = [each.turn for each in options if len(each.modes[0]) <= each.turn] or [limits.TURNS]
        first = max(min(due), (_COMPANION_TAX + 1) * is_companion)
        usual = self.on_turn(card, card.turn or first, is_companion=is_companion)
        is_meant = card.counted or card.turn or card.usual_cost
        reason = "" if is_meant else self._never_cast(card, usual)
        return usual._replace(uncounted="ignored" if card.counted is False else reason)

    def on_turn(self, card: Played, turn: int, *, is_companion: bool = False) -> Casting:
        """The least that the deck usually pays on that turn. A discount takes time to earn."""
        options = self._options(card)
        in_time = [each for each in options if each.turn <= turn]
        best = min([*in_time, options[0]], key=lambda each: len(each.modes[0]))
        if is_companion and turn <= _COMPANION_TAX:
            best = best._replace(costs=tuple(f"{{{_COMPANION_TAX}}}{cost}" for cost in best.costs))
        return best._replace(turn=turn)

    def _options(self, card: Played) -> list[Casting]:
        """Each with the first turn on which it is to be had. Any printed cost comes first."""
        printed = [self._printed(card)] if card.printed_costs or card.usual_cost else []
        if card.usual_cost:
            return printed
        suspended = [
            Casting((row.pay or "{0}",), _turn_for(mana_value(row.pay))) for row in _suspends(card)
        ]
        return [*printed, *self._discounted(card), *self._alternatives(card), *suspended]

    def _printed(self, card: Played) -> Casting:
        halves = card.back.cost if card.back and card.back not in card.curve_faces else []
        costs = card.usual_cost or [*card.printed_costs, *halves]
        # Lands are played for the first of the cheapest, so it is the one that suits them best.
        costs = sorted(costs, key=lambda text: -self._fewest_sources(read_cost(text)[0]))
        return Casting(tuple(costs), _turn_for(min(map(mana_value, costs))))

    def _fewest_sources(self, cost: Mana) -> float:
        def sources(symbol: frozenset[str]) -> float:
            return sum(count for card, count in self._cards if card.mana_colours & symbol)

        return min(map(sources, filter(None, cost)), default=self._size)

    def _discounted(self, card: Played) -> Iterator[Casting]:
        """On each turn, after what its own discount usually comes to by then."""
        rows = [row for row in card.effects if row.when == "static"]
        steps = ((step, row.condition) for row in rows for step in row.do)
        own = [(read_amount(step.amount), test) for step, test in steps if _is_own_discount(step)]
        helped = [_TAPPED_FOR_MANA[word] for word in card.keywords if word in _TAPPED_FOR_MANA]
        if not (card.cost and (own or helped)):
            return
        printed = read_cost(card.cost[0])[0]
        per_type = sum(amount.times for amount, _ in own if amount.count == "domain")
        for turn in range(1, TURNS + 1):
            saved = sum(int(self._game.count(*pile, turn)) for pile in helped)
            for amount, test in own:
                if self._game.holds(test, turn):
                    saved += self._game.amount(amount, turn) or 0
            cost = printed[: max(len(printed) - saved, len(printed) - printed.count(GENERIC))]
            if saved > 0 and turn < len(printed):
                domain = (len(printed) - len(cost)) // per_type if per_type else 0
                yield Casting((write(cost) or "{0}",), turn, "", domain, per_type)

    def _alternatives(self, card: Played) -> Iterator[Casting]:
        printed = len(card.costs[0]) if card.costs else limits.TURNS
        rows = [row for row in card.effects if row.when == "alternative" and not row.source]
        if self._discarding >= _THEME_SHARE:
            rows += [row for row in card.effects if row.when == "discarded" and _casts(row.do)]
        for row in rows:
            mana = mana_value(row.pay)
            if mana < printed and (payable := self._when_payable(row, printed)):
                turn, needs = payable
                yield Casting((row.pay or "{0}",), max(_turn_for(mana), turn), needs)

    def _when_payable(self, row: Effect, printed: int) -> tuple[int, str] | None:
        """The first turn on which the deck usually can, and the lands that it takes."""
        turn, needs = 1 + (row.when == "discarded"), ""
        in_play = [(s.what, s.amount) for s in row.costs if s.source == "play" or s.action == "tap"]
        for amount, least, _ in read_tests(row.condition):
            if amount.count == "play" and least > 0:
                in_play.append((amount.phrase, least))
            elif amount.count in ("damage", "spells") and least == 1:
                turn = 2  # Something else has to come first.
            else:
                return None
        for phrase, number in in_play:
            if not isinstance(number, int):
                return None
            if phrase.title() in BASIC_TYPES and self._game.copies(phrase):
                turn, needs = max(turn, number), f"{number}+ {phrase}"
            else:
                turns = range(1, TURNS + 1)
                enough = (t for t in turns if self._game.count(phrase, "play", t) >= number)
                turn = max(turn, next(enough, limits.TURNS))
        for step in row.costs:
            if step.source == "hand" and step.what != THIS:
                is_spare = self._game.copies(step.what) >= _PITCH_SHARE * self._size
                if not is_spare or printed <= _HARD_CAST:
                    return None
            elif step.source == "graveyard":
                return None
        return turn, needs

    def _never_cast(self, card: Played, usual: Casting) -> str:
        """Only what the deck does instead is a reason, and never the mana that it lacks."""
        cost = len(usual.modes[0])
        from_hand = [row for row in card.effects if row.source == "hand" and row.costs]
        cycling = min((mana_value(row.pay) for row in from_hand), default=cost)
        cheats = self._share_that(lambda other: _cheats_in(other, card, cost)) >= _THEME_SHARE
        outlets = self._discarding + self._milling >= 2 * _THEME_SHARE
        if not card.printed_costs and cost > 2:
            return "has no mana cost"
        if any(line.startswith("If ~ is in your opening hand") for line in card.unread):
            return "starts in play" if cost > _HARD_CAST else ""
        if card.cycled and card.cycled.is_ritual:
            return "exiled for mana"
        if any(map(_is_own_discount, _steps(card))):
            return ""
        if cost - cycling >= _HARD_CAST and (cost >= _TOP_END or cheats or not cycling):
            return "cycled"
        if cost > _TOP_END and cheats:
            return "cheated in"
        return "discarded" if outlets and _returns_for_free(card) else ""

    def _share_that(self, test: Callable[[Played], bool]) -> float:
        return sum(count for card, count in self._cards if count and test(card)) / (self._size or 1)


def _turn_for(mana: int) -> int:
    return min(max(mana, 1), limits.TURNS)


def _is_own_discount(step: Step) -> bool:
    return (step.action, step.what) == ("discount", THIS)


def _steps(card: Played) -> list[Step]:
    steps = (step for row in card.effects for step in (*row.costs, *row.do))
    return [part for step in steps for part in (step, *step.do)]


def _casts(steps: list[Step]) -> bool:
    return any(step.action == "cast" or _casts(step.do) for step in steps)


def _suspends(card: Played) -> Iterator[Effect]:
    rows = (row for row in card.effects if (row.when, row.source) == ("activated", "hand"))
    return (row for row in rows if _casts(row.do))


def _discards(card: Played) -> bool:
    return any(step.source == "hand" and step.to == "graveyard" for step in _steps(card))


def _mills(card: Played) -> bool:
    return any(step.action == "mill" for step in _steps(card))


def _cheats_in(enabler: Played, card: Played, cost: int) -> bool:
    """Whether it puts the card onto the battlefield, for clearly less mana."""
    if enabler.costs and len(enabler.costs[0]) > cost - 2:
        return False
    steps = (step for row in enabler.effects if mana_value(row.pay) <= cost - 2 for step in row.do)
    moves = (step for step in steps if step.source and step.to == "play")
    phrases = [step.what for step in moves if step.what != THIS and not card.is_land]
    phrases += [match[1] for line in enabler.unread if (match := _CHEATS.match(line))]
    return "permanent" in card.words and any(fits(phrase, card.words) for phrase in phrases)


def _returns_for_free(card: Played) -> bool:
    """As Arclight Phoenix does, or a card with dredge."""
    rows = (row for row in card.effects if row.source == "graveyard" and not row.pay)
    comes_back = any(step.to == "play" for row in rows for step in row.do)
    dredges = any(line.startswith("Dredge") for line in card.unread)
    return comes_back or (dredges and "creature" in card.words)
