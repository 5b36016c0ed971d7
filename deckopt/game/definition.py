"""`@rules`: what a game declares about itself."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from types import FunctionType
from typing import Any, Literal

from deckopt.errors import InputError
from deckopt.game.game import ATTRIBUTES, TURN_COUNTERS, Step
from deckopt.sim.game.encoding import LARGEST, ZONES

# State may have the name of any other attribute, which that game then does without.
_ESSENTIAL = (
    *(*ZONES, "cards"),
    *("choose", "discard", "draw", "end", "lose", "move", "play", "say", "shuffle", "win"),
)


@dataclass(frozen=True)
class Rules:
    """A game, as `@rules` makes it."""

    function: Callable[..., Step | None]
    cards: tuple[str, ...] | None
    hand: int
    state: Mapping[str, float]
    direction: Literal["max", "min"]
    version: int
    turns: bool = False
    opening: Callable[..., Step | None] | None = None
    zones: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    score: str = "Score"


def rules(
    cards: Iterable[str] | None = None,
    *,
    hand: int = 7,
    turns: bool = False,
    opening: Callable[..., Step | None] | None = None,
    state: Mapping[str, float] | None = None,
    zones: Iterable[str] = (),
    hidden: Iterable[str] = (),
    score: str = "Score",
    direction: Literal["max", "min"] = "max",
    version: int = 1,
) -> Callable[[Callable[..., Step | None]], Rules]:
    """Make a game of a function. Its parameters after the first are the game's options.

    Args:
        cards: The kinds that a study may list; by default, any.
        hand: The cards dealt at the start.
        turns: Whether the function plays one turn. If not, it is called after every draw.
        opening: A function for what comes before turn 1, such as mulligans. It implies `turns`.
        state: Numbers that last from one call to the next, and their first values. One that
            starts as a float, such as 0.0, can hold fractions.
        zones: The names of more zones, such as "bench" for `game.bench`.
        hidden: The names of zones whose cards lie face down, such as "prizes".
        score: What reports call the score.
        direction: Whether a high or a low score is good.
        version: Raise it when the scores change.

    Example:
        >>> @rules(["land", "spell"], turns=True, score="Lands in play")
        ... def land_drops(game, last=4):
        ...     game.draw()
        ...     if "land" in game.hand:
        ...         game.play("land")
        ...     if game.turn == last:
        ...         return game.end(game.in_play["land"])
        >>> deckopt.testing.check_game(land_drops, last=3)
    """
    if callable(cards):
        raise InputError("write @rules(...), with brackets")
    kinds = None if cards is None else _names("cards", cards, '["land", "spell"]', least=1)
    for name, number in (("hand", hand), ("version", version)):
        if not isinstance(number, int) or number < 0:
            raise InputError(f"{name} must be a whole number, not {number!r}")
    if direction not in ("max", "min"):
        raise InputError(f'direction must be "max" or "min", not {direction!r}')
    if not isinstance(score, str) or not score.strip():
        raise InputError(f'score must be a name, such as "Kill turn", not {score!r}')
    if not isinstance(turns, bool):
        raise InputError(
            f"turns must be True or False. To stop, write `if game.turn == {turns}: return ...`"
        )
    if not isinstance(opening, FunctionType | None):
        raise InputError("opening must be a plain function of the game, without @rules")
    turns = turns or opening is not None
    face_down = _names("hidden", hidden, '["prizes"]')
    face_up = tuple(name for name in _names("zones", zones, '["bench"]') if name not in face_down)
    for name in (*face_up, *face_down):
        if name in ATTRIBUTES or name.startswith("_") or not name.isidentifier():
            raise InputError(f'a zone cannot be game.{name}; give it a name such as "bench"')
    firsts = _state(state or {}, (*_ESSENTIAL, *face_up, *face_down, *TURN_COUNTERS * turns))
    return lambda function: Rules(
        function, kinds, hand, firsts, direction, version, turns, opening, face_up, face_down, score
    )


def _names(argument: str, given: Any, example: str, least: int = 0) -> tuple[str, ...]:
    listed = isinstance(given, Iterable) and not isinstance(given, str)
    names = tuple(given) if listed else ()
    if not listed or len(names) < least or any(type(name) is not str for name in names):
        raise InputError(f"{argument} must be a list of names, such as {example}")
    return tuple(dict.fromkeys(names))


def _state(given: Any, taken: tuple[str, ...]) -> dict[str, float]:
    if not isinstance(given, Mapping):
        raise InputError('state must give each name its first value, such as {"mana": 0}')
    for name, first in given.items():
        if name in taken or str(name).startswith("_"):
            raise InputError(f'the state "{name}" would hide game.{name}; rename it')
        whole = isinstance(first, int) and abs(first) <= LARGEST
        if not whole and not (isinstance(first, float) and math.isfinite(first)):
            raise InputError(
                f'the state "{name}" must start as a whole number within ±{LARGEST:,}, or a float. '
                "To remember a card, move it to a zone of your own"
            )
    return dict(given)
