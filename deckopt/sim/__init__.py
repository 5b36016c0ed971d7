"""Jitted games: arrays in, arrays out."""
