"""Read a study, run it, compare searchers on it and store the run."""
