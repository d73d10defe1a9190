"""Prints a command's result on standard output."""

import json
from collections.abc import Mapping, Sequence

import click


def show_result(as_json: bool, described: Mapping[str, object], sentence: str) -> None:
    """Prints either the JSON object or the sentence."""
    click.echo(json.dumps(described) if as_json else sentence)


def show_table(headings: Sequence[str], rows: Sequence[Sequence[str]], numbers_from: int) -> None:
    """Prints rows in columns. Those from `numbers_from` on are aligned to the right."""
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    for row in (headings, *rows):
        cells = [
            cell.rjust(width) if index >= numbers_from else cell.ljust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        ]
        click.secho("  ".join(cells).rstrip(), bold=row is headings or None)
