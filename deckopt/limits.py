"""Sizes beyond which input is refused at once."""

DECK_SIZE = 255  # The kernels hold a count in one byte.
CARD_KINDS = 150
TURNS = 60
SWEEP_POINTS = 1000
FILE_BYTES = 5_000_000
