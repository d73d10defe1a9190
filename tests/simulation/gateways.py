"""Stands in for the gateways: they check in, and send most calls straight to the table's owner."""

import asyncio
import contextlib
import math

from paigow_api import Refusal
from paigow_api.retries import retrying
from paigow_api.v1.access_pb2 import ROLE_SERVICE
from paigow_api.v1.internal_pb2 import CheckInRequest
from paigow_gateway.cluster.check_in import CHECK_IN_SECONDS
from paigow_runtime.shards import SHARDS, shard_of
from paigow_runtime.tokens import Caller
from tests.simulation.network import unavailable

SERVICE = Caller(ROLE_SERVICE)
CHANCE_OF_ANY_REPLICA = 0.2


class Gateways:
    def __init__(self, world):
        self.are_down = False
        self._world = world
        self._owners = [""] * SHARDS

    async def keep_checking_in(self):
        while True:
            with contextlib.suppress(Refusal, TimeoutError):
                async with asyncio.timeout(2 * CHECK_IN_SECONDS):
                    heard = await self.send(
                        self._any_replica(), CheckInRequest(), SERVICE, faultless=True
                    )
                self._owners = heard.shard_owners
                await asyncio.sleep(CHECK_IN_SECONDS)
            await asyncio.sleep(0.05)

    def address_for(self, table_id):
        owner = self._owners[shard_of(table_id)]
        is_used = owner in self._connected() and self._world.dice.random() > CHANCE_OF_ANY_REPLICA
        return owner if is_used else self._any_replica()

    async def call_once(self, request, caller):
        return await self.send(self.address_for(request.table_id), request, caller)

    def retrying(self, attempt):
        """Retries as the Python client does, but for ever."""
        return retrying(attempt, math.inf, self._world.loop.time)

    def call(self, request, caller=SERVICE):
        return self.retrying(lambda: self.call_once(request, caller))

    def _any_replica(self):
        return self._world.dice.choice(self._connected() or list(self._world.replicas))

    def _connected(self):
        return [address for address, each in self._world.replicas.items() if each.is_serving]

    async def send(self, address, request, caller, **options):
        if self.are_down:
            raise unavailable()
        return await self._world.network.call(address, request, caller, **options)
