"""Runs an ASGI application for one aiohttp request.

The aiohttp-asgi package answers at once each time it is asked for more of a finished body.
connectrpc asks in a loop until the client hangs up, so together they would never yield.
"""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from aiohttp import web

Event = dict[str, Any]
Application = Callable[[Any, Any, Any], Awaitable[None]]


async def run_asgi(
    application: Application,
    request: web.Request,
    read_body: Callable[[], Awaitable[bytes]],
    headers: Mapping[str, str],
) -> web.StreamResponse:
    """Adds `headers` to the response. An error from `read_body` is raised in the application."""
    response, has_read = web.StreamResponse(headers=headers), False

    async def receive() -> Event:
        nonlocal has_read
        if has_read:
            # When the client hangs up, the server cancels the whole request.
            await asyncio.Event().wait()
        has_read = True
        return {"type": "http.request", "body": await read_body()}

    async def send(event: Event) -> None:
        if event["type"] == "http.response.start":
            response.set_status(event["status"])
            response.headers.extend([(k.decode(), v.decode()) for k, v in event["headers"]])
        elif event["more_body"]:
            await response.prepare(request)
            await response.write(event["body"])
        else:
            if not response.prepared:
                response.content_length = len(event["body"])
                await response.prepare(request)
            await response.write_eof(event["body"])

    with contextlib.suppress(ConnectionError):
        await application(_scope(request), receive, send)
    return response


def _scope(request: web.Request) -> Event:
    # The application reads headers as UTF-8, which a client's bytes may not be.
    headers = [
        (name.lower(), value.decode("latin-1").encode()) for name, value in request.raw_headers
    ]
    return {
        "type": "http",
        "method": request.method,
        "path": request.path,
        "root_path": "",
        "headers": headers,
        "client": (request.remote or "", 0),
    }
