"""`deckopt goldfish` on Modern Burn, against the npm package @mtgoncurve/landlord on that list.

Games for each second of processor time, on one core and without start-up. A game of landlord's
deals the cards and looks at the lands; ours also plans and plays every turn until it has won.
Both play the same number.
The list is `decklists/modern_burn.txt` in the folder that DECKOPT_TEST_DATA names.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import Row
from benchmarks.mana import LANDLORD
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
    with tempfile.TemporaryDirectory() as scratch:
        install = ["npm", "install", "--silent", "--prefix", scratch, f"{LANDLORD}@2025.4.1"]
        subprocess.run(install, check=True)
        plain = Path(scratch, "list.txt")
        names = (f"{n} {real.card(key).faces[0].name}\n" for key, n in real.counts.items())
        plain.write_text("".join(names))
        script = Path(__file__).parent / "baselines" / "landlord.mjs"
        command = ["node", script, Path(scratch, "node_modules", LANDLORD), plain, str(ERROR)]
        for _ in range(ROUNDS):
            seconds, games = map(float, subprocess.check_output(command).split())
            theirs.append(games / seconds)
            start = time.process_time()
            goldfish(real, {}, games=int(games), workers=1)
            ours.append(games / (time.process_time() - start))
    detail = f"{max(ours):,.0f} against {max(theirs):,.0f} games a second"
    work = f"`goldfish` on Burn against `{LANDLORD}`"
    return [Row(work, max(ours) / max(theirs), "×", 0.5, 3, detail)]
