"""Where the core meets each game."""
