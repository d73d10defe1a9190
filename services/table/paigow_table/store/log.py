"""The event log in Postgres. Many tables' appends share one statement, and so one fsync."""

import asyncio
from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from time import perf_counter
from typing import NamedTuple

from paigow_api.log import event_hash
from paigow_api.v1.events_pb2 import Event
from paigow_api.v1.internal_pb2 import ListHeadsRequest, ListHeadsResponse
from paigow_runtime.database import Database, columns
from paigow_runtime.outages import Outage
from paigow_runtime.paging import MAX_BIGINT
from paigow_runtime.shards import shard_of
from paigow_table import metrics

MAX_READ = 1000
TABLES_PER_COMMIT = 256

# No transaction is opened, so a frozen process holds no lock, and a table that loses its swap
# spoils no other's commit.
_APPEND = """
    WITH proposed AS (
        SELECT *, now() AS at, date_trunc('minute', now()) AS minute
        FROM unnest($1::text[], $2::int[], $3::bigint[], $4::bytea[], $5::bigint[], $6::bytea[],
                    $7::boolean[]) p (table_id, shard, old_seq, old_hash, seq, hash, open)
    ), swapped AS (
        UPDATE heads h
        SET seq = p.seq, hash = p.hash, open = p.open, changed_at = p.at, changed_minute = p.minute
        FROM proposed p
        WHERE h.table_id = ANY($1) AND h.table_id = p.table_id
            AND h.seq = p.old_seq AND h.hash = p.old_hash
        RETURNING h.table_id
    ), opened AS (
        INSERT INTO heads (table_id, shard, seq, hash, open, changed_at, changed_minute)
        SELECT table_id, shard, seq, hash, open, at, minute FROM proposed WHERE old_seq = 0
        ON CONFLICT DO NOTHING
        RETURNING table_id
    ), won AS (
        SELECT table_id FROM swapped UNION ALL SELECT table_id FROM opened
    ), appended AS (
        INSERT INTO events (table_id, seq, showdown_of, data)
        SELECT e.* FROM unnest($8::text[], $9::bigint[], $10::bigint[], $11::bytea[])
            e (table_id, seq, showdown_of, data)
        WHERE e.table_id IN (SELECT table_id FROM won)
    )
    SELECT table_id FROM won
"""
_HEADS = "SELECT table_id, seq, hash FROM heads WHERE table_id > $1 ORDER BY table_id LIMIT $2"
# Written so that no plan walks every table there has ever been: the changed ones are found first,
# and a range with two ends is taken to be narrow.
_CHANGED_HEADS = """
    WITH changed AS MATERIALIZED (
        SELECT table_id, seq, hash FROM heads
        WHERE changed_at >= to_timestamp($3::bigint / 1000.0) AND changed_minute
            BETWEEN date_trunc('minute', to_timestamp($3::bigint / 1000.0)) AND 'infinity'
    )
    SELECT * FROM changed WHERE table_id > $1 ORDER BY table_id LIMIT $2
"""


class LostRace(Outage):
    """Another writer has moved the table on."""


class Head(NamedTuple):
    seq: int = 0
    hash: bytes = b""


class Logged(NamedTuple):
    event: Event
    encoded: bytes

    @classmethod
    def decode(cls, encoded: bytes) -> "Logged":
        return cls(Event.FromString(encoded), encoded)

    @classmethod
    def chain(cls, event: Event, previous: Head) -> "Logged":
        event.previous_hash = previous.hash
        return cls(event, event.SerializeToString())

    @property
    def head(self) -> Head:
        return Head(self.event.seq, event_hash(self.encoded))


class _Append(NamedTuple):
    table_id: str
    after: Head
    entries: Sequence[Logged]
    committed: asyncio.Future[None]


class EventLog:
    def __init__(self, database: Database, epoch: str) -> None:
        self.epoch = epoch
        self._database = database
        self._queued: dict[str, _Append] = {}
        self._has_work = asyncio.Event()

    @classmethod
    async def open(cls, database: Database) -> "EventLog":
        return cls(database, await database.fetchval("SELECT id FROM epoch"))

    async def append(self, table_id: str, after: Head, entries: Sequence[Logged]) -> None:
        """Returns once the events are on disk. After any error, they may be there or not."""
        if table_id in self._queued:
            raise LostRace(table_id)
        committed = asyncio.get_running_loop().create_future()
        self._queued[table_id] = _Append(table_id, after, entries, committed)
        self._has_work.set()
        await committed

    async def confirm(self, table_id: str, head: Head) -> None:
        """The check that an append makes, for an answer that appends nothing."""
        row = await self._database.fetchrow(
            "SELECT seq, hash FROM heads WHERE table_id = $1", table_id
        )
        if Head(*row or ()) != head:
            raise LostRace(table_id)

    async def write(self) -> None:
        """Commits whatever has gathered while the last commit was on its way."""
        while True:
            await self._has_work.wait()
            batch = [self._queued.pop(table) for table in list(self._queued)[:TABLES_PER_COMMIT]]
            try:
                winners = await self._commit(batch)
            except Exception as error:
                metrics.COMMIT_FAILURES.inc()
                # Those behind would only wait to fail the same way.
                batch += self._queued.values()
                self._queued.clear()
                outcomes: list[Exception | None] = [error] * len(batch)
            else:
                outcomes = [None if a.table_id in winners else LostRace(a.table_id) for a in batch]
            if not self._queued:
                self._has_work.clear()
            for append, failure in zip(batch, outcomes, strict=True):
                if append.committed.done():
                    continue
                if failure is None:
                    append.committed.set_result(None)
                else:
                    append.committed.set_exception(failure)

    async def _commit(self, batch: list[_Append]) -> set[str]:
        heads = [
            (table, shard_of(table), *after, *entries[-1].head, not _closes(entries[-1].event))
            for table, after, entries, _ in batch
        ]
        events = [
            (append.table_id, event.seq, event.showdown.round or None, encoded)
            for append in batch
            for event, encoded in append.entries
        ]
        began = perf_counter()
        rows = await self._database.fetch(_APPEND, *columns(heads, 7), *columns(events, 4))
        metrics.COMMIT_SECONDS.observe(perf_counter() - began)
        metrics.COMMIT_EVENTS.observe(len(events))
        return {row["table_id"] for row in rows}

    async def read(self, table_id: str, after_seq: int, limit: int = MAX_READ) -> list[bytes]:
        rows = await self._database.fetch(
            "SELECT data FROM events WHERE table_id = $1 AND seq > $2 ORDER BY seq LIMIT $3",
            *(table_id, min(after_seq, MAX_BIGINT), min(limit, MAX_READ)),
        )
        return [row[0] for row in rows]

    async def pages(self, table_id: str, after_seq: int) -> AsyncIterator[list[bytes]]:
        """To the log's end."""
        while True:
            page = await self.read(table_id, after_seq)
            yield page
            if len(page) < MAX_READ:
                return
            after_seq += len(page)

    async def showdowns(self, table_id: str, before_round: int, limit: int) -> list[Logged]:
        """Newest first."""
        rows = await self._database.fetch(
            """
            SELECT data FROM events WHERE table_id = $1 AND showdown_of < $2
            ORDER BY showdown_of DESC LIMIT $3
            """,
            *(table_id, before_round, limit),
        )
        return [Logged.decode(row[0]) for row in rows]

    async def open_tables(self, shards: Collection[int]) -> list[str]:
        query = "SELECT table_id FROM heads WHERE open AND shard = ANY($1) ORDER BY changed_at DESC"
        return [row[0] for row in await self._database.fetch(query, list(shards))]

    async def heads(self, request: ListHeadsRequest) -> ListHeadsResponse:
        size = min(request.page_size or MAX_READ, MAX_READ)
        async with self._database.connection() as connection:
            now_ms = await connection.fetchval("SELECT (extract(epoch FROM now()) * 1000)::bigint")
            if since_ms := request.changed_since_ms:
                rows = await connection.fetch(_CHANGED_HEADS, request.page_token, size, since_ms)
            else:
                rows = await connection.fetch(_HEADS, request.page_token, size)
        return ListHeadsResponse(
            heads=[ListHeadsResponse.Head(**row) for row in rows],
            next_page_token=rows[-1]["table_id"] if len(rows) == size else "",
            epoch=self.epoch,
            now_ms=now_ms,
        )


def chained(events: Iterable[Event], head: Head) -> list[Logged]:
    entries = []
    for event in events:
        entries.append(logged := Logged.chain(event, head))
        head = logged.head
    return entries


def _closes(event: Event) -> bool:
    return event.HasField("table_closed")
