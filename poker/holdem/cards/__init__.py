"""Cards, the strength of hands, equities, range text, and the builders of their tables."""
