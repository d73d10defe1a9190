"""Plays a small game, and keeps it as the fixtures of the current log format.

From the repository's root: python -m scripts.make_format_fixtures. Run it once for a new format.
Fixtures that a release has shipped must never be made again: they are what later ones must open.
"""

import asyncio
import json
import re
import subprocess
from base64 import b64encode
from contextlib import AsyncExitStack
from pathlib import Path

from paigow_api import Client
from paigow_api.log import LOG_VERSION
from paigow_tools.stack import Stack
from paigow_tools.stack.programs import postgres_programs
from tests.support.command_line import paigow
from tests.support.playing import NO_SIGN_IN_LIMITS, deal, play_round, seated
from tests.tools.audit.made_logs import receipts_text

FOLDER = Path(f"tests/fixtures/format-{LOG_VERSION}")
NAMES = ("Lotus", "Bamboo", "Jade")
PASSWORD = "only for this test"
WARNING = "TEST ONLY. These keys are public. Never give them to a real service."


async def play_and_leave(client: Client) -> None:
    """Plays at a private table, where one player times out twice and is stood up."""
    async with seated(client, private=True, time_limit=1, pay_table="standard") as (_, tables):
        stays, idles = tables
        for _ in range(2):
            await deal(tables)
            await stays.submit(stays.hand.house_way_low)
            await stays.until(lambda: not any(seat.in_round for seat in stays.view.seats))
        await idles.until(lambda: idles.seat is None)
        await stays.stand()


async def play_and_stay(client: Client, watches: AsyncExitStack) -> str:
    """Plays until the middle of round 4, and returns what the first player kept."""
    players = [await client.sign_up(name, PASSWORD) for name in NAMES]
    listing = await players[0].create_table("Format fixture", no_waits=True, time_limit=600)
    tables = [await watches.enter_async_context(p.table(listing.table_id)) for p in players]
    for table in tables:
        await table.sit()
    first, receipts, witnessed = tables[0], [], []
    await first.set_bet(25)
    for _ in range(3):
        seed_hash = b64encode(first.view.next_seed_hash).decode()
        reference = await play_round(tables)
        receipts.append((await players[0].round(reference)).receipt)
        witnessed.append({"reference": reference, "seedHash": seed_hash})
    await tables[1].top_up(500)
    await deal(tables)
    receipts.append((await first.submit(first.hand.house_way_low, with_receipt=True)).receipt)
    return receipts_text(receipts, witnessed)


async def dump(url: str) -> str:
    """Dumps plain SQL, without what only psql or one version of Postgres would accept."""
    program = await postgres_programs(None, None) / "pg_dump"
    command = [str(program), "--inserts", "--no-owner", "--no-privileges", url]
    sql = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    sql = re.sub(r"(?m)^(--|\\|SET transaction_timeout).*\n", "", sql)
    return re.sub(r"\n{2,}", "\n", sql).lstrip()


async def audit(stack: Stack, *arguments: object) -> str:
    status, output = await paigow("audit", *arguments, "--data", stack.data)
    if status:
        raise SystemExit(output)
    return output


async def main() -> None:
    keys = FOLDER / "test-only-keys"
    keys.mkdir(parents=True, exist_ok=True)
    env = {**NO_SIGN_IN_LIMITS, "PAIGOW_SNAPSHOT_EVERY": "5"}
    async with Stack(bus="direct", env=env) as stack, Client(stack.address) as client:
        async with AsyncExitStack() as watches:
            await play_and_leave(client)
            (FOLDER / "receipts.json").write_text(await play_and_stay(client, watches) + "\n")
        await audit(stack, "reconcile", "--wait", 60)
        await audit(stack, "export", "-o", FOLDER / "export.jsonl")
        (FOLDER / "operator.keys").write_text(await audit(stack, "keys"))
        (FOLDER / "database.sql").write_text(await dump(stack.admin_database_url))
        for ring in stack.keys_dir.glob("*.json"):
            marked = {"warning": WARNING, **json.loads(ring.read_text())}
            (keys / ring.name).write_text(json.dumps(marked, indent=2) + "\n")


if __name__ == "__main__":
    asyncio.run(main())
