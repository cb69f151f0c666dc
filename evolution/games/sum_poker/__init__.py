"""Sum Poker."""
