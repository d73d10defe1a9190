"""Reaches a running service as an operator or an auditor."""
