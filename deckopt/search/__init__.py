"""The searchers, the evaluator that they ask, and the confirmation."""
