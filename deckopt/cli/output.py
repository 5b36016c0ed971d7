"""How every command speaks: results on standard output, all else on standard error."""

import errno
import os
import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click

from deckopt.errors import InputError
from deckopt.report.render.exports import (
    WHOLE,
    Framing,
    check,
    checked_size,
    is_picture,
    would_replace,
    write,
)

if TYPE_CHECKING:
    from deckopt.document import Document
    from deckopt.presentable import Presentable
    from deckopt.results import Listener


def check_exports(paths: Collection[Path], extra: Collection[str] = ()) -> None:
    """Refuse a bad export before any work. `extra` has the extensions of `Document.files`."""
    if _framing() != WHOLE and not any(map(is_picture, paths)):
        raise InputError("--plot and --size are for a picture. Add --export with a .png or .svg.")
    plot = str(_framing().plot).strip()
    if not plot.strip("0") or (re.fullmatch(r"[-\d.,\s]+", plot) and not plot.isdecimal()):
        # Which plots there are is known only from the result.
        raise InputError(f'--plot is "{plot}". Give one number, from 1, or words of a title.')
    for path in paths:
        check(path, extra)
        if would_replace(path, _inputs()):
            raise InputError(
                f"Cannot export to {path}. This command reads it. Choose another name."
            )


def _framing() -> Framing:
    context = click.get_current_context(silent=True)
    given = context.meta if context else {}
    size = given.get("--size")
    return Framing(given.get("--plot"), None if size is None else checked_size(size))


def _inputs() -> list[object]:
    context = click.get_current_context(silent=True)
    given = context.params if context else {}
    studies = given["study"] if isinstance(given.get("study"), tuple) else ()  # Of a comparison.
    return [*given.values(), *studies]


def deliver(document: "Document", *, as_json: bool = False, exports: Iterable[Path] = ()) -> None:
    """Print the document, then write each export. One that fails does not stop the others."""
    from deckopt.report.render import json_csv, terminal

    try:
        _print((json_csv.as_json if as_json else terminal.render)(document), sys.stdout)
    except OSError as error:
        # A reader such as `head` has had enough. Windows calls that an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise InputError(f"Cannot print: {error.strerror}. Send it elsewhere.") from None
    finally:
        export(document, exports)


def export(document: "Document", paths: Iterable[Path]) -> None:
    failures = []
    for path in dict.fromkeys(paths):
        try:
            write(document, path, _framing() if is_picture(path) else WHOLE)
            inform(f"Wrote {path}")
        except InputError as error:
            failures.append(str(error))
    if failures and document.data.get("finished") and (run := document.data.get("run")):
        failures.append(f"The result is kept. To export it: deckopt report {run} --export FILE")
    if failures:
        raise InputError("\n".join(failures))


def inform(text: str) -> None:
    """A line for the person, which is no part of the result."""
    with suppress(OSError):  # With nobody to read it, the work still goes on.
        from deckopt.report.formatting import printable

        _print(printable(text, sys.stderr.encoding or "utf-8") + "\n", sys.stderr)


def _print(text: str, stream: TextIO) -> None:
    try:
        print(text, end="", file=stream, flush=True)
    except OSError:
        # Python flushes once more on the way out, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise


def warn(*texts: str) -> None:
    for text in texts:
        inform(f"Warning: {text}")


@contextmanager
def logged_warnings() -> Iterator[None]:
    """Print the warnings that the library logs while the block runs."""
    import logging

    class Printing(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            warn(record.getMessage())

    logger, handler = logging.getLogger("deckopt"), Printing(logging.WARNING)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


@contextmanager
def watch() -> Iterator["Listener"]:
    """Show progress while the block runs: a dashboard in a terminal, plain lines elsewhere."""
    context = click.get_current_context(silent=True)
    with ExitStack() as stack:
        started = cache(lambda: stack.enter_context(_display()))
        # A list may still have to be pasted. Then the display waits for the first progress.
        if not (context and "-" in context.params.values()):
            started()
        yield lambda progress: started()(progress)


def _display() -> AbstractContextManager["Listener"]:
    from rich.console import Console

    from deckopt.dashboard.live import live_dashboard, plain_lines

    console = Console(stderr=True)
    if sys.stderr.isatty() and console.is_interactive:
        return live_dashboard(console)
    return plain_lines(inform)


def present(
    job: Callable[..., "Presentable"],
    *,
    as_json: bool = False,
    exports: Collection[Path] = (),
    extra: Collection[str] = (),
) -> None:
    """Check the exports, watch the job and deliver its outcome; on Ctrl-C, the best so far.

    The job takes the keyword `on_progress`.
    """
    from deckopt.results import Interrupted

    check_exports(exports, extra)
    try:
        with watch() as listener:
            outcome = job(on_progress=listener)
    except Interrupted as stop:
        if stop.result is None:
            inform("Stopped before there was a result.")
            raise
        try:
            deliver(stop.result.to_document(), as_json=as_json, exports=exports)
        except InputError as error:
            warn(str(error))
        if stop.result.run:
            inform(f"Stopped early. To go on: deckopt resume {stop.result.run}")
        raise
    deliver(outcome.to_document(), as_json=as_json, exports=exports)
