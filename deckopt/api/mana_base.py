"""The public functions on a decklist's mana base."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from deckopt.api.arguments import (
    Cards,
    Lands,
    ListCall,
    ListLike,
    Mulligan,
    Smoothing,
    Start,
    dollars,
    entries,
    interruptible,
    land_range,
    land_text,
    source_of,
    warn,
)
from deckopt.api.flags import naming_arguments
from deckopt.cards.formats.totals import ODD_SIZE
from deckopt.cards.legality import read_format
from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.named_cards import overrule, swapped
from deckopt.errors import InputError
from deckopt.presentable import Report
from deckopt.results import Listener, Result
from deckopt.study.settings import SHORTHANDS


@naming_arguments
def mana(
    decklist: ListLike,
    other: ListLike | None = None,
    *,
    add: Cards = (),
    cut: Cards = (),
    turn: str | Sequence[str] | Mapping[str, int] = (),
    ignore: str | Sequence[str] = (),
    mulligan: Mulligan | None = None,
    start: Start | None = None,
    smoothing: Smoothing | None = None,
    players: int | None = None,
    free_mulligan: bool = False,
    describe: str | Path | None = None,
    games: int | str | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    cards: str | Path | None = None,
    workers: int | None = None,
    on_progress: Listener | None = None,
) -> Report:
    """The chance to cast each spell on curve: `on_curve`, `spells`, `colours` and `life_lost`.

    Args:
        decklist, cards: As for `read_list`.
        other: A second list. `differences` then has what the change gains or costs.
        add, cut: In its place, the cards that come in and go out: "3 Blood Moon", or by name.
        turn: Spells to judge on another turn, such as `{"Karn Liberated": 3}`.
        ignore: Spells not to count.
        mulligan: By default "london".
        start: By default "play".
        smoothing: "arena" picks opening hands as Arena's best-of-one seems to.
        players: Over 2 gives a free mulligan and a draw on turn one. By default 2, or 4 for
            Commander.
        free_mulligan: With two players too, as in Brawl.
        describe: A file of your own descriptions of cards.
        games: To play for every spell. By default, as many as a margin of 0.15 points needs.
        seed, settings, workers, on_progress: As for `run`.

    Example:
        >>> found = deckopt.mana("examples/orzhov.txt", games=2000, cards="examples/cards.jsonl")
        >>> found.spells[0]["name"]
        'Fatal Push'
    """
    turn = _turns(turn)
    options: dict[str, Any] = locals() | {
        "in": entries(add),
        "out": entries(cut),
        "add": None,
        "cut": None,
    }
    from deckopt.decklists.mana import check_mana
    from deckopt.report.views.mana import document

    call, has_swaps = ListCall("mana", **options), options["in"] or options["out"]
    if other is not None and has_swaps:
        raise InputError("Give either a second list, or --in and --out.")
    real = call.read()
    second = None if other is None else call.read(other)
    if has_swaps:
        second = swapped(real, options["in"], options["out"])
    lists = [real, second] if second else [real]
    overrule(lists, turn, entries(ignore))
    notes = warn(note for each in lists for note in each.notes)
    with interruptible():
        found = check_mana(real, call.settings(), other=second, **call.work)
    main_keys = () if second else ("on_curve", "life_lost", "mulligan_rate")
    return call.report(document(found), notes, *main_keys)


@naming_arguments
def lands(
    decklist: ListLike,
    *,
    lands: Lands | None = None,
    turn: str | Sequence[str] | Mapping[str, int] = (),
    ignore: str | Sequence[str] = (),
    mulligan: Mulligan | None = None,
    start: Start | None = None,
    smoothing: Smoothing | None = None,
    players: int | None = None,
    free_mulligan: bool = False,
    describe: str | Path | None = None,
    games: int | str | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    cards: str | Path | None = None,
    workers: int | None = None,
    on_progress: Listener | None = None,
) -> Report:
    """How many lands a list wants: the `best` number, and the figures of each in `counts`.

    Args:
        decklist: As for `read_list`. It may be spells alone.
        lands: The numbers to try, such as "22-26" or `(22, 26)`. By default 14 to 28 for 60 cards,
            and further if the best is at an end.
        games: For each number. The other arguments are those of `mana`.

    Example:
        >>> files = {"decklist": "examples/orzhov.txt", "cards": "examples/cards.jsonl"}
        >>> deckopt.lands(**files, lands=(10, 12), games=2000).best
        12
    """
    lands, turn = land_text(lands), _turns(turn)
    call = ListCall("lands", **locals())
    from deckopt.decklists.lands import count_lands
    from deckopt.report.views.lands import document

    real = _to_fill_up(call.read(), turn, ignore)
    notes = warn(real.notes)
    with interruptible():
        found = count_lands(real, call.settings(), land_range(lands), **call.work)
    return call.report(document(found), notes, "best", "listed")


@naming_arguments
def tune(
    decklist: ListLike,
    *,
    format: str | None = None,
    collection: ListLike | None = None,
    spend: float | None = None,
    budget: float | None = None,
    add: Cards = (),
    lock: str | Sequence[str] = (),
    free: str | Sequence[str] = (),
    lands: Lands | None = None,
    life_price: float | None = None,
    objective: str | None = None,
    searcher: str | None = None,
    method: Literal["auto", "exact", "sample"] | None = None,
    time: float | None = None,
    turn: str | Sequence[str] | Mapping[str, int] = (),
    ignore: str | Sequence[str] = (),
    mulligan: Mulligan | None = None,
    start: Start | None = None,
    smoothing: Smoothing | None = None,
    players: int | None = None,
    free_mulligan: bool = False,
    describe: str | Path | None = None,
    games: int | str | None = None,
    top: int | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    cards: str | Path | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    store: bool = True,
    on_progress: Listener | None = None,
) -> Result:
    """Better lands for a list. The result's `advice` has the `changes` and the new `decklist`.

    Args:
        decklist: As for `read_list`. Spells alone get all of their lands.
        format: Consider every land that is legal there, such as "modern".
        collection: The cards that you own, as a list. No others come in for free.
        spend: Dollars for a shopping list.
        budget: The most that the whole main deck may cost.
        add: Cards that may come in. "2 Name" offers up to two.
        lock: Cards that keep their counts.
        free: Utility lands that may vary, or spells that give up their slots first.
        lands: Let the number of lands be in this range, given as for `lands`.
        life_price: Points of On curve that one life is worth. By default 1, or 0.25 in Commander.
        objective: "on-curve", the default; "discount-index", "mana-spent" or "kill-turn".
        searcher, method, time, games, top, scheduler, store: As for `run`. The rest are as for
            `mana`.

    Example:
        >>> spells = {"Fatal Push": 4, "Thoughtseize": 4, "Gifted Aetherborn": 4}
        >>> deck = spells | {"Swamp": 4, "Plains": 4}
        >>> deckopt.tune(deck, games=5000, cards="examples/cards.jsonl").advice.changes["Swamp"]
        4
    """
    add, lands, turn = entries(add), land_text(lands), _turns(turn)
    spend, budget = dollars("spend", spend), dollars("budget", budget)
    call = ListCall("tune", **locals())
    from deckopt.decklists.tuning.study import tuning_run
    from deckopt.decklists.tuning.wishes import Wishes

    real = _to_fill_up(
        call.read(format=None if format is None else read_format(format)), turn, ignore
    )
    owned = None if collection is None else source_of(collection)
    wishes = Wishes(add, entries(lock), entries(free), land_range(lands), budget, spend, owned)
    keys = call.settings(objective="objective.name", **SHORTHANDS)
    with interruptible():
        run = tuning_run(real, wishes, keys, call.command, call.seed, workers, on_progress)
    warn(real.notes)
    return run.start(workers, scheduler, on_progress, store)


def _turns(turn: Cards) -> list[str]:
    return entries(turn, "{name}={value}")


def _to_fill_up(real: RealDeck, turns: Sequence[str], ignore: str | Sequence[str]) -> RealDeck:
    """A list that is about to get its lands needs no warning that it is short."""
    if real.full_size != real.size:
        real.notes[:] = [note for note in real.notes if not note.startswith(ODD_SIZE)]
    overrule([real], turns, entries(ignore))
    return real
