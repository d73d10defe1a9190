"""Reads which tables are quarantined, and at which event."""

from paigow_api.v1.settlement_pb2 import GetSettlementStatusResponse
from paigow_runtime.database import Database

MAX_HOLDS = 1000

_IS_HELD = "SELECT true FROM cursors WHERE table_id = $1 AND seq + 1 = $2 AND hold IS NOT NULL"
_HOLDS = f"""
    SELECT table_id, seq + 1 AS seq, hold AS cause FROM cursors WHERE hold IS NOT NULL
    ORDER BY table_id LIMIT {MAX_HOLDS}
"""


async def all_holds(database: Database) -> list[GetSettlementStatusResponse.Hold]:
    return [GetSettlementStatusResponse.Hold(**row) for row in await database.fetch(_HOLDS)]


async def is_held(database: Database, table_id: str, seq: int) -> bool:
    return bool(await database.fetchval(_IS_HELD, table_id, seq))
