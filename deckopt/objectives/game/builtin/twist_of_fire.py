"""Timo Ikonen's Twist of Fire: twist until there is mana for a lethal Fireball."""

from typing import Annotated, Literal

from pydantic import Field

from deckopt.game import Game, Step, rules

LOTUS, TWISTER, FIREBALL = "Black Lotus", "Timetwister", "Fireball"


@rules(cards=[LOTUS, TWISTER, FIREBALL], hand=8, state={"mana": 0}, version=1)
def twist_of_fire(
    game: Game,
    opponent_life: Annotated[int, Field(ge=1, le=1000)] = 20,
    lotus: Literal["hold", "sacrifice"] = "hold",
) -> Step:
    game.play(LOTUS, game.hand[LOTUS])
    lotuses = game.in_play[LOTUS]
    mana = game.mana + 3 * lotuses
    if FIREBALL in game.hand and mana > opponent_life:
        game.say(f"Fireball for {mana - 1}")
        return game.win()
    # A deck with no Fireball could twist for ever.
    if TWISTER not in game.hand or mana < 3 or not game.hand[FIREBALL] + game.library[FIREBALL]:
        return game.lose()

    # Keep no Lotus that the Timetwister needs, or that the library needs to make seven cards.
    spare = len(game.library) + len(game.hand) + len(game.graveyard) + lotuses - 8
    most = min(lotuses if game.mana >= 3 else lotuses - 1, spare)
    kept = game.choose("Lotuses kept", range(most + 1), usual=most if lotus == "hold" else 0)
    game.move(LOTUS, game.in_play, game.graveyard, lotuses - kept)
    game.play(TWISTER)
    game.shuffle(game.hand, game.graveyard)
    game.move(TWISTER, game.in_play, game.graveyard)
    # Mana could grow without end. This much to spare is far more than a game can use up.
    game.mana = min(mana - 3 * kept - 3, opponent_life + 3 * (spare + 8))
    return game.draw(7)
