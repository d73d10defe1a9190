"""Plays as people in browsers do: with the page's frames on its socket, and at their pace."""
