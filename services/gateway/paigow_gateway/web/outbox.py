"""Frames on their way to browsers. One task writes them all, so a socket needs none of its own."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Iterable
from typing import NoReturn

from aiohttp import WSMsgType, web

from paigow_gateway.web.frames import HEARTBEAT
from paigow_runtime.rpc import HEARTBEAT_SECONDS

MAX_UNREAD_BYTES = 2 << 20
# A table's own heartbeat comes first, and then a page that watches one needs none of ours.
QUIET_SECONDS = HEARTBEAT_SECONDS + 0.25
LOOK_FOR_QUIET_SECONDS = 0.5


class Outbox:
    """One socket's frames. The socket's `writer_limit` must be so high that no write waits."""

    __slots__ = ("_courier", "_frames", "_socket", "_transport")

    def __init__(
        self, courier: "Courier", socket: web.WebSocketResponse, transport: asyncio.Transport
    ) -> None:
        self._courier = courier
        self._socket = socket
        self._transport = transport
        self._frames: list[str | bytes] = []

    def send(self, frame: str | bytes) -> None:
        """Queues a text frame, or part of a `PlayResponse`. Parts in a row share a frame."""
        frames = self._frames
        if not frames:
            self._courier.collect(self)
        elif isinstance(frame, bytes) and isinstance(last := frames[-1], bytes):
            frames[-1] = last + frame
            return
        frames.append(frame)

    async def write(self) -> None:
        frames, self._frames = self._frames, []
        try:
            for frame in frames:
                if isinstance(frame, bytes):
                    await self._socket.send_frame(frame, WSMsgType.BINARY)
                else:
                    await self._socket.send_frame(frame.encode(), WSMsgType.TEXT)
        except ConnectionError:
            return  # The socket's reader finds that out too.
        if self._transport.get_write_buffer_size() > MAX_UNREAD_BYTES:
            # It is not reading, so it would not read a goodbye. The page reconnects and resumes.
            self._transport.abort()


class Courier:
    def __init__(self) -> None:
        self._waiting: list[Outbox] = []
        self._has_work = asyncio.Event()
        self._written_at: OrderedDict[Outbox, float] = OrderedDict()
        """The longest quiet comes first."""

    def add(self, outbox: Outbox) -> None:
        self._written_at[outbox] = time.monotonic()

    def remove(self, outbox: Outbox) -> None:
        del self._written_at[outbox]

    def collect(self, outbox: Outbox) -> None:
        if not self._waiting:
            self._has_work.set()
        self._waiting.append(outbox)

    async def keep_writing(self) -> NoReturn:
        written_at = self._written_at
        while True:
            await self._has_work.wait()
            self._has_work.clear()
            waiting, self._waiting, now = self._waiting, [], time.monotonic()
            for outbox in waiting:
                if outbox in written_at:
                    written_at[outbox] = now
                    written_at.move_to_end(outbox)
                    await outbox.write()

    async def keep_beating(self) -> NoReturn:
        """A page cannot see pings, and must be able to tell quiet from dead."""
        while True:
            await asyncio.sleep(LOOK_FOR_QUIET_SECONDS)
            for outbox in self._quiet_since(time.monotonic() - QUIET_SECONDS):
                outbox.send(HEARTBEAT)

    def _quiet_since(self, moment: float) -> Iterable[Outbox]:
        for outbox, written_at in self._written_at.items():
            if written_at > moment:
                return
            yield outbox
