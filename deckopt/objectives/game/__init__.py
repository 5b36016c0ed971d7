"""Objectives that play a game written with `deckopt.game`."""
