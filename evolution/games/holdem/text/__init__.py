"""Amounts, prizes, levels and structures as players write them."""
