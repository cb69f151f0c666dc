"""What one game offers beyond evolution: a teacher's tournament, a player's ranges. Each gives a `Finding`."""
