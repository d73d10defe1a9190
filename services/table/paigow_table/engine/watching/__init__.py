"""What watchers are shown of a table, and how it reaches them."""
