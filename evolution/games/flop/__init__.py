"""Flop Hold'em: its arena, genomes, players and commands."""
