"""Paired differences, intervals and comparisons with the best."""
