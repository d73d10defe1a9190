from contextlib import AsyncExitStack

import aiohttp
import pytest

from paigow_api import Client
from tests.services.gateway.sockets import Socket
from tests.support.playing import NO_SIGN_IN_LIMITS

LISTED_ORIGIN = "https://app.test"


@pytest.fixture(scope="package")
async def stack(start_stack):
    limits = {"PAIGOW_SOCKETS_PER_ADDRESS": "8", "PAIGOW_MAX_BOTS": "4", "PAIGOW_PROXIES": "1"}
    public = {"PAIGOW_PUBLIC_URL": "https://cards.test:443/", "PAIGOW_WEB_ORIGINS": LISTED_ORIGIN}
    async with start_stack(env=NO_SIGN_IN_LIMITS | limits | public) as stack:
        yield stack


@pytest.fixture
async def client(stack):
    async with Client(stack.address) as client:
        yield client


@pytest.fixture
async def http():
    async with aiohttp.ClientSession() as session:
        yield session


@pytest.fixture
async def connect(stack, http):
    """Opens a WebSocket as the page would, for a player of the Python client if one is given."""
    async with AsyncExitStack() as cleanup:

        async def connect(player=None, **options):
            opening = http.ws_connect(f"{stack.url}/socket", **{"origin": stack.url, **options})
            token = await player.access_token() if player else ""
            return Socket(await cleanup.enter_async_context(opening), token)

        yield connect
