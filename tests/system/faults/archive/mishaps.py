"""What can befall an archiver and its store. Each is mended before its turn ends.

Other faults may strike meanwhile, so each is tried until it has really met an archiver at work.
"""

import asyncio
import json
import time
from contextlib import asynccontextmanager
from functools import partial

from paigow_runtime.outages import retry_while_unavailable
from tests.support.playing import query
from tests.support.waiting import eventually
from tests.system.faults.archive.forks import STEPS, forked

PATIENCE_SECONDS = 240
RETRY_SECONDS = 0.5
KILLED_AT = list(STEPS)[2:]
OVERTAKEN_AT = ("before it reads the log", "after the read-back")
# With each failure of the store, these are the step that it strikes at, and the archiver's words.
STORE_FAILURES = {
    "killed": ("after the upload", "cannot read"),
    "full": ("before the upload", "quota"),
    "damaging": ("after the upload", "back damaged"),
}

_SEGMENTS = "SELECT count(*) FROM paigow_table.segments"
_WAITING = """
    SELECT FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event_type = 'Lock' AND query ~ 'INTO segments'
"""


class Mishaps:
    def __init__(self, stack, bucket, parties):
        self._stack, self._bucket, self._parties = stack, bucket, parties

    def every_one(self):
        """Returns how to deal each, by its name."""
        return {
            **{f"kill an archiver {step}": partial(self._kill, step) for step in KILLED_AT},
            **{f"overtake one {step}": partial(self._overtake, step) for step in OVERTAKEN_AT},
            "freeze one in its transaction, with another waiting": self._collide,
            **{f"a {how} store": partial(self._fail_store, how) for how in STORE_FAILURES},
            "a frozen store": self._freeze_store,
            "fill the store between commit and seal": self._lose_seal,
        }

    def archiver(self, step=None):
        arguments = "admin", "archive", "--older-than", "1s", "--json"
        where = "--data", self._stack.data, "--database-url", self._stack.admin_database_url
        return forked(*arguments, *where, env=self._bucket.env, step=step)

    @asynccontextmanager
    async def archiver_stopped(self, step):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            async with self.archiver(step) as archiver:
                if await archiver.stops():
                    yield archiver
                    return
                moved = await report_of(archiver)
            assert time.monotonic() < deadline, f"no archiver came to its step: {moved}"
            await asyncio.sleep(RETRY_SECONDS)

    async def archive(self):
        """Runs archivers until one has gone through all tables, and returns its report."""

        async def finished():
            async with self.archiver() as archiver:
                moved = await report_of(archiver)
            return moved and not moved["overtaken"] and moved

        return await eventually(finished, PATIENCE_SECONDS, RETRY_SECONDS)

    async def play_goes_on(self):
        before = [party.rounds for party in self._parties]

        def every_table_has_played():
            return all(p.rounds > n for p, n in zip(self._parties, before, strict=True))

        await eventually(every_table_has_played, PATIENCE_SECONDS)

    async def segments(self):
        return (await self._query(_SEGMENTS))[0][0]

    async def _query(self, statement):
        attempt = partial(query, self._stack.admin_database_url, statement)
        return await retry_while_unavailable("ask Postgres", attempt)

    async def _kill(self, step):
        async with self.archiver_stopped(step) as archiver:
            await archiver.kill()

    async def _overtake(self, step):
        async def is_overtaken():
            async with self.archiver_stopped(step) as slow:
                # A buy-in under way can leave the second with nothing to take.
                if not (await self.archive())["segments"]:
                    return False
                slow.thaw()
                moved = await report_of(slow)
                assert not (moved and moved["segments"]), "both archivers committed"
                return moved and moved["overtaken"]

        await eventually(is_overtaken, PATIENCE_SECONDS)

    async def _collide(self):
        async def one_gives_way():
            async with (
                self.archiver_stopped("inside its transaction") as first,
                self.archiver() as second,
            ):

                async def has_caught_up():
                    return second.has_ended or await self._query(_WAITING)

                await eventually(has_caught_up, PATIENCE_SECONDS, poll_seconds=0.2)
                await self.play_goes_on()
                first.thaw()
                won, lost = await report_of(first), await report_of(second)
                return won and lost and won["segments"] and lost["overtaken"]

        await eventually(one_gives_way, PATIENCE_SECONDS)

    async def _fail_store(self, how):
        step, words = STORE_FAILURES[how]
        async with self.archiver_stopped(step) as archiver, getattr(self._bucket, how)():
            before = await self.segments()
            archiver.thaw()
            status, output = await archiver.outcome()
            assert await self.segments() == before, f"rows went to a {how} store"
            assert status == 2 and words in output, output
            await self.play_goes_on()

    async def _freeze_store(self):
        async with self.archiver_stopped("before the upload") as archiver:
            async with self._bucket.frozen():
                before = await self.segments()
                archiver.thaw()
                await self.play_goes_on()
                await self.play_goes_on()
                assert await self.segments() == before, "rows went to a frozen store"
            await report_of(archiver)

    async def _lose_seal(self):
        async with (
            self.archiver_stopped("between commit and seal") as archiver,
            self._bucket.full(),
        ):
            archiver.thaw()
            status, output = await archiver.outcome()
            assert status == 2 and "cannot write" in output, output


async def report_of(archiver):
    """Returns None if it failed as it may, with one line that names the cause."""
    status, output = await archiver.outcome()
    if status > 0 and output.startswith("Error: ") and len(output.splitlines()) == 1:
        assert "database" in output or "safe to run this again" in output, output
        return None
    assert status == 0, output
    return json.loads(output)
