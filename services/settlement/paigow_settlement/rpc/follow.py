"""The RPC from which a follower of the log reads many tables' entries at once."""

from paigow_api.errors import invalid
from paigow_api.log import is_table_id
from paigow_api.v1.follow_pb2 import ReadStretchesRequest, ReadStretchesResponse
from paigow_runtime.archive.reader import NO_ARCHIVE, Archive
from paigow_runtime.database import Database
from paigow_runtime.paging import MAX_BIGINT
from paigow_runtime.tokens import Caller
from paigow_settlement.store.stretches import entries_of

MAX_EVENTS = 10_000


class FollowApi:
    def __init__(self, database: Database, archive: Archive = NO_ARCHIVE) -> None:
        self._database = database
        self._archive = archive

    async def read_stretches(
        self, request: ReadStretchesRequest, caller: Caller
    ) -> ReadStretchesResponse:
        wanted, room = [], MAX_EVENTS
        for each in request.stretches:
            if not (is_table_id(each.table_id) and each.first_seq <= each.last_seq <= MAX_BIGINT):
                raise invalid("stretches", "must each name a table and one or more of its events")
            if (room := room - (each.last_seq - each.first_seq + 1)) < 0:
                raise invalid("stretches", f"have more than {MAX_EVENTS:,} events in all")
            wanted.append((each.table_id, each.first_seq, each.last_seq))
        found = await entries_of(self._database, self._archive, wanted)
        return ReadStretchesResponse(stretches=found)
