"""The Merkle tree over the whole log, in C2SP's formats. docs/checkpoints.md specifies it."""
