"""The RPCs that show auditors the ledger as it is stored, to compare with the log."""

import asyncio
import tempfile
from collections.abc import AsyncIterator

from paigow_api.errors import invalid
from paigow_api.log import is_table_id
from paigow_api.v1 import audit_pb2 as pb
from paigow_runtime.archive.reader import NO_ARCHIVE, Archive
from paigow_runtime.database import Database
from paigow_runtime.paging import MAX_BIGINT
from paigow_runtime.tokens import Caller
from paigow_settlement.store import audit
from paigow_settlement.store.audit import MAX_TABLES
from paigow_settlement.store.moment import read_moment
from paigow_settlement.store.stretches import entries_of

MAX_EVENTS = 1000
SIZE_BYTES = 4


class AuditApi:
    def __init__(self, database: Database, archive: Archive = NO_ARCHIVE) -> None:
        self._database = database
        self._archive = archive
        # A moment holds a connection for as long as it is read, and play needs the others.
        self._reading_a_moment = asyncio.Lock()

    async def get_positions(
        self, request: pb.GetPositionsRequest, caller: Caller
    ) -> pb.GetPositionsResponse:
        if len(request.table_ids) > MAX_TABLES:
            raise invalid("table_ids", f"has more than {MAX_TABLES:,}")
        return await audit.positions(self._database, list(filter(is_table_id, request.table_ids)))

    async def read_ledger(
        self, request: pb.ReadLedgerRequest, caller: Caller
    ) -> pb.ReadLedgerResponse:
        table_id, first, last = request.table_id, request.first_seq, request.last_seq
        if not is_table_id(table_id):
            raise invalid("table_id", "must be a table's id")
        if not first <= last <= min(first + MAX_EVENTS - 1, MAX_BIGINT):
            raise invalid("last_seq", f"must end a stretch of 1 to {MAX_EVENTS:,} events")
        return (await entries_of(self._database, self._archive, [(table_id, first, last)]))[0]

    async def read_moment(
        self, request: pb.ReadMomentRequest, caller: Caller
    ) -> AsyncIterator[pb.ReadMomentResponse]:
        # The parts wait in a file, so that a slow caller holds neither memory nor a transaction.
        with tempfile.TemporaryFile() as file:

            def keep(part: pb.ReadMomentResponse) -> None:
                file.write(part.ByteSize().to_bytes(SIZE_BYTES) + part.SerializeToString())

            async with self._reading_a_moment:
                await read_moment(self._database, keep)
            file.seek(0)
            while size := file.read(SIZE_BYTES):
                yield pb.ReadMomentResponse.FromString(file.read(int.from_bytes(size)))

    async def survey_ledger(
        self, request: pb.SurveyLedgerRequest, caller: Caller
    ) -> AsyncIterator[pb.SurveyLedgerResponse]:
        async for last_entries in audit.last_entries(self._database):
            yield pb.SurveyLedgerResponse(last_entries=last_entries)
        async for players in audit.holders(self._database):
            accounts = await audit.accounts(self._database, players)
            accounts += await audit.wrongly_carried(self._database, self._archive, players)
            yield pb.SurveyLedgerResponse(accounts=accounts)
        yield pb.SurveyLedgerResponse(stray_entry_ids=await audit.stray_entry_ids(self._database))
