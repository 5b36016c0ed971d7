"""The study behind `deckopt build`, and its ranked decks as a player's builds."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from deckopt import limits
from deckopt.cards.card import BASIC_TYPES, COLOURS
from deckopt.cards.decklist import Decklist, arena_name, arena_text
from deckopt.cards.effects.behaviour import Behaviour
from deckopt.cards.effects.symbols import ANY_COLOUR
from deckopt.cards.ratings import read_ratings
from deckopt.cards.real_deck import RealDeck
from deckopt.errors import InputError, shown
from deckopt.objectives.real.pool.objective import RATING, PoolValue
from deckopt.objectives.real.pool.worth import can_cast
from deckopt.results import Build, Ranking
from deckopt.runner.request import CardPool, Request
from deckopt.study.load import load_study
from deckopt.study.point import Context, Point
from deckopt.study.settings import TomlTable

SIZE = 40
# As in 97 % of winning decks. Left free, the count follows the last spell's rating too far.
LANDS = 16, 17
_FEWEST_SPELLS = 20  # With fewer, more than half of the deck would be lands.
_DECK_SIZES, _FEWEST_LANDS = range(SIZE, SIZE + 6), 12  # Of a main deck that the player has built.
_TOP = 3
# Notes on a deck, which a pool does not need.
_ON_A_DECK = re.compile("^The (deck|sideboard)'s size|commander")
_COUNTS_COLOURS = re.compile("Converge|Domain|Sunburst")
_GAMES_A_KIND = 12_000


def building(
    real: RealDeck,
    settings: Mapping[str, Any],
    *,
    ratings: str | Path | None = None,
    lock: Sequence[str] = (),
    colours: str | None = None,
    lands: range | None = None,
    command: str = "",
    seed: int = 0,
) -> Request:
    """`settings` changes keys of the study, as `--set` does."""
    everything = Counter(real.list.played) + Counter(real.list.sideboard)
    everything |= Counter(real.list.companion)
    pool = {name: count for name, count in everything.items() if name not in BASIC_TYPES}
    if len(pool) > limits.CARD_KINDS - len(BASIC_TYPES):
        raise InputError(
            f"The pool has {len(pool)} different cards, and at most "
            f"{limits.CARD_KINDS - len(BASIC_TYPES)} can be weighed. Leave out those of a colour."
        )
    real.look_up(BASIC_TYPES)
    cards = {name: real.properties(name) for name in [*pool, *BASIC_TYPES]}
    spells = [name for name in pool if real.behaviour(name).cost]
    for name, counts in _ranges(real, pool, spells, _locked(real, pool, lock), colours).items():
        cards[name]["count"] = counts
    remarks = [] if ratings is None else [_rate(cards, ratings)]
    texts = {name: real.card(name).faces[0].oracle_text or "" for name in spells}
    if overrated := [name for name in spells if _COUNTS_COLOURS.search(texts[name])]:
        remarks.append(
            "These gain with each colour of the deck, which the score does not know, so they are "
            f"worse than their rating in two colours: {'; '.join(overrated)}."
        )
    deck: TomlTable = {"size": SIZE, "cards": cards}
    deck["limits"] = [_land_limit(real, cards, spells, lands)]
    if _is_built(real):
        deck["baseline"] = dict.fromkeys(cards, 0) | real.counts
    table = {
        "title": f"Builds of {real.list.title}",
        "deck": deck,
        "objective": {"name": "pool-value"},
        "search": {"top": _TOP},
    }
    study = load_study(table, settings)
    if study.table.get("sweep") or study.table["objective"]["name"] != "pool-value":
        raise InputError("`build` gives one answer, by pool-value. For others, write a study.")
    if "time" not in study.table["search"]:
        study.table["search"].setdefault("games", budget(len(cards)))
    fronts = {name: arena_name(real.card(name)) for name in pool}
    spellings = {name: front for name, front in fronts.items() if front != name}
    notes = [note for note in real.notes if not _ON_A_DECK.search(note)] + remarks
    held = CardPool(counts=pool, spellings=spellings)
    return study.request(None, command, seed, notes=notes, pool=held)


def budget(kinds: int) -> int:
    """In games. It grows with the swaps that there are to try."""
    return _GAMES_A_KIND * kinds


def _land_limit(
    real: RealDeck, cards: TomlTable, spells: list[str], asked: range | None
) -> TomlTable:
    """By default the usual numbers, widened to suit the pool, the locks and the player's deck."""
    lands = [name for name in cards if name not in spells and real.is_land(name)]
    least, most = ({name: card["count"][end] for name, card in cards.items()} for end in (0, 1))
    fewest_possible = max(sum(map(least.__getitem__, lands)), SIZE - sum(most[n] for n in spells))
    most_possible = SIZE - sum(least[name] for name in spells)
    if asked is not None:
        low, high = asked[0], asked[-1]
        if max(low, fewest_possible) > min(high, most_possible):
            raise InputError(
                f"--lands: this pool allows {fewest_possible} to {most_possible} lands. "
                "Give a number or a range within that."
            )
        return {"cards": lands, "min": low, "max": high}
    usual = most_lands([(real.behaviour(name), most[name]) for name in spells])
    own = [sum(real.counts.get(name, 0) for name in lands)] * _is_built(real)
    high = max(usual, fewest_possible, *own)
    return {"cards": lands, "min": min(LANDS[0], most_possible, *own), "max": high}


def most_lands(spells: Sequence[tuple[Behaviour, int]]) -> int:
    """One more than usual if no two colours have spells enough. Beyond that, a third must help."""

    def short_with(count: int) -> int:
        sets = ("".join(each) for each in combinations(ANY_COLOUR, count))
        return SIZE - max(sum(n for card, n in spells if can_cast(card, each)) for each in sets)

    return max(LANDS[1], min(short_with(2), LANDS[1] + 1), short_with(3))


def _is_built(real: RealDeck) -> bool:
    """Whether the list's main deck is a deck, and not just the pool or a part of it."""
    lands = sum(count for name, count in real.counts.items() if real.is_land(name))
    return real.size in _DECK_SIZES and lands >= _FEWEST_LANDS


def _locked(real: RealDeck, pool: dict[str, int], entries: Sequence[str]) -> dict[str, int]:
    """An entry "Name" is every copy in the pool, and "2 Name" just so many."""
    locked = {}
    for entry in entries:
        match = None if real.known(entry) else re.fullmatch(r"\s*(\d{1,3})x?\s+(.+)", entry)
        name = real.listed(match[2] if match else entry, "--lock", [*pool, *BASIC_TYPES])
        if name in BASIC_TYPES and not match:
            raise InputError(f'--lock: say how many of a basic land, as in "8 {name}".')
        locked[name] = int(match[1]) if match else pool[name]
        if locked[name] > pool.get(name, SIZE):
            raise InputError(f'--lock: "{entry}" is more than the pool has. Lock fewer.')
    if sum(locked.values()) > SIZE:
        raise InputError(f"--lock: that is {sum(locked.values())} cards of {SIZE}. Lock fewer.")
    return locked


def _ranges(
    real: RealDeck,
    pool: dict[str, int],
    spells: list[str],
    locked: dict[str, int],
    colours: str | None,
) -> dict[str, list[int]]:
    allowed = ANY_COLOUR if colours is None else _read_colours(colours)
    barred = {name for name in spells if not can_cast(real.behaviour(name), allowed + "C")}
    barred |= {name for name, colour in BASIC_TYPES.items() if colour not in allowed}
    if clashes := barred & {name for name, count in locked.items() if count}:
        raise InputError(
            f'--lock has "{min(clashes)}", which needs a colour that --colours lacks. Add it.'
        )
    most = dict.fromkeys(BASIC_TYPES, SIZE) | pool | dict.fromkeys(barred, 0) | locked
    if (count := sum(most[name] for name in spells)) < _FEWEST_SPELLS:
        within = f" for the colours {allowed}" * bool(barred)
        fix = "Allow another colour" if barred else "Give the whole pool, with its sideboard"
        raise InputError(
            f"The pool has {count} spell{'s' * (count != 1)}{within}, which is too few: a deck of "
            f"{SIZE} cards takes about 23, and at least {_FEWEST_SPELLS}. {fix}."
        )
    return {name: [locked.get(name, 0), count] for name, count in most.items()}


def _read_colours(text: str) -> str:
    """From "WU", "w/u" or "white-blue"."""
    letters = text.upper()
    for letter, word in COLOURS.items():
        letters = letters.replace(word.upper(), letter)
    if not re.fullmatch(r"\W*([WUBRG]\W*)+", letters):
        raise InputError(
            f"--colours is {shown(text)}. Give letters of WUBRG, such as UR; U is blue."
        )
    return "".join(colour for colour in ANY_COLOUR if colour in letters)


def _rate(cards: TomlTable, path: str | Path) -> str:
    """Write the ratings into the cards, so that the stored run needs no file. Returns a note."""
    ratings = read_ratings(path)
    if not (known := ratings.of([*cards])):
        raise InputError(f"{ratings.source} rates none of the pool's cards. Give a fuller file.")
    for name, rating in known.items():
        cards[name][RATING] = rating
    best = max(known, key=known.__getitem__)  # It shows a file that was read upside down.
    return f"Ratings from {ratings.source}: {ratings.basis}. The pool's best card is {best}."


def name_builds(point: Ranking, study: TomlTable, held: CardPool) -> list[Build]:
    objective = Point(study, Context()).objective
    assert isinstance(objective, PoolValue)
    pool, builds = objective.pool, []
    costs = dict(zip(objective.cards, pool.costs.tolist(), strict=True))
    cards = dict(zip(objective.cards, objective.behaviours, strict=True))
    for ranked in point.ranking:
        main, splash = pool.colours(np.array([*ranked.deck.values()]))
        deck = {name: count for name, count in ranked.deck.items() if count}
        spells = sorted((n for n in deck if cards[n].cost), key=lambda name: (costs[name], name))
        lands = sorted(deck.keys() - spells, key=lambda name: (-deck[name], name))
        deck = {name: deck[name] for name in [*spells, *lands]}
        by_cost: dict[int, dict[str, int]] = {}
        for name in spells:
            by_cost.setdefault(costs[name], {})[name] = deck[name]
        builds.append(
            Build(
                **ranked.model_dump(include=Build.model_fields.keys() - {"deck"}),
                colours="".join(colour for colour in ANY_COLOUR if colour in main + splash),
                splash=splash,
                deck=deck,
                spells=by_cost,
                lands={name: deck[name] for name in lands},
                creatures=sum(deck[name] for name in spells if "creature" in cards[name].words),
                decklist=_decklist(deck, held),
            )
        )
    return builds


def _decklist(deck: dict[str, int], held: CardPool) -> str:
    """The rest of the pool is its sideboard."""
    main, sideboard = (
        {held.spellings.get(name, name): count for name, count in counts.items()}
        for counts in (deck, Counter(held.counts) - Counter(deck))
    )
    return arena_text(Decklist(main=main, sideboard=sideboard))
