"""The replay of one sampled curve game."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from deckopt.objectives.curve.cards import CARDS, kind_of
from deckopt.sim.curve.model import LAND, Counts, Floats

if TYPE_CHECKING:
    from deckopt.sim.curve.sampler import Moment


def narrate(deck: dict[str, int], moments: Sequence["Moment"], weights: Floats) -> Iterator[str]:
    """A game, from what the sampler held at the start and after each turn."""
    opening, turns = moments[0], len(weights)
    yield "On the draw." if opening.first_draw else "On the play."
    for number, ranks in enumerate(opening.attempts, 1):
        library = sorted(Counter(deck).elements(), key=CARDS.index)
        hand = [library.pop(rank) for rank in ranks if rank < len(library)]
        verdict = "Keep" if number == len(opening.attempts) else "Mulligan"
        yield f"Deal {_listed(hand)}. {verdict}."
    if bottomed := _remove_gone(hand, opening.hand, turns):
        yield f"Put {_listed(bottomed)} on the bottom."
    lands, score = 0, 0.0
    for turn, (moment, weight) in enumerate(zip(moments[1:], weights, strict=True), 1):
        steps = []
        if moment.drawn < len(library):
            hand.append(library.pop(moment.drawn))
            steps.append(f"draw {hand[-1]}")
        gone = _remove_gone(hand, moment.hand, turns)
        if CARDS[LAND] in gone:
            gone.remove(CARDS[LAND])
            lands += 1
            steps.append("play a land")
        steps.append(f"with {lands} mana, cast {_listed(gone) or 'nothing'}")
        score += weight * moment.value
        gain = f" Score +{weight * moment.value:.4g}." if weight * moment.value else ""
        yield f"Turn {turn}: {'; '.join(steps)}.{gain}"
    yield f"The game scores {score:.6g}."


def _remove_gone(hand: list[str], left: Counts, turns: int) -> list[str]:
    """Take out the cards that the sampler no longer holds. Of blanks, the most expensive go."""
    held = Counter(kind_of(card, turns) for card in hand)
    gone = []
    for card in sorted(hand, key=CARDS.index, reverse=True):
        kind = kind_of(card, turns)
        if held[kind] > left[kind]:
            held[kind] -= 1
            hand.remove(card)
            gone.append(card)
    return gone


def _listed(cards: Iterable[str]) -> str:
    copies = Counter(sorted(cards, key=CARDS.index))
    return ", ".join(card if count == 1 else f"{count} × {card}" for card, count in copies.items())
