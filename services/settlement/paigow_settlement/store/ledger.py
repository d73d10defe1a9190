"""Writes to the ledger. Postgres itself refuses an unbalanced entry or a negative balance."""

from collections.abc import Collection, Sequence

from paigow_runtime.database import Connection, columns
from paigow_settlement.domain.entries import Entry

# Entries are numbered in the order given, and a posting names its entry by its place among them.
_POST = """
    WITH new AS MATERIALIZED (
        SELECT ARRAY(
            SELECT nextval((SELECT pg_get_serial_sequence('entries', 'entry_id')::regclass))
            FROM unnest($1::smallint[]) ORDER BY 1
        ) AS ids
    ), entered AS (
        INSERT INTO entries (entry_id, kind, at_ms, table_id, seq, round)
        SELECT e.* FROM new, unnest(
            ids, $1::smallint[], $2::bigint[], $3::text[], $4::bigint[], $5::bigint[]) e
    )
    INSERT INTO postings (entry_id, player_id, account, amount)
    SELECT ids[place], player_id, account, amount
    FROM new, unnest($6::int[], $7::text[], $8::text[]::account[], $9::bigint[])
        p (place, player_id, account, amount)
"""


async def lock_players(connection: Connection, player_ids: Collection[str]) -> None:
    """Locks players in one order. Every writer does so first, and so none can deadlock."""
    await connection.execute(
        "SELECT FROM players WHERE player_id = ANY($1) ORDER BY player_id FOR NO KEY UPDATE",
        list(player_ids),
    )


async def post(connection: Connection, entries: Sequence[Entry]) -> None:
    """Adds entries to the ledger, in a transaction that has locked their players."""
    heads = [(e.kind, e.at_ms, e.table_id, e.seq, e.round) for e in entries]
    postings = [(place, *each) for place, e in enumerate(entries, 1) for each in e.postings]
    await connection.execute(_POST, *columns(heads, 5), *columns(postings, 4))
