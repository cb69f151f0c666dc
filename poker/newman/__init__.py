"""A game with bets of any size (Donald Newman, "A Model for 'Real' Poker", 1959)."""

RULES_VERSION = 1
