"""Flop Hold'em's part of the public API."""

from evolution.games.flop.asking import ask, strategy

__all__ = ["ask", "strategy"]
