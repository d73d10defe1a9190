"""The RPCs by which staff look after tables.

An event cannot share a transaction with the record, so an act is recorded first: none goes unseen.
"""

import asyncio
import contextlib
from collections.abc import Mapping, Sequence

from paigow_api.errors import Reason, Refusal
from paigow_api.tree.notes import Key
from paigow_api.v1 import admin_pb2 as pb
from paigow_api.v1.access_pb2 import ROLE_MODERATOR
from paigow_api.v1.internal_pb2 import ReportGatewayRequest, ReportGatewayResponse
from paigow_api.v1.members_pb2 import GetMemberRequest
from paigow_api.v1.members_pb2_grpc import MemberServiceStub
from paigow_runtime.admin import roll_call
from paigow_runtime.admin.acts import NewAct, is_recorded, page_of_acts, record
from paigow_runtime.admin.staff_tokens import not_for_moderators
from paigow_runtime.database import Database
from paigow_runtime.peers import Peers
from paigow_runtime.shards import SHARDS, shard_of
from paigow_runtime.tokens import Caller
from paigow_table.cluster.cut_switch import CutSwitch
from paigow_table.cluster.maintenance import Maintenance
from paigow_table.cluster.router import Router, at_owner
from paigow_table.domain import commands
from paigow_table.engine.tables import Tables
from paigow_table.engine.watching.views import table_view
from paigow_table.settings import Chore
from paigow_table.store.chores import describe_chores
from paigow_table.store.leases import PostgresLeases
from paigow_table.store.log import PostgresLog
from paigow_table.store.status import PostgresStatus
from paigow_table.store.stopped_tables import count_stopped_tables
from paigow_table.tree.status import describe_tree

SWITCH_SECONDS = 3.0
POLL_SECONDS = 0.1


class AdminApi:
    def __init__(
        self,
        database: Database,
        tables: Tables,
        router: Router,
        maintenance: Maintenance,
        cut_switch: CutSwitch,
        replica: pb.Replica,
        peers: Peers,
        *,
        kafka: bool,
        witnesses: Sequence[Key],
        chore_periods: Mapping[Chore, int],
    ) -> None:
        self.router = router
        self._database = database
        self._status = PostgresStatus(database)
        self._tables = tables
        self._maintenance = maintenance
        self._cut_switch = cut_switch
        self._replica = replica
        self._peers = peers
        self._kafka = kafka
        self._witnesses = witnesses
        self._chore_periods = chore_periods

    def this_replica(self) -> pb.Replica:
        replica = self._tables.describe()
        replica.maintenance = self._maintenance.has_settled
        replica.cut_held_off = self._cut_switch.held_off
        replica.MergeFrom(self._replica)
        return replica

    async def report_gateway(
        self, request: ReportGatewayRequest, caller: Caller
    ) -> ReportGatewayResponse:
        if request.replica.service == "gateway":
            await roll_call.answer(self._database, request.replica)
        return ReportGatewayResponse()

    async def describe_tables(
        self, request: pb.DescribeTablesRequest, caller: Caller
    ) -> pb.DescribeTablesResponse:
        log = await PostgresLog(self._database).totals()
        maintenance = await self._status.is_in_maintenance()
        replicas = await roll_call.present(self._database)
        leased = await PostgresLeases(self._database).shards_by_replica()
        quiet_shards = sum(
            each.shards
            for each in replicas
            if each.shards == leased.get(each.name)
            and each.maintenance
            and not (each.rounds_running or each.loading)
        )
        return pb.DescribeTablesResponse(
            epoch=log.epoch,
            open_tables=log.open_tables,
            events=log.events,
            events_to_relay=log.events_to_relay if self._kafka else 0,
            replicas=replicas,
            shards=SHARDS,
            shards_leased=sum(leased.values()),
            kafka=self._kafka,
            maintenance=maintenance,
            tables_stopped=await count_stopped_tables(self._database),
            drained=maintenance and quiet_shards == SHARDS,
            tree=await describe_tree(self._database, self._witnesses),
            chores=await describe_chores(self._database, self._chore_periods),
        )

    @at_owner
    async def inspect_table(
        self, request: pb.InspectTableRequest, caller: Caller
    ) -> pb.InspectTableResponse:
        table = (await self._tables.get(request.table_id)).state
        return pb.InspectTableResponse(
            view=table_view(table, takes_cuts=self._cut_switch.is_on()),
            closing=table.closing and not table.closed,
            shard=shard_of(table.id),
            replica=self._replica.name,
        )

    @at_owner
    async def close_table(
        self, request: pb.CloseTableRequest, caller: Caller
    ) -> pb.CloseTableResponse:
        table = await self._tables.get(request.table_id)
        if table.state.closed:
            return pb.CloseTableResponse(closed=True)
        if tournament_id := table.state.tournament_id:
            message = f"that belongs to tournament {tournament_id}; cancel the tournament instead"
            raise Refusal(Reason.TOURNAMENT_TABLE, message)
        act = NewAct("close", request.table_id, "", request.reason, request.request_id)
        await record(self._database, caller, act)
        return pb.CloseTableResponse(closed=(await table.run(commands.Close())).table.closed)

    @at_owner
    async def remove_player(
        self, request: pb.RemovePlayerRequest, caller: Caller
    ) -> pb.RemovePlayerResponse:
        table, player = await self._tables.get(request.table_id), request.player_id
        if caller.role == ROLE_MODERATOR and await self._is_staff(player, caller):
            raise not_for_moderators("act on staff")
        where = f"from table {request.table_id}"
        act = NewAct("remove", player, where, request.reason, request.request_id)
        is_there = player in table.state.seats or player in table.state.waiting
        if not (is_there or await is_recorded(self._database, act)):
            raise Refusal(Reason.NOT_SEATED, "that player neither sits nor waits at that table")
        await record(self._database, caller, act)
        after = (await table.run(commands.Remove(player))).table if is_there else table.state
        # At a tournament's table they are only marked away, and nothing more will follow.
        return pb.RemovePlayerResponse(gone=player not in after.seats or bool(after.tournament_id))

    async def _is_staff(self, player_id: str, caller: Caller) -> bool:
        rpc, asked = (
            MemberServiceStub(self._peers.lobby).GetMember,
            GetMemberRequest(player_id=player_id),
        )
        return bool((await self._peers.call(rpc, asked, token=caller.token)).member.staff_role)

    async def set_maintenance(
        self, request: pb.SetMaintenanceRequest, caller: Caller
    ) -> pb.SetMaintenanceResponse:
        act = NewAct(
            "maintenance", "", "on" if request.on else "off", request.reason, request.request_id
        )
        await self._status.set_maintenance(request.on, caller, act)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(SWITCH_SECONDS):
                while not await self._all_have_switched():
                    await asyncio.sleep(POLL_SECONDS)
        return pb.SetMaintenanceResponse()

    async def _all_have_switched(self) -> bool:
        is_on = await self._status.is_in_maintenance()
        replicas = await roll_call.present(self._database)
        return all(each.maintenance == is_on for each in replicas if each.service == "table")

    async def list_table_acts(
        self, request: pb.ListTableActsRequest, caller: Caller
    ) -> pb.ListTableActsResponse:
        return pb.ListTableActsResponse(page=await page_of_acts(self._database, request.query))
