"""Bots that play on regardless, and remember all that they were told."""

import asyncio
import random
from contextlib import AsyncExitStack

from paigow_runtime.requests import request_id_hash
from tests.system.faults.pace import Pace

SEATS = 3
BUY_IN = 20_000


class Witness:
    """One bot: the commands and shares that were acknowledged to it, and the events that it saw."""

    def __init__(self, player, table_id):
        self.player, self.table = player, player.table(table_id)
        self.acknowledged, self.seen, self.winnings = [], [], 0
        self.shares = set()
        self._play, player.play = player.play, self._play_and_note

    async def _play_and_note(self, command):
        answer = await self._play(command)
        request = getattr(command, command.WhichOneof("kind"))
        if command.HasField("cut"):
            self.shares |= {request.share} - {b""}
        elif hasattr(request, "request_id"):
            self.acknowledged.append((self.player.id, request_id_hash(request.request_id)))
        return answer

    async def watch(self):
        async for update in self.table:
            for event in update.events:
                self.seen.append(hash(event.SerializeToString()))
                hands = event.showdown.hands
                self.winnings += sum(h.chips for h in hands if h.player_id == self.player.id)

    async def submit(self, number):
        await self.table.until(lambda: self.table.hand.round == number)
        await self.table.submit(self.table.hand.house_way_low)


class Party:
    """A table of bots. No command of theirs should ever be refused, so a refusal is a failure."""

    def __init__(self, client, seed, buys_in_again=True, pace=None):
        self.rounds, self.witnesses, self.table_id = 0, [], ""
        self._client, self._buys_in_again = client, buys_in_again
        self._pace = pace or Pace()
        self._random = random.Random(seed)

    async def play(self, going_on):
        players = [await self._client.guest(f"Bot {n}", bot=True) for n in range(SEATS)]
        self.table_id = (await players[0].create_table(seats=SEATS, no_waits=True)).table_id
        self.witnesses = [Witness(player, self.table_id) for player in players]
        async with AsyncExitStack() as cleanup:
            for witness in self.witnesses:
                await cleanup.enter_async_context(witness.table)
                cleanup.callback(asyncio.create_task(witness.watch()).cancel)
            for seat, witness in enumerate(self.witnesses, 1):
                await witness.table.sit(seat, buy_in=BUY_IN)
            while going_on():
                await self._round(self.rounds + 1)
                self.rounds += 1
                if self._buys_in_again:
                    await self._between_rounds()
                await self._pace.rest()
            for witness in self.witnesses:
                last = (await witness.table.stand()).seq
            for witness in self.witnesses:
                await witness.table.until(lambda table=witness.table: table.view.seq >= last)

    async def _round(self, number):
        await self._random.choice(self.witnesses).table.deal(number)
        await asyncio.gather(*(witness.submit(number) for witness in self.witnesses))

    async def _between_rounds(self):
        seat, chance = self._random.randrange(SEATS), self._random.random()
        table = self.witnesses[seat].table
        if chance < 0.02:
            await table.top_up(3)
        elif chance < 0.04:
            await table.stand()
            await table.sit(seat + 1, buy_in=BUY_IN)
        elif chance < 0.08:
            # The bet as it stands would be acknowledged, and not logged.
            table = self.witnesses[0].table
            await table.set_bet(self._random.choice(sorted({*range(10, 21)} - {table.view.bet})))
