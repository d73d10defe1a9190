"""How long it takes to seat every entrant of a large tournament again.

python -m scripts.speed.tournament [--entrants 1000] [--stages 4] [--bus auto]

Bots enter, pay a fee, cut and play through the gateway, with the Python client. A seating is timed
from the moment that the stage's last table logged its closing, until each bot has been told its
new table, and until it watches that table. Afterwards the log is exported and verified.
"""

import argparse
import asyncio
import contextlib
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import uvloop

from paigow_api import Client, Player
from paigow_api.bot import Bot
from paigow_api.v1.audit_pb2 import Selection
from paigow_tools.audit.checks.verify import verify
from paigow_tools.audit.live.download import download
from paigow_tools.audit.live.reconcile import reconcile
from paigow_tools.demo.tournament import STACK_SETTINGS
from paigow_tools.stack import Stack
from paigow_tools.staff.calls import Staff
from paigow_tools.staff.tokens import sign_token
from tests.support.playing import logged_events

ROUNDS_PER_STAGE = 2


class Timings:
    """These are all by stage."""

    def __init__(self) -> None:
        self.tables: dict[int, set[str]] = defaultdict(set)
        self.told: dict[int, list[float]] = defaultdict(list)
        self.watching: dict[int, list[float]] = defaultdict(list)


async def play(player: Player, tournament_id: str, timings: Timings, pause: float) -> None:
    async with contextlib.aclosing(player.tournaments.tables(tournament_id)) as tables:
        async for table_id in tables:
            told_at = time.time()
            async with player.table(table_id) as table:
                stage = table.view.rules.tournament.stage
                timings.tables[stage].add(table_id)
                timings.told[stage].append(told_at)
                timings.watching[stage].append(time.time())
                await Bot(player, table, pause=pause).play()


async def show_seatings(stack: Stack, timings: Timings) -> None:
    for stage in sorted(timings.tables)[1:]:
        logs = [await logged_events(stack, table_id) for table_id in timings.tables[stage - 1]]
        ended = max(events[-1].at_ms for events in logs) / 1000
        told, watching = (
            [at - ended for at in each[stage]] for each in (timings.told, timings.watching)
        )
        print(
            f"Stage {stage}: {len(told):,} entrants at {len(timings.tables[stage])} tables. "
            f"Told after {statistics.median(told):.2f} s, the last {max(told):.2f} s. "
            f"Watching after {statistics.median(watching):.2f} s, the last {max(watching):.2f} s."
        )


async def show_audit(stack: Stack, token: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with Staff(stack.address, token) as auditor:
            books = await reconcile(auditor, wait=60)
            await download(auditor, Selection(), export := Path(folder) / "export.jsonl")
        verdict = verify(export, jobs=1)
    print(
        f"Reconcile: {books.tally.findings or 'sound'}. Verify: {verdict.tally.findings or 'sound'}"
    )
    print({name: verdict.tally.counts[name] for name in ("tournaments", "rounds", "missed_cuts")})


async def main(asked: argparse.Namespace) -> None:
    async with (
        Stack(bus=asked.bus, env=STACK_SETTINGS) as stack,
        Client(stack.address, deadline=120) as client,
    ):
        staff = client.with_token(sign_token(stack.keys_dir, "operator", "benchmark").token)
        opened = await staff.tournaments.create(
            max_entrants=asked.entrants,
            rounds=asked.stages * ROUNDS_PER_STAGE,
            rounds_per_stage=ROUNDS_PER_STAGE,
            scoring=asked.scoring,
            fee=100,
        )
        bots = [await client.guest(f"Bot {n}", bot=True) for n in range(asked.entrants)]
        began, timings = time.monotonic(), Timings()
        await asyncio.gather(*(bot.tournaments.enter(opened.tournament_id) for bot in bots))
        print(f"On {stack.bus}, all entered and paid at once in {time.monotonic() - began:.1f} s.")
        await asyncio.gather(*(play(b, opened.tournament_id, timings, asked.pause) for b in bots))
        print(f"It ended after {time.monotonic() - began:.0f} s.")
        await show_seatings(stack, timings)
        await show_audit(stack, sign_token(stack.keys_dir, "auditor", "benchmark").token)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entrants", type=int, default=1000)
    parser.add_argument("--stages", type=int, default=4)
    parser.add_argument("--scoring", choices=["bets", "accuracy"], default="bets")
    parser.add_argument("--pause", type=float, default=0, help="seconds that a bot takes to submit")
    parser.add_argument("--bus", choices=["auto", "kafka", "direct"], default="auto")
    uvloop.run(main(parser.parse_args()))
