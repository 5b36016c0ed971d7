"""Error messages name the command's flags. For a program, a note gives the arguments' names."""

import functools
import inspect
import re
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from deckopt.errors import InputError

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

_RENAMED = {"in": "add", "out": "cut", "set": "settings", "deck": "decks"}


def naming_arguments(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """Add a note to its `InputError`, which a traceback shows and the command does not."""

    @functools.wraps(function)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Returned:
        try:
            return function(*args, **kwargs)
        except InputError as error:
            known = inspect.signature(function).parameters
            pairs = [
                f"--{flag} is the argument {name}"
                for flag in dict.fromkeys(re.findall(r"(?<![\w-])--([a-z][a-z-]*)", str(error)))
                for name in (flag.replace("-", "_"), _RENAMED.get(flag))
                if name in known
            ]
            if pairs:
                error.add_note(f"In deckopt.{function.__name__}, {' and '.join(pairs)}.")
            raise

    return call
