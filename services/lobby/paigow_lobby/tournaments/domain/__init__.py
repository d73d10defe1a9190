"""The rules of a tournament; pure."""
