"""Card ratings as people download them, put on one scale: standard deviations from the mean."""

import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deckopt import files
from deckopt.cards.card import BASIC_LANDS
from deckopt.cards.formats.entries import tidy
from deckopt.cards.names import front_name, letters, quoted
from deckopt.errors import InputError

Columns = dict[str, list[str]]  # The cells under each heading.
Floats = NDArray[np.float64]

MOST = 10  # Standard deviations, either way.
PLAY_WEIGHT = 0.45  # Fitted with the constants of `pool-value`.

# Headings are compared by their letters alone.
_NAMES = ("name", "cardname", "card", "cards")
# What a spreadsheet has in that column in a row that is no card.
_NOT_CARDS = ("", "total", "totals", "grandtotal", "sum", "average", "avg", "mean", "median")
# The win rates, the most telling first, each with the column that counts its games.
_WIN_RATES = {
    "gihwr": "gih",
    "everdrawnwinrate": "everdrawngamecount",
    "gdwr": "gd",
    "drawnwinrate": "drawngamecount",
    "ohwr": "oh",
    "openinghandwinrate": "openinghandgamecount",
    "gpwr": "gp",
    "winrate": "gamecount",
}
_GAMES = (*_WIN_RATES.values(), "games")
_RATINGS = ("rating", "grade", "score", "tier")
_LOWER_IS_BETTER = re.compile(  # Of numbers. The heading "#" is empty.
    r"\w*(rank|ranking|pick|order|position)|tier|place|no|nr|ata|alsa|avgseen|"
)
_NO_RATING = re.compile(
    r"colou?r\w*|rarity|set|cmc|mv|mana\w*|cost|power|toughness|quantity|qty|copies|seen|picked|gns"
    r"|sharegp|playrate|\w*(id|count|number|price)|" + "|".join(_GAMES)
)
_GRADES = ["F", *(letter + sign for letter in "DCBA" for sign in ("-", "", "+")), "S"]
_NUMBER = r"-?(?:\d+(?:[.,]\d+)?|\.\d+)(?:e[-+]?\d+)?"
_VALUE = rf"(?:{_NUMBER}|[A-DFS][-+]?)(?=\s*(?:%|(?<=\d)pp|[/(\"]|(?<=\d)\s*-\s*\d|$))"
_LINE = re.compile(rf"\W*?(\w.*?)[\s,;:=|\"]+?({_VALUE})[^\"]*\"?", re.IGNORECASE)
_NEXT_CELL = re.compile(r"[;\t|]|,(?![\s\d])")  # A comma in a name has a space after it.
_AROUND_JSON = re.compile(r"^[ \t]*(?:#|//|```).*", re.MULTILINE)  # Comments, and a chat's fence.
_JSON_START = re.compile(r'\s*(?:\{|\[\s*[\[{"])')  # Not a heading such as "[Commons]".
_EXAMPLE = 'Give the card table of 17Lands, or a table with the columns "Name" and "Rating".'


class Ratings(NamedTuple):
    source: str
    basis: str  # What they were taken from, such as a column's title in quotes.
    scores: dict[str, float | None]  # By `_key`. None where the file leaves the rating blank.

    def of(self, names: Sequence[str]) -> dict[str, float]:
        """The ratings of those of a pool's cards that have one. Basic lands have none."""
        names = [name for name in names if name not in BASIC_LANDS]
        listed = [name for name in names if _key(name) in self.scores]
        if 2 * len(listed) < min(len(names), len(self.scores)):
            stranger = next(name for name in names if name not in listed)
            raise InputError(
                f"{self.source} has {f'only {len(listed)}' if listed else 'none'} of the pool's "
                f"{len(names)} cards: it lacks {quoted(stranger)}, for one. It seems to be for "
                "another set. Give this set's ratings, or none."
            )
        return {name: s for name in listed if (s := self.scores[_key(name)]) is not None}


def read_ratings(path: str | Path, play_weight: float = PLAY_WEIGHT) -> Ratings:
    """`play_weight` is how much it counts, beside a win rate, how often a card is played."""
    text, source = re.sub("[−–]", "-", files.read_text(path)).strip(), files.source_name(path)
    bare = _AROUND_JSON.sub("", text)
    titled = _only_cards(_from_json(bare, source) if _JSON_START.match(bare) else _from_table(text))
    columns = _by_heading(titled)
    if not (names := _names(titled)):
        raise InputError(f"{source} has no card names with ratings. {_EXAMPLE}")
    title = _rating_column(titled, source)
    heading, values, basis = _heading(title), _numbers(titled[title]), quoted(title)
    if heading in _WIN_RATES:
        scores, used = _win_rates(columns)
        basis = ", or else ".join(quoted(t) for h in used for t in titled if _heading(t) == h)
        if play_weight and (played := _play_rates(columns, scores)) is not None:
            mixed = (1 - play_weight) * scores + play_weight * played
            scores = mixed * np.nanstd(scores) / (np.nanstd(mixed) or 1)
            basis += ", weighed with how often each card is played"
    elif _LOWER_IS_BETTER.fullmatch(heading) and any(c[:1].isdigit() for c in titled[title]):
        scores, basis = _standard(-values), f"{basis}, where lower is better"
    else:
        scores = _standard(values)
    found: dict[str, float | None] = {}
    for name, score in zip(map(_key, names), scores.clip(-MOST, MOST).tolist(), strict=True):
        if found.get(name) is None:
            found[name] = None if np.isnan(score) else round(score, 3)
    return Ratings(source, basis, found)


def _heading(title: str) -> str:
    """Its letters. 17Lands has both "# GP" and "% GP"."""
    return letters(re.sub("^%", "share", title)).replace("_", "")


def _by_heading(titled: Columns) -> Columns:
    return {_heading(title): cells for title, cells in reversed(titled.items())}


def _names(titled: Columns) -> list[str]:
    columns = _by_heading(titled)
    return next((columns[each] for each in _NAMES if each in columns), [])


def _only_cards(titled: Columns) -> Columns:
    """A row of totals would count as a card, and stretch the scale of all the others."""
    is_card = [letters(name) not in _NOT_CARDS for name in _names(titled)]
    return {title: list(compress(cells, is_card)) for title, cells in titled.items()}


def _key(name: str) -> str:
    """Cards with two faces go by their first."""
    return letters(front_name(name))


def _from_json(text: str, source: str) -> Columns:
    try:
        found = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source} is not valid JSON ({error}). Download it again.") from None
    for wrapper in "data", "cards", "ratings":
        if isinstance(found, dict) and isinstance(found.get(wrapper), list | dict):
            found = found[wrapper]
    if isinstance(found, dict):
        found = [
            {**value, "Name": name} if isinstance(value, dict) else {"Name": name, "Rating": value}
            for name, value in found.items()
        ]
    return _by_column([row for row in found if isinstance(row, dict)])


def _from_table(text: str) -> Columns:
    """With no headings, each line is a name and then its rating."""
    lines = text.split("\n")
    for start, line in enumerate(lines[:10]):
        for separator in ",;\t|":
            if len(cells := line.split(separator)) > 1 and {*map(letters, cells)} & {*_NAMES}:
                try:
                    titles, *rows = csv.reader(lines[start:], delimiter=separator)
                except csv.Error:
                    return {}
                return _by_column([_titled(row, titles) for row in rows if row])
    matches = (_LINE.fullmatch(tidy(line)) for line in lines if len(line) < 200)
    pairs = ((_NEXT_CELL.split(match[1])[0], match[2]) for match in matches if match)
    return _by_column([{"Name": name, "Rating": rating} for name, rating in pairs])


def _titled(row: list[str], titles: list[str]) -> dict[str, str | None]:
    """A name that was typed with its comma, and no quotes, has become two cells."""
    at = next((at for at, title in enumerate(titles) if letters(title) in _NAMES), 0)
    if len(row) > len(titles) and re.match(r" [^\W\d]", row[at + 1]):
        row[at : at + 2] = [",".join(row[at : at + 2])]
    return dict(zip_longest(titles, row[: len(titles)]))


def _by_column(rows: Sequence[Mapping[Any, Any]]) -> Columns:
    headings = dict.fromkeys(key for row in rows[:1000] for key in row if isinstance(key, str))
    return {
        key.strip(): ["" if row.get(key) is None else tidy(str(row[key])) for row in rows]
        for key in [*headings][:200]
    }


def _rating_column(columns: Columns, source: str) -> str:
    """One with a known heading, or else the only one that can be a rating."""
    usable = [
        heading
        for heading, cells in columns.items()
        if _heading(heading) not in _NAMES
        and not _NO_RATING.fullmatch(_heading(heading))
        and 2 * np.isfinite(_numbers(cells)).sum() > sum(map(bool, cells))
    ]
    for known in (*_WIN_RATES, *_RATINGS):
        if heading := next((each for each in usable if _heading(each) == known), None):
            return heading
    usable = [each for each in usable if not _LOWER_IS_BETTER.fullmatch(_heading(each))] or usable
    if len(usable) == 1:
        return usable[0]
    if usable:
        raise InputError(
            f"{source} has several columns that could be the rating: "
            f'{", ".join(map(quoted, usable[:8]))}. Call the right one "Rating".'
        )
    raise InputError(
        f"{source} has no column of win rates, numbers or letter grades that can be a rating. "
        f"Its columns are {', '.join(map(quoted, [*columns][:20]))}. {_EXAMPLE}"
    )


def _numbers(cells: Iterable[str]) -> Floats:
    """NaN for a blank. Of "3.5/5" or "B+ // A-", the first counts."""
    numbers = []
    for cell in cells:
        match = re.match(_VALUE, cell, re.IGNORECASE)
        value = match[0].upper().replace(",", ".") if match else "nan"
        if value[0].isalpha() and match:
            grade = value if value in _GRADES else value[0]
            value = str(_GRADES.index(grade))
        numbers.append(float(value) if abs(float(value)) < 1e15 else np.nan)
    return np.array(numbers)


def _counts(cells: Iterable[str]) -> Floats:
    """A spreadsheet may have grouped their digits."""
    ungrouped = (re.sub(r"[,.\s'](?=\d{3}\b)", "", cell) for cell in cells)
    return _numbers(re.sub(r"(?<=\d)[kK]$", "e3", cell) for cell in ungrouped)


def _win_rates(columns: Columns) -> tuple[Floats, list[str]]:
    """For each card the most telling one that it has, and the headings that this took.

    Early in a set, the rares lack some.
    """
    rates = {heading: _numbers(columns[heading]) for heading in _WIN_RATES if heading in columns}
    fullest = max(rates.values(), key=lambda each: np.isfinite(each).sum())
    scores, used = np.full(len(fullest), np.nan), []
    for heading, values in rates.items():
        if 2 * np.isfinite(values).sum() > np.isfinite(fullest).sum():  # Else its average is off.
            games = next((columns[h] for h in (_WIN_RATES[heading], *_GAMES) if h in columns), None)
            own = _shrunk(values, _counts(games)) if games else _standard(values)
            used += [heading] * bool((np.isnan(scores) & np.isfinite(own)).any())
            scores = np.where(np.isnan(scores), own, scores)
    return scores, used


def _play_rates(columns: Columns, scores: Floats) -> Floats | None:
    """How often those who have a card play it, on the scale of `scores`, which fill any blanks.

    A card that few decks want has its win rate from those few, which flatters it for the rest.
    """
    if cells := columns.get("sharegp") or columns.get("playrate"):
        rates = _numbers(cells)
    elif columns.keys() >= {"gamecount", "sideboardgamecount"}:
        games = _counts(columns["gamecount"])
        rates = games / np.maximum(games + _counts(columns["sideboardgamecount"]), 1)
    else:
        return None
    known = np.isfinite(rates) & np.isfinite(scores)
    if not known.any() or not np.ptp(rates[known]):
        return None
    return np.where(known, _standard(np.where(known, rates, np.nan)), scores)


def _standard(values: Floats) -> Floats:
    scores: Floats = (values - np.nanmean(values)) / (np.nanstd(values) or 1)
    return scores


def _shrunk(rates: Floats, games: Floats) -> Floats:
    """Each win rate is drawn toward the mean by the share of its variance that is luck.

    How much cards truly differ is estimated from the file itself, by maximum likelihood.
    """
    known = np.isfinite(rates) & (games > 0)
    if known.sum() < 2 or not np.ptp(rates[known]):
        return _standard(rates)
    rates = np.where(known, rates, np.nan) / (100 if rates[known].max() > 1 else 1)
    luck = 0.25 / np.where(known, games, 1)
    mean, spread = np.nanmean(rates), np.nanvar(rates)
    for _ in range(50):
        weights = 1 / (spread + luck[known])
        mean = np.average(rates[known], weights=weights)
        excess = (rates[known] - mean) ** 2 - luck[known]
        spread = np.maximum(np.average(excess, weights=weights**2), 1e-6)
    scores: Floats = (rates - mean) * np.sqrt(spread) / (spread + luck)
    return scores
