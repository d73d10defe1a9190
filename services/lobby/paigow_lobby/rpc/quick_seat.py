"""The RPC that finds a player any seat."""

from collections.abc import AsyncIterator

import grpc

from paigow_api.errors import Reason, Refusal
from paigow_api.retries import ATTEMPT_SECONDS
from paigow_api.status import from_rpc_error
from paigow_api.v1 import lobby_pb2 as pb
from paigow_api.v1.game_pb2 import TableRules
from paigow_api.v1.table_pb2 import GetTableRequest, SitRequest
from paigow_api.v1.table_pb2_grpc import TableServiceStub
from paigow_lobby.domain.options import Options
from paigow_lobby.rpc.tables import TablesApi
from paigow_lobby.store.directory import Directory
from paigow_lobby.store.quick_seats import QuickSeats, SeatRequest, Turn
from paigow_lobby.store.tables import Plan, Tables
from paigow_runtime.peers import Peers
from paigow_runtime.requests import fingerprint, request_id_hash
from paigow_runtime.tokens import Caller

NEW_TABLES_TRIED = 8

_TRY_ANOTHER = {Reason.TABLE_FULL, Reason.TABLE_CLOSED, Reason.TABLE_QUARANTINED}


class QuickSeatApi:
    def __init__(
        self,
        quick_seats: QuickSeats,
        directory: Directory,
        tables: Tables,
        tables_api: TablesApi,
        peers: Peers,
        options: Options,
    ) -> None:
        self._quick_seats = quick_seats
        self._directory = directory
        self._tables = tables
        self._tables_api = tables_api
        self._peers = peers
        self._table_service = TableServiceStub(peers.table)
        self._options = options

    async def quick_seat(
        self, request: pb.QuickSeatRequest, caller: Caller
    ) -> pb.QuickSeatResponse:
        rules = self._options.rules(pb.CreateTableRequest(stake=request.stake))
        id_hash = request_id_hash(request.request_id) if request.request_id else None
        asked = SeatRequest(caller.id, id_hash, fingerprint(request))
        # Calls that ran side by side could each choose another table, and each buy in.
        async with self._quick_seats.turn(asked) as turn:
            return await self._find_seat(turn, rules, request, caller)

    async def _find_seat(
        self, turn: Turn, rules: TableRules, request: pb.QuickSeatRequest, caller: Caller
    ) -> pb.QuickSeatResponse:
        asked = turn.request
        earlier = await self._quick_seats.last_tried(asked)
        # A retry starts where it left off, since its Sit may have gone through.
        if earlier and (answer := await self._sit(earlier, request, caller)):
            return answer
        for table in (await self._directory.tables_of([caller.id]))[caller.id].seated:
            is_for_anyone = not (table.private or table.rules.HasField("tournament"))
            fits = is_for_anyone and (not request.stake or table.rules.stake == rules.stake)
            if fits and (answer := await self._own_seat(table.table_id, caller)):
                return answer
        tried = {earlier}
        async for table_id in self._candidates(rules, asked):
            if table_id in tried:
                continue
            tried.add(table_id)
            await self._quick_seats.move_on(turn, table_id)
            if answer := await self._sit(table_id, request, caller):
                return answer
        raise Refusal(Reason.OVERLOADED, "the tables fill as fast as they open; try again")

    async def _sit(
        self, table_id: str, request: pb.QuickSeatRequest, caller: Caller
    ) -> pb.QuickSeatResponse | None:
        sit = SitRequest(
            table_id=table_id,
            request_id=request.request_id,
            entropy_commitment=request.entropy_commitment,
            cut_commitment=request.cut_commitment,
        )
        try:
            headers = self._peers.headers(caller.token)
            seat = await self._table_service.Sit(sit, metadata=headers, timeout=ATTEMPT_SECONDS)
        except grpc.aio.AioRpcError as error:
            if (reason := from_rpc_error(error).reason) is Reason.ALREADY_SEATED:
                return await self._own_seat(table_id, caller)
            if reason in _TRY_ANOTHER:
                return None
            raise
        listing = await self._tables_api.listing(table_id, caller)
        return pb.QuickSeatResponse(table=listing, seat=seat.seat, stack=seat.stack)

    async def _own_seat(self, table_id: str, caller: Caller) -> pb.QuickSeatResponse | None:
        """Asks the table itself for the caller's seat, since the directory trails it."""
        try:
            request, headers = GetTableRequest(table_id=table_id), self._peers.headers(caller.token)
            table = await self._table_service.GetTable(
                request, metadata=headers, timeout=ATTEMPT_SECONDS
            )
        except grpc.aio.AioRpcError as error:
            if from_rpc_error(error).reason in _TRY_ANOTHER:
                return None
            raise
        seat = next((each for each in table.view.seats if each.player_id == caller.id), None)
        if seat is None or seat.leaving:
            return None
        if seat.arriving:
            raise Refusal(Reason.BUY_IN_PENDING, "your chips are still on their way to a table")
        listing = await self._tables_api.listing(table_id, caller)
        return pb.QuickSeatResponse(
            table=listing, seat=seat.number, stack=seat.stack, already_seated=True
        )

    async def _candidates(self, rules: TableRules, asked: SeatRequest) -> AsyncIterator[str]:
        """Yields the tables to try: a few with room, and then new ones."""
        for table_id in await self._directory.tables_with_room(rules, asked.player_id):
            yield table_id
        # Each quick table has one successor, so players who arrive together sit together.
        stake = rules.stake
        table = await self._tables.newest_quick(stake)
        for _ in range(NEW_TABLES_TRIED):
            if table is not None:
                await self._tables_api.open(table)
                yield table.table_id
            cause = f"follows {table.table_id}" if table else f"first quick {stake}"
            plan = Plan(cause, asked.player_id, rules.SerializeToString(), quick_stake=stake)
            table = await self._tables.record(plan)
