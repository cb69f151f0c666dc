"""All-in-or-fold Hold'em tournaments."""
