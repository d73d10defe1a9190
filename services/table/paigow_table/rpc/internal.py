"""The RPCs that only our other services may call."""

import secrets

from paigow_api.v1 import internal_pb2 as pb
from paigow_api.v1.events_pb2 import EventRun
from paigow_runtime.tokens import Caller
from paigow_table.cluster.router import Router, at_owner
from paigow_table.domain import commands
from paigow_table.engine.tables import Tables
from paigow_table.rpc.public import NONCE_BYTES
from paigow_table.store.log import MAX_READ, EventLog


class TableInternalApi:
    def __init__(self, events: EventLog, tables: Tables, router: Router) -> None:
        self.router = router
        self._events = events
        self._tables = tables

    @at_owner
    async def open_table(self, request: pb.OpenTableRequest, _: Caller) -> pb.OpenTableResponse:
        table = await self._tables.get(request.table_id, opening=True)
        if not table.state.closed:
            self._tables.adopt(table)
            nonce = secrets.token_bytes(NONCE_BYTES)
            await table.run(commands.Open(request.rules, request.private, nonce))
        return pb.OpenTableResponse()

    @at_owner
    async def admit(self, request: pb.AdmitRequest, _: Caller) -> pb.AdmitResponse:
        table = await self._tables.get(request.table_id)
        await table.run(commands.Admit(request.player_id))
        return pb.AdmitResponse()

    async def read_log(self, request: pb.ReadLogRequest, _: Caller) -> pb.ReadLogResponse:
        limit = request.limit or MAX_READ
        run = EventRun(
            epoch=self._events.epoch,
            table_id=request.table_id,
            first_seq=request.after_seq + 1,
            events=await self._events.read(request.table_id, request.after_seq, limit),
        )
        return pb.ReadLogResponse(run=run)

    async def list_heads(self, request: pb.ListHeadsRequest, _: Caller) -> pb.ListHeadsResponse:
        return await self._events.heads(request)
