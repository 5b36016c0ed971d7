"""Ripple, as jro and Harlequin studied it: each copy cast reveals cards, and casts its copies."""

from deckopt.game import Game, Step, rules

RIPPLE, LAND, BLANK = "ripple", "land", "blank"
UNTAP = -1  # In place of the mana: the turn's card is drawn, but its land is not played.


@rules(
    cards=[RIPPLE, LAND, BLANK], state={"turn": 0, "mana": 0, "paid": 0, "resolved": 0}, version=1
)
def ripple(
    game: Game,
    turns: int = 4,
    cost: int = 2,
    depth: int = 4,
    start: str = "draw",
    count_mana: bool = False,
) -> Step:
    if game.mana == UNTAP:
        game.play(LAND, min(1, game.hand[LAND]))
        game.mana = game.in_play[LAND] if LAND in game.cards else game.turn
    # Revealed cards go to the graveyard too, where each copy waits to resolve.
    if game.resolved == game.graveyard[RIPPLE] and RIPPLE in game.hand and game.mana >= cost:
        game.discard(RIPPLE)
        game.mana -= cost
        game.paid += cost if count_mana else 0
    if game.resolved < game.graveyard[RIPPLE]:
        game.resolved += 1
        game.say(f"Copy {game.resolved} ripples")
        return game.draw(min(depth, len(game.library)), into=game.graveyard)
    if game.turn == turns:
        return game.end(game.paid if count_mana else game.resolved)
    game.turn += 1
    game.mana = UNTAP
    game.say(f"Turn {game.turn}")
    skips = game.turn == 1 and start == "play"
    return game.draw(0 if skips else min(1, len(game.library)))
