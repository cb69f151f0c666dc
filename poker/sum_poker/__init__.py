"""Sum Poker (Larkey, Kadane, Austin and Zamir, "Skill in Games", 1997)."""

RULES_VERSION = 1
