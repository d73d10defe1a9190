"""Tries `paigow audit integrity` on cheats and on honest players, for docs/integrity.md."""
