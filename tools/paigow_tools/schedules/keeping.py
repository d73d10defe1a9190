"""Runs a chore whenever it is due. Postgres knows when that is, so a restart changes nothing."""

import asyncio
from contextlib import AbstractAsyncContextManager, suppress
from typing import NoReturn

import asyncpg

from paigow_runtime.database import Database, connected_to_schema
from paigow_runtime.outages import OUTAGES
from paigow_table import ops as table_service
from paigow_tools.output.chore_status import chore_sentence, is_late
from paigow_tools.schedules.settings import Schedule
from paigow_tools.stack import Stack, StackError
from paigow_tools.stack.messages import one_line, say

# Postgres is asked this often, since a timer stands still while a laptop sleeps.
LOOK_SECONDS = 60
FIRST_RETRY_SECONDS = 60
MAX_RETRY_SECONDS = 3600
DATABASE_SECONDS = 15


async def keep_schedule(stack: Stack, schedule: Schedule) -> None:
    keeper = _Keeper(stack, schedule)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(keeper.run_when_due())
        tasks.create_task(keeper.warn_when_late())


class _Keeper:
    def __init__(self, stack: Stack, schedule: Schedule) -> None:
        self._stack = stack
        self._schedule = schedule
        self._job = stack.job(schedule.chore)
        self._look_seconds = min(LOOK_SECONDS, schedule.period)
        self._failures = 0

    async def run_when_due(self) -> NoReturn:
        while True:
            if (wait := await self._seconds_until_due()) > 0:
                await asyncio.sleep(min(wait, self._look_seconds))
                continue
            await self._run()
            # Even a success waits, since another archiver may have been at work in its place.
            retry = FIRST_RETRY_SECONDS * 2 ** max(0, self._failures - 1)
            await asyncio.sleep(min(retry, MAX_RETRY_SECONDS, self._schedule.period))

    async def warn_when_late(self) -> NoReturn:
        """This runs apart from the chore, which may hang."""
        periods, was_late = {self._schedule.chore: self._schedule.period}, False
        while True:
            # The first run after a long stop gets its chance before any warning.
            await asyncio.sleep(self._look_seconds)
            with suppress(asyncpg.PostgresError, *OUTAGES):
                async with self._connected() as database:
                    [status] = await table_service.describe_chores(database, periods)
                if is_late(status) and not was_late:
                    say(f"Warning: {chore_sentence(status)} (see {self._job.log})")
                was_late = is_late(status)

    async def _seconds_until_due(self) -> float:
        try:
            async with self._connected() as database:
                last = await table_service.last_success(database, self._schedule.chore)
        except (asyncpg.PostgresError, *OUTAGES):
            return self._look_seconds
        # A success in the future is from before the clock was set back.
        if last.store != self._schedule.store or last.age_seconds < 0:
            return 0
        return self._schedule.period - last.age_seconds

    async def _run(self) -> None:
        chore = self._schedule.chore
        try:
            await self._job.run(self._schedule.arguments, self._stack.admin_database_url)
        except (StackError, OSError) as failure:
            if not self._failures:
                say(f"Warning: {one_line(failure)}. Play goes on, and it will be tried again")
            self._failures += 1
        else:
            if self._failures:
                say(f"The scheduled {chore} works again")
            self._failures = 0

    def _connected(self) -> AbstractAsyncContextManager[Database]:
        limits = {"timeout": DATABASE_SECONDS, "command_timeout": DATABASE_SECONDS}
        url = self._stack.database_url("table")
        return connected_to_schema(url, table_service.SCHEMA, **limits)
