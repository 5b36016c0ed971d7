"""Timo Ikonen's BrainTwist: make the opponent draw more cards than their library holds."""

from typing import Annotated

from pydantic import Field

from deckopt import limits
from deckopt.game import Game, Step, rules

LOTUS, TWISTER, GEYSER = "Black Lotus", "Timetwister", "Braingeyser"


@rules(cards=[LOTUS, TWISTER, GEYSER], hand=8, state={"mana": 0, "owed": 0}, version=1)
def braintwist(
    game: Game,
    threshold: Annotated[int, Field(ge=0, le=1000)] = 12,
    opponent_deck: Annotated[int, Field(ge=8, le=limits.DECK_SIZE)] = 40,
    play: str = "usual",
) -> Step:
    lethal = opponent_deck - 5
    lotuses = game.hand[LOTUS]
    game.discard(LOTUS, lotuses)
    game.mana += 3 * lotuses
    if lotuses:
        game.say(f"That makes {game.mana} mana")
    if GEYSER in game.hand and game.mana >= lethal:
        game.say("Braingeyser the opponent out of cards")
        return game.win()
    if game.owed:
        game.owed -= 1
        return game.draw(1)

    can_twist = TWISTER in game.hand and game.mana >= 3
    most = min(game.mana - 2, len(game.library))
    if GEYSER in game.hand and most >= 1:
        x = most
        if can_twist:
            x = min(game.mana - 5, most)
            usual = GEYSER if game.mana >= threshold and x >= 1 else TWISTER
            if game.choose("Spell", (GEYSER, TWISTER), usual=usual) == TWISTER:
                return timetwister(game, lethal)
        x = game.choose("X", range(1, most + 1), usual=max(x, 1))
        game.discard(GEYSER)
        game.mana -= x + 2
        if play == "best":  # Card by card, so that the solver finds X - 1 on the way to X.
            game.owed, x = x - 1, 1
        return game.draw(x)
    return timetwister(game, lethal) if can_twist else game.lose()


def timetwister(game: Game, lethal: int) -> Step:
    game.play(TWISTER)
    game.shuffle(game.hand, game.graveyard)
    game.move(TWISTER, game.in_play, game.graveyard)
    if GEYSER not in game.library:  # Such a deck could twist for ever.
        return game.lose()
    # Mana could grow without end. This much to spare is far more than a game can use up.
    game.mana = min(game.mana - 3, lethal + 2 * len(game.library))
    return game.draw(7)
