"""Starts a throwaway stack, plays the demo on it, and exports its log if asked."""

from collections.abc import Callable
from pathlib import Path

from paigow_api import Client
from paigow_api.v1.audit_pb2 import Selection
from paigow_api.v1.table_pb2 import Round
from paigow_tools.audit.live.download import download
from paigow_tools.demo import tournament
from paigow_tools.demo.game import STACK_SETTINGS, Crash, Demo, Report
from paigow_tools.errors import writing
from paigow_tools.stack import Stack
from paigow_tools.staff.calls import Staff
from paigow_tools.staff.tokens import sign_token

PATIENCE_SECONDS = 120.0


async def run_demo(
    players: int,
    rounds: int,
    bus: str,
    export: Path | None,
    show: Callable[[Round | Crash, Report], None],
) -> Report:
    async with Stack(bus=bus, env=STACK_SETTINGS) as stack, Client(stack.address) as client:
        report = await Demo(stack, client, show).play(players, rounds)
        await _export(stack, export)
        return report


async def run_tournament_demo(
    players: int,
    rounds: int,
    bus: str,
    export: Path | None,
    show: Callable[[tournament.Kill], None],
) -> tournament.TournamentReport:
    async with (
        Stack(bus=bus, env=tournament.STACK_SETTINGS) as stack,
        Client(stack.address, deadline=PATIENCE_SECONDS) as client,
    ):
        report = await tournament.TournamentDemo(stack, client, show).play(players, rounds)
        await _export(stack, export)
        return report


async def _export(stack: Stack, export: Path | None) -> None:
    if export:
        token = sign_token(stack.keys_dir, "auditor", "demo").token
        async with Staff(stack.address, token) as auditor:
            with writing(export):
                await download(auditor, Selection(), export)
