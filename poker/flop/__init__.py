"""Flop Hold'em: two players, limit betting before and after a flop, and a showdown of five cards."""

RULES_VERSION = 1
