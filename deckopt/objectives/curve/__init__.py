"""Objectives for decks of lands and spells that differ only in cost."""
