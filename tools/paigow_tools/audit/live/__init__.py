"""The audit's calls to a running service."""
