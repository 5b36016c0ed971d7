"""What the models of mana miss in a row that they do not play, or in a line that was not read.

A card's report names each miss once, so a row and a line must word the same miss alike.
"""

import re

from deckopt.cards.effects.reader import SNOW
from deckopt.cards.effects.short_keys import NAMES_LANDS
from deckopt.cards.effects.typical_game import is_tracked
from deckopt.cards.effects.vocabulary import THIS, Effect, Step, read_amount, read_tests

# An unread line that matches would have changed the mana: (on lands only, pattern, what it is).
_IN_LINES = [
    (False, r"\b[Aa]dds? (?:\{|\w+ mana|an amount|an additional|that much|X)", "a mana ability"),
    (False, r"(?<!controller )\b[Cc]reates? [^.]*(?:Treasure|Powerstone)", "its tokens' mana"),
    (False, r"[Ss]earch your library for [^.]*?(?:land|Plains|Island|Swamp|Mountain|Forest|Gate)\b",
     "its land search"),
    (False, r"(?:~|spells?(?: you cast)?[\w ]*) costs? [^.]*less to cast", "a cost reduction"),
    (False, r"^(?:Affinity|Emerge|Evoke|Suspend|Warp|Impending|Prototype)|rather than pay",
     "a cheaper way to cast it"),
    (False, r"additional lands?|put [^.]*land cards? [^.]*onto the battlefield", "its extra lands"),
    (False, r"[Uu]ntap (?:target|up to \w+|all) (?:land|Forest)", "its untapping of lands"),
    (False, r"^If ~ is in your opening hand.*battlefield", "that it can start in play"),
    (False, re.escape(SNOW), "that {S} needs snow mana"),
    (True, r"(?:~|it) enters tapped|~ doesn't untap|~ would enter", "when it is tapped"),
    (True, r"^(?:When|At )(?!.*you may sacrifice).*(?:[Ss]acrifice (?:~|it|\w+ \w*\s?lands?)|"
     r"return (?:~|it|an? [\w -]+ you control) to)|^[IV]+ — |^Cumulative|^Phasing",
     "the loss of a land"),
]  # fmt: skip
# Mana that no spell may use, that nets nothing, or that only other lands of one name would make.
_NO_MANA_FOR_SPELLS = (
    r"only to activate abilities|^\{(\w)\}, \{T\}, Exert ~: Add \{\1\}\{\1\}\."
    r"|^Lands with the chosen name|^\{T\}: Add [^.]*\. Each opponent gains \d life"
)


def in_line(line: str, *, is_land: bool) -> list[str]:
    if re.search(_NO_MANA_FOR_SPELLS, line):
        return []
    return [
        what
        for lands_only, pattern, what in _IN_LINES
        if (is_land or not lands_only) and re.search(pattern, line)
    ]


def in_row(row: Effect, *, is_land: bool) -> list[str]:
    steps = (part for step in row.do for part in (step, *step.do))
    return [what for step in steps for what in _in_step(step, row, is_land)]


def _in_step(step: Step, row: Effect, is_land: bool) -> list[str]:
    is_of_lands = bool(re.search(NAMES_LANDS, step.what))
    is_lost = step.action == "move" and (step.source == "play" or step.what == THIS)
    is_discount = step.action == "discount" and not str(step.amount).startswith("-")
    is_land_drop = is_of_lands and step.to == "play" and step.source != "library"
    signs = {
        "a mana ability": step.action in ("add", "grant"),
        "its tokens' mana": step.action == "token" and _makes_mana(step),
        "its land search": step.source == "library" and is_of_lands,
        "a cost reduction": is_discount and not _is_in_usual_cost(step, row),
        "its extra lands": step.action == "lands" or is_land_drop,
        "its untapping of lands": step.action == "untap" and is_of_lands,
        "the loss of a land": is_land and is_lost and row.when != "activated",
    }
    return [what for what, is_found in signs.items() if is_found]


def _is_in_usual_cost(discount: Step, row: Effect) -> bool:
    """A card's own discount is, if the typical game can work out what it comes to."""
    amounts = [read_amount(discount.amount), *(test.amount for test in read_tests(row.condition))]
    return discount.what == THIS and all(map(is_tracked, amounts))


def _makes_mana(step: Step) -> bool:
    rows = step.card.effects if step.card else []
    return step.action == "add" or any(_makes_mana(part) for row in rows for part in row.do)
