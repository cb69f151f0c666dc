"""PettingZoo's environments, as games of turns."""
