"""Reads the directory of tables, which `projection.py` builds from the log."""

from collections import defaultdict
from typing import NamedTuple

import asyncpg

from paigow_api.v1.events_pb2 import Event
from paigow_api.v1.game_pb2 import TableRules
from paigow_api.v1.lobby_pb2 import Listing, ListMyTablesResponse
from paigow_runtime.database import Database
from paigow_runtime.paging import Page

MAX_OWN_TABLES = 200
MAX_LOST_PLACES = 20
LOST_PLACE_DAYS = 30
LISTED_TABLES_TRIED = 4

_LISTINGS = """
    SELECT table_id, d.number, title, rules, private, bet, seated, d.waiting, closed, invitation
    FROM directory d JOIN tables USING (table_id)
"""
_ALL = f"{_LISTINGS} WHERE listed AND d.number < $1 ORDER BY d.number DESC LIMIT $2"
_OF_STAKE = f"""
    {_LISTINGS} WHERE listed AND d.number < $1 AND stake = $3 ORDER BY d.number DESC LIMIT $2
"""
_ONE = f"""
    {_LISTINGS} WHERE table_id = $1 AND (NOT private OR $3 OR EXISTS (
        SELECT FROM admissions a WHERE a.table_id = $1 AND a.player_id = $2
    ))
"""
_HAS_NO_PLACE = "NOT EXISTS (SELECT FROM places p WHERE p.table_id = l.table_id AND player_id = id)"
# The limit keeps this a look-up by key, even while the planner's statistics are out of date.
_ITS_LISTING = f"LATERAL ({_LISTINGS} WHERE table_id = own.table_id LIMIT 1) l"
# The inner SELECT hides how many ids there are, so that Postgres plans this once for all calls.
_OF_PLAYERS = f"""
    SELECT id, lists.* FROM unnest((SELECT $1::text[])) asked (id), LATERAL (
        (
            SELECT l.*, CASE WHEN own.waiting THEN 'waiting' ELSE 'seated' END AS list,
                NULL::bytea AS event, number AS recency
            FROM places own, {_ITS_LISTING}
            WHERE player_id = id ORDER BY number DESC LIMIT {MAX_OWN_TABLES}
        ) UNION ALL (
            SELECT l.*, 'invited', NULL, number FROM admissions own, {_ITS_LISTING}
            WHERE player_id = id AND NOT closed AND {_HAS_NO_PLACE}
            ORDER BY number DESC LIMIT {MAX_OWN_TABLES}
        ) UNION ALL (
            SELECT l.*, 'lost', event, at_ms FROM lost_places own, {_ITS_LISTING}
            WHERE player_id = id AND {_HAS_NO_PLACE} ORDER BY at_ms DESC LIMIT {MAX_LOST_PLACES}
        ) UNION ALL (
            SELECT table_id, 0, '', '', false, 0, 0, 0, false, '', 'tournament', NULL, 0
            FROM tournament_entrants WHERE player_id = id AND playing LIMIT {MAX_OWN_TABLES}
        )
    ) lists ORDER BY recency DESC
"""
_FORGET_LOST = f"""
    DELETE FROM lost_places
    WHERE at_ms < (1000 * extract(epoch FROM now() - interval '{LOST_PLACE_DAYS} days'))::bigint
"""
_SEARCH = """
    SELECT t.number, table_id, title, private, bet, seated, waiting, closed, rules
    FROM directory JOIN tables t USING (table_id)
    WHERE t.number < $1 AND ($3 OR NOT closed) AND {} ORDER BY t.number DESC LIMIT $2
"""
_ANY_TABLE = _SEARCH.format("$4 = ''")
_ONE_TABLE = _SEARCH.format("table_id = $4")
_OF_PLAYER = _SEARCH.format("table_id IN (SELECT table_id FROM places WHERE player_id = $4)")
# Nobody is sent unasked to a table with a shorter clock than usual.
_WITH_ROOM = f"""
    SELECT table_id FROM directory d
    WHERE listed AND seated < seats AND waiting = 0 AND stake = $1 AND time_limit_ms >= $2
        AND NOT EXISTS (SELECT FROM places p WHERE p.table_id = d.table_id AND player_id = $3)
    ORDER BY seated - sitting_out DESC, number LIMIT {LISTED_TABLES_TRIED}
"""


class Listings(NamedTuple):
    tables: list[Listing]
    next_page_token: str


class Directory:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def public_tables(self, page: Page, stake: str) -> Listings:
        """Reads a page of the open public tables, newest first. An empty stake means any."""
        if stake:
            rows = await self._database.fetch(_OF_STAKE, page.before, page.limit, stake)
        else:
            rows = await self._database.fetch(_ALL, page.before, page.limit)
        return _page_of(page, rows)

    async def search(self, page: Page, table_id: str, player_id: str, closed_too: bool) -> Listings:
        """Reads a page for operators, with private tables: one table, one player's, or all."""
        query = _ONE_TABLE if table_id else _OF_PLAYER if player_id else _ANY_TABLE
        rows = await self._database.fetch(
            query, page.before, page.limit, closed_too, table_id or player_id
        )
        return _page_of(page, rows)

    async def listing(self, table_id: str, viewer_id: str, is_auditor: bool) -> Listing | None:
        """Reads a table if the viewer may see it. An auditor sees all, but no invitation."""
        row = await self._database.fetchrow(_ONE, table_id, viewer_id, is_auditor)
        return _listing(row, "" if is_auditor else row["invitation"]) if row else None

    async def tables_of(self, player_ids: list[str]) -> defaultdict[str, ListMyTablesResponse]:
        """Reads where each player sits, waits or is expected, and the places that they lost."""
        tables: defaultdict[str, ListMyTablesResponse] = defaultdict(ListMyTablesResponse)
        for row in await self._database.fetch(_OF_PLAYERS, player_ids):
            own, table = tables[row["id"]], _listing(row, row["invitation"])
            if row["list"] == "tournament":
                own.tournament_ids.append(table.table_id)
            elif row["list"] == "lost":
                own.lost.add(table=table, event=Event.FromString(row["event"]))
            else:
                getattr(own, row["list"]).append(table)
        return tables

    async def forget_old_lost_places(self) -> None:
        await self._database.execute(_FORGET_LOST)

    async def tables_with_room(self, rules: TableRules, player_id: str) -> list[str]:
        """Lists the ids of a few public tables where the player could sit, most willing first."""
        rows = await self._database.fetch(_WITH_ROOM, rules.stake, rules.time_limit_ms, player_id)
        return [row["table_id"] for row in rows]


def _page_of(page: Page, rows: list[asyncpg.Record]) -> Listings:
    kept, token = page.cut(rows, lambda row: row["number"])
    return Listings([_listing(row, invitation="") for row in kept], token)


def _listing(row: asyncpg.Record, invitation: str) -> Listing:
    return Listing(
        table_id=row["table_id"],
        title=row["title"],
        rules=TableRules.FromString(row["rules"]),
        private=row["private"],
        bet=row["bet"],
        seated=row["seated"],
        waiting=row["waiting"],
        closed=row["closed"],
        invitation=invitation,
    )
