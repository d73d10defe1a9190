"""Follows the Kafka topic with an auditor's token, and keeps a list of showdowns in SQLite."""

import argparse
import asyncio
import logging
import sqlite3
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import NoReturn

from aiokafka import AIOKafkaConsumer, ConsumerRecord
from aiokafka.errors import KafkaError
from signatures import is_signed
from store import CannotFollow, Store

from paigow_api import Client, Refusal
from paigow_api.v1.audit_pb2 import ListLastEventsRequest, ListLastEventsResponse, ReadEventsRequest
from paigow_api.v1.audit_pb2_grpc import TableAuditServiceStub
from paigow_api.v1.events_pb2 import EventRun

LastEvent = ListLastEventsResponse.LastEvent

log = logging.getLogger("consumer")


class Follower:
    """Takes every event of the log once and in order, from the topic or else from the service."""

    def __init__(self, client: Client, token: str, store: Store) -> None:
        self._client = client
        self._auditor = client.with_token(token)
        self._audit = TableAuditServiceStub(client.channel)
        self._store = store
        self._keys: dict[str, bytes] = {}
        self._since_ms = 0
        self._awaited: list[LastEvent] = []
        self._stopped: set[str] = set()

    async def take_record(self, record: ConsumerRecord) -> None:
        """Whatever this ignores, the next gap or sweep fetches if the log really has it."""
        header = dict(record.headers).get("paigow-signature") or b""
        if not is_signed(record.value or b"", header, self._keys):
            log.warning(
                "ignored record %d:%d, which no known key signed", record.partition, record.offset
            )
            return
        # The record's key is not signed, so the table is read from the value.
        run = EventRun.FromString(record.value)
        if run.epoch != self._store.epoch():
            log.warning("ignored record %d:%d, of another epoch", record.partition, record.offset)
            return
        await self._fetch(run.table_id, run.first_seq - 1)
        self._take(run)

    async def sweep(self) -> None:
        """Learns of new keys and a new epoch, and fetches the last events that no record gave."""
        self._keys = {key.key_id: key.public_key for key in await self._client.receipt_keys()}
        epoch, last_events, next_since_ms = await self._list_last_events(self._since_ms)
        if epoch != self._store.epoch():
            log.info("reading the epoch %s from its start", epoch)
            epoch, last_events, next_since_ms = await self._list_last_events(0)
            self._store.begin_epoch(epoch)
            self._stopped, self._since_ms = set(), 0
        # Records of the newest events are still on their way, so those wait for the next sweep.
        for last in self._awaited if self._since_ms else last_events:
            await self._fetch(last.table_id, last.seq)
            cursor = self._store.cursor(last.table_id)
            if cursor.seq == last.seq and cursor.hash != last.hash:
                self._stop(last.table_id, f"event {last.seq} is not the one that was taken")
        if not self._since_ms:
            log.info("caught up with %d tables", len(last_events))
        self._awaited, self._since_ms = last_events, next_since_ms

    async def _list_last_events(self, since_ms: int) -> tuple[str, list[LastEvent], int]:
        request = ListLastEventsRequest(since_ms=since_ms)
        first = page = await self._auditor.call(self._audit.ListLastEvents, request)
        last_events = list(first.last_events)
        while page.next_page_token:
            request.page_token = page.next_page_token
            page = await self._auditor.call(self._audit.ListLastEvents, request)
            last_events += page.last_events
        return first.epoch, last_events, first.next_since_ms

    async def _fetch(self, table_id: str, up_to_seq: int) -> None:
        while table_id not in self._stopped and self._store.cursor(table_id).seq < up_to_seq:
            request = ReadEventsRequest(
                table_id=table_id, after_seq=self._store.cursor(table_id).seq
            )
            run = (await self._auditor.call(self._audit.ReadEvents, request)).run
            if run.epoch != self._store.epoch() or not run.events:
                return  # The log has gone back, and a sweep will find its new epoch.
            log.info("fetched %d events of %s from %d", len(run.events), table_id, run.first_seq)
            self._take(run)

    def _take(self, run: EventRun) -> None:
        if run.table_id in self._stopped:
            return
        try:
            self._store.take(run)
        except CannotFollow as reason:
            self._stop(run.table_id, str(reason))

    def _stop(self, table_id: str, reason: str) -> None:
        if table_id not in self._stopped:
            log.error("stopped following %s: %s", table_id, reason)
            self._stopped.add(table_id)


async def follow(follower: Follower, kafka: AIOKafkaConsumer, sweep_seconds: float) -> NoReturn:
    sweep_at = 0.0
    while True:
        try:
            if time.monotonic() >= sweep_at:
                await follower.sweep()
                sweep_at = time.monotonic() + sweep_seconds
            for records in (await kafka.getmany(timeout_ms=200, max_records=500)).values():
                for record in records:
                    await follower.take_record(record)
        except (Refusal, KafkaError) as error:
            if isinstance(error, Refusal) and not error.retryable:
                raise
            # The cursors say what was taken, so a record that is dropped here does no harm.
            log.warning("carrying on after: %s", error)
            await asyncio.sleep(1)


@asynccontextmanager
async def connected(bootstrap: str, *topics: str) -> AsyncIterator[AIOKafkaConsumer]:
    # By default, it would take five minutes to find the topic again on a broker that was wiped.
    kafka = AIOKafkaConsumer(*topics, bootstrap_servers=bootstrap, metadata_max_age_ms=10_000)
    try:
        await kafka.start()
        yield kafka
    finally:
        await kafka.stop()


async def main(options: argparse.Namespace) -> None:
    token = options.token_file.read_text(encoding="utf-8-sig", errors="replace")
    async with Client(options.address) as client:
        follower = Follower(client, token, Store(options.database))
        async with connected(options.bootstrap) as kafka:
            if options.topic not in await kafka.topics():
                raise CannotFollow(f"the broker has no topic {options.topic}")
        # It needs no group and no offsets, since its first sweep fetches all that it has missed.
        async with connected(options.bootstrap, options.topic) as kafka:
            await kafka.seek_to_end()
            await follow(follower, kafka, options.sweep_seconds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--token-file", type=Path, required=True, help="holds an auditor's token")
    parser.add_argument("--bootstrap", required=True, help="Kafka's host:port")
    parser.add_argument("--topic", default="paigow.table-events.v1")
    parser.add_argument("--address", default="127.0.0.1:8701", help="the gateway")
    parser.add_argument("--database", type=Path, default=Path("showdowns.sqlite"))
    parser.add_argument("--sweep-seconds", type=float, default=10)
    logging.basicConfig(format="%(message)s")
    log.setLevel(logging.INFO)
    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(main(parser.parse_args()))
    except (CannotFollow, Refusal, KafkaError, OSError, sqlite3.Error) as error:
        sys.exit(str(error))
