"""All-in-or-fold Hold'em tournaments (Thompson, Levine and Wotherspoon, 2008)."""

RULES_VERSION = 1
