"""Starts a throwaway stack, plays the demo on it, and exports its log if asked."""

from collections.abc import Callable
from pathlib import Path

from paigow_api import Client
from paigow_api.v1.audit_pb2 import Selection
from paigow_api.v1.table_pb2 import Round
from paigow_tools.audit.live.download import download
from paigow_tools.demo.game import STACK_SETTINGS, Crash, Demo, Report
from paigow_tools.errors import writing
from paigow_tools.stack import Stack
from paigow_tools.staff.calls import Staff
from paigow_tools.staff.tokens import sign_token


async def run_demo(
    players: int,
    rounds: int,
    bus: str,
    export: Path | None,
    show: Callable[[Round | Crash, Report], None],
) -> Report:
    async with Stack(bus=bus, env=STACK_SETTINGS) as stack, Client(stack.address) as client:
        report = await Demo(stack, client, show).play(players, rounds)
        if export:
            token = sign_token(stack.keys_dir, "auditor", "demo").token
            async with Staff(stack.address, token) as auditor:
                with writing(export):
                    await download(auditor, Selection(), export)
        return report
