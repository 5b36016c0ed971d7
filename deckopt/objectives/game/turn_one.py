"""The chance to win a game that lasts one turn."""

from pydantic import Field

from deckopt.errors import InputError
from deckopt.objectives.game.own import OwnGame


class TurnOneWin(OwnGame):
    game: str = Field(
        "braintwist", description='braintwist, twist-of-fire, big-wheel or "file.py:function".'
    )

    def check(self) -> None:
        super().check()
        if not self.probability:
            raise InputError(
                f"The game {self.game} ends with game.end(score), not in a win or a loss. "
                'Use name = "game" in [objective].'
            )
