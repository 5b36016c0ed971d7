"""How a check fails."""


def expect(holds: object, otherwise: str) -> None:
    """Like `assert`, but not switched off by `python -O`."""
    if not holds:
        raise AssertionError(otherwise)
