"""Rules, scripted players and exact solvers. Nothing here evolves, writes files or prints."""
