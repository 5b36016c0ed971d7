"""Sorting plans for judges."""
