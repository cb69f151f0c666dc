"""`python -m evolution` is the `evopoker` command."""

from evolution.cli import main

main()
