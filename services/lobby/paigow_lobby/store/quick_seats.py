"""Remembers the table that each quick seat last tried, where its retry must start."""

from datetime import timedelta
from typing import NamedTuple

from paigow_runtime.database import Database
from paigow_runtime.requests import REQUEST_MEMORY_MS, request_id_reused

_REMEMBER = """
    INSERT INTO quick_seats (player_id, id_hash, fingerprint, table_id) VALUES ($1, $2, $3, $4)
    ON CONFLICT (player_id, id_hash) DO UPDATE SET table_id = $4, at = now()
"""


class SeatRequest(NamedTuple):
    player_id: str
    id_hash: bytes
    fingerprint: bytes


class QuickSeats:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def remember(self, request: SeatRequest, table_id: str) -> None:
        await self._database.execute(_REMEMBER, *request, table_id)

    async def last_tried(self, request: SeatRequest) -> str | None:
        """Returns the table that this request last tried. It refuses an id that was reused."""
        query = "SELECT * FROM quick_seats WHERE player_id = $1 AND id_hash = $2"
        earlier = await self._database.fetchrow(query, request.player_id, request.id_hash)
        if earlier and earlier["fingerprint"] != request.fingerprint:
            raise request_id_reused()
        return earlier["table_id"] if earlier else None

    async def forget_old_requests(self) -> None:
        memory = timedelta(milliseconds=REQUEST_MEMORY_MS)
        query = "DELETE FROM quick_seats WHERE at < now() - $1::interval"
        await self._database.execute(query, memory)
