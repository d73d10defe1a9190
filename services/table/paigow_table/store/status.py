"""The maintenance switch, and when a gateway last checked in."""

from paigow_runtime.admin.acts import NewAct, record
from paigow_runtime.database import Database
from paigow_runtime.tokens import Caller

_CHECK_IN = """
    WITH seen AS (
        INSERT INTO gateway_seen VALUES (now()) ON CONFLICT (only_row) DO UPDATE SET at = now()
    )
    SELECT array_agg(coalesce(r.address, '') ORDER BY s.shard)
    FROM shards s LEFT JOIN replicas r ON r.name = s.owner AND r.alive_until > now()
"""


class PostgresStatus:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def is_in_maintenance(self) -> bool:
        return bool(await self._database.fetchval("SELECT is_on FROM maintenance"))

    async def set_maintenance(self, on: bool, caller: Caller, act: NewAct) -> None:
        async with self._database.transaction() as connection:
            # The lock comes first, so that the record's order is that of the switch.
            await connection.execute("SELECT FROM maintenance FOR UPDATE")
            if (await record(connection, caller, act)).is_new:
                await connection.execute("UPDATE maintenance SET is_on = $1", on)

    async def check_in_gateway(self) -> list[str]:
        return list(await self._database.fetchval(_CHECK_IN))

    async def gateways_are_silent(self, seconds: float) -> bool:
        query = "SELECT at < now() - make_interval(secs => $1) FROM gateway_seen"
        return bool(await self._database.fetchval(query, seconds))
