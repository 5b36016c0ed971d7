"""What a tuning run means for the user's list: the changes to make, and the list with them."""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from deckopt.cards.card import BASIC_LANDS, COLOURS
from deckopt.cards.decklist import Decklist, arena_text
from deckopt.cards.effects.behaviour import described, lands_for
from deckopt.cards.effects.fine_print import Played, as_played
from deckopt.decklists.tuning.land_pool import beats
from deckopt.decklists.tuning.shopping import shopping_list
from deckopt.objectives.objective import BATCHES
from deckopt.results import Advice, Measure, RankedDeck, Ranking
from deckopt.runner.request import Listing
from deckopt.stats import intervals
from deckopt.stats.estimates import Estimates
from deckopt.study.deck import read_deck
from deckopt.study.point import Context, Point
from deckopt.study.settings import TomlTable

_NOTICEABLE = 0.001  # As a share of the score.
_LEAST_SPLASH = 4  # Lands of a colour.
_MOST_NAMED = 6
_FIRST_GAME = 2**43  # Far from those that the search and its check play.
_PRICES = "life_price", "tapped_price"
_ONLY_MANA = "Only mana is weighed, and not what else a card does."
_ONLY_SPEED = "Only speed is weighed: answers, and cards that are not understood, count for little."
_MEANINGS = {
    "on-curve": "the mean chance to cast each spell on curve, which `deckopt mana` prints too",
    "discount-index": "the mana spent in whole games, with later turns counting less",
    "mana-spent": "the mana spent in the first turns",
    "kill-turn": "the mean turn of the win, or of the goal, with no opponent",
}

Cards = dict[str, Played]


def advise(point: Ranking, study: TomlTable, listing: Listing) -> Advice:
    rules = read_deck(study["deck"])
    cards = {name: as_played(described(name, given)) for name, given in rules.properties.items()}
    ranges = zip(cards.values(), rules.space.least, rules.space.most, strict=True)
    spells_vary = any(least < most and not card.is_land for card, least, most in ranges)
    before = after = Counter(listing.main or study["deck"]["baseline"])
    gain = margin = 0.0
    own = next((deck for deck in point.ranking if deck.baseline), None)
    best = _choice(point, cards, Counter(next(iter(study["deck"].get("starts", [])), before)))
    if best and best is not own and listing.is_wide and "on_curve" in best.metrics:
        best = _unless_by_luck(best, study)
    if best is None or (own is None and "baseline" in study["deck"]):
        lines = ["The run stopped before your list was compared, so there is no advice yet."]
    elif own and own.legal and point.has_one_deck:
        lines = ["There is nothing to vary, so keep your list. See --free, --add and --format."]
    elif (
        own
        and own.legal
        and (best is own or own.verdict != "worse" or Counter(best.deck) == before)
    ):
        verdict = "so far" if point.stopped == "interrupted" else "so keep it"
        lines = [listing.unspent or f"Nothing is clearly better than your list, {verdict}."]
    else:
        after = (
            _without_idle_swaps(cards, before, Counter(best.deck))
            if own and own.legal
            else +Counter(best.deck)
        )
        if own:
            gain = best.score - own.score
            margin = max(deck.gap_high - deck.gap for deck in (own, best))  # The leader has none.
        is_chance = point.objective.probability
        diff = _diff(before, after) + f": {_gain(gain, margin, is_chance)}" * bool(own)
        lines = [
            *_opening(listing, own),
            diff,
            *_in_play(own, best, any(map(point.objective.options.get, _PRICES))),
            *_starved(cards, before, after),
        ]
        lines += [
            *_placeholders(listing),
            *[_lands(cards, listing, after)] * bool(own),
            _totals(cards, listing, after),
        ]
        lines += [_ONLY_SPEED if point.objective.direction == "min" else _ONLY_MANA]
    shopping = []
    if listing.spend is not None and after != before:
        prices = {name: given.get("price", 0) for name, given in rules.properties.items()}
        objective = Point(study, Context()).objective
        shopping = shopping_list(objective, cards, prices, before, after, listing.owned)
    return Advice(
        changes={name: after[name] - before[name] for name in cards if after[name] != before[name]},
        gain=gain,
        margin=margin,
        scope="\n".join([_meaning(point.objective, spells_vary), *listing.remarks]),
        text="\n".join([*listing.illegal, *_not_understood(cards, after), *lines]),
        deck=dict(+after),
        decklist=_decklist(listing, before, after),
        placeholders=listing.placeholders if after != before else {},
        shopping=shopping,
    )


def _choice(point: Ranking, cards: Cards, start: Counter[str]) -> RankedDeck | None:
    """The best legal deck. Of near equals, one with no idle basics, and nearest the start."""
    legal = [deck for deck in point.ranking if deck.legal]
    equals = [deck for deck in legal if _is_slight(deck) or deck.verdict != "worse"]
    needed = set().union(
        *(symbol for card in cards.values() for cost in card.costs for symbol in cost)
    )
    idle = [name for name, card in BASIC_LANDS.items() if not card.produced_mana & needed]

    def flaws(deck: RankedDeck) -> tuple[bool, int, int]:
        distance = (Counter(deck.deck) - start).total()
        return not _is_slight(deck), sum(deck.deck.get(name, 0) for name in idle), distance

    return min([deck for deck in equals if not deck.baseline] or legal[:1], key=flaws, default=None)


def _unless_by_luck(found: RankedDeck, study: TomlTable) -> RankedDeck:
    """The first base, unless a trial shows the search's deck to be clearly better.

    Among dozens of like lands, a search on few games drifts at random.
    """
    objective, (start,) = Point(study, Context()).objective, study["deck"]["starts"]
    decks = np.array([[deck[name] for name in objective.cards] for deck in (found.deck, start)])
    if (decks[0] == decks[1]).all():
        return found
    games = range(_FIRST_GAME, _FIRST_GAME + max(int(objective.games_per_second()), BATCHES))
    scores = Estimates.from_sums(objective.sample_sums(decks, 0, games), len(games))
    lead = scores[0] - scores[1]
    ahead, margin = float(lead.mean[0]), float(intervals.margin(lead, 1, intervals.ALPHA / 2)[0])
    if ahead - margin > _NOTICEABLE:
        return found
    (details,) = objective.details(decks[1:], 0, games[: len(games) // 2])
    margin = math.hypot(margin, found.gap_high - found.gap)
    figures = {"score": found.score - ahead, "gap_high": found.gap + margin}
    return found.model_copy(update={"deck": start, "metrics": dict(details.metrics), **figures})


def _without_idle_swaps(cards: Cards, before: Counter[str], after: Counter[str]) -> Counter[str]:
    """Take back each swap of a land for one that is no better in any way."""
    colours = {
        colour
        for colour in "WUBRGC"
        for card in cards.values()
        if colour in "".join(card.printed_costs)
    }
    types = {word for card in cards.values() if card.is_land for word in card.words} - {"legendary"}
    asked = " ".join(card.model_dump_json(exclude={"types"}) for card in cards.values()).casefold()
    types = {word for word in types if word in asked}
    after = +after
    for added in (after - before).elements():
        for cut in before - after:
            is_land = cards[cut].is_land and cards[added].is_land
            if is_land and beats(cards[cut], cards[added], colours, types):
                after.update({cut: 1, added: -1})
                break
    return +after


def _is_slight(deck: RankedDeck) -> bool:
    return deck.gap < _NOTICEABLE * abs(deck.score)


def _meaning(objective: Measure, spells_vary: bool) -> str:
    name, verb = objective.name, "minimises" if objective.direction == "min" else "maximises"
    text = f"This {verb} {name}" + (f": {_MEANINGS[name]}." if name in _MEANINGS else ".")
    life, tapped = (objective.options.get(key, 0) for key in _PRICES)
    if life or tapped:
        text += (
            f" Each life that the lands cost takes {life:g} off, in points (see --life-price), "
            f"and each turn that a tapped land holds back takes {tapped:g}."
        )
    if spells_vary and name == "on-curve":
        return f"{text} Beware: more lands and cheaper spells always raise it."
    return text


def _not_understood(cards: Cards, deck: Counter[str]) -> Iterator[str]:
    if names := [name for name, card in cards.items() if card.partly and deck[name]]:
        more = [f"{len(names) - _MOST_NAMED} more"] * (len(names) > _MOST_NAMED)
        named = "; ".join([*names[:_MOST_NAMED], *more])
        yield f"The margins cover chance alone, and these are only partly modelled: {named}."


def _opening(listing: Listing, own: RankedDeck | None) -> Iterator[str]:
    yield from filter(None, [listing.unspent, *listing.reasons])
    if own and not own.legal and not (listing.reasons or listing.illegal):
        yield "Your list is outside the limits that you set. The best within them:"


def _in_play(own: RankedDeck | None, advised: RankedDeck, is_priced: bool) -> Iterator[str]:
    """The gain as a player would feel it."""
    new, old = advised.metrics, own.metrics if own else {}

    def figure(name: str, form: str) -> str:
        return f"{new[name]:{form}}" + (f" (now {old[name]:{form}})" if old else "")

    if "on_curve" in new:
        change = new["on_curve"] - old.get("on_curve", new["on_curve"])
        word = "more" if change > 0 else "fewer"
        often = f": one {word} in {1 / abs(change):.0f}" if abs(change) >= _NOTICEABLE else ""
        if old and is_priced:
            yield "That figure counts life and tapped lands too. In play:"
        yield f"The mana is there on time for {figure('on_curve', '.1%')} of your spells{often}."
        yield (
            f"In five turns the lands cost {figure('life_lost', '.1f')} life, and tapped ones "
            f"lose you {figure('turns_held_back', '.2f')} turns."
        )
    if own and own.legal and _is_slight(own):
        yield "That gain is real, but too small to notice in play."


def _sources(cards: Cards, deck: Counter[str], colour: str) -> int:
    return lands_for(colour, cards.values(), [deck[name] for name in cards])


def _starved(cards: Cards, before: Counter[str], after: Counter[str]) -> Iterator[str]:
    """A mean can rise by giving up on a splash, which the player should hear of."""
    for colour, word in COLOURS.items():
        old, new = (_sources(cards, deck, colour) for deck in (before, after))
        needy = [name for name, card in cards.items() if after[name] and card.needs(colour)]
        if needy and new < min(old, _LEAST_SPLASH):
            yield (
                f"That takes the {word.lower()} lands from {old} to {new}: "
                f"cut {'; '.join(needy)}, or lock those lands."
            )


def _placeholders(listing: Listing) -> Iterator[str]:
    if changes := Counter(listing.placeholders):
        yield (
            f"Placeholders: {_diff(-changes, +changes)}. Mana cannot tell which spell is best or "
            "weakest, so pick your own, or name them with --free and --add."
        )


def _lands(cards: Cards, listing: Listing, deck: Counter[str]) -> str:
    lands = [(name, n) for name, n in deck.most_common() if cards[name].is_land]
    named = "; ".join(f"{n} {listing.spellings.get(name, name)}" for name, n in lands)
    return f"The lands are then: {named}."


def _totals(cards: Cards, listing: Listing, deck: Counter[str]) -> str:
    lands = sum(
        count for name, count in deck.items() if cards[name].is_land and not cards[name].cost
    )
    costs = "".join(cost for name in deck for cost in cards[name].printed_costs)
    sources = (
        (word.lower(), _sources(cards, deck, c)) for c, word in COLOURS.items() if c in costs
    )
    colours = ", ".join(f"{count} {word}" for word, count in sources if count)
    size = deck.total() + sum(listing.commanders.values())
    return f"In all: {size} cards, {lands} of them lands." + f" Sources: {colours}." * bool(colours)


def _diff(before: Counter[str], after: Counter[str]) -> str:
    cut = [f"−{count} {name}" for name, count in (before - after).items()]
    return ", ".join(cut + [f"+{count} {name}" for name, count in (after - before).items()])


def _gain(gain: float, margin: float, is_chance: bool) -> str:
    scale, unit = (100, " percentage points") if is_chance else (1, "")
    gain, margin = scale * gain, scale * margin
    decimals = min(max(1, -math.floor(math.log10(margin or 0.1))), 4)
    return f"{gain:+.{decimals}f} ± {margin:.{decimals}f}{unit}".replace("-", "−")


def _decklist(listing: Listing, before: Counter[str], after: Counter[str]) -> str:
    """In Limited the sideboard is the rest of the pool, so cards move between the two."""
    sideboard = listing.sideboard
    if listing.is_limited and after != before:
        rest = Counter(sideboard) + before - after
        sideboard = {name: count for name, count in rest.items() if name not in BASIC_LANDS}

    def spelled(counts: dict[str, int]) -> dict[str, int]:
        return {listing.spellings.get(name, name): count for name, count in counts.items()}

    return arena_text(
        Decklist(
            main=spelled(after),
            sideboard=spelled(sideboard),
            commanders=spelled(listing.commanders),
            companion=spelled(listing.companion),
        )
    )
