"""What cards do. docs/players/effects.md is the manual.

`reader` turns rules text into the rows of `vocabulary`, and `in_words` turns rows back into plain
words. `behaviour` is a card's whole description, with the `short_keys` that sum up its mana.
"""
