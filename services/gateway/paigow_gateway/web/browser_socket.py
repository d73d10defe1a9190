"""One browser's WebSocket, and the calls that run on it side by side."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from aiohttp import WSCloseCode, WSMsgType, web

from paigow_api.errors import invalid
from paigow_gateway.web import frames
from paigow_gateway.web.outbox import Outbox
from paigow_gateway.web.table_calls import KINDS, TableCall, TableCalls
from paigow_gateway.web.upstream import Browser, OnUpdate
from paigow_runtime.limits import RateLimit, limit_reached
from paigow_runtime.outages import as_refusal

CALLS_AT_ONCE = 32
CALLS_PER_SECOND = 50
CALLS_IN_A_BURST = 200
# Frames that are already buffered come without a pause for other browsers.
FRAMES_BETWEEN_PAUSES = 8

Handle = Callable[[Browser, frames.Call, OnUpdate], Awaitable[str]]


class BrowserSocket:
    def __init__(
        self, browser: Browser, outbox: Outbox, table_calls: TableCalls, handle: Handle
    ) -> None:
        self._browser = browser
        self._send = outbox.send
        self._table_calls = table_calls
        self._handle = handle
        self._rate = RateLimit("calls", CALLS_PER_SECOND, CALLS_IN_A_BURST)
        self._calls: dict[int, asyncio.Task[None] | TableCall] = {}

    async def serve(self, socket: web.WebSocketResponse) -> None:
        received = 0
        try:
            async for message in socket:
                if message.type is not WSMsgType.TEXT:
                    raise frames.Unreadable("a frame must be text")
                self._receive(*frames.read(message.data))
                received += 1
                if received % FRAMES_BETWEEN_PAUSES == 0:
                    await asyncio.sleep(0)
        except frames.Unreadable as problem:
            await socket.close(code=WSCloseCode.INVALID_TEXT, message=str(problem).encode())
        finally:
            while self._calls:
                self._calls.popitem()[1].cancel()

    def _receive(self, number: int, frame: frames.Json) -> None:
        if frame.get("cancel") is True:
            if running := self._calls.pop(number, None):
                running.cancel()
            return
        try:
            self._rate.take("")
            if number in self._calls:
                raise invalid("id", "names a call that has not ended")
            if len(self._calls) >= CALLS_AT_ONCE:
                raise limit_reached("calls at once on a socket", CALLS_AT_ONCE)
            self._calls[number] = self._start(number, frames.call_in(frame))
        except Exception as error:
            self._send(frames.error(number, as_refusal(error)))

    def _start(self, number: int, call: frames.Call) -> asyncio.Task[None] | TableCall:
        if call.name not in KINDS:
            return asyncio.create_task(self._answer(number, call))
        end = partial(self._end, number)
        return self._table_calls.start(self._browser, number, call, self._send, end)

    async def _answer(self, number: int, call: frames.Call) -> None:
        try:
            body = await self._handle(self._browser, call, partial(self._send_update, number))
            answer = frames.response(number, body)
        except Exception as error:
            answer = frames.error(number, as_refusal(error))
        self._end(number, answer)

    def _send_update(self, number: int, body: str) -> None:
        self._send(frames.update(number, body))

    def _end(self, number: int, last_frame: str | bytes) -> None:
        self._calls.pop(number, None)
        self._send(last_frame)
