"""The keys of a study file, and plain words for what is wrong with them."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from deckopt import plugins
from deckopt.errors import InputError, shown, suggest
from deckopt.study.settings import read_count

FORMAT = 1
MOST_RANKED = 20_000

Model = TypeVar("Model", bound=BaseModel)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, defer_build=True)


class StudySection(Section):
    format: int = Field(FORMAT, ge=1)
    title: str = ""
    question: str = ""
    credit: str = ""
    deck: dict[str, Any]
    objective: dict[str, Any] = Field(default_factory=dict)
    search: dict[str, Any] = Field(default_factory=dict)
    goal: dict[str, Any] = Field(default_factory=dict)
    sweep: dict[str, Any] = Field(default_factory=dict)


_Limits = list[dict[str, Any]]  # Inside the class, its field `list` hides the builtin.
_Decks = list[Any]


class DeckSection(Section):
    size: Any
    cards: dict[str, Any]
    limits: _Limits = Field(default_factory=list, max_length=500)
    baseline: Any = None
    starts: _Decks = Field(default_factory=list, max_length=1000)
    list: None = None  # Expanded before this is read. Here so that a misspelling finds it.


class LimitSection(Section):
    cards: list[str] | None = None
    weights: Any = None
    min: float | None = Field(None, ge=-1e9, le=1e9)
    max: float | None = Field(None, ge=-1e9, le=1e9)


_Count = Annotated[int | None, BeforeValidator(lambda v: v if v is None else read_count(v))]


class SearchSection(Section):
    """The keys that every searcher has. The rest are its own options."""

    name: str = "auto"
    method: Literal["auto", "exact", "sample"] = "auto"
    games: _Count = None
    time: float | None = Field(None, gt=0)
    top: int = Field(10, ge=1, le=MOST_RANKED)
    tolerance: float | None = Field(None, ge=0)


def validate(
    model: type[Model], values: Mapping[str, Any], section: str, *, also: tuple[str, ...] = ()
) -> Model:
    """`also` names more keys of the section, for suggestions."""
    try:
        return model.model_validate(dict(values))
    except ValidationError as error:
        # A misspelt key also makes a missing one, and is the more useful to hear of.
        problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    name = str(problem["loc"][0]) if problem["loc"] else ""
    key = ".".join(filter(None, [section, name]))
    context, value = problem.get("ctx", {}), problem["input"]
    if problem["type"] == "extra_forbidden":
        raise InputError(f"Unknown key {key}. {suggest(name, [*also, *model.model_fields])}")
    if problem["type"] == "missing":
        raise InputError(f"{key} is missing. Add it; `deckopt new` writes an example.")
    if isinstance(context.get("error"), ValueError):
        raise InputError(f"{key}: {context['error']}")
    wanted = problem["msg"].replace("Input should", "it should").replace("'", '"')
    for theirs, ours in _PLAIN_WORDS.items():
        wanted = wanted.replace(theirs, ours)
    raise InputError(f"{key} has {shown(value)}, but {wanted[0].lower()}{wanted[1:]}.")


def with_options(
    model: Model, options: Mapping[str, Any], section: str, *, also: tuple[str, ...] = ()
) -> Model:
    """A program's own objective or searcher, changed by a study's keys. It is left as it was."""
    if not options:
        return model
    fields = type(model).model_fields
    own = {name: getattr(model, name) for name in model.model_fields_set if name in fields}
    aliased = {fields[name].alias or name: value for name, value in own.items()}
    return validate(type(model), aliased | dict(options), section, also=also)


_PLAIN_WORDS = {
    "a valid integer": "a whole number, without quotes",
    "a valid number": "a number, without quotes",
    "a valid string": "text in quotes",
    "a valid boolean": "true or false",
    "a valid dictionary": "a table",
    "a valid list": "a list in square brackets",
    "less than or equal to": "at most",
    "greater than or equal to": "at least",
}


def plays_real_cards(table: Mapping[str, Any]) -> bool:
    """Whether a study's objective is one of those that read what each card does."""
    deck, name = table.get("deck", {}), str(table.get("objective", {}).get("name"))
    if name in plugins.BUILT_IN["real-objective"] and name not in plugins.BUILT_IN["objective"]:
        return True
    cards, limits = deck.get("cards"), deck.get("limits")
    # A cost that a limit weighs by may be a price, so it does not switch the game by itself.
    is_price = isinstance(limits, list) and any(
        isinstance(limit, dict) and limit.get("weights") == "cost" for limit in limits
    )
    is_described = "list" in deck or any(
        isinstance(card, dict) and ("types" in card or ("cost" in card and not is_price))
        for card in (cards.values() if isinstance(cards, dict) else ())
    )
    return is_described and (
        name in plugins.available("real-objective") or name not in plugins.available("objective")
    )
