"""The one error that users are meant to see, and help in wording it."""

from collections.abc import Iterable


class InputError(ValueError):
    """Something that the user can mend. The message names the cause and the mend."""


class UntrustedCodeError(InputError):
    """A study names code, and the user has not allowed it to run."""

    def __init__(self, file: str) -> None:
        super().__init__(file)
        self.fact = f"This study runs the Python code in {file}."

    def __str__(self) -> str:
        return f"{self.fact} If you trust it, add --allow-code (in Python, allow_code=True)."


def suggest(wrong: str, known: Iterable[str]) -> str:
    """A sentence to follow a wrong name: the nearest known one, or else the choices."""
    from rapidfuzz import fuzz, process

    choices = list(known)
    nearest = process.extractOne(
        wrong[:200], choices, scorer=fuzz.ratio, processor=str.casefold, score_cutoff=65
    )
    if nearest:
        return f'Did you mean "{nearest[0]}"?'
    return f"Choose from: {', '.join(choices)}." if 0 < len(choices) <= 30 else ""
