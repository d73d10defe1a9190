"""Makes the audit's calls to a running service."""
