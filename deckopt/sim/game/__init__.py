"""Games written once: a compiler for their rules, one sampler and one exact solver."""
