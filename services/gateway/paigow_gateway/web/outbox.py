"""Frames on their way to browsers. One task writes them all, so a socket needs none of its own."""

import asyncio
import struct
import time
from collections import OrderedDict
from collections.abc import Iterable
from typing import NoReturn

from aiohttp import web

from paigow_gateway.web.frames import HEARTBEAT
from paigow_runtime.rpc import HEARTBEAT_SECONDS

MAX_UNREAD_BYTES = 2 << 20
# A table's own heartbeat comes first, and then a page that watches one needs none of ours.
QUIET_SECONDS = HEARTBEAT_SECONDS + 0.25
LOOK_FOR_QUIET_SECONDS = 0.5
# The first byte of a whole frame, by RFC 6455.
_TEXT, _BINARY = 0x81, 0x82


class Outbox:
    """One socket's frames. They skip aiohttp's writer, which costs half as much as the write."""

    __slots__ = ("_courier", "_framed", "_response", "_socket", "_transport")

    def __init__(
        self, courier: "Courier", socket: web.WebSocketResponse, transport: asyncio.Transport
    ) -> None:
        self._courier = courier
        self._socket = socket
        self._transport = transport
        self._framed = b""
        self._response = b""

    def __enter__(self) -> "Outbox":
        self._courier.add(self)
        return self

    def __exit__(self, *_: object) -> None:
        self._courier.remove(self)

    def send(self, frame: str | bytes) -> None:
        """Queues a text frame, or part of a `PlayResponse`. Parts in a row share a frame."""
        if not (self._response or self._framed):
            self._courier.collect(self)
        if isinstance(frame, bytes):
            self._response += frame
        else:
            self._framed = self._take() + _framed(_TEXT, frame.encode())

    def write(self) -> None:
        data, transport = self._take(), self._transport
        if not (self._socket.closed or transport.is_closing()):
            transport.write(data)
            if transport.get_write_buffer_size() > MAX_UNREAD_BYTES:
                # It is not reading, so it would not read a goodbye. The page will reconnect.
                transport.abort()

    def _take(self) -> bytes:
        framed, response = self._framed, self._response
        self._framed = self._response = b""
        return framed + _framed(_BINARY, response) if response else framed


def _framed(kind: int, payload: bytes) -> bytes:
    if (length := len(payload)) < 126:
        return b"%c%c%b" % (kind, length, payload)
    if length < 1 << 16:
        return struct.pack("!BBH", kind, 126, length) + payload
    return struct.pack("!BBQ", kind, 127, length) + payload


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
                    outbox.write()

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
