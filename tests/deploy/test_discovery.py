"""A caller finds the replicas behind a headless Service's name, as they come and go."""

import asyncio
import gc
import signal
import socket
import struct
import sys
from contextlib import asynccontextmanager, closing

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from paigow_api.channels import open_channel
from paigow_api.v1 import table_pb2
from paigow_runtime import service
from paigow_runtime.keys import ensure_keys
from paigow_runtime.settings import Settings
from paigow_tools.stack.ports import free_port
from tests.support.waiting import eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs two loopback addresses")

OLD, NEW = "127.0.0.2", "127.0.0.3"
# Only the new replica serves this, which is how an answer shows who gave it.
MARK = table_pb2.DESCRIPTOR.services_by_name["TableService"]
# Under the 30 s for which gRPC would keep an old answer.
PATIENCE_SECONDS = 25


class NameServer(asyncio.DatagramProtocol):
    hosts = (OLD,)

    def connection_made(self, transport):
        self.transport = transport

    def datagram_received(self, query, asker):
        question = query[12 : query.index(b"\0", 12) + 5]
        hosts = self.hosts if question[-4:-2] == b"\0\1" else ()
        header = query[:2] + struct.pack(">5H", 0x8180, 1, len(hosts), 0, 0)
        answers = [struct.pack(">HHHIH", 0xC00C, 1, 1, 0, 4) + socket.inet_aton(h) for h in hosts]
        self.transport.sendto(b"".join([header, question, *answers]), asker)


@pytest.fixture(autouse=True)
def collector_left_alone(monkeypatch):
    monkeypatch.setattr(service, "collect_in_steps", lambda: asyncio.Event().wait())


@asynccontextmanager
async def two_replicas(keys):
    """Yields the name server, a caller that has only ever seen the old replica, and that one."""
    ensure_keys(keys)
    loop, port = asyncio.get_running_loop(), free_port()
    peers = {f"{name}_address": f"{OLD}:{port}" for name in ("lobby", "table", "settlement")}
    old, new = replicas = [
        service.Service(Settings(listen=f"{host}:{port}", keys_dir=keys, **peers))
        for host in (OLD, NEW)
    ]
    new.add_handler(MARK, grpc.method_handlers_generic_handler(MARK.full_name, {}))
    running = [asyncio.create_task(replica.run()) for replica in replicas]
    transport, names = await loop.create_datagram_endpoint(NameServer, ("127.0.0.1", 0))
    target = f"dns://127.0.0.1:{transport.get_extra_info('sockname')[1]}/table.test.:{port}"
    try:
        with closing(transport):
            async with open_channel(target, use_proxy=False) as channel:
                await channel.channel_ready()
                yield names, health_pb2_grpc.HealthStub(channel), old
    finally:
        for replica in replicas:
            replica._ask_to_stop()
        await asyncio.gather(*running)
        # A service leaves these to the end of its process.
        for task in old._tasks._running | new._tasks._running:
            task.cancel()
        gc.unfreeze()
        for number in (signal.SIGTERM, signal.SIGINT):
            loop.remove_signal_handler(number)


async def reaches_the_new_one(caller):
    try:
        await caller.Check(health_pb2.HealthCheckRequest(service=MARK.full_name))
    except grpc.RpcError:
        return False
    return True


async def test_a_replica_that_replaces_another_is_found(tmp_path):
    async with two_replicas(tmp_path) as (names, caller, old):
        assert not await reaches_the_new_one(caller)
        names.hosts = (NEW,)
        old._ask_to_stop()
        await eventually(lambda: reaches_the_new_one(caller), PATIENCE_SECONDS)


async def test_an_added_replica_is_found_and_no_stream_is_cut(tmp_path, monkeypatch):
    monkeypatch.setattr(service, "PEER_CONNECTION_MS", 500)
    async with two_replicas(tmp_path) as (names, caller, old):
        stream = caller.Watch(health_pb2.HealthCheckRequest())
        await stream.read()
        names.hosts = (OLD, NEW)
        await eventually(lambda: reaches_the_new_one(caller), PATIENCE_SECONDS)
        old._ask_to_stop()
        assert (await stream.read()).status == health_pb2.HealthCheckResponse.NOT_SERVING
