"""Timo Ikonen's Big Wheel: cast Wheel of Fortune until the opponent cannot draw seven."""

from typing import Annotated

from pydantic import Field

from deckopt import limits
from deckopt.game import Game, Step, rules

LOTUS, WHEEL = "Black Lotus", "Wheel of Fortune"


@rules(cards=[LOTUS, WHEEL], hand=8, state={"wheels": 0}, version=1)
def big_wheel(
    game: Game, opponent_deck: Annotated[int, Field(ge=8, le=limits.DECK_SIZE)] = 40
) -> Step:
    game.play(LOTUS, game.hand[LOTUS])
    if WHEEL not in game.hand or LOTUS not in game.in_play or len(game.library) < 7:
        return game.lose()
    game.move(LOTUS, game.in_play, game.graveyard)
    game.wheels += 1
    game.say(f"Cast Wheel of Fortune number {game.wheels}")
    game.discard(WHEEL, game.hand[WHEEL])
    if 7 + 7 * game.wheels > opponent_deck:
        game.say("The opponent cannot draw seven")
        return game.win()
    return game.draw(7)
