"""`paigow demo`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from paigow_tools.demo.game import Report
    from paigow_tools.stack import Stack


@click.command("demo")
@click.option("--players", type=click.IntRange(2, 7), default=6, show_default=True, metavar="N")
@click.option(
    "--rounds", type=click.IntRange(1, 100_000), default=20, show_default=True, metavar="N"
)
@click.option(
    "--bus",
    type=click.Choice(["auto", "kafka", "direct"]),
    default="auto",
    show_default=True,
    help="How events reach their consumers; auto is Kafka if it can be had.",
)
@click.option(
    "--export",
    type=click.Path(path_type=Path, dir_okay=False, writable=True),
    metavar="FILE",
    help="Leave the log in a file, for `paigow audit verify`.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else.")
def command(players: int, rounds: int, bus: str, export: Path | None, as_json: bool) -> None:
    """Watch bots play through a crash, on a throwaway stack.

    In the middle round the table service is killed and its snapshots are deleted. Exits with 1
    unless that round ends with the same cards, every round is settled and every wallet matches.

    \b
    Examples:
      paigow demo
      paigow demo --players 3 --rounds 100 --json
      paigow demo --export demo.jsonl && paigow audit verify demo.jsonl
    """
    import asyncio
    import shlex

    from paigow_tools.demo import display

    if export and not export.parent.is_dir():
        raise click.BadParameter(f"there is no folder {export.parent}", param_hint="--export")
    report = asyncio.run(_play(players, rounds, bus, export, quiet=as_json))
    if as_json:
        click.echo(json.dumps(display.as_json(report)))
    else:
        display.Display().summary(report)
        if export:
            click.echo(f"Check the log with: paigow audit verify {shlex.quote(str(export))}")
    if not report.is_sound:
        raise click.ClickException("the demo's checks failed")


async def _play(
    players: int, rounds: int, bus: str, export: Path | None, *, quiet: bool
) -> "Report":
    from paigow_api import Client
    from paigow_tools.demo.display import Display
    from paigow_tools.demo.game import STACK_SETTINGS, Demo
    from paigow_tools.stack import Stack

    async with Stack(bus=bus, env=STACK_SETTINGS) as stack, Client(stack.address) as client:
        demo = Demo(stack, client, (lambda *_: None) if quiet else Display().show)
        report = await demo.play(players, rounds)
        if export:
            await _export(stack, export)
        return report


async def _export(stack: "Stack", path: Path) -> None:
    from paigow_api.v1.audit_pb2 import Selection
    from paigow_tools.audit.live.download import download
    from paigow_tools.cli.options.access import LOCAL_TOKEN_SECONDS, staff_token
    from paigow_tools.cli.options.values import writing
    from paigow_tools.staff.calls import Staff

    token = staff_token(stack.keys_dir, "auditor", "demo", LOCAL_TOKEN_SECONDS)
    async with Staff(stack.address, token) as auditor:
        with writing(path):
            await download(auditor, Selection(), path)
