"""Takes connections on the page's port, as many as the process has files for."""

import asyncio
import contextlib
import os
import socket
from collections.abc import Awaitable, Callable
from functools import partial

from aiohttp import hdrs, web

from paigow_runtime.settings import SettingsError
from paigow_runtime.tasks import BackgroundTasks

# Every page comes back at once after a restart, and one that finds the queue full waits longer at
# each try. The system's own limit, `somaxconn`, cuts this down.
BACKLOG = 16_384
ACCEPTED_AT_ONCE = 32
PAUSE_WITHOUT_FILES_SECONDS = 0.1
# aiohttp faults when it answers one of these that is not ASCII.
_ASCII_HEADERS = (
    hdrs.CONNECTION,
    hdrs.EXPECT,
    hdrs.SEC_WEBSOCKET_KEY,
    hdrs.SEC_WEBSOCKET_VERSION,
    hdrs.UPGRADE,
)
_TOO_MANY = b"this server has as many connections as it can open; try again in a moment"
_FULL = (
    b"HTTP/1.1 503 Service Unavailable\r\nContent-Type: text/plain\r\nContent-Length: %d\r\n"
    b"Retry-After: 5\r\nConnection: close\r\n\r\n%b" % (len(_TOO_MANY), _TOO_MANY)
)

Handler = Callable[[web.BaseRequest], Awaitable[web.StreamResponse]]


class Listener:
    """Accepts many connections in a turn of the loop. uvloop takes one, however long turns are."""

    def __init__(self, server: web.Server, address: str, most_connections: int) -> None:
        # A middleware would come too late for Expect.
        server.request_handler = partial(_require_ascii_headers, server.request_handler)
        self._server = server
        self._most_connections = most_connections
        self._opening = 0
        self._tasks = BackgroundTasks()
        self._accepting = [self._tasks.start(self._accept(each)) for each in _bound(address)]

    def close(self) -> None:
        for task in self._accepting:
            task.cancel()

    async def _accept(self, listening: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        with listening:
            while True:
                try:
                    first, _ = await loop.sock_accept(listening)
                    room = self._most_connections - len(self._server.connections) - self._opening
                    self._take(first, room > 0)
                    for taken in range(1, ACCEPTED_AT_ONCE):
                        self._take(listening.accept()[0], room > taken)
                except (BlockingIOError, ConnectionError):
                    pass
                except OSError:
                    await asyncio.sleep(PAUSE_WITHOUT_FILES_SECONDS)

    def _take(self, connection: socket.socket, has_room: bool) -> None:
        connection.setblocking(False)
        if has_room:
            self._opening += 1
            self._tasks.start(self._open(connection))
            return
        # It is answered before its request is read, so that the file is free again at once.
        with connection, contextlib.suppress(OSError):
            connection.send(_FULL)

    async def _open(self, connection: socket.socket) -> None:
        try:
            await asyncio.get_running_loop().connect_accepted_socket(self._server, connection)
        except OSError:
            connection.close()
        finally:
            self._opening -= 1


def _bound(address: str) -> list[socket.socket]:
    host, _, port = address.rpartition(":")
    try:
        found = socket.getaddrinfo(
            host.strip("[]") or None, int(port), type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE
        )
        bound = [
            socket.create_server(place, family=family, backlog=BACKLOG)
            for family, _, _, _, place in dict.fromkeys(found)
        ]
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise SettingsError(f"cannot serve the page on {address}: {cause}") from None
    for each in bound:
        each.setblocking(False)
    return bound


async def _require_ascii_headers(handle: Handler, request: web.BaseRequest) -> web.StreamResponse:
    for name in _ASCII_HEADERS:
        if not request.headers.get(name, "").isascii():
            raise web.HTTPBadRequest(text=f"the header {name} must be ASCII")
    return await handle(request)
