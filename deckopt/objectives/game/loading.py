"""Finds a game by its name or in a user's file, and checks its options."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from types import FunctionType
from typing import Any

from pydantic import ConfigDict, PydanticUserError, TypeAdapter, ValidationError

from deckopt import plugins
from deckopt.errors import InputError, UntrustedCodeError, suggest
from deckopt.game import Rules
from deckopt.user_code import explained, run_file

_STRICT = ConfigDict(strict=True, allow_inf_nan=False)


def find_game(name: str, folder: Path, allow_code: bool) -> tuple[Rules, str | None]:
    """The rules; for a user's file, also a hash of it and of the local modules that it imports."""
    file, colon, function = name.rpartition(":")
    if name.endswith(".py"):
        raise InputError(f'Name the function as well as the file: game = "{name}:rules".')
    if not colon:
        return as_rules(plugins.load("game", name), f'The game "{name}"'), None
    if not allow_code:
        raise UntrustedCodeError(file)
    names, fingerprint = run_file((folder / Path(file).expanduser()).resolve())
    if function not in names:
        games = [key for key, value in names.items() if isinstance(value, Rules)]
        hint = suggest(function, games) or "Write a function with @rules(...) above it."
        raise InputError(f'{file} has no game "{function}". {hint}')
    return as_rules(names[function], f'"{function}" in {file}'), fingerprint


def as_rules(found: object, what: str) -> Rules:
    if not (isinstance(found, Rules) and isinstance(found.function, FunctionType)):
        raise InputError(
            f"{what} is not a game. Put @rules(...) from deckopt.game above a function."
        )
    return found


def game_options(
    rules: Rules, game: str, given: Mapping[str, Any], reserved: Iterable[str]
) -> dict[str, Any]:
    """The parameters of the game's functions, checked. `reserved` are the objective's options."""
    parameters = _parameters(rules.function, game)
    for name, own in _parameters(rules.opening, game).items() if rules.opening else ():
        other = parameters.setdefault(name, own)
        if other.default is other.empty:
            parameters[name] = own
        elif own.default is not own.empty and own.default != other.default:
            raise InputError(f'The option "{name}" of {game} has two defaults. Leave one out.')
    if taken := {"name", *reserved} & set(parameters):
        raise InputError(f'{game} cannot have an option "{taken.pop()}". Rename that parameter.')
    for key in given:
        if key not in parameters:
            hint = suggest(key, [*parameters, *reserved])
            raise InputError(f"objective.{key} does not apply to the game {game}. {hint}")
    return {name: _value(parameter, game, given) for name, parameter in parameters.items()}


def _parameters(function: Callable[..., Any], game: str) -> dict[str, inspect.Parameter]:
    try:
        first, *others = inspect.signature(function, eval_str=True).parameters.values()
    except ValueError:
        raise InputError(f"The function of {game} needs a first parameter: the game.") from None
    except Exception as error:  # Annotations are the user's code.
        raise explained(error) from None
    named = (first.POSITIONAL_OR_KEYWORD, first.KEYWORD_ONLY)
    return {one.name: one for one in others if one.kind in named and one.name != "play"}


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
