"""`lands`, `tune` and `build` as a user waits for them, and with ten times the input.

Each is the whole command on real data, once compiled. The baseline is `deckopt show` on the same
list, which starts up and reads the cards, and does nothing else.
"""

import gzip
import json
import sys
import tempfile
from collections import Counter
from collections.abc import Mapping
from itertools import islice
from pathlib import Path

from benchmarks.commands import COMMAND, Usage
from benchmarks.harness import Row, watched
from benchmarks.limited import HELD_OUT, lines, ratings_file
from benchmarks.mana_bases import CARDS, texts
from deckopt import limits
from deckopt.cards.card import BASIC_TYPES


def measure() -> list[Row]:
    if not CARDS.exists():
        print(f"No real lists without {CARDS}. Set DECKOPT_TEST_DATA.", file=sys.stderr)
        return []
    modern, commander = (next(texts(format, 7)) for format in ("modern", "commander"))
    draft = lines("SOS_draft_pools")[HELD_OUT]
    drafted = listed(Counter(draft["main"]) + Counter(draft["side"]))
    pools = [Counter(each["pool"]) for each in lines("SOS_sealed_pools")[:10]]
    build, tune = f"build --ratings {ratings_file('SOS')}", "tune --format modern"
    jobs = [
        ("`lands`, 60 cards", "lands", modern, 5, None),
        ("`lands`, Commander", "lands", commander, 5, None),
        ("`tune --format`, 60 cards", tune, modern, 30, 5),
        ("`tune --format`, Commander", "tune --format commander", commander, 90, 20),
        ("`build`, a draft", build, drafted, 3, 1),
        ("`build`, a sealed pool", build, listed(pools[0]), 10, 3),
    ]
    rows, used = [], {}
    for work, words, text, floor, goal in jobs:
        used[work], start = usage(words, text), usage("show", text)
        detail = f"{used[work].megabytes:.0f} MB; start-up takes {start.seconds:.2f} s"
        rows.append(Row(work, used[work].seconds, "s", floor, goal, detail))

    ten = sum(pools, Counter())
    largest = dict.fromkeys(islice(ten, limits.CARD_KINDS - len(BASIC_TYPES)), 1)
    with tempfile.TemporaryDirectory() as scratch:
        more_lands = usage(tune, modern, with_more_lands(Path(scratch, "cards.jsonl")))
    few, many = (usage(f"goldfish --games {games}", modern) for games in ("5k", "50k"))
    refusal = usage(build, listed(ten), is_refused=True)
    return [
        *rows,
        *growth("Ten times the games of `goldfish`", many, few),
        *growth("Ten times the lands of a format", more_lands, used["`tune --format`, 60 cards"]),
        *growth("The largest pool", usage(build, listed(largest)), used["`build`, a sealed pool"]),
        Row("Ten sealed pools in one are refused", refusal.seconds, "s", 3),
    ]


def listed(counts: Mapping[str, int]) -> str:
    return "".join(f"{count} {name}\n" for name, count in counts.items())


def growth(work: str, large: Usage, small: Usage) -> list[Row]:
    seconds = f"{large.seconds:.1f} s against {small.seconds:.1f} s"
    memory = f"{large.megabytes:.0f} MB against {small.megabytes:.0f} MB"
    return [
        Row(f"{work}: time", large.seconds / small.seconds, "times", 11, detail=seconds),
        Row(f"{work}: peak memory", large.megabytes / small.megabytes, "times", 2, detail=memory),
    ]


def with_more_lands(path: Path) -> Path:
    """The card file, with nine more of each nonbasic land under other names."""
    with gzip.open(CARDS, "rt", encoding="utf-8") as real, path.open("w", encoding="utf-8") as file:
        for line in real:
            file.write(line)
            card = json.loads(line)
            if card["type_line"].startswith("Land") and "card_faces" not in card:
                for letter in "ABCDEFGHI":
                    name = f"{card['name']} {letter}"
                    text = card.get("oracle_text", "").replace(card["name"], name)
                    copy = card | {"name": name, "oracle_text": text, "oracle_id": name}
                    print(json.dumps(copy), file=file)
    return path


def usage(words: str, text: str, cards: Path = CARDS, is_refused: bool = False) -> Usage:
    """The best of three, since the first may compile or index the cards."""
    tries = [watched([COMMAND, *words.split(), "-", "--cards", cards], text) for _ in range(3)]
    if any(bool(done.status) != is_refused for done in tries):
        sys.exit(f"`deckopt {words}` ended with status {tries[-1].status}.")
    return min(Usage(done.seconds, done.megabytes) for done in tries)
