"""Reads what `projection.py` has built of tournaments."""

from typing import NamedTuple

from paigow_api.v1.internal_pb2 import StoredScores, StoredTournament
from paigow_api.v1.tournament_pb2 import ListTournamentsRequest, Tournament
from paigow_runtime.database import Connection, Database
from paigow_runtime.paging import Page

_VERSION = """
    SELECT stage, opened_stage, ended, s.seq, (
        SELECT coalesce(sum(seq), 0)::bigint FROM tournament_tables x
        WHERE x.tournament_id = $1 AND x.stage = s.stage
    )
    FROM tournament_states s JOIN tournaments ON tournament_id = table_id WHERE table_id = $1
"""
_OF_STAGE = """
    SELECT table_id, scores, closed FROM tournament_tables WHERE tournament_id = $1 AND stage = $2
"""
_PAGE = """
    SELECT s.number, summary, title, created_by, invitation, series_id
    FROM tournament_states s JOIN tables USING (table_id)
        JOIN tournaments ON tournament_id = table_id
    WHERE s.number < $1 AND ended = $3 AND {} ORDER BY s.number DESC LIMIT $2
"""
_VISIBLE = _PAGE.format("($4 OR NOT private)")
_OWN = _PAGE.format("""table_id IN (
    SELECT table_id FROM tournament_entrants WHERE player_id = $4
    UNION SELECT table_id FROM tables WHERE created_by = $4
)""")
# Encoded scores hold their players' ids as plain text.
_PLAYED = """
    SELECT number, x.table_id
    FROM tournament_entrants e JOIN tournament_tables x ON x.tournament_id = e.table_id
        JOIN tables t ON t.table_id = x.table_id
    WHERE player_id = $1 AND position(convert_to($1, 'UTF8') IN scores) > 0 AND number < $2
    ORDER BY number DESC LIMIT $3
"""
_HAS_ENTERED = "SELECT true FROM tournament_entrants WHERE table_id = $1 AND player_id = $2"


class Version(NamedTuple):
    """This rises with any change to what is shown of a tournament."""

    stage: int
    opened_stage: int
    ended: bool
    seq: int
    table_seqs: int

    @property
    def step(self) -> tuple[int, bool]:
        """Changes when players have somewhere to go."""
        return self.opened_stage, self.ended


class ScoredTable(NamedTuple):
    scores: StoredScores
    closed: bool


async def read(source: Database | Connection, tournament_id: str) -> StoredTournament:
    """Gives a state with `seq` 0 if the tournament's log has not begun."""
    query = "SELECT state FROM tournament_states WHERE table_id = $1"
    state = StoredTournament.FromString(await source.fetchval(query, tournament_id) or b"")
    state.tournament_id = tournament_id
    return state


async def version(database: Database, tournament_id: str) -> Version | None:
    row = await database.fetchrow(_VERSION, tournament_id)
    return Version(*row) if row else None


async def tables_of(database: Database, state: StoredTournament) -> dict[str, ScoredTable]:
    """Reads the tables of the stage that is being played."""
    rows = await database.fetch(_OF_STAGE, state.tournament_id, state.stage) if state.tables else []
    return {i: ScoredTable(StoredScores.FromString(scores), closed) for i, scores, closed in rows}


async def has_entered(database: Database, tournament_id: str, player_id: str) -> bool:
    return bool(await database.fetchval(_HAS_ENTERED, tournament_id, player_id))


async def page_of(
    database: Database, request: ListTournamentsRequest, viewer_id: str, private_too: bool
) -> tuple[list[Tournament], str]:
    page = Page(request)
    query, whose = (_OWN, viewer_id) if request.mine else (_VISIBLE, private_too)
    rows = await database.fetch(query, page.before, page.limit, request.ended, whose)
    kept, token = page.cut(rows, lambda row: row["number"])
    listed = [Tournament.FromString(row["summary"]) for row in kept]
    for each, row in zip(listed, kept, strict=True):
        each.title, each.host_id, each.series_id = row["title"], row["created_by"], row["series_id"]
        each.invitation = row["invitation"] if request.mine else ""
    return listed, token


async def tables_played(
    database: Database, player_id: str, before: int, limit: int
) -> list[tuple[int, str]]:
    """Lists the number and id of each tournament's table that seated a player, newest first."""
    return [(row[0], row[1]) for row in await database.fetch(_PLAYED, player_id, before, limit)]
