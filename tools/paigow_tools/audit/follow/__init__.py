"""Verifies a running service as its log grows. docs/follow.md describes it."""
