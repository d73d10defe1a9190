"""`paigow admin rebuild`."""

import json
from typing import TYPE_CHECKING, Any

import click

from paigow_tools.cli.admin.acting import as_option
from paigow_tools.cli.options.access import Access, json_option, with_access

if TYPE_CHECKING:
    from paigow_tools.staff.calls import Staff

MAX_DIFFERENCES_SHOWN = 200
# What is rebuilt, what it is counted in, and from what.
PARTS = {
    "lobby": ("the directory", "table", "the log"),
    "settlement": ("the balances and winnings", "player", "the ledger"),
    "snapshots": ("the snapshots", "table", "the log"),
}


@click.command("rebuild")
@click.argument("part", type=click.Choice(list(PARTS)))
@as_option
@json_option
@with_access
def command(part: str, as_json: bool, access: Access) -> None:
    """Make derived data again, and compare it with the old.

    Play goes on meanwhile. Exits with 0 if the new equals the old, 1 if it differed (it is now
    right), and 2 if the rebuild did not finish, when it is safe to run it again.

    \b
      lobby       the directory of tables, from the log
      settlement  balances and the leaderboard, from the ledger
      snapshots   the table service's snapshots, from the log
    """
    from paigow_tools.output.text import counted, printable

    outcome = access.run("operator", lambda operator: _rebuild(operator, part))
    what, unit, source = PARTS[part]
    if as_json:
        click.echo(json.dumps(outcome))
    else:
        for each in outcome["differences"]:
            click.echo(printable(f"{each['subject']}: was {each['was']}, now {each['now']}", 800))
        click.echo(f"Rebuilt {what} of {counted(outcome['rebuilt'], unit)} from {source}.")
        if outcome["created"]:
            click.echo(f"{counted(outcome['created'], unit)} had none before.")
        differed = f"Mended {counted(outcome['difference_count'], 'difference')} from the old."
        click.echo("The new equals the old." if outcome["equal"] else differed)
    click.get_current_context().exit(0 if outcome["equal"] else 1)


async def _rebuild(operator: "Staff", part: str) -> dict[str, Any]:
    from paigow_api.v1 import audit_pb2 as pb
    from paigow_api.v1 import audit_pb2_grpc as stubs

    channel = operator.channel
    calls: dict[str, tuple[Any, Any]] = {
        "lobby": (
            stubs.LobbyAuditServiceStub(channel).RebuildDirectory,
            pb.RebuildDirectoryRequest,
        ),
        "settlement": (
            stubs.SettlementAuditServiceStub(channel).RebuildBalances,
            pb.RebuildBalancesRequest,
        ),
        "snapshots": (
            stubs.TableAuditServiceStub(channel).RebuildSnapshots,
            pb.RebuildSnapshotsRequest,
        ),
    }
    rpc, request = calls[part]
    rebuilt = created = count = 0
    shown: list[dict[str, str]] = []
    # Never retried: a second pass would find no trace of what the first had mended.
    async for response in operator.stream(rpc, request()):
        step = response.step
        rebuilt, created = rebuilt + step.rebuilt, created + step.created
        count += len(step.differences)
        for each in step.differences[: MAX_DIFFERENCES_SHOWN - len(shown)]:
            shown.append({"subject": each.subject, "was": each.was, "now": each.now})
    return {
        "part": part,
        "equal": not count,
        "rebuilt": rebuilt,
        "created": created,
        "difference_count": count,
        "differences": shown,
    }
