"""Reads hands and pay tables as people type them, and writes them as JSON."""
