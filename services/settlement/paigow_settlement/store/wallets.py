"""Reads and changes wallets. Each change is one transaction, with its player locked."""

import contextlib
from collections.abc import AsyncIterator
from typing import NamedTuple

import asyncpg

from paigow_api.errors import Reason, Refusal
from paigow_api.v1.internal_pb2 import BuyInRequest
from paigow_api.v1.settlement_pb2 import (
    ENTRY_KIND_GRANT,
    ENTRY_KIND_REFILL,
    ENTRY_KIND_STARTING_CHIPS,
)
from paigow_runtime.admin.acts import NewAct, record
from paigow_runtime.archive.shelves import shelved
from paigow_runtime.clock import now_ms
from paigow_runtime.database import Connection, Database, in_ms
from paigow_runtime.limits import limit_reached
from paigow_runtime.requests import request_id_hash
from paigow_runtime.tokens import Caller
from paigow_settlement.domain import entries
from paigow_settlement.domain.refills import RefillRule
from paigow_settlement.store import ledger
from paigow_settlement.store.starting_offers import StartingOffers

TABLES_CAUGHT_UP = 32

_OPEN = """
    INSERT INTO players (player_id, bot) VALUES ($1, $2)
    ON CONFLICT DO NOTHING RETURNING true
"""
_STANDINGS = f"""
    SELECT p.*, {in_ms("refilled_at")} AS refilled_at_ms,
        coalesce(sum(chips) FILTER (WHERE account = 'wallet'), 0)::bigint AS wallet,
        coalesce(sum(chips) FILTER (WHERE account = 'escrow'), 0)::bigint AS escrow,
        coalesce(sum(chips) FILTER (WHERE account = 'stack'), 0)::bigint AS stacks,
        count(DISTINCT table_id) FILTER (WHERE table_id <> '') AS tables
    FROM players p LEFT JOIN balances USING (player_id) WHERE {{}} GROUP BY p.player_id
"""
_STANDING = _STANDINGS.format("player_id = $1")
# A lateral join keeps to the indexes, however many ids the planner expects.
_STANDING_OF_EACH = f"""
    SELECT s.* FROM unnest($1::text[]) asked (id), LATERAL ({_STANDINGS.format("player_id = id")}) s
"""
_OTHER_TABLES = """
    SELECT count(DISTINCT table_id) FROM balances WHERE player_id = $1 AND table_id NOT IN ('', $2)
"""
_TABLES_WITH_CHIPS = f"""
    SELECT DISTINCT table_id FROM balances WHERE player_id = $1 AND table_id <> ''
    LIMIT {TABLES_CAUGHT_UP}
"""
_ARCHIVED = f"SELECT {shelved('entries', '$1')}"
_NOTE_REFILL = "UPDATE players SET refilled_at = now(), refill_request = $2 WHERE player_id = $1"
# The player is locked, so their newest entry is the one just posted.
_NOTE_GRANT = """
    INSERT INTO grants (entry_id, act_id, chips)
    SELECT max(entry_id), $2, $3 FROM postings WHERE player_id = $1
"""
_NOTE_TAKE_BACK = """
    INSERT INTO take_backs (entry_id, act_id, chips)
    SELECT max(entry_id) FILTER (WHERE $3::bigint > 0), $2, $3 FROM postings WHERE player_id = $1
    RETURNING coalesce(entry_id, 0)
"""
_EARLIER_TAKE_BACK = """
    SELECT coalesce(entry_id, 0) AS entry_id, chips FROM take_backs JOIN acts USING (act_id)
    WHERE request = $1
"""


class Standing(NamedTuple):
    """This is where a player's chips are, with their results and their last refill."""

    wallet: int
    escrow: int
    stacks: int
    tables: int
    winnings: int
    rounds: int
    refilled_at_ms: int
    refill_request: bytes | None

    @property
    def total(self) -> int:
        return self.wallet + self.escrow + self.stacks


class Grant(NamedTuple):
    entry_id: int
    is_new: bool


class TakeBack(NamedTuple):
    entry_id: int
    chips: int
    is_new: bool


class Wallets:
    def __init__(self, database: Database, offers: StartingOffers) -> None:
        self._database = database
        self.offers = offers

    async def ensure_open(self, player_id: str, bot: bool) -> None:
        """Opens a player's wallet with their starting chips, when it is first needed."""
        query = "SELECT true FROM players WHERE player_id = $1"
        if await self._database.fetchval(query, player_id):
            return
        chips = await self.offers.made_to(player_id)
        async with self._database.transaction() as connection:
            if await connection.fetchval(_OPEN, player_id, bot) and chips:
                entry = entries.grant(ENTRY_KIND_STARTING_CHIPS, player_id, chips, now_ms())
                await ledger.post(connection, [entry])

    async def standing(self, player_id: str) -> Standing | None:
        row = await self._database.fetchrow(_STANDING, player_id)
        return _standing_of(row) if row else None

    async def standings(self, player_ids: list[str]) -> dict[str, Standing]:
        rows = await self._database.fetch(_STANDING_OF_EACH, player_ids)
        return {row["player_id"]: _standing_of(row) for row in rows}

    async def tables_with_chips(self, player_id: str) -> list[str]:
        rows = await self._database.fetch(_TABLES_WITH_CHIPS, player_id)
        return [row["table_id"] for row in rows]

    async def refill(
        self, player_id: str, bot: bool, rule: RefillRule, id_hash: bytes | None
    ) -> Standing:
        """Refills a wallet, unless the last refill had this request id, and reads it afresh."""
        async with self._locked(player_id, bot) as connection:
            before = await _standing(connection, player_id)
            if id_hash is None or id_hash != before.refill_request:
                chips = rule.chips_due(before.total, before.refilled_at_ms, now_ms())
                entry = entries.grant(ENTRY_KIND_REFILL, player_id, chips, now_ms())
                await ledger.post(connection, [entry])
                await connection.execute(_NOTE_REFILL, player_id, id_hash)
            return await _standing(connection, player_id)

    async def grant(
        self, player_id: str, bot: bool, chips: int, operator: Caller, act: NewAct
    ) -> Grant:
        """Gives a player chips from the mint, once however often the act is repeated."""
        async with self._locked(player_id, bot) as connection:
            act_id, is_new = await record(connection, operator, act)
            if is_new:
                entry = entries.grant(ENTRY_KIND_GRANT, player_id, chips, now_ms())
                await ledger.post(connection, [entry])
                await connection.execute(_NOTE_GRANT, player_id, act_id, chips)
            query = "SELECT entry_id FROM grants WHERE act_id = $1"
            return Grant(await connection.fetchval(query, act_id), is_new)

    async def take_back(
        self, player_id: str, bot: bool, at_most: int, operator: Caller, act: NewAct
    ) -> TakeBack:
        """Returns to the mint what a wallet has of these chips, once however often it is asked."""
        async with self._locked(player_id, bot) as connection:
            earlier = await connection.fetchrow(_EARLIER_TAKE_BACK, request_id_hash(act.request_id))
            wallet = (await _standing(connection, player_id)).wallet
            chips = earlier["chips"] if earlier else min(wallet, at_most)
            # This refuses a request id that any other command has used.
            act = act._replace(detail=f"{chips:,} of {at_most:,} chips")
            act_id, _ = await record(connection, operator, act)
            if earlier:
                return TakeBack(**earlier, is_new=False)
            if chips:
                await ledger.post(connection, [entries.take_back(player_id, chips, now_ms())])
            entry_id = await connection.fetchval(_NOTE_TAKE_BACK, player_id, act_id, chips)
            return TakeBack(entry_id, chips, is_new=True)

    async def buy_in(self, request: BuyInRequest, table_limit: int) -> int:
        """Moves chips to escrow, once however often it is asked, and returns how many."""
        async with self._locked(request.player_id, request.bot) as connection:
            query = "SELECT * FROM buy_ins WHERE table_id = $1 AND buy_in = $2"
            earlier = await connection.fetchrow(query, request.table_id, request.buy_in)
            if earlier is None:
                return await _escrow(connection, request, table_limit)
            if earlier["cancelled"]:
                raise _cancelled()
            return int(earlier["amount"])

    @contextlib.asynccontextmanager
    async def _locked(self, player_id: str, bot: bool) -> AsyncIterator[Connection]:
        """Begins a transaction with the player locked, and their wallet open."""
        await self.ensure_open(player_id, bot)
        async with self._database.transaction() as connection:
            await ledger.lock_players(connection, [player_id])
            yield connection


def _standing_of(row: asyncpg.Record) -> Standing:
    return Standing._make(row[field] for field in Standing._fields)


async def _standing(connection: Connection, player_id: str) -> Standing:
    (row,) = await connection.fetch(_STANDING, player_id)
    return _standing_of(row)


async def _escrow(connection: Connection, request: BuyInRequest, table_limit: int) -> int:
    table_id, buy_in, player_id = request.table_id, request.buy_in, request.player_id
    # The archiver takes only buy-ins that have ended, and with them the rows that bar a late call.
    # One with no number only asks why a real one would be refused.
    if 0 < buy_in <= await connection.fetchval(_ARCHIVED, table_id):
        raise _cancelled()
    if await connection.fetchval("SELECT hold FROM cursors WHERE table_id = $1", table_id):
        raise Refusal(Reason.TABLE_QUARANTINED, "this table takes no chips until it is checked")
    if await connection.fetchval(_OTHER_TABLES, player_id, table_id) >= table_limit:
        raise limit_reached("tables at once", table_limit)
    wallet = (await _standing(connection, player_id)).wallet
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
