"""The report of `deckopt mana`."""

import re
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from deckopt.cards.card import COLOURS
from deckopt.decklists.mana import LIFE_TURNS, Change, Difference, ManaCheck
from deckopt.document import Answer, Bars, Block, Column, Document, Table
from deckopt.objectives.real.on_curve.castability import Castability, Spell
from deckopt.report.formatting import Z_95
from deckopt.report.views.deck_columns import Series, tabulate

_NAMES = COLOURS | {"C": "Colourless"}
_HARDEST = 5
_SLIGHT = 0.0005
_SOME_LIFE = 0.1
# The label of each total, and its scale: chances are shown in points.
_TOTALS = {
    "on_curve": ("On curve, %", 100),
    "mulligan_rate": ("Mulligans, %", 100),
    "life_lost": ("Life lost", 1),
    "turns_held_back": ("Turns held back", 1),
}


def document(check: ManaCheck) -> Document:
    found, spells = check.figures, check.figures.spells
    data = {"format": 1, **_data(found), "seed": check.seed}
    data |= {"partly_modelled": list(check.left_out), "left_out": check.left_out}
    rows = [list(asdict(spell).values()) for spell in spells]
    sheet = Table("Spells", [Column(key) for key in asdict(spells[0])], rows)
    method = (
        "On curve: the mana for a spell is there on its turn.\n"
        f"{check.conditions} {found.games:,} games."
    )
    if check.difference is None:
        blocks = [_headline(check), *_alone(found), *check.tables, method]
        return Document(check.title, blocks, data, sheet)
    difference = check.difference
    data["other"] = {"title": difference.title, **_data(difference.figures)}
    data["differences"] = {name: _change_data(each) for name, each in difference.totals.items()}
    data["differences"]["spells"] = [
        {"name": name, **_change_data(each)} for name, each in difference.spells.items()
    ]
    changes = difference.totals | difference.spells
    columns = [Column(key) for key in ("name", "before", "after", "change", "se")]
    rows = [[name, *_change_data(each).values()] for name, each in changes.items()]
    blocks = [
        *_compared(check, difference),
        *check.tables,
        f"{method} Both lists play the same games.",
    ]
    return Document(check.title, blocks, data, Table("Differences", columns, rows))


def _data(found: Castability) -> dict[str, Any]:
    return {
        "spells": [asdict(spell) for spell in found.spells],
        **{name: getattr(found, name) for name in _TOTALS},
        "commanders": [
            {"name": name, "by_turn": [{"turn": t, "probability": p} for t, p in turns.items()]}
            for name, turns in found.commanders.items()
        ],
        "land_drops": [{"turn": t, "probability": p} for t, p in found.land_drops.items()],
        "colours": [asdict(colour) for colour in found.colours],
        "weakest_colour": _weakest_colour(found),
        "games": found.games,
    }


def _weakest_colour(found: Castability) -> str | None:
    return next((each.colour for each in found.colours if each.loss >= _SLIGHT), None)


def _change_data(change: Change) -> dict[str, float]:
    before, after, se = map(float, change)
    return {"before": before, "after": after, "change": after - before, "se": se}


def _headline(check: ManaCheck) -> Answer:
    found = check.figures
    weakest = _weakest_colour(found)
    lines = [
        f"You can cast {found.on_curve:.1%} of your spells on curve"
        + (f", and {_NAMES[weakest].lower()} is your weakest colour." if weakest else "."),
        f"Life lost to lands: {found.life_lost:.1f} in the first {LIFE_TURNS} turns. "
        f"Mulligans: {found.mulligan_rate:.1%} of games.",
    ]
    return Answer(*lines, *_caveat(check))


def _caveat(check: ManaCheck) -> list[str]:
    cards = "1 card is" if len(check.left_out) == 1 else f"{len(check.left_out)} cards are"
    return [f"Beware: {cards} only partly modelled (see below)."] * bool(check.left_out)


def _alone(found: Castability) -> Iterator[Block]:
    for name, chances in found.commanders.items():
        columns = [Column(f"Turn {turn}", ".1%") for turn in chances]
        yield Table(f"{name} is castable by", columns, [list(chances.values())])
    counted = [spell for spell in found.spells if spell.counted]
    counted.sort(key=lambda spell: spell.role == "deck")
    if len(found.spells) > _HARDEST:
        hardest = sorted(counted, key=lambda spell: spell.castable)[:_HARDEST]
        yield tabulate("Hardest to cast", _spell_series(hardest))
    if found.colours:
        yield _colour_table(found)
    yield _spell_table(found.spells)
    series = {
        "Castable": [spell.castable for spell in counted],
        "Given lands": [spell.castable_given_lands or 0 for spell in counted],
    }
    # The role comes first, since a long label loses its end.
    names = [f"{s.role.upper()}: " * (s.role != "deck") + s.name for s in counted]
    yield Bars("The chance to cast on curve", names, series, ".0%", value_axis="Share of games")
    columns = [Column(f"Turn {turn}", ".1%") for turn in found.land_drops]
    yield Table("A land on every turn up to", columns, [list(found.land_drops.values())])


def _spell_series(spells: list[Spell]) -> list[Series]:
    def label(spell: Spell) -> str:
        remark = spell.why_not_counted or spell.role.replace("deck", "")
        return spell.name.partition(" // ")[0] + f" ({remark})" * bool(remark)

    return [
        Series("Spell", list(map(label, spells))),
        Series("Copies", [s.copies for s in spells]),
        Series("Cost", [_short(s.cost) + "*" * _is_reduced(s) for s in spells]),
        Series("Turn", [s.turn for s in spells]),
        Series("Castable", [s.castable for s in spells], ".1%"),
        Series("Given lands", [s.castable_given_lands for s in spells], ".1%"),
    ]


def _is_reduced(spell: Spell) -> bool:
    return not set(spell.cost.split(" or ")) & set(spell.printed_cost.split(" or "))


def _spell_table(spells: list[Spell]) -> Table:
    spells = sorted(spells, key=lambda spell: not spell.counted)
    series = _spell_series(spells)
    if any(s.castable_early for s in spells):
        early = [s.castable_early if s.turn > 1 else None for s in spells]
        series.append(Series("A turn early", early, ".1%"))
    margin = Z_95 * max(spell.se for spell in spells)
    caption = (
        "Castable: the mana is there on that turn, with the lands played for that spell "
        f"(± {margin:.1%}). Given lands: in games with a land on every turn so far."
    )
    if any(map(_is_reduced, spells)):
        caption += " *: what this deck typically pays by then, which every game is granted."
    if not spells[-1].counted:
        caption += " Spells that the deck does not mean to cast come last, and are not counted."
    return tabulate("Spells", series, caption)


def _short(cost: str) -> str:
    """1WW for {1}{W}{W}. Hybrid symbols keep their brackets."""
    return re.sub(r"\{(\w+)\}", r"\1", cost)


def _colour_table(found: Castability) -> Table:
    colours = found.colours
    series = [
        Series("Colour", [_NAMES[each.colour] for each in colours]),
        Series("Lands", [each.sources for each in colours]),
        Series("Others", [each.other_sources for each in colours]),
        Series("Needed", [each.needed for each in colours]),
        Series("For", [each.needed_for.partition(" // ")[0] for each in colours]),
        Series("Loss", [each.loss for each in colours], ".1%"),
    ]
    others = " Others: cheap spells that do." * any(each.other_sources for each in colours)
    caption = (
        f"Lands: those that make the colour or find it.{others} Needed: to have the colour about "
        "nine times in ten. Loss: what the colour takes off On curve."
    )
    return tabulate("Sources of each colour", [s for s in series if any(s.cells)], caption)


def _compared(check: ManaCheck, difference: Difference) -> Iterator[Block]:
    before, after, se = difference.totals["on_curve"]
    points, margin = 100 * (after - before), 100 * Z_95 * se
    verdict = f"The change is for the {'better' if points > 0 else 'worse'}"
    verdict = "There is no clear difference" if abs(points) <= margin else verdict
    swaps = sorted(difference.cards.items(), key=lambda pair: pair[1] > 0)
    lines = [
        f"{verdict}: you cast {after:.1%} of your spells on curve, against {before:.1%} before "
        f"({points:+.2f} ± {margin:.2f} points).",
        f"{difference.title}: "
        + (", ".join(f"{n:+} {name}".replace("-", "−", n < 0) for name, n in swaps) or "no change")
        + ".",
    ]
    if {s.name: s.copies for s in check.figures.spells} != {
        s.name: s.copies for s in difference.figures.spells
    }:
        lines.append("The spells differ too. Cheaper spells and more lands always raise On curve.")
    life = difference.totals["life_lost"]
    if abs(life.after - life.before) >= _SOME_LIFE:
        lines.insert(1, f"Life lost to lands: {life.before:.1f} → {life.after:.1f}.")
    yield Answer(*lines, *_caveat(check))
    totals = {
        _TOTALS[n][0]: Change(*(_TOTALS[n][1] * x for x in c)) for n, c in difference.totals.items()
    }
    yield _change_table("The deck", totals, f"Life and tapped lands count for {LIFE_TURNS} turns.")
    moved = sorted(difference.spells.items(), key=lambda pair: -abs(pair[1].after - pair[1].before))
    spells = {name: Change(*(100 * x for x in change)) for name, change in moved}
    yield _change_table("Each spell on curve, %", spells, "Each ± is a 95 % margin of that change.")
    known = {spell.name for spell in check.figures.spells}
    if new := [spell for spell in difference.figures.spells if spell.name not in known]:
        yield tabulate("New spells", _spell_series(new))


def _change_table(title: str, changes: dict[str, Change], caption: str) -> Table:
    series = [
        Series("", list(changes)),
        Series("Before", [each.before for each in changes.values()], ".2f"),
        Series("After", [each.after for each in changes.values()], ".2f"),
        Series("Change", [each.after - each.before for each in changes.values()], "+.2f"),
        Series("±", [Z_95 * each.se for each in changes.values()], ".2f"),
    ]
    return tabulate(title, series, caption)
