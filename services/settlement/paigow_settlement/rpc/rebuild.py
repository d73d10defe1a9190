"""Makes the balances and the leaderboard again from the ledger, and says where they differed."""

from collections.abc import AsyncIterator

from paigow_api.v1.audit_pb2 import RebuildBalancesRequest, RebuildBalancesResponse, RebuildStep
from paigow_api.v1.settlement_pb2 import ENTRY_KIND_ROUND
from paigow_runtime.admin.acts import NewAct, record
from paigow_runtime.database import Connection, Database
from paigow_runtime.tokens import Caller
from paigow_settlement.rpc.audit import holders
from paigow_settlement.store import ledger
from paigow_settlement.store.totals import mend_totals

_WRONG_BALANCES = """
    WITH summed AS (
        SELECT player_id, account, sum(amount)::bigint AS chips,
            CASE WHEN account IN ('escrow', 'stack') THEN table_id ELSE '' END AS table_id
        FROM postings JOIN entries USING (entry_id) WHERE player_id = ANY($1) GROUP BY 1, 2, 4
    ), kept AS (
        SELECT * FROM balances WHERE player_id = ANY($1)
    )
    SELECT player_id, account::text, table_id, coalesce(kept.chips, 0), coalesce(summed.chips, 0)
    FROM kept FULL JOIN summed USING (player_id, account, table_id)
    WHERE coalesce(kept.chips, 0) <> coalesce(summed.chips, 0) ORDER BY 1, 2, 3
"""
_SET_BALANCE = """
    INSERT INTO balances (player_id, account, table_id, chips)
    VALUES ($1, $2::text::account, $3, $4)
    ON CONFLICT (player_id, account, table_id) DO UPDATE SET chips = $4
"""
_DROP_EMPTY = "DELETE FROM balances WHERE player_id = ANY($1) AND chips = 0 AND table_id <> ''"
_WRONG_RECORDS = f"""
    SELECT player_id, winnings, rounds, won, played FROM players p, LATERAL (
        SELECT coalesce(sum(amount), 0)::bigint AS won, count(*) AS played
        FROM postings o JOIN entries USING (entry_id)
        WHERE o.player_id = p.player_id AND kind = {ENTRY_KIND_ROUND}
    ) summed WHERE player_id = ANY($1) AND (winnings, rounds) <> (won, played) ORDER BY 1
"""
_SET_RECORD = "UPDATE players SET winnings = $2, rounds = $3 WHERE player_id = $1"


class RebuildApi:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def rebuild_balances(
        self, request: RebuildBalancesRequest, caller: Caller
    ) -> AsyncIterator[RebuildBalancesResponse]:
        await record(self._database, caller, NewAct("rebuild", detail="settlement"))
        async for players in holders(self._database):
            step = RebuildStep(rebuilt=sum(map(bool, players)))
            async with self._database.transaction() as connection:
                await ledger.lock_players(connection, players)
                if "" in players:  # The mint has no player to lock.
                    await connection.execute("SELECT FROM balances WHERE player_id = '' FOR UPDATE")
                await _mend_balances(connection, players, step)
                await _mend_records(connection, players, step)
            yield RebuildBalancesResponse(step=step)
        step = RebuildStep()
        for account, was, now in await mend_totals(self._database):
            step.differences.add(subject=f"{account} total", was=f"{was:,}", now=f"{now:,}")
        yield RebuildBalancesResponse(step=step)


async def _mend_balances(connection: Connection, players: list[str], step: RebuildStep) -> None:
    for player, account, table_id, was, now in await connection.fetch(_WRONG_BALANCES, players):
        await connection.execute(_SET_BALANCE, player, account, table_id, now)
        subject = f"{account} of {player}" if player else "the mint"
        where = f" at table {table_id}" if table_id else ""
        step.differences.add(subject=subject + where, was=f"{was:,}", now=f"{now:,}")
    await connection.execute(_DROP_EMPTY, players)


async def _mend_records(connection: Connection, players: list[str], step: RebuildStep) -> None:
    for player, winnings, rounds, won, played in await connection.fetch(_WRONG_RECORDS, players):
        await connection.execute(_SET_RECORD, player, won, played)
        step.differences.add(
            subject=f"winnings of {player}",
            was=f"{winnings:+,} in {rounds:,} rounds",
            now=f"{won:+,} in {played:,} rounds",
        )
