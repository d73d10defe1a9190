"""Bots play on a throwaway stack, through a crash."""
