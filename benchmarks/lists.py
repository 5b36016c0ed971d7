"""The time that a judge waits for the plan of a 100-card deck check."""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import Row, best_seconds

TYPES = ["Land", "Creature", "Artifact Creature", "Instant", "Sorcery", "Artifact", "Enchantment"]


def measure() -> list[Row]:
    """The whole command, on a hundred names that are spread over every criterion."""
    rng = random.Random(0)
    cards = [
        {
            "name": f"Card No{number}",
            "type_line": rng.choice(TYPES),
            "cmc": rng.randrange(9),
            "colors": rng.sample("WUBRG", rng.randrange(4)),
        }
        for number in range(100)
    ]
    with tempfile.TemporaryDirectory() as home:
        deck, data = Path(home, "deck.txt"), Path(home, "cards.json")
        deck.write_text("".join(f"1 {card['name']}\n" for card in cards))
        data.write_text(json.dumps(cards))
        command = [sys.executable, "-m", "deckopt", "deckcheck", deck, "--cards", data]
        environment = {**os.environ, "DECKOPT_HOME": home}
        seconds = best_seconds(
            lambda: subprocess.run(command, env=environment, check=True, capture_output=True)
        )
    return [Row("Deck check of 100 different cards, with start-up", seconds, "s", floor=1.0)]
