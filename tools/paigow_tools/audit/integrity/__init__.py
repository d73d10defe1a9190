"""Names the players in an export whose play deserves a look. `examination` is the way in."""
