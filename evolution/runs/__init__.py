"""Settings, run folders, checkpoints, exports and comparisons, as plain versioned data."""
