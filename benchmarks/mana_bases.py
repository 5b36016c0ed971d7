"""How `mana`, `lands` and `tune` do on tournament lists: python -m benchmarks.mana_bases PART

    spells   How many spells are judged hopeless or go uncounted, and how many lands are modelled.
    lands    The distance from the number that each list plays, beside Karsten's formula.
    bases    Mana bases built from the spells alone, beside the lists' own. It prints both.

DECKOPT_TEST_DATA names a folder with `cards.jsonl.gz` and `tournament/FORMAT.jsonl.gz`, whose lines
have `main` and `commanders`. The constants of `lands` were fitted on the even lines, from 0.
"""

import gzip
import json
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from deckopt.cards.legality import read_format
from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.lands import count_lands
from deckopt.decklists.mana import check_mana
from deckopt.decklists.tuning.study import tuning_run
from deckopt.decklists.tuning.wishes import Wishes

DATA = Path(os.environ.get("DECKOPT_TEST_DATA", "data"))
CARDS = DATA / "cards.jsonl.gz"
FORMATS = ("standard", "pioneer", "modern", "legacy", "pauper")
SHORT_SEARCH = {"search.games": 150_000}  # A small part of the default, to keep this to minutes.


def texts(format: str, first: int = 0, step: int = 1) -> Iterator[str]:
    """The lists of 60 cards, or with a commander."""
    with gzip.open(DATA / "tournament" / f"{format}.jsonl.gz", "rt", encoding="utf-8") as file:
        for deck in map(json.loads, islice(file, first, None, step)):
            parts = {"Commander": deck["commanders"], "Deck": deck["main"]}
            if deck["commanders"] or sum(deck["main"].values()) == 60:
                yield "\n".join(
                    f"{heading}\n" + "".join(f"{n} {name}\n" for name, n in counts.items())
                    for heading, counts in parts.items()
                    if counts
                )


def lands_of(real: RealDeck) -> Counter[str]:
    return Counter({name: count for name, count in real.counts.items() if real.is_land(name)})


def spells_alone(text: str, format: str) -> RealDeck:
    real = RealDeck(text, CARDS, format=read_format(format))
    return real.with_counts(Counter(real.counts) - lands_of(real))


def spells() -> None:
    tally: Counter[str] = Counter()
    for real in (RealDeck(text, CARDS) for format in FORMATS for text in texts(format)):
        found = check_mana(real, {}, games=2000, workers=1)
        judged, lands = found.figures.spells, lands_of(real)
        tally.update(
            lists=1,
            hopeless=any(s.counted and s.copies >= 3 and s.castable < 0.25 for s in judged),
            spells=sum(s.copies for s in judged),
            uncounted=sum(s.copies for s in judged if not s.counted),
            lands=lands.total(),
            modelled=sum(count for name, count in lands.items() if name not in found.left_out),
        )
    for part, whole in ("hopeless", "lists"), ("uncounted", "spells"), ("modelled", "lands"):
        print(f"{part}: {tally[part] / tally[whole]:.1%} of {tally[whole]:,} {whole}")


def karstens(real: RealDeck) -> float:
    spells = Counter(real.counts) - lands_of(real)
    mean = sum(real.card(name).mana_value * n for name, n in spells.items()) / spells.total()
    cheap = 0
    for name, count in spells.items():
        card = real.played(name)
        is_cycled = bool(card.cycled and len(card.cycled.costs[0]) <= 1)
        cheap += count * (is_cycled or (card.helps and real.card(name).mana_value <= 2))
    base, slope = (31.42, 3.13) if real.list.commanders else (19.59, 1.90)
    return base + slope * mean - 0.28 * cheap


def lands() -> None:
    """`lands` sees the mix of a list's spells and that of its lands, but not their numbers."""
    for formats in FORMATS, ("commander",):
        lists = (RealDeck(text, CARDS) for format in formats for text in texts(format, 1, 2))
        errors = [
            np.subtract([count_lands(real, {}, games=1024).best, karstens(real)], real.land_count)
            for real in lists
            if real.land_count
        ]
        ours, theirs = np.abs(errors).mean(axis=0)
        print(f"{len(errors)} lists of {', '.join(formats)}: {ours:.2f}, Karsten {theirs:.2f}")


def bases() -> None:
    for formats, step in (FORMATS, 12), (("commander",), 11):
        rows = []
        for format in formats:
            with_lands = (
                text for text in texts(format, 2, step) if RealDeck(text, CARDS).land_count
            )
            for text in islice(with_lands, 10):
                real, own = spells_alone(text, format), RealDeck(text, CARDS)
                advice = (
                    tuning_run(real, Wishes(), SHORT_SEARCH, "", 0).start(None, None, None).advice
                )
                # Afresh, since `tune` leaves some spells uncounted that the list's own lands are
                # judged on.
                built = spells_alone(text, format)
                built.look_up(advice.changes)
                built = built.with_counts(Counter(real.counts) + Counter(advice.changes))
                a, b = (check_mana(each, {}, games=10_000).figures for each in (built, own))
                rows.append([100 * (a.on_curve - b.on_curve), a.life_lost, b.life_lost])
                life = f"{a.life_lost:.1f} life against {b.life_lost:.1f}"
                print(f"{format}: {rows[-1][0]:+.1f} points, {life}")
                for deck in built, own:
                    print(
                        "   ",
                        "; ".join(f"{n} {name}" for name, n in lands_of(deck).most_common()),
                        flush=True,
                    )
        (points, ours, theirs), behind = np.mean(rows, axis=0), np.array(rows)[:, 0]
        print(
            f"{len(rows)} lists: {points:+.1f} points on curve, at worst {behind.min():+.1f}, and "
            f"{np.sum(behind < -1.5)} over 1.5 behind; {ours:.2f} life against {theirs:.2f}"
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (spells, lands, bases)}
    if len(sys.argv) != 2 or sys.argv[1] not in parts:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as home:
        os.environ["DECKOPT_HOME"] = home
        parts[sys.argv[1]]()
