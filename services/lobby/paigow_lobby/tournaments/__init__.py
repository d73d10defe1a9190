"""Tournaments. Each is the fold of a log of its own, which the table service keeps."""
