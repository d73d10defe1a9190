"""How long a replica's death pauses its tables when it has many, each with six watchers.

python -m scripts.speed.takeover [--tables 800] [--since-snapshot 1000]

The tables' histories are written straight into the log, so settlement and the lobby are stopped.
A table's pause lasts from the kill until a move is acknowledged there and all six have seen it.
"""

import argparse
import asyncio
import contextlib
import itertools
import statistics
import time
from functools import partial

import psutil
import uvloop

from paigow_api import Client, Table
from paigow_runtime.database import open_database
from paigow_runtime.keys import load_keyring
from paigow_runtime.shards import shard_of
from paigow_runtime.tokens import issue_token
from paigow_table.cluster.shards import share_of
from paigow_table.domain.dealer import Dealer
from paigow_table.engine import snapshots
from paigow_table.engine.chain import Head, chained
from paigow_table.engine.loading import load_table
from paigow_table.engine.storage import Append, Store
from paigow_table.ops import MIGRATIONS
from paigow_table.store import postgres_store
from paigow_tools.stack import Stack
from tests.support import pure_table
from tests.support.waiting import eventually

from .long_log import SNAPSHOT_EVERY, _stamp

ROUND_MS = 30_000
# A snapshot holds the request ids of ten minutes.
ROUNDS_BEFORE_SNAPSHOT = 20
KILLS = 3


def players_at(table_id: str) -> list[str]:
    return [f"{table_id}{seat:08}" for seat in range(6)]


async def write_history(store: Store, table_id: str, since_snapshot: int) -> None:
    players, head = players_at(table_id), Head()
    table = pure_table.PureTable(table_id, no_waits=True)
    table.seat(*players, chips=10**9)

    def play_round() -> None:
        table.now += ROUND_MS
        table.play(players[0])

    async def commit() -> Head:
        for event, _ in table.log:
            if event.HasField("hand_submitted") or event.HasField("round_dealt"):
                event.request.CopyFrom(_stamp(event.seq))
        entries = chained((event for event, _ in table.log), head)
        await store.log.commit([Append(table_id, head, entries)])
        table.log.clear()
        return entries[-1].head

    for _ in range(ROUNDS_BEFORE_SNAPSHOT):
        play_round()
    head = await commit()
    loaded = await load_table(store.log, store.snapshots, table_id)
    await store.snapshots.save(table_id, head.seq, snapshots.FORMAT, snapshots.encode(*loaded[:3]))
    while len(table.log) <= since_snapshot:
        play_round()
    await commit()


async def write_histories(stack: Stack, count: int, since_snapshot: int) -> list[str]:
    """Gives the tables, which are all the first replica's and at every distance from a snapshot."""
    keys = load_keyring(stack.keys_dir, "dealer")
    pure_table.DEALER = Dealer(keys.keys, keys.current_id)
    shards = share_of("table-0", frozenset({"table-0", "table-1"}))
    every_id = (f"T{number:07}" for number in itertools.count())
    table_ids = list(itertools.islice((t for t in every_id if shard_of(t) in shards), count))
    database = await open_database(stack.database_url("table"), "paigow_table", MIGRATIONS)
    for number, table_id in enumerate(table_ids):
        await write_history(postgres_store(database), table_id, since_snapshot * number // count)
    await database.close()
    return table_ids


async def seconds_until_a_move_is_seen(seats: list[Table], bet: int, began: float) -> float:
    def shows_bet(seat: Table) -> bool:
        return seat.view.bet == bet

    await seats[0].set_bet(bet)
    for seat in seats:
        await seat.until(partial(shows_bet, seat))
    return time.monotonic() - began


async def pauses(tables: list[list[Table]], bet: int, began: float) -> list[float]:
    return await asyncio.gather(*(seconds_until_a_move_is_seen(t, bet, began) for t in tables))


async def measure(count: int, since_snapshot: int) -> None:
    async with Stack(bus="direct", replicas=2) as stack, contextlib.AsyncExitStack() as cleanup:
        for name, replica in itertools.product(("lobby", "settlement", "table"), (0, 1)):
            await stack.stop(name, replica)
        table_ids = await write_histories(stack, count, since_snapshot)
        await asyncio.gather(stack.start("table", 0), stack.start("table", 1))
        client = await cleanup.enter_async_context(Client(stack.address, deadline=120))
        keys, tables = load_keyring(stack.keys_dir, "token"), []
        for table_id in table_ids:
            tokens = (
                issue_token(keys, "player", p, 3600, session_id=p) for p in players_at(table_id)
            )
            seats = (client.with_token(token).table(table_id) for token in tokens)
            tables.append(await asyncio.gather(*map(cleanup.enter_async_context, seats)))
        heir, log = psutil.Process(stack.pid("table", 1)), stack.log_path("table", 1)
        for turn in range(KILLS):
            await asyncio.sleep(2)
            await pauses(tables, 20, 0)
            cpu, began = sum(heir.cpu_times()[:2]), time.monotonic()
            await stack.kill("table", 0)
            seconds = await pauses(tables, 30, began)
            print(
                f"median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s, "
                f"with {sum(heir.cpu_times()[:2]) - cpu:.2f} s of the survivor's CPU"
            )
            if turn < KILLS - 1:
                logged = len(log.read_text())
                await stack.start("table", 0)
                await eventually(lambda at=logged: "holding shards" in log.read_text()[at:])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=800)
    parser.add_argument("--since-snapshot", type=int, default=SNAPSHOT_EVERY)
    arguments = parser.parse_args()
    uvloop.run(measure(arguments.tables, arguments.since_snapshot))
