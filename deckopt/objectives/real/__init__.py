"""Objectives and reports for cards that have colours and abilities."""
