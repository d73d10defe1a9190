"""Opens, enters and shows tournaments, for the command line."""
