"""A program written against a release keeps working."""

import doctest
import re
from pathlib import Path

import pytest

import deckopt
import deckopt.game
import deckopt.testing
from tests.promises import surface

ROOT = Path(__file__).parents[2]
PUBLIC = [
    getattr(module, name)
    for module in (deckopt, deckopt.game, deckopt.testing)
    for name in module.__all__
]


def test_nothing_released_is_lost(monkeypatch):
    monkeypatch.setenv("DECKOPT_CARDS", str(surface.EXAMPLES / "cards.jsonl"))
    released = Path(__file__).with_name("released.txt").read_text(encoding="utf-8").splitlines()
    assert sorted(set(released) - surface.facts()) == []


@pytest.mark.parametrize(
    "thing",
    [thing for thing in PUBLIC if ">>>" in thing.__doc__ or not isinstance(thing, type)],
    ids=lambda thing: thing.__name__,
)
def test_a_public_function_has_an_example_that_works(thing):
    names = {"deckopt": deckopt, **{each.__name__: each for each in PUBLIC}}
    example = doctest.DocTestParser().get_doctest(thing.__doc__, names, thing.__name__, None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert (failed, attempted > 0) == (0, True)


def test_built_in_searchers_use_only_what_the_manual_lists():
    manual = (ROOT / "docs/programmers/api.md").read_text(encoding="utf-8")
    table = manual.partition("| On the `Evaluator` |")[2].partition("\n\n")[0]
    source = "".join(path.read_text("utf-8") for path in (ROOT / "deckopt/search").glob("*.py"))
    used = set(re.findall(r"(?<![\w.])(?:\w+\.)?(?:evaluator|plan|space)\.(\w+)", source))
    used |= set(re.findall(r"evaluator\.(?:plan|space)\.(\w+)", source))
    assert "score" in used
    assert used - set(re.findall(r"`(\w+)", table)) == set()
