"""Keeps a copy of the lobby's list of players whom the leaderboard leaves out."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from paigow_api.v1.internal_pb2 import ListUnrankedPlayersRequest, ListUnrankedPlayersResponse
from paigow_runtime.database import Database
from paigow_settlement.store.totals import EVENTS_APPLIED

ListUnranked = Callable[[ListUnrankedPlayersRequest], Awaitable[ListUnrankedPlayersResponse]]

_DIGEST = f"""
    SELECT sha256(coalesce(string_agg(player_id, ' ' ORDER BY player_id), '')::bytea),
        {EVENTS_APPLIED}
    FROM unranked
"""
_REPLACE_RANGE = """
    WITH lifted AS (
        DELETE FROM unranked WHERE player_id > $2 AND ($3 = '' OR player_id <= $3)
            AND player_id NOT IN (SELECT unnest($1::text[]))
    )
    INSERT INTO unranked SELECT unnest($1::text[]) ON CONFLICT DO NOTHING
"""


class News(NamedTuple):
    """All that can change a board. It comes with this copy, so the boards poll for nothing."""

    digest: bytes
    """Of the copy. It is empty if the copy has just changed."""
    events_applied: int
    time_zone: str | None
    """None from a lobby of an earlier release."""


async def copy_unranked(database: Database, ask_lobby: ListUnranked) -> News:
    """Brings the copy up to date. It goes by what is stored, and so mends a race or a restore."""
    ((digest, events_applied),) = await database.fetch(_DIGEST)
    request = ListUnrankedPlayersRequest(digest=digest)
    while not (page := await ask_lobby(request)).unchanged:
        ids, last, digest = page.player_ids[:], page.next_page_token, b""
        await database.execute(_REPLACE_RANGE, ids, request.page_token, last)
        if not last:
            break
        request = ListUnrankedPlayersRequest(page_token=last)
    return News(digest, events_applied, page.time_zone if page.HasField("time_zone") else None)
