"""Sends runs of events to Kafka, for the relay."""

import asyncio
import contextlib
from collections.abc import Sequence

from aiokafka import AIOKafkaProducer

from paigow_api.v1.events_pb2 import EventRun
from paigow_runtime.feed.broker import Broker
from paigow_runtime.feed.records import sealed_record
from paigow_runtime.feed.topic import ensure_topic, kafka_outages
from paigow_runtime.keys import Keyring
from paigow_runtime.outages import Outage
from paigow_table.engine.commit_traces import CommitTraces
from paigow_table.feed.signatures import RecordSigner

# Records that are queued without a pause share a request, but they hold up the players' moves.
RECORDS_AT_ONCE = 100
# A request takes one batch for each partition, and each request wakes every consumer.
BATCH_BYTES = 128 << 10


class KafkaPublisher:
    def __init__(
        self, broker: Broker, keys: Keyring, signer: RecordSigner, traces: CommitTraces | None
    ) -> None:
        self._broker = broker
        self._keys = keys
        self._signer = signer
        self._traces = traces
        self._producer: AIOKafkaProducer | None = None

    async def connect(self) -> None:
        if self._producer is not None:
            return
        await ensure_topic(self._broker)
        # Not idempotent: that kind hangs while the broker is down, and repeats are harmless.
        producer = AIOKafkaProducer(
            **self._broker.client_options, acks="all", max_batch_size=BATCH_BYTES
        )
        with kafka_outages():
            try:
                await producer.start()
            except Exception:
                await producer.stop()
                raise
        self._producer = producer

    async def publish(self, runs: Sequence[EventRun]) -> None:
        producer = self._producer
        assert producer is not None
        try:
            await self._send(producer, runs)
        except Outage:
            # Start afresh: a broker that was wiped no longer has the topic.
            self._producer = None
            with kafka_outages():
                await producer.stop()
            raise

    async def _send(self, producer: AIOKafkaProducer, runs: Sequence[EventRun]) -> None:
        with contextlib.ExitStack() as spans, kafka_outages():
            traced = spans.enter_context(self._traces.publishing(runs)) if self._traces else {}
            deliveries = []
            records = self._signer.signed([sealed_record(run, self._keys) for run in runs])
            for run, (key, value, headers) in zip(runs, records, strict=True):
                if run.table_id in traced:
                    headers = [*headers, traced[run.table_id]]
                deliveries.append(
                    await producer.send(self._broker.topic, value, key, headers=headers)
                )
                if len(deliveries) % RECORDS_AT_ONCE == 0:
                    await asyncio.sleep(0)
            await asyncio.gather(*deliveries)
