"""A TCP connection between a client and a stack, which a test can spoil."""

import asyncio
from contextlib import suppress


class Cable:
    def __init__(self, target):
        self._target = target.rsplit(":", 1)
        self._writers = set()
        self.plugged = True
        self.loses_answers = False

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._connect, "127.0.0.1", 0)
        self.address = f"127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *exception):
        self.unplug()
        self._server.close()

    def unplug(self):
        self.plugged = False
        for writer in self._writers:
            writer.transport.abort()
        self._writers.clear()

    def plug_in(self):
        self.plugged, self.loses_answers = True, False

    async def _connect(self, from_client, to_client):
        from_stack, to_stack = await asyncio.open_connection(*self._target)
        self._writers |= {to_client, to_stack}
        if not self.plugged:
            self.unplug()
        await asyncio.gather(
            self._copy(from_client, to_stack, lambda: True),
            self._copy(from_stack, to_client, lambda: not self.loses_answers),
        )

    async def _copy(self, reader, writer, passes):
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                if passes():
                    writer.write(data)
        writer.close()
