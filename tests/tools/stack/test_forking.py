import asyncio
import os
import subprocess
import sys

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc


async def test_children_start_while_grpc_is_busy():
    """With gRPC's fork handlers on, about one child in ten crashes before it runs."""
    server = grpc.aio.server()
    health_pb2_grpc.add_HealthServicer_to_server(health.aio.HealthServicer(), server)
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    statuses = []
    async with grpc.aio.insecure_channel(f"127.0.0.1:{port}") as channel:
        check = health_pb2_grpc.HealthStub(channel).Check
        for _ in range(60):
            calls = asyncio.gather(*(check(health_pb2.HealthCheckRequest()) for _ in range(4)))
            await asyncio.sleep(0)
            # A step before exec makes it a real fork, as a change of user does.
            child = subprocess.run([sys.executable, "-IS", "-c", ""], preexec_fn=os.getpid)
            statuses.append(child.returncode)
            await calls
    await server.stop(None)
    assert set(statuses) == {0}
