"""The functions that `deckopt` exports, and the commands call."""
