"""Options and habits that the audit's commands share."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from paigow_tools.audit.findings import Unreadable
from paigow_tools.cli.options.access import CannotRun
from paigow_tools.cli.options.dates import Span, parse_span
from paigow_tools.output.text import printable

if TYPE_CHECKING:
    from paigow_api.v1.lobby_pb2 import Player
    from paigow_tools.audit.format.receipts_file import Receipts
    from paigow_tools.staff.calls import Staff

FILE = click.Path(path_type=Path)


class _SpanType(click.ParamType):
    name = "WHEN"

    def convert(self, value: Any, param: Any, ctx: Any) -> Span:
        try:
            return parse_span(value)
        except ValueError as problem:
            self.fail(str(problem), param, ctx)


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


WHEN, TABLE_ID, ROUND = _SpanType(), _TableIdType(), _RoundType()

player_option = click.option(
    "--player", required=True, metavar="NAME", help="A name in any case, or a player's id."
)
since_option = click.option(
    "--since", type=WHEN, help="From this day or moment, in local time unless it has a zone."
)
until_option = click.option(
    "--until", type=WHEN, help="To the end of this day, or up to this moment."
)
key_option = click.option(
    "--key",
    "given_keys",
    multiple=True,
    metavar="KEY",
    help="The operator's public key in hex or base64, or a file from `audit keys`. Repeatable.",
)
receipts_option = click.option(
    "--receipts",
    "receipts_files",
    multiple=True,
    type=FILE,
    metavar="FILE",
    help="Receipts that a player downloaded, to hold the log to. Repeatable.",
)


def window(since: Span | None, until: Span | None) -> tuple[int, int]:
    """From the first and before the second, in milliseconds. 0 is no limit."""
    since_ms, until_ms = since.start_ms if since else 0, until.end_ms if until else 0
    if 0 < until_ms <= since_ms:
        raise click.UsageError("--until must be later than --since")
    return since_ms, until_ms


def table_and_round(table_id: str | None, named: NamedRound | None) -> tuple[str | None, int]:
    if named is None:
        return table_id, 0
    if table_id and named.table_id not in (None, table_id):
        raise click.UsageError("--table and --round name different tables")
    return table_id or named.table_id, named.number


async def players_called(auditor: "Staff", name_or_id: str) -> "list[Player]":
    from paigow_tools.audit.live.statements import find_players

    # Bytes that were not text in this terminal's encoding cannot be sent.
    name_or_id = name_or_id.encode(errors="replace").decode()
    found = await find_players(auditor, name_or_id)
    if found.players:
        return list(found.players)
    longer = " or ".join(f"'{printable(name)}'" for name in found.longer_names)
    hint = longer and f"; did you mean {longer}?"
    raise CannotRun(f"no player has the name or id '{printable(name_or_id)}'{hint}")


@contextmanager
def reading(name: object) -> Iterator[None]:
    try:
        yield
    except Unreadable as problem:
        raise CannotRun(f"cannot read {name}: {problem}") from None


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CannotRun(f"cannot write {path}: {(error.strerror or str(error)).lower()}") from None


def trusted_keys(given_keys: Collection[str]) -> list[bytes]:
    from paigow_tools.audit.checks.signatures import read_keys

    keys: list[bytes] = []
    for given in given_keys:
        with reading(f"--key {given[:100]}"):
            keys += read_keys(given)
    return keys


def kept_receipts(paths: Collection[Path]) -> "Receipts | None":
    from paigow_tools.audit.format.receipts_file import Receipts, read_receipts

    receipts = Receipts([], [])
    for path in paths:
        with reading(path):
            more = read_receipts(path)
        receipts = Receipts(receipts.kept + more.kept, receipts.witnessed + more.witnessed)
    return receipts if paths else None
