"""Plays rounds as real clients do, with request ids and the cut, and times every move."""

import asyncio
import itertools
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from time import perf_counter
from typing import Any

from paigow_api import Reason, Refusal
from paigow_api.retries import new_request_id
from paigow_api.v1 import table_pb2 as pb
from paigow_tools.bench.links import Link
from paigow_tools.bench.plan import MOVES_PER_ROUND, SEATS
from paigow_tools.bench.shares import Shares
from paigow_tools.bench.tally import MoveCounter, Score


@dataclass(frozen=True)
class Schedule:
    start: float
    seconds_between_moves: float


class _Watcher:
    def __init__(
        self, link: Link, shares: Shares | None, on_seen: Callable[[int, int], None]
    ) -> None:
        self.link = link
        self.cuts: asyncio.Queue[pb.CutRequest] = asyncio.Queue()
        self._shares = shares
        self.seq = 0
        self.latest = pb.WatchTableResponse()
        self.hand = pb.Hand()
        self._on_seen = on_seen
        self._changed = asyncio.Event()

    def take(self, update: pb.WatchTableResponse) -> None:
        if self._shares and (cut := self._shares.see(update)):
            self.cuts.put_nowait(cut)
        if (seq := update.seq) > self.seq:
            before, self.seq, self.latest = self.seq, seq, update
            if update.HasField("hand"):
                self.hand = update.hand
            self._on_seen(before, seq)
            self._changed.set()

    async def until(self, holds: Callable[[], object]) -> None:
        while not holds():
            self._changed.clear()
            await self._changed.wait()


class TableLoad:
    def __init__(
        self, table_id: str, links: list[Link], shares: list[Shares], score: Score
    ) -> None:
        """Takes the players' links first, in the order of their seats, and then any observers'."""
        self._shares = shares
        self._id = table_id
        self._score = score
        self._moves = MoveCounter(len(links), score)
        self._watchers = [
            _Watcher(link, own, self._moves.saw)
            for link, own in itertools.zip_longest(links, shares)
        ]

    def watches(self) -> list[Coroutine[Any, Any, None]]:
        return [*map(self._watch, self._watchers), *map(self._cut, self._watchers[:SEATS])]

    async def watched(self) -> None:
        for watcher in self._watchers:
            await watcher.until(lambda: watcher.seq)  # noqa: B023 - it is awaited at once

    def players(self, schedule: Schedule | None) -> list[Coroutine[Any, Any, None]]:
        return [self._play(seat, schedule) for seat in range(SEATS)]

    async def _watch(self, watcher: _Watcher) -> None:
        await watcher.link.watch(self._id, watcher.take)
        raise Refusal(Reason.TABLE_CLOSED, f"table {self._id} closed during the run")

    async def _cut(self, watcher: _Watcher) -> None:
        while True:
            request = await watcher.cuts.get()
            request.request_id = new_request_id()
            if await watcher.link.cut(request):
                self._score.tally.shares_taken += bool(request.share)
            else:
                self._score.tally.shares_missed += 1

    async def _play(self, seat: int, schedule: Schedule | None) -> None:
        me, shares = self._watchers[seat], self._shares[seat]
        for played, number in enumerate(itertools.count(1)):
            if seat == 0:
                await _wait_until_due(schedule, played * MOVES_PER_ROUND)
                await me.until(lambda: me.latest.view.phase == pb.PHASE_BETWEEN_ROUNDS)
                deal = pb.DealRequest(table_id=self._id, request_id=new_request_id(), round=number)
                self._moves.acknowledge(await me.link.deal(deal), None)
            due = await _wait_until_due(schedule, played * MOVES_PER_ROUND + 1 + seat)
            await me.until(lambda: me.hand.round == number)  # noqa: B023
            request = pb.SubmitRequest(
                table_id=self._id,
                request_id=new_request_id(),
                round=number,
                low=me.hand.house_way_low,
            )
            shares.add_to_submit(request, me.hand, me.latest.view)
            # On a schedule, the time that a move spent waiting to be sent counts against it.
            due = due or perf_counter()
            self._moves.acknowledge(await me.link.submit(request), due)


async def _wait_until_due(schedule: Schedule | None, move: int) -> float | None:
    """Waits until a table's move is due, and returns that time."""
    if schedule is None:
        return None
    due = schedule.start + move * schedule.seconds_between_moves
    await asyncio.sleep(due - perf_counter())
    # Timers are rounded to a millisecond, and so may ring early.
    return min(due, perf_counter())
