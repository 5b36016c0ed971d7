"""Decklists, card data and mana symbols."""
