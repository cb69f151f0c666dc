"""The only part that knows poker: a folder for each game, and what helps to write one."""
