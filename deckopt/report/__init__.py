"""Tables, exports, plots and the dashboard. Reads results and progress only."""
