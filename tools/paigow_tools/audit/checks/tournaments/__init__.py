"""Checks tournaments: their own logs, their tables, and that the two agree."""
