"""Publishes the log to Kafka, at least once. The log is its own outbox."""

import asyncio
import contextlib
import time
from collections.abc import Set

from aiokafka import AIOKafkaProducer

from paigow_api.v1.events_pb2 import EventRun
from paigow_runtime.database import Database
from paigow_runtime.feed.broker import Broker
from paigow_runtime.feed.records import sealed_record
from paigow_runtime.feed.topic import ensure_topic, kafka_outages
from paigow_runtime.keys import Keyring
from paigow_runtime.outages import Outage, repeatedly
from paigow_table import metrics
from paigow_table.engine.commit_traces import CommitTraces

# Players are told by the table, not by Kafka, and gathering costs a fraction of the CPU.
GATHER_SECONDS = 0.5
# So that the records of one pass share a request.
LINGER_MS = 20
EVENTS_PER_RECORD = 250
TABLES_PER_PASS = 200

_BEHIND = """
    SELECT table_id FROM heads h LEFT JOIN relayed r USING (table_id)
    WHERE shard = ANY($1) AND h.seq > coalesce(r.seq, 0)
"""
_UNSENT = """
    SELECT table_id, coalesce(r.seq, 0) AS sent, ARRAY(
        SELECT data FROM events e WHERE e.table_id = t.table_id AND e.seq > coalesce(r.seq, 0)
        ORDER BY e.seq LIMIT $2
    ) AS events
    FROM unnest($1::text[]) t (table_id) LEFT JOIN relayed r USING (table_id)
"""
_MARK_SENT = """
    INSERT INTO relayed AS r (table_id, seq)
    SELECT * FROM unnest($1::text[], $2::bigint[]) ORDER BY 1
    ON CONFLICT (table_id) DO UPDATE SET seq = greatest(r.seq, excluded.seq)
"""


class Relay:
    def __init__(
        self,
        database: Database,
        epoch: str,
        keys: Keyring,
        broker: Broker,
        traces: CommitTraces | None = None,
    ) -> None:
        self._traces = traces
        self._database = database
        self._epoch = epoch
        self._keys = keys
        self._broker = broker
        self._producer: AIOKafkaProducer | None = None
        self._shards: Set[int] = frozenset()
        self._shards_to_scan: set[int] = set()
        self._changed: set[str] = set()
        self._behind_since: float | None = None
        metrics.RELAY_LAG.set_function(self._lag_seconds)

    def _lag_seconds(self) -> float:
        return time.monotonic() - self._behind_since if self._behind_since else 0

    def hold(self, shards: Set[int]) -> None:
        self._shards_to_scan |= shards - self._shards
        self._shards = shards

    def note(self, table_id: str) -> None:
        self._changed.add(table_id)
        self._behind_since = self._behind_since or time.monotonic()

    async def run(self) -> None:
        await repeatedly("publish to Kafka", GATHER_SECONDS, self.publish)

    async def publish(self) -> None:
        producer = self._producer = self._producer or await self._connect()
        if shards := set(self._shards_to_scan):
            self._changed.update(
                row[0] for row in await self._database.fetch(_BEHIND, list(shards))
            )
            self._shards_to_scan -= shards
        due, self._changed, began = list(self._changed), set(), time.monotonic()
        try:
            while due:
                unfinished = await self._send(producer, due[:TABLES_PER_PASS])
                due = due[TABLES_PER_PASS:] + unfinished
        except Outage:
            # Start afresh: a broker that was wiped no longer has the topic.
            self._producer = None
            await producer.stop()
            raise
        finally:
            self._changed.update(due)
        self._behind_since = began if self._changed else None

    async def _connect(self) -> AIOKafkaProducer:
        await ensure_topic(self._broker)
        # Not idempotent: that kind hangs while the broker is down, and repeats are harmless.
        producer = AIOKafkaProducer(**self._broker.client_options, acks="all", linger_ms=LINGER_MS)
        with kafka_outages():
            try:
                await producer.start()
            except Exception:
                await producer.stop()
                raise
        return producer

    async def _send(self, producer: AIOKafkaProducer, tables: list[str]) -> list[str]:
        """Sends a record for each table, and returns those that have more."""
        runs = [
            EventRun(epoch=self._epoch, table_id=table_id, first_seq=sent + 1, events=events)
            for table_id, sent, events in await self._database.fetch(
                _UNSENT, tables, EVENTS_PER_RECORD
            )
            if events
        ]
        if not runs:
            return []
        with contextlib.ExitStack() as spans, kafka_outages():
            traced = spans.enter_context(self._traces.publishing(runs)) if self._traces else {}
            deliveries = []
            for run in runs:
                key, value, headers = sealed_record(run, self._keys)
                if run.table_id in traced:
                    headers = [*headers, traced[run.table_id]]
                deliveries.append(
                    await producer.send(self._broker.topic, value, key, headers=headers)
                )
                # Sending does not wait, and a whole pass at once would hold up the players' moves.
                await asyncio.sleep(0)
            await asyncio.gather(*deliveries)
        metrics.RELAYED.inc(sum(len(run.events) for run in runs))
        last_seqs = [run.first_seq + len(run.events) - 1 for run in runs]
        await self._database.execute(_MARK_SENT, [run.table_id for run in runs], last_seqs)
        return [run.table_id for run in runs if len(run.events) == EVENTS_PER_RECORD]
