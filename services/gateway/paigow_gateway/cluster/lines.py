"""One shared Play stream to each table replica, and the choice among them for a table.

A replica takes any call and forwards it, so a choice that is out of date only costs time.
"""

import asyncio
import itertools
from collections.abc import Sequence
from typing import NamedTuple

import grpc
from google.protobuf.message import Message

from paigow_api.errors import Reason, Refusal
from paigow_api.log import parse_reference
from paigow_api.retries import ATTEMPT_SECONDS
from paigow_api.stream import PlayStream
from paigow_api.v1.table_pb2 import GetRoundRequest
from paigow_runtime.peers import Peers
from paigow_runtime.shards import shard_of

MAX_UNSENT = 20_000
_IDENTITIES = (1 << 32) - 1


class Line(NamedTuple):
    channel: grpc.aio.Channel
    stream: PlayStream

    @property
    def is_connected(self) -> bool:
        return self.channel.get_state(try_to_connect=True) is grpc.ChannelConnectivity.READY

    @property
    def is_congested(self) -> bool:
        return self.stream.unsent >= MAX_UNSENT


class Lines:
    def __init__(self, peers: Peers) -> None:
        self._peers = peers
        self._to_any = self._line_on(peers.table)
        self._to_address: dict[str, Line] = {}
        self._of_shard: dict[int, Line] = {}
        self._identities = itertools.count()
        self._closing: set[asyncio.Task[None]] = set()

    def follow(self, owners: Sequence[str]) -> None:
        """`owners` has an address for each shard, or "" while it is moving."""
        for address in set(owners) - {""} - self._to_address.keys():
            line = self._to_address[address] = self._line_on(self._peers.open(address))
            line.channel.get_state(try_to_connect=True)
        for address in self._to_address.keys() - set(owners):
            task = asyncio.create_task(_hang_up(self._to_address.pop(address)))
            self._closing.add(task)
            task.add_done_callback(self._closing.discard)
        self._of_shard = {shard: self._to_address[at] for shard, at in enumerate(owners) if at}

    def line_for(self, request: Message) -> Line:
        """To the owner of the request's table if we can reach it, and otherwise to another."""
        line = self._of_shard.get(shard_of(_table_of(request)))
        if line and line.is_connected:
            return line
        # One that holds a lease comes first, since the service's name may lead to a frozen one.
        return next((line for line in self._to_address.values() if line.is_connected), self._to_any)

    def stream_for(self, request: Message) -> PlayStream:
        line = self.line_for(request)
        if line.is_congested:
            raise Refusal(Reason.OVERLOADED, "the service is too busy; try again in a moment")
        return line.stream

    def new_identity(self) -> int:
        """It is the same on every line. A command goes with its own token, so reuse is harmless."""
        return next(self._identities) % _IDENTITIES + 1

    def renew(self, identity: int, token: str) -> None:
        """Gives the identity's watches this token, wherever they are. An empty one frees it."""
        for line in (self._to_any, *self._to_address.values()):
            # A watch that misses its new token ends with the old one, and its client resumes.
            if not (token and line.is_congested):
                line.stream.renew(identity, token)

    def _line_on(self, channel: grpc.aio.Channel) -> Line:
        return Line(channel, PlayStream(channel, self._peers.headers()))


async def _hang_up(line: Line) -> None:
    """At once for the stream, so that watchers of a frozen replica do not wait to resume."""
    await line.stream.hang_up()
    # By then every call on it has ended, or its peer has failed gRPC's keepalive.
    await line.channel.close(4 * ATTEMPT_SECONDS)


def _table_of(request: Message) -> str:
    if isinstance(request, GetRoundRequest):
        try:
            return parse_reference(request.reference)[0]
        except ValueError:
            return ""
    return getattr(request, "table_id", "")
