"""Fails Postgres over while bots play, and prints the outcome. `test_failover.py` runs it."""

import asyncio
import itertools
import json
import statistics
import sys
import time
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from aiokafka import AIOKafkaConsumer

import paigow_tools  # noqa: F401 - it prepares gRPC, before anything uses that
from paigow_api.v1.events_pb2 import EventRun
from paigow_runtime.database import connected
from paigow_runtime.outages import retry_while_unavailable
from paigow_tools.stack import Stack
from paigow_tools.stack.data_folder import DataFolder
from paigow_tools.stack.kafka import Kafka
from tests.support.gullible_witness import GullibleWitness
from tests.support.playing import query
from tests.support.waiting import eventually
from tests.system.faults.failover.disasters import DISASTERS
from tests.system.faults.failover.network import make_hub
from tests.system.faults.failover.patroni import Cluster
from tests.system.faults.findings import play_through
from tests.system.faults.schedule import REPLICAS

TABLES = 4
RECOVERY_SECONDS = 120


async def fail_over(cluster, disaster, parties):
    """Returns the seconds from the new primary's first commit to a round at every table."""
    primary = await cluster.when_whole()
    await disaster(cluster, primary)
    heir = await cluster.when_replaced(primary)
    # This waits until it is promoted, and Patroni has given it a synchronous standby.
    commit = partial(query, heir.url, "SELECT FROM paigow_table.migrations FOR KEY SHARE")
    await asyncio.wait_for(retry_while_unavailable("commit", commit), RECOVERY_SECONDS)
    promoted, before = time.monotonic(), [party.rounds for party in parties]
    await eventually(
        lambda: all(party.rounds > rounds for party, rounds in zip(parties, before, strict=True)),
        RECOVERY_SECONDS,
    )
    seconds = time.monotonic() - promoted
    primary.reconnect()
    if not primary.is_running:
        primary.start()
    print(f"{disaster.__name__}: play went on after {seconds:.1f} s", file=sys.stderr)
    return seconds


async def published_but_not_logged(stack):
    async with connected(stack.admin_database_url) as connection:
        logged = {row[0] for row in await connection.fetch("SELECT data FROM paigow_table.events")}
    published = set()
    async with AIOKafkaConsumer(
        stack.kafka_topic, bootstrap_servers=stack.kafka_bootstrap, auto_offset_reset="earliest"
    ) as consumer:
        while not logged <= published:
            record = await asyncio.wait_for(consumer.getone(), RECOVERY_SECONDS)
            published.update(EventRun.FromString(record.value).events)
    return published - logged


async def trial(failovers, seed, folder):
    make_hub()
    async with AsyncExitStack() as cleanup:
        data = await cleanup.enter_async_context(DataFolder(folder / "kafka"))
        cluster = await cleanup.enter_async_context(Cluster(folder))
        kafka = await Kafka.obtain(data)
        cleanup.push_async_callback(kafka.kill)
        await asyncio.gather(kafka.start(), cluster.when_whole())
        witness = await cleanup.enter_async_context(GullibleWitness())
        stack = Stack(
            folder / "stack",
            bus="kafka",
            replicas=REPLICAS["table"],
            database_url=cluster.url,
            kafka_bootstrap=kafka.address,
            env=witness.env,
        )
        await cleanup.enter_async_context(stack)
        pauses = []

        async def strike(parties):
            first = (seed - 1) % len(DISASTERS)
            for disaster in itertools.islice(itertools.cycle(DISASTERS), first, first + failovers):
                pauses.append(await fail_over(cluster, disaster, parties))
            # Nothing here starts a service again, and this raises for one that has ended.
            for name, count in REPLICAS.items():
                for replica in range(count):
                    stack.pid(name, replica)

        findings, played = await play_through(
            strike, stack, witness, stack.address, folder, tables=TABLES, seed=seed
        )
        if strays := await published_but_not_logged(stack):
            findings.append(f"Kafka has {len(strays)} events that the log lacks")
    summary = (
        f"{len(pauses)} failovers, {played}. "
        "From a new primary's first commit to a round at every table: "
        f"median {statistics.median(pauses):.1f} s, worst {max(pauses):.1f} s."
    )
    return {"findings": findings, "summary": summary}


if __name__ == "__main__":
    print(json.dumps(asyncio.run(trial(int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3])))))
