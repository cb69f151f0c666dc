"""Configuration, run folders and exports: plain, versioned data."""
