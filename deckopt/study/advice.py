"""What a tuning run means for the user's list: the changes to make, and the list with them."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from deckopt.cards.card import BASIC_LANDS, COLOURS
from deckopt.cards.decklist import Decklist
from deckopt.cards.mana.behaviour import lands_for
from deckopt.cards.write import arena_text
from deckopt.document import Document
from deckopt.results import RankedDeck, Ranking
from deckopt.study.deck import read_deck
from deckopt.study.real_deck import RealDeck
from deckopt.study.settings import Table

_NOTICEABLE = 0.001  # As a share of the score.
_LEAST_SPLASH = 4  # Lands of a colour.
_MEANINGS = {
    "on-curve": "the mean chance to cast each spell on curve, which `deckopt mana` prints too",
    "discount-index": "the mana spent in whole games, with later turns counting less",
    "mana-spent": "the mana spent in the first turns",
}


def advise(report: Document, point: Ranking | None, real: RealDeck, study: Table) -> Document:
    """The run's report, with the advice at its end and the advised list as a .txt export."""
    ranked = point.ranking if point else []
    own = next((deck for deck in ranked if deck.baseline), None)
    if point is None or own is None:
        return replace(report, files={".txt": arena_text(real.list)})
    space = read_deck(study["deck"]).space
    allowed = [deck for deck in ranked if space.allows(np.array(list(deck.deck.values())))]
    may_stay = own in allowed or not allowed
    advised = own if may_stay and own.verdict != "worse" else (allowed or [own])[0]
    if advised is own:
        advice = "Nothing is clearly better than your list, so keep it."
        if space.count == 1:
            advice = (
                "There is nothing to vary, so keep your list. Offer cards with --add or --free."
            )
    else:
        advice = f"{_changes(own, advised)}: {_gain(point, own, advised)}"
        if not may_stay:
            advice = (
                f"Your list is outside the limits that you set. The best within them:\n{advice}"
            )
        elif own.gap < _NOTICEABLE * abs(own.score):
            advice += "\nThat gain is real, but too small to notice in play."
        advice += "".join(f"\n{warning}" for warning in _starved(real, own, advised))
        advice += "\nOnly mana is weighed: not life, nor what else a card does."
    files = {".txt": arena_text(_changed(real, advised.deck))}
    return replace(
        report, blocks=[*report.blocks, _meaning(point, real, study), advice], files=files
    )


def _meaning(point: Ranking, real: RealDeck, study: Table) -> str:
    name = point.objective.name
    text = f"This maximises {name}" + (f": {_MEANINGS[name]}." if name in _MEANINGS else ".")
    if any("cards" in limit for limit in study["deck"].get("limits", ())):
        caution = " Beware: more lands and cheaper spells always raise it."
        text += caution if name == "on-curve" else " More lands would always raise on-curve."
    counts = {name: study["deck"]["cards"][name]["count"] for name in real.counts}
    lands = {name: count for name, count in counts.items() if real.is_land(name)}
    kept = [name for name, count in lands.items() if isinstance(count, int)]
    capped = [
        name
        for name, count in lands.items()
        if name not in kept and real.costs_life(name) and count[1] < real.copy_limit(name)
    ]
    for reason, names in (("Kept as they are", kept), ("No more, as they cost life", capped)):
        text += f"\n{reason} (see --free): {'; '.join(names)}." * bool(names)
    return text


def _starved(real: RealDeck, own: RankedDeck, advised: RankedDeck) -> Iterator[str]:
    """A mean can rise by giving up on a splash, which the player should hear of."""
    cards = [real.behaviour(name) for name in own.deck]
    for colour, word in COLOURS.items():
        before, after = (lands_for(colour, cards, deck.deck.values()) for deck in (own, advised))
        needy = [
            name
            for name, card in zip(own.deck, cards, strict=True)
            if advised.deck[name] and card.needs(colour)
        ]
        if needy and after < min(before, _LEAST_SPLASH):
            yield (
                f"That takes the {word.lower()} lands from {before} to {after}: "
                f"cut {'; '.join(needy)}, or --lock those lands."
            )


def _changes(own: RankedDeck, advised: RankedDeck) -> str:
    before, after = Counter(own.deck), Counter(advised.deck)
    cut = [f"−{count} {name}" for name, count in (before - after).items()]
    return ", ".join(cut + [f"+{count} {name}" for name, count in (after - before).items()])


def _gain(point: Ranking, own: RankedDeck, advised: RankedDeck) -> str:
    """With the wider of the two margins, since one of the decks is the leader and has none."""
    scale, unit = (100, " %") if point.objective.probability else (1, "")
    gain = scale * (advised.score - own.score)
    margin = scale * max(deck.gap_high - deck.gap for deck in (own, advised))
    decimals = min(max(1, -math.floor(math.log10(margin or 0.1))), 4)
    return f"{gain:+.{decimals}f}{unit} ± {margin:.{decimals}f}".replace("-", "−")


def _changed(real: RealDeck, deck: dict[str, int]) -> Decklist:
    """In Limited the sideboard is the rest of the pool, so cards move between the two."""
    if not real.is_limited:
        return replace(real.list, main=deck)
    rest = Counter(real.list.sideboard) + Counter(real.counts) - Counter(deck)
    spare = {name: count for name, count in rest.items() if name not in BASIC_LANDS}
    return replace(real.list, main=deck, sideboard=spare)
