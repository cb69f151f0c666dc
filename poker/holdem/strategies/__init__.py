"""Ways to describe a player, each of which compiles to a form that the engine reads."""
