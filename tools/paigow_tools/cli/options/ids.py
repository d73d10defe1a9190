"""The options that name a table, a round or a player."""

import re
from typing import Any, NamedTuple

import click


class _TableIdType(click.ParamType):
    name = "ID"

    def convert(self, value: Any, param: Any, ctx: Any) -> str:
        from paigow_api.log import parse_reference

        try:
            return parse_reference(f"{value}-1")[0]
        except ValueError:
            self.fail(f"{value[:40]!r} is not a table's id, such as 7K3QF9XM", param, ctx)


class NamedRound(NamedTuple):
    table_id: str | None
    number: int


class _RoundType(click.ParamType):
    name = "N"

    def convert(self, value: Any, param: Any, ctx: Any) -> NamedRound:
        from paigow_api.log import parse_reference

        bare = re.fullmatch(r"\s*(?:round\s*)?#?([0-9]{1,15})\s*", value, re.IGNORECASE)
        try:
            named = NamedRound(None, int(bare[1])) if bare else NamedRound(*parse_reference(value))
        except ValueError as problem:
            self.fail(f"{problem}, or its number", param, ctx)
        if not named.number:
            self.fail("rounds count from 1", param, ctx)
        return named


TABLE_ID = _TableIdType()
ROUND = _RoundType()

player_option = click.option(
    "--player", required=True, metavar="NAME", help="A name in any case, or a player's id."
)


def table_and_round(table_id: str | None, named: NamedRound | None) -> tuple[str | None, int]:
    """Merges --table with the table that --round may name. Round 0 means none was given."""
    if named is None:
        return table_id, 0
    if table_id and named.table_id not in (None, table_id):
        raise click.UsageError("--table and --round name different tables")
    return table_id or named.table_id, named.number
