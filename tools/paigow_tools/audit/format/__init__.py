"""Reads and writes exports and receipts files."""
