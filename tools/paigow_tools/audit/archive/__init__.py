"""Verifies an archive from its folder or bucket alone, by docs/archive-format.md."""
