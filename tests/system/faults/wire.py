"""A TCP connection's middle, on loopback, where a test can cut it or damage what it carries."""

import asyncio
import contextlib

CHUNK_BYTES = 1 << 16


class Wire:
    def __init__(self, target_port):
        self._target_port = target_port
        self._writers = set()
        self._losing_answer_to = None
        self._answer_lost = asyncio.Event()
        self._damaging_answers_to = None

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._carry, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *exception):
        self._server.close()
        self.cut()

    def cut(self):
        for writer in list(self._writers):
            writer.transport.abort()

    async def lose_an_answer(self, to):
        """Delivers the next request for which `to(bytes)` holds, and cuts it off as it answers."""
        self._answer_lost.clear()
        self._losing_answer_to = to
        try:
            await self._answer_lost.wait()
        finally:
            self._losing_answer_to = None

    @contextlib.contextmanager
    def damaging_answers(self, to):
        """Flips bits in the body of the HTTP answer to each request for which `to(bytes)` holds."""
        self._damaging_answers_to = to
        try:
            yield
        finally:
            self._damaging_answers_to = None

    async def _carry(self, from_client, to_client):
        try:
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self._target_port)
        except OSError:
            to_client.transport.abort()
            return
        doomed = damaged = False

        async def requests():
            nonlocal doomed, damaged
            while data := await from_client.read(CHUNK_BYTES):
                if self._losing_answer_to and self._losing_answer_to(data):
                    doomed, self._losing_answer_to = True, None
                damaged = self._damaging_answers_to and self._damaging_answers_to(data)
                to_server.write(data)
                await to_server.drain()

        async def answers():
            while (data := await from_server.read(CHUNK_BYTES)) and not doomed:
                if damaged and not data.endswith(b"\r\n\r\n"):
                    data = data[:-1] + bytes([data[-1] ^ 1])
                to_client.write(data)
                await to_client.drain()

        self._writers |= {to_client, to_server}
        directions = [asyncio.create_task(requests()), asyncio.create_task(answers())]
        await asyncio.wait(directions, return_when=asyncio.FIRST_COMPLETED)
        for direction in directions:
            direction.cancel()
            with contextlib.suppress(OSError, asyncio.CancelledError):
                await direction
        for writer in (to_client, to_server):
            self._writers.discard(writer)
            writer.transport.abort()
        if doomed:
            self._answer_lost.set()
