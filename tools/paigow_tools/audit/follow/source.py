"""The follower's calls to the service. Nothing that they return is trusted."""

from collections.abc import AsyncIterator

from paigow_api import Reason, Refusal
from paigow_api.tree.leaves import origin_of
from paigow_api.v1 import audit_pb2, follow_pb2
from paigow_api.v1.audit_pb2_grpc import SettlementAuditServiceStub, TableAuditServiceStub
from paigow_api.v1.follow_pb2_grpc import FollowLedgerServiceStub, FollowServiceStub
from paigow_tools.audit.format.export_parts import decoded_event
from paigow_tools.audit.live.public_keys import list_public_keys
from paigow_tools.staff.calls import Staff

EVENTS_AT_ONCE = 1000
# The log is verified without the ledger, so it waits only this long for settlement.
LEDGER_SECONDS = 3.0


class Source:
    def __init__(self, staff: Staff) -> None:
        self.staff = staff

    async def keys(self) -> list[bytes]:
        return [key.public_key for key in (await list_public_keys(self.staff)).keys]

    async def leaves(self, request: follow_pb2.ReadLeavesRequest) -> follow_pb2.ReadLeavesResponse:
        return await self.staff.call(FollowServiceStub(self.staff.channel).ReadLeaves, request)

    async def events(
        self, origin: str, table_id: str, after: int, through: int
    ) -> AsyncIterator[list[bytes]]:
        """Yields pages of a table's events. They end early if its log does."""
        rpc = TableAuditServiceStub(self.staff.channel).ReadEvents
        while after < through:
            limit = min(through - after, EVENTS_AT_ONCE)
            request = audit_pb2.ReadEventsRequest(table_id=table_id, after_seq=after, limit=limit)
            run = (await self.staff.call(rpc, request)).run
            _require_origin(origin, run.epoch)
            events = run.events[:limit]
            # Where events are missing, the page runs on past those that were asked for.
            while events and decoded_event(events[-1]).seq > through:
                events.pop()
            if not events:
                return
            yield events
            after = max(after + len(events), decoded_event(events[-1]).seq)

    async def heads(
        self, origin: str, since_ms: int
    ) -> AsyncIterator[audit_pb2.ListLastEventsResponse]:
        rpc = TableAuditServiceStub(self.staff.channel).ListLastEvents
        request = audit_pb2.ListLastEventsRequest(since_ms=since_ms)
        while True:
            page = await self.staff.call(rpc, request)
            _require_origin(origin, page.epoch)
            yield page
            if page.next_page_token <= request.page_token:
                return
            request.page_token = page.next_page_token

    async def positions(self, table_ids: list[str]) -> audit_pb2.GetPositionsResponse:
        rpc = SettlementAuditServiceStub(self.staff.channel).GetPositions
        request = audit_pb2.GetPositionsRequest(table_ids=table_ids)
        return await self.staff.call(rpc, request, LEDGER_SECONDS)

    async def entries(
        self, request: follow_pb2.ReadStretchesRequest
    ) -> follow_pb2.ReadStretchesResponse:
        rpc = FollowLedgerServiceStub(self.staff.channel).ReadStretches
        return await self.staff.call(rpc, request, LEDGER_SECONDS)


def _require_origin(origin: str, epoch: str) -> None:
    if origin_of(epoch) != origin:
        raise Refusal(Reason.UNAVAILABLE, "the log has just been restored")
