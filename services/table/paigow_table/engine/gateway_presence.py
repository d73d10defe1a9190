"""Whether players can reach us. While every gateway is away, their clocks must not run out."""

from collections.abc import Callable

from paigow_api.v1.internal_pb2 import CheckInRequest, CheckInResponse
from paigow_runtime.database import Database
from paigow_runtime.outages import repeatedly
from paigow_runtime.tokens import Caller

SILENCE_SECONDS = 3.0
LOOK_SECONDS = 0.5

_CHECK_IN = """
    WITH seen AS (
        INSERT INTO gateway_seen VALUES (now()) ON CONFLICT (only_row) DO UPDATE SET at = now()
    )
    SELECT array_agg(coalesce(r.address, '') ORDER BY s.shard)
    FROM shards s LEFT JOIN replicas r ON r.name = s.owner AND r.alive_until > now()
"""


class Gateways:
    """Each checks in at any one replica, so the replicas share the news through Postgres."""

    def __init__(self, database: Database) -> None:
        self.are_away = False
        self._database = database

    async def check_in(self, request: CheckInRequest, caller: Caller) -> CheckInResponse:
        return CheckInResponse(shard_owners=await self._database.fetchval(_CHECK_IN))

    async def watch(self, on_return: Callable[[], None]) -> None:
        async def look() -> None:
            query = "SELECT at < now() - make_interval(secs => $1) FROM gateway_seen"
            were_away = self.are_away
            self.are_away = bool(await self._database.fetchval(query, SILENCE_SECONDS))
            if were_away and not self.are_away:
                on_return()

        await repeatedly("look for gateways", LOOK_SECONDS, look)
