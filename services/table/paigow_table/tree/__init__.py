"""Keeps the Merkle tree over the whole log, and has its checkpoints signed and witnessed."""
