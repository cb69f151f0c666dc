"""What everything else speaks of: spaces, players, seeds, intervals, findings, errors, and what a game offers."""
