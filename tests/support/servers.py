"""One Postgres and one Kafka for the whole test run, each started when a test first needs it."""

import asyncio
import functools
import os
import secrets
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from urllib.parse import urlsplit

import asyncpg

from paigow_tools.stack import Stack, StackError, logs
from paigow_tools.stack.accounts import postgres_account
from paigow_tools.stack.data_folder import DataFolder
from paigow_tools.stack.kafka import Kafka
from paigow_tools.stack.kafka_jars import kafka_jars
from paigow_tools.stack.messages import one_line, say
from paigow_tools.stack.postgres import MAX_CONNECTIONS, Postgres
from paigow_tools.stack.programs import POSTGRES, find_java, postgres_programs
from tests.support.needs import need
from tests.support.waiting import eventually

POSTGRES_IMAGE = f"postgres:{POSTGRES.version}"
KAFKA_IMAGE = "confluentinc/cp-kafka:7.6.0"
CONTAINER_START_SECONDS = 120
TAIL_LINES = 25


async def fetch_programs(*, kafka):
    # The first test that needs what is missing tries again, and reports the reason.
    with suppress(StackError):
        await postgres_programs(None, postgres_account())
        if kafka:
            await kafka_jars(await find_java())


class SteadyKafka(Kafka):
    """Is never killed, so it needs no fast heartbeat, and its session outlasts any freeze."""

    async def prepare(self):
        command = await super().prepare()
        with (command.cwd / "server.properties").open("a") as properties:
            properties.write("broker.session.timeout.ms=86400000\n")
            properties.write("broker.heartbeat.interval.ms=2000\n")
        return command


class SharedServers:
    def __init__(self, *, durable=True):
        """Unless `durable`, Postgres never waits for the disk, which only a power cut shows."""
        self._durable = durable
        self._cleanup = AsyncExitStack()
        self._starting = asyncio.Lock()
        self._folder = None
        self._postgres_url = None
        self._kafka_bootstrap = None
        self._local_kafka = None
        self._kafka_users = 0
        self._why_no_kafka = None
        self._live_folders = []
        self._ended_tails = []

    async def aclose(self):
        await self._cleanup.aclose()

    @asynccontextmanager
    async def fresh_database(self):
        """An empty database's URL, as the server's administrator."""
        await self._require_postgres()
        name = f"test_{secrets.token_hex(6)}"
        await self._execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(self._postgres_url)._replace(path=f"/{name}").geturl()
        finally:
            await self._execute(f"DROP DATABASE {name} WITH (FORCE)")

    @asynccontextmanager
    async def durable(self):
        await self._require_postgres()
        await self._set_durable(True)
        try:
            yield
        finally:
            await self._set_durable(self._durable)

    @asynccontextmanager
    async def kafka(self):
        """Kafka's address. While nobody has it, Kafka is frozen, since it polls even when idle."""
        address = await self._require_kafka()
        self._kafka_users += 1
        if self._local_kafka:
            self._local_kafka.thaw()
        try:
            yield address
        finally:
            self._kafka_users -= 1
            if self._local_kafka and not self._kafka_users:
                self._local_kafka.freeze()

    @asynccontextmanager
    async def start_stack(self, *, bus="direct", private_servers=False, **options):
        """The four services, on a fresh database and topic. Options are those of `Stack`.

        With `private_servers` the stack has its own Postgres and Kafka, which the test may kill.
        """
        async with AsyncExitStack() as cleanup:
            if not private_servers:
                options["database_url"] = await cleanup.enter_async_context(self.fresh_database())
                if bus != "direct":
                    options["kafka_bootstrap"] = await cleanup.enter_async_context(self.kafka())
            try:
                stack = await cleanup.enter_async_context(Stack(bus=bus, **options))
            except StackError as error:
                if str(error).startswith("Kafka cannot be had"):
                    need(str(error))
                raise
            self._live_folders.append(stack.data)
            try:
                yield stack
            finally:
                # The folder is gone by the time pytest reports a failure inside the `with`.
                self._live_folders.remove(stack.data)
                self._ended_tails += _tails(stack.data)

    def log_tails(self):
        """(title, text) for the logs of the stacks that run, or ran during this test."""
        return self._ended_tails + [tail for each in self._live_folders for tail in _tails(each)]

    def forget_ended_stacks(self):
        self._ended_tails = []

    async def _execute(self, statement):
        connection = await asyncpg.connect(self._postgres_url)
        try:
            return await connection.fetchval(statement)
        finally:
            await connection.close()

    async def _require_postgres(self):
        async with self._starting:
            if not self._postgres_url:
                self._postgres_url = await self._start_postgres()
                await self._set_durable(self._durable)

    async def _set_durable(self, durable):
        value = "on" if durable else "off"
        for name in ("fsync", "full_page_writes"):
            await self._execute(f"ALTER SYSTEM SET {name} = {value}")
        await self._execute("SELECT pg_reload_conf()")
        await eventually(lambda: self._execute(f"SELECT current_setting('fsync') = '{value}'"))

    async def _start_postgres(self):
        if container := await self._start_container(_postgres_container):
            return container.get_connection_url()
        postgres = Postgres(await self._data_folder())
        self._cleanup.push_async_callback(postgres.stop)
        await postgres.start()
        return postgres.url()

    async def _require_kafka(self):
        async with self._starting:
            if not self._kafka_bootstrap and not self._why_no_kafka:
                try:
                    self._kafka_bootstrap = await self._start_kafka()
                except StackError as error:
                    self._why_no_kafka = f"Kafka cannot be had: {error}"
        if self._why_no_kafka:
            need(self._why_no_kafka)
        return self._kafka_bootstrap

    async def _start_kafka(self):
        if container := await self._start_container(_kafka_container):
            return container.get_bootstrap_server()
        kafka = await SteadyKafka.obtain(await self._data_folder())
        self._cleanup.push_async_callback(kafka.kill)
        await kafka.start()
        self._local_kafka = kafka
        return kafka.address

    async def _data_folder(self):
        self._folder = self._folder or await self._cleanup.enter_async_context(DataFolder())
        return self._folder

    async def _start_container(self, start):
        if not await asyncio.to_thread(_docker_answers):
            return None
        try:
            container = await asyncio.to_thread(start)
        except Exception as error:
            say(f"Using a local process, because the container did not start: {one_line(error)}")
            return None
        self._cleanup.callback(container.stop)
        return container


@functools.cache
def _docker_answers():
    if os.environ.get("PAIGOW_TEST_DOCKER") == "0":
        return False
    import docker

    try:
        with closing(docker.from_env(timeout=5)) as client:
            return client.ping()
    except (docker.errors.DockerException, OSError):
        return False


def _postgres_container():
    from testcontainers.community.postgres import PostgresContainer

    container = PostgresContainer(POSTGRES_IMAGE, password=secrets.token_hex(16), driver=None)
    return container.with_command(f"postgres -N {MAX_CONNECTIONS}").start()


def _kafka_container():
    from testcontainers.community.kafka import KafkaContainer

    container = KafkaContainer(KAFKA_IMAGE).with_kraft()
    container.with_env("KAFKA_AUTO_CREATE_TOPICS_ENABLE", "false")
    return container.start(timeout=CONTAINER_START_SECONDS)


def _tails(data):
    return [
        (f"end of {log.name} in {data.name}", "\n".join(logs.tail(log, TAIL_LINES)))
        for log in sorted(data.glob("logs/*.log"))
    ]
