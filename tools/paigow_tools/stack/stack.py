"""Wires the servers of one stack together, and starts and stops them in order."""

import asyncio
import os
import secrets
from collections.abc import Coroutine, Mapping
from contextlib import AsyncExitStack
from pathlib import Path
from types import MappingProxyType
from typing import Self

import asyncpg

from paigow_runtime.database import connected
from paigow_runtime.keys import ensure_keys
from paigow_runtime.settings import SettingsError
from paigow_tools.stack import ports, roles, running, staged_keys
from paigow_tools.stack.data_folder import DataFolder
from paigow_tools.stack.fetching import fetch_policy
from paigow_tools.stack.job import Job
from paigow_tools.stack.kafka import Kafka, require_reachable
from paigow_tools.stack.messages import StackError, say
from paigow_tools.stack.postgres import Postgres
from paigow_tools.stack.roles import SERVICES_WITH_DATA
from paigow_tools.stack.server import Server
from paigow_tools.stack.service import Service
from paigow_tools.stack.supervision import keep_running

BUSES = ("auto", "kafka", "direct")
MAX_REPLICAS = 8
DEFAULT_TOPIC = "paigow.table-events.v1"
KAFKA_PORT_FILE = "kafka.port"
# These are never inherited: a stack uses an existing server only when it is handed one.
NOT_INHERITED = ("PAIGOW_DATABASE_URL", "PAIGOW_KAFKA_BOOTSTRAP", "PAIGOW_HTTP_LISTEN")


class Stack:
    """Runs a whole stack, under an `async with` that begins when every server is healthy.

    Without `data` it lives in a throwaway folder. Port 0 is any free port. `env` is added last to
    every service's environment, which starts as `inherited`. `database_url` and `kafka_bootstrap`
    name existing servers to use in place of private ones. Servers are named postgres, kafka, lobby,
    table, settlement and gateway; none is restarted unless `supervise` runs.
    """

    data: Path
    keys_dir: Path
    address: str
    url: str
    public_url: str | None
    admin_database_url: str
    kafka_topic: str

    def __init__(
        self,
        data: Path | None = None,
        *,
        bus: str = "auto",
        host: str = ports.LOOPBACK,
        port: int = 0,
        grpc_port: int = 0,
        replicas: int = 1,
        env: Mapping[str, str] = MappingProxyType({}),
        inherited: Mapping[str, str] = os.environ,
        database_url: str | None = None,
        kafka_bootstrap: str | None = None,
    ) -> None:
        if bus not in BUSES:
            raise StackError(f"the bus must be one of {', '.join(BUSES)}, not {bus!r}")
        if not 1 <= replicas <= MAX_REPLICAS:
            raise StackError(f"replicas must be from 1 to {MAX_REPLICAS}, not {replicas}")
        if port and port == grpc_port:
            raise StackError(f"the page and gRPC cannot share port {port}")
        if not host:
            raise StackError("the host is empty: give an address, or 0.0.0.0 for all")
        fetch_policy()
        self.kafka_bootstrap = None if bus == "direct" else kafka_bootstrap
        self._wanted_bus = bus
        self._host = host
        self._port = port
        self._grpc_port = grpc_port
        self._kafka_port = 0
        self._replicas = replicas
        self._env = dict(env)
        self._inherited = inherited
        self._existing_database = database_url
        self._folder = DataFolder(data)
        self._servers: dict[tuple[str, int], Server] = {}
        self._database_urls: dict[str, str] = {}
        self._cleanup = AsyncExitStack()

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as cleanup:
            await cleanup.enter_async_context(self._folder)
            cleanup.push_async_callback(self._stop_all)
            try:
                self._plan()
                await self._start_all()
                running.announce(
                    self.data, self.address, self.url, self.kafka_bootstrap, self.kafka_topic
                )
            except (OSError, SettingsError, asyncpg.PostgresError) as error:
                raise StackError(f"cannot start the stack in {self.data}: {error}") from error
            self._cleanup = cleanup.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._cleanup.aclose()

    @property
    def bus(self) -> str:
        return "kafka" if self.kafka_bootstrap else "direct"

    def address_of(self, name: str, replica: int = 0) -> str:
        return self._server(name, replica).address

    def database_url(self, service: str) -> str:
        if service not in self._database_urls:
            raise StackError(f"{service} has no database role")
        return self._database_urls[service]

    def log_path(self, name: str, replica: int = 0) -> Path:
        return self._server(name, replica).log

    def pid(self, name: str, replica: int = 0) -> int:
        return self._server(name, replica).pid

    async def kill(self, name: str, replica: int = 0) -> None:
        await self._server(name, replica).kill()

    async def stop(self, name: str, replica: int = 0) -> None:
        await self._server(name, replica).stop()

    async def start(self, name: str, replica: int = 0) -> None:
        await self._server(name, replica).start()

    def set_environment(self, name: str, replica: int, env: Mapping[str, str]) -> None:
        """Adds to one service's environment, from its next start."""
        service = self._server(name, replica)
        if not isinstance(service, Service):
            raise StackError(f"{name} is not one of the services")
        service.env |= env

    def freeze(self, name: str, replica: int = 0) -> None:
        self._server(name, replica).freeze()

    def thaw(self, name: str, replica: int = 0) -> None:
        self._server(name, replica).thaw()

    def job(self, name: str) -> Job:
        return Job(name, self._folder, {**self._inherited, **self._env})

    async def supervise(self) -> None:
        """Restarts whatever ends, until cancelled."""
        await together(*map(keep_running, self._servers.values()))

    def _server(self, name: str, replica: int) -> Server:
        if (name, replica) not in self._servers:
            known = ", ".join(server.name for server in self._servers.values())
            raise StackError(f"this stack does not run {name} (replica {replica}), only {known}")
        return self._servers[name, replica]

    @property
    def _services(self) -> list[Service]:
        return [server for server in self._servers.values() if isinstance(server, Service)]

    def _plan(self) -> None:
        """Settles all that can be refused at once, before anything is fetched or started."""
        folder = self._folder
        self.data = folder.path
        self.keys_dir = self.data / running.KEYS
        if self._wanted_bus != "direct" and not self.kafka_bootstrap:
            # This comes first, so that no other server is given the port that consumers know.
            asked = self._port, self._grpc_port
            self._kafka_port = ports.kept_port(self.data / KAFKA_PORT_FILE, "Kafka", taken=asked)
        self._port = ports.claim_port(self._host, self._port, "--port")
        self._grpc_port = ports.claim_port(self._host, self._grpc_port, "--grpc-port")
        here, public = ports.host_for_this_machine(self._host), ports.host_for_others(self._host)
        self.address = ports.join(here, self._grpc_port)
        self.url = f"http://{ports.join(here, self._port)}"
        settings = {**self._inherited, **self._env}
        self.public_url = settings.get("PAIGOW_PUBLIC_URL") or (
            f"http://{ports.join(public, self._port)}" if public else None
        )
        self.kafka_topic = settings.get("PAIGOW_KAFKA_TOPIC") or DEFAULT_TOPIC
        if folder.throwaway and "PAIGOW_KAFKA_TOPIC" not in self._env:
            self.kafka_topic = f"{DEFAULT_TOPIC}.{secrets.token_hex(6)}"
        if self._existing_database:
            self.admin_database_url = self._existing_database
        else:
            self._servers["postgres", 0] = postgres = Postgres(folder)
            self.admin_database_url = postgres.url()
        for kind in SERVICES_WITH_DATA:
            for replica in range(self._replicas):
                service = Service(kind, replica, folder, ports.free_port(), ports.LOOPBACK)
                self._servers[kind, replica] = service
        self._servers["gateway", 0] = Service("gateway", 0, folder, self._grpc_port, here)
        ensure_keys(self.keys_dir)

    async def _start_all(self) -> None:
        # Postgres is first. If it cannot be had, Kafka's much larger download would be in vain.
        if postgres := self._servers.get(("postgres", 0)):
            await postgres.start()
        secret = role_secret(self._folder, self.admin_database_url)
        self._database_urls = await roles.provision(self.admin_database_url, secret)
        if staged_keys.are_staged(self.keys_dir):
            async with connected(self._database_urls["table"]) as connection:
                await staged_keys.settle(self.keys_dir, connection)
        if self._wanted_bus != "direct":
            try:
                await self._start_with_kafka()
                return
            except _NoKafka as reason:
                if self._wanted_bus == "kafka":
                    raise StackError(f"Kafka cannot be had: {reason}") from reason
                say(f"Using the direct feed, because Kafka cannot be had: {reason}")
            await together(*(server.kill() for server in self._services))
            if kafka := self._servers.pop(("kafka", 0), None):
                await kafka.kill()
            self.kafka_bootstrap = None
        await self._start_services()

    async def _start_with_kafka(self) -> None:
        await _as_kafka_step(self._find_kafka())
        kafka = self._servers.get(("kafka", 0))
        await together(*([_as_kafka_step(kafka.start())] if kafka else []), self._start_services())

    async def _find_kafka(self) -> None:
        if self.kafka_bootstrap:
            await require_reachable(self.kafka_bootstrap)
        else:
            self._servers["kafka", 0] = kafka = await Kafka.obtain(self._folder, self._kafka_port)
            self.kafka_bootstrap = kafka.address

    async def _start_services(self) -> None:
        for service in self._services:
            service.env = self._environment(service)
        await together(*(service.start() for service in self._services))

    def _environment(self, service: Service) -> dict[str, str]:
        env = {name: value for name, value in self._inherited.items() if name not in NOT_INHERITED}
        for kind in SERVICES_WITH_DATA:
            replicas = [each.address for each in self._services if each.kind == kind]
            env[f"PAIGOW_{kind.upper()}_ADDRESS"] = ",".join(replicas)
        env["PAIGOW_INSTANCE"] = service.name
        env["PAIGOW_KEYS_DIR"] = str(self.keys_dir)
        env["PAIGOW_KAFKA_TOPIC"] = self.kafka_topic
        if self.kafka_bootstrap:
            env["PAIGOW_KAFKA_BOOTSTRAP"] = self.kafka_bootstrap
        if service.kind == "gateway":
            env["PAIGOW_LISTEN"] = ports.join(self._host, self._grpc_port)
            env["PAIGOW_HTTP_LISTEN"] = ports.join(self._host, self._port)
            if self.public_url:
                env["PAIGOW_PUBLIC_URL"] = self.public_url
        else:
            env["PAIGOW_LISTEN"] = service.address
            env["PAIGOW_DATABASE_URL"] = self._database_urls[service.kind]
        if service.kind == "lobby":
            env["PAIGOW_PUBLIC_URL"] = self.public_url or self.url
        # gRPC would send even loopback calls through the user's proxy.
        env["no_grpc_proxy"] = ports.LOOPBACK
        env |= self._env
        if first := env.get("PAIGOW_METRICS_LISTEN"):
            env["PAIGOW_METRICS_LISTEN"] = ports.nth_from(first, self._services.index(service))
        return env

    async def _stop_all(self) -> None:
        running.withdraw(self._folder.path)
        others = [server for server in self._servers.values() if not isinstance(server, Service)]
        # The services finish their last writes while Postgres and Kafka still answer.
        for server in others:
            server.thaw()
        await together(*(service.stop() for service in self._services))
        await together(*(server.stop() for server in others))


def role_secret(folder: DataFolder, admin_url: str) -> str:
    return folder.secret("roles.secret", roles.first_secret(admin_url))


class _NoKafka(Exception):
    pass


async def _as_kafka_step(step: Coroutine[None, None, None]) -> None:
    """Tells Kafka's failures, which the direct feed can make up for, from those of the services."""
    try:
        await step
    except StackError as error:
        raise _NoKafka(error) from error


async def together(*steps: Coroutine[None, None, None]) -> None:
    """Runs steps at once. The first failure cancels the rest, and is raised as itself."""
    tasks = [asyncio.create_task(step) for step in steps]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
