"""Carries out what operators do to a running service and to its key files."""
