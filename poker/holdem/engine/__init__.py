"""The compiled tournament: its structure, dealing, decisions, settlement and traces."""
