import json
import subprocess
from types import SimpleNamespace

import aiohttp
import pytest

from paigow_api import Client
from paigow_gateway.web.frames import message_json
from paigow_tools.stack.ports import free_port
from tests.services.gateway.sockets import Socket
from tests.support.checkout import ROOT
from tests.support.chromium import chromium_path
from tests.support.club import call, mail_server, sign_on_provider
from tests.support.playing import NO_SIGN_IN_LIMITS, staff_token
from tests.system.browser.tabs import DESKTOP, HOST, PATIENCE_MS, Tab

# Long enough that no clock runs out on a busy machine.
GAME = """
[seconds]
time_limit = 300
offer_hold = 300
showdown_wait = 300
cut_wait = 10
"""
# No test looks at pixels, and drawing them is over a quarter of a tab's work. With less memory
# than one tile takes, Chromium lays out, hit-tests and paints as ever, and fills no tile.
NO_PIXELS = (
    "--force-gpu-mem-available-mb=1",
    "--default-tile-width=1024",
    "--default-tile-height=1024",
)


def require_fresh_bundle():
    """Otherwise the tests would pass on the page as it was before an edit."""
    if (ROOT / "node_modules/esbuild").exists():
        subprocess.run(["node", ROOT / "scripts/bundle.js", "--check"], check=True)


@pytest.fixture(scope="package")
async def chromium():
    path = chromium_path()
    require_fresh_bundle()
    from playwright.async_api import async_playwright, expect

    expect.set_options(timeout=PATIENCE_MS)
    # Under that name the page is an insecure origin, as it is for a friend's phone.
    flags = [f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    flags += ["--no-proxy-server", "--disable-gpu", "--disable-quic", *NO_PIXELS]
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=path, args=flags)
        yield browser
        await browser.close()


@pytest.fixture(scope="package")
def start_page_stack(chromium, start_stack, tmp_path_factory):
    (game_file := tmp_path_factory.mktemp("game") / "game.toml").write_text(GAME)

    def start(env, port=None):
        port = port or free_port()
        page = {"PAIGOW_GAME_FILE": str(game_file), "PAIGOW_PUBLIC_URL": f"http://{HOST}:{port}"}
        return start_stack(port=port, env=page | env)

    return start


@pytest.fixture(scope="package")
async def neighbours():
    """Starts the shared stack's mail server and provider, which must know the page's port."""
    port = free_port()
    async with (
        mail_server() as (mailbox, mail),
        sign_on_provider(f"http://{HOST}:{port}") as sign_on,
    ):
        issuer = sign_on.get("PAIGOW_OIDC_ISSUER", "")
        yield SimpleNamespace(port=port, mailbox=mailbox, issuer=issuer, settings=mail | sign_on)


@pytest.fixture(scope="package")
async def stack(start_page_stack, neighbours):
    async with start_page_stack(NO_SIGN_IN_LIMITS | neighbours.settings, neighbours.port) as stack:
        yield stack


@pytest.fixture
async def client(stack):
    async with Client(stack.address) as client:
        yield client


@pytest.fixture
async def operator(stack, client):
    """Yields an operator's client, and then puts the club back as it was."""
    yield (operator := client.with_token(staff_token(stack, "operator", seconds=3600)))
    texts = dict.fromkeys(("name", "colour", "house_rules", "language", "time_zone"), "")
    plain = {"logo": b"", "admission": "ADMISSION_OPEN", "reserves_names": False}
    await call(operator, "UpdateClub", **texts, **plain)
    await call(operator, "Announce", text="")
    await until_gateway_has(stack, (await call(client, "GetClub")).club)


async def until_gateway_has(stack, club):
    """Otherwise the next test's first tab could be shown the club of the last."""
    wanted, told = {"announcement": None} | json.loads(message_json(club)), {}
    async with (
        aiohttp.ClientSession() as http,
        http.ws_connect(f"{stack.url}/socket", origin=stack.url) as raw,
    ):
        watch = await (socket := Socket(raw, "")).start("Gateway/WatchClub")
        while told != wanted:
            told |= (await socket.frame(watch))["update"].get("club", {})


@pytest.fixture
async def browse(chromium, stack, neighbours):
    """Opens the page in a fresh browser profile, or in another tab `beside` one, and gives a name.

    The test fails if any tab throws, breaks the content policy or calls another host
    than the provider of single sign-on.
    """
    profiles, tabs = [], []

    async def browse(name=None, at="", *, beside=None, device=DESKTOP, locale="en-GB", **options):
        if beside is None:
            options = {"reduced_motion": "reduce", "locale": locale, **device, **options}
            profiles.append(await chromium.new_context(**options))
            profiles[-1].set_default_timeout(PATIENCE_MS)
        url = at if at.startswith("http") else f"{stack.public_url}/#/{at}"
        page = await (beside.page.context if beside else profiles[-1]).new_page()
        tabs.append(tab := Tab(page, url, neighbours.issuer))
        await tab.page.goto(url)
        if name:
            await tab.enter_as(name)
        return tab

    yield browse
    for profile in profiles:
        await profile.close()
    assert [fault for tab in tabs for fault in tab.faults] == []
