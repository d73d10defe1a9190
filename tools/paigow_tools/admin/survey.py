"""Asks each service how it stands. One that is down is an answer too."""

import asyncio
from typing import NamedTuple, TypeVar

from paigow_api import Refusal
from paigow_api.connection import Rpc
from paigow_api.v1 import admin_pb2 as pb
from paigow_api.v1 import admin_pb2_grpc as stubs
from paigow_tools.staff.calls import Staff

RETRY_SECONDS = 6.0

Request = TypeVar("Request")
Response = TypeVar("Response")


class Survey(NamedTuple):
    """Each service's description of itself, or None if it did not answer."""

    lobby: pb.DescribeLobbyResponse | None
    settlement: pb.DescribeSettlementResponse | None
    table: pb.DescribeTablesResponse | None

    @property
    def silent(self) -> list[str]:
        return [name for name, answer in zip(self._fields, self, strict=True) if answer is None]

    @property
    def replicas(self) -> list[pb.Replica]:
        found = (replica for answer in self if answer is not None for replica in answer.replicas)
        return sorted(found, key=lambda replica: (replica.service, replica.name))


async def survey(staff: Staff) -> Survey:
    """Asks all three services. It raises only if the token is refused, or none answers."""
    outages: list[Refusal] = []

    async def ask(rpc: Rpc[Request, Response], request: Request) -> Response | None:
        try:
            return await staff.call(rpc, request, RETRY_SECONDS)
        except Refusal as refusal:
            if not refusal.retryable:
                raise
            outages.append(refusal)
            return None

    channel = staff.channel
    found = Survey(
        *await asyncio.gather(
            ask(stubs.LobbyAdminServiceStub(channel).DescribeLobby, pb.DescribeLobbyRequest()),
            ask(
                stubs.SettlementAdminServiceStub(channel).DescribeSettlement,
                pb.DescribeSettlementRequest(),
            ),
            ask(stubs.TableAdminServiceStub(channel).DescribeTables, pb.DescribeTablesRequest()),
        )
    )
    if len(outages) == len(found):
        raise outages[0]
    return found
