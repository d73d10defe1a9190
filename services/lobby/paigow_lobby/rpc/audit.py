"""From a name to the ids that the log and the ledger know."""

from paigow_api.v1.audit_pb2 import FindPlayersRequest, FindPlayersResponse
from paigow_lobby.domain.names import player_name
from paigow_lobby.store.sessions import player_of
from paigow_runtime.database import Database
from paigow_runtime.text import name_key
from paigow_runtime.tokens import Caller

MAX_NAMESAKES = 100
MAX_SUGGESTIONS = 10

_NAMED = f"""
    SELECT * FROM players WHERE name_key = $1
    ORDER BY password_hash IS NULL, created_at DESC LIMIT {MAX_NAMESAKES}
"""
_LONGER = f"""
    SELECT DISTINCT ON (name_key) name FROM players WHERE starts_with(name_key, $1)
    ORDER BY name_key LIMIT {MAX_SUGGESTIONS}
"""


class AuditApi:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def find_players(self, request: FindPlayersRequest, _: Caller) -> FindPlayersResponse:
        key = name_key(player_name(request.name))
        if rows := await self._database.fetch(_NAMED, key):
            return FindPlayersResponse(players=map(player_of, rows))
        rows = await self._database.fetch(_LONGER, key)
        return FindPlayersResponse(longer_names=[row["name"] for row in rows])
