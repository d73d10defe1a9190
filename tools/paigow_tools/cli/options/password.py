"""Reads a password, which no option may hold, since others can see a command's arguments."""

import sys

import click


def read_password() -> str:
    """Asks for it at a terminal, and otherwise takes the first line that is piped in."""
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, err=True))
    return sys.stdin.readline(1024).rstrip("\r\n").encode(errors="replace").decode()
