"""The study behind `deckopt tune`, put together from the list and the user's wishes."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

from deckopt import plugins
from deckopt.cards.legality import is_legal
from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.scales import Scales
from deckopt.decklists.tuning import slots as allotment
from deckopt.decklists.tuning.advice import advise
from deckopt.decklists.tuning.land_rules import LandRules, land_rules
from deckopt.decklists.tuning.needed_colours import settle_colours
from deckopt.decklists.tuning.slots import Slots
from deckopt.decklists.tuning.start import choose_start
from deckopt.decklists.tuning.wishes import Named, Wishes, named_in
from deckopt.errors import InputError, suggest
from deckopt.results import Listener
from deckopt.runner.run import Run
from deckopt.runner.runner import run_job
from deckopt.runner.workers import Workers
from deckopt.study.from_list import Ranges, listing_of, sensible_most, spell_out
from deckopt.study.load import load_study
from deckopt.study.point import Context, Point
from deckopt.study.prepare import prepare
from deckopt.study.settings import TomlTable

_TOLERANCE = 0.0003  # No player would notice a smaller gain in a chance.
_SECONDS, _SINGLETON_SECONDS = 12, 30  # Of one core. The second kind has more lands to weigh.
# In points. A turn held back costs more than the two life that a player gladly pays to avoid it.
# Both matter less from 40 life, in a longer game.
_PRICES = {"life_price": 1.0, "tapped_price": 3.0}
_MULTIPLAYER_PRICES = {"life_price": 0.25, "tapped_price": 1.0}
_SHARED_OPTIONS = ("start", "mulligan", "smoothing", "players", "free_mulligan")


def tuning_run(
    real: RealDeck,
    wishes: Wishes,
    settings: Mapping[str, Any],
    command: str,
    seed: int,
    workers: int | None = None,
    on_progress: Listener | None = None,
) -> Run:
    """`settings` changes keys of the study, as `--set` does."""
    real.refuse_pool()
    named, asked = named_in(real, wishes), _asked(real, settings)
    options = asked["objective"]
    is_on_curve = options["name"] == "on-curve"
    of_mana = options if is_on_curve else {k: v for k, v in options.items() if k in _SHARED_OPTIONS}
    of_mana = {f"objective.{key}": value for key, value in (_prices(real) | of_mana).items()}
    has_lands = real.land_count > 0 and real.full_size == real.size
    # Only the speed of the win can tell which spell a land should replace.
    searched = wishes.lands if has_lands and options["name"] == "kill-turn" else None
    if searched:
        nearest = min(max(real.land_count, searched[0]), searched[-1])
        wishes = replace(wishes, lands=range(nearest, nearest + 1))
    has_free = any(not real.is_land(name) for name in named.free)
    weighs_spells = options["name"] == "kill-turn" or (has_free and not is_on_curve)
    if has_lands:
        with closing(Workers(workers)) as pool:
            slots = _slots(real, wishes, named, of_mana, not weighs_spells, seed, pool, on_progress)
    else:
        slots = _room_left(real, wishes, named)
        slots.remarks += settle_colours(real, wishes) if not real.land_count else []
    rules = land_rules(real, wishes, named, slots.lands, prices_life=is_on_curve)
    start = choose_start(real, slots, rules, wishes, of_mana)
    counts = searched or range(slots.lands, slots.lands + 1)
    ranges = start.ranges | _spell_ranges(real, slots, named, weighs_spells, counts)
    first = {**dict.fromkeys(ranges, 0), **slots.spells, **start.base}
    limits = _limits(real, ranges, rules, start.base, counts)
    deck = {"cards": ranges, "limits": limits, "size": sum(first.values()), "starts": [first]}
    table = {"title": f"Tuning {real.list.title}", "deck": deck, "objective": options}
    listed = real if has_lands else real.with_counts(first)
    study = spell_out(listed, load_study(table, settings).table)
    if not has_lands:
        del study["deck"]["baseline"]
    if rules.purse:
        for name in ranges.keys() & rules.purse.prices.keys():
            study["deck"]["cards"][name].setdefault("price", rules.purse.prices[name])
    if wishes.budget is not None:
        study["deck"]["limits"].append({"weights": "price", "max": wishes.budget})
    _size_search(real, study)
    remarks = [*slots.remarks, *rules.remarks]
    listing = listing_of(real, remarks).model_copy(
        update={
            "main": real.counts,
            "reasons": slots.reasons,
            "illegal": [*_illegal_spells(real), *rules.illegal],
            "placeholders": {name: n for name, n in slots.placeholders.items() if n},
            "is_wide": real.format is not None,
            "spend": wishes.spend,
            "unspent": start.unspent,
            "owned": dict(rules.purse.owned) if rules.purse else {},
        }
    )
    request = load_study(study).request(None, command, seed, notes=real.notes, listing=listing)
    advice = partial(advise, study=request.points[0][1], listing=listing)
    return Run(request, partial(prepare, request, Context.of(request)), advice)


def _limits(
    real: RealDeck, ranges: Ranges, rules: LandRules, base: Mapping[str, int], counts: range
) -> list[TomlTable]:
    """A floor gives way only as far as the first base had to, for want of money or of room."""
    limits: list[TomlTable] = [
        {
            "cards": [name for name in floor.names if name in ranges],
            "min": min(floor.least, sum(base.get(name, 0) for name in floor.names)),
        }
        for floor in rules.floors
        if base.keys() & floor.names
    ]
    lands = [name for name in ranges if real.is_land(name)]
    if any(least < most for name, (least, most) in ranges.items() if name not in lands):
        limits.append({"cards": lands, "min": counts[0], "max": counts[-1]})
    return limits


def _prices(real: RealDeck) -> dict[str, float]:
    is_multiplayer = real.format.players > 2 if real.format else real.is_singleton
    return _MULTIPLAYER_PRICES if is_multiplayer else _PRICES


def _asked(real: RealDeck, settings: Mapping[str, Any]) -> TomlTable:
    objective = {"name": "on-curve", "start": "play", "mulligan": "london"}
    table = load_study({"deck": {"cards": {}}, "objective": objective}, settings).table
    if table.get("sweep"):
        raise InputError("`tune` gives one answer. To sweep, write a study with deck.list.")
    name = str(table["objective"].setdefault("name", "on-curve"))
    if name not in (known := plugins.available("real-objective")):
        is_other = name in plugins.available("objective")
        fault = "does not play real cards" if is_other else "is unknown"
        raise InputError(f'The objective "{name}" {fault}. {suggest(name, known)}')
    if name == "on-curve":
        table["objective"] = _prices(real) | table["objective"]
    elif "life_price" in table["objective"]:
        raise InputError(f"--life-price is for the objective on-curve, and {name} counts no life.")
    return table


def _slots(
    real: RealDeck,
    wishes: Wishes,
    named: Named,
    of_mana: Mapping[str, Any],
    weighs_offers: bool,
    seed: int,
    pool: Workers,
    on_progress: Listener | None,
) -> Slots:
    offers, remarks = allotment.offered_spells(real, named), list[str]()
    scales = Scales(real, of_mana, list(offers), seed=seed)
    counts = wishes.lands and allotment.possible_counts(real, named, wishes.lands, remarks)
    start = partial(allotment.Allotting, real, named, counts, weighs_offers, scales)
    slots: Slots = run_job(start, pool, title=f"Tuning {real.list.title}", listener=on_progress)
    idle = [
        name
        for name in named.free
        if slots.spells[name] == real.counts.get(name) and not real.is_land(name)
    ]
    if idle and weighs_offers:
        remarks.append(
            f"No slot was needed from {'; '.join(idle)}. To weigh spells, use --objective."
        )
    slots.remarks += remarks
    return slots


def _room_left(real: RealDeck, wishes: Wishes, named: Named) -> Slots:
    if real.full_size == real.size and not wishes.lands:
        raise InputError(
            f"The deck has no lands, and its {real.size} spells leave no room for any. "
            "Cut some, or say how many to add with --lands."
        )
    if offers := allotment.offered_spells(real, named):
        raise InputError(f'--add: put "{min(offers)}" in the list itself, since it has room.')
    return allotment.filled_up(real, wishes.lands)


def _spell_ranges(
    real: RealDeck, slots: Slots, named: Named, weighs_spells: bool, lands: range
) -> Ranges:
    """`on-curve` would always take the cheapest. Other objectives weigh the freed spells."""
    offers = allotment.offered_spells(real, named)
    names = dict.fromkeys([*allotment.spells_of(real), *slots.spells, *offers])
    ranges = {name: [slots.spells[name]] * 2 for name in names}
    if not weighs_spells:
        return ranges
    free = [name for name in named.free if name in ranges]
    ranges |= {name: [0, max(sensible_most(real, name), slots.spells[name])] for name in free}
    ranges |= {name: [ranges[name][0], named.offered[name]] for name in offers}
    cuts, more = lands[-1] - slots.lands + offers.total() * (not free), slots.lands - lands[0]
    for name in ranges.keys() - offers.keys() - named.locked - {*free}:
        count = slots.spells[name]
        ranges[name] = [
            max(count - cuts, 0),
            max(min(count + more, sensible_most(real, name)), count),
        ]
    return ranges


def _size_search(real: RealDeck, study: TomlTable) -> None:
    objective = Point(study, Context()).objective
    search = study.setdefault("search", {})
    if objective.probability:
        search.setdefault("tolerance", _TOLERANCE)
    if "time" not in search:
        seconds = _SINGLETON_SECONDS if real.is_singleton else _SECONDS
        search.setdefault("games", int(seconds * objective.games_per_second()))


def _illegal_spells(real: RealDeck) -> list[str]:
    if not (format := real.format):
        return []
    cards = map(real.card, real.list.played)
    barred = "; ".join(card.name for card in cards if not (card.is_land or is_legal(card, format)))
    spells = (name for name in allotment.spells_of(real) if is_legal(real.card(name), format))
    over = "; ".join(name for name in spells if real.counts[name] > real.legal_copies(name))
    remarks = {
        f"The card data does not have these as legal in {format.title}": barred,
        f"Your list has more copies of these than {format.title} allows it": over,
    }
    return [f"{remark}: {names}." for remark, names in remarks.items() if names]
