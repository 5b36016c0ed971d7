"""Reads a study's [objective], and checks that its cards are described as that needs."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from deckopt import plugins
from deckopt.errors import InputError, shown, suggest
from deckopt.game import Rules
from deckopt.objectives.function import as_objective
from deckopt.objectives.objective import Objective
from deckopt.study.deck import DeckRules
from deckopt.study.schema import plays_real_cards, validate, with_options
from deckopt.study.settings import TomlTable


def read_objective(table: TomlTable, given: Any) -> tuple[str, Objective]:
    options = dict(table.get("objective", {}))
    if isinstance(given, Rules):
        return "game", _configured("game", as_objective(given), options)
    if given is not None:
        name = getattr(given, "__name__", type(given).__name__)
        return name, _configured(name, given, options)
    name = options.pop("name", "game" if "game" in options else None)
    kind: plugins.Kind = "real-objective" if plays_real_cards(table) else "objective"
    if name is None:
        raise InputError(f"objective.name is missing. {suggest('', plugins.available(kind))}")
    if not isinstance(name, str):
        sweep = ' To try several, put "objective.name" = [...] under [sweep].'
        raise InputError(
            f"objective.name is {shown(name)}, but one name is wanted, in quotes."
            + sweep * isinstance(name, list)
        )
    found = plugins.load(kind, name)
    return name, _configured(name, found, options)


def named_objective(name: str, options: Mapping[str, Any], real_cards: bool) -> Objective:
    """Outside a study, where no cards tell which of two forms a name means."""
    plain, real = plugins.available("objective"), plugins.available("real-objective")
    if name not in plain | real:
        raise InputError(f"Unknown objective {shown(name)}. {suggest(str(name), plain | real)}")
    kind: plugins.Kind = "real-objective" if real_cards or name not in plain else "objective"
    return _configured(name, plugins.load(kind, name), options)


def _configured(name: str, thing: Any, options: Mapping[str, Any]) -> Objective:
    """An objective's class, object or function, with the study's options."""
    if isinstance(thing, type) and issubclass(thing, Objective):
        return validate(thing, options, "objective", also=("name",))
    if isinstance(thing, Objective):
        return with_options(thing, options, "objective")
    if options:
        raise InputError(
            f'The objective "{name}" takes no options. Remove objective.{min(options)}, or write '
            "a subclass of deckopt.Objective, which can have options and a direction."
        )
    return as_objective(thing)


def find_blanks(rules: DeckRules, name: str, objective: Objective) -> list[str]:
    """The real cards that have no description, and so are never played.

    A curve's own `land` or `3-drop` is refused: describing another card has taken its meaning.
    """
    if "cost" not in objective.card_properties:
        return []
    most = np.max([rules.space.most.tolist(), *rules.space.examples], axis=0)
    blanks = [
        card
        for (card, own), copies in zip(rules.properties.items(), most, strict=True)
        if copies
        and card != "blank"
        and not own.keys() & {"cost", "listed"}  # A decklist's cards are described by their text.
        and ("types" not in own or card.endswith("-drop"))
    ]
    lost = [card for card in blanks if card == "land" or card.endswith("-drop")]
    if lost and name in plugins.BUILT_IN["objective"]:
        raise InputError(
            "A card has types or a cost, so every card is played by its description, not by its "
            f'name. These have none: {shown(lost)}. Give each a cost, or types = "Land" and '
            'makes = "{C}", or cost = [] for a blank. A plain curve study has no types or cost.'
        )
    return blanks


def check_properties(rules: DeckRules, objective: Objective) -> None:
    known = sorted({"count", "price", *objective.card_properties, *rules.weighted_by})
    for card, properties in rules.properties.items():
        for name in properties:
            if name not in known:
                raise InputError(f"Unknown key deck.cards.{card}.{name}. {suggest(name, known)}")
