"""Two replicas and one table on virtual time, where the only faults are a test's own."""

import asyncio
import functools
import inspect
import itertools

from paigow_api.v1 import table_pb2 as pb
from paigow_api.v1.access_pb2 import ROLE_PLAYER
from paigow_api.v1.internal_pb2 import OpenTableRequest
from paigow_runtime.tokens import Caller
from paigow_table.engine.chain import chained
from paigow_table.engine.storage import Append
from tests.simulation.history import History
from tests.simulation.watcher import Watcher
from tests.simulation.world import World
from tests.support.pure_table import PureTable

TABLE = "TAB1E000"
RULES = PureTable(no_waits=True).state.rules
ANN, BEN = (Caller(ROLE_PLAYER, letter * 16) for letter in "AB")


def on_virtual_time(script):
    """Turns `async def script(scene, …)` into a test. Any error that a replica logs fails it."""

    async def set_and_play(scene, arguments):
        await scene.set_up()
        await script(scene, **arguments)

    @functools.wraps(script)
    def test(**arguments):
        scene = Scene()
        scene.world.run_script(set_and_play(scene, arguments))

    _, *parameters = inspect.signature(script).parameters.values()
    test.__signature__ = inspect.Signature(parameters)
    return test


class Scene:
    def __init__(self):
        self.world = World(seed=0)
        self.history = History(self.world, TABLE)
        self.watchers = {each: Watcher(self.world, self.history, each) for each in (ANN, BEN)}
        self._request_ids = map(str, itertools.count())

    async def set_up(self):
        for address in ("one", "two"):
            self.world.start_replica(address)
        self.world.loop.outside.start(self.world.gateways.keep_checking_in())
        await asyncio.sleep(3)
        await self.world.gateways.call(OpenTableRequest(table_id=TABLE, rules=RULES))
        for player, watcher in self.watchers.items():
            self.world.settlement.open_wallet(player.id)
            await self.send(player, pb.SitRequest(buy_in=1000))
            watcher.start()
        await self.until(lambda: all(watcher.seq for watcher in self.watchers.values()))

    @property
    def owner(self):
        serving = (each for each in self.world.replicas.values() if each.is_serving)
        return next((each for each in serving if each.service.tables.describe().tables), None)

    def logged(self, kind):
        return [event for event in self.history.catch_up().events if event.HasField(kind)]

    async def send(self, player, request):
        request.table_id, request.request_id = TABLE, request.request_id or next(self._request_ids)
        return await self.world.gateways.call(request, player)

    async def deal(self):
        number = (await self.send(ANN, pb.DealRequest())).round
        await self.until(lambda: all(each.hand.round == number for each in self.watchers.values()))

    def house_way(self, player):
        hand = self.watchers[player].hand
        return pb.SubmitRequest(round=hand.round, low=hand.house_way_low)

    async def commit_behind_the_owners_back(self, table_id, events):
        log = self.world.store.log
        head = await log.head(table_id)
        assert await log.commit([Append(table_id, head, chained(events, head))])

    async def until(self, condition, within=10):
        """Returns the virtual seconds that it took."""
        began = self.world.loop.now
        async with asyncio.timeout(within):
            while not condition():
                await asyncio.sleep(0.05)
        return self.world.loop.now - began
