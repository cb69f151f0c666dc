"""Ways to propose genomes, by ask and tell. One a file."""
