"""The lobby's own rules, with no I/O."""
