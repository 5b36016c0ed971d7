"""Lands that are a basic with an ability, such as Karakas or Castle Locthwain."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from deckopt.cards.card import BASIC_TYPES, Card
from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.tuning.archetype import PLAYSET, Archetype, full_text
from deckopt.decklists.tuning.land_pool import asked_types, has_a_use, is_safe, likes_fetches
from deckopt.decklists.tuning.staples.staple import Chosen

_SOUGHT_AFTER = 1.0  # Dollars. The price is the one hint in the data of what an ability is worth.
_WORTH_A_SLOT = r"Draw a card|[Cc]reate|\+1/\+1 counter|Earthbend|Return target"


def better_basics(
    real: RealDeck, fitting: Sequence[Card], deck: Archetype, lands: int, most: Callable[[str], int]
) -> list[Chosen]:
    """`lands` is how many are still open. The search itself weighs channel and creature lands."""
    needs_fetches = deck.has_fetch_lands and likes_fetches(real)
    if deck.colour_count > 2 or asked_types(real).keys() - {"artifact"} or needs_fetches:
        return []
    room = min(lands // 6, 3) if deck.colour_count == 1 else int(lands >= 15)
    main = {deck.first_colour} if deck.is_main(deck.first_colour) else set()
    names = [
        card.name
        for card in fitting
        if card.colour_identity and card.colour_identity <= main and _is_a_better_basic(real, card)
    ]
    if deck.fast_mana >= PLAYSET or lands < 12:  # It has too few basics, or no turn to lose.
        names = [name for name in names if not real.played(name).enters_tapped]
    seconds = [n for n in names if "Legendary" not in full_text(real.card(n)) and most(n) > 1]
    copies = Counter([*names, *seconds][:room])
    return [Chosen([name], count, "an ability at little cost") for name, count in copies.items()]


def _is_a_better_basic(real: RealDeck, card: Card) -> bool:
    has_ability = re.search(rf"\n(\{{.\}})*(, )?\{{T\}}: .*({_WORTH_A_SLOT})", full_text(card))
    if not has_ability or (card.price or 0) < _SOUGHT_AFTER or has_a_use(real, card.name):
        return False
    land = real.played(card.name)
    is_plain = land.mana_colours == card.colour_identity and not (land.life or land.instead)
    return is_plain and _enters_untapped(real, land.enters_tapped) and is_safe(real, card.name)


def _enters_untapped(real: RealDeck, tapped: bool | str) -> bool:
    """Always, or beside lands of which the deck is sure to have many."""
    if isinstance(tapped, bool):
        return not tapped
    common = [kind.lower() for kind, c in BASIC_TYPES.items() if c in real.spell_colours]
    return any(kind in tapped.lower() for kind in common + ["basic"] * (len(common) == 1))
