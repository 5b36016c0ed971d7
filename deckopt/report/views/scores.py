"""What a report calls its score, and the one unit in which it gives it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from deckopt.report.formatting import cell_text, score_format, setting_cell
from deckopt.results import Measure, StatedGoal

_UNNAMED = "Score"
# By objective: the name of its score, and what a deck with such a score does.
_KNOWN = {
    "turn-one-win": ("Turn-one win", "wins on turn one in {} of games"),
    "mana-spent": ("Mana spent", "spends {} mana on average"),
    "balanced": ("Balanced score", "has a balanced score of {}"),
    "discount-index": ("Discount index", "has a discount index of {}"),
    "perfect-curve": ("Perfect curve", "has a perfect curve in {} of games"),
    "strict-curve": ("Strict curve", "has a strict curve in {} of games"),
    "on-curve": ("On-curve score", "has an on-curve score of {}"),
    "ripple": ("Copies resolved", "resolves {} copies on average"),
    "combo": ("Wanted hand", "has the wanted hand in {} of games"),
}
_ACROSS = {
    "mean": "the mean over the sweep of {}",
    "worst": "the largest shortfall from a point's best, as a share of it, in {}",
}
_IDLE_OPTIONS = (("play", "usual"), ("smoothing", "none"), ("free_mulligan", False))


@dataclass(frozen=True)
class Score:
    name: str = _UNNAMED
    is_percent: bool = False
    phrase: str = "scores {}"  # Follows a deck, as in "deck 1 scores 12.2".

    @property
    def word(self) -> str:
        """The name inside a sentence."""
        return self.name.lower() if self.name[1:].islower() else self.name

    @property
    def axis(self) -> str:
        """The label of figures that are multiplied by `scale`."""
        return self.name + ", %" * self.is_percent

    @property
    def scale(self) -> int:
        return 100 if self.is_percent else 1

    def digits(self, largest: float, margin: float = 0.0) -> str:
        """A format for scores, and for the gaps between them."""
        plain = score_format(largest, margin)
        if self.is_percent and plain.endswith("f"):
            return f".{max(int(plain[1:-1]) - 2, 0)}%"
        return plain

    def short(self, value: float, margin: float = 0.0) -> str:
        """About four digits; more where those would round a chance to certainty."""
        step = min(abs(value) / 100, abs(1 - value) or 1) if self.is_percent else abs(value) / 100
        return cell_text(value, self.digits(value, max(margin, step) or 1))

    def does(self, value: float, margin: float = 0.0) -> str:
        return self.phrase.replace("{}", self.short(value, margin), 1)


def score_of(measure: Measure, goal: StatedGoal | None = None) -> Score:
    across = goal and goal.across
    if across == "worst":
        return Score(
            "Worst shortfall", True, "has a shortfall of {} at its worst point of the sweep"
        )
    name, phrase = measure.score_name, ""
    # An objective that a program passes goes by its class or function, as ManaSpent does.
    key = re.sub(r"(?<=[a-z])(?=[A-Z])|_", "-", measure.name).lower()
    if name == _UNNAMED and key in _KNOWN:
        name, phrase = _KNOWN[key]
    elif name == _UNNAMED and key in ("game", "any-game"):
        name, phrase = ("Win chance", "wins {} of games") if measure.probability else (name, "")
    elif name == _UNNAMED and key[:1].isalpha():  # A lambda has no name.
        name = key.replace("-", " ").capitalize()
    if name.endswith(" turn"):
        phrase = f"has a mean {Score(name).word} of {{}}"
    phrase = phrase or "scores {}" + f" for {Score(name).word}" * (name != _UNNAMED)
    return Score(name, measure.probability, phrase + " over the sweep" * bool(across))


def shared(scores: Iterable[Score]) -> Score | None:
    """The score, unless a sweep changes it."""
    first, *others = dict.fromkeys(scores)
    return None if others else first


def scored_by(measures: Sequence[Measure], goal: StatedGoal | None = None) -> str:
    """A sentence with the score's name, and those short options that all the measures share."""
    options = {
        key: value
        for key, value in measures[0].options.items()
        if isinstance(value, str | int | float)
        and (key, value) not in _IDLE_OPTIONS
        and all(measure.options.get(key) == value for measure in measures)
    }
    text = " or ".join(dict.fromkeys(score_of(measure).word for measure in measures))
    text = "the mean result" if text == _UNNAMED.lower() else text
    if game := options.pop("game", ""):
        text += f" in the game {str(game).rpartition(':')[2]}"
    if options:
        text += f" ({', '.join(f'{k}={cell_text(setting_cell(v))}' for k, v in options.items())})"
    text = _ACROSS.get((goal and goal.across) or "", "{}").format(text)
    lower = all(measure.direction == "min" for measure in measures)
    return f"Scored by {text}{'; lower is better' * lower}."
