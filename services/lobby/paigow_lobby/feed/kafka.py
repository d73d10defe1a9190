"""Consumes the log's events from Kafka, with plain aiokafka."""

import asyncio
import contextlib
import time

from aiokafka import AIOKafkaConsumer
from aiokafka.errors import KafkaError

from paigow_runtime.feed.broker import Broker
from paigow_runtime.feed.crashes import require_alive, unreadable_records
from paigow_runtime.feed.follower import Follower
from paigow_runtime.feed.records import Record
from paigow_runtime.feed.topic import SESSION_SECONDS, ensure_topic, kafka_outages
from paigow_runtime.outages import retry_while_unavailable

RECORDS_PER_BATCH = 500
# Records gather for this long after each batch, unless there is a backlog. Under a light load, a
# fetch and a transaction cost more than all the events in them.
GATHER_SECONDS = 0.2
FETCH_WAIT_MS = 2000
# Offsets are only a hint, so one that is late or lost costs a redelivery.
COMMIT_SECONDS = 5.0
STOP_SECONDS = 2.0


class DirectoryConsumer:
    def __init__(self, broker: Broker, follower: Follower) -> None:
        self._broker = broker
        self._follower = follower
        self._consumer: AIOKafkaConsumer | None = None

    async def run(self) -> None:
        await retry_while_unavailable("consume from Kafka", self._consume)

    async def _consume(self) -> None:
        await self.stop()
        await ensure_topic(self._broker)
        consumer = self._consumer = AIOKafkaConsumer(
            self._broker.topic,
            **self._broker.client_options,
            group_id=f"{self._broker.topic}.lobby",
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            fetch_max_wait_ms=FETCH_WAIT_MS,
            session_timeout_ms=SESSION_SECONDS * 1000,
            heartbeat_interval_ms=1000,
        )
        with kafka_outages(), unreadable_records():
            await consumer.start()
            commit_at, has_uncommitted = 0.0, False
            while consumer is self._consumer:
                require_alive(consumer)
                batches = await consumer.getmany(timeout_ms=1000, max_records=RECORDS_PER_BATCH)
                records = [Record(m.key, m.value, m.headers) for b in batches.values() for m in b]
                if records:
                    await self._take(records)
                    has_uncommitted = True
                if has_uncommitted and time.monotonic() >= commit_at:
                    commit_at, has_uncommitted = time.monotonic() + COMMIT_SECONDS, False
                    with contextlib.suppress(KafkaError):
                        await consumer.commit()
                if 0 < len(records) < RECORDS_PER_BATCH:
                    await asyncio.sleep(GATHER_SECONDS)
        await asyncio.Event().wait()  # It was stopped, and the process is about to end.

    async def _take(self, records: list[Record]) -> None:
        await retry_while_unavailable(
            "update the directory", lambda: self._follower.take_records(records)
        )

    async def stop(self) -> None:
        consumer, self._consumer = self._consumer, None
        if consumer is not None:
            await asyncio.wait([asyncio.ensure_future(consumer.stop())], timeout=STOP_SECONDS)
