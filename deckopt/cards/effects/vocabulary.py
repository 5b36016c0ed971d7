"""What a card does, as rows of one table: a trigger, a cost and the steps that follow.

Rules text is read into these rows, users may write them, and the game plays them.
docs/players/effects.md is the manual.
"""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    model_validator,
)

from deckopt.cards.effects.conditions import fold_phrase
from deckopt.cards.effects.symbols import read_cost, read_mana

# "library" is searched and then shuffled; "seen" holds the cards of a `look`. "aside" is exile from
# which a row with `from = "aside"` can cast the card. Cards that are "playable" can be played as
# from the hand this turn; "playable next" lasts until the end of the next.
Zone = Literal[
    "hand", "play", "graveyard", "exile", "library", "top", "bottom", "seen", "aside",
    "playable", "playable next",
]  # fmt: skip

When = Literal[
    "resolves",  # What an instant or a sorcery does. Several such rows are modes: one is chosen.
    "activated",  # From the battlefield, unless `from` is "hand" or "graveyard".
    "static",  # For as long as it is on the battlefield, or as it is cast or enters.
    "alternative",  # Another cost for casting it. Its steps follow those of the spell.
    "additional",  # A cost on top. Of several such rows, one is paid.
    "kicker",  # An optional cost on top. It makes `kicked` 1.
    # These happen to the card itself, or with `of` to any card of yours that fits.
    "cast",
    "enters",
    "dies",  # It is put into the graveyard from the battlefield.
    "leaves",
    "attacks",
    "hits",  # It deals combat damage to the opponent. `that many` is the damage.
    "discarded",
    "sacrificed",
    # These happen to the player.
    "upkeep",
    "main",  # The start of the first main phase.
    "combat",
    "attack",  # Once in a combat with attackers.
    "end",
    "draw",  # Once for each card.
    "gain",  # Of life. `that many` is the amount.
]

Action = Literal[
    "damage",  # The opponent takes or loses `amount`.
    "poison",
    "life",  # You gain `amount`; below zero, you lose or pay it.
    "energy",
    "add",  # `mana`, `amount` times, perhaps `only` for some spells. Static: the host's extra mana.
    "grant",  # Static: `what` can also be tapped for `mana`.
    "choose",  # One of the colours of `mana`, for good; or with what = "it", all of that card's.
    "draw",
    "mill",  # The cards count as "seen" for later steps, and then stay in the graveyard.
    "scry",
    "surveil",
    "look",  # At the top `amount`, which are then "seen". Any left there go back on top.
    "shuffle",
    "move",  # `amount` cards that fit `what`, `from` one zone `to` another.
    "token",  # `amount` of `card`.
    "counters",  # +1/+1 counters on `what`; below zero, taken off or -1/-1.
    "charge",  # Any other counters on this permanent: loyalty, lore, level and the like.
    "pump",  # `what` gets `power`, `toughness` and `keywords`: this turn, or while static.
    "base",  # Its base power becomes `power`: this turn, or while static.
    "tap",  # As a cost, of `amount` others. Static, for this card: it enters tapped.
    "untap",
    "attach",  # This Aura or Equipment, to `what`.
    "become",  # This permanent becomes `card`: for good, or with `at` = "end" for this turn.
    "discount",  # Static: `what` costs `amount` less generic mana to cast; below zero, more.
    "lands",  # `amount` more land drops: this turn, or while static.
    "later",  # The steps in `do`, `at` the `amount`-th upkeep or end step from now.
    "cast",  # This card, from where it is, without its mana cost.
    "win",
]

_NEEDED_KEY: dict[Action, str] = {
    "move": "to", "add": "mana", "grant": "mana", "token": "card", "become": "card", "later": "at",
}  # fmt: skip

Keyword = Literal[
    "haste", "double strike", "infect", "lifelink", "vigilance", "defender", "prowess", "flying",
    "delve", "convoke", "improvise", "storm",
    "stays tapped",  # It does not untap in the untap step.
    "attacking",  # Of a token: it enters tapped and attacking.
    "reactive",  # No player would cast it with nobody to answer: a counterspell or a sweeper.
]  # fmt: skip

# What an amount can count, besides "PHRASE in play", "in hand" and "in graveyard".
COUNTS = (
    "x",
    "kicked",
    "that many",  # What the trigger, or else the last step that ran, counted.
    "power",  # Of this permanent.
    "its power",  # Of the card that set off the trigger, or that the last step moved or chose.
    "its mana value",
    "counters",  # +1/+1 counters on this permanent.
    "charge",
    "new",  # 1 if this permanent entered this turn.
    "life",
    "opponent life",
    "energy",
    "turn",
    "opponents",
    "domain",
    "graveyard types",  # Card types in your graveyard.
    "spells",  # Cast this turn, with the one being resolved.
    "game spells",  # Cast in the whole game.
    "draws",  # The rest count this turn.
    "discards",
    "landfall",
    "departures",  # Your permanents that left the battlefield.
    "life gained",
    "damage",
    "attackers",
)

# Special values of `what`. Any other is a phrase, such as "other Elf or Goblin".
THIS, IT, HOST = "this", "it", "host"  # The host is what an Aura or Equipment is attached to.
# Special mana: the permanent's chosen colour, and any colour that your lands make.
CHOSEN, REFLECTED = "{chosen}", "{lands}"

_WORD = r"(?:[^\W\d][\w'’-]*|(?:mv|power|toughness)(?:<=|>=|=)\d\d?|mv<=x|mv=charge|1/1)"
_PHRASE = re.compile(rf"{_WORD}(?: {_WORD})*")
_AMOUNT = re.compile(r"(?:(-?\d{1,3}) \* )?(.*?)(?: ([+-]) (\d{1,3}))?$")
_TEST = re.compile(r"(.*) (>=|<=|==) (-?\d{1,3})")
ALL = 999  # As an amount.


class Amount(NamedTuple):
    """`times` × a count + `plus`."""

    # One of `COUNTS`; or a zone, with a phrase; or nothing.
    count: str = ""  # type: ignore[assignment]
    phrase: str = ""
    times: int = 0
    plus: int = 0


class Test(NamedTuple):
    amount: Amount
    least: int
    most: int


def read_phrase(text: str) -> str:
    """Words that must all fit a card, in choices joined by "or"."""
    phrase = fold_phrase(text)
    if not _PHRASE.fullmatch(phrase):
        raise ValueError(f'"{text}" does not name cards. Write it like "Basic Land or Gate".')
    return phrase


def read_amount(value: int | str) -> Amount:
    """Reads 3, "all", "X", "Elf in play" or "2 * domain + 1"."""
    text = " ".join(str(value).casefold().split())
    if text == "all" or re.fullmatch(r"-?\d{1,3}", text):
        return Amount(plus=ALL if text == "all" else int(text))
    times, count, sign, plus = (_AMOUNT.findall(text) or [("",) * 4])[0]
    phrase, _, zone = count.rpartition(" in ")
    if phrase and zone in ("play", "hand", "graveyard"):
        count, phrase = zone, read_phrase(phrase)
    elif count not in COUNTS:
        raise ValueError(f'"{value}" is not an amount. Write it like 3, "X" or "2 * Elf in play".')
    return Amount(count, phrase, int(times or 1), int(f"{sign}{plus or 0}"))


def read_tests(text: str) -> list[Test]:
    """Reads "artifact in play >= 3 and kicked == 1"."""
    tests = []
    for part in text.split(" and ") if text else ():
        if not (match := _TEST.fullmatch(part.strip())):
            raise ValueError(f'"{part}" is not a test. Write it like "artifact in play >= 3".')
        least = -ALL if match[2] == "<=" else int(match[3])
        most = ALL if match[2] == ">=" else int(match[3])
        tests.append(Test(read_amount(match[1]), least, most))
    return tests


def checked_by(check: Callable[[Any], object]) -> AfterValidator:
    def validate(value: Any) -> Any:
        check(value)
        return value

    return AfterValidator(validate)


def as_texts(value: object) -> list[object]:
    """One or several, where a whole number is that much generic mana."""
    values = value if isinstance(value, list) else [value]
    return [f"{{{each}}}" if type(each) is int else each for each in values]


Cost = Annotated[str, checked_by(read_cost)]
_Amount = Annotated[int | str, checked_by(read_amount)]
_Phrase = Annotated[str, checked_by(read_phrase)]
_Tests = Annotated[str, checked_by(read_tests)]
_Made = Annotated[str, checked_by(lambda text: text in (CHOSEN, REFLECTED) or read_mana(text))]


class Part(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, strict=True, allow_inf_nan=False, defer_build=True
    )


class Step(Part):
    """One thing that happens, or one part of a cost."""

    action: Action
    amount: _Amount = 1
    what: _Phrase = "card"  # The pilot picks among those that fit, unless `each` is set.
    each: bool = False
    source: Zone | None = Field(default=None, alias="from")  # For "this", wherever it is.
    to: Zone | None = None
    tapped: bool = False  # Of what is put onto the battlefield.
    mana: _Made = ""
    only: _Phrase | None = None
    power: _Amount = 0
    toughness: _Amount = 0
    keywords: list[Keyword] = []
    card: "Side | None" = None
    at: Literal["upkeep", "end"] | None = None
    do: list["Step"] = []
    condition: _Tests = Field(default="", alias="if")
    otherwise: bool = False  # It runs only if the last step with an `if` was skipped.
    may: bool = False  # The pilot may decline it, or move fewer cards.

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if (key := _NEEDED_KEY.get(self.action)) and not getattr(self, key):
            raise ValueError(f'The action "{self.action}" needs the key {key}.')
        if self.action == "move" and not self.source and self.what not in (THIS, IT):
            raise ValueError('The action "move" needs the key from.')
        return self


class Effect(Part):
    """One row. The cost of a triggered row is optional: its steps follow only if it is paid."""

    when: When = "resolves"
    of: _Phrase | None = None
    source: Zone | None = Field(default=None, alias="from")  # Where the card must be.
    condition: _Tests = Field(default="", alias="if")
    pay: Cost = ""
    tap: bool = False
    costs: list[Step] = Field(default=[], max_length=8)
    once: bool = False  # Once each turn, for all such rows of a permanent together.
    do: list[Step] = Field(default=[], max_length=24)


class Side(Part):
    """One face of a card, or a token."""

    name: str = ""
    types: str = ""
    cost: Annotated[list[Cost], BeforeValidator(as_texts), Field(max_length=6)] = []
    colours: Annotated[str, Field(pattern="^[WUBRG]*$")] | None = None  # By default, its cost's.
    power: int = Field(default=0, ge=-99, le=99)
    toughness: int | None = Field(default=None, ge=-99, le=99)  # Unset, it never matters.
    keywords: list[Keyword] = []
    effects: list[Effect] = Field(default=[], max_length=40)
