"""A crowd that connects all at once, as after a restart."""

import asyncio
import socket
import sys
from contextlib import ExitStack

import pytest
from aiohttp import web

from paigow_gateway.web.listener import Listener
from paigow_tools.stack.ports import free_port

CROWD = 300


@pytest.mark.skipif(sys.platform != "linux", reason="other systems queue only 128 connections")
async def test_a_crowd_is_queued_while_the_loop_is_busy_and_then_let_in_many_to_a_turn():
    server, port = web.Server(lambda _: None), free_port()
    listener = Listener(server, f"127.0.0.1:{port}", CROWD - 1)
    with ExitStack() as cleanup:
        cleanup.callback(listener.close)
        # These block the loop, so one that did not fit in the queue would never connect.
        crowd = [socket.create_connection(("127.0.0.1", port), timeout=30) for _ in range(CROWD)]
        for connection in crowd:
            cleanup.enter_context(connection)
        for _ in range(CROWD // 4):
            await asyncio.sleep(0)
        assert len(server.connections) == CROWD - 1
        assert crowd[-1].recv(100).startswith(b"HTTP/1.1 503")
