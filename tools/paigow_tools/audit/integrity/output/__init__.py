"""Shows an examination's report: at a terminal, and as a page."""
