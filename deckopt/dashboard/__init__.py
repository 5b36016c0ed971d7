"""The full-screen app, and the commands' live progress. Both draw results, and work nothing out."""
