"""Tournaments through the archive, a backup and its restore, and a rebuild."""

import asyncio

import pytest

from paigow_api import Client
from paigow_api.v1.settlement_pb2 import ENTRY_KIND_PRIZES
from paigow_tools.stack import Stack
from paigow_tools.stack.data_folder import DataFolder
from tests.support.archiving import archive_all
from tests.support.playing import cashed_out, query, staff_token
from tests.support.tournaments import entered, play_out, table_of
from tests.tools.backup.operating import done, exported, reconciled

TERMS = {"rounds": 2, "rounds_per_stage": 1, "fee": 10, "time_limit": 600}


@pytest.fixture
async def data_folder(shared_servers):
    async with DataFolder() as scratch:
        yield scratch.path / "game"


async def test_one_that_is_archived_keeps_its_page_and_one_that_is_restored_plays_on(
    data_folder, tmp_path
):
    env, backup = {"PAIGOW_ARCHIVE_URL": (tmp_path / "archive").as_uri()}, tmp_path / "backup.zip"
    async with Stack(data_folder, bus="direct", env=env) as stack, Client(stack.address) as client:
        staff = client.with_token(staff_token(stack, "operator"))
        old_id, old_players = await entered(client, staff, 3, **TERMS)
        standings = await play_out(old_players, old_id)
        await archive_all(stack)
        assert not await query(stack.admin_database_url, "SELECT FROM paigow_table.events")

        new_id, players = await entered(client, staff, 2, **TERMS)
        tables = [await table_of(player, new_id) for player in players]
        async with tables[0], tables[1]:
            await asyncio.gather(*(table.ready() for table in tables))
            await tables[0].until(lambda: tables[0].must_submit)
            await done("backup", backup, "--data", stack.data)
    assert (await done("audit", "verify", tmp_path / "archive"))["sound"]
    restored = await done("restore", backup, "--data", data_folder, "--replace")
    assert restored["voided_rounds"] == [f"{tables[0].id}-1"]

    async with Stack(data_folder, bus="direct", env=env) as stack, Client(stack.address) as client:
        players = [await client.resume(player.refresh_token) for player in players]
        assert [each.own_hands for each in await play_out(players, new_id)] == [2, 2]
        assert sum([(await cashed_out(player)).wallet for player in players]) == 200_000
        assert (await done("admin", "rebuild", "lobby", "--data", stack.data))["differences"] == []
        entrant = await client.resume(old_players[0].refresh_token)
        assert [each async for each in entrant.tournaments.standings(old_id)] == standings
        assert (await anext(entrant.statement())).kind == ENTRY_KIND_PRIZES
        assert (await reconciled(stack))["tournaments_paid"] == 2
        verdict = await done("audit", "verify", await exported(stack, tmp_path / "all.jsonl"))
        assert (verdict["sound"], verdict["tournaments"]) == (True, 2)
