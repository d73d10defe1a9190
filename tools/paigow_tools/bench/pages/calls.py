"""A page's calls, retried and resumed as by the page's net/calls.js."""

import asyncio
import contextlib
import os
from base64 import b64encode
from collections.abc import Callable, Coroutine
from time import perf_counter
from typing import Any

from paigow_api import Reason, Refusal
from paigow_tools.bench.pages.socket import Json, OnUpdate, PageSocket

PATIENCE_SECONDS = 30
PASSING = Reason.UNAVAILABLE, Reason.OVERLOADED, Reason.BUY_IN_PENDING, Reason.RESUME

Start = Callable[[Coroutine[Any, Any, object]], None]
"""It runs a task whose failure ends the run."""


def base64(value: bytes) -> str:
    return b64encode(value).decode()


class Calls:
    def __init__(self, socket: PageSocket, start: Start) -> None:
        self._socket = socket
        self.start = start
        self.token = ""

    async def call(self, rpc: str, **request: object) -> Any:
        give_up_at, tries = perf_counter() + PATIENCE_SECONDS, 0
        while True:
            try:
                return await self._socket.send(rpc, request, self.token)
            except Refusal as refusal:
                if refusal.reason not in PASSING or perf_counter() > give_up_at:
                    raise
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await self._socket.pause_before_retry(tries)
            tries += 1

    async def command(self, rpc: str, **request: object) -> Any:
        return await self.call(rpc, **request, requestId=base64(os.urandom(12)))

    async def watch(self, rpc: str, request: Callable[[], Json], receive: OnUpdate) -> None:
        """Watches until the server ends it."""
        tries = 0

        def on_update(update: object) -> None:
            nonlocal tries
            tries = 0
            receive(update)

        while True:
            try:
                await self._socket.send(rpc, request(), self.token, on_update)
                return
            except Refusal as refusal:
                if refusal.reason not in (*PASSING, Reason.RATE_LIMITED):
                    raise
            tries += 1
            await self._socket.pause_before_retry(tries - 1)
