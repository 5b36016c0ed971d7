"""The odds of a wanted hand, in any card game."""
