"""Takes one moment of the ledger from settlement, only as fast as an export needs it."""

import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from paigow_api.v1 import audit_pb2 as pb
from paigow_api.v1.audit_pb2_grpc import SettlementAuditServiceStub
from paigow_runtime.peers import Peers
from paigow_runtime.tokens import Caller


class Moment:
    def __init__(self, read: Callable[[], Awaitable[object]], at_ms: int) -> None:
        self.at_ms = at_ms
        self._next_part = read
        self._positions: dict[str, pb.LedgerPosition] = {}

    async def minted_and_balances(self) -> AsyncIterator[pb.ReadMomentResponse]:
        while (part := await self._read()) is not None and not part.positions:
            yield part

    async def positions(self, table_ids: list[str]) -> dict[str, pb.LedgerPosition]:
        """Must be asked in order of id, after the balances have been read."""
        while max(self._positions, default="") < table_ids[-1]:
            if await self._read() is None:
                break
        known = self._positions
        self._positions = {id: known[id] for id in known if id > table_ids[-1]}
        return {id: known[id] for id in table_ids if id in known}

    async def _read(self) -> pb.ReadMomentResponse | None:
        part = await self._next_part()
        if not isinstance(part, pb.ReadMomentResponse):
            return None
        self._positions.update(part.positions)
        return part


@contextlib.asynccontextmanager
async def ledger_moment(peers: Peers, caller: Caller) -> AsyncIterator[Moment]:
    rpc = SettlementAuditServiceStub(peers.settlement).ReadMoment
    call: Any = rpc(pb.ReadMomentRequest(), metadata=peers.headers(caller.token))
    try:
        yield Moment(call.read, (await call.read()).at_ms)
    finally:
        call.cancel()
