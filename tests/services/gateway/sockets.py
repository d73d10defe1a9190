"""A browser's end of the WebSocket."""

import asyncio
import itertools
from collections import defaultdict, deque

PATIENCE_SECONDS = 60


class Socket:
    def __init__(self, raw, token):
        self.raw = raw
        self.token = token
        self._ids = itertools.count(1)
        self._frames = defaultdict(deque)

    async def start(self, call, /, **request):
        frame = {"id": next(self._ids), "call": call, "token": self.token, "request": request}
        await self.raw.send_json(frame)
        return frame["id"]

    async def frame(self, number):
        """The next frame of that call."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not self._frames[number]:
                frame = await self.raw.receive_json()
                self._frames[frame.get("id")].append(frame)
        return self._frames[number].popleft()

    async def call(self, call, /, **request):
        frame = await self.frame(await self.start(call, **request))
        assert "response" in frame, frame
        return frame["response"]

    async def refusal(self, call, /, **request):
        frame = await self.frame(await self.start(call, **request))
        assert "error" in frame, frame
        return frame["error"]

    async def close_code(self):
        async with asyncio.timeout(PATIENCE_SECONDS):
            async for _ in self.raw:
                pass
        return self.raw.close_code
