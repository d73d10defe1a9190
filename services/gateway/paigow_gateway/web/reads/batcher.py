"""Gathers many callers' reads into few calls to a service."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Collection
from typing import Generic, TypeVar

from paigow_api.errors import Reason, Refusal
from paigow_runtime.outages import as_refusal
from paigow_runtime.tasks import BackgroundTasks

T = TypeVar("T")

MAX_WAITING_BATCHES = 200
# The pause after a batch grows with its callers, so a lone one hardly waits and a crowd shares.
PAUSE_PER_CALLER_SECONDS = 0.01
LONGEST_PAUSE_SECONDS = 0.1


class _Batch(Generic[T]):
    outcome: T | Refusal

    def __init__(self) -> None:
        self.keys: set[str] = set()
        self.callers = 0
        self.ended = asyncio.Event()

    def end(self, outcome: T | Refusal) -> None:
        self.outcome = outcome
        self.ended.set()


class Batcher(Generic[T]):
    """Has one call out at a time. No answer is from before its question, so none is stale."""

    def __init__(self, read: Callable[[set[str]], Awaitable[T]], most_keys: int) -> None:
        self._read = read
        self._most_keys = most_keys
        self._waiting: deque[_Batch[T]] = deque()
        self._is_reading = False
        self._tasks = BackgroundTasks()

    async def ask(self, keys: Collection[str] = ()) -> T:
        """Returns the answer to a batch that has these keys, among other callers'."""
        batch = self._batch_with_room(len(keys))
        batch.keys.update(keys)
        batch.callers += 1
        if not self._is_reading:
            self._is_reading = True
            self._tasks.start(self._read_all())
        await batch.ended.wait()
        if isinstance(outcome := batch.outcome, Refusal):
            # One exception raised in every caller would collect all their tracebacks.
            raise Refusal(outcome.reason, outcome.message, **outcome.metadata)
        return outcome

    def _batch_with_room(self, keys: int) -> _Batch[T]:
        if not self._waiting or len(self._waiting[-1].keys) + keys > self._most_keys:
            if len(self._waiting) >= MAX_WAITING_BATCHES:
                raise Refusal(Reason.OVERLOADED, "the service is too busy; try again in a moment")
            self._waiting.append(_Batch())
        return self._waiting[-1]

    async def _read_all(self) -> None:
        while self._waiting:
            batch = self._waiting.popleft()
            try:
                batch.end(await self._read(batch.keys))
            except Exception as error:
                batch.end(refusal := as_refusal(error))
                # The rest would each wait out the same outage in turn.
                while self._waiting:
                    self._waiting.popleft().end(refusal)
            if len(self._waiting) < 2:
                pause = batch.callers * PAUSE_PER_CALLER_SECONDS
                await asyncio.sleep(min(pause, LONGEST_PAUSE_SECONDS))
        self._is_reading = False
