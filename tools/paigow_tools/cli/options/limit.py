"""The option that bounds how many rows a command lists."""

import click

limit_option = click.option(
    "--limit",
    type=click.IntRange(1, 100_000),
    default=50,
    show_default=True,
    help="The most shown.",
)
