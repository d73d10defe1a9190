"""Counts the whole log again into a draft, and mends the rows in use where they differ from it."""

import contextlib
import secrets
from collections.abc import AsyncGenerator, AsyncIterator
from functools import partial
from typing import Any

import asyncpg

from paigow_api.v1.audit_pb2 import RebuildStep
from paigow_runtime.database import Connection, Database
from paigow_runtime.feed.source import Source
from paigow_runtime.outages import OUTAGES
from paigow_settlement.seasons import counting, cursors, state
from paigow_settlement.seasons.cursors import Due
from paigow_settlement.seasons.tally import Cursor

ROWS_TOGETHER = 2000
# Each table of sums, with the columns of its key after `draft`.
KEYS = {
    "season_standings": ("player_id", "season", "rounds"),
    "season_counts": ("rounds", "measure", "level", "season", "prefix"),
    "season_progress": ("player_id", "day"),
    "season_mistakes": ("player_id", "kind"),
}

_TABLES = f"""
    SELECT table_id, seq, coalesce({cursors.SETTLED}, 0) AS settled FROM season_cursors s
    WHERE NOT draft AND table_id > $1 ORDER BY table_id LIMIT $2
"""
_CURSORS = "SELECT * FROM season_cursors WHERE draft = $1 AND table_id = ANY($2)"


class Rebuild:
    def __init__(self, database: Database, source: Source) -> None:
        self._database = database
        self._source = source
        self._id = secrets.token_hex(8)
        self._locked = partial(state.rebuilding, database, self._id)

    async def steps(self) -> AsyncGenerator[RebuildStep]:
        await state.begin_rebuild(self._database, self._id)
        try:
            async for step in self._drop_draft():
                yield step
            while await cursors.list_older_tables(self._database):
                yield RebuildStep()
            async for step in self._count(paused=False):
                yield step
            # Play has gone on, so the rows in use stand still while the draft draws level.
            async for step in self._count(paused=True):
                yield step
            for table in KEYS:
                async for step in self._mend(table):
                    yield step
            async for step in self._drop_draft():
                yield step
        finally:
            with contextlib.suppress(*OUTAGES):
                await state.end_rebuild(self._database, self._id)

    async def _drop_draft(self) -> AsyncIterator[RebuildStep]:
        for table in ("season_cursors", *KEYS):
            some = f"ARRAY(SELECT ctid FROM {table} WHERE draft LIMIT {ROWS_TOGETHER})"
            status = ""
            while status != "DELETE 0":
                async with self._locked() as connection:
                    status = await connection.execute(
                        f"DELETE FROM {table} WHERE ctid = ANY({some})"
                    )
                yield RebuildStep()

    async def _count(self, *, paused: bool) -> AsyncIterator[RebuildStep]:
        """Goes through the tables, and brings the draft level with the rows in use."""
        after, events = "", 0
        while True:
            async with self._locked(pause=paused) as connection:
                rows = await connection.fetch(_TABLES, after, counting.TABLES_PER_BATCH)
                if paused and not rows:
                    await connection.execute("UPDATE season_state SET events = $1", events)
            if not rows:
                return
            goals = {
                row["table_id"]: min(row["seq"], row["settled"]) if paused else row["settled"]
                for row in rows
            }
            for draft in (True,) if paused else (False, True):
                while await self._count_batch(draft, goals):
                    yield RebuildStep()
            yield await self._mend_cursors(list(goals)) if paused else RebuildStep()
            after, events = rows[-1]["table_id"], events + sum(goals.values())

    async def _count_batch(self, draft: bool, goals: dict[str, int]) -> bool:
        """Counts some events of the tables that are short of their goals, if any are."""
        found = await self._cursors(draft, list(goals))
        if behind := [Due(c, goals[c.table_id]) for c in found if c.seq < goals[c.table_id]]:
            read = partial(counting.read, self._source, await state.calendar(self._database))
            stretches = [await read(due, len(behind)) for due in behind]
            async with self._locked() as connection:
                await counting.write(connection, draft, stretches)
        return bool(behind)

    async def _cursors(self, draft: bool, table_ids: list[str]) -> list[Cursor]:
        rows = await self._database.fetch(_CURSORS, draft, table_ids)
        found = {row["table_id"]: cursors.cursor_of(row) for row in rows}
        return [found.get(table_id, Cursor(table_id)) for table_id in table_ids]

    async def _mend_cursors(self, table_ids: list[str]) -> RebuildStep:
        step, right = RebuildStep(rebuilt=len(table_ids)), []
        in_use, drafted = [await self._cursors(draft, table_ids) for draft in (False, True)]
        for was, now in zip(in_use, drafted, strict=True):
            if was != now:
                right.append(now)
                before, after = _shown(was._asdict()), _shown(now._asdict())
                step.differences.add(subject=f"table {now.table_id}", was=before, now=after)
        if right:
            async with self._locked() as connection:
                await cursors.save(connection, False, right)
        return step

    async def _mend(self, table: str) -> AsyncIterator[RebuildStep]:
        after: tuple[Any, ...] | None = ()
        while after is not None:
            step = RebuildStep()
            async with self._locked() as connection:
                after = await _mend_rows(connection, table, after, step)
            yield step


async def _mend_rows(
    connection: Connection, table: str, after: tuple[Any, ...], step: RebuildStep
) -> tuple[Any, ...] | None:
    """Mends the next rows in order of key. Returns the last key, or None at the table's end."""
    width, names = len(KEYS[table]), ", ".join(KEYS[table])
    later = f"AND ({names}) > ({_marks(2, width)})" if after else ""
    query = f"SELECT * FROM {table} WHERE draft = $1 {later} ORDER BY {names} LIMIT {ROWS_TOGETHER}"
    in_use, drafted = [
        {tuple(row)[1 : 1 + width]: row for row in await connection.fetch(query, draft, *after)}
        for draft in (False, True)
    ]
    last = min(
        (max(rows) for rows in (in_use, drafted) if len(rows) == ROWS_TOGETHER), default=None
    )
    for key in sorted(key for key in in_use.keys() | drafted.keys() if not last or key <= last):
        was, now = (_values(rows.get(key), width) for rows in (in_use, drafted))
        if was == now:
            continue
        subject = " ".join(map(str, (table.removeprefix("season_"), "of", *key)))
        step.differences.add(subject=subject, was=_shown(was), now=_shown(now))
        delete = f"DELETE FROM {table} WHERE NOT draft AND ({names}) = ({_marks(1, width)})"
        await connection.execute(delete, *key)
        if now:
            insert = f"INSERT INTO {table} VALUES (false, {_marks(1, width + len(now))})"
            await connection.execute(insert, *key, *now.values())
    return last


def _marks(first: int, count: int) -> str:
    return ", ".join(f"${number}" for number in range(first, first + count))


def _values(row: asyncpg.Record | None, key_width: int) -> dict[str, Any]:
    return dict(list(row.items())[1 + key_width :]) if row else {}


def _shown(values: dict[str, Any]) -> str:
    parts = [
        f"{name} {f'of {len(value)} bytes' if isinstance(value, bytes) else value}"
        for name, value in values.items()
    ]
    return ", ".join(parts) or "absent"
