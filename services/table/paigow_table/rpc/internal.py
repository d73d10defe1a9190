"""The RPCs that only our other services may call."""

import contextlib
from collections.abc import Callable

from paigow_api import refusals
from paigow_api.v1 import internal_pb2 as pb
from paigow_api.v1.events_pb2 import EventRun
from paigow_runtime.tokens import Caller
from paigow_table.cluster.router import Router, at_owner
from paigow_table.domain import commands
from paigow_table.engine.storage import MAX_READ, SeenEvent, StatusStore
from paigow_table.engine.tables import Tables
from paigow_table.feed.activity import Activity
from paigow_table.store.log import PostgresLog


class HostingApi:
    """Opens tables, admits players to them and logs tournaments, for the lobby."""

    def __init__(self, tables: Tables, router: Router, new_nonce: Callable[[], bytes]) -> None:
        self.router = router
        self._tables = tables
        self._new_nonce = new_nonce

    @at_owner
    async def open_table(self, request: pb.OpenTableRequest, _: Caller) -> pb.OpenTableResponse:
        table = await self._tables.get(request.table_id, opening=True)
        if not table.state.closed:
            self._tables.adopt(table)
            nonce = self._new_nonce()
            await table.run(commands.Open(request.rules, request.private, nonce, request.players))
        return pb.OpenTableResponse()

    @at_owner
    async def log_tournament(
        self, request: pb.LogTournamentRequest, _: Caller
    ) -> pb.LogTournamentResponse:
        table = await self._tables.get(request.table_id, opening=True)
        if not table.state.closed:
            self._tables.adopt(table)
        command = commands.LogTournament(request.after_seq, request.at_ms, request.events)
        outcome = await table.run(command)
        was_last = bool(outcome.entries) or outcome.table.seq == request.after_seq
        return pb.LogTournamentResponse(logged=was_last)

    @at_owner
    async def stop_table(self, request: pb.StopTableRequest, _: Caller) -> pb.StopTableResponse:
        await self._run_if_open(request.table_id, commands.Close())
        return pb.StopTableResponse()

    @at_owner
    async def excuse(self, request: pb.ExcuseRequest, _: Caller) -> pb.ExcuseResponse:
        await self._run_if_open(request.table_id, commands.Remove(request.player_id))
        return pb.ExcuseResponse()

    async def _run_if_open(self, table_id: str, command: commands.Command) -> None:
        with contextlib.suppress(refusals.TableClosed):
            await (await self._tables.get(table_id)).run(command)

    @at_owner
    async def admit(self, request: pb.AdmitRequest, _: Caller) -> pb.AdmitResponse:
        table = await self._tables.get(request.table_id)
        await table.run(commands.Admit(request.player_id))
        return pb.AdmitResponse()


class LogApi:
    """Serves the log to its consumers."""

    def __init__(self, log: PostgresLog, epoch: str, activity: Activity) -> None:
        self._log = log
        self._activity = activity
        self._epoch = epoch

    async def read_log(self, request: pb.ReadLogRequest, _: Caller) -> pb.ReadLogResponse:
        limit = request.limit or MAX_READ
        run = EventRun(
            epoch=self._epoch,
            table_id=request.table_id,
            first_seq=request.after_seq + 1,
            events=await self._log.read(request.table_id, request.after_seq, limit),
        )
        return pb.ReadLogResponse(run=run)

    async def list_heads(self, request: pb.ListHeadsRequest, _: Caller) -> pb.ListHeadsResponse:
        await self._activity.wait_past(request.wait_past_mark)
        mark = self._activity.mark
        page = await self._log.page_of_heads(request)
        page.epoch, page.mark = self._epoch, mark
        return page

    async def check_events(
        self, request: pb.CheckEventsRequest, _: Caller
    ) -> pb.CheckEventsResponse:
        seen = [SeenEvent(each.table_id, each.seq, each.hash) for each in request.events]
        stopped = await self._log.stop_if_lost(request.epoch, seen)
        return pb.CheckEventsResponse(epoch=await self._log.epoch(), stopped_table_ids=stopped)


class CheckInApi:
    """Hears that a gateway is there, and tells it who has each shard."""

    def __init__(self, status: StatusStore) -> None:
        self._status = status

    async def check_in(self, request: pb.CheckInRequest, _: Caller) -> pb.CheckInResponse:
        return pb.CheckInResponse(shard_owners=await self._status.check_in_gateway())
