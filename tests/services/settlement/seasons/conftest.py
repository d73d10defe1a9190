import pytest

from paigow_runtime.database import open_database
from paigow_settlement import ops
from paigow_table import ops as table_ops
from paigow_table.store.log import PostgresLog
from tests.services.settlement.seasons.club import Club


@pytest.fixture
async def club(database_url):
    log_database = await open_database(database_url, table_ops.SCHEMA, table_ops.MIGRATIONS)
    database = await open_database(database_url, ops.SCHEMA, ops.MIGRATIONS)
    log = PostgresLog(log_database)
    club = Club(database, log, await log.epoch())
    await club.offers.offer(100_000)
    yield club
    await database.close()
    await log_database.close()
