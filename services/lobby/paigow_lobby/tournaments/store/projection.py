"""Builds tournaments and their standings from the log, in the directory's transaction."""

from collections import defaultdict
from collections.abc import Sequence

from paigow_api.log import is_of_tournament_itself
from paigow_api.showdowns import fault_in
from paigow_api.v1.events_pb2 import Event
from paigow_api.v1.internal_pb2 import StoredScores, StoredTournament
from paigow_lobby.store.projection import DirectoryProjection
from paigow_lobby.tournaments.domain import course, fold
from paigow_lobby.tournaments.domain.standings import summary_of
from paigow_lobby.tournaments.store import states
from paigow_runtime.database import Connection, columns

_SAVE_STATE = """
    INSERT INTO tournament_states
        (table_id, number, seq, state, summary, ended, stage, due_ms, awaited_tables)
    SELECT $1, number, $2, $3, $4, $5, $6, $7, $8 FROM tables WHERE table_id = $1
    ON CONFLICT (table_id) DO UPDATE
    SET (seq, state, summary, ended, stage, due_ms, awaited_tables) = ($2, $3, $4, $5, $6, $7, $8)
"""
_SAVE_ENTRANTS = """
    WITH gone AS (DELETE FROM tournament_entrants WHERE table_id = $1 AND player_id = ANY($2))
    INSERT INTO tournament_entrants SELECT $1, * FROM unnest($3::text[], $4::boolean[])
    ON CONFLICT (table_id, player_id) DO UPDATE SET playing = excluded.playing
"""
_TABLES = "SELECT table_id, scores FROM tournament_tables WHERE table_id = ANY($1)"
_SAVE_TABLES = """
    INSERT INTO tournament_tables (table_id, tournament_id, stage, seq, scores, closed)
    SELECT * FROM unnest(
        $1::text[], $2::text[], $3::integer[], $4::bigint[], $5::bytea[], $6::boolean[])
    ON CONFLICT (table_id) DO UPDATE
    SET seq = excluded.seq, scores = excluded.scores, closed = excluded.closed
"""


class WithTournaments(DirectoryProjection):
    def objection(self, event: Event) -> str | None:
        # Prizes rest on these rounds, and settlement's objection to one would not hold them back.
        if event.tournament_id and event.HasField("showdown"):
            return fault_in(event.showdown)
        return None

    async def apply(self, connection: Connection, events: Sequence[Event]) -> None:
        at_tables: list[Event] = []
        by_tournament: defaultdict[str, list[Event]] = defaultdict(list)
        for event in events:
            is_own = is_of_tournament_itself(event)
            (by_tournament[event.table_id] if is_own else at_tables).append(event)
        await super().apply(connection, at_tables)
        for tournament_id, own in by_tournament.items():
            await _apply_own(connection, tournament_id, own)
        of_tournaments = (event for event in at_tables if event.tournament_id)
        if scored := [e for e in of_tournaments if e.WhichOneof("kind") in fold.SCORED_KINDS]:
            await _apply_at_tables(connection, scored)


async def _apply_own(connection: Connection, tournament_id: str, events: list[Event]) -> None:
    state = await states.read(connection, tournament_id)
    before = _who_plays(state)
    for event in events:
        fold.apply(state, event)
    await connection.execute(
        _SAVE_STATE,
        tournament_id,
        state.seq,
        state.SerializeToString(deterministic=True),
        summary_of(state).SerializeToString(),
        bool(state.ended_at_ms),
        state.stage,
        course.due_ms(state),
        0 if state.ended_at_ms else len(state.tables),
    )
    if (after := _who_plays(state)) != before:
        gone, changed = list(before.keys() - after.keys()), list(after.items() - before.items())
        await connection.execute(_SAVE_ENTRANTS, tournament_id, gone, *columns(changed, 2))


def _who_plays(state: StoredTournament) -> dict[str, bool]:
    return {p: not (each.left or state.ended_at_ms) for p, each in state.entrants.items()}


async def _apply_at_tables(connection: Connection, events: list[Event]) -> None:
    last = {event.table_id: event for event in events}
    tables: defaultdict[str, StoredScores] = defaultdict(StoredScores)
    for table_id, scores in await connection.fetch(_TABLES, list(last)):
        tables[table_id].ParseFromString(scores)
    for event in events:
        fold.apply_at_table(tables[event.table_id], event)
    rows = [
        (
            table_id,
            event.tournament_id,
            tables[table_id].stage.stage,
            event.seq,
            tables[table_id].SerializeToString(),
            event.HasField("table_closed"),
        )
        for table_id, event in last.items()
    ]
    await connection.execute(_SAVE_TABLES, *columns(rows, 6))
