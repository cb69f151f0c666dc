"""Kuhn poker and its relatives (Prisner), and opponent modelling in it (Lazaric, Quaresimale and Restelli)."""

RULES_VERSION = 1
