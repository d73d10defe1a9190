"""What the services share of the archive: its files, its catalogue, and reading from it."""
