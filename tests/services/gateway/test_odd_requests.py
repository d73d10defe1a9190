"""Whatever comes to the page's port gets an answer, and puts no fault in the log."""

import asyncio

import pytest
from yarl import URL

GET = b"GET / HTTP/1.1\r\nHost: cards.test\r\n"
HANDSHAKE = (
    b"GET /socket HTTP/1.1\r\nHost: cards.test\r\nOrigin: https://cards.test\r\n"
    b"Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
)
CALL = (
    b"POST /paigow.v1.LobbyService/CreateTable HTTP/1.1\r\nHost: cards.test\r\n"
    b"Content-Type: application/json\r\nContent-Length: 2\r\n"
)
REQUESTS = {
    "9 kB of cookies": (GET + b"Cookie: a=%b\r\n\r\n" % (b"x" * 9000), 200),
    "60 kB of cookies for a socket": (HANDSHAKE + b"Cookie: a=%b\r\n\r\n" % (b"x" * 60_000), 101),
    "a cookie that is not ASCII": (GET + b"Cookie: a=\xff\r\n\r\n", 200),
    "too many cookies": (GET + b"Cookie: a=%b\r\n\r\n" % (b"x" * 66_000), 400),
    "an HTTP/2 preface": (b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", 400),
    "a broken address": (b"GET http://[x/ HTTP/1.1\r\n\r\n", 400),
    "a broken body": (GET + b"Content-Encoding: gzip\r\nContent-Length: 5\r\n\r\nhello", 200),
    "a broken Expect": (GET + b"Expect: \xff\r\n\r\n", 400),
    "a broken Upgrade": (HANDSHAKE.replace(b": websocket", b": \xff") + b"\r\n", 400),
    "a broken key": (HANDSHAKE.replace(b"AA==", b"\xff") + b"\r\n", 400),
    "a call with a broken token": (CALL + b"Authorization: Bearer \xff\r\n\r\n{}", 401),
    "a call with a broken header": (CALL + b"X-Forwarded-For: \xff\r\n\r\n{}", 401),
    "a call with a broken origin": (CALL + b"Origin: \xff\r\n\r\n{}", 403),
    "a call with a broken host": (CALL.replace(b"cards.test", b"[:\xff") + b"\r\n{}", 401),
    "a call with a broken deadline": (CALL + b"Connect-Timeout-Ms: \xb2\r\n\r\n{}", 400),
    "a call with a broken body": (CALL + b"Content-Encoding: gzip\r\n\r\n{}", 400),
    "another protocol": (HANDSHAKE + b"Sec-WebSocket-Protocol: chat\r\n\r\n", 101),
}


@pytest.fixture
async def wire(stack, http):
    """A bare connection to the page's port. The gateway must log nothing about it."""
    log, url = stack.log_path("gateway"), URL(stack.url)
    before = len(log.read_text())
    reader, writer = await asyncio.open_connection(url.host, url.port)
    yield reader, writer
    writer.close()
    async with http.get(stack.url) as page:
        assert page.status == 200
    assert "aiohttp" not in log.read_text()[before:]


@pytest.mark.parametrize("name", REQUESTS)
async def test_an_odd_request_is_answered(wire, name):
    (reader, writer), (request, status) = wire, REQUESTS[name]
    writer.write(request)
    assert int((await reader.readline()).split()[1]) == status


@pytest.mark.parametrize("sent", [HANDSHAKE + b"\r\n", CALL + b"\r\n{", CALL + b"\r\n{}"], ids=len)
async def test_a_browser_may_leave_before_it_is_answered(wire, sent):
    _, writer = wire
    writer.write(sent)
    writer.transport.abort()
