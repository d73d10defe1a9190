"""Formats what the commands print. Any tool may use it, and it imports no other tool."""
