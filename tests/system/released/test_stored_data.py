"""What the release stored still opens: its data folder, snapshots, backup and export."""

import json
from types import SimpleNamespace

import asyncpg
import pytest

from paigow_api import Client
from paigow_api.v1.audit_pb2 import Selection
from paigow_tools.audit.checks.verify import verify as verify_here
from paigow_tools.audit.live.download import download
from paigow_tools.stack import Stack
from paigow_tools.stack.data_folder import DataFolder
from paigow_tools.staff.calls import Staff
from tests.support.archiving import archive_all
from tests.support.playing import cashed_out, play_round, query, staff_token
from tests.support.trees import tree_is_whole
from tests.support.waiting import eventually
from tests.tools.backup.operating import done, exported, reconciled, run

# A buy-in's event, which only a replay from the start of the log would read again.
EARLY_SEQ = 2
MIGRATE = """
import asyncio, importlib, sys
from paigow_runtime.database import open_database
schema = importlib.import_module(f"paigow_{sys.argv[2]}.main")
try:
    asyncio.run(open_database(sys.argv[1], f"paigow_{sys.argv[2]}", schema.MIGRATIONS))
except ValueError as refusal:
    print(refusal)
"""


async def swap_early_event(database_url, table_id, data):
    """Stores `data` in place of the early event, and returns what was there."""
    connection = await asyncpg.connect(database_url)
    where = "WHERE table_id = $1 AND seq = $2"
    try:
        # This turns off the trigger that keeps the log append-only.
        await connection.execute("SET session_replication_role = replica")
        old = await connection.fetchval(
            f"SELECT data FROM paigow_table.events {where}", table_id, EARLY_SEQ
        )
        await connection.execute(
            f"UPDATE paigow_table.events SET data = $3 {where}", table_id, EARLY_SEQ, data
        )
        return old
    finally:
        await connection.close()


@pytest.fixture(scope="module")
async def old(release, shared_servers):
    """The release has played two rounds, and stopped while the third waited for one hand."""
    async with DataFolder() as scratch:
        data, backup, export, keys = (
            scratch.path / name for name in ("game", "backup.zip", "export.jsonl", "operator.keys")
        )
        async with release.stack(data, {"PAIGOW_SNAPSHOT_EVERY": "1"}) as running:
            url, game = running["database_url"], await release.play(running["address"])

            async def all_is_stored():
                statement = """
                    SELECT FROM paigow_table.snapshots s, paigow_lobby.cursors l,
                        paigow_settlement.cursors c
                    WHERE least(s.seq, l.seq, c.seq) >= $1
                """
                return await query(url, statement, game["seq"])

            await eventually(all_is_stored)
            await release.paigow("backup", backup, "--data", data)
            await release.paigow("audit", "export", "-o", export, "--data", data)
            again = "audit", "export", "-o", scratch.path / "again.jsonl", "--data", data
            game["asked_today"] = await done(*again), await run(*again, "--format", 2)
            keys.write_text(await release.paigow("audit", "keys", "--data", data))
            # With this event gone the table loads only from its snapshot.
            early_event = await swap_early_event(url, game["table_id"], b"")
        yield SimpleNamespace(
            data=data, backup=backup, export=export, keys=keys, early_event=early_event, **game
        )


async def test_todays_services_finish_the_open_round_from_its_snapshot(old, release, tmp_path):
    # With the cut off, the release can still read all that is logged today.
    today = Stack(old.data, bus="direct", env={"PAIGOW_CUT": "false"})
    async with today as stack, Client(stack.address) as client:
        players = [
            await client.sign_in("Lotus", old.password),
            await client.resume(old.guest_token),
        ]
        first, second = tables = [player.table(old.table_id) for player in players]
        async with first, second:
            assert [table.seat.stack for table in tables] == old.stacks
            assert (second.view.round, list(second.hand.cards)) == (3, old.guest_cards)
            assert (first.must_submit, second.must_submit) == (False, True)
            await swap_early_event(stack.admin_database_url, old.table_id, old.early_event)

            finished = await second.submit(second.hand.house_way_low)
            await first.until(lambda: first.view.seq >= finished.seq)
            assert await play_round(tables) == f"{old.table_id}-4"
            for table in tables:
                await table.stand()
        assert sum([(await cashed_out(player)).wallet for player in players]) == 200_000
        assert (await reconciled(stack))["rounds_posted"] == 4

        async def all_are_on_the_board():
            return (await players[0].board("all", rounds="all")).own.hands == 4

        await eventually(all_are_on_the_board, timeout=120, poll_seconds=0.3)
        await eventually(lambda: tree_is_whole(stack), timeout=60, poll_seconds=0.3)
        export = await exported(stack, tmp_path / "today.jsonl")
        async with Staff(stack.address, staff_token(stack, "auditor")) as auditor:
            await download(auditor, Selection(), tmp_path / "proved.jsonl", format=2)

    proved = verify_here(tmp_path / "proved.jsonl", extends=old.export, jobs=1)
    assert (proved.tally.findings, proved.comparison.outcome) == ([], "extends")
    assert (proved.tree.is_complete, proved.wallets.players) == (True, 2)

    verify = ("audit", "verify", export, "--key", old.keys)
    for verdict in (await done(*verify), json.loads(await release.paigow(*verify, "--json"))):
        assert (verdict["sound"], verdict["rounds"]) == (True, 4)


def test_todays_export_takes_format_1_from_its_server_unless_told_otherwise(old):
    by_default, insisting = old.asked_today
    assert (by_default["format"], by_default["tables"]) == (1, 1)
    assert (insisting.exit_code, "too old for format 2" in insisting.output) == (2, True)


async def test_its_export_verifies_today_with_the_same_verdict(old, release):
    verify = ("audit", "verify", old.export, "--key", old.keys)
    today, then = await done(*verify), json.loads(await release.paigow(*verify, "--json"))
    assert (today["sound"], today["rounds"]) == (True, 2)
    assert {key: today[key] for key in then} == then


async def test_its_backup_restores_today_plays_on_and_is_archived(old, release):
    data = old.data.with_name("restored")
    restored = await done("restore", old.backup, "--data", data)
    assert restored["voided_rounds"] == [f"{old.table_id}-3"]
    env = {"PAIGOW_ARCHIVE_URL": str(old.data.with_name("archive"))}
    async with Stack(data, bus="direct", env=env) as stack, Client(stack.address) as client:
        players = [
            await client.sign_in("Lotus", old.password),
            await client.resume(old.guest_token),
        ]
        tables = [player.table(old.table_id) for player in players]
        async with tables[0], tables[1]:
            assert [table.seat.stack for table in tables] == old.stacks
            assert await play_round(tables) == f"{old.table_id}-4"
        assert (await archive_all(stack)).rounds == 2
        assert (await reconciled(stack))["rounds_posted"] == 3
        # Its services would take what has left Postgres for lost.
        for service in ("table", "settlement"):
            said = await release.python("-c", MIGRATE, stack.database_url(service), service)
            assert "upgrade paigow" in said
