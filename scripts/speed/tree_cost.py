"""What the tree costs under play, and how soon a showdown is in a signed checkpoint.

python -m scripts.speed.tree_cost [--seconds 60] [--warm-up 20] [options of paigow bench]

A few percent would be lost in the noise between two runs. So the table service's keeper is stopped,
and the same keeper runs in this process, where its CPU and its connections' can be told apart.
"""

import argparse
import asyncio
import json
import os
import subprocess
import sys
from functools import partial
from itertools import pairwise
from typing import Any

import psutil
import uvloop

from paigow_api.tree.notes import WITNESS, Key
from paigow_api.v1.events_pb2 import Event
from paigow_api.v1.internal_pb2_grpc import SettlementInternalServiceStub
from paigow_runtime.clock import now_ms
from paigow_runtime.database import Database, open_database
from paigow_runtime.keys import Keyring, load_keyring
from paigow_runtime.peers import Peers
from paigow_runtime.settings import Settings
from paigow_table.ops import MIGRATIONS, SCHEMA
from paigow_table.tree.keeper import TreeKeeper
from paigow_tools.bench import meters
from paigow_tools.bench.tally import percentiles_ms
from paigow_tools.bench.target import Target, local_target
from paigow_tools.stack import Stack
from paigow_tools.stack.ports import free_port
from tests.support.waiting import eventually

# A keeper stops for as long as it names a witness that contradicts the tree.
OBJECTOR = Key("objector", WITNESS, bytes(32))
_OBJECT = """
    INSERT INTO witnesses SELECT tree, $1, 0, 0, '', true FROM trees
    ON CONFLICT (tree, key) DO UPDATE SET contradicts = true RETURNING true
"""
_OWN_BACKENDS = """
    SELECT pid FROM pg_stat_activity WHERE usename = current_user AND application_name = $1
"""
_SHOWDOWNS = """
    SELECT index, e.data FROM leaves JOIN events e USING (table_id, seq)
    WHERE round > 0 AND index >= $1 AND index < $2 ORDER BY index
"""


class TimedKeeper(TreeKeeper):
    def __init__(self, stack: Stack, database: Database, epoch: str) -> None:
        address = stack.address_of("settlement")
        addresses: Any = {f"{name}_address": address for name in meters.SERVICES}
        peers = Peers(Settings.model_construct(instance="", **addresses), _ring(stack, "service"))
        minted = partial(peers.call, SettlementInternalServiceStub(peers.settlement).ListMinted)
        super().__init__(database, epoch, _ring(stack, "receipt"), minted)
        self.published: list[tuple[int, int]] = []
        """After each step, the size of the checkpoint and the time."""

    async def step(self) -> bool:
        more = await super().step()
        if self._signed:
            self.published.append((self._signed.checkpoint.size, now_ms()))
        return more


def _ring(stack: Stack, name: str) -> Keyring:
    return load_keyring(stack.keys_dir, name)


async def cpu_seconds(stack: Stack, database: Database) -> tuple[float, float, float]:
    """Returns this process's, its Postgres backends', and the whole stack's with those two."""
    pids = [row[0] for row in await database.fetch(_OWN_BACKENDS, SCHEMA)]
    backends = sum(sum(psutil.Process(pid).cpu_times()[:2]) for pid in pids)
    used = meters.usage(stack).cpu_seconds
    return used[meters.LOAD], backends, sum(used.values())


async def delays(database: Database, published: list[tuple[int, int]]) -> list[float]:
    found = []
    for (old_size, _), (size, at_ms) in pairwise(published):
        rows = await database.fetch(_SHOWDOWNS, old_size, size)
        found += [(at_ms - Event.FromString(row["data"]).at_ms) / 1000 for row in rows]
    return found


def start_load(target: Target, seconds: int, options: list[str]) -> subprocess.Popen[bytes]:
    where = ["--address", target.address, "--token", target.auditor_token]
    where += ["--url", target.url] if "page" in options else []
    command = [sys.executable, "-m", "paigow_tools", "bench", "--seconds", str(seconds)]
    return subprocess.Popen([*command, *where, *options], stdout=subprocess.DEVNULL)


async def measure(seconds: int, warm_up: int, options: list[str]) -> dict[str, object]:
    os.environ["PAIGOW_WITNESSES"] = f"{OBJECTOR} http://127.0.0.1:{free_port()}"
    async with local_target() as target:
        stack = target.stack
        assert stack is not None
        database = await open_database(stack.admin_database_url, SCHEMA, MIGRATIONS)
        await eventually(lambda: database.fetchval(_OBJECT, str(OBJECTOR)))
        keeper = TimedKeeper(stack, database, await database.fetchval("SELECT id FROM epoch"))
        keeping = asyncio.create_task(keeper.run(lambda: True))
        load = start_load(target, warm_up + seconds + 10, options)
        try:
            played = "SELECT count(*) > 0 FROM leaves WHERE round > 0"
            await eventually(lambda: database.fetchval(played), timeout=600, poll_seconds=1)
            await asyncio.sleep(warm_up)
            first, before = len(keeper.published) - 1, await cpu_seconds(stack, database)
            await asyncio.sleep(seconds)
            after, published = await cpu_seconds(stack, database), keeper.published[first:]
            if load.poll() is not None:
                raise SystemExit("The load ended before the measurement did.")
        finally:
            load.kill()
            keeping.cancel()
        waits = await delays(database, published)
        await database.close()
    own, backends, whole = (now - then for now, then in zip(after, before, strict=True))
    return {
        "rounds_per_second": round(len(waits) / seconds, 1),
        "stack_cores": round(whole / seconds, 3),
        "keeper_cores": round(own / seconds, 4),
        "its_postgres_cores": round(backends / seconds, 4),
        "added_percent": round(100 * (own + backends) / (whole - own - backends), 2),
        "showdown_to_checkpoint_ms": percentiles_ms(waits),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--warm-up", type=int, default=20, help="seconds from the first showdown")
    own, others = parser.parse_known_args()
    print(json.dumps(uvloop.run(measure(own.seconds, own.warm_up, others)), indent=2))


if __name__ == "__main__":
    main()
