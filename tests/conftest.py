"""The test run's options, and fixtures for real servers, which start only when a test asks."""

import asyncio
import gc
import os

import pytest
from hypothesis import settings

import paigow_tools  # noqa: F401 - it prepares gRPC, before any test uses that
from tests.support.halves import is_in_server_folder, needs_server
from tests.support.progress import ProgressByFile
from tests.support.scheduling import BySharedStack, start_order, worker_count

settings.register_profile("paigow", derandomize=True, deadline=None, database=None)
settings.load_profile("paigow")

SERVERS = pytest.StashKey()
# These say how to get servers. Any other setting could point a test at the user's own game.
KEPT_SETTINGS = (
    "PAIGOW_CACHE_DIR",
    "PAIGOW_CONDA_CHANNEL",
    "PAIGOW_FETCH",
    "PAIGOW_LOG_LEVEL",
    "PAIGOW_PYTHON",
    "PAIGOW_REQUIRE_ALL",
    "PAIGOW_TEST_",
)
# Java spends a fifth of Kafka's start on verifying its classes.
UNVERIFIED_CLASSES = "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
# With Python's 700, looking for garbage takes a tenth of a worker's time.
ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000
MARKERS = (
    "server: needs a server or a browser, so --fast leaves it out",
    "faults: the fault suite, which --faults runs alone",
    "failover: Postgres's failovers, which --failovers runs alone",
    "simulation: runs only with --simulate, and then alone",
)


def pytest_addoption(parser):
    group = parser.getgroup("paigow", "Pai Gow")
    group.addoption("--fast", action="store_true", help="only tests with no server or browser")
    group.addoption("--faults", action="store_true", help="only the fault suite")
    group.addoption("--simulate", action="store_true", help="only the simulation")
    group.addoption("--failovers", type=int, default=0, help="only this many of Postgres's")
    group.addoption("--seed", type=int, default=1, help="the seed of the faults or the simulation")
    group.addoption("--minutes", type=float, default=0, help="go on with either for this long")


def pytest_ignore_collect(collection_path, config):
    """Spares `--fast` the imports of tests that it would leave out anyway."""
    return (config.option.fast and is_in_server_folder(collection_path)) or None


def pytest_itemcollected(item):
    if needs_server(item):
        item.add_marker("server")


def pytest_collection_modifyitems(config, items):
    if left_out := [item for item in items if not _is_wanted(item, config.option)]:
        config.hook.pytest_deselected(items=left_out)
        items[:] = [item for item in items if _is_wanted(item, config.option)]
    if hasattr(config, "workerinput"):
        items.sort(key=start_order)


def _is_wanted(item, option):
    markers = {marker.name for marker in item.iter_markers()}
    if option.fast and "server" in markers:
        return False
    if option.failovers:
        return "failover" in markers
    if "simulation" in markers:
        return option.simulate
    return "faults" in markers if option.faults else not option.simulate


def pytest_xdist_auto_num_workers(config):
    # With None, xdist reads its own variable.
    return None if "PYTEST_XDIST_AUTO_NUM_WORKERS" in os.environ else worker_count(config)


def pytest_xdist_make_scheduler(config, log):
    return BySharedStack(config, log)


def pytest_configure(config):
    for marker in MARKERS:
        config.addinivalue_line("markers", marker)
    if config.option.numprocesses and config.option.verbose == 0:
        config.pluginmanager.register(ProgressByFile(config))
    for name in list(os.environ):
        if name.startswith("PAIGOW_") and not name.startswith(KEPT_SETTINGS):
            del os.environ[name]
    os.environ.setdefault("JAVA_TOOL_OPTIONS", UNVERIFIED_CLASSES)
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)


def pytest_collection_finish(session):
    """Downloads missing servers now, while progress shows and no test's time limit runs."""
    gc.freeze()  # What was collected is never garbage, and looking through it slows every test.
    wanted = {name for item in session.items for name in getattr(item, "fixturenames", ())}
    if "shared_servers" in wanted and not session.config.option.collectonly:
        from tests.support.servers import fetch_programs

        asyncio.run(fetch_programs(kafka="kafka_bootstrap" in wanted))


@pytest.fixture(scope="session", autouse=True)
def _default_data_dir_is_not_the_users(tmp_path_factory):
    os.environ["PAIGOW_DATA_DIR"] = str(tmp_path_factory.mktemp("default-data"))


@pytest.fixture(scope="session", autouse=True)
def _workers_pick_from_ports_of_their_own(worker_id):
    """A port looks free until its service binds it, so two workers could both choose it."""
    if worker_id != "master":
        from paigow_tools.stack import ports

        first = 10_100 + 1200 * (int(worker_id.removeprefix("gw")) % 4)
        ports.PRIVATE_PORTS = range(first, first + 1200)


@pytest.fixture(scope="session", autouse=True)
def _servers_and_commands_start_quickly(pytestconfig):
    if pytestconfig.option.fast:
        yield
        return
    from tests.support.command_line import preloaded_commands
    from tests.support.copied_clusters import copied_clusters
    from tests.support.preloaded import preloaded_services

    with preloaded_services(), preloaded_commands(), copied_clusters():
        yield


@pytest.fixture(scope="session")
async def shared_servers(pytestconfig):
    from tests.support.servers import SharedServers

    pytestconfig.stash[SERVERS] = servers = SharedServers(durable=False)
    yield servers
    await servers.aclose()


@pytest.fixture(scope="module")
async def no_shortcuts(shared_servers):
    """For tests that inspect the servers, as the doctor does: none is forked, and all synced."""
    from tests.support.preloaded import ordinary_services

    with ordinary_services():
        async with shared_servers.durable():
            yield


@pytest.fixture
async def database_url(shared_servers):
    """A fresh, empty database, as the server's administrator."""
    async with shared_servers.fresh_database() as url:
        yield url


@pytest.fixture(scope="module")
async def kafka_bootstrap(shared_servers):
    async with shared_servers.kafka() as address:
        yield address


@pytest.fixture(scope="session")
def start_stack(shared_servers):
    """`async with start_stack(bus="direct", env={...}, replicas=1) as stack`."""
    return shared_servers.start_stack


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if servers := item.config.stash.get(SERVERS, None):
        if report.failed:
            report.sections += servers.log_tails()
        if report.when == "teardown":
            servers.forget_ended_stacks()
    return report
