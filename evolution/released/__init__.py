"""What only programs and files of an earlier release need."""
