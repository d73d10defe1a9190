"""This is a package, so that its shared stack stops with its last test."""
