"""What a service's connections do while a standby is away, and when their server is demoted."""

import asyncio
import socket
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from itertools import count
from urllib.parse import urlsplit

import pytest

from paigow_runtime.database import connected, open_database, pool
from paigow_runtime.outages import OUTAGES, Outage, retry_while_unavailable
from paigow_table.engine.chain import Head
from paigow_table.engine.storage import Append
from paigow_table.ops import MIGRATIONS, SCHEMA
from paigow_table.store import postgres_store
from paigow_table.store.takeover import gathering_store
from tests.support.bare_events import bet
from tests.support.playing import query
from tests.support.waiting import eventually

WAITING = "FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
TABLE_IDS = map("T{}".format, count())


class Site:
    def __init__(self, url, cleanup):
        self.url, self._cleanup = url, cleanup
        self.table_id = next(TABLE_IDS)

    async def replica(self):
        database = await open_database(self.url, SCHEMA, MIGRATIONS)
        self._cleanup.push_async_callback(database.close)
        await database.execute("SELECT 1")
        return database

    @asynccontextmanager
    async def standby_away(self, *databases):
        """Yields once each database's connection knows that commits must wait."""
        await self._name_standbys("absent")
        try:
            for database in databases:
                await eventually(lambda d=database: d.fetchval("SHOW synchronous_standby_names"))
            # The checkpointer is the one that makes commits wait, and this is answered by it.
            await query(self.url, "CHECKPOINT")
            yield
        finally:
            await self._name_standbys("")

    async def start_append(self, database):
        append = Append(self.table_id, Head(), [bet(self.table_id, Head(), 10)])
        task = asyncio.create_task(postgres_store(database).log.commit([append]))
        await eventually(self.waiting)
        return task

    async def waiting(self):
        return len(await query(self.url, f"SELECT {WAITING}"))

    async def is_visible(self):
        statement = "SELECT FROM paigow_table.events WHERE table_id = $1"
        return bool(await query(self.url, statement, self.table_id))

    async def _name_standbys(self, names):
        await query(self.url, f"ALTER SYSTEM SET synchronous_standby_names = '{names}'")
        await query(self.url, "SELECT pg_reload_conf()")


@pytest.fixture
async def site(own_postgres):
    async with AsyncExitStack() as cleanup:
        yield Site(own_postgres.url(), cleanup)


async def test_a_commit_that_outwaits_its_service_stays_hidden(site, monkeypatch):
    monkeypatch.setattr(pool, "QUERY_SECONDS", 1.5)
    database = await site.replica()
    async with site.standby_away(database):
        with pytest.raises(OUTAGES):
            await (await site.start_append(database))
        for _ in range(3):
            with pytest.raises(Outage, match="waiting for a synchronous standby"):
                await database.fetchval("SELECT 1")
        assert (await site.waiting(), await site.is_visible()) == (1, False)
    await eventually(site.is_visible)
    assert await retry_while_unavailable("read", lambda: database.fetchval("SELECT 1")) == 1


async def test_a_commit_whose_caller_leaves_stays_hidden(site):
    database = await site.replica()
    async with site.standby_away(database):
        (append := await site.start_append(database)).cancel()
        with suppress(asyncio.CancelledError, TimeoutError):
            await append
        assert (await site.waiting(), await site.is_visible()) == (1, False)


@pytest.mark.parametrize("ending", ["pg_cancel_backend", "pg_terminate_backend"])
@pytest.mark.parametrize(
    "read",
    [
        lambda store, table_id: store.log.read(table_id, 0),
        lambda store, table_id: store.log.read_range(table_id, 1, 1),
        lambda store, table_id: store.relay.unsent([table_id], 1),
    ],
    ids=["load", "export", "relay"],
)
async def test_a_commit_that_shows_too_soon_is_not_acknowledged_or_read(site, ending, read):
    writer, reader = await site.replica(), await site.replica()
    async with site.standby_away(writer, reader):
        append = await site.start_append(writer)
        await query(site.url, f"SELECT {ending}(pid) {WAITING}")
        with pytest.raises(OUTAGES):
            await append
        await eventually(site.is_visible)
        reading = asyncio.create_task(read(gathering_store(reader), site.table_id))
        await eventually(site.waiting)
        assert not reading.done()
    assert len(await reading) == 1


async def test_connections_that_have_become_read_only_are_given_up(site):
    database = await site.replica()
    async with database.connection() as one, database.connection() as two:
        for connection in (one, two):
            await connection.execute("SET default_transaction_read_only = on")
    with pytest.raises(Outage, match="read-only"):
        await database.execute("DELETE FROM replicas")
    await asyncio.gather(*(database.execute("DELETE FROM replicas") for _ in range(2)))


async def test_a_silent_host_does_not_keep_the_next_from_being_tried(own_postgres):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        hosts = f"@127.0.0.1:{silent.getsockname()[1]},"
        url = own_postgres.url().replace("@", hosts) + "&connect_timeout=3"
        async with connected(url) as connection:
            assert await connection.fetchval("SELECT 1") == 1


async def test_a_host_that_does_not_know_the_role_yet_is_passed_over(own_postgres, database_url):
    behind = urlsplit(database_url).netloc.partition("@")[2]
    async with connected(own_postgres.url().replace("@", f"@{behind},")) as connection:
        assert await connection.fetchval("SELECT inet_server_port()") == own_postgres.port
