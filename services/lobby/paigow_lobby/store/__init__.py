"""All of the lobby's SQL."""
