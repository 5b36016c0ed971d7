"""Writes a decklist out as a study that needs neither the list nor card data again."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from deckopt.cards.card import BASIC_LANDS
from deckopt.cards.decklist import arena_name
from deckopt.cards.effects.behaviour import KEYS
from deckopt.cards.load import find_prices
from deckopt.cards.real_deck import RealDeck
from deckopt.errors import InputError
from deckopt.objectives.real.objective import LISTED
from deckopt.runner.request import Listing
from deckopt.study.schema import plays_real_cards
from deckopt.study.settings import TomlTable

Ranges = dict[str, list[int]]


def land_ranges(real: RealDeck, prices_life: bool = False) -> Ranges:
    """The lands that are there for their colours, and the basics of the deck's colours.

    The game has no opponent. Left alone it would fill a deck with lands that cost life, unless
    that has a price, and cut the last basic or surveil land that a fetch land can find. It would
    also trade snow and plain basics at random, so only one of the two varies.
    """
    basics = real.basics()
    twins = {f"Snow-Covered {name}" for name in basics}
    twins |= {name.removeprefix("Snow-Covered ") for name in basics}
    lands = [
        name
        for name in real.counts
        if real.is_land(name) and not real.is_utility_land(name) and name not in twins - {*basics}
    ]
    cards = map(real.played, real.counts)
    searches = [use.finds for card in cards for use in card.every_use if use.finds]
    ranges = {}
    for name in [*lands, *basics]:
        listed = real.counts.get(name, 0)
        is_sought = any(search.can_find(real.played(name)) for search in searches)
        one_stays = listed > 0 and is_sought and (name in basics or real.smooths_draws(name))
        is_idle = name in BASIC_LANDS and name not in basics
        most = (
            listed
            if is_idle or (real.costs_life(name) and not prices_life) or real.is_off_colour(name)
            else sensible_most(real, name)
        )
        ranges[name] = [int(one_stays), most]
    return ranges


def sensible_most(real: RealDeck, name: str) -> int:
    """The game knows no legend rule, and a Limited deck can only draw on its pool."""
    listed = real.counts.get(name, 0)
    if real.is_land(name) and "Legendary" in real.card(name).faces[0].type_line:
        return min(max(listed, 1), real.copy_limit(name))
    if real.is_limited and name not in BASIC_LANDS:
        return listed + real.list.sideboard.get(name, 0) or 1
    return real.copy_limit(name)


def spell_out(real: RealDeck, table: TomlTable, described: bool = True) -> TomlTable:
    """`deck.cards` holds what may vary or is described anew. Without it, the lands may vary."""
    deck = dict(table["deck"])
    if "list" in deck:
        raise InputError(
            "deck.list is for a study file. Give the list as the command's LIST, "
            "and remove --set deck.list."
        )
    given = deck["cards"] if "cards" in deck else land_ranges(real)
    if not isinstance(given, dict):
        raise InputError("deck.cards must be a table, such as { Plains = [4, 10] }.")
    changes = dict(zip(real.look_up(given), given.values(), strict=True))
    if len(changes) < len(given):
        raise InputError("deck.cards names one card twice. Name each once.")
    commanders = {name: _as_table(changes.pop(name, {})) for name in real.list.commanders}
    deck["cards"] = {
        name: _card(real, name, _as_table(changes.get(name, {})), described)
        for name in real.counts | changes
    }
    deck.setdefault("size", real.size)
    deck.setdefault("baseline", dict.fromkeys(deck["cards"], 0) | real.counts)
    objective = dict(table.get("objective", {}))
    if described and real.format:
        objective.setdefault("players", real.format.players)
        objective.setdefault("free_mulligan", real.format.free_mulligan)
    if described and commanders:
        leaders = {name: real.properties(name, own) for name, own in commanders.items()}
        objective.setdefault("commanders", leaders)
    elif described and real.is_singleton:
        objective.setdefault("players", 4)
    if "name" not in objective:
        objective = {"name": _fitting_objective(real, deck), "mulligan": "london", **objective}
    if described and objective["name"] == "on-curve" and real.list.companion:
        objective.setdefault(
            "companion", {n: real.properties(n) for n in list(real.list.companion)[:1]}
        )
    return {**table, "deck": deck, "objective": objective}


def notes_on(real: RealDeck, study: TomlTable) -> list[str]:
    """What the reader guessed, and which cards of a spelled-out study it partly understood."""
    cards = study["deck"]["cards"] | _as_table(study["objective"].get("commanders", {}))
    key = "unread" if study["objective"].get("name") == "kill-turn" else "partly"
    partly = "; ".join(name for name, card in cards.items() if _as_table(card).get(key))
    return real.notes + [f"Partly modelled: {partly}."] * bool(partly)


def listing_of(real: RealDeck, remarks: Iterable[str] = ()) -> Listing:
    fronts = {name: arena_name(card) for name, card in real.list.cards.items()}
    return Listing(
        commanders=real.list.commanders,
        companion=real.list.companion,
        sideboard=real.list.sideboard,
        is_limited=real.is_limited,
        spellings={name: front for name, front in fronts.items() if front != name},
        remarks=list(remarks),
    )


def _as_table(entry: Any) -> TomlTable:
    return dict(entry) if isinstance(entry, dict) else {"count": entry}


def _card(real: RealDeck, name: str, given: TomlTable, described: bool) -> TomlTable:
    real.check_colours(name)
    listed, limit = real.counts.get(name, 0), real.copy_limit(name)
    card = {"count": listed, **given}
    match card["count"]:
        case [int(least), int(most)] if least <= min(most, limit):
            card["count"] = [least, min(most, limit)]
        case [int(least), _] | int(least) if least > limit:
            raise InputError(
                f'deck.cards has {least} of "{name}", but the rules allow this deck {limit}.'
            )
    if real.card(name).price is not None:
        card.setdefault("price", real.card(name).price)
    if described:
        own = {key: card.pop(key) for key in list(card) if key in KEYS}
        card |= {**real.properties(name, own), LISTED: listed}
    return card


def _fitting_objective(real: RealDeck, deck: TomlTable) -> str:
    """More lands always raise `on-curve`, so it is fair only while the spells stay."""
    spells_stay = all(
        card["count"] in (real.counts.get(name, 0), [real.counts.get(name, 0)] * 2)
        for name, card in deck["cards"].items()
        if not real.is_land(name)
    )
    return "on-curve" if spells_stay and deck["size"] == real.size else "discount-index"


def _add_prices(real: RealDeck, deck: TomlTable, found: dict[str, float | None]) -> list[str]:
    """Under a limit on price, price cards by other printings, and note those that stay free."""
    cards, limits = deck["cards"], deck.get("limits")
    if not isinstance(limits, list) or all(_as_table(x).get("weights") != "price" for x in limits):
        return []
    unpriced = [name for name in cards if "price" not in cards[name] and name not in BASIC_LANDS]
    if new := [name for name in unpriced if name not in found]:
        found |= dict.fromkeys(new) | find_prices(new, real.list.cards_file)
    for name in unpriced:
        if found[name] is not None:
            cards[name]["price"] = found[name]
    free = "; ".join(name for name in unpriced if found[name] is None)
    note = f"These have no price, so deck.limits takes them as free: {free}."
    return [f"{note} Give each a price in deck.cards."] if free else []


def expand(
    table: TomlTable, folder: Path, cards_file: str | Path | None, prices: dict[str, float | None]
) -> tuple[TomlTable, list[str], Listing | None]:
    """The same study, with the cards of its list in `deck.cards` and the list as its baseline.

    Also the notes on the list, and the list itself if it is to get advice on its mana.
    `prices` keeps those that had to be looked up, so that a sweep asks for each once.
    """
    deck = dict(table["deck"])
    path = deck.pop("list")
    if not isinstance(path, str) or not path:
        raise InputError('deck.list must name a file, such as "my-deck.txt".')
    real = RealDeck(folder / Path(path).expanduser(), cards_file)
    described = plays_real_cards(table)
    study = spell_out(real, {**table, "deck": deck}, described)
    listing = listing_of(real) if described and "baseline" not in deck else None
    return study, notes_on(real, study) + _add_prices(real, study["deck"], prices), listing
