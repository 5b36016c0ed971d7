"""Stored runs: one folder each, under `runs` in deckopt's home.

run.json says what the run is and in which format, study.json what was asked, and result.json
what came of it. An unfinished run has a journal, and after Ctrl-C an unfinished.json.
"""

import json
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from deckopt import files
from deckopt.errors import InputError, suggest

T = TypeVar("T")

FORMAT = 1
_RESULT, _UNFINISHED = "result.json", "unfinished.json"
_NAME = re.compile(r"\d{8}-\d{6}-[0-9a-f]{4}")


@dataclass(frozen=True)
class StoredRun:
    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def finished(self) -> bool:
        return (self.folder / _RESULT).exists()

    @property
    def has_result(self) -> bool:
        return self.finished or (self.folder / _UNFINISHED).exists()

    @property
    def is_comparison(self) -> bool:
        return self.about().get("kind") == "comparison"

    def about(self) -> dict[str, Any]:
        about = self._read("run.json", dict)
        if not isinstance(about.get("format"), int):
            raise self.damaged("run.json")
        if about["format"] > FORMAT:
            raise InputError(
                f"Run {self.id} has format {about['format']}, newer than this deckopt's "
                f"{FORMAT}. Upgrade deckopt to open it."
            )
        return about

    def read(self, name: str, parse: Callable[[dict[str, Any]], T]) -> T:
        """A `ValueError` from `parse` means that the file is damaged."""
        self.about()
        return self._read(name, parse)

    def write(self, name: str, content: dict[str, Any]) -> None:
        with files.replacing(self.folder / name) as scratch:
            scratch.write_text(json.dumps(content, default=str), encoding="utf-8")

    def read_result(self, parse: Callable[[dict[str, Any]], T]) -> T:
        """The final result, or else the best so far."""
        if not self.has_result:
            raise InputError(f"Run {self.id} has no result yet. Go on: deckopt resume {self.id}")
        return self.read(_RESULT if self.finished else _UNFINISHED, parse)

    def write_result(self, content: dict[str, Any], finished: bool) -> None:
        self.write(_RESULT if finished else _UNFINISHED, content)
        if finished:
            self.delete(_UNFINISHED)

    def delete(self, name: str) -> None:
        """For a file that is no longer needed, and does no harm if it stays."""
        with suppress(OSError):
            (self.folder / name).unlink()

    def damaged(self, name: str) -> InputError:
        return InputError(
            f"Run {self.id} is damaged: cannot read {self.folder / name}. "
            f"Run its study again, and delete it with `deckopt remove {self.id}`."
        )

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep other processes off the run. The system lets go if this one is killed."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.folder / "lock", blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"Run {self.id} is still running. Wait for it, or stop it.") from None
        except OSError:  # A read-only home: nothing can be written, so nothing needs guarding.
            pass
        try:
            yield
        finally:
            with suppress(OSError):
                lock.release()

    def remove(self) -> None:
        with self.held():
            pass  # Some systems cannot delete a lock that is held.
        try:
            shutil.rmtree(self.folder)
        except OSError as error:
            raise InputError(f"Cannot delete {self.folder}: {error.strerror}.") from None

    def _read(self, name: str, parse: Callable[[dict[str, Any]], T]) -> T:
        with suppress(OSError, ValueError):
            content = json.loads((self.folder / name).read_text(encoding="utf-8"))
            if isinstance(content, dict):
                return parse(content)
        raise self.damaged(name)


def create_run(about: dict[str, Any], study: dict[str, Any]) -> StoredRun:
    """The folder appears whole or not at all. Raises `OSError` if it cannot be written."""
    _runs_folder().mkdir(parents=True, exist_ok=True)
    draft = StoredRun(Path(tempfile.mkdtemp(prefix=".", dir=_runs_folder())))
    try:
        draft.write("run.json", {"format": FORMAT, **about})
        draft.write("study.json", study)
        while True:
            name = _id_at(time.time())
            try:
                return StoredRun(draft.folder.rename(_runs_folder() / name))
            except OSError:
                if not (_runs_folder() / name).exists():
                    raise
    finally:
        shutil.rmtree(draft.folder, ignore_errors=True)


def stored_runs() -> list[StoredRun]:
    """Oldest first."""
    try:
        folders = sorted(_runs_folder().iterdir())
    except OSError:
        return []
    return [StoredRun(folder) for folder in folders if _NAME.fullmatch(folder.name)]


def find_run(name: str) -> StoredRun:
    runs = {run.id: run for run in stored_runs()}
    if not runs:
        raise InputError(f"No run is stored in {_runs_folder()}. Start one with `deckopt run`.")
    if name == "last":
        # A script that runs a study and then compares searchers still means the study.
        searches = (run for run in reversed(runs.values()) if not run.is_comparison)
        return next(searches, runs[max(runs)])
    if name not in runs:
        raise InputError(
            f'There is no run "{name}". {suggest(name, [*list(runs)[-3:], "last"])} '
            "`deckopt list runs` shows them all."
        )
    return runs[name]


def runs_older_than(days: float) -> list[StoredRun]:
    newest = _id_at(max(time.time() - days * 86_400, 0))
    return [run for run in stored_runs() if run.id <= newest]


def _id_at(moment: float) -> str:
    """Ids sort by time, down to the fraction of a second."""
    return f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime(moment))}-{int(moment % 1 * 2**16):04x}"


def _runs_folder() -> Path:
    return files.home() / "runs"
