"""Turns an export into flat tables, for SQL and spreadsheets."""
