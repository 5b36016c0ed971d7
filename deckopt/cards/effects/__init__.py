"""What cards do. docs/players/effects.md is the manual.

`reader` turns rules text into the rows of `vocabulary`, and `in_words` turns rows back into plain
words. `behaviour` is a card's whole description, and `rules_text` makes one for a real card.

Whole games are played from the rows, and the models of mana from a summary of them: `short_keys`
and `fine_print` make it, and `misses` names what it leaves out. `as_effects` goes the other way,
from short keys to rows. `usual_costs` says what a deck really pays for each spell.
"""
