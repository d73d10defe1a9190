"""A player's part in the cut: committing, checking a lock, revealing, and saying what is amiss."""
