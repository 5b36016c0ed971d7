"""A list as the only deck of a study, for the jobs that measure it and search nothing."""

import logging
from collections.abc import Mapping
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from deckopt.cards.real_deck import RealDeck
from deckopt.errors import InputError
from deckopt.objectives.objective import Deck, Objective
from deckopt.study.from_list import spell_out
from deckopt.study.load import load_study
from deckopt.study.point import Context, Point
from deckopt.study.searchers import check_search

Kind = TypeVar("Kind", bound=Objective)


class AsListed(NamedTuple, Generic[Kind]):
    objective: Kind
    deck: Deck
    games: int | None  # If the user gave a number, by `--games` or by `search.games`.


def as_listed(
    real: RealDeck,
    kind: type[Kind],
    objective: Mapping[str, Any],
    settings: Mapping[str, Any],
    games: int | None = None,
) -> AsListed[Kind]:
    """`settings` changes keys of that study."""
    table = load_study({"deck": {"cards": {}}, "objective": dict(objective)}, settings).table
    if table.get("sweep"):
        raise InputError("This measures one deck once. To sweep, write a study with deck.list.")
    point = Point(spell_out(real, table), Context())
    if point.search.method == "exact":
        raise InputError("This command has no exact figures. Remove search.method.")
    for note in check_search(table, settings, ["method"] if games else ["method", "games"]):
        logging.getLogger("deckopt").warning(note)
    space = point.space
    is_one_deck = np.array_equal(space.least, space.most) and space.allows(space.least[None])[0]
    if not (isinstance(point.objective, kind) and is_one_deck):
        raise InputError(
            f"This measures the list as it is, by {objective['name']}. "
            "To vary the list or the objective, use `deckopt tune`."
        )
    return AsListed(point.objective, space.least, games or point.search.games)
