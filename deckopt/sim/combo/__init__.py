"""Dealing hands."""
