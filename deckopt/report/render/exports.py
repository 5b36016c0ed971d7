"""Writing a document to a file, in the format that the extension names."""

import os
import pkgutil
import re
import tempfile
from collections.abc import Collection, Iterable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from deckopt.errors import InputError, shown
from deckopt.files import replacing

if TYPE_CHECKING:  # `--help` loads this file, and must be quick.
    from deckopt.document import Document


class Format(NamedTuple):
    renderer: str  # A function here from a document to the file's content, imported when needed.
    description: str


class Framing(NamedTuple):
    """What a picture shows. By default all the plots, at a size that suits them."""

    plot: int | str | None = None  # A number from 1, or a part of a title.
    size: tuple[float, float] | None = None  # In inches.


WHOLE = Framing()
_SMALLEST, _WIDEST, TALLEST = 2, 40, 100  # Inches.

# The dashboard and the help of `--export` list these, in this order.
FORMATS = {
    ".html": Format("html:as_html", "the whole report, with plots"),
    ".md": Format("markdown:as_markdown", "the report as Markdown"),
    ".png": Format("picture:as_png", "the plots"),
    ".svg": Format("picture:as_svg", "the plots, scalable"),
    ".csv": Format("json_csv:as_csv", "the table, unrounded"),
    ".xlsx": Format("excel:as_excel", "the table and the report, for Excel"),
    ".json": Format("json_csv:as_json", "everything, for programs"),
}


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in (".png", ".svg")


def would_replace(path: Path, inputs: Iterable[object]) -> bool:
    """Whether any of a job's inputs names that file. Those that are no paths are passed over."""
    for each in inputs:
        with suppress(OSError, RuntimeError, ValueError):
            if isinstance(each, str | Path) and Path(each).expanduser().samefile(path.expanduser()):
                return True
    return False


def checked_size(size: Any) -> tuple[float, float]:
    """From a pair, or from text such as 6x4."""
    with suppress(TypeError, ValueError):
        width, height = map(float, re.split("[xX×,]", size) if isinstance(size, str) else size)
        if _SMALLEST <= width <= _WIDEST and _SMALLEST <= height <= TALLEST:
            return width, height
    raise InputError(
        f"The size is {shown(size)}. Give inches, such as 6x4: a width from {_SMALLEST} to "
        f"{_WIDEST}, and a height from {_SMALLEST} to {TALLEST}."
    )


def check(path: Path, extra: Collection[str] = ()) -> None:
    """Refuse a path that `write` would fail on. Nothing is left on the disk."""
    extension = path.suffix.lower()
    if extension not in FORMATS and extension not in extra:
        raise _refusal(path, f"End its name with one of {', '.join([*FORMATS, *extra])}.")
    if extension == ".xlsx" and find_spec("xlsxwriter") is None:
        raise _refusal(path, "Excel files need the excel extra: pip install xlsxwriter.")
    try:
        target = path.expanduser().resolve()
        if not target.parent.is_dir():
            raise _refusal(path, "Its folder does not exist. Create it, or choose another.")
        if target.exists() and not target.is_file():
            raise _refusal(path, "It is a folder or a device. Name a file.")
        if target.exists() and not os.access(target, os.W_OK):
            raise _refusal(path, "The file is read-only. Choose another name.")
        tempfile.TemporaryFile(dir=target.parent).close()
    except InputError:
        raise
    except (OSError, RuntimeError, ValueError) as error:  # Also a link loop, or a null byte.
        raise _failure(path, error) from None


def write(document: "Document", path: Path, framing: Framing = WHOLE) -> None:
    """Write the file whole, or leave what was there."""
    check(path, document.files)
    extension = path.suffix.lower()
    if framing != WHOLE and not is_picture(path):
        raise _refusal(path, "A plot or a size is for a picture: .png or .svg.")
    content: str | bytes
    if extension in document.files:
        content = document.files[extension]
    else:
        render = pkgutil.resolve_name(f"deckopt.report.render.{FORMATS[extension].renderer}")
        content = render(document, framing) if is_picture(path) else render(document)
    try:
        with replacing(path.expanduser()) as scratch:
            scratch.write_bytes(content.encode() if isinstance(content, str) else content)
    except OSError as error:
        raise _failure(path, error) from None


def _failure(path: Path, error: Exception) -> InputError:
    return _refusal(path, f"{getattr(error, 'strerror', None) or error}. Choose another place.")


def _refusal(path: Path, reason: str) -> InputError:
    from deckopt.report.formatting import one_line

    return InputError(one_line(f"Cannot export to {path}. {reason}"))
