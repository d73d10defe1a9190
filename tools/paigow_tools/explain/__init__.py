"""Explains one hand or one showdown, offline."""
