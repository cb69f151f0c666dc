"""What the public functions of `evolution` and the commands do."""
