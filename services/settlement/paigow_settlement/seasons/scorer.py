"""Follows the ledger through the log, and counts what it has settled.

It has cursors of its own, so the ledger never waits for a review. That also makes history from
before an upgrade, and rounds that an older replica settled, no different from a round just played.
"""

import asyncio
import logging
import time
from typing import NamedTuple

from paigow_runtime.clock import now_ms
from paigow_runtime.database import Database
from paigow_runtime.feed.source import Source
from paigow_runtime.outages import OUTAGES, describe
from paigow_settlement.seasons import counting, cursors, standings, state
from paigow_settlement.store.unranked import News

log = logging.getLogger(__name__)

# These bound its cost. In a busier club a visit to a table finds more rounds, for the same writes.
REST_PER_SECOND_OF_WORK = 2
OPEN_TABLES_PER_SECOND = 25
# A longer batch was waiting through an outage, and not working.
MAX_SECONDS_OF_WORK = 3


class Batch(NamedTuple):
    caught_up_tables: int
    """The open tables that it left with nothing to count."""
    is_full: bool


class Scorer:
    def __init__(self, database: Database, source: Source) -> None:
        self._database = database
        self._source = source
        self._news = asyncio.Queue[News](maxsize=1)
        self._heeded: News | None = None
        self._last_problem = ""

    def hear(self, news: News) -> None:
        """Wakes it. It makes no query unless the news has changed, or it has work left."""
        if self._news.full():
            self._news.get_nowait()
        self._news.put_nowait(news)

    async def run(self) -> None:
        done: News | None = None
        more = False
        while True:
            if not more or self._news.full():
                news = await self._news.get()
            if news == done:
                continue
            began, done, batch = time.monotonic(), None, Batch(0, is_full=False)
            try:
                await self.heed(news)
                batch = await self.count_batch()
                if not batch.is_full and not await cursors.any_behind(self._database):
                    done, self._last_problem = news, ""
            except Exception as error:
                # No fault in the boards may stop the ledger, as the end of this task would.
                self._report(error)
            more, worked = batch.is_full, min(time.monotonic() - began, MAX_SECONDS_OF_WORK)
            paced = batch.caught_up_tables / OPEN_TABLES_PER_SECOND
            await asyncio.sleep(max(REST_PER_SECOND_OF_WORK * worked, paced))

    async def heed(self, news: News) -> None:
        """Follows a change of zone, or of who is unranked."""
        before = self._heeded
        if news.time_zone is not None and (not before or before.time_zone != news.time_zone):
            await state.set_zone(self._database, news.time_zone, now_ms())
        more = not before or not news.digest or before.digest != news.digest
        while more:
            async with self._database.transaction() as connection:
                await state.lock(connection)
                more = await standings.follow_unranked(connection)
        self._heeded = news

    async def count_batch(self) -> Batch:
        if await cursors.list_older_tables(self._database):
            return Batch(0, is_full=True)
        if not (claimed := await cursors.claim(self._database, counting.TABLES_PER_BATCH)):
            return Batch(0, is_full=False)
        calendar, stretches, unfinished = await state.calendar(self._database), [], []
        for due in claimed:
            try:
                stretch = await counting.read(self._source, calendar, due, len(claimed))
            except Exception as error:
                # The table waits out its claim, so that a lost archive holds up no other.
                self._report(error)
                continue
            stretches.append(stretch)
            unfinished.append(stretch.cursor.seq < due.goal)
        async with self._database.transaction() as connection:
            if not await state.lock(connection):
                await cursors.release(connection, [due.cursor.table_id for due in claimed])
                return Batch(0, is_full=False)
            await counting.write(connection, False, stretches)
        closed = sum(stretch.cursor.closed for stretch in stretches)
        is_full = any(unfinished) or len(stretches) == counting.TABLES_PER_BATCH
        return Batch(unfinished.count(False) - closed, is_full)

    def _report(self, error: Exception) -> None:
        """Logs the first of each sort of failure until it has caught up again."""
        if (problem := type(error).__name__) == self._last_problem:
            return
        self._last_problem = problem
        if isinstance(error, OUTAGES):
            log.warning("cannot update the boards; retrying", extra={"cause": describe(error)})
        else:
            log.error("cannot update the boards; retrying", exc_info=error)
