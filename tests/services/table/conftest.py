import time

import pytest

from paigow_runtime.database import open_database
from paigow_table.ops import MIGRATIONS, SCHEMA
from paigow_table.store.takeover import gathering_store
from tests.simulation.memory_store import memory_store


@pytest.fixture
async def database(database_url):
    database = await open_database(database_url, SCHEMA, MIGRATIONS)
    yield database
    await database.close()


@pytest.fixture
def postgres(database):
    return gathering_store(database)


@pytest.fixture
def memory():
    return memory_store(time.monotonic)


@pytest.fixture(params=["memory", pytest.param("postgres", marks=pytest.mark.server)])
def store(request):
    """Each kind of store in turn."""
    return request.getfixturevalue(request.param)
