"""Seats bots at a running game."""
