"""One moment of the ledger, as an export gets it."""

import asyncio

import pytest

from paigow_api.v1.audit_pb2 import ReadMomentRequest
from paigow_api.v1.settlement_pb2 import ENTRY_KIND_GRANT
from paigow_runtime.database import open_database
from paigow_settlement import main
from paigow_settlement.domain.entries import grant
from paigow_settlement.rpc.audit import AuditApi
from paigow_settlement.store import ledger
from paigow_settlement.store.moment import PAGE, read_moment
from paigow_table.rpc.export import TABLES_PER_PAGE
from paigow_table.rpc.export_moment import Moment


@pytest.fixture
async def books(database_url):
    database = await open_database(database_url, "paigow_settlement", main.MIGRATIONS)
    yield database
    await database.close()


async def pay(connection, players):
    await ledger.post(connection, [grant(ENTRY_KIND_GRANT, each, 5, 1) for each in players])


async def test_what_commits_while_it_is_read_is_in_no_part_of_it(books):
    parts, has_begun = [], asyncio.Event()

    def keep(part):
        parts.append(part)
        has_begun.set()

    async with books.transaction() as connection:
        await pay(connection, ["ann"])
    async with books.transaction() as connection:
        # The reader cannot get to the balances until this has committed.
        await connection.execute("LOCK TABLE balances")
        await pay(connection, ["ben"])
        reading = asyncio.create_task(read_moment(books, keep))
        await has_begun.wait()
    await reading
    assert [each.player_id for part in parts for each in part.minted] == ["ann"]
    balances = [(each.player_id, each.chips) for part in parts for each in part.balances]
    assert balances == [("", -5), ("ann", 5)]


async def test_an_export_gets_every_page_and_holds_no_transaction_meanwhile(books):
    names = [f"{number:08}" for number in range(PAGE + 200)]
    # A table may have no position yet, and a position may have no table.
    posted, logged = names[100:], names[::3]
    async with books.transaction() as connection:
        await pay(connection, names)
        cursors = (
            "INSERT INTO cursors (table_id, seq) SELECT id, id::int FROM unnest($1::text[]) id"
        )
        await connection.execute(cursors, posted)
    parts = AuditApi(books).read_moment(ReadMomentRequest(), None)
    moment = Moment(lambda: anext(parts, None), (await anext(parts)).at_ms)
    open_ones = """
        SELECT count(*) FROM pg_stat_activity
        WHERE datname = current_database() AND state = 'idle in transaction'
    """
    assert await books.fetchval(open_ones) == 0

    pages = [part async for part in moment.minted_and_balances()]
    assert [each.player_id for part in pages for each in part.minted] == names
    assert [each.player_id for part in pages for each in part.balances] == ["", *names]
    found = {}
    for first in range(0, len(logged), TABLES_PER_PAGE):
        found |= await moment.positions(logged[first : first + TABLES_PER_PAGE])
    assert {id: each.seq for id, each in found.items()} == {
        id: int(id) for id in set(logged) & set(posted)
    }
    await parts.aclose()
