"""The docs' examples, run from the docs' own text, and the bots in other languages."""

import ast
import asyncio
import inspect
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import pytest
from aiohttp import test_utils, web

from paigow_api import Client, refusals
from paigow_api.bot import Bot
from paigow_api.v1.events_pb2 import SET_BY_PLAYER
from paigow_tools.stack.ports import free_port
from tests.support.checkout import ROOT
from tests.support.chromium import chromium_path
from tests.support.command_line import paigow
from tests.support.crooked import crooked_stack
from tests.support.metrics import ANY_METRICS_PORT, scraped
from tests.support.needs import need, need_programs
from tests.support.outsiders import GO_ENV
from tests.support.playing import NO_SIGN_IN_LIMITS, play_round, seated
from tests.support.waiting import eventually

BUILD_SECONDS = 900
PROGRAMS = {"go": ["./bot"], "typescript": ["node", "dist/bot.js"]}

# A first build downloads and compiles gRPC.
pytestmark = pytest.mark.timeout(BUILD_SECONDS)


@pytest.fixture(scope="module")
def web_port():
    return free_port()


@pytest.fixture(scope="module")
async def stack(start_stack, web_port):
    env = (
        NO_SIGN_IN_LIMITS
        | ANY_METRICS_PORT
        | {"PAIGOW_WEB_ORIGINS": f"http://127.0.0.1:{web_port}"}
    )
    async with start_stack(bus="direct", env=env) as stack:
        yield stack


@pytest.fixture
async def client(stack):
    async with Client(stack.address, deadline=60) as client:
        yield client


@pytest.fixture(scope="module")
async def crooked(start_stack, tmp_path_factory):
    async with crooked_stack(start_stack, tmp_path_factory.mktemp("crook")) as both:
        yield both


def code_blocks(page, language):
    """Each block of that language, and the text that the page says it prints."""
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```\n(?:```text\n(.*?)^```)?", text, re.M | re.S)


def need_version(command, least):
    printed = subprocess.run(command, capture_output=True, text=True).stdout
    if tuple(map(int, re.search(r"(\d+)\.(\d+)", printed).groups())) < least:
        need(f"{command[0]} is older than {least[0]}.{least[1]}")


def built(language, copy, page="clients.md"):
    shutil.copytree(ROOT / "proto", copy / "proto")
    products = shutil.ignore_patterns("bot", "dist", "gen", "node_modules")
    shutil.copytree(ROOT / "examples" / language, copy / "examples" / language, ignore=products)
    (script,) = (code for code, _ in code_blocks(page, "sh") if f"examples/{language}" in code)
    env = os.environ | GO_ENV
    build = subprocess.run(["sh", "-ec", script], cwd=copy, env=env, capture_output=True, text=True)
    assert build.returncode == 0, build.stdout + build.stderr
    return copy / "examples" / language


@pytest.fixture(scope="module")
def go(tmp_path_factory):
    need_programs("go", "buf")
    need_version(["go", "version"], (1, 26))
    return built("go", tmp_path_factory.mktemp("go"))


@pytest.fixture(scope="module")
def typescript(tmp_path_factory):
    need_programs("node", "npm", "buf")
    need_version(["node", "--version"], (20, 0))
    return built("typescript", tmp_path_factory.mktemp("typescript"))


@asynccontextmanager
async def running(*command, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    process = await asyncio.create_subprocess_exec(*command, **pipes, **options)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


def example_bot(folder, stack, *options):
    return running(*PROGRAMS[folder.name], "--address", stack.address, *options, cwd=folder)


async def output_of(process, status=0):
    output = (await asyncio.wait_for(process.communicate(), 120))[0].decode()
    assert process.returncode == status, output
    return output


async def until(table, condition):
    await asyncio.wait_for(table.until(condition), 120)


def seated_count(table):
    return sum(bool(seat.player_id) and not seat.arriving for seat in table.view.seats)


def test_the_whole_bot_is_twenty_lines():
    assert len(code_blocks("clients.md", "python")[0][0].splitlines()) <= 20


async def test_two_of_the_docs_bots_find_each_other_and_play(stack, client):
    source = code_blocks("clients.md", "python")[0][0]
    # Quick seats go to the fullest public table, and this is the first test to open one.
    async with seated(client, 1, no_waits=False) as ((host,), (table,)):

        async def is_listed_as_seated():
            return any([each.seated async for each in host.tables() if each.table_id == table.id])

        await eventually(is_listed_as_seated)
        async with (
            running(sys.executable, "-c", source, stack.address),
            running(sys.executable, "-c", source, stack.address),
        ):
            await until(table, lambda: seated_count(table) == 3)
            await table.stand()
            await until(table, lambda: table.view.round >= 3)
        second = await host.round(f"{table.id}-2")
    assert [hand.set_by for hand in second.hands] == [SET_BY_PLAYER] * 2
    assert len(second.showdown.entropy) == 2


async def test_the_python_examples_print_what_the_page_says(stack, capsys):
    examples = code_blocks("clients.md", "python")[1:]
    names = {"address": stack.address}
    assert len(examples) >= 4
    for source, printed in examples:
        result = eval(compile(source, "clients.md", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names)
        if inspect.isawaitable(result):
            await result
        assert capsys.readouterr().out == printed


async def test_grpcurl_plays_from_sign_in_to_showdown_by_reflection_alone(stack, tmp_path):
    need_programs("grpcurl", "jq", "bash")
    script = "".join(code for code, _ in code_blocks("grpcurl.md", "sh"))
    env = {**os.environ, "address": stack.address}
    async with running("bash", "-euo", "pipefail", "-c", script, env=env, cwd=tmp_path) as shell:
        output = await output_of(shell)
    assert "paigow.v1.TableService" in output
    assert '"reason": "ROUND_IN_PROGRESS"' in output
    dealt = [json.loads(line) for line in output.splitlines() if line.startswith('["')]
    hands = json.loads(re.search(r'^\{"reference".*', output, re.M)[0])["hands"]
    assert [sorted(hand["high"] + hand["low"]) for hand in hands] == list(map(sorted, dealt))
    assert [len(cards) for cards in dealt] == [7, 7]
    assert sum(int(hand["chips"]) for hand in hands) == 0


async def test_go_typescript_and_python_bots_share_a_table_and_its_shuffle(
    stack, client, go, typescript
):
    async with seated(client, 1) as ((host,), (table,)), AsyncExitStack() as cleanup:
        options = ("--table", table.id, "--rounds", "2")
        programs = [
            await cleanup.enter_async_context(example_bot(folder, stack, *options))
            for folder in (go, typescript)
        ]
        python = await client.guest("Python", bot=True)
        seat = python.table(table.id)
        await seat.sit()
        await until(table, lambda: seated_count(table) == 4)
        await table.stand()  # Bots deal only once no person is seated.
        _, *outputs = await asyncio.gather(
            asyncio.wait_for(Bot(python, seat, rounds=2).play(), 120), *map(output_of, programs)
        )
        await until(table, lambda: seated_count(table) == 0)
        first, second = [await host.round(f"{table.id}-{number}") for number in (1, 2)]
    players = await host.players(hand.player_id for hand in second.hands)
    hands = {players[hand.player_id].name: hand for hand in second.hands}
    assert hands.keys() == {"Go", "TypeScript", "Python"}
    assert {hand.set_by for hand in second.hands} == {SET_BY_PLAYER}
    for round in (first, second):
        in_seat_order = [hand.player_id for hand in round.hands]
        assert [share.player_id for share in round.showdown.entropy] == in_seat_order
    for output, hand in zip(outputs, (hands["Go"], hands["TypeScript"]), strict=True):
        line = f"{second.reference} [{' '.join(hand.high)}] [{' '.join(hand.low)}] {hand.chips}"
        assert output.splitlines()[1:] == [line]


@pytest.fixture(params=PROGRAMS)
def folder(request):
    return request.getfixturevalue(request.param)


async def test_two_of_an_example_bot_wait_out_maintenance_and_deal_for_themselves(
    stack, client, folder
):
    async def switch(position):
        status, output = await paigow("admin", "maintenance", position, "--data", stack.data)
        assert status == 0, output

    async def deals_refused():
        return await scraped(stack, 'paigow_refusals_total{method="Deal",reason="MAINTENANCE"}')

    async def one_is_refused():
        return await deals_refused() > refused_before

    host = await client.guest("Host")
    table_id = (await host.create_table()).table_id
    refused_before = await deals_refused()
    await switch("on")
    async with (
        example_bot(folder, stack, "--table", table_id) as one,
        example_bot(folder, stack, "--table", table_id) as other,
    ):
        try:
            await eventually(one_is_refused, timeout=120)
        finally:
            await switch("off")
        for output in await asyncio.gather(output_of(one), output_of(other)):
            assert re.findall(rf"{table_id}-(\d+)", output) == ["1", "2", "3"]


async def test_an_example_bot_names_a_refusal(stack, folder):
    async with example_bot(folder, stack, "--table", "00000000") as bot:
        assert (await output_of(bot, status=1)).startswith("TABLE_NOT_FOUND: ")


@pytest.mark.parametrize(
    ("trick", "said"),
    [
        ("second_lock", "a round was locked twice"),
        ("early_lock", "a lock is not for the next round"),
        ("raise_bet", "a round was not dealt as its lock said"),
        ("drop_share", "was dealt without our share"),
        ("phantom_cutters", "a lock has cutters who are not its players"),
    ],
)
async def test_an_example_bot_answers_one_lock_and_reports_a_crooked_server(
    crooked, folder, trick, said
):
    stack, crook = crooked
    async with Client(stack.address) as client:
        host = await client.guest("Host")
        async with host.table((await host.create_table()).table_id, cuts=False) as table:
            crook.play(table.id, trick)
            await table.sit()
            async with example_bot(folder, stack, "--table", table.id, "--rounds", "1") as bot:
                await until(table, lambda: table.may_deal)
                await play_round([table])
                assert said in await output_of(bot)
    assert len(crook.revealed(table.id)) == (trick != "phantom_cutters")


async def test_the_example_bots_outlast_a_token_and_two_crashes_and_reveal_where_the_cut_is_off(
    start_stack, go, typescript
):
    async def has_expired():
        try:
            await client.with_token(token).my_tables()
        except refusals.TokenExpired:
            return True

    env = {"PAIGOW_CUT": "false", "PAIGOW_TOKEN_SECONDS": "4"}
    async with (
        start_stack(env=env) as stack,
        Client(stack.address, deadline=120) as client,
        seated(client, 1) as ((host,), (table,)),
        example_bot(go, stack, "--table", table.id) as one,
        example_bot(typescript, stack, "--table", table.id) as other,
    ):
        await until(table, lambda: seated_count(table) == 3)
        token = await (await client.guest("Later than the bots")).access_token()
        await stack.kill("gateway")
        await stack.start("gateway")
        await eventually(has_expired)
        await table.stand()  # Bots deal only once no person is seated.
        await until(table, lambda: table.view.round >= 1)
        await stack.kill("table")
        await stack.start("table")
        for output in await asyncio.gather(output_of(one), output_of(other)):
            assert "trying again after " in output
            assert re.findall(rf"^{table.id}-(\d+)", output, re.M) == ["1", "2", "3"]
        rounds = [round async for round in host.rounds(table.id)]
    assert [len(round.showdown.entropy) for round in rounds] == [2, 2, 0]
    assert {hand.set_by for round in rounds for hand in round.hands} == {SET_BY_PLAYER}


async def test_the_curl_example_prints_what_the_page_says(stack):
    need_programs("bash", "curl", "jq")
    script, printed = code_blocks("web-apps.md", "sh")[0]
    env = {**os.environ, "url": stack.url, "no_proxy": "127.0.0.1"}
    async with running("bash", "-ec", script, env=env) as shell:
        assert await output_of(shell) == printed


@pytest.fixture(scope="module")
async def web_page(tmp_path_factory, web_port):
    """A tab in Chromium, with the built web app served on `web_port`."""
    need_programs("node", "npm", "buf")
    path = chromium_path()
    from playwright.async_api import async_playwright

    app = web.Application()
    app.router.add_static("/", built("web", tmp_path_factory.mktemp("web"), "web-apps.md") / "dist")
    async with test_utils.TestServer(app, port=web_port), async_playwright() as playwright:
        flags = ["--no-proxy-server", "--host-resolver-rules=MAP other.test 127.0.0.1"]
        browser = await playwright.chromium.launch(executable_path=path, args=flags)
        yield await browser.new_page()
        await browser.close()


async def open_a_table(page, origin, stack, protocol):
    await page.goto(f"{origin}/index.html")
    await page.get_by_label("Server").fill(stack.url)
    await page.get_by_label("Protocol").select_option(protocol)
    await page.get_by_role("button", name="Open a table").click()


async def shown(page, role, text):
    line = page.get_by_role(role).filter(has_text=text)
    return await line.text_content(timeout=60_000)


@pytest.mark.parametrize("protocol", ["Connect, JSON", "Connect, binary", "gRPC-Web"])
async def test_the_web_app_watches_from_its_own_origin(stack, client, web_page, web_port, protocol):
    await open_a_table(web_page, f"http://127.0.0.1:{web_port}", stack, protocol)
    table_id = re.search(r"Table (\w+)", await shown(web_page, "status", "1 seated"))[1]
    table = (await client.guest("Python")).table(table_id)
    await table.sit()
    await shown(web_page, "status", "2 seated")
    await table.stand()

    await web_page.get_by_label("Bet").fill("1")
    await web_page.get_by_role("button", name="Set the bet").click()
    assert await shown(web_page, "alert", ":") == "BET_OUT_OF_RANGE: the bet here is from 10 to 100"
    await web_page.get_by_label("Bet").fill("30")
    await web_page.get_by_role("button", name="Set the bet").click()
    await shown(web_page, "status", "the bet is 30")


async def test_the_web_app_is_turned_away_on_an_origin_that_is_not_listed(
    stack, web_page, web_port
):
    await open_a_table(web_page, f"http://other.test:{web_port}", stack, "gRPC-Web")
    assert await shown(web_page, "alert", ":") == "Unknown: Failed to fetch"

    # A page can send this with no preflight, though it cannot read the answer.
    url = f"{stack.url}/paigow.v1.LobbyService/SignInAsGuest"
    async with web_page.expect_response(url) as sent:
        await web_page.evaluate(
            """url => {
                const form = document.createElement("form");
                Object.assign(form, {action: url, method: "post"});
                document.body.append(form);
                form.submit();
            }""",
            url,
        )
    assert (await sent.value).status == 403
