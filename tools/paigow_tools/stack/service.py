"""Runs one replica of one of the four services."""

import sys

import grpc
from grpc_health.v1 import health_pb2

from paigow_tools.stack.data_folder import DataFolder
from paigow_tools.stack.server import PROBE_SECONDS, Command, Server

# A shared connection would remember its failures, and wait ever longer to try again.
PROBE_OPTIONS = (("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0))


class Service(Server):
    def __init__(self, kind: str, replica: int, folder: DataFolder, port: int, host: str) -> None:
        super().__init__(f"{kind}-{replica}", folder, port, host)
        self.kind = kind
        self.env: dict[str, str] = {}

    async def prepare(self) -> Command:
        # It runs in the caller's folder, where relative paths in settings point; -P keeps the
        # files there from shadowing modules.
        arguments = [sys.executable, "-P", "-m", "paigow_tools", "serve", self.kind]
        return Command(arguments, self.env | {"TMPDIR": self.empty_tmp()})

    async def answers(self) -> bool:
        async with grpc.aio.insecure_channel(self.address, PROBE_OPTIONS) as channel:
            check = channel.unary_unary(
                "/grpc.health.v1.Health/Check",
                health_pb2.HealthCheckRequest.SerializeToString,
                health_pb2.HealthCheckResponse.FromString,
            )
            try:
                reply = await check(health_pb2.HealthCheckRequest(), timeout=PROBE_SECONDS)
            except grpc.RpcError:
                return False
        return bool(reply.status == health_pb2.HealthCheckResponse.SERVING)
