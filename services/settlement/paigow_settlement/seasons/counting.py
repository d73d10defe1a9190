"""Reads stretches of tables' logs, and adds each to the boards and to progress once."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from paigow_api.log import is_known
from paigow_api.v1.events_pb2 import Event
from paigow_api.v1.internal_pb2 import ReadLogRequest
from paigow_runtime.database import Connection
from paigow_runtime.feed.source import Source
from paigow_runtime.outages import Outage
from paigow_settlement.seasons import cursors, mistakes, progress, standings, state
from paigow_settlement.seasons.calendar import Calendar
from paigow_settlement.seasons.cursors import Due
from paigow_settlement.seasons.tally import Cursor, Tally

TABLES_PER_BATCH = 50
EVENTS_PER_BATCH = 5000
MAX_EVENTS_PER_READ = 1000

_NOTE = "UPDATE season_state SET events = events + $1, latest_ms = greatest(latest_ms, $2)"


class Stretch(NamedTuple):
    after_seq: int
    cursor: Cursor
    tally: Tally


async def read(source: Source, calendar: Calendar, due: Due, tables_in_batch: int) -> Stretch:
    """Counts a table's next events, up to its share of a batch."""
    cursor, tally = due.cursor, Tally(calendar)
    limit = min(due.goal - cursor.seq, EVENTS_PER_BATCH // tables_in_batch, MAX_EVENTS_PER_READ)
    request = ReadLogRequest(table_id=cursor.table_id, after_seq=cursor.seq, limit=limit)
    if not (events := (await source.read_log(request)).events):
        raise Outage(f"the log of {cursor.table_id} has no event {cursor.seq + 1}")
    for event in map(Event.FromString, events):
        if not is_known(event):
            raise Outage(f"event {event.seq} of {cursor.table_id} is newer than this replica")
        if event.HasField("showdown"):
            tally.add_round(cursor, event)
            # The ledger shares this thread, and waits for one round's reviews at most.
            await asyncio.sleep(0)
        cursor = cursor.after(event)
    return Stretch(due.cursor.seq, cursor, tally)


async def write(connection: Connection, draft: bool, stretches: Sequence[Stretch]) -> None:
    """Adds the stretches and moves their cursors. The caller holds the writers' lock.

    It drops a stretch that another replica has added, or that was dated before a change of zone.
    """
    calendar = await state.calendar(connection)
    reached = await cursors.lock(connection, draft, [each.cursor.table_id for each in stretches])
    tally, moved, events = Tally(calendar), [], 0
    for after_seq, cursor, own in stretches:
        if reached[cursor.table_id] == after_seq and own.calendar.changes == calendar.changes:
            tally.include(own)
            moved.append(cursor)
            events += cursor.seq - after_seq
    await cursors.save(connection, draft, moved)
    if tally.sums:
        await standings.add(connection, draft, tally)
        await progress.add(connection, draft, tally)
    if tally.mistakes:
        await mistakes.add(connection, draft, tally)
    if not draft:
        await connection.execute(_NOTE, events, tally.latest_ms)
