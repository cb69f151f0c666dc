"""Newman's no-limit game."""
