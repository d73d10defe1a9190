"""The faults that strike a whole replica or server. Each mends itself in the end."""

import asyncio

from paigow_api.v1.events_pb2 import VOID_CAUSE_LOST_KEY, VOID_CAUSE_RESTORE
from paigow_runtime.clock import Clock
from paigow_table.domain.dealer import Dealer
from paigow_table.engine.dealer_resets import reset_dealers
from tests.simulation.dice import LONGEST_DELAY_SECONDS

# A retry is known for ten minutes by the log's clock, so replicas may differ by less than that.
LARGEST_CLOCK_ERROR_MS = 4 * 60_000


class Disasters:
    def __init__(self, world):
        self._world, self._dice = world, world.dice
        self._under_way = {}
        weights = {
            "a replica is killed": (self._kill, 3),
            "a replica's host dies": (self._kill_host, 1),
            "a replica is terminated": (self._terminate, 3),
            "a replica stalls": (self._stall, 5),
            "a replica's clock steps": (self._step_clock, 5),
            "a replica is cut off from the store": (self._cut_off, 2),
            "a replica is cut off from its peers": (self._hide, 2),
            "a lease ends early": (self._end_lease, 5),
            "snapshots are damaged": (self._damage_snapshots, 1),
            "the store is down": (self._stop_store, 0.5),
            "settlement is down": (self._stop_settlement, 1),
            "the broker is down": (self._stop_broker, 1),
            "every gateway is down": (self._stop_gateways, 0.1),
            "maintenance begins": (self._maintain, 0.3),
            "a replica from before the cut runs": (self._roll_back, 0.3),
            "the dealer key is lost": (self._lose_dealer_key, 0.1),
            "a new epoch begins": (self._begin_epoch, 0.1),
        }
        self._strikes = {name: strike for name, (strike, _) in weights.items()}
        self._weights = [
            weight * self._dice.choice([0.1, 1, 1, 3]) for _, weight in weights.values()
        ]
        self._seconds_between = self._dice.choice([0.5, 1, 3])

    async def deal(self, seconds):
        """Deals faults for that long. The last of them may still be under way afterwards."""
        dice, loop = self._dice, self._world.loop
        end = loop.now + seconds
        while loop.now < end:
            await asyncio.sleep(dice.expovariate(1 / self._seconds_between))
            (name,) = dice.choices(list(self._strikes), self._weights)
            replica = dice.choice(list(self._world.replicas.values()))
            # Faults of different kinds overlap freely, but one of a kind has one victim at a time.
            if replica.is_serving and (name not in self._under_way or self._under_way[name].done()):
                dice.faults[name] += 1
                self._under_way[name] = asyncio.create_task(self._strikes[name](replica))

    async def until_mended(self):
        for task in self._under_way.values():
            await task

    async def _kill(self, replica):
        replica.kill()
        await self._restart(replica)

    async def _kill_host(self, replica):
        replica.kill(with_its_host=True)
        await self._restart(replica)
        replica.close_links()

    async def _terminate(self, replica):
        await replica.terminate()
        await self._restart(replica)

    async def _restart(self, replica):
        await asyncio.sleep(self._dice.long_delay())
        if self._world.replicas[replica.address] is replica and not self._world.is_stopped:
            self._world.start_replica(replica.address)

    async def _stall(self, replica):
        replica.process.freeze()
        await asyncio.sleep(1.5 * self._dice.long_delay())
        replica.process.thaw()

    async def _step_clock(self, replica):
        largest = self._dice.choice([100, 100, 5000, 5000, 30_000, LARGEST_CLOCK_ERROR_MS])
        replica.clock_error_ms = self._dice.randint(-largest, largest)

    async def _cut_off(self, replica):
        await self._for_a_while(replica.link, "is_cut")

    async def _hide(self, replica):
        """Acts as a firewall that resets connections would. To its peers it looks dead."""
        replica.close_links()
        await self._for_a_while(replica, "is_hidden_from_peers")

    async def _end_lease(self, replica):
        """Acts as a step forward of the store's clock would, unknown to the replica."""
        await self._world.store.leases.leave(replica.name)

    async def _damage_snapshots(self, _):
        rows = self._world.store.snapshots.rows
        for table_id, (seq, format, data) in rows.items():
            damaged = [(seq - 1, format, data), (seq, "older", data), (seq, format, data[:-9])]
            rows[table_id] = self._dice.choice(damaged)

    async def _stop_store(self, _):
        await self._for_a_while(self._world, "store_is_down")

    async def _stop_settlement(self, _):
        await self._for_a_while(self._world.settlement, "is_down", times_longer=2)

    async def _stop_broker(self, _):
        await self._for_a_while(self._world.settlement, "broker_is_down", times_longer=2)

    async def _stop_gateways(self, _):
        self._world.hang_up_on_players()
        await self._for_a_while(self._world.gateways, "are_down", times_longer=12)

    async def _maintain(self, _):
        await self._for_a_while(self._world.store.status, "maintenance")

    async def _roll_back(self, _):
        await self._for_a_while(self._world.settlement, "has_an_old_replica", times_longer=2)

    async def _for_a_while(self, part, switch, times_longer=1):
        setattr(part, switch, True)
        await asyncio.sleep(times_longer * self._dice.long_delay())
        setattr(part, switch, False)

    async def _lose_dealer_key(self, _):
        async with self._world.stopped(LONGEST_DELAY_SECONDS + 1):
            lost, self._world.dealer_keys = self._world.dealer_keys.keys, self._world.new_keyring()
            await self._reset_dealers(VOID_CAUSE_LOST_KEY, set(lost))

    async def _begin_epoch(self, _):
        async with self._world.stopped(LONGEST_DELAY_SECONDS + 1):
            self._world.store.log.epoch_id = self._dice.randbytes(6).hex()
            self._world.store.leases.replicas.clear()
            await self._reset_dealers(VOID_CAUSE_RESTORE)

    async def _reset_dealers(self, cause, lost_keys=None):
        world = self._world
        dealer = Dealer(world.dealer_keys.keys, world.dealer_keys.current_id)
        clock = Clock(world.now_ms)
        await reset_dealers(world.store, dealer, clock, world.new_nonce, cause, lost_keys)
