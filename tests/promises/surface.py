"""All that a program may rely on, one fact a line.

To promise what has been added since the last release:
    python -m tests.promises.surface > tests/promises/released.txt
"""

import inspect
import io
import json
import os
import pkgutil
import shlex
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

import click
from pydantic import BaseModel

import deckopt
from deckopt import game, plugins, testing
from deckopt.cards.effects.behaviour import Behaviour
from deckopt.cli.main import group
from deckopt.study import schema

EXAMPLES = Path(__file__).parents[2] / "examples"
# Between them, these print every key that a command has.
COMMANDS = [
    "run braintwist-twisterless --searcher hill-climb --top 2",
    "run braintwist --searcher random --set search.trials=9 --method sample --games 20k --top 1",
    "run combo-ratios --set objective.mulligan=london --top 1",
    "report",
    "resume",
    "eval limited-curve --deck 17,3,8,7,4,1",
    "compare limited-curve --searchers random --repeats 2 --games 50k",
    "replay limited-curve --deck 17,3,8,7,4,1",
    "list",
    "show {examples}/orzhov.txt",
    "deckcheck {examples}/deck-check.txt",
    "odds {examples}/any-game.txt --want Gamma",
    "mana {examples}/orzhov.txt --games 1000",
    "tune {examples}/orzhov.txt --games 5000 --top 1",
    "cards",
    "cards show Plains",
]
# Their keys are card names or values, which no program can count on.
BY_NAME = {"deck", "decks", "best_deck", "changes", "cards", "main", "sideboard", "left_out"}


def python_names():
    for module in (deckopt, game, testing):
        for name in module.__all__:
            yield from _described(f"{module.__name__}.{name}", getattr(module, name))


def _described(name, thing):
    yield name
    if inspect.isfunction(thing):
        parameters = inspect.signature(thing).parameters.values()
        required = [each.name for each in parameters if each.default is each.empty]
        yield f"{name} requires ({', '.join(required)})"
        for place, each in enumerate(parameters):
            if each.kind is each.POSITIONAL_OR_KEYWORD:
                yield f"{name} takes {each.name} in place {place}"
            if each.default is not each.empty:
                yield f"{name} takes {each.name}={each.default!r}"
    elif inspect.isclass(thing):
        for base in thing.__mro__[1:]:
            if base.__module__ == "builtins" and base is not object:
                yield f"{name} is a {base.__name__}"
        for owner in thing.__mro__:
            if owner.__module__.startswith("deckopt"):
                for member in {*vars(owner), *inspect.get_annotations(owner)}:
                    if not member.startswith(
                        ("_", "model_", "to_document")
                    ):  # Its shape may change.
                        yield from _described(f"{name}.{member}", vars(owner).get(member))


def flags(command=group, name="deckopt"):
    context = click.Context(command)
    for parameter in command.params:
        is_option = isinstance(parameter, click.Option)
        for flag in parameter.opts if is_option else ["ARGUMENT"]:
            yield f"{name} {flag}"
            yield from (f"{name} {flag} {each}" for each in getattr(parameter.type, "choices", ()))
    for verb in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from flags(command.get_command(context, verb), f"{name} {verb}")


def study_keys():
    models = {
        "study": schema.StudySection,
        "deck": schema.DeckSection,
        "deck.limits": schema.LimitSection,
        "search": schema.SearchSection,
        "card": Behaviour,
    }
    for kind, table in plugins.BUILT_IN.items():
        for name, plugin in table.items():
            label = f"{'real-objective' if '-' in kind else kind} {name}"
            yield label
            models[label] = pkgutil.resolve_name(plugin.target)
    for label, model in models.items():
        if inspect.isclass(model) and issubclass(model, BaseModel):
            yield from (f"{label}: {f.alias or key}" for key, f in model.model_fields.items())


def json_keys():
    """Needs a home of its own, and the example cards as DECKOPT_CARDS."""
    for command in COMMANDS:
        words = [word.format(examples=EXAMPLES) for word in shlex.split(command)]
        with redirect_stdout(io.StringIO()) as printed:
            group([*words, "--json"], standalone_mode=False)
        yield from _paths(f"{words[0]} --json ", json.loads(printed.getvalue()))


def _paths(path, value):
    if isinstance(value, list):
        for item in value:
            yield from _paths(path, item)
    elif isinstance(value, dict) and path.rpartition(".")[2] not in BY_NAME:
        for key in filter(lambda key: not key.isdecimal(), value):
            yield f"{path}.{key}"
            yield from _paths(f"{path}.{key}", value[key])


def facts():
    return {*python_names(), *flags(), *study_keys(), *json_keys()}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(DECKOPT_HOME=home, DECKOPT_CARDS=str(EXAMPLES / "cards.jsonl"))
        print(*sorted(facts()), sep="\n")
