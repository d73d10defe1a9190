"""Writes to the ledger. Postgres itself refuses an unbalanced entry or a negative balance."""

from collections.abc import Collection, Sequence

from paigow_runtime.database import Connection, columns
from paigow_settlement.domain.entries import Entry

_NEW_IDS = """
    SELECT nextval(pg_get_serial_sequence('entries', 'entry_id')) FROM generate_series(1, $1)
    ORDER BY 1
"""
_ENTRIES = """
    INSERT INTO entries (entry_id, kind, at_ms, table_id, seq, round) SELECT * FROM unnest(
        $1::bigint[], $2::smallint[], $3::bigint[], $4::text[], $5::bigint[], $6::bigint[])
"""
_POSTINGS = """
    INSERT INTO postings (entry_id, player_id, account, amount)
    SELECT * FROM unnest($1::bigint[], $2::text[], $3::text[]::account[], $4::bigint[])
"""


async def lock_players(connection: Connection, player_ids: Collection[str]) -> None:
    """Locks players in one order. Every writer does so first, and so none can deadlock."""
    await connection.execute(
        "SELECT FROM players WHERE player_id = ANY($1) ORDER BY player_id FOR NO KEY UPDATE",
        list(player_ids),
    )


async def post(connection: Connection, entries: Sequence[Entry]) -> None:
    """Adds entries to the ledger, in a transaction that has locked their players."""
    ids = [row[0] for row in await connection.fetch(_NEW_IDS, len(entries))]
    numbered = list(zip(ids, entries, strict=True))
    heads = [(id, e.kind, e.at_ms, e.table_id, e.seq, e.round) for id, e in numbered]
    postings = [(id, *posting) for id, entry in numbered for posting in entry.postings]
    await connection.execute(_ENTRIES, *columns(heads, 6))
    await connection.execute(_POSTINGS, *columns(postings, 4))
