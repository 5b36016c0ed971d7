"""The lands that a list of spells alone gets by rule of thumb, before any search.

No game without an opponent shows what Wasteland is worth. So each rule knows its lands by their
rules text, and its decks by their spells. The names that the rules are listed under are examples.
"""
