"""The event log: in Postgres, but for any start of a table's that has moved to the archive."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from paigow_api.v1.internal_pb2 import ListHeadsRequest, ListHeadsResponse
from paigow_runtime.archive.reader import NO_ARCHIVE, Archive
from paigow_runtime.archive.shelves import shelved
from paigow_runtime.database import ONCE_REPLICATED, Database, columns
from paigow_runtime.paging import MAX_BIGINT
from paigow_runtime.shards import shard_of
from paigow_table.engine.chain import Head, Logged
from paigow_table.engine.storage import MAX_READ, Append, SeenEvent
from paigow_table.store.archived_events import ArchivedEvents
from paigow_table.store.holding import DUE_SEQ, HOLD, IS_HELD, Holding
from paigow_table.store.stopped_tables import stop_if_lost

# No transaction is opened, so a frozen process holds no lock, and a table that loses its swap
# spoils no other's commit.
_APPEND = f"""
    WITH proposed AS (
        SELECT *, now() AS at, date_trunc('minute', now()) AS minute
        FROM unnest($1::text[], $2::int[], $3::bigint[], $4::bytea[], $5::bigint[], $6::bytea[],
                    $7::boolean[], $8::boolean[])
            p (table_id, shard, old_seq, old_hash, seq, hash, open, held)
        WHERE NOT EXISTS (SELECT FROM stopped_tables s WHERE s.table_id = p.table_id)
    ), swapped AS (
        UPDATE heads h
        SET seq = p.seq, hash = p.hash, open = p.open, changed_at = p.at, changed_minute = p.minute,
            held_after = {DUE_SEQ}, held_through = CASE WHEN p.held THEN p.seq END,
            held_until = CASE WHEN {IS_HELD} THEN h.held_until ELSE p.at + {HOLD} END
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
        SELECT e.* FROM unnest($9::text[], $10::bigint[], $11::bigint[], $12::bytea[])
            e (table_id, seq, showdown_of, data)
        WHERE e.table_id IN (SELECT table_id FROM won)
    )
    SELECT table_id FROM won
"""
# This reads a table's `last_seq` and `hash`, and gives the hash of its event `seq`.
_HASH = """CASE WHEN seq = last_seq THEN hash
    ELSE (SELECT sha256(data) FROM events e WHERE (e.table_id, e.seq) = (due.table_id, due.seq)) END
"""
_DUE = f"SELECT table_id, {DUE_SEQ} AS seq, h.seq AS last_seq, hash FROM heads h"
_PAGE = f"SELECT table_id, seq, {_HASH} FROM due WHERE table_id > $1 ORDER BY table_id LIMIT $2"
_HEADS = f"WITH due AS ({_DUE}) {_PAGE}"
# Written so that no plan walks every table there has ever been: the changed ones are found first,
# and a range with two ends is taken to be narrow. The end of a hold counts as a change.
_SINCE = "to_timestamp($3::bigint / 1000.0)"
_CHANGED_HEADS = f"""
    WITH due AS MATERIALIZED (
        {_DUE}
        WHERE (changed_at >= {_SINCE} OR held_through = h.seq AND held_until >= {_SINCE})
            AND changed_minute BETWEEN date_trunc('minute', {_SINCE} - {HOLD}) AND 'infinity'
    )
    {_PAGE}
"""
_DUE_HEADS = f"""
    WITH due AS (
        SELECT table_id, least(h.seq, greatest({DUE_SEQ}, a.seq)) AS seq, h.seq AS last_seq, hash
        FROM unnest($1::text[], $2::bigint[]) a (table_id, seq) JOIN heads h USING (table_id)
    )
    SELECT table_id, seq, {_HASH} FROM due ORDER BY table_id
"""
# Whoever reads an event goes on to show it, post it, or answer a retry by it.
_EVENTS = f"""
    SELECT ARRAY(SELECT data FROM events WHERE table_id = $1 AND {{}}), {{}}, {ONCE_REPLICATED}
"""
_ARCHIVED = shelved("events", "$1")
_READ = _EVENTS.format("seq > $2 ORDER BY seq LIMIT $3", _ARCHIVED)
_READ_RANGE = _EVENTS.format("seq BETWEEN $2 AND $3 ORDER BY seq", _ARCHIVED)
_SHOWDOWNS = _EVENTS.format(
    "showdown_of < $2 ORDER BY showdown_of DESC LIMIT $3", shelved("events", "$1", "round")
)
_PLAYABLE = "NOT EXISTS (SELECT FROM stopped_tables s WHERE s.table_id = h.table_id)"
_HEAD = f"SELECT seq, hash FROM heads h WHERE table_id = $1 AND {_PLAYABLE}"
_OPEN = f"""
    SELECT table_id, seq FROM heads h WHERE open AND shard = ANY($1) AND {_PLAYABLE}
    ORDER BY changed_at DESC
"""
_TABLE_IDS = """
    SELECT table_id FROM heads WHERE table_id > $1 AND $2 IN ('', table_id)
    ORDER BY table_id LIMIT $3
"""
_TOTALS = """
    SELECT count(*) FILTER (WHERE open) AS open_tables, coalesce(sum(h.seq), 0)::bigint AS events,
        coalesce(sum(h.seq - coalesce(r.seq, 0)), 0)::bigint AS events_to_relay,
        (SELECT id FROM epoch) AS epoch
    FROM heads h LEFT JOIN relayed r USING (table_id)
"""
_STORED_BYTES = """
    SELECT coalesce(sum(length(data)), 0)::bigint, pg_total_relation_size('events') FROM events
"""


class Totals(NamedTuple):
    open_tables: int
    events: int
    events_to_relay: int
    epoch: str


class StoredBytes(NamedTuple):
    events: int
    """The size of the encoded events alone."""
    log: int
    """Their size on disk, with the indexes."""


class PostgresLog:
    """A `LogStore`, with the reads that only consumers, auditors and operators need."""

    def __init__(self, database: Database, archive: Archive = NO_ARCHIVE) -> None:
        self._database = database
        self._archived = ArchivedEvents(database, archive)
        self._holding = Holding()

    async def commit(self, appends: Sequence[Append]) -> set[str]:
        heads = [
            (a.table_id, shard_of(a.table_id), *a.after, *a.entries[-1].head, not a.closes_table)
            for a in appends
        ]
        events = [
            (append.table_id, event.seq, event.showdown.round or None, encoded)
            for append in appends
            for event, encoded in append.entries
        ]
        held = self._holding.which(appends)
        rows = await self._database.fetch(_APPEND, *columns(heads, 7), held, *columns(events, 4))
        return {row["table_id"] for row in rows}

    async def head(self, table_id: str) -> Head:
        return Head(*await self._database.fetchrow(_HEAD, table_id) or ())

    async def read(self, table_id: str, after_seq: int, limit: int = MAX_READ) -> list[bytes]:
        after_seq, limit = min(after_seq, MAX_BIGINT), min(limit, MAX_READ)
        kept, archived_seq = await self._read_kept(table_id, after_seq, limit)
        last = min(archived_seq, after_seq + limit)
        return (await self._archived.between(table_id, after_seq + 1, last) + kept)[:limit]

    async def _read_kept(self, table_id: str, after: int, limit: int) -> tuple[list[bytes], int]:
        """Returns the events that Postgres has, and the last seq that it has not."""
        (row,) = await self._database.fetch(_READ, table_id, after, limit)
        return row[0], row[1]

    async def showdowns(self, table_id: str, before_round: int, limit: int) -> list[Logged]:
        ((kept, archived_round, _),) = await self._database.fetch(
            _SHOWDOWNS, table_id, before_round, limit
        )
        found = list(map(Logged.decode, kept))
        if len(found) < limit and (last := min(archived_round, before_round - 1)) > 0:
            async for logged in self._archived.showdowns(table_id, 1, last):
                found.append(logged)
                if len(found) == limit:
                    break
        return found

    async def open_tables(self, shards: Collection[int]) -> dict[str, int]:
        return {row[0]: row[1] for row in await self._database.fetch(_OPEN, list(shards))}

    async def epoch(self) -> str:
        return str(await self._database.fetchval("SELECT id FROM epoch"))

    async def stop_if_lost(self, epoch: str, seen: Sequence[SeenEvent]) -> set[str]:
        return await stop_if_lost(self._database, epoch, seen)

    async def read_range(self, table_id: str, first_seq: int, last_seq: int) -> list[bytes]:
        ((kept, archived_seq, _),) = await self._database.fetch(
            _READ_RANGE, table_id, first_seq, last_seq
        )
        last = min(archived_seq, last_seq)
        return [*await self._archived.between(table_id, first_seq, last), *kept]

    async def table_ids(self, after: str, only: str, limit: int) -> list[str]:
        """Pages through the ids of all tables, or through just `only` if that is given."""
        return [row[0] for row in await self._database.fetch(_TABLE_IDS, after, only, limit)]

    async def heads_of(self, table_ids: Sequence[str]) -> dict[str, Head]:
        query = "SELECT table_id, seq, hash FROM heads WHERE table_id = ANY($1) ORDER BY table_id"
        return {
            id: Head(seq, hash) for id, seq, hash in await self._database.fetch(query, table_ids)
        }

    async def due_heads_of(self, applied: Mapping[str, int]) -> dict[str, Head]:
        """Leaves out the held events, but for those that a consumer has `applied` all the same."""
        rows = await self._database.fetch(_DUE_HEADS, list(applied), list(applied.values()))
        return {id: Head(seq, hash) for id, seq, hash in rows}

    async def page_of_heads(self, request: ListHeadsRequest) -> ListHeadsResponse:
        """Leaves out the held events, so that no consumer fetches them or counts them as lag."""
        size = min(request.page_size or MAX_READ, MAX_READ)
        async with self._database.connection() as connection:
            now_ms = await connection.fetchval("SELECT (extract(epoch FROM now()) * 1000)::bigint")
            if since_ms := request.changed_since_ms:
                rows = await connection.fetch(_CHANGED_HEADS, request.page_token, size, since_ms)
            else:
                rows = await connection.fetch(_HEADS, request.page_token, size)
        return ListHeadsResponse(
            heads=[ListHeadsResponse.Head(table_id=t, seq=seq, hash=hash) for t, seq, hash in rows],
            next_page_token=rows[-1]["table_id"] if len(rows) == size else "",
            now_ms=now_ms,
        )

    async def totals(self) -> Totals:
        (row,) = await self._database.fetch(_TOTALS)
        return Totals(**row)

    async def stored_bytes(self) -> StoredBytes:
        (row,) = await self._database.fetch(_STORED_BYTES)
        return StoredBytes(*row)
