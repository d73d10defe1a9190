"""Which replica has a table, and how a call gets there."""
