"""The live replicas and their shards, in Postgres. Its clock says when a lease ends."""

from collections.abc import Collection

from paigow_runtime.database import Database
from paigow_table.engine.storage import LiveReplica

_RENEW = """
    WITH renewed AS (
        INSERT INTO replicas (name, address, alive_until, declined)
        VALUES ($1, $2, now() + make_interval(secs => $3), $4)
        ON CONFLICT (name)
        DO UPDATE SET address = $2, alive_until = excluded.alive_until, declined = $4
    ), spared AS (
        UPDATE replicas SET alive_until = now() + make_interval(secs => $3)
        WHERE name <> $1 AND NOT EXISTS (SELECT FROM replicas WHERE alive_until > now())
            AND abs(extract(epoch FROM
                alive_until - (SELECT alive_until FROM replicas WHERE name = $1))) < $3
            AND alive_until >= now() - interval '1 hour'
        RETURNING name, address, declined
    ), buried AS (
        DELETE FROM replicas WHERE alive_until < now() - interval '1 hour' AND name <> $1
    )
    SELECT name, address, declined FROM replicas WHERE alive_until > now()
    UNION ALL SELECT * FROM spared
"""
_END_EARLY = """
    UPDATE replicas SET alive_until = least(alive_until, now())
    WHERE name = $1 AND alive_until <= now() + make_interval(secs => $2)
    RETURNING true
"""
# $2 is our share. We take what is free of it, and free whatever else we had.
_TRADE = """
    WITH traded AS (
        UPDATE shards SET owner = CASE WHEN shard = ANY($2) THEN $1 END
        WHERE CASE WHEN shard = ANY($2) THEN owner IS NULL OR owner <> ALL($3) ELSE owner = $1 END
        RETURNING shard, owner
    )
    SELECT shard, CASE WHEN t.shard IS NULL THEN s.owner ELSE t.owner END AS owner
    FROM shards s LEFT JOIN traded t USING (shard)
"""
_LEASED = """
    SELECT name, count(*) FROM shards JOIN replicas ON name = owner
    WHERE alive_until > now() GROUP BY name
"""


class PostgresLeases:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def renew(self, name: str, me: LiveReplica, seconds: float) -> dict[str, LiveReplica]:
        rows = await self._database.fetch(_RENEW, name, me.address, seconds, me.declined)
        return {row["name"]: LiveReplica(row["address"], row["declined"]) for row in rows}

    async def trade(
        self, name: str, share: Collection[int], live: Collection[str]
    ) -> dict[int, str | None]:
        rows = await self._database.fetch(_TRADE, name, list(share), list(live))
        return {row["shard"]: row["owner"] for row in rows}

    async def end_early(self, name: str, most_seconds_left: float) -> bool:
        return bool(await self._database.fetchval(_END_EARLY, name, most_seconds_left))

    async def leave(self, name: str) -> None:
        await self._database.execute("DELETE FROM replicas WHERE name = $1", name)

    async def shards_by_replica(self) -> dict[str, int]:
        return {row["name"]: row["count"] for row in await self._database.fetch(_LEASED)}
