"""Settlement's own rules, with no I/O."""
