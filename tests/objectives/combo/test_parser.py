import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deckopt.errors import InputError
from deckopt.objectives.combo.condition import holds
from deckopt.objectives.combo.parser import parse, parse_groups
from deckopt.objectives.combo.vocabulary import Vocabulary

CARDS = ["Wrenn and Six", "1-drop", "Urza's Tower", "Fire // Ice"]
GROUPS = {"pair": ["1-drop", "fire"]}
HANDS = np.array(list(itertools.product(range(3), repeat=4)))
seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None)

# Each strategy gives a text, and the same in Python over the counts a, b, c and d.
names = st.sampled_from(
    [
        ("Wrenn and Six", "a"),
        ('"wrenn and six"', "a"),
        ("1-drop", "b"),
        ("Urza’s Tower", "c"),
        ("'Urza's Tower'", "c"),
        ("“Fire/Ice”", "d"),
        ("FIRE", "d"),
        ("pair", "(b + d)"),
    ]
)


def spelled(*pairs):
    return st.sampled_from([(f" {text} ", f" {python} ") for text, python in pairs])


def row(*parts):
    return st.tuples(*parts).map(lambda found: tuple(map("".join, zip(*found, strict=True))))


def bracketed(part):
    return row(st.just(("(", "(")), part, st.just((")", ")")))


numbers = st.integers(0, 4).map(lambda number: (str(number), str(number)))
sums = st.recursive(
    names | numbers | row(numbers, spelled(("*", "*")), names),
    lambda part: row(part, spelled(("+", "+"), ("-", "-")), part) | bracketed(part),
    max_leaves=4,
)
signs = spelled(*((s, s) for s in (">=", ">", "<=", "<", "==", "!=")), ("=", "=="), ("≥", ">="))
conditions = st.recursive(
    names | row(sums, signs, sums) | row(sums, signs, sums, signs, sums),
    lambda part: (
        row(part, spelled(("and", "and"), ("OR", "or"), ("&&", "and")), part)
        | row(spelled(("not", "not")), part)
        | bracketed(part)
    ),
    max_leaves=6,
)


def read(text):
    return parse(text, Vocabulary(CARDS, GROUPS))


@seeded
@given(conditions)
def test_a_condition_means_what_python_would_make_of_it(pair):
    text, python = pair
    meaning = eval(f"lambda a, b, c, d: bool({python})")
    assert holds(read(text), HANDS).tolist() == [meaning(*hand) for hand in HANDS.tolist()]


@seeded
@given(st.lists(st.sampled_from([*CARDS, *"()+-*<>=!\"', 1é", "and", "not", "99999999"])))
def test_any_text_is_read_or_refused(pieces):
    try:
        condition = read(" ".join(pieces))
    except InputError:
        return
    assert holds(condition, HANDS).shape == (len(HANDS),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Urzas Towr >= 1", 'Did you mean "Urza\'s Tower"'),
        ('"Six" >= 1', '"Six" in the condition is not a card'),
        ("", "empty"),
        ("(" * 4000 + "pair" + ")" * 4000, "nested"),
        ("not " * 2000 + "pair", "nested"),
        ("(" * 100_000, "letters long"),
        ("(pair >= 1", r'"\)" should follow'),
        ("pair >= 1)", "position 10"),
        ('"pair >= 1', "never closed"),
        ("2 pair", "pair >= 2"),
        ("at least 2 pair", "pair >= 2"),
        ("pair == 2-4", '"2 <= A <= 4"'),
        ("creatures >= 2", "define a group"),
        ("pair == 1 or 2", "compared with nothing"),
        ("(pair or Fire) >= 2", "true or false"),
        ("pair * Fire > 1", "multiplies two counts"),
        ("pair >= 1.5", "not a card"),
        ("__import__('os').system('true')", "not a card"),
    ],
    ids=lambda value: value[:20],
)
def test_mistakes_are_explained(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_names_that_look_like_numbers_or_signs_are_quoted():
    vocabulary = Vocabulary(["7", "or", "a", "A"], {})
    condition = parse('"7" + "or" >= 7 and A > a', vocabulary)
    assert holds(condition, np.array([[3, 4, 0, 1], [3, 3, 0, 1], [3, 4, 1, 0]])).tolist() == [
        True,
        False,
        False,
    ]


def test_groups_of_the_command_line():
    cards = ["Jace, the Mind Sculptor", "Opt", "Island"]
    groups = parse_groups(["blue = Jace, the Mind Sculptor, opt", "all=blue+Island+Opt"], cards)
    assert Vocabulary(cards, groups).find("all") == {0, 1, 2}
    for wrong in ("blue", "Opt=Island", "blue=", "blue=Opt and Island", "blue=Swamp"):
        with pytest.raises(InputError, match="group"):
            parse_groups([wrong], cards)
