"""Exact mathematics: what stacks are worth, and the equilibrium of a hand."""
