"""A player's watch. It resumes by itself, and holds each update to the log as it arrives."""

import asyncio

from paigow_api.retries import pause_before_retry
from paigow_api.v1 import table_pb2 as pb


class Watcher:
    def __init__(self, world, history, caller):
        self.seq, self.view, self.hand = 0, pb.TableView(), pb.Hand()
        self.cards_by_round, self.receipts = {}, []
        self.task = self.cutter = None
        self._world, self._history, self._caller = world, history, caller

    def start(self):
        self.task = self._world.loop.outside.start(self._follow())

    def stop(self):
        self.task.cancel()
        self.task = None

    async def _follow(self):
        failures = 0
        while True:
            seq_before = self.seq
            if not self._world.gateways.are_down:
                if (failure := await self._watch_once()) is None:
                    return
                if not failure.retryable:
                    self._find(f"was refused: {failure.reason}")
            failures = failures + 1 if self.seq == seq_before else 0
            await asyncio.sleep(pause_before_retry(failures))

    async def _watch_once(self):
        world, table_id = self._world, self._history.table_id
        ended = world.loop.create_future()
        hang_up = world.network.watch(
            world.gateways.address_for(table_id),
            pb.WatchTableRequest(table_id=table_id, after_seq=self.seq),
            self._caller,
            world.loop.outside,
            lambda encoded: ended.done() or self._receive(encoded),
            lambda failure: ended.done() or ended.set_result(failure),
        )
        try:
            return await ended
        except asyncio.CancelledError:
            hang_up()
            raise

    def _receive(self, encoded):
        update = pb.WatchTableResponse.FromString(encoded)
        if not update.HasField("view"):
            return
        log = self._history.catch_up().public
        if update.seq > len(log):
            self._find(f"was told of event {update.seq}, which is not in the log")
        elif update.seq < self.seq:
            self._find(f"was taken back from event {self.seq} to {update.seq}")
        elif not update.snapshot and update.events[:] != log[self.seq : update.seq]:
            self._find(f"saw something other than events {self.seq + 1} to {update.seq}")
        self.seq, self.view = update.seq, update.view
        if update.HasField("hand"):
            self.hand = hand = update.hand
            if self.cards_by_round.setdefault(hand.round, hand.cards[:]) != hand.cards[:]:
                self._find(f"saw its cards change in round {hand.round}")
        elif self.view.phase != pb.PHASE_SETTING or self.view.round != self.hand.round:
            self.hand = pb.Hand()
        self.receipts += [round.receipt for round in update.rounds]
        if self.cutter:
            self.cutter.see(update)

    def _find(self, what):
        self._world.find(f"the watch of {self._caller.id} at {self._history.table_id} {what}")
