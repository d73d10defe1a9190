"""One life of a table replica: the service's own wiring, in simulated surroundings."""

import asyncio
import contextlib
from functools import partial

from paigow_runtime.clock import Clock
from paigow_runtime.limits import Capacity
from paigow_runtime.outages import OUTAGES
from paigow_runtime.rpc import snake_case
from paigow_runtime.service import CALLS_GRACE_SECONDS, STOP_STEP_SECONDS
from paigow_table.cluster.router import at_owner
from paigow_table.domain import commands
from paigow_table.main import ReplicaOptions, Surroundings, start_replica
from tests.simulation.loop import Process
from tests.simulation.network import SimulatedForwarder, SimulatedLink, unavailable
from tests.simulation.store_link import StoreLink


class SimulatedReplica:
    def __init__(self, world, name, address):
        self.name, self.address = name, address
        self.process, self.link = Process(world.loop), StoreLink(world)
        self.clock_error_ms = 0
        self.service = None
        self.exchanges = {}
        self.is_hidden_from_peers = False
        self.links_closed = asyncio.Event()
        self._world = world
        self._handlers = {}
        self.process.start(self._start())

    @property
    def is_serving(self):
        return self.service is not None and self.process.is_alive

    @property
    def takes_peers(self):
        return self.is_serving and not self.is_hidden_from_peers

    def close_links(self):
        self.links_closed.set()
        self.links_closed = asyncio.Event()

    async def _start(self):
        world = self._world
        # A replica that is short of CPU gathers its commands.
        cpu_share = world.dice.choice([0.1, 0.9])
        clock = Clock(
            lambda: world.now_ms() + self.clock_error_ms,
            world.loop.time,
            lambda: cpu_share * world.loop.now,
        )
        options = ReplicaOptions(
            self.name, self.address, world.dealer_keys, world.receipt_keys, world.snapshot_every
        )
        around = Surroundings(
            store=self.link.store,
            clock=clock,
            new_nonce=world.new_nonce,
            buy_in=world.settlement.buy_in,
            forwarder=SimulatedForwarder(world.network, self.process),
            open_link=partial(SimulatedLink, world),
            end_lease=self.link.store.leases.end_early,
            publisher=world.settlement,
            background=lambda name, work: self.process.start(self._for_good(name, work)),
            calls_at_once=Capacity(1000),
            services_behind=self._services_behind,
        )
        self.service = await start_replica(options, around)

    async def _services_behind(self):
        return ["settlement"] if self._world.settlement.has_an_old_replica else []

    async def _for_good(self, name, work):
        try:
            await work
        except Exception as error:
            self._world.loop.errors.append(error)
        self._world.find(f"the background task {name!r} ended")

    def handler_of(self, request):
        kind = type(request)
        if kind not in self._handlers:
            name, service = snake_case(kind.__name__.removesuffix("Request")), self.service
            apis = service.public, service.hosting, service.check_in, _OperatorApi(service)
            (self._handlers[kind],) = (getattr(api, name) for api in apis if hasattr(api, name))
        return self._handlers[kind]

    def kill(self, *, with_its_host=False):
        """A host that dies closes no connection, so the peers have no sign of it."""
        self.process.kill()
        if not with_its_host:
            self.close_links()
        for exchange in list(self.exchanges):
            exchange.end(unavailable())

    async def terminate(self):
        """Stops as the service does at SIGTERM, where each step has a time limit."""

        async def hand_over():
            with contextlib.suppress(*OUTAGES):
                await self.service.leases.hand_over()

        await asyncio.wait([self.process.start(hand_over())], timeout=STOP_STEP_SECONDS)
        await asyncio.sleep(CALLS_GRACE_SECONDS)
        self.kill()


class _OperatorApi:
    """Runs an operator's commands. The real handlers also record each act, which needs SQL."""

    def __init__(self, service):
        self.router, self._tables = service.router, service.tables

    @at_owner
    async def close_table(self, request, caller):
        await (await self._tables.get(request.table_id)).run(commands.Close())

    @at_owner
    async def remove_player(self, request, caller):
        await (await self._tables.get(request.table_id)).run(commands.Remove(request.player_id))
