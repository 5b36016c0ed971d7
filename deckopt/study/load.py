"""Finds a study, reads it, and spells out the points of its sweep."""

import itertools
import math
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from deckopt import files, limits
from deckopt.errors import InputError, blaming, shown, suggest
from deckopt.objectives.function import refuse_game_object
from deckopt.runner.request import Request
from deckopt.study.catalogue import bundled
from deckopt.study.schema import FORMAT, SearchSection, StudySection, validate
from deckopt.study.settings import TomlTable, flatten, key_path, plain, whole_number, with_settings

Source = str | Path | Mapping[str, Any]


@dataclass(frozen=True)
class Study:
    name: str  # As the user gave it; empty for a table.
    folder: Path
    table: TomlTable
    notes: tuple[str, ...] = ()  # On what was said and does not apply.
    # The study's own [objective], if a program's stands in for it. It says how to read a list.
    replaced: TomlTable | None = None

    def noting(self, *notes: str) -> "Study":
        return replace(self, notes=(*self.notes, *notes))

    def for_given_decks(self) -> "Study":
        """Swept only where a deck's figures can differ. Counts become ranges that hold them all."""
        kept, fixed, notes = {}, {}, []
        for key, values in self.table.get("sweep", {}).items():
            path = key_path(key, values[0], self.table)
            if path == ("deck", "size") or (path[:2], path[3:]) == (("deck", "cards"), ("count",)):
                fixed[key] = _widest(values)
            elif path[:2] == ("deck", "limits") or (path[0] == "search" and key != "search.method"):
                fixed[key] = values[0]
                notes.append(
                    f"{key} is not swept, since the decks are given. It is {shown(values[0])}."
                )
            else:
                kept[key] = values
        table = with_settings(self.table, fixed) | {"sweep": kept}
        return replace(self, table=table).noting(*notes)

    def request(
        self, cards: str | Path | None = None, command: str = "", seed: int = 0, **more: Any
    ) -> Request:
        """The whole study at each point of its sweep, with no file left to read."""
        sweep = self.table.get("sweep", {})
        base = {key: value for key, value in self.table.items() if key != "sweep"}
        points, notes, listing = [], list(self.notes), None
        prices: dict[str, float | None] = {}
        for values in itertools.product(*sweep.values()):
            settings = dict(zip(sweep, values, strict=True))
            with blaming(self.name, settings):
                table = with_settings(base, settings)
                validate(StudySection, table, "")
                for value in table.get("objective", {}).values():
                    refuse_game_object(value)
                if "list" in table["deck"]:
                    from deckopt.study.from_list import expand

                    own = {"objective": self.replaced} if self.replaced is not None else {}
                    expanded, noted, listing = expand(table | own, self.folder, cards, prices)
                    table = table | {"deck": expanded["deck"]} if own else expanded
                    notes += noted
                elif cards is not None:
                    notes.append("--cards is not read, since the study has no deck.list.")
            points.append((settings, table))
        listing = listing if len(points) == 1 else None
        more = {"notes": [*dict.fromkeys(notes)], "listing": listing, **more}
        return Request(
            name=self.name,
            **{key: self.table.get(key, "") for key in ("title", "question", "credit")},
            command=command,
            folder=str(self.folder),
            seed=whole_number("seed", seed, 0),
            points=points,
            **more,
        )


def load_study(
    source: Source, settings: Mapping[str, Any] | None = None, own: Collection[str] = ()
) -> Study:
    """`own` has "objective" or "search" if a program brings its own object for that section."""
    if isinstance(source, Mapping):
        name, folder, table = "", Path.cwd(), plain(source)
    else:
        name, path = str(source), _find(str(source))
        folder, table = path.absolute().parent, files.read_toml(path)
    settings = plain(settings or {})
    replaced = table.get("objective", {}) if "objective" in own else None
    with blaming(name):
        notes = _drop_replaced(table, settings, own)
        table = with_settings(_pick_points(table, settings), settings)
        files.check_format(table, FORMAT)
        validate(StudySection, table, "")
        _check_sweep(table.get("sweep", {}))
        _check_overlaps(table, settings)
    table = {"title": Path(name).stem or "Study", **table}
    return Study(name, folder, table, tuple(notes), replaced)


def _widest(values: list[Any]) -> Any:
    ends = [end for value in values for end in (value if isinstance(value, list) else [value])]
    return [min(ends), max(ends)] if ends and all(type(end) is int for end in ends) else values[0]


def _find(name: str) -> Path:
    path = Path(name).expanduser()
    with suppress(OSError):
        if name in bundled() and not path.is_file():
            return bundled()[name]
        if path.exists() or name == "-":
            return path
        if (completed := Path(f"{path}.toml")).is_file():
            return completed
    known = [*bundled(), *(each.name for each in Path().glob("*.toml"))]
    raise InputError(f'There is no study or file "{name}". {suggest(name, known)}')


def _drop_replaced(
    table: TomlTable, settings: Mapping[str, Any], own: Collection[str]
) -> list[str]:
    """An objective or a searcher that is replaced takes its options with it. Says which."""
    dropped = []
    objective, search = table.get("objective"), table.get("search")
    if "objective" in own and isinstance(objective, dict) and objective.keys() & {"name", "game"}:
        table["objective"] = {}
        dropped += [f"objective.{key}" for key in objective if key not in ("name", "game")]
    if isinstance(search, dict):
        old = search.get("name", "auto")
        if old != "auto" and ("search" in own or settings.get("search.name", old) != old):
            common = SearchSection.model_fields.keys() - {"name"}
            table["search"] = {key: value for key, value in search.items() if key in common}
            dropped += [f"search.{key}" for key in search if key not in SearchSection.model_fields]
    dropped = [key for key in dropped if key not in settings]
    note = f"Left out with what they belong to, which was replaced: {', '.join(dropped)}."
    return [note] if dropped else []


def _pick_points(table: TomlTable, settings: Mapping[str, Any]) -> TomlTable:
    """To set a swept key is to pick one point of the sweep."""
    if not isinstance(sweep := table.get("sweep"), dict):
        return table
    picked = {key_path(key, value, table) for key, value in settings.items()}
    kept = {k: v for k, v in flatten(sweep).items() if _swept_path(k, v, table) not in picked}
    return table | {"sweep": kept}


def _swept_path(key: str, values: Any, table: TomlTable) -> tuple[str, ...]:
    return key_path(key, values[0] if isinstance(values, list) and values else values, table)


def _check_overlaps(table: TomlTable, settings: Mapping[str, Any]) -> None:
    """The sweep comes last, so it would undo a setting, or an earlier key of its own."""
    earlier = {key: key_path(key, value, table) for key, value in settings.items()}
    for key, values in table.get("sweep", {}).items():
        path = _swept_path(key, values, table)
        for other, changed in earlier.items():
            if changed[: len(path)] == path:
                raise InputError(
                    f'The sweep over "{key}" would undo {other}. Give only one of them.'
                )
        earlier[f'sweep."{key}"'] = path


def _check_sweep(sweep: TomlTable) -> None:
    for key, values in sweep.items():
        if not isinstance(values, list) or not values:
            raise InputError(f'sweep."{key}" is {shown(values)}. Give a list, such as [4, 5, 6].')
        if key.partition(".")[0] not in ("deck", "objective", "search", "goal"):
            raise InputError(f'Cannot sweep "{key}". Give a whole key, such as "objective.turns".')
        if key in ("goal", "goal.across"):
            raise InputError(
                f'Cannot sweep "{key}", which speaks of the whole sweep. Pick a value.'
            )
    if (points := math.prod(map(len, sweep.values()))) > limits.SWEEP_POINTS:
        raise InputError(
            f"The sweep has {points:,} points. Shorten it to at most {limits.SWEEP_POINTS:,}."
        )
