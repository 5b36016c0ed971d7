"""Says in a sentence or two what a ranking has found, and how sure that is."""

import math
from decimal import ROUND_CEILING, Context
from typing import NamedTuple

from deckopt.results import RankedDeck, Ranking, count_text
from deckopt.runner.plan import FEWEST_GAMES_A_DECK


class _Space(NamedTuple):
    """What the decks of the space are called."""

    deck: str
    decks: str
    deck_shown: str


_LEGAL = _Space("legal deck", "legal decks", "legal deck shown")
# To a study, a deck is legal if it keeps to its ranges. A player would think of the format.
_IN_REACH = _Space(
    "list within the search's reach",
    "lists within the search's reach",
    "list shown that is within the search's reach",
)


def summarise(point: Ranking, is_advice: bool) -> str:
    if point.is_sampled and point.confirmation_games < FEWEST_GAMES_A_DECK:
        return (
            f"Time allowed only {point.confirmation_games} games a deck: too few to be sure of "
            "anything, even of these intervals. Give it more time."
        )
    space = _IN_REACH if is_advice else _LEGAL
    describe = _of_front if point.goal.pareto else _of_winner
    if not point.goal.require:
        return describe(point, space)
    wanted, first = " and ".join(point.goal.require), point.ranking[0]
    if first.meets != "yes":
        return f"No deck here {'is shown to meet' if point.is_sampled else 'meets'} {wanted}."
    found = describe(point, space)
    return f"Among decks with {wanted}: {found[0].lower()}{found[1:]}{_too_close(point)}"


def _too_close(point: Ranking) -> str:
    """On decks that would belong in the ranking, if only they were shown to meet the bounds."""
    unsure = sum(
        deck.meets == "unsure" and (deck.verdict != "worse" if point.goal.pareto else deck.gap < 0)
        for deck in point.set_aside
    )
    if not unsure:
        return ""
    decks = "deck that may be better is" if unsure == 1 else "decks that may be better are"
    return f" {unsure} {decks} too close to a bound to tell; more --games would help."


def _of_front(point: Ranking, space: _Space) -> str:
    decks = [deck for deck in point.ranking if deck.legal and deck.verdict != "worse"]
    *others, last = (name.replace("_", " ") for name in ("score", *point.goal.pareto))
    doubtful = any(deck.verdict == "tied" for deck in decks)
    count = f"{len(decks):,} decks {'could be' if doubtful else 'are'}"
    count = "One deck is" if len(decks) == 1 else count
    text = f"{count} on the front of {', '.join(others)} and {last}"
    if not point.searched:
        text += f", of the {len(point.ranking)} given."
    elif point.claim == "global":
        text += f": no other {space.deck} offers a trade that one of these does not match."
    elif point.claim == "local":
        text += ": no swap of one card adds to it, though a deck further off may."
    else:
        text += " among those that the search tried, so better ones may exist."
    if doubtful:
        text += " One that is marked tied might still be beaten by another of them."
    return text


def _of_winner(point: Ranking, space: _Space) -> str:
    decks = [deck for deck in point.ranking if deck.legal or _counts_anyway(point, deck)]
    tied = sum(deck.verdict == "tied" for deck in decks)
    if point.searched and point.has_one_deck:
        return f"The first deck is the only {space.deck}."
    if len(decks) == 1 and not point.searched:
        if point.method == "exact":
            return "This score is exact."
        reach = max(decks[0].high - decks[0].score, decks[0].score - decks[0].low)
        return f"The true score is within {_amount(point, reach)} of this, 19 times in 20."
    if not point.is_sampled:
        start = "The first deck is the best" if not tied else "The tied decks are equally the best"
        return f"{start} {_exact_scope(point, space)}."
    if len(decks) == 1:
        return f"The first deck did best in the search{_sampled_scope(point, space)}."
    if not tied:
        other = "shown" if len(decks) == len(point.ranking) else space.deck_shown
        beats = f"The first deck beats every other {other}, with 95 % confidence"
        return f"{beats}{_sampled_scope(point, space)}."
    loss = _amount(point, point.regret_bound)
    return (
        f"{'Either' if tied == 1 else 'Any'} of {tied + 1} decks could be the best shown, and "
        f"picking the first costs you at most {loss} against them{_sampled_scope(point, space)}."
    )


def _counts_anyway(point: Ranking, deck: RankedDeck) -> bool:
    """A given deck is ranked even if it is outside the space."""
    return not point.searched and deck.meets in (None, "yes")


def _exact_scope(point: Ranking, space: _Space) -> str:
    if not point.searched:
        return f"of the {len(point.ranking)} given: the scores are exact"
    if point.exact_finish:
        return f"of those shown, whose scores are exact{_sampled_scope(point, space)}"
    if point.claim == "global" and point.goal.require:
        return f"of all: every {space.deck} was scored exactly"
    size = count_text(point.space_size, point.space_counting)
    if point.claim == "global" and point.space_counting != "exact":
        return f"of all {space.decks}, {size}: every one was scored exactly"
    if point.claim == "global":
        return f"of all {size} {space.decks}: every one was scored exactly"
    scope = f"of the {point.decks_scored:,} scored exactly, out of {size}"
    if point.claim == "local":
        return f"{scope}, and no swap of one card does better"
    return f"{scope}, so a better one may exist"


def _sampled_scope(point: Ranking, space: _Space) -> str:
    if not point.searched:
        return ""
    if point.claim == "shortlist":
        return "; a better deck may exist that the search missed"
    rivals = f"no {space.deck}" if point.claim == "global" else "no swap of one card"
    margin = f" by more than {_amount(point, point.tolerance)}" if point.tolerance else ""
    return f"; {rivals} beats it{margin}"


def _amount(point: Ranking, bound: float) -> str:
    """Two digits, rounded up, since it is a bound."""
    is_share = point.objective.probability or point.goal.across == "worst"
    value, unit = (100 * bound, " percentage points") if is_share else (bound, "")
    if value <= 0:
        return f"0{unit}"
    if not 1e-12 < value < 1e15:
        return f"{Context(2, ROUND_CEILING).create_decimal(repr(value)):e}{unit}"
    decimals = 1 - math.floor(math.log10(value))
    return f"{math.ceil(value * 10**decimals) / 10**decimals:,.{max(decimals, 0)}f}{unit}"
