"""The faults, and a seeded order in which to deal them. Each is mended before its turn ends."""

import asyncio
import itertools
import os
import random
import shutil
import signal
from collections import Counter, defaultdict
from contextlib import AsyncExitStack
from functools import partial
from urllib.parse import urlsplit

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition

from paigow_api.v1.events_pb2 import Event, EventRun
from paigow_runtime.feed.broker import Broker
from paigow_runtime.feed.records import SEAL_HEADER
from paigow_runtime.feed.topic import PARTITIONS, ensure_topic
from paigow_runtime.outages import retry_while_unavailable
from paigow_tools.stack import Stack
from paigow_tools.stack.data_folder import DataFolder
from paigow_tools.stack.kafka import Kafka
from paigow_tools.stack.postgres import Postgres
from tests.support.gullible_witness import GullibleWitness
from tests.support.waiting import eventually
from tests.system.faults.archive.bucket import running_bucket
from tests.system.faults.wire import Wire

REPLICAS = {"table": 2, "lobby": 2, "settlement": 2, "gateway": 1}
LANES = 2
# The longer outlasts a lease, a consumer's session and a query's time limit.
FREEZE_SECONDS = (1, 7)
RECORDS_REPLAYED = 10


class Site:
    """A stack whose Postgres, archive and gateway are each reached through a wire."""

    async def __aenter__(self):
        async with AsyncExitStack() as cleanup:
            self.folder = await cleanup.enter_async_context(DataFolder())
            self.postgres, self.kafka = Postgres(self.folder), await Kafka.obtain(self.folder)
            cleanup.push_async_callback(self.postgres.kill)
            cleanup.push_async_callback(self.kafka.kill)
            await asyncio.gather(self.postgres.start(), self.kafka.start())
            self.to_postgres = await cleanup.enter_async_context(Wire(self.postgres.port))
            url = self.postgres.url().replace(
                f":{self.postgres.port}/", f":{self.to_postgres.port}/"
            )
            self.witness = await cleanup.enter_async_context(GullibleWitness())
            self.bucket = await cleanup.enter_async_context(running_bucket())
            stack = Stack(
                bus="kafka",
                replicas=REPLICAS["table"],
                database_url=url,
                kafka_bootstrap=self.kafka.address,
                env=self.witness.env | self.bucket.env,
            )
            self.stack = await cleanup.enter_async_context(stack)
            gateway_port = urlsplit(f"//{stack.address}").port
            self.to_gateway = await cleanup.enter_async_context(Wire(gateway_port))
            self._cleanup = cleanup.pop_all()
        return self

    async def __aexit__(self, *exception):
        await self._cleanup.aclose()


class Schedule:
    def __init__(self, site, seed, progress, pace):
        """`progress()` counts the rounds played."""
        self.dealt = Counter()
        self._site = site
        self.stack = site.stack
        self._seed, self._random = seed, random.Random(seed)
        self._progress, self._pace = progress, pace
        self._busy = defaultdict(asyncio.Lock)

    def every_fault(self):
        """One of each, as (name, what it needs to itself, how to deal it), in a seeded order."""
        site, faults = self._site, []
        for name, count in REPLICAS.items():
            for how in (self._kill, self._restart, self._freeze):
                target = name, self._random.randrange(count)
                deal = partial(how, *target, self._random.choice(FREEZE_SECONDS))
                faults.append((f"{how.__name__[1:]} {name}", target, deal))
        for server in (site.postgres, site.kafka):
            seconds = self._random.choice(FREEZE_SECONDS)
            faults.append((f"kill {server.name}", server, partial(_kill_server, server)))
            faults.append(
                (f"freeze {server.name}", server, partial(_freeze_server, server, seconds))
            )
        faults += [
            ("shut postgres down at once", site.postgres, self._immediate_shutdown),
            ("cut connections to postgres", site.postgres, partial(_cut, site.to_postgres)),
            ("lose the answer to a commit", site.to_postgres, self._lose_commit_answer),
            ("cut clients' connections", site.to_gateway, partial(_cut, site.to_gateway)),
            ("lose the answer to a command", site.to_gateway, self._lose_command_answer),
            ("wipe kafka", site.kafka, self._wipe_kafka),
            ("redeliver and reorder records", site.kafka, partial(replay_records, self.stack)),
            ("add records that do not parse", site.kafka, partial(_add_garbage, self.stack)),
        ]
        self._random.shuffle(faults)
        return faults

    async def deal(self, faults):
        """Two at a time, so that faults also strike during recoveries."""
        faults = iter(faults)

        async def lane():
            for name, target, deal in faults:
                async with self._busy[target]:
                    await self._until_play_is_flat_out()
                    await deal()
                self.dealt[name] += 1
                await self._until_a_round_is_played()

        async with asyncio.TaskGroup() as lanes:
            for _ in range(LANES):
                lanes.create_task(lane())

    async def _until_play_is_flat_out(self):
        """A lane that has waited for its target may find the bots resting."""
        if not self._pace.is_flat_out:
            await self._until_a_round_is_played()
        self._pace.hurry()

    async def _until_a_round_is_played(self):
        played = self._progress()

        def has_played():
            self._pace.hurry()
            return self._progress() > played

        await eventually(has_played, timeout=120)

    async def deal_to_the_archive(self, mishaps):
        """Goes on until it is cancelled. After each, the next archiver must finish the job."""
        faults = list(mishaps.every_one().items())
        for name, deal in itertools.cycle(random.Random(self._seed).sample(faults, len(faults))):
            await deal()
            await mishaps.archive()
            self.dealt[name] += 1

    async def _kill(self, name, replica, seconds):
        self.stack.pid(name, replica)  # Raises if it has died by itself.
        await self.stack.kill(name, replica)
        await self.stack.start(name, replica)

    async def _restart(self, name, replica, seconds):
        self.stack.pid(name, replica)
        await self.stack.stop(name, replica)
        await self.stack.start(name, replica)

    async def _freeze(self, name, replica, seconds):
        self.stack.freeze(name, replica)
        await asyncio.sleep(seconds)
        self.stack.thaw(name, replica)

    async def _immediate_shutdown(self):
        postgres = self._site.postgres
        os.kill(postgres.pid, signal.SIGQUIT)
        await eventually(lambda: not postgres.running)
        await postgres.start()

    async def _lose_commit_answer(self):
        # Only an append sends Postgres a player's id inside an event: its field 1, of 16 bytes.
        await self._site.to_postgres.lose_an_answer(lambda data: b"\x32\x28\x0a\x10" in data)

    async def _lose_command_answer(self):
        # Longer than any ping or window update.
        await self._site.to_gateway.lose_an_answer(lambda data: len(data) > 120)

    async def _wipe_kafka(self):
        await self._site.kafka.kill()
        shutil.rmtree(self._site.folder.path / "kafka" / "data")
        await self._site.kafka.start()


async def replay_records(stack):
    broker = await _broker(stack)
    partitions = [TopicPartition(broker.topic, number) for number in range(PARTITIONS)]
    records = []

    async def have_a_showdown():
        # The relay may be behind, and only a showdown could be paid twice.
        for batch in (await consumer.getmany(timeout_ms=1000)).values():
            records.extend(batch)
        return any(map(_holds_a_showdown, records))

    async with AIOKafkaConsumer(**broker.client_options) as consumer:
        consumer.assign(partitions)
        for partition, end in (await consumer.end_offsets(partitions)).items():
            consumer.seek(partition, max(0, end - RECORDS_REPLAYED))
        await eventually(have_a_showdown, timeout=120)
    async with AIOKafkaProducer(**broker.client_options) as producer:
        for record in reversed(records):
            headers = list(record.headers)
            await producer.send(broker.topic, record.value or b"", record.key, headers=headers)


async def _add_garbage(stack):
    broker = await _broker(stack)
    async with AIOKafkaProducer(**broker.client_options) as producer:
        for partition in range(PARTITIONS):
            await producer.send(broker.topic, b"\xff\xfe garbage", partition=partition)
            await producer.send(broker.topic, None, b"tombstone", partition=partition)


async def _broker(stack):
    broker = Broker(stack.kafka_bootstrap, stack.kafka_topic)
    await retry_while_unavailable("reach Kafka", lambda: ensure_topic(broker))
    return broker


def _holds_a_showdown(record):
    # The garbage of another fault has no seal.
    if SEAL_HEADER not in dict(record.headers):
        return False
    events = EventRun.FromString(record.value).events
    return any(Event.FromString(event).HasField("showdown") for event in events)


async def _kill_server(server):
    await server.kill()
    await server.start()


async def _freeze_server(server, seconds):
    server.freeze()
    await asyncio.sleep(seconds)
    server.thaw()


async def _cut(wire):
    wire.cut()
