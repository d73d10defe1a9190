"""Stands in for gRPC: it carries calls and watches to a replica, and loses some."""

import asyncio
import contextlib

from paigow_api import Reason, Refusal
from paigow_runtime.outages import as_refusal
from paigow_runtime.play.subscription import Update, next_order
from paigow_table.cluster.forwarding import FORWARD_SECONDS

RECONNECT_SECONDS = 0.2


def unavailable():
    return Refusal(Reason.UNAVAILABLE, "the connection broke")


class Network:
    def __init__(self, world):
        self._world, self._loop, self._dice = world, world.loop, world.dice
        self._later = world.loop.outside.call_later

    async def call(self, address, request, caller, *, faultless=False):
        """Raises a refusal, as the Python client does, for whatever goes wrong."""
        dice = self._dice
        strikes = (lambda _: False) if faultless else dice.strikes
        if strikes("a request comes again, late"):
            self._later(dice.long_delay(), _Call(self._world, address, request, caller).arrive)
        call = _Call(self._world, address, request, caller)
        if strikes("a request is lost"):
            self._later(dice.latency(), call.end, unavailable())
        else:
            self._later(latency := dice.latency(), call.arrive)
            if strikes("a caller hangs up"):
                self._later(latency + dice.latency(), call.hang_up)
        answer = await call.answer
        if isinstance(answer, Refusal):
            raise answer
        if strikes("an answer is lost"):
            raise unavailable()
        return answer

    def watch(self, address, request, caller, receiver, on_update, on_end):
        """Calls back in the process `receiver`. It returns a function that hangs up."""
        watch = _Watch(self._world, address, request, caller)
        watch.begin(receiver, on_update, on_end)
        return watch.hang_up


class _Exchange:
    """A request whose handler runs as a task of the replica, and ends if that dies."""

    def __init__(self, world, address, request, caller):
        self._world, self._address, self._request, self._caller = world, address, request, caller
        self._replica = self._task = None
        self._has_ended = False

    def arrive(self):
        replica = self._world.replicas.get(self._address)
        is_reached = replica and (
            replica.takes_peers if self._caller.forwarded else replica.is_serving
        )
        if self._has_ended or not is_reached:
            self.end(unavailable())
        else:
            self._replica = replica
            replica.exchanges[self] = None
            self._task = replica.process.start(self._serve())

    async def _serve(self):
        try:
            outcome = await self._handle(self._replica.handler_of(self._request))
        except Exception as error:
            outcome = as_refusal(error)
        self.end(outcome)

    def hang_up(self):
        """gRPC cancels the handler of a caller that has gone."""
        if self._task:
            self._task.cancel()
        self.end(unavailable())

    def end(self, outcome):
        if not self._has_ended:
            self._has_ended = True
            if self._replica:
                del self._replica.exchanges[self]
            self._tell_of_end(outcome)


class _Call(_Exchange):
    def __init__(self, world, *rest):
        super().__init__(world, *rest)
        self.answer = world.loop.create_future()

    def _handle(self, handler):
        return handler(self._request, self._caller)

    def _tell_of_end(self, outcome):
        def tell():
            if not self.answer.done():
                self.answer.set_result(outcome)

        self._world.loop.outside.call_later(self._world.dice.latency(), tell)


class _Watch(_Exchange):
    def begin(self, receiver, on_update, on_end):
        self._receiver, self._on_update, self._on_end = receiver, on_update, on_end
        # One latency for the whole stream keeps its messages in order.
        self._latency = self._world.dice.latency()
        self._world.loop.outside.call_later(self._latency, self.arrive)

    async def _handle(self, handler):
        async with contextlib.aclosing(handler(self._request, self._caller)) as updates:
            async for encoded in updates:
                if not self._receiver.is_alive or self._world.dice.strikes("a watch is cut"):
                    return unavailable()
                self._receiver.call_later(self._latency, self._on_update, encoded)
        return None

    def _tell_of_end(self, failure):
        self._receiver.call_later(self._latency, self._on_end, failure)


class SimulatedLink:
    """An idle connection. The host of a frozen replica keeps it open, and takes new ones."""

    def __init__(self, world, address):
        self._world, self._address = world, address
        self._peer = None

    async def until_open(self):
        while not (peer := self._world.replicas[self._address]).takes_peers:
            await asyncio.sleep(RECONNECT_SECONDS)
        self._peer = peer

    async def until_closed(self):
        await self._peer.links_closed.wait()

    async def aclose(self):
        pass


class SimulatedForwarder:
    def __init__(self, network, process):
        self._network, self._process = network, process

    async def call(self, owner, request, caller):
        async with asyncio.timeout(FORWARD_SECONDS):
            return await self._network.call(owner, request, caller._replace(forwarded=True))

    def watch(self, owner, request, caller, subscription):
        hang_up = self._network.watch(
            owner,
            request,
            caller._replace(forwarded=True),
            self._process,
            lambda encoded: subscription.push(Update(next_order(), encoded)),
            subscription.end,
        )
        subscription.on_end = hang_up
        subscription.start()
