"""Reading text as people save it, and writing files whole or not at all."""

import math
import os
import re
import sys
import tomllib
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from deckopt import limits
from deckopt.errors import InputError

# In order of trust: bytes that are valid in one of these are hardly ever meant as a later one.
_TRUSTED = ["ascii", "utf_8", "utf_32", "utf_16", "cp1252"]
_UNMARKED = ["utf_16_le", "utf_16_be"]  # Nearly any bytes are valid in these, even a picture's.
_MOST_CHAOS = 0.2  # The library's own measure of how little something looks like text.
# What word processors and web pages put in place of plain characters.
_TYPOGRAPHY = str.maketrans({"“": '"', "”": '"', "„": '"', "\u00a0": " ", "−": "-", "\u200b": ""})


def home() -> Path:
    """The folder for stored runs and card data. It may not exist yet."""
    if chosen := os.environ.get("DECKOPT_HOME"):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("deckopt", appauthor=False)


def source_name(path: str | Path) -> str:
    """A user's file, as messages name it."""
    return "standard input" if str(path) == "-" else str(path)


def read_text(path: str | Path) -> str:
    """The text of a user's file, or of standard input for `-`, with plain newlines."""
    import charset_normalizer

    name = source_name(path)
    try:
        if str(path) == "-":
            content = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
        else:
            with Path(path).expanduser().open("rb") as file:
                content = file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"Cannot read {name}: {reason}. Check the path.") from None
    if len(content) > limits.FILE_BYTES:
        raise InputError(f"{name} is over {limits.FILE_BYTES // 10**6} MB. Is it the right file?")
    # With no threshold, the library drops no valid reading for its odd letters.
    matches = charset_normalizer.from_bytes(
        content, threshold=math.inf, cp_isolation=_TRUSTED + _UNMARKED, preemptive_behaviour=False
    )
    chaos = {each: match.chaos for match in matches for each in match.could_be_from_charset}
    trusted = [encoding for encoding in _TRUSTED if encoding in chaos]
    for encoding in trusted + [encoding for encoding in chaos if chaos[encoding] < _MOST_CHAOS]:
        if "\0" not in (text := content.decode(encoding)):
            return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    raise InputError(f"{name} is not a text file. Save or export it as plain text.")


def check_format(table: Mapping[str, Any], newest: int) -> None:
    """Refuse a user's table if its `format` is too new to be read."""
    version = table.get("format", newest)
    if type(version) is not int or version < 1:
        raise InputError(f"format must be a whole number from 1 up. Write format = {newest}.")
    if version > newest:
        raise InputError(
            f"It has format {version}, and this deckopt reads up to {newest}. Upgrade deckopt."
        )


def read_toml(path: str | Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        with suppress(ValueError, RecursionError):
            return tomllib.loads(text.translate(_TYPOGRAPHY))
        found = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(found[1]) - 1].strip()[:60] if found else ""
        raise InputError(
            f"{path} is not valid TOML: {str(error)[:200]}{line and f': {line}'}. "
            'Write each key once, as key = value, with quotes around text and "names with spaces".'
        ) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` if the block succeeds."""
    path = path.resolve()  # Write through a link rather than over it.
    scratch = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        with suppress(OSError):
            scratch.unlink()


def as_argument(path: str) -> str:
    """So that a command does not take a file's name for an option."""
    return f"./{path}" if path.startswith("-") and path != "-" else path
