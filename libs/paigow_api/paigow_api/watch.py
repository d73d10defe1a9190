"""A watch that resumes by itself, and keeps the current view of a table."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable
from typing import Self

from paigow_api.errors import Reason, Refusal
from paigow_api.retries import pause_before_retry, retry
from paigow_api.session import Session
from paigow_api.stream import OnUpdate
from paigow_api.v1.play_pb2 import Command
from paigow_api.v1.table_pb2 import (
    PHASE_SETTING,
    Hand,
    TableView,
    WatchTableRequest,
    WatchTableResponse,
)

UNREAD_UPDATES = 1024
# A table sends this many again when a watch resumes.
CHAT_LINES_REMEMBERED = 50


class Watch:
    def __init__(self, session: Session, table_id: str, *, with_splits: bool = False) -> None:
        self.id = table_id
        self.view = TableView()
        self.hand = Hand()
        """The player's cards in the running round. Between rounds it has none."""
        self._session = session
        self._with_splits = with_splits
        self._is_passive = False
        self._on_update: OnUpdate | None = None
        self._unread: deque[WatchTableResponse] = deque()
        self._changed = asyncio.Event()
        self._heard: deque[bytes] = deque(maxlen=CHAT_LINES_REMEMBERED)
        self._failures = 0
        self._entered = 0
        self._caught_up = False
        self._resuming = False
        self._following: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        self._entered += 1
        if self._following is None:
            self._caught_up = False
            self._following = asyncio.create_task(self._follow())
            self._following.add_done_callback(lambda _: self._announce())
        try:
            async with asyncio.timeout(self._session.connection.deadline):
                await self.until(lambda: self._caught_up)
        except BaseException as error:
            await self.__aexit__()
            if isinstance(error, TimeoutError):
                raise Refusal(Reason.UNAVAILABLE, "the table did not answer in time") from None
            raise
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._entered = max(self._entered - 1, 0)
        if not self._entered and (following := self._following) is not None:
            self._following = None
            following.cancel()
            await asyncio.gather(following, return_exceptions=True)

    async def __aiter__(self) -> AsyncIterator[WatchTableResponse]:
        """Yields every update but heartbeats, until the table closes.

        A reader that falls 1,024 updates behind is given a snapshot in their place.
        """
        while True:
            while self._unread:
                yield self._unread.popleft()
            if not await self._next_change():
                return

    async def until(self, condition: Callable[[], object]) -> None:
        """Waits for an update after which `condition` holds."""
        while not condition():
            if not await self._next_change():
                raise Refusal(Reason.TABLE_CLOSED, "the table has closed")

    async def _next_change(self) -> bool:
        if self._following is None:
            raise RuntimeError("to watch a table, enter it first: `async with table:`")
        if self._following.done():
            self._following.result()
            return False
        await self._changed.wait()
        return True

    def _announce(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    async def _follow(self) -> None:
        await retry(self._watch_once, self._pause_after)

    async def _watch_once(self) -> None:
        request = WatchTableRequest(
            table_id=self.id,
            after_seq=self.view.seq,
            with_splits=self._with_splits,
            passive=self._is_passive,
        )
        self._resuming = True
        await self._session.play_once(Command(watch_table=request), self._receive)

    def _pause_after(self, error: Exception, _all_failures: int) -> float:
        if not (isinstance(error, Refusal) and error.retryable):
            raise error
        # Only failures since the last update count, so a long watch resumes as fast as a new one.
        pause = max(error.retry_after, pause_before_retry(self._failures))
        self._failures += 1
        return pause

    def _receive(self, update: WatchTableResponse) -> None:
        if self._on_update is not None:
            self._on_update(update)
        if self._resuming:
            update = self._without_heard_chat(update)
        self._failures, self._caught_up, self._resuming = 0, True, False
        self._heard.extend(line.SerializeToString() for line in update.chat)
        if update.HasField("view"):
            self.view = view = update.view
            if update.HasField("hand"):
                self.hand = update.hand
            elif view.phase != PHASE_SETTING or view.round != self.hand.round:
                self.hand = Hand()
        elif not update.chat:
            return
        if len(self._unread) >= UNREAD_UPDATES:
            self._unread.clear()
            update = WatchTableResponse(
                seq=update.seq, now_ms=update.now_ms, snapshot=True, view=self.view, hand=self.hand
            )
        self._unread.append(update)
        self._announce()

    def _without_heard_chat(self, update: WatchTableResponse) -> WatchTableResponse:
        fresh = WatchTableResponse()
        fresh.CopyFrom(update)
        del fresh.chat[:]
        fresh.chat.extend(
            line for line in update.chat if line.SerializeToString() not in self._heard
        )
        return fresh
