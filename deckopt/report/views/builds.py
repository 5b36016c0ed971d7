"""The report of `deckopt build`: the builds side by side, each in full, and the close calls."""

from collections import Counter
from collections.abc import Iterator, Mapping

from deckopt.cards.card import COLOURS, colour_name
from deckopt.document import Answer, Bars, Block, Cell, Column, Document, Table
from deckopt.report.formatting import counted, marked_title
from deckopt.report.views import ranking, run
from deckopt.report.views.deck_columns import Series, tabulate
from deckopt.results import Build, Result

_MEANING = (
    "Pool value is the worth of the spells that a deck gets to cast, with earlier turns counting "
    "more. It knows each card's rating and mana, but not how cards work together."
)
_FIGURES = ("rank", "colours", "splash", "score", "se", "low", "high", "gap", "verdict", "baseline")


def document(result: Result) -> Document:
    point, (first, *others) = result.results[0], result.builds
    creatures, lands = counted(first.creatures, "creature"), sum(first.lands.values())
    answer = Answer(
        f"Play {_name(first)}, with {creatures} and {lands} lands: build 1 below.",
        "This run is unfinished, so these are the best builds so far." * (not result.finished),
        point.summary,
    )
    blocks: list[Block] = [answer, *result.notes, _overview(result), _in_full(first), *point.tables]
    blocks += [_changes(first, each) if each.baseline else _in_full(each) for each in others]
    blocks += [_curves(result.builds), f"{_MEANING}\n{run.method_text([point])}"]
    title = marked_title(result.title, result.finished)
    files = {".txt": first.decklist}
    return Document(title, blocks, result.to_dict(), _flat_table(result), result.command, files)


def _name(build: Build) -> str:
    splash = " and ".join(COLOURS[colour].lower() for colour in build.splash)
    main = colour_name(frozenset(build.colours) - frozenset(build.splash))
    return main + f", splashing {splash}" * bool(splash)


def _overview(result: Result) -> Table:
    builds, point = result.builds, result.results[0]
    best = builds[0].score or 1  # Gaps are shares of it, like the changes in the other tables.
    short = ["".join(c for c in b.colours if c not in b.splash) + b.splash.lower() for b in builds]
    series = [
        Series("#", [build.rank for build in builds]),
        Series("Colours", short),
        Series("Creatures", [build.creatures for build in builds]),
        Series("Lands", [sum(build.lands.values()) for build in builds]),
        *ranking.score_series(point.ranking, True, ranking.score_in(point)),
        Series("Gap", [None, *(build.gap / best for build in builds[1:])], ".1%"),
        Series("Verdict", [build.verdict for build in builds]),
    ]
    if any(build.baseline for build in builds):
        series.append(Series("", ["your deck" * build.baseline for build in builds]))
    return tabulate("", series, ranking.verdict_key(point))


def _in_full(build: Build) -> Table:
    groups: list[tuple[Cell, dict[str, int]]] = [*build.spells.items(), ("Lands", build.lands)]
    return Table(
        f"Build {build.rank}: {_name(build)}" + " (your deck)" * build.baseline,
        [Column("Cost"), Column("Cards"), Column("")],
        [(str(cost), sum(cards.values()), _spelled(cards)) for cost, cards in groups],
    )


def _changes(best: Build, own: Build) -> Table:
    before, after = Counter(own.deck), Counter(best.deck)
    return Table(
        f"From your deck ({_name(own)}) to build 1",
        [Column("In"), Column("Out")],
        [(_spelled(after - before), _spelled(before - after))],
    )


def _spelled(counts: Mapping[str, int]) -> str:
    return "; ".join(f"{n} " * (n > 1) + name.partition(" // ")[0] for name, n in counts.items())


def _curves(builds: list[Build]) -> Bars:
    costs = sorted({cost for build in builds for cost in build.spells})
    series = {
        f"Build {build.rank}": [sum(build.spells.get(cost, {}).values()) for cost in costs]
        for build in builds[:5]
    }
    return Bars(
        "Spells by cost", [*map(str, costs)], series, label_axis="Cost", value_axis="Spells"
    )


def _flat_table(result: Result) -> Table:
    """One row for each card of each build."""

    def rows() -> Iterator[list[Cell]]:
        for build in result.builds:
            costs = {name: cost for cost, cards in build.spells.items() for name in cards}
            for name, copies in build.deck.items():
                yield [*(getattr(build, key) for key in _FIGURES), name, copies, costs.get(name)]

    return Table(result.title, [*map(Column, (*_FIGURES, "card", "copies", "cost"))], [*rows()])
