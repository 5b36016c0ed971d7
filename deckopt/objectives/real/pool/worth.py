"""What a spell is worth when it is cast. docs/players/limited.md says how this was fitted."""

import math
from typing import NamedTuple

from deckopt.cards.effects.behaviour import Behaviour
from deckopt.cards.effects.symbols import ANY_COLOUR, Mana, read_cost


class Constants(NamedTuple):
    discount: float  # A turn's worth against the one before.
    slope: float  # Quality grows by about this share with each standard deviation of rating.
    body: float  # A spell is worth its cost and this much, in mana, for being a card at all.
    stranded: float  # The price of each turn that a spell waits for nothing but its colours.
    splash: float  # The price, in each game, of a spell of a third colour.
    gold: float  # In standard deviations: added to a spell of two colours, taken from one of none.


FITTED = Constants(discount=0.88, slope=0.27, body=3, stranded=0.12, splash=0.07, gold=0.6)

# In standard deviations.
UNRATED = -1.0  # A card that too few people play for a win rate is most often a poor one.
NO_CREATURE = -0.5  # With no ratings at all, since a curve is made of creatures.

# In quality: what this game itself gives an average spell for its mana, in a two-colour deck.
_RAMP, _TOO_LATE = 0.1, 6.5  # If it makes mana or finds a land: for each mana below that cost.
_AS_A_LAND = 0.07  # If it can be a land instead.

_UTILITY = 1.0  # The worth of a land that fixes nothing, and is still rated well above average.

_LATE = 4  # Mana. A creature that costs less is rated for coming on time, as no splash does.

_LEAST_QUALITY = 0.05
_X = "{2}"
_AVERAGE_COST = 3


def costs_of(card: Behaviour) -> list[Mana]:
    """The modes of payment, cheapest first. Nobody means to cast a spell with X at 1."""
    texts = (text.upper().replace("{X}", _X) for text in card.printed_costs)
    return sorted((mode for text in texts for mode in read_cost(text)), key=len)


def can_cast(card: Behaviour, colours: str) -> bool:
    return any(
        all(not symbol or not symbol.isdisjoint(colours) for symbol in cost) for cost in card.costs
    )


def in_its_colours(card: Behaviour, rating: float, constants: Constants) -> float:
    """The rating of a spell for a deck that can cast it, which is when the game scores it.

    A gold card earned its rating in spite of its colours, and suits the plan of its pair. One of
    no colour earned it by fitting anywhere.
    """
    return rating + constants.gold * (_is_gold(card) - _is_colourless(card))


def without_ratings(card: Behaviour, constants: Constants) -> float:
    """A spell of no colour is weaker for its cost, or else every deck would play it."""
    return NO_CREATURE * ("creature" not in card.words) - constants.gold * _is_colourless(card)


def quality(card: Behaviour, rating: float, constants: Constants) -> float:
    """How good a spell is for its cost: 1 if it is average."""
    if card.value is not None:
        return card.value / _average_worth(card, constants)
    return math.exp(constants.slope * rating)


def worth(card: Behaviour, rating: float, constants: Constants) -> float:
    """What a card scores when it is played. Its mana is left out, since the game counts that."""
    if card.value is not None:
        return card.value
    if not card.cost:
        colours = {colour for mana in card.choices for unit in mana for colour in unit}
        return 0 if card.finds or len(colours) > 1 else _UTILITY * min(max(rating, 0), 1)
    net = quality(card, rating, constants) - _owed_to_mana(card)
    return max(net, _LEAST_QUALITY) * _average_worth(card, constants)


def splash_weight(card: Behaviour, main: str) -> int:
    """How ill a spell suits a deck of the main colours: 0 if it needs no other, and 1 if it is
    what players splash, with one symbol of another colour and as good late as early."""
    costs = costs_of(card)
    lacking = (sum(bool(s) and s.isdisjoint(main + "C") for s in cost) for cost in costs)
    if not (symbols := min(lacking, default=0)):
        return 0
    is_gold = _is_gold(card)  # It is away from the pair that it was made for.
    return symbols**2 + is_gold + max(_LATE - len(costs[0]), 0) * ("creature" in card.words)


def _is_gold(card: Behaviour) -> bool:
    """No single colour can pay for it."""
    return bool(card.costs) and not any(can_cast(card, colour + "C") for colour in ANY_COLOUR)


def _is_colourless(card: Behaviour) -> bool:
    return bool(card.costs) and {*"".join(card.printed_costs).upper()}.isdisjoint(ANY_COLOUR)


def _owed_to_mana(card: Behaviour) -> float:
    """The quality that a spell has for the mana that it brings: less, the later that comes."""
    if card.is_land or (card.finds and card.finds.pay is not None):
        return _AS_A_LAND
    return _RAMP * max(_TOO_LATE - len(costs_of(card)[0]), 0) * bool(card.choices or card.finds)


def _average_worth(card: Behaviour, constants: Constants) -> float:
    """That of an average spell of the same cost: 3 for three mana.

    A win rate is for each time that a card is drawn. An expensive one is cast later and less often,
    so it must do more when it is.
    """
    cost = min(map(len, costs_of(card)), default=0)
    return _AVERAGE_COST * (cost + constants.body) / (_AVERAGE_COST + constants.body)
