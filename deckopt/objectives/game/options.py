"""A game's options are the parameters of its function."""

import inspect
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import ConfigDict, PydanticUserError, TypeAdapter, ValidationError

from deckopt.errors import InputError, suggest
from deckopt.game import Rules
from deckopt.objectives.game.loading import explained

_STRICT = ConfigDict(strict=True, allow_inf_nan=False)


def game_options(
    rules: Rules, game: str, given: Mapping[str, Any], reserved: Iterable[str]
) -> dict[str, Any]:
    """Every option of the game, checked. `reserved` are the objective's own."""
    try:
        first, *others = inspect.signature(rules.function, eval_str=True).parameters.values()
    except ValueError:
        raise InputError(f"The function of {game} needs a first parameter: the game.") from None
    except Exception as error:  # Annotations are the user's code.
        raise explained(error) from None
    named = (first.POSITIONAL_OR_KEYWORD, first.KEYWORD_ONLY)
    parameters = {one.name: one for one in others if one.kind in named and one.name != "play"}
    if taken := {"name", *reserved} & set(parameters):
        raise InputError(f'{game} cannot have an option "{taken.pop()}". Rename that parameter.')
    for key in given:
        if key not in parameters:
            hint = suggest(key, [*parameters, *reserved])
            raise InputError(f"objective.{key} does not apply to the game {game}. {hint}")
    return {name: _value(parameter, game, given) for name, parameter in parameters.items()}


def _value(parameter: inspect.Parameter, game: str, given: Mapping[str, Any]) -> Any:
    name, default, kind = parameter.name, parameter.default, parameter.annotation
    if name not in given:
        if default is parameter.empty:
            raise InputError(f"The game {game} needs objective.{name}. Add it to [objective].")
        return default
    if kind is parameter.empty:
        kind = type(default) if isinstance(default, int | float | str) else Any
    try:
        return TypeAdapter(kind, config=_STRICT).validate_python(given[name])
    except PydanticUserError:
        raise InputError(
            f"A study cannot set objective.{name}: {game} makes it a {kind}."
        ) from None
    except ValidationError as error:
        reason = error.errors()[0]["msg"].removeprefix("Input ")
        raise InputError(f"objective.{name} {reason}, not {given[name]!r}.") from None
