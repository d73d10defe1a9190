"""Makes players' balances and results again from their postings, and the sums carried forward."""

from typing import NamedTuple

from paigow_api.v1.settlement_pb2 import ENTRY_KIND_ROUND
from paigow_runtime.database import Database
from paigow_settlement.store import ledger

_WRONG_BALANCES = """
    WITH summed AS (
        SELECT player_id, account, table_id, sum(chips)::bigint AS chips FROM (
            SELECT player_id, account, amount AS chips,
                CASE WHEN account IN ('escrow', 'stack') THEN table_id ELSE '' END AS table_id
            FROM postings JOIN entries USING (entry_id)
            UNION ALL SELECT player_id, account, chips, table_id FROM carried
        ) all_postings WHERE player_id = ANY($1) GROUP BY 1, 2, 3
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
_WRONG_RESULTS = f"""
    SELECT player_id, winnings, rounds, won, played FROM players p, LATERAL (
        SELECT coalesce(sum(chips), 0)::bigint AS won, coalesce(sum(count), 0)::bigint AS played
        FROM (
            SELECT amount AS chips, 1 AS count FROM postings o JOIN entries USING (entry_id)
            WHERE o.player_id = p.player_id AND kind = {ENTRY_KIND_ROUND}
            UNION ALL SELECT c.winnings, c.rounds FROM carried c WHERE c.player_id = p.player_id
        ) results
    ) summed WHERE player_id = ANY($1) AND (winnings, rounds) <> (won, played) ORDER BY 1
"""
_SET_RESULT = "UPDATE players SET winnings = $2, rounds = $3 WHERE player_id = $1"


class WrongBalance(NamedTuple):
    player_id: str
    account: str
    table_id: str
    kept: int
    summed: int


class WrongResult(NamedTuple):
    player_id: str
    kept_winnings: int
    kept_rounds: int
    winnings: int
    rounds: int


async def mend_players(
    database: Database, player_ids: list[str]
) -> tuple[list[WrongBalance], list[WrongResult]]:
    """Corrects what is kept for these players, and returns what was wrong."""
    async with database.transaction() as connection:
        await ledger.lock_players(connection, player_ids)
        if "" in player_ids:  # The mint has no player to lock.
            await connection.execute("SELECT FROM balances WHERE player_id = '' FOR UPDATE")
        balances = [WrongBalance(*r) for r in await connection.fetch(_WRONG_BALANCES, player_ids)]
        for player_id, account, table_id, _, summed in balances:
            await connection.execute(_SET_BALANCE, player_id, account, table_id, summed)
        await connection.execute(_DROP_EMPTY, player_ids)
        results = [WrongResult(*r) for r in await connection.fetch(_WRONG_RESULTS, player_ids)]
        for result in results:
            await connection.execute(_SET_RESULT, result.player_id, result.winnings, result.rounds)
    return balances, results
