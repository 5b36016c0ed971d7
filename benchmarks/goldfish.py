"""`deckopt goldfish` on Modern Burn, against the npm package @mtgoncurve/landlord on that list.

Games for each second of processor time, on one core and without start-up. A game of landlord's
deals the cards and looks at the lands; ours also plans and plays every turn until it has won.
Both play the same number.
The list is `decklists/modern_burn.txt` in the folder that DECKOPT_TEST_DATA names.
"""

import sys
import time

from benchmarks.harness import Row
from benchmarks.mana import LANDLORD, landlord
from benchmarks.mana_bases import CARDS, DATA
from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.goldfish import goldfish

ROUNDS = 5
ERROR = 0.001  # That landlord is to reach, which takes it about 200,000 games.


def measure() -> list[Row]:
    if not CARDS.exists():
        print(f"No Burn without {CARDS}. Set DECKOPT_TEST_DATA.", file=sys.stderr)
        return []
    real = RealDeck(DATA / "decklists" / "modern_burn.txt", CARDS)
    goldfish(real, {}, games=100, workers=1)
    ours, theirs = [], []
    with landlord() as play:
        for _ in range(ROUNDS):
            seconds, games = play(real, ERROR)
            theirs.append(games / seconds)
            start = time.process_time()
            goldfish(real, {}, games=games, workers=1)
            ours.append(games / (time.process_time() - start))
    detail = f"{max(ours):,.0f} against {max(theirs):,.0f} games a second"
    work = f"`goldfish` on Burn against `{LANDLORD}`"
    return [Row(work, max(ours) / max(theirs), "×", 0.5, 3, detail)]
