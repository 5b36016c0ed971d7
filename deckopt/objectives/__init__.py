"""What "good" means: options, metrics and which kernel."""
