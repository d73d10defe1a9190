"""One page's WebSocket, which reopens as the page's net/socket.js does."""

import asyncio
import json
import random
import socket
from collections.abc import Callable
from time import perf_counter
from typing import Any

import aiohttp

from paigow_api import Reason, Refusal
from paigow_api.v1.play_pb2 import PlayResponse
from paigow_tools.bench.pages.traffic import Traffic, frame_bytes, tcp_received

Json = dict[str, Any]
OnUpdate = Callable[[Any], None]
"""It is given a message from a binary frame, or a dict from a text frame."""

HEARTBEAT = "{}"
TRIES_TO_LONGEST_PAUSE = 5
# A refused connection costs the server nothing, and the bench as much as several moves.
REFUSAL_STANDS_SECONDS = 0.02

_encode = json.JSONEncoder(separators=(",", ":")).encode


def pause_seconds(tries: int) -> float:
    return min(2, 0.1 * 2.0 ** min(tries, TRIES_TO_LONGEST_PAUSE)) * random.uniform(0.5, 1)


class Site:
    """The page's address, as all the pages reach it. Use it with `async with`."""

    def __init__(self, url: str) -> None:
        self.url = url.rstrip("/")
        self.last_failure = ""
        self._refused_until = 0.0

    async def __aenter__(self) -> "Site":
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0), cookie_jar=aiohttp.DummyCookieJar()
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    async def connect(self) -> aiohttp.ClientWebSocketResponse | None:
        if perf_counter() < self._refused_until:
            return None
        origin = "/".join(self.url.split("/")[:3])
        try:
            return await self._session.ws_connect(f"{self.url}/socket", origin=origin)
        except (aiohttp.ClientError, TimeoutError) as error:
            self.last_failure = str(error)
            if isinstance(error, aiohttp.ClientConnectorError):
                self._refused_until = perf_counter() + REFUSAL_STANDS_SECONDS
            return None


class PageSocket:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._socket: aiohttp.ClientWebSocketResponse | None = None
        self._tcp: socket.socket | None = None
        self._opening: asyncio.Event | None = asyncio.Event()
        self._is_open = asyncio.Event()
        self._pending: dict[int, tuple[asyncio.Future[Any], OnUpdate | None]] = {}
        self._last_id = 0
        self._frame_bytes = 0

    def traffic(self) -> Traffic:
        """Returns all the frames' bytes, and what TCP has received on the present connection."""
        return Traffic(self._frame_bytes, tcp_received(self._tcp) if self._tcp else None)

    async def stay_connected(self) -> None:
        failures = 0
        while True:
            opening = self._opening = self._opening or asyncio.Event()
            self._socket = opened = await self._site.connect()
            self._opening = None
            opening.set()
            if opened is not None:
                failures = 0
                self._is_open.set()
                await self._read(opened)
            await asyncio.sleep(pause_seconds(failures))
            failures += 1

    async def pause_before_retry(self, tries: int) -> None:
        """Skips the tries that a page would make with no socket, which reach no server.

        They would take the CPU from a gateway that is starting. The longest pause stands for them.
        """
        if not self._is_open.is_set():
            await self._is_open.wait()
            tries = TRIES_TO_LONGEST_PAUSE
        await asyncio.sleep(pause_seconds(tries))

    async def send(
        self, call: str, request: Json, token: str, on_update: OnUpdate | None = None
    ) -> Any:
        """Makes one attempt at a call. The answer is a message or a dict, as for `OnUpdate`."""
        if self._opening is not None:
            await self._opening.wait()
        if self._socket is None:
            raise self._unavailable()
        number = self._last_id = self._last_id + 1
        frame = {"id": number, "call": call, "token": token, "request": request}
        if call.startswith("TableService/"):
            frame["binary"] = True
        answer: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        self._pending[number] = answer, on_update
        try:
            await self._socket.send_str(_encode(frame))
            return await answer
        except ConnectionError:
            raise self._unavailable() from None
        finally:
            del self._pending[number]

    def _unavailable(self) -> Refusal:
        cause = self._site.last_failure or "it was closed"
        return Refusal(Reason.UNAVAILABLE, f"no socket to {self._site.url}: {cause}")

    async def _read(self, opened: aiohttp.ClientWebSocketResponse) -> None:
        self._tcp = opened.get_extra_info("socket")
        try:
            while True:
                kind, data, _ = await opened.receive()
                if kind is aiohttp.WSMsgType.BINARY:
                    self._frame_bytes += frame_bytes(len(data))
                    self._take_binary(PlayResponse.FromString(data))
                elif kind is aiohttp.WSMsgType.TEXT:
                    self._frame_bytes += frame_bytes(len(data.encode()))
                    if data != HEARTBEAT:
                        self._take_text(json.loads(data))
                else:
                    break
        finally:
            self._socket = self._tcp = None
            self._is_open.clear()
        await opened.close()
        for number in self._pending:
            self._end(number, self._unavailable())

    def _take_binary(self, response: PlayResponse) -> None:
        for delivery in response.deliveries:
            self._update(delivery.tags[0], delivery.update)
        for answer in response.answers:
            kind = answer.WhichOneof("result")
            self._end(answer.tag, getattr(answer, kind) if kind else {})

    def _take_text(self, frame: Json) -> None:
        if "update" in frame:
            self._update(frame["id"], frame["update"])
        elif error := frame.get("error"):
            refusal = Refusal(Reason(error["reason"]), error["message"], **error["metadata"])
            self._end(frame["id"], refusal)
        else:
            self._end(frame["id"], frame["response"])

    def _update(self, number: int, update: object) -> None:
        if (call := self._pending.get(number)) and (on_update := call[1]):
            on_update(update)

    def _end(self, number: int, outcome: object) -> None:
        if (call := self._pending.get(number)) and not (answer := call[0]).done():
            if isinstance(outcome, Refusal):
                answer.set_exception(outcome)
            else:
                answer.set_result(outcome)
