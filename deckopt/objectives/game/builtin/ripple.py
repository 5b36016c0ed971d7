"""Ripple, as jro and Harlequin studied it: each copy cast reveals cards, and casts its copies."""

from deckopt.game import Game, Step, rules

RIPPLE, LAND, BLANK = "ripple", "land", "blank"


@rules(
    cards=[RIPPLE, LAND, BLANK], state={"turn": 0, "spent": 0, "paid": 0, "resolved": 0}, version=1
)
def ripple(
    game: Game,
    turns: int = 4,
    cost: int = 2,
    depth: int = 4,
    start: str = "draw",
    count_mana: bool = False,
) -> Step:
    # After a missed land the hand has none, so this never plays two in a turn.
    if LAND in game.hand and game.in_play[LAND] < game.turn:
        game.play(LAND)
    mana = game.in_play[LAND] if LAND in game.cards else game.turn
    # Revealed cards go to the graveyard too, where each copy waits to resolve.
    if (
        game.resolved == game.graveyard[RIPPLE]
        and RIPPLE in game.hand
        and game.spent + cost <= mana
    ):
        game.say(f"Cast a copy for {cost} mana")
        game.discard(RIPPLE)
        game.spent += cost
        game.paid += cost if count_mana else 0
    if game.resolved < game.graveyard[RIPPLE]:
        game.resolved += 1
        game.say(f"Copy {game.resolved} ripples")
        return game.draw(min(depth, len(game.library)), into=game.graveyard)
    if game.turn == turns:
        return game.end(game.paid if count_mana else game.resolved)
    game.turn += 1
    game.spent = 0
    game.say(f"Turn {game.turn}")
    skips = game.turn == 1 and start == "play"
    return game.draw(0 if skips else min(1, len(game.library)))
