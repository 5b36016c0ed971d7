"""Decks whose cards keep their proportions, and what they get to cast in a game.

Mana cannot tell which spell is weakest. So a deck with one land more is not the list less some
spell: it is the list less a fraction of every spell. Each batch of games rounds that differently.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deckopt.objectives.objective import Deck, Scores
from deckopt.objectives.real.on_curve.objective import OnCurve
from deckopt.sim.real.on_curve import state
from deckopt.sim.real.on_curve.played_out import FLOOD_LANDS, FLOOD_TURN, SCREW_TURN

# Fitted to the lands of tournament lists: see docs/players/lands.md.
TURNS = 10
DISCOUNT, COMMANDER_DISCOUNT = 0.8, 1.0  # What a turn is worth, as a share of the one before.
SPARE_WORTH = 0.35  # Of a mana that is left over, for abilities and the like.

FIGURES = ("score", "screw", "flood", "mulligan_rate")
SCREW = f"less than {SCREW_TURN} mana on turn {SCREW_TURN}"
FLOOD = f"{FLOOD_LANDS} lands or more by turn {FLOOD_TURN}"


class Group(NamedTuple):
    shares: Scores  # By kind. Only their ratios matter.
    copies: int


Mix = Sequence[Group]


def rounded(mix: Mix, batch: int) -> Deck:
    """Each group takes the copies that come first in one random order.

    So a group with one card more has the same cards and another, and whole counts stay as they are.
    """
    deck = np.zeros(len(mix[0].shares), np.int64)
    offsets = np.random.default_rng(batch).random(len(deck))
    for shares, count in mix:
        kinds = np.flatnonzero(shares)
        places = (np.arange(count)[:, np.newaxis] + offsets[kinds]) / shares[kinds]
        first = np.argsort(places, axis=None, kind="stable")[:count]
        np.add.at(deck, kinds[first % max(len(kinds), 1)], 1)
    return deck


def play_mixes(
    objective: OnCurve, mixes: Sequence[Mix], middle: Mix, seed: int, batch: int, games: range
) -> Scores:
    """The sums of `FIGURES` for each mix in turn. `middle` sets the slots that they share."""
    game, home = objective.hands.new_game(), rounded(middle, batch)
    for kind, (count, end) in enumerate(zip(home, home.cumsum(), strict=True)):
        game.shuffle.listed[kind], game.shuffle.home[kind] = count, end - count
    game.spare_worth = SPARE_WORTH
    discount = COMMANDER_DISCOUNT if objective.commanders else DISCOUNT
    sums = []
    for mix in mixes:
        facts = objective.hands.play_hands(rounded(mix, batch), seed, games, game, TURNS)
        score = facts[state.WORTH_CAST :] @ discount ** np.arange(TURNS)
        sums += [score, *facts[[state.SCREWED, state.FLOODED, state.MULLIGANED]]]
    return np.array(sums)
