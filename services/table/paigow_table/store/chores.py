"""Keeps when each chore, the backup or the archiver's pass, last succeeded."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from paigow_api.v1.admin_pb2 import ChoreStatus
from paigow_runtime.database import Database
from paigow_table.settings import Chore

# A chore is late once it has overrun its period by half, and by at least this.
MIN_GRACE_SECONDS = 3600

_RECORD = """
    INSERT INTO chores (name, store, done_at) VALUES ($1, $2, coalesce($3, now()))
    ON CONFLICT (name) DO UPDATE SET store = excluded.store, done_at = excluded.done_at
"""
_EXPECT = "INSERT INTO chores (name) SELECT unnest($1::text[]) ON CONFLICT DO NOTHING"
_LAST = """
    SELECT store, extract(epoch FROM now() - coalesce(done_at, expected_since))::float8
    FROM chores WHERE name = $1
"""


class LastSuccess(NamedTuple):
    store: str
    """It is empty if there has been none."""
    age_seconds: float
    """If there has been none, this counts from when one was first expected."""


async def record_chore(
    database: Database, name: Chore, store: str, as_of: datetime | None = None
) -> None:
    await database.execute(_RECORD, name, store, as_of)


async def expect_chores(database: Database, names: Iterable[Chore]) -> None:
    await database.execute(_EXPECT, list(names))


async def last_success(database: Database, name: Chore) -> LastSuccess:
    return LastSuccess(*(await database.fetchrow(_LAST, name) or ("", 0)))


async def describe_chores(database: Database, periods: Mapping[Chore, int]) -> list[ChoreStatus]:
    """Describes those that are scheduled. `periods` has the seconds between the runs of each."""
    found = []
    for name, period in periods.items():
        last = await last_success(database, name)
        found.append(
            ChoreStatus(
                name=name,
                ever_done=bool(last.store),
                age_seconds=max(0, int(last.age_seconds)),
                max_age_seconds=period + max(period // 2, MIN_GRACE_SECONDS),
            )
        )
    return found
