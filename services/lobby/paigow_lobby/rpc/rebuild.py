"""Makes the directory again from the log, and says where the old one differed."""

import json
from collections.abc import AsyncIterator

from paigow_api.errors import Reason, Refusal
from paigow_api.v1.audit_pb2 import RebuildDirectoryRequest, RebuildDirectoryResponse, RebuildStep
from paigow_api.v1.events_pb2 import Event
from paigow_api.v1.internal_pb2 import ReadLogRequest
from paigow_lobby.store.projection import DirectoryProjection
from paigow_runtime.admin.acts import NewAct, record
from paigow_runtime.database import Connection, Database
from paigow_runtime.feed.source import Source
from paigow_runtime.tokens import Caller

MAX_SHOWN = 300
EVENTS_PER_READ = 1000

_BUILT_FROM_THE_LOG = ("directory", "places", "admissions")
# Nearly all of a log, and nothing to the directory, so they are not held in memory.
_PLAY = frozenset({"round_dealt", "hand_submitted", "showdown", "player_ready"})
_NEXT_TABLE = "SELECT table_id, seq FROM cursors WHERE table_id > $1 ORDER BY table_id LIMIT 1"


class RebuildApi:
    def __init__(self, database: Database, source: Source) -> None:
        self._database = database
        self._source = source

    async def rebuild_directory(
        self, request: RebuildDirectoryRequest, caller: Caller
    ) -> AsyncIterator[RebuildDirectoryResponse]:
        await record(self._database, caller, NewAct("rebuild", detail="lobby"))
        table_id = ""
        while row := await self._database.fetchrow(_NEXT_TABLE, table_id):
            table_id, seq = row
            yield RebuildDirectoryResponse(step=await self._rebuild(table_id, seq))

    async def _rebuild(self, table_id: str, seq: int) -> RebuildStep:
        events = await self._read(table_id, 0, seq)
        async with self._database.transaction() as connection:
            # The consumer waits at this lock, so only the log's last few events are read under it.
            query = "SELECT seq FROM cursors WHERE table_id = $1 FOR UPDATE"
            events += await self._read(table_id, seq, await connection.fetchval(query, table_id))
            old = await _rows(connection, table_id)
            for relation in _BUILT_FROM_THE_LOG:
                await connection.execute(f"DELETE FROM {relation} WHERE table_id = $1", table_id)
            await DirectoryProjection().apply(connection, events)
            new = await _rows(connection, table_id)
        step = RebuildStep(rebuilt=1)
        for relation in _BUILT_FROM_THE_LOG:
            if old[relation] != new[relation]:
                step.differences.add(
                    subject=f"table {table_id}, {relation}",
                    was=_shown(old[relation] - new[relation]),
                    now=_shown(new[relation] - old[relation]),
                )
        return step

    async def _read(self, table_id: str, after: int, last: int) -> list[Event]:
        kept: list[Event] = []
        while after < last:
            limit = min(last - after, EVENTS_PER_READ)
            request = ReadLogRequest(table_id=table_id, after_seq=after, limit=limit)
            if not (page := (await self._source.read_log(request)).events):
                message = f"the directory is ahead of the log of table {table_id}"
                raise Refusal(Reason.INTERNAL, message)
            kept += (e for e in map(Event.FromString, page) if e.WhichOneof("kind") not in _PLAY)
            after += len(page)
        return kept


async def _rows(connection: Connection, table_id: str) -> dict[str, set[str]]:
    found = {}
    for relation in _BUILT_FROM_THE_LOG:
        rows = await connection.fetch(f"SELECT * FROM {relation} WHERE table_id = $1", table_id)
        found[relation] = {json.dumps(dict(row), default=str) for row in rows}
    return found


def _shown(rows: set[str]) -> str:
    return ", ".join(sorted(rows))[:MAX_SHOWN] or "nothing"
