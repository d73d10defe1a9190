"""Makes the directory again from the log, and says where the old one differed."""

from collections.abc import AsyncIterator

from paigow_api.errors import Reason, Refusal
from paigow_api.v1.audit_pb2 import RebuildDirectoryRequest, RebuildDirectoryResponse, RebuildStep
from paigow_api.v1.events_pb2 import Event
from paigow_api.v1.internal_pb2 import ReadLogRequest
from paigow_lobby.store import rebuild
from paigow_runtime.admin.acts import NewAct, record
from paigow_runtime.database import Database
from paigow_runtime.feed.follower import Projection
from paigow_runtime.feed.source import Source
from paigow_runtime.tokens import Caller

MAX_SHOWN = 300
EVENTS_PER_READ = 1000

# These are nearly all of a log and nothing to the directory, so they are not held in memory.
_PLAY = frozenset({"round_locked", "round_dealt", "hand_submitted", "showdown", "player_ready"})


class RebuildApi:
    def __init__(self, database: Database, source: Source, projection: Projection) -> None:
        self._projection = projection
        self._database = database
        self._source = source

    async def rebuild_directory(
        self, request: RebuildDirectoryRequest, caller: Caller
    ) -> AsyncIterator[RebuildDirectoryResponse]:
        await record(self._database, caller, NewAct("rebuild", detail="lobby"))
        async for table_id, seq in rebuild.cursors(self._database):
            differences = await rebuild.rebuild_table(
                self._database, self._projection, table_id, seq, self._read
            )
            step = RebuildStep(rebuilt=1)
            for relation, removed, added in differences:
                subject = f"table {table_id}, {relation}"
                step.differences.add(subject=subject, was=_shown(removed), now=_shown(added))
            yield RebuildDirectoryResponse(step=step)

    async def _read(self, table_id: str, after: int, last: int) -> list[Event]:
        kept: list[Event] = []
        while after < last:
            limit = min(last - after, EVENTS_PER_READ)
            request = ReadLogRequest(table_id=table_id, after_seq=after, limit=limit)
            if not (page := (await self._source.read_log(request)).events):
                message = f"the directory is ahead of the log of table {table_id}"
                raise Refusal(Reason.INTERNAL, message)
            kept += filter(_is_needed, map(Event.FromString, page))
            after += len(page)
        return kept


def _is_needed(event: Event) -> bool:
    # A tournament's table is short, and its rounds make the standings.
    return bool(event.tournament_id) or event.WhichOneof("kind") not in _PLAY


def _shown(rows: set[str]) -> str:
    return ", ".join(sorted(rows))[:MAX_SHOWN] or "nothing"
