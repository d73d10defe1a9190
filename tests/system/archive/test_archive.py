"""One game, archived to a real S3 server in steps. The tests build on each other, in order."""

import json
from contextlib import AsyncExitStack
from types import SimpleNamespace

import asyncpg
import pytest

from paigow_api import Client, Reason
from paigow_api.tree.tiles import WIDTH
from paigow_api.v1.archive_pb2 import Seal
from paigow_api.v1.internal_pb2 import BuyInRequest
from paigow_runtime.archive import files, reader, segment
from paigow_runtime.clock import now_ms
from paigow_runtime.database import connected, connected_to_schema
from paigow_runtime.objects import ObjectStore
from paigow_settlement.store.wallets import Wallets
from paigow_table import ops
from paigow_table.archiving import snapshots, stretches
from paigow_table.store.log import PostgresLog
from paigow_tools.archive import archiver, batch, role
from paigow_tools.archive.at_start import warn_if_out_of_reach
from paigow_tools.archive.role import as_archiver
from paigow_tools.errors import CannotRun
from paigow_tools.staff.calls import Staff
from tests.support.archiving import archive_all, archive_now, every_reader_has_passed
from tests.support.club import call
from tests.support.command_line import paigow
from tests.support.playing import play_round, query, refused, staff_token
from tests.support.s3 import running_s3
from tests.support.trees import tree_is_whole
from tests.support.waiting import eventually
from tests.system.archive import readings
from tests.tools.backup.operating import at, done, run, start, stop

HOUR = 3600
# So a few dozen rounds make many segments, and shelves with several levels of index.
SMALL = (
    (segment, "RECORDS_PER_BLOCK", 5),
    (segment, "FAN_OUT", 3),
    (stretches, "EVENTS_PER_STRETCH", 10),
    (snapshots, "MAX_READ", 60),
    (batch, "SEGMENT_BYTES", 10_000),
)


@pytest.fixture(scope="module")
async def world(start_stack):
    """There are three tables: a short one and a long one, both closed, and an open one."""
    async with AsyncExitStack() as cleanup:
        s3 = await cleanup.enter_async_context(running_s3())
        patch = cleanup.enter_context(pytest.MonkeyPatch.context())
        for name, value in s3.env.items():
            patch.setenv(name, value)
        for module, name, value in SMALL:
            patch.setattr(module, name, value)
        url = f"{s3.new_bucket()}/club"
        stack = await cleanup.enter_async_context(start_stack(env={"PAIGOW_ARCHIVE_URL": url}))
        client = await cleanup.enter_async_context(Client(stack.address, deadline=90))
        token = staff_token(stack, "auditor", HOUR)
        world = SimpleNamespace(
            stack=stack,
            client=client,
            url=url,
            store=ObjectStore(url),
            auditor=client.with_token(token),
            operator=client.with_token(staff_token(stack, "operator", HOUR)),
            staff=await cleanup.enter_async_context(Staff(stack.address, token)),
            players=[await client.guest(name) for name in ("Lotus", "Heron", "Pine")],
            marks=[],
        )
        short, long, world.open = [await sit_down(world, cleanup) for _ in range(3)]
        world.table_ids = [tables[0].id for tables in (short, long, world.open)]
        for turn in range(12):
            for tables in [long, world.open] + [short] * (turn < 2):
                await play_round(tables)
            if turn == 5:
                await world.open[1].top_up(100)
            if turn in (3, 7):
                world.marks.append(now_ms() + 1)
        for id in world.table_ids[:2]:
            await call(world.operator, "CloseTable", table_id=id, reason="over")
        await eventually(
            lambda: count(world, "paigow_table.heads WHERE NOT open HAVING count(*) = 2")
        )
        await fill_a_tile(world)
        world.before = await readings.everything(world)
        yield world


async def sit_down(world, cleanup):
    listing = await world.players[0].create_table(no_waits=True)
    tables = []
    for player in world.players:
        tables.append(await cleanup.enter_async_context(player.table(listing.table_id)))
        await tables[-1].sit(buy_in=25_000)
    return tables


async def fill_a_tile(world):
    """The last tile's leaves stay in Postgres, and a grant is the cheapest leaf."""
    for number in range(WIDTH):
        grant = {"player_id": world.players[2].id, "chips": 1, "reason": "a leaf"}
        await call(world.operator, "GrantChips", **grant, request_id=f"{now_ms()}-{number}")
    await every_reader_has_passed(world.stack)
    await eventually(lambda: sql(world, SIGNED_ALL_MINTED), timeout=90)


SIGNED_ALL_MINTED = """
    SELECT FROM paigow_table.trees WHERE epoch = (SELECT id FROM paigow_table.epoch)
        AND checkpoint_size = size AND minted = (SELECT count(*) FROM paigow_settlement.minted)
"""


async def sql(world, statement, *arguments):
    return await query(world.stack.admin_database_url, statement, *arguments)


async def count(world, rows):
    found = await sql(world, f"SELECT count(*) FROM {rows}")
    return found[0][0] if found else 0


async def rounds_in_postgres(world):
    return [
        await count(world, rows)
        for rows in (
            "paigow_table.events WHERE showdown_of > 0",
            "paigow_table.leaves WHERE round > 0",
            "paigow_settlement.entries WHERE round > 0",
        )
    ]


async def archive_before(world, at_ms):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(archiver, "now_ms", lambda: at_ms)
        return await archive_now(world.stack)


async def reads_as_before(world):
    now = await readings.everything(world)
    assert [key for key in now if now[key] != world.before[key]] == []


async def test_nothing_moves_that_is_young_or_that_the_services_could_not_read_back(
    world, tmp_path
):
    assert await tree_is_whole(world.stack)
    young = await archive_now(world.stack, seconds=HOUR)
    assert (young.segments, young.staying) == (0, {})
    with pytest.raises(CannotRun, match=f"replica table-0 reads {world.url}, and would not find"):
        await archive_now(world.stack, str(tmp_path))
    assert (await world.store.listing(""), await rounds_in_postgres(world)) == ([], [26] * 3)


async def test_a_new_game_does_not_write_into_another_games_archive(world):
    seal = Seal(segment=files.new_segment_name(1), number=1, epoch="another")
    await world.store.put(path := files.seal_path(seal.segment), files.encode_seal(seal))
    try:
        with pytest.raises(CannotRun, match="is another game's archive"):
            await archive_now(world.stack)
    finally:
        await world.store.delete(path)
    assert await world.store.listing("") == []


@pytest.mark.parametrize(
    ("round", "fault"), [(1, "its chain breaks"), (2, "is not the one that the tree has")]
)
async def test_a_table_whose_log_was_altered_stays_and_is_named(world, round, fault):
    short = world.table_ids[0]
    alter = f"""
        SET session_replication_role = replica;
        UPDATE paigow_table.events SET data = {{}}
        WHERE table_id = '{short}' AND showdown_of = {round}
    """
    async with connected(world.stack.admin_database_url) as connection:
        await connection.execute(alter.format(r"data || '\x2801'"))
        try:
            moved = await archive_before(world, world.marks[0])
        finally:
            await connection.execute(alter.format("substr(data, 1, length(data) - 2)"))
    assert moved.faults.keys() == {short}
    assert fault in moved.faults[short]
    assert await count(world, f"paigow_table.events WHERE table_id = '{short}' AND seq = 1")
    assert await rounds_in_postgres(world) == [18] * 3


async def test_a_part_is_archived_and_everything_reads_as_before(world):
    await archive_before(world, world.marks[1])
    assert await rounds_in_postgres(world) == [8, 8, 8]
    await reads_as_before(world)


async def test_the_rest_is_archived_and_everything_reads_as_before(world):
    await archive_all(world.stack)
    # The open table keeps its last round.
    assert await rounds_in_postgres(world) == [1, 1, 1]
    assert await count(world, "paigow_settlement.buy_ins") == 0
    with_snapshots = await sql(world, "SELECT table_id FROM paigow_table.snapshots")
    assert {row[0] for row in with_snapshots} == {*world.table_ids[1:]}
    again = await archive_all(world.stack)
    assert (again.segments, again.staying) == (0, {"latest": 1})
    await reads_as_before(world)


async def test_rebuilds_find_no_difference_also_from_no_snapshot(world):
    for part in ("lobby", "settlement", "seasons", "snapshots"):
        assert (await done("admin", "rebuild", part, "--data", world.stack.data))["equal"]
    stacks = [table.seat.stack for table in world.open]
    await stop(world.stack, ["table"])
    async with connected_to_schema(world.stack.admin_database_url, ops.SCHEMA) as database:
        assert await ops.delete_snapshots(database)
    await start(world.stack, ["table"])
    view = (await world.open[0].fetch()).view
    assert (view.round, [seat.stack for seat in view.seats if seat.player_id]) == (12, stacks)
    await reads_as_before(world)


async def test_a_buy_in_that_comes_again_after_its_archiving_takes_no_chips(world):
    player, table_id = world.players[0], world.table_ids[0]
    request = BuyInRequest(table_id=table_id, buy_in=2, player_id=player.id, amount=25_000)
    async with connected_to_schema(world.stack.admin_database_url, "paigow_settlement") as database:
        with refused(Reason.NOT_ALLOWED):
            await Wallets(database, None).buy_in(request, 20)
    assert await player.balance() == world.before["balance", player.id]


@pytest.mark.parametrize(
    ("schema", "statement"),
    [
        ("table", "DELETE FROM events"),
        ("table", "DELETE FROM leaves"),
        ("table", "DELETE FROM tile_hashes"),
        ("table", "UPDATE events SET data = ''"),
        ("table", "DELETE FROM segments"),
        ("settlement", "DELETE FROM postings WHERE account = 'stack'"),
        ("settlement", "DELETE FROM postings WHERE account = 'mint'"),
        ("settlement", "DELETE FROM entries"),
        ("settlement", "UPDATE balances SET chips = 0"),
        ("lobby", "SELECT FROM players"),
    ],
)
async def test_the_archivers_role_can_remove_only_what_the_catalogue_covers(
    world, schema, statement
):
    async with connected(world.stack.admin_database_url) as connection:
        with pytest.raises(asyncpg.InsufficientPrivilegeError):
            await as_archiver(connection, f"paigow_{schema}").execute(statement)


async def test_the_archiver_gives_up_on_a_query_that_is_never_answered(world, monkeypatch):
    monkeypatch.setattr(role, "QUERY_SECONDS", 0.5)
    async with connected(world.stack.admin_database_url) as connection:
        await role.prepare_role(connection)
        with pytest.raises((asyncpg.InterfaceError, asyncpg.PostgresConnectionError)):
            await as_archiver(connection, ops.SCHEMA).execute("SELECT pg_sleep(30)")


async def test_reconcile_holds_the_sums_carried_forward_to_the_archive(world):
    one, other = (player.id for player in world.players[:2])
    move = """
        UPDATE paigow_settlement.{}
        SET chips = chips + CASE player_id WHEN $1 THEN $3::int ELSE -$3::int END
        WHERE account = 'wallet' AND player_id IN ($1, $2)
    """
    for chips in (7, -7):
        for table in ("carried", "balances"):
            await sql(world, move.format(table), one, other, chips)
        if chips > 0:
            result = await run("audit", "reconcile", "--data", world.stack.data, "--json")
    details = [finding["detail"] for finding in json.loads(result.stdout)["findings"]]
    assert len(details) == 2 and all("the carried wallet of" in each for each in details)


async def test_a_start_warns_unless_it_finds_the_archive(world, monkeypatch, tmp_path, capsys):
    said = []
    for url in (world.url, "", str(tmp_path)):
        monkeypatch.setenv("PAIGOW_ARCHIVE_URL", url)
        await warn_if_out_of_reach(world.stack)
        said.append(capsys.readouterr().err)
    assert said[0] == "" and "is not set" in said[1] and "is missing" in said[2]


async def test_a_changed_or_missing_segment_is_named_and_never_believed(world):
    async with connected_to_schema(world.stack.admin_database_url, ops.SCHEMA) as database:
        name = (await ops.newest_segment(database)).seal.segment
        path = files.segment_path(name)
        ((table_id,), *_) = await database.fetch(
            "SELECT name FROM shelves WHERE kind = 'events' AND position($1 IN refs) > 0",
            name.encode(),
        )
        whole = await world.store.get(path)

        async def read_log():
            return await PostgresLog(database, reader.Archive(world.url)).read(table_id, 0)

        try:
            await world.store.put(path, bytes(len(whole)))
            with refused(Reason.INTERNAL) as changed:
                await read_log()
            await world.store.delete(path)
            with refused(Reason.INTERNAL) as missing:
                await read_log()
            with pytest.raises(CannotRun, match=f"lacks segment {name}"):
                await archive_now(world.stack)
        finally:
            await world.store.put(path, whole)
        assert changed.value.message == f"segment {name} of the archive has been changed"
        assert missing.value.message == f"segment {name} of the archive is missing"
        assert await read_log() == world.before["events", table_id]


async def test_a_new_epochs_tree_takes_the_archived_rounds_and_then_gives_them_up(
    world, tmp_path, monkeypatch
):
    old_log = await readings.current_log(world.stack)
    await stop(world.stack)
    monkeypatch.setenv("PAIGOW_ARCHIVE_URL", world.url)
    await done("restore", "--new-epoch", *at(world.stack))
    await start(world.stack)
    for _ in range(2):
        await play_round(world.open)
    await every_reader_has_passed(world.stack)
    await eventually(lambda: sql(world, SIGNED_ALL_MINTED), timeout=90)
    assert await count(world, "paigow_table.leaves WHERE tree = 2 AND round > 0") == 28
    world.before = await readings.everything(world)

    await archive_all(world.stack)
    kept = "paigow_table.leaves WHERE round > 0 AND index < 256"
    assert await count(world, kept) <= 1
    await reads_as_before(world)
    assert len((await readings.served_tree(old_log))[1]) > WIDTH
    await done("audit", "export", "-o", tmp_path / "all.jsonl", "--data", world.stack.data)
    verdict = await done("audit", "verify", tmp_path / "all.jsonl")
    assert (verdict["sound"], verdict["rounds"], verdict["wallets"]["players"]) == (True, 28, 3)


async def test_the_command_takes_the_last_tiles_leaves_once_it_is_full(world):
    last_tile = f"paigow_table.leaves WHERE tree = 2 AND round > 0 AND index >= {WIDTH}"
    for _ in range(2):
        await play_round(world.open)
    await archive_all(world.stack)
    assert await count(world, last_tile) > 1
    await fill_a_tile(world)
    await play_round(world.open)
    await every_reader_has_passed(world.stack)
    (last,) = (await sql(world, "SELECT max(changed_at) FROM paigow_table.heads"))[0]
    await eventually(lambda: now_ms() > last.timestamp() * 1000 + 1000)
    status, output = await paigow(
        "admin", "archive", "--older-than", "1s", *at(world.stack), "--json"
    )
    assert (status, json.loads(output)["url"]) == (0, world.url), output
    assert await count(world, last_tile) == 1
    assert len((await readings.served_tree(await readings.current_log(world.stack)))[1]) > 2 * WIDTH


async def test_an_auditor_finds_all_of_it_sound_from_the_bucket_alone(world):
    verdict = await done("audit", "verify", world.url)
    assert (verdict["sound"], verdict["tables"], len(verdict["archive"]["trees"])) == (True, 3, 2)
    assert (
        verdict["rounds"]
        == (await sql(world, "SELECT sum(rounds) FROM paigow_table.segments"))[0][0]
    )
