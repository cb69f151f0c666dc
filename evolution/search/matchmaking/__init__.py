"""Who plays whom, what is remembered, and how results become fitness. One rule a file."""
