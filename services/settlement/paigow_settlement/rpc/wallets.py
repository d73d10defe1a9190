"""The RPCs that read or change a wallet."""

import contextlib
from collections.abc import AsyncIterator

import asyncpg

from paigow_api.errors import Reason, Refusal, invalid
from paigow_api.log import is_player_id
from paigow_api.v1 import settlement_pb2 as pb
from paigow_api.v1.access_pb2 import ROLE_PLAYER
from paigow_api.v1.internal_pb2 import BuyInRequest, BuyInResponse
from paigow_runtime.clock import now_ms
from paigow_runtime.database import Connection, Database
from paigow_runtime.feed.follower import LOG_END, Follower
from paigow_runtime.limits import limit_reached
from paigow_runtime.outages import OUTAGES
from paigow_runtime.requests import request_id_hash
from paigow_runtime.tokens import Caller
from paigow_settlement.domain import entries
from paigow_settlement.settings import SettlementSettings
from paigow_settlement.store import ledger

REFILL_EVERY_MS = 24 * 60 * 60 * 1000
TABLES_CAUGHT_UP = 32

_STANDING = """
    SELECT p.*, coalesce((extract(epoch FROM refilled_at) * 1000)::bigint, 0) AS refilled_at_ms,
        coalesce(sum(chips) FILTER (WHERE account = 'wallet'), 0)::bigint AS wallet,
        coalesce(sum(chips) FILTER (WHERE account = 'escrow'), 0)::bigint AS escrow,
        coalesce(sum(chips) FILTER (WHERE account = 'stack'), 0)::bigint AS stacks,
        count(DISTINCT table_id) FILTER (WHERE table_id <> '') AS tables
    FROM players p LEFT JOIN balances USING (player_id) WHERE player_id = $1 GROUP BY p.player_id
"""
_OTHER_TABLES = """
    SELECT count(DISTINCT table_id) FROM balances WHERE player_id = $1 AND table_id NOT IN ('', $2)
"""
_TABLES_WITH_CHIPS = f"""
    SELECT DISTINCT table_id FROM balances WHERE player_id = $1 AND table_id <> ''
    LIMIT {TABLES_CAUGHT_UP}
"""


class WalletsApi:
    def __init__(
        self, database: Database, follower: Follower, settings: SettlementSettings
    ) -> None:
        self._database = database
        self._follower = follower
        self._settings = settings

    @contextlib.asynccontextmanager
    async def wallet(self, player_id: str, bot: bool) -> AsyncIterator[Connection]:
        """A transaction with the player locked. A wallet opens when it is first needed."""
        async with self._database.transaction() as connection:
            query = """
                INSERT INTO players (player_id, bot) VALUES ($1, $2)
                ON CONFLICT DO NOTHING RETURNING true
            """
            if await connection.fetchval(query, player_id, bot):
                kind, chips = pb.ENTRY_KIND_STARTING_CHIPS, self._settings.starting_chips
                await ledger.post(connection, [entries.grant(kind, player_id, chips, now_ms())])
            await ledger.lock_players(connection, [player_id])
            yield connection

    async def whose(self, player_id: str, caller: Caller) -> str:
        """The player whom a request is about."""
        if caller.role != ROLE_PLAYER:
            if not is_player_id(player_id):
                raise invalid("player_id", "must be a player's id")
            return player_id
        if player_id not in ("", caller.id):
            raise Refusal(Reason.NOT_ALLOWED, "you may only see your own chips")
        if not await self._database.fetchval(
            "SELECT true FROM players WHERE player_id = $1", caller.id
        ):
            async with self.wallet(caller.id, caller.bot):
                pass
        return caller.id

    async def get_balance(
        self, request: pb.GetBalanceRequest, caller: Caller
    ) -> pb.GetBalanceResponse:
        row = await self._database.fetchrow(_STANDING, await self.whose(request.player_id, caller))
        return pb.GetBalanceResponse(balance=self._balance(row) if row else pb.Balance())

    def _balance(self, row: asyncpg.Record) -> pb.Balance:
        total = row["wallet"] + row["escrow"] + row["stacks"]
        due = now_ms() >= row["refilled_at_ms"] + REFILL_EVERY_MS
        return pb.Balance(
            **{field: row[field] for field in ("wallet", "escrow", "stacks", "winnings", "rounds")},
            total=total,
            can_refill=due and total < self._broke_below,
        )

    @property
    def _broke_below(self) -> int:
        return min(self._settings.refill_below, self._settings.refill_to)

    async def claim_refill(
        self, request: pb.ClaimRefillRequest, caller: Caller
    ) -> pb.ClaimRefillResponse:
        id_hash = request_id_hash(request.request_id) if request.request_id else None
        await self._catch_up(caller.id)
        async with self.wallet(caller.id, caller.bot) as connection:
            row = await _standing(connection, caller.id)
            if id_hash is None or id_hash != row["refill_request"]:
                await self._refill(connection, row, id_hash)
            return pb.ClaimRefillResponse(
                balance=self._balance(await _standing(connection, caller.id))
            )

    async def _refill(
        self, connection: Connection, row: asyncpg.Record, id_hash: bytes | None
    ) -> None:
        total, limit = self._balance(row).total, self._broke_below
        if total >= limit:
            message = f"you have {total:,} chips, and the refill is for those under {limit:,}"
            raise Refusal(Reason.NOT_BROKE, message, chips=total, limit=limit)
        if now_ms() < (next_at_ms := row["refilled_at_ms"] + REFILL_EVERY_MS):
            raise Refusal(Reason.REFILL_USED, "the refill comes once a day", next_at_ms=next_at_ms)
        chips = self._settings.refill_to - total
        await ledger.post(
            connection, [entries.grant(pb.ENTRY_KIND_REFILL, row["player_id"], chips, now_ms())]
        )
        await connection.execute(
            "UPDATE players SET refilled_at = now(), refill_request = $2 WHERE player_id = $1",
            *(row["player_id"], id_hash),
        )

    async def buy_in(self, request: BuyInRequest, caller: Caller) -> BuyInResponse:
        if not request.player_id:
            raise invalid("player_id", "is missing")
        row = await self._database.fetchrow(_STANDING, request.player_id)
        limit = self._settings.tables_per_player
        if row and (row["wallet"] < request.amount or row["tables"] >= limit):
            await self._catch_up(request.player_id)
        async with self.wallet(request.player_id, request.bot) as connection:
            query = "SELECT * FROM buy_ins WHERE table_id = $1 AND buy_in = $2"
            earlier = await connection.fetchrow(query, request.table_id, request.buy_in)
            if earlier is None:
                return BuyInResponse(amount=await _escrow(connection, request, limit))
            if earlier["cancelled"]:
                raise _cancelled()
            return BuyInResponse(amount=earlier["amount"])

    async def _catch_up(self, player_id: str) -> None:
        """Chips from a table that the player has just left may still be on their way."""
        tables = await self._database.fetch(_TABLES_WITH_CHIPS, player_id)
        with contextlib.suppress(*OUTAGES):
            await self._follower.catch_up({row["table_id"]: LOG_END for row in tables})


async def _standing(connection: Connection, player_id: str) -> asyncpg.Record:
    (row,) = await connection.fetch(_STANDING, player_id)
    return row


async def _escrow(connection: Connection, request: BuyInRequest, table_limit: int) -> int:
    table_id, buy_in, player_id = request.table_id, request.buy_in, request.player_id
    if await connection.fetchval("SELECT hold FROM cursors WHERE table_id = $1", table_id):
        raise Refusal(Reason.TABLE_QUARANTINED, "this table takes no chips until it is checked")
    if await connection.fetchval(_OTHER_TABLES, player_id, table_id) >= table_limit:
        raise limit_reached("tables at once", table_limit)
    wallet: int = (await _standing(connection, player_id))["wallet"]
    amount = min(request.amount, wallet) if request.or_less else request.amount
    if not 0 < amount <= wallet:
        raise Refusal(Reason.NOT_ENOUGH_CHIPS, f"your wallet has {wallet:,} chips", wallet=wallet)
    query = """
        INSERT INTO buy_ins (table_id, buy_in, amount) VALUES ($1, $2, $3)
        ON CONFLICT DO NOTHING RETURNING true
    """
    if not await connection.fetchval(query, table_id, buy_in, amount):
        raise _cancelled()
    await ledger.post(connection, [entries.buy_in(table_id, buy_in, player_id, amount, now_ms())])
    return amount


def _cancelled() -> Refusal:
    return Refusal(Reason.NOT_ALLOWED, "this buy-in was cancelled")
