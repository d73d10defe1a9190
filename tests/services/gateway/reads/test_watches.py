"""The gateway's own watches, on real services. The tests take the steps that its timers would."""

import asyncio
import itertools
import json
from types import SimpleNamespace

import grpc
import pytest

from paigow_api import Reason
from paigow_api.v1.admin_pb2 import ErasePlayerRequest, SetMaintenanceRequest
from paigow_api.v1.admin_pb2_grpc import LobbyAdminServiceStub, TableAdminServiceStub
from paigow_gateway.web.frames import Call, message_json
from paigow_gateway.web.reads import balances, room, sign_ups, watches
from paigow_gateway.web.reads.answers import Answers
from paigow_gateway.web.reads.news import News
from paigow_gateway.web.reads.sources import Sources
from paigow_gateway.web.upstream import Browser
from paigow_runtime.guard import Guard
from paigow_runtime.peers import Peers
from paigow_runtime.settings import Settings
from tests.support.playing import play_round, refused, seated, staff_token
from tests.support.waiting import eventually


class Gateway:
    def __init__(self, stack, **settings):
        addresses = {f"{s}_address": stack.address_of(s) for s in ("lobby", "table", "settlement")}
        settings = Settings(listen="127.0.0.1:1", keys_dir=stack.keys_dir, **addresses | settings)
        self.guard = Guard(settings)
        self.peers = Peers(settings, self.guard.service_keys)
        self.sources = Sources(self.peers)
        self.news, self.room = News(self.guard, self.sources), room.Room(self.guard, self.sources)
        self.answers = Answers(self.guard, self.sources, self.news, self.room)
        self._identities = itertools.count(1)
        self._tasks = []

    async def open(self, kind, player):
        """Returns a tab whose watch has had its first update, or has ended."""
        browser, token = Browser("", "", next(self._identities)), await player.access_token()
        tab = SimpleNamespace(browser=browser, token=token, told=[])
        watching = kind.watch(browser, token, lambda body: tab.told.append(json.loads(body)))
        self._tasks.append(task := asyncio.create_task(watching))
        await eventually(lambda: tab.told or task.done(), poll_seconds=0.002)
        tab.watch, tab.first = task, tab.told.pop(0) if tab.told else None
        return tab

    def call(self, tab, name, **request):
        return self.answers.answer(tab.browser, Call(name, tab.token, request))

    async def close(self):
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for channel in (self.peers.lobby, self.peers.table, self.peers.settlement):
            await channel.close()


@pytest.fixture
async def start_gateway(stack):
    started = []
    yield lambda **settings: started.append(Gateway(stack, **settings)) or started[-1]
    for gateway in started:
        await gateway.close()


@pytest.fixture
def gateway(start_gateway):
    return start_gateway()


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1000.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(balances, "time", clock)
    return clock


async def test_a_balance_is_looked_up_after_showdowns_only_until_the_ledger_has_them(
    client, gateway, clock
):
    async def look_after(seconds):
        """Returns whose balances were read."""
        clock.now += seconds
        read.clear()
        await gateway.news.balances.read_due()
        return read

    async def play_into_ledger(rounds):
        async def is_posted():
            return (await player.balance()).rounds == rounds

        await play_round(tables)
        await eventually(is_posted)

    read, tell = [], gateway.sources.on_balances
    gateway.sources.on_balances = lambda found: (read.extend(found), tell(found))
    async with seated(client) as ((player, other), tables):
        tab, idle = [await gateway.open(gateway.news, one) for one in (player, other)]
        assert sorted(await look_after(0)) == sorted([player.id, other.id])
        assert [news["balance"]["total"] for news in tab.told] == [100_000]
        assert await look_after(5) == []

        for _ in range(2):
            gateway.news.after_showdown(tab.browser)
        assert await look_after(1) == [player.id]
        for rounds in (1, 2):
            await play_into_ledger(rounds)
            assert await look_after(1) == [player.id]
            assert tab.told[-1]["balance"]["rounds"] == rounds
        assert tab.told[-1]["balance"] == json.loads(message_json(await player.balance()))
        assert await look_after(20) == []

        assert await look_after(5) == [other.id]
        assert idle.told[-1]["balance"]["rounds"] == 2
        tab.told.clear()
        assert player.id in await look_after(60)
        assert tab.told == []


async def test_a_sign_up_is_told_once_to_the_tabs_that_were_given_the_guests_name(
    client, gateway, monkeypatch
):
    monkeypatch.setattr(sign_ups, "GUESTS_PER_LOOK", 1)
    viewer, stays, joins = [await client.guest(name) for name in ("Viewer", "Stays", "Joins")]
    tab, unaware, closed = [await gateway.open(gateway.news, viewer) for _ in range(3)]
    for one in (tab, closed):
        await gateway.call(one, "LobbyService/GetPlayers", playerIds=[stays.id, joins.id])
    closed.watch.cancel()
    await joins.upgrade("Has joined", "long enough")
    for _ in range(4):
        await gateway.news.sign_ups.look()
    ((player,),) = [news["players"] for news in tab.told]
    assert (player["playerId"], player["name"], player["guest"]) == (joins.id, "Has joined", False)
    assert unaware.told == closed.told == []


async def test_an_erased_guests_name_is_taken_off_open_pages(stack, client, gateway):
    viewer, erased = await client.guest("Viewer"), await client.guest("Forget me")
    tab = await gateway.open(gateway.news, viewer)
    await gateway.call(tab, "LobbyService/GetPlayers", playerIds=[erased.id])
    operator = client.with_token(staff_token(stack, "operator"))
    erase = LobbyAdminServiceStub(operator.connection.channel).ErasePlayer
    await operator.call(erase, ErasePlayerRequest(player_id=erased.id, reason="asked"))
    await gateway.news.sign_ups.look()
    assert [news["players"][0]["name"] for news in tab.told] == ["(erased)"]


async def test_maintenance_is_announced_when_it_begins_and_ends(stack, client, gateway):
    async def switch(on):
        async def is_told():
            await gateway.news.look_for_maintenance()
            return tab.told[-1:] == [{"maintenance": on}]

        await operator.call(set_maintenance, SetMaintenanceRequest(on=on, reason="a test"))
        await eventually(is_told)

    operator = client.with_token(staff_token(stack, "operator"))
    set_maintenance = TableAdminServiceStub(operator.connection.channel).SetMaintenance
    tab = await gateway.open(gateway.news, player := await client.guest("Waits"))
    try:
        await switch(True)
        assert (await gateway.open(gateway.news, player)).first == {"maintenance": True}
    finally:
        await switch(False)
    assert len(tab.told) == 2


async def test_a_watch_whose_session_has_ended_is_told_nothing_more(client, gateway):
    player = await client.guest("Leaves")
    await player.balance()
    news, quiet = await gateway.open(gateway.news, player), await gateway.open(gateway.room, player)
    gateway.guard.ended_sessions = {gateway.guard.read_token(news.token).session_id}
    await gateway.news.balances.read_due()
    await gateway.room.watches.check()
    for tab in (news, quiet):
        with refused(Reason.SESSION_ENDED):
            await tab.watch
        assert tab.told == []


async def test_a_crowd_is_let_in_by_turns_and_nobody_is_shed(client, start_gateway):
    gateway, player = start_gateway(calls_at_once=1), await client.guest("Crowd")
    crowd = [gateway.open(gateway.news, player) for _ in range(3 * watches.BEGUN_AT_ONCE)]
    opening = asyncio.gather(*crowd)
    while not gateway.news.watches.by_browser:
        await asyncio.sleep(0)
    assert len(gateway.news.watches.by_browser) == watches.BEGUN_AT_ONCE
    tabs = await opening
    answers = await asyncio.gather(*(gateway.call(t, "LobbyService/ListMyTables") for t in tabs))
    assert set(answers) == {'{"seated":[],"waiting":[],"invited":[],"lost":[],"tournamentIds":[]}'}


async def test_a_players_reads_are_held_to_their_rate(client, start_gateway):
    gateway = start_gateway(calls_per_second=0.001)
    tab = await gateway.open(gateway.news, await client.guest("Hasty"))
    with refused(Reason.RATE_LIMITED):
        await gateway.call(tab, "SettlementService/GetBalance")


async def test_the_room_is_told_when_a_players_own_tables_change(client, gateway, monkeypatch):
    monkeypatch.setattr(room, "TABLE_LISTS_PER_CALL", 1)
    monkeypatch.setattr(room, "OWN_TABLES_PER_LOOK", 1)
    players = [await client.guest(name) for name in ("Idle", "Host")]
    idle, host = tabs = [await gateway.open(gateway.room, player) for player in players]
    for tab in tabs:
        await gateway.call(tab, "LobbyService/ListMyTables")
    await players[1].create_table(private=True)

    async def is_invited():
        return (await players[1].my_tables()).invited

    await eventually(is_invited)
    for _ in range(4):
        await gateway.room.look_for_own_tables()
    assert (idle.told, host.told) == ([], [{"myTablesChanged": True}])


async def test_a_service_that_lacks_the_batched_calls_is_left_the_old_ones(client, start_gateway):
    older = grpc.aio.server()
    port = older.add_insecure_port("127.0.0.1:0")
    await older.start()
    try:
        gateway = start_gateway(settlement_address=f"127.0.0.1:{port}")
        tab = await gateway.open(gateway.news, player := await client.guest("Early"))
        assert await gateway.call(tab, "SettlementService/GetBalance") is None
        await gateway.news.watches.check()
        for one in (tab, await gateway.open(gateway.news, player)):
            with refused(Reason.NOT_ALLOWED):
                await one.watch
    finally:
        await older.stop(None)
