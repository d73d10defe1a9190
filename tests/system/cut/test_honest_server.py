"""The cut on a real stack: its wait, its setting, crashes, and tables that nobody watches."""

import asyncio
import json

import pytest

from paigow_api import Client, CutProblem, Reason
from paigow_api.stream import COMMANDS_PER_MESSAGE
from paigow_api.v1.events_pb2 import LEAVE_CAUSE_ABSENT
from paigow_runtime.play.stream import MAX_UNANSWERED
from paigow_table.engine.open_cut import WAITING_CALLS_PER_PLAYER
from tests.support.by_hand import cut_by_hand, sit_by_hand
from tests.support.command_line import paigow
from tests.support.patient_table import open_patient_table, seated_at_patient_table
from tests.support.playing import NO_SIGN_IN_LIMITS, logged_events, play_round, seated
from tests.support.waiting import eventually
from tests.tools.backup.operating import done, exported

# No test waits this out, so a slow machine makes nobody miss a cut.
PATIENT = "[seconds]\ncut_wait = 10\n"
HASTY = "[seconds]\ncut_wait = 0.5\nabsence = 2\n"


def with_game(folder, text):
    (folder / "game.toml").write_text(text)
    return {**NO_SIGN_IN_LIMITS, "PAIGOW_GAME_FILE": str(folder / "game.toml")}


@pytest.fixture(scope="module")
async def stack(start_stack, tmp_path_factory):
    async with start_stack(env=with_game(tmp_path_factory.mktemp("game"), PATIENT)) as stack:
        yield stack


@pytest.fixture
async def client(stack):
    async with Client(stack.address, deadline=90) as client:
        yield client


async def of_kind(stack, table_id, kind):
    return [event for event in await logged_events(stack, table_id) if event.HasField(kind)]


async def test_players_who_watch_nothing_cut_from_the_first_round(client):
    players = [await client.guest("Lotus"), await client.guest("Bamboo")]
    tables = [await players[0].quick_seat()]
    by_token = client.with_token(await players[1].access_token())
    tables.append(by_token.table(tables[0].id))
    await tables[1].sit()
    for number in (1, 2):
        await tables[0].deal()
        for table in tables:
            await table.submit((await table.fetch()).hand.house_way_low)
        for table in tables:
            await table.ready()
        showdown = (await players[0].round(f"{tables[0].id}-{number}")).showdown
        assert [each.player_id for each in showdown.entropy] == [player.id for player in players]
    assert tables[0].cut_reports == tables[1].cut_reports == []


@pytest.mark.parametrize("victim", ["table", "gateway"])
async def test_a_crash_during_the_cut_loses_no_share_and_accuses_nobody(
    stack, client, victim, tmp_path
):
    async with seated_at_patient_table(stack, client) as (_, tables):
        table_id = tables[0].id
        slow = await sit_by_hand(client, table_id)
        dealing = asyncio.create_task(tables[0].deal())
        await tables[1].until(lambda: tables[1].view.locked_round)
        assert (await slow.table(table_id, cuts=False).fetch()).lock.signature
        await stack.kill(victim)
        await stack.start(victim)
        await cut_by_hand(slow, table_id)
        assert (await dealing).round == 1
        for table in (*tables, slow.table(table_id, cuts=False)):
            await table.submit((await table.fetch()).hand.house_way_low, round=1)
        await tables[0].until(lambda: tables[0].may_deal)
        assert len((await slow.round(f"{table_id}-1")).showdown.entropy) == 3
        assert len(await of_kind(stack, table_id, "round_locked")) == 1
        assert tables[0].cut_reports == tables[1].cut_reports == []
    assert (await done("audit", "verify", await exported(stack, tmp_path / "all.jsonl")))["sound"]


async def test_an_outage_of_the_lobby_does_not_turn_the_cut_off(stack, client):
    async with seated(client) as (_, tables):
        await stack.stop("lobby")
        try:
            await stack.stop("table")
            await stack.start("table")
            await play_round(tables)
        finally:
            await stack.start("lobby")
        assert len(await of_kind(stack, tables[0].id, "round_locked")) == 1


async def test_thousands_of_calls_that_wait_for_cuts_do_not_keep_the_shares_out(stack, client):
    """They are more than a replica works on at once, and more than a stream leaves unanswered."""
    count = (MAX_UNANSWERED + COMMANDS_PER_MESSAGE) // (6 * WAITING_CALLS_PER_PLAYER) + 1
    hosts = [await client.guest("Host") for _ in range(count)]
    dealers_at = {}

    async def fill(host):
        table_id = (await open_patient_table(stack, host, seats=7)).table_id
        dealers_at[table_id] = [host, *[await client.guest("Dealer") for _ in range(5)]]
        for dealer in dealers_at[table_id]:
            await dealer.table(table_id, cuts=False).sit(buy_in=200)
        return table_id, await sit_by_hand(client, table_id)

    async def race_to_deal(table_id):
        tables = [dealer.table(table_id, cuts=False) for dealer in dealers_at[table_id]]
        deals = (table.deal() for table in tables * WAITING_CALLS_PER_PLAYER)
        return await asyncio.gather(*deals, return_exceptions=True)

    cutters = dict(await asyncio.gather(*map(fill, hosts)))
    races = asyncio.gather(*map(race_to_deal, cutters))
    for table_id in cutters:
        await eventually(lambda table_id=table_id: of_kind(stack, table_id, "round_locked"))
    await asyncio.gather(*(cut_by_hand(player, table_id) for table_id, player in cutters.items()))
    reasons = {getattr(answer, "reason", None) for race in await races for answer in race}
    assert reasons == {None, Reason.ROUND_IN_PROGRESS}


async def test_the_game_file_sets_the_wait_and_cutting_keeps_no_absent_players_seat(
    start_stack, tmp_path
):
    async with (
        start_stack(env=with_game(tmp_path, HASTY)) as stack,
        Client(stack.address) as client,
        seated(client) as (_, tables),
    ):
        table_id, unwatched = tables[0].id, await client.guest("Away")
        await unwatched.table(table_id).sit()
        stood = (await eventually(lambda: of_kind(stack, table_id, "player_stood")))[0].player_stood
        assert (stood.player_id, stood.cause) == (unwatched.id, LEAVE_CAUSE_ABSENT)

        silent = await sit_by_hand(client, table_id)
        async with silent.table(table_id, cuts=False):
            await tables[0].deal()
        (locked,), (dealt,) = [
            await of_kind(stack, table_id, kind) for kind in ("round_locked", "round_dealt")
        ]
        assert {cutter.wait_ms for cutter in locked.round_locked.cutters} == {500}
        assert silent.id in dealt.round_dealt.cut.missed
        assert dealt.at_ms - locked.at_ms >= 500


async def test_with_the_cut_off_clients_reveal_with_submit_and_say_so(start_stack, caplog):
    async with (
        start_stack(env={"PAIGOW_CUT": "false"}) as stack,
        Client(stack.address) as client,
        seated(client) as ((player, _), tables),
    ):
        rounds = [await player.round(await play_round(tables)) for _ in range(3)]
        assert [len(round.showdown.entropy) for round in rounds] == [0, 2, 2]
        kinds = {event.WhichOneof("kind") for event in await logged_events(stack, tables[0].id)}
        assert kinds.isdisjoint({"cut_committed", "round_locked"})
        assert [report.problem for report in tables[0].cut_reports] == [CutProblem.CUT_OFF] * 3
        assert caplog.text.count("which the server has turned off") == len(tables)
        _, output = await paigow("admin", "status", "--data", stack.data, "--json")
        assert json.loads(output)["cut_held_off"] == ["PAIGOW_CUT is off"]
