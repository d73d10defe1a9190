"""Frees the room of removed rows at once, after a pass that took a large share of them."""

from paigow_runtime.database import Connection, is_behind_pooler

# Autovacuum sees to the smaller passes of a schedule.
LARGE_SHARE = 0.1
TABLES = {
    "paigow_table": ("events", "leaves", "shelves", "snapshots"),
    "paigow_settlement": ("entries", "postings", "buy_ins", "carried", "shelves"),
}

_EVENTS = "SELECT reltuples FROM pg_class WHERE oid = 'paigow_table.events'::regclass"


async def vacuum_if_worthwhile(connection: Connection, events_removed: int) -> None:
    if events_removed <= LARGE_SHARE * max(await connection.fetchval(_EVENTS), 0):
        return
    # A pooler would hand the setting below to its next client.
    if await is_behind_pooler(connection):
        return
    # This is autovacuum's own pace. To truncate would take a lock that stops play.
    await connection.execute("SET vacuum_cost_delay = '2ms'")
    tables = ", ".join(f"{schema}.{name}" for schema, names in TABLES.items() for name in names)
    await connection.execute(f"VACUUM (SKIP_LOCKED, TRUNCATE false) {tables}")
