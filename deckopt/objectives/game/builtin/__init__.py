"""The built-in games, one in each file, written with the public toolkit alone."""

from deckopt.objectives.game.builtin import big_wheel, braintwist, twist_of_fire

BRAINTWIST = braintwist.braintwist
TWIST_OF_FIRE = twist_of_fire.twist_of_fire
BIG_WHEEL = big_wheel.big_wheel
