"""The game that a run plays on."""

import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass

import grpc

from paigow_tools.stack import Stack
from paigow_tools.staff.tokens import sign_token

# The players all come from one address, and all move at once.
STACK_SETTINGS = {
    "PAIGOW_NEW_PLAYERS_PER_MINUTE": "1000000",
    "PAIGOW_STREAMS_PER_ADDRESS": "100000",
    "PAIGOW_SOCKETS_PER_ADDRESS": "100000",
    "PAIGOW_CALLS_PER_SECOND": "100000",
    "PAIGOW_CALLS_AT_ONCE": "100000",
    "PAIGOW_TOKEN_SECONDS": "86400",
}


@dataclass(frozen=True)
class Target:
    address: str
    auditor_token: str = ""
    tls: bool = False
    play_address: str = ""
    """Where moves go, if not to `address`."""
    stack: Stack | None = None
    """The stack, if it is a local one with its own Postgres and Kafka, whose costs can be read."""
    replicas: int = 1
    url: str = ""
    """The page's address."""

    @property
    def credentials(self) -> grpc.ChannelCredentials | None:
        return grpc.ssl_channel_credentials() if self.tls else None


@contextlib.asynccontextmanager
async def local_target(
    bus: str = "auto", replicas: int = 1, *, skip_gateway: bool = False
) -> AsyncIterator[Target]:
    async with Stack(bus=bus, replicas=replicas, env=STACK_SETTINGS) as stack:
        token = sign_token(stack.keys_dir, "auditor", "bench").token
        play_address = stack.address_of("table") if skip_gateway else ""
        yield Target(stack.address, token, False, play_address, stack, replicas, stack.url)
