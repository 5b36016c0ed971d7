"""Writes a study for the user to edit."""

from pathlib import Path

from deckopt import files
from deckopt.errors import InputError, suggest
from deckopt.study.bundled import bundled


def write_study(path: Path, model: str | None) -> Path:
    """The commented template, or a copy of the bundled study `model`."""
    source = Path(__file__).with_name("template.toml") if model is None else bundled().get(model)
    if source is None:
        raise InputError(f'There is no bundled study "{model}". {suggest(model or "", bundled())}')
    try:
        if not path.suffix and not path.is_dir():
            path = path.with_suffix(".toml")
        if path.exists():
            raise InputError(f"{path} exists already. Give another name: deckopt new NAME.toml")
        with files.replacing(path) as scratch:
            scratch.write_bytes(source.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Check the folder.") from None
    return path
