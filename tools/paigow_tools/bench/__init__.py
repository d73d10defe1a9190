"""Puts load on a running game, and measures what it costs."""
