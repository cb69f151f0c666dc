"""The names of seats and choices."""
