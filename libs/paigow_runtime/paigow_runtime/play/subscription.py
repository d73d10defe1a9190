"""One watcher's queue. It is bounded, so a watcher that does not read cannot slow a table."""

import itertools
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from paigow_api.errors import Reason, Refusal
from paigow_api.v1.table_pb2 import WatchTableRequest

MAX_QUEUED_UPDATES = 256

_orders = itertools.count()


class Update(NamedTuple):
    order: int
    """Sorting by it keeps every watcher's updates in order."""
    encoded: bytes
    """A `WatchTableResponse`."""


def next_order() -> int:
    return next(_orders)


class Subscription:
    def __init__(self, player: str, request: WatchTableRequest, wake: Callable[[], None]) -> None:
        self.player = player
        self.with_splits = request.with_splits
        self.brief = request.brief
        self.passive = request.passive
        self.ended = False
        self.failure: Refusal | None = None
        self.on_end: Callable[[], object] = lambda: None
        self._wake = wake
        self._updates: deque[Update] = deque()
        self._started = False

    def start(self, first: Update | None = None) -> None:
        """Releases the updates that have gathered so far, with `first` before them."""
        self._started = True
        if first is not None and self.failure is None:
            self._updates.appendleft(first)
        self._wake()

    def push(self, update: Update) -> None:
        if len(self._updates) >= MAX_QUEUED_UPDATES:
            self.end(Refusal(Reason.RESUME, "you fell behind; watch again from your last update"))
        elif not self.ended:
            self._updates.append(update)
            self._wake()

    def end(self, failure: Refusal | None = None) -> None:
        # One that was ended with no failure may yet fail to get its first update.
        if self.ended and (self._started or self.failure is not None):
            return
        had_ended, self.ended, self.failure = self.ended, True, failure
        if failure is not None:
            self._updates.clear()
        if not had_ended:
            self.on_end()
        self._wake()

    def take(self) -> list[Update]:
        if not self._started:
            return []
        updates = list(self._updates)
        self._updates.clear()
        return updates

    @property
    def finished(self) -> bool:
        """Whether it has ended, with nothing left to take."""
        return self.ended and not self._updates and (self._started or self.failure is not None)
