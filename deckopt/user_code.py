"""Runs a user's Python file, such as a game or a searcher, and reports errors at its own lines."""

import hashlib
import importlib
import linecache
import os
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType

from deckopt import files
from deckopt.errors import InputError

_IMPORTING = threading.RLock()


def run_file(path: Path) -> tuple[dict[str, object], str]:
    """The names that it defines, and a hash of it and of the local modules that it imports."""
    source = files.read_text(path)
    # The compiler reads the rules from here: exactly the text that ran.
    linecache.cache[str(path)] = (len(source), None, source.splitlines(keepends=True), str(path))
    module = ModuleType(f"deckopt_game_{path.stem}")
    module.__file__ = str(path)
    with _fresh_imports(path.parent) as helpers, redirect_stdout(sys.stderr):
        sys.modules[module.__name__] = module  # Dataclasses look for it.
        try:
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            raise explained(error) from None
    texts = [source.encode(), *(helper.read_bytes() for helper in sorted(helpers))]
    return vars(module), hashlib.sha256(b"\0".join(texts)).hexdigest()


@contextmanager
def _fresh_imports(folder: Path) -> Iterator[list[Path]]:
    """Modules in the folder are read anew, then forgotten. Their files end up in the list."""
    helpers: list[Path] = []
    with _IMPORTING:
        hidden, wrote = _take_modules(folder), sys.dont_write_bytecode
        # Bytecode is dated to the second, so it would miss a quick edit.
        sys.dont_write_bytecode = True
        sys.path.append(str(folder))
        importlib.invalidate_caches()
        try:
            yield helpers
        finally:
            sys.path.remove(str(folder))
            sys.dont_write_bytecode = wrote
            helpers += [Path(str(module.__file__)) for module in _take_modules(folder).values()]
            sys.modules.update(hidden)
            for helper in helpers:
                linecache.cache.pop(str(helper), None)


def _take_modules(folder: Path) -> dict[str, ModuleType]:
    """Remove the modules that were imported from the folder."""
    taken = {}
    for name, module in list(sys.modules.items()):
        top, file = name.partition(".")[0], str(getattr(module, "__dict__", {}).get("__file__"))
        if top != "deckopt" and file.startswith((f"{folder / top}.py", f"{folder / top}{os.sep}")):
            taken[name] = sys.modules.pop(name)
    return taken


def at_line(places: Sequence[tuple[str, int]], reason: str) -> InputError:
    """An error at the innermost (file, line) that is the user's, and not deckopt's or Python's."""
    own = [place for place in places if _is_users(place[0])]
    reason = reason.strip().rstrip(".")
    reason += "" if reason.endswith("?") else "."
    if not own:
        return InputError(reason[0].upper() + reason[1:])
    file, line = own[-1]
    return InputError(f"{file}, line {line}: {reason}\n    {linecache.getline(file, line).strip()}")


def explained(error: BaseException, *fallback: tuple[str, int]) -> InputError:
    """An error of the user's code, at the line that raised it, or else at the fallback."""
    if isinstance(error, SyntaxError):
        return at_line([(error.filename or "", error.lineno or 1)], error.msg)
    frames = traceback.extract_tb(error.__traceback__)
    plain = isinstance(error, InputError | OverflowError)
    reason = str(error) if plain else f"{type(error).__name__}: {error}".rstrip(": ")
    return at_line([*fallback, *((frame.filename, frame.lineno or 1) for frame in frames)], reason)


def _is_users(file: str) -> bool:
    """A built-in game counts too, since its lines are rules."""
    package = Path(__file__).parent
    ours = Path(file).is_relative_to(package) and Path(file).parent.name != "builtin"
    standard = Path(file).is_relative_to(Path(linecache.__file__).parent)
    return not (ours or file.startswith("<frozen") or (standard and "site-packages" not in file))
