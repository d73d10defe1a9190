"""A few players who stay together. When their table closes, the lobby opens them another."""

import asyncio
import contextlib

from paigow_api import Refusal
from paigow_api.conversions import pay_table_message
from paigow_api.log import ID_ALPHABET, PLAYER_ID_LENGTH, TABLE_ID_LENGTH
from paigow_api.v1.access_pb2 import ROLE_PLAYER
from paigow_api.v1.admin_pb2 import CloseTableRequest, RemovePlayerRequest
from paigow_api.v1.game_pb2 import TableRules
from paigow_api.v1.internal_pb2 import AdmitRequest, OpenTableRequest
from paigow_rules import SPECIAL, STANDARD
from paigow_runtime.tokens import Caller
from tests.simulation.gateways import SERVICE
from tests.simulation.history import History
from tests.simulation.player import Player

SECONDS_BETWEEN_OPERATORS = 40


class Party:
    def __init__(self, world):
        self.history, self.players = None, []
        self._world, self._dice = world, world.dice
        self.callers = [
            Caller(ROLE_PLAYER, self._new_id(PLAYER_ID_LENGTH), bot=self._dice.random() < 0.35)
            for _ in range(self._dice.randint(2, 4))
        ]
        for caller in self.callers:
            world.settlement.open_wallet(caller.id)

    def _new_id(self, length):
        return "".join(self._dice.choices(ID_ALPHABET, k=length))

    async def play(self):
        while not self._world.is_ending:
            self.history, self.players = History(self._world, self._new_id(TABLE_ID_LENGTH)), []
            self._world.histories.append(self.history)
            if await self._open():
                await self._play_until_closed()

    async def _open(self):
        """Returns False if the table closed, for standing empty, before all were admitted."""
        dice, table_id, call = self._dice, self.history.table_id, self._world.gateways.call
        waits = dice.choice([0, 2000])
        rules = TableRules(
            stake="regular",
            pay_table=pay_table_message(dice.choice([SPECIAL, STANDARD])),
            min_bet=10,
            max_bet=100,
            seats=dice.randint(2, 4),
            time_limit_ms=60_000,
            absence_ms=60_000,
            offer_hold_ms=dice.choice([500, 10_000]),
            idle_seat_ms=dice.choice([100, 2000]),
            empty_ms=10_000,
            showdown_wait_ms=waits,
            raise_wait_ms=waits,
            cut_wait_ms=dice.choice([0, 100, 2000, 10_000]),
        )
        request = OpenTableRequest(table_id=table_id, rules=rules, private=dice.random() < 0.3)
        await call(request)
        try:
            for caller in self.callers if request.private else ():
                await call(AdmitRequest(table_id=table_id, player_id=caller.id))
        except Refusal:
            if not self.history.catch_up().is_closed:
                raise
        return not self.history.is_closed

    async def _play_until_closed(self):
        chance = self._dice.random
        self.players = [
            # Those who do not cut play as clients from before the cut do.
            Player(self._world, self.history, caller, wanders=chance() < 0.3, cuts=chance() < 0.7)
            for caller in self.callers
        ]
        self.history.attentive = {player.id for player in self.players if not player.wanders}
        self._world.players += [(self.history, player) for player in self.players]
        operator = asyncio.create_task(self._interfere())
        await asyncio.gather(*(player.play() for player in self.players))
        operator.cancel()

    async def _interfere(self):
        """Acts as an operator, who now and then removes a player or closes the table."""
        dice, table_id = self._dice, self.history.table_id
        while True:
            await asyncio.sleep(dice.expovariate(1 / SECONDS_BETWEEN_OPERATORS))
            if dice.random() < 0.25:
                request = CloseTableRequest(table_id=table_id)
            else:
                request = RemovePlayerRequest(
                    table_id=table_id, player_id=dice.choice(self.callers).id
                )
            if dice.is_storm:
                with contextlib.suppress(Refusal):
                    await self._world.gateways.call_once(request, SERVICE)
