"""Makes the snapshots again from the log, and says where the old ones differed."""

from collections.abc import AsyncIterator

from paigow_api.errors import Reason, Refusal
from paigow_api.v1.audit_pb2 import RebuildSnapshotsRequest, RebuildSnapshotsResponse, RebuildStep
from paigow_runtime.admin.acts import NewAct, record
from paigow_runtime.database import Database
from paigow_runtime.tokens import Caller
from paigow_table.engine import snapshots
from paigow_table.engine.snapshots import BrokenLog, Loaded, Snapshots
from paigow_table.store.log import EventLog

MAX_SHOWN = 300

_NEXT_DUE = """
    SELECT table_id, least(s.seq, h.seq) AS seq, s.data FROM heads h
    LEFT JOIN (SELECT * FROM snapshots WHERE format = $3) s USING (table_id)
    WHERE table_id > $1 AND (s.seq IS NOT NULL OR h.seq >= $2) ORDER BY table_id LIMIT 1
"""


class RebuildApi:
    def __init__(self, database: Database, events: EventLog, store: Snapshots) -> None:
        self._database = database
        self._events = events
        self._store = store

    async def rebuild_snapshots(
        self, request: RebuildSnapshotsRequest, caller: Caller
    ) -> AsyncIterator[RebuildSnapshotsResponse]:
        await record(self._database, caller, NewAct("rebuild", detail="snapshots"))
        table_id = ""
        while row := await self._database.fetchrow(
            _NEXT_DUE, table_id, self._store.every, snapshots.FORMAT
        ):
            table_id, seq, old = row
            new = await self._folded(table_id, seq)
            await self._store.save(table_id, seq, snapshots.encode(*new[:3]))
            differences = [] if old is None else _differences(old, new)
            step = RebuildStep(rebuilt=1, created=int(old is None), differences=differences)
            yield RebuildSnapshotsResponse(step=step)

    async def _folded(self, table_id: str, seq: int) -> Loaded:
        loaded = snapshots.before_any_event(table_id)
        try:
            while (done := loaded.table.seq) < seq:
                if not (page := await self._events.read(table_id, done, seq - done)):
                    raise BrokenLog(loaded.table)
                loaded = snapshots.folded(loaded, page)
        except BrokenLog as error:
            raise Refusal(Reason.INTERNAL, str(error)) from None
        return loaded


def _differences(stored: bytes, new: Loaded) -> list[RebuildStep.Difference]:
    subject = f"table {new.table.id}"
    try:
        old = _parts(snapshots.decode(stored))
    except snapshots.DAMAGE:
        return [RebuildStep.Difference(subject=subject, was="damaged", now="whole")]
    return [
        RebuildStep.Difference(
            subject=f"{subject}, {name}",
            was=str(old[name])[:MAX_SHOWN],
            now=str(value)[:MAX_SHOWN],
        )
        for name, value in _parts(new).items()
        if old[name] != value
    ]


def _parts(loaded: Loaded) -> dict[str, object]:
    head, requests = loaded.head.hash.hex(), loaded.requests.accepted
    return {**loaded.table._asdict(), "head": head, "recent requests": requests}
