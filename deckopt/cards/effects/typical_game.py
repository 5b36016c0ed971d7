"""What a deck typically has in play and in its graveyard on each turn.

Cards come in fractions here: each turn draws a sliver of every card, and spends its mana on the
cheapest. That is enough to tell what delve or affinity will save, and it needs no shuffle.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING

from deckopt.cards.card import LAND_TYPES
from deckopt.cards.effects.conditions import fits
from deckopt.cards.effects.vocabulary import Amount, Step, read_tests

if TYPE_CHECKING:  # It imports this module, by way of `misses`.
    from deckopt.cards.effects.fine_print import Played

TURNS = 12
_OPENING_HAND = 7
_ANSWERED = 0.3  # The share of counterspells that find something to counter in the early turns.
_CARDS_A_TYPE = 1.5  # In a graveyard.
_MOST_MILLED = 4  # By one card, which may say "all" of those that it has looked at.

Pile = defaultdict[frozenset[str], float]  # Fractions of cards, by their words.


class TypicalGame:
    def __init__(self, cards: Sequence["Played"], counts: Sequence[float]) -> None:
        self._cards = [(card, count) for card, count in zip(cards, counts, strict=True) if count]
        self._size = sum(counts)

    def copies(self, phrase: str) -> float:
        """In the whole deck."""
        return sum(count for card, count in self._cards if fits(phrase, card.words))

    def count(self, phrase: str, zone: str, turn: int) -> float:
        """Before the spells of that turn."""
        pile = self._piles[zone][min(turn, TURNS) - 1]
        phrase = phrase.replace("other ", "")
        return sum(count for words, count in pile.items() if fits(phrase, words))

    def domain(self, turn: int) -> int:
        """The most basic land types that so many of the deck's lands have."""
        lands = {card.words.intersection(LAND_TYPES) for card, _ in self._cards if card.is_land}
        chosen = combinations(lands, min(turn, len(lands), 3))
        most = max(len(frozenset().union(*each)) for each in chosen)
        return min(most + max(turn - 3, 0), len(frozenset().union(*lands)))

    def amount(self, amount: Amount, turn: int) -> int | None:
        """Rounded down. None if what it counts is not tracked."""
        if not is_tracked(amount):
            return None
        return amount.times * int(_TRACKED[amount.count](self, amount.phrase, turn)) + amount.plus

    def holds(self, condition: str, turn: int) -> bool:
        tests = [(self.amount(test.amount, turn), test) for test in read_tests(condition)]
        return all(n is not None and test.least <= n <= test.most for n, test in tests)

    @cached_property
    def _piles(self) -> dict[str, list[Pile]]:
        """By zone and turn. Most decks have no cost that asks for them."""
        piles: dict[str, list[Pile]] = {"play": [], "graveyard": []}
        play: Pile = defaultdict(float)
        graveyard: Pile = defaultdict(float)
        used = [0.0] * len(self._cards)
        lands = [(card, count) for card, count in self._cards if card.is_land]
        land_count = sum(count for _, count in lands)
        order = sorted(range(len(used)), key=lambda at: _price(self._cards[at][0]))
        seen, dropped, ramp = _OPENING_HAND - 1.0, 0.0, 0.0
        for turn in range(1, TURNS + 1):
            seen += 1
            drop = min(turn, max(seen * land_count / self._size, 2)) - dropped
            dropped += drop
            for card, count in lands:
                (graveyard if card.finds else play)[card.words] += drop * count / land_count
            piles["play"].append(play.copy())
            piles["graveyard"].append(graveyard.copy())
            mana = dropped + ramp
            for at in order:
                card, count = self._cards[at]
                price = _price(card)
                if card.is_land or price > turn + ramp:
                    continue
                share = _ANSWERED if "reactive" in card.keywords else 1
                held = share * seen * count / self._size - used[at]
                cast = min(held, mana / price) if price else held
                used[at], mana = used[at] + cast, mana - cast * price
                ramp += cast * bool(card.choices and not card.is_ritual)
                seen += cast * self._resolve(card, cast, play, graveyard)
        return piles

    def _resolve(self, card: "Played", cast: float, play: Pile, graveyard: Pile) -> int:
        """Returns the cards that one copy draws."""
        is_cycled = _is_cycled(card)
        stays = "permanent" in card.words and not is_cycled
        (play if stays else graveyard)[card.words] += cast
        rows = [row for row in card.effects if row.when in ("resolves", "enters", "cast")]
        for step in (step for row in rows for step in row.do if not is_cycled):
            number = cast * (step.amount if isinstance(step.amount, int) else 1)
            if step.action == "token" and step.card:
                play[frozenset(["card", *step.card.types.casefold().split()])] += number
            elif _fills_graveyard(step):
                for other, count in self._cards:
                    graveyard[other.words] += min(number, _MOST_MILLED * cast) * count / self._size
        drawer = card.cycled if is_cycled and card.cycled else card
        return drawer.draws + drawer.takes


# What an amount may count, from the game, the amount's phrase and the turn.
_TRACKED: dict[str, Callable[[TypicalGame, str, int], float]] = {
    "": lambda game, _, turn: 0,
    "turn": lambda game, _, turn: turn,
    "domain": lambda game, _, turn: game.domain(turn),
    "play": lambda game, phrase, turn: game.count(phrase, "play", turn),
    "graveyard": lambda game, phrase, turn: game.count(phrase, "graveyard", turn),
    "graveyard types": lambda game, _, turn: game.count("card", "graveyard", turn) / _CARDS_A_TYPE,
}


def is_tracked(amount: Amount) -> bool:
    return amount.count in _TRACKED


def _is_cycled(card: "Played") -> bool:
    return bool(card.cycled and (not card.costs or len(card.costs[0]) > 3))


def _price(card: "Played") -> int:
    costs = card.cycled.costs if card.cycled and _is_cycled(card) else card.costs
    return len(costs[0]) if costs else 99


def _fills_graveyard(step: Step) -> bool:
    is_moved = step.source in ("hand", "seen") and step.to == "graveyard" and not step.may
    return step.action == "mill" or is_moved
