"""Reads the whole ledger's balances as they were at one moment, a page at a time."""

from collections.abc import Callable

from paigow_api.v1 import audit_pb2 as pb
from paigow_api.v1.tree_pb2 import MintedEntry
from paigow_runtime.database import ONCE_REPLICATED, Database
from paigow_settlement.store.audit import positions
from paigow_settlement.store.minted import MINTED

PAGE = 1000

# The snapshot is taken here, and the commit waits until no failover could take it back.
_NOW = f"SELECT (extract(epoch FROM statement_timestamp()) * 1000)::bigint, {ONCE_REPLICATED}"
_MINTED = f"""
    {MINTED} WHERE m.entry_id = ANY(ARRAY(
        SELECT entry_id FROM minted WHERE entry_id > $1 ORDER BY entry_id LIMIT {PAGE}
    )) ORDER BY m.entry_id
"""
_BALANCES = f"""
    SELECT player_id, account::text, sum(chips)::bigint AS chips FROM balances
    WHERE player_id = ANY(ARRAY(
        SELECT DISTINCT player_id FROM balances WHERE player_id >= $1
        ORDER BY player_id LIMIT {PAGE}
    )) GROUP BY player_id, account ORDER BY player_id, account
"""
_TABLES = f"SELECT table_id FROM cursors WHERE table_id > $1 ORDER BY table_id LIMIT {PAGE}"


async def read_moment(database: Database, keep: Callable[[pb.ReadMomentResponse], None]) -> None:
    """Hands each part to `keep`, which must not wait, since a transaction is open."""
    async with database.transaction() as connection:
        await connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        keep(pb.ReadMomentResponse(at_ms=await connection.fetchval(_NOW)))
        entry_id = 0
        while rows := await connection.fetch(_MINTED, entry_id):
            keep(pb.ReadMomentResponse(minted=[MintedEntry(**row) for row in rows]))
            entry_id = rows[-1]["entry_id"]
        player_id = ""
        while rows := await connection.fetch(_BALANCES, player_id):
            keep(pb.ReadMomentResponse(balances=[pb.AccountBalance(**row) for row in rows]))
            player_id = rows[-1]["player_id"] + "\1"  # No text lies between the two.
        table_ids = [""]
        while table_ids := [row[0] for row in await connection.fetch(_TABLES, table_ids[-1])]:
            found = await positions(Database(connection), table_ids)
            keep(pb.ReadMomentResponse(positions=found.positions))
