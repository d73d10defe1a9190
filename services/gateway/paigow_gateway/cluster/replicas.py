"""Keeps one shared Play stream to each table replica, and chooses among them for a table.

A replica takes any call and forwards it, so a choice that is out of date only costs time.
"""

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
from paigow_runtime.tasks import BackgroundTasks

MAX_UNSENT = 20_000
_IDENTITIES = (1 << 32) - 1


class TableReplica(NamedTuple):
    channel: grpc.aio.Channel
    stream: PlayStream

    @property
    def is_connected(self) -> bool:
        return self.channel.get_state(try_to_connect=True) is grpc.ChannelConnectivity.READY

    @property
    def is_congested(self) -> bool:
        return self.stream.unsent >= MAX_UNSENT


class TableReplicas:
    def __init__(self, peers: Peers) -> None:
        self._peers = peers
        self._to_any = self._replica_on(peers.table)
        self._to_address: dict[str, TableReplica] = {}
        self._of_shard: dict[int, TableReplica] = {}
        self._identities = itertools.count()
        self._closing = BackgroundTasks()

    def follow(self, owners: Sequence[str]) -> None:
        """Connects to the shards' owners. `owners` has "" for a shard that is moving."""
        for address in set(owners) - {""} - self._to_address.keys():
            replica = self._to_address[address] = self._replica_on(self._peers.open(address))
            replica.channel.get_state(try_to_connect=True)
        for address in self._to_address.keys() - set(owners):
            self._closing.start(_hang_up(self._to_address.pop(address)))
        self._of_shard = {shard: self._to_address[at] for shard, at in enumerate(owners) if at}

    def connected(self) -> set[str]:
        return {address for address, owner in self._to_address.items() if owner.is_connected}

    def replica_for(self, request: Message) -> TableReplica:
        """Returns the owner of the request's table if we can reach it, and otherwise another."""
        replica = self._of_shard.get(shard_of(_table_of(request)))
        if replica and replica.is_connected:
            return replica
        # One that holds a lease comes first, since the service's name may lead to a frozen one.
        connected = (owner for owner in self._to_address.values() if owner.is_connected)
        return next(connected, self._to_any)

    def stream_for(self, request: Message) -> PlayStream:
        replica = self.replica_for(request)
        if replica.is_congested:
            raise Refusal(Reason.OVERLOADED, "the service is too busy; try again in a moment")
        return replica.stream

    def new_identity(self) -> int:
        """Returns a number for one caller, which is the same at every replica.

        A command goes with its own token, so a number that comes round again is harmless.
        """
        return next(self._identities) % _IDENTITIES + 1

    def renew(self, identity: int, token: str) -> None:
        """Gives the identity's watches this token, wherever they are. An empty one frees it."""
        for replica in (self._to_any, *self._to_address.values()):
            # A watch that misses its new token ends with the old one, and its client resumes.
            if not (token and replica.is_congested):
                replica.stream.renew(identity, token)

    def _replica_on(self, channel: grpc.aio.Channel) -> TableReplica:
        return TableReplica(channel, PlayStream(channel, self._peers.headers()))


async def _hang_up(replica: TableReplica) -> None:
    """Ends the stream first, so that watchers of a frozen replica do not wait to resume."""
    await replica.stream.hang_up()
    # By then every call on it has ended, or its peer has failed gRPC's keepalive.
    await replica.channel.close(4 * ATTEMPT_SECONDS)


def _table_of(request: Message) -> str:
    if isinstance(request, GetRoundRequest):
        try:
            return parse_reference(request.reference)[0]
        except ValueError:
            return ""
    return getattr(request, "table_id", "")
