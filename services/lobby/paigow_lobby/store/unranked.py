"""Reads who is kept off the leaderboard: the banned, the erased, and those taken off it."""

from paigow_api.v1.club_pb2 import Club
from paigow_runtime.database import Database

PAGE_SIZE = 10_000

_UNRANKED = """(
    SELECT player_id FROM players WHERE banned OR erased
    UNION SELECT player_id FROM profiles WHERE unranked
) unranked"""
_DIGEST = f"""
    SELECT sha256(coalesce(string_agg(player_id, ' ' ORDER BY player_id), '')::bytea),
        (SELECT described FROM club)
    FROM {_UNRANKED}
"""
_PAGE = f"SELECT player_id FROM {_UNRANKED} WHERE player_id > $1 ORDER BY player_id LIMIT $2"


async def digest_and_zone(database: Database) -> tuple[bytes, str]:
    """Returns the list's digest and the club's zone. Settlement polls for both, in one query."""
    ((digest, club),) = await database.fetch(_DIGEST)
    return digest, Club.FromString(club or b"").time_zone


async def page(database: Database, after: str) -> tuple[list[str], str]:
    """Returns a page of their ids, and the id after which the next begins, or "" at the end."""
    ids = [row[0] for row in await database.fetch(_PAGE, after, PAGE_SIZE)]
    return ids, ids[-1] if len(ids) == PAGE_SIZE else ""
