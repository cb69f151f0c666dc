"""OpenSpiel's two-player, zero-sum, turn-based games."""
