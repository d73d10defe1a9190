"""Makes the snapshots again from the log, and says where the old ones differed."""

from collections.abc import AsyncIterator

from paigow_api.errors import Reason, Refusal
from paigow_api.v1.audit_pb2 import RebuildSnapshotsRequest, RebuildSnapshotsResponse, RebuildStep
from paigow_runtime.admin.acts import NewAct, record
from paigow_runtime.archive.reader import Archive
from paigow_runtime.database import Database
from paigow_runtime.tokens import Caller
from paigow_table.engine import snapshots
from paigow_table.engine.loading import BrokenLog, before_any_event, folded
from paigow_table.engine.snapshots import Loaded
from paigow_table.store.log import PostgresLog
from paigow_table.store.snapshots import PostgresSnapshots

MAX_SHOWN = 300


class RebuildApi:
    def __init__(self, database: Database, snapshot_every: int, archive: Archive) -> None:
        self._database = database
        self._log = PostgresLog(database, archive)
        self._stored = PostgresSnapshots(database)
        self._every = snapshot_every

    async def rebuild_snapshots(
        self, request: RebuildSnapshotsRequest, caller: Caller
    ) -> AsyncIterator[RebuildSnapshotsResponse]:
        await record(self._database, caller, NewAct("rebuild", detail="snapshots"))
        table_id = ""
        while due := await self._stored.next_due(table_id, self._every, snapshots.FORMAT):
            table_id, seq, old = due
            new = await self._folded(table_id, seq)
            await self._stored.save(table_id, seq, snapshots.FORMAT, snapshots.encode(*new[:3]))
            differences = [] if old is None else _differences(old, new)
            step = RebuildStep(rebuilt=1, created=int(old is None), differences=differences)
            yield RebuildSnapshotsResponse(step=step)

    async def _folded(self, table_id: str, seq: int) -> Loaded:
        loaded = before_any_event(table_id)
        try:
            while (done := loaded.table.seq) < seq:
                if not (page := await self._log.read(table_id, done, seq - done)):
                    raise BrokenLog(loaded.table)
                loaded = folded(loaded, page)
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
    # The archiver drops a closed table's requests, which are most of a snapshot.
    head, requests = loaded.head.hash.hex(), {} if loaded.table.closed else loaded.requests.accepted
    return {**loaded.table._asdict(), "head": head, "recent requests": requests}
