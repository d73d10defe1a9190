"""Every round counts once, through crashes, rivals, upgrades and rebuilds."""

import asyncio

import asyncpg
import pytest

from paigow_api import Reason
from paigow_runtime.database import connected, open_database
from paigow_runtime.migrate import migrate, migration_files
from paigow_runtime.outages import Outage
from paigow_settlement.ops import MIGRATIONS, SCHEMA
from paigow_settlement.seasons import counting, cursors, rebuild, state
from paigow_settlement.seasons.scorer import Scorer
from paigow_settlement.store.unranked import News
from paigow_table import ops as table_ops
from paigow_table.store.log import PostgresLog
from tests.services.settlement.seasons.club import Club, play
from tests.support.playing import refused
from tests.support.waiting import eventually

END_CLAIMS = "UPDATE season_cursors SET turn_at = now()"


async def test_a_crash_a_rival_and_a_redelivery_count_nothing_twice(club):
    table = await club.table("ann", "worst")
    play(table, 3)
    await club.settle()
    await cursors.list_older_tables(club.database)
    (due,) = await cursors.claim(club.database, 1)
    assert not await cursors.claim(club.database, 1)
    of_rival = await counting.read(club, await state.calendar(club.database), due, 1)

    # The last of a batch's writes fails.
    await club.database.execute("ALTER TABLE season_state ADD CONSTRAINT no CHECK (events = 0)")
    await club.database.execute(END_CLAIMS)
    with pytest.raises(asyncpg.CheckViolationError):
        await club.scorer.count_batch()
    assert await club.hands() == {}
    await club.database.execute(f"ALTER TABLE season_state DROP CONSTRAINT no; {END_CLAIMS}")
    await club.count()

    async with club.database.transaction() as connection:
        await counting.write(connection, False, [of_rival])
    await club.follower.take_records([club.record(table, 1, len(table.log))])
    await club.count()
    assert await club.hands() == {"ann": 3, "worst": 3}
    assert not await club.differences()


async def test_history_and_what_an_older_replica_settles_are_counted_unasked(
    database_url, monkeypatch
):
    monkeypatch.setattr(cursors, "LISTED_TOGETHER", 2)
    monkeypatch.setattr(counting, "EVENTS_PER_BATCH", 20)
    older = {part: migration_files(path) for part, path in MIGRATIONS.items()}
    async with connected(database_url) as connection:
        await migrate(connection, SCHEMA, MIGRATIONS, only=older | {"settlement": range(1, 11)})
    log_database = await open_database(database_url, table_ops.SCHEMA, table_ops.MIGRATIONS)
    database, log = await open_database(database_url, SCHEMA, {}), PostgresLog(log_database)
    # Posting to the ledger is the same in both releases, and tells the scorer nothing.
    club = Club(database, log, await log.epoch())
    await club.offers.offer(100_000)
    for _ in range(3):
        play(await club.table("ann", "bob"), 2)
    await club.settle()

    async with connected(database_url) as connection:
        await migrate(connection, SCHEMA, MIGRATIONS)
    assert (await club.board()).catching_up
    replicas = [Scorer(database, club), Scorer(database, club)]
    tasks = [asyncio.create_task(replica.run()) for replica in replicas]

    async def counted(hands):
        for replica in replicas:
            replica.hear(News(b"digest", hands, ""))
        return await club.hands() == {"ann": hands, "bob": hands}

    await eventually(lambda: counted(6))
    play(await club.table("ann", "bob"))
    await club.settle()
    await eventually(lambda: counted(7))
    assert not (await club.board()).catching_up
    assert not await club.differences()
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)
    await database.close()
    await log_database.close()


async def test_a_table_whose_log_cannot_be_read_holds_up_no_other(club, monkeypatch):
    lost, other = await club.table("ann", "bob"), await club.table("cat", "dan")
    play(lost), play(other)
    await club.settle()
    read_log = club.read_log

    async def unless_lost(request):
        if request.table_id == lost.state.id:
            raise Outage("the archive is away")
        return await read_log(request)

    with monkeypatch.context() as patch:
        patch.setattr(club, "read_log", unless_lost)
        await club.scorer.count_batch()
        assert (await club.hands()).keys() == {"cat", "dan"}
    await club.database.execute(END_CLAIMS)
    await club.count()
    assert await club.hands() == dict.fromkeys(("ann", "bob", "cat", "dan"), 1)


async def test_a_rebuild_under_play_and_bans_equals_what_was_counted_live(club, monkeypatch):
    monkeypatch.setattr(rebuild, "ROWS_TOGETHER", 100)
    tables = [await club.table("ann", "worst"), await club.table("worst", "bob", "bot")]
    steps = 0
    async for answer in club.rebuild():
        assert not answer.step.differences
        steps += 1
        play(tables[steps % 2])
        await club.settle()
        await club.scorer.count_batch()
        toggle = "INSERT INTO unranked VALUES ('ann')" if steps % 2 else "DELETE FROM unranked"
        await club.database.execute(toggle)
        await club.scorer.heed(News(b"", 0, None))
    await club.count()
    assert (await club.hands("all", "winnings", "all"))["worst"] == steps


async def test_a_rebuild_reports_and_mends_any_damage(club, monkeypatch):
    monkeypatch.setattr(rebuild, "ROWS_TOGETHER", 50)
    play(await club.table("ann", "worst"), 3)
    play(await club.table("ann", "bob", private=True), 1)
    await club.count()
    sound = await club.rows()
    await club.database.execute("""
        UPDATE season_standings SET winnings = 7 WHERE player_id = 'ann';
        DELETE FROM season_counts WHERE level = 3;
        INSERT INTO season_progress VALUES (false, 'zed', '2026-01-01', 1, 1, 1, 1, 1, 1, 1);
        UPDATE season_mistakes SET latest = '';
        UPDATE season_cursors SET seq = 999, hints = true WHERE NOT private;
        DELETE FROM season_cursors WHERE private
    """)
    subjects = {each.subject.split()[0] for each in await club.differences()}
    assert subjects == {"standings", "counts", "progress", "mistakes", "table"}
    assert await club.rows() == sound
    assert not await club.differences()


async def test_a_rebuild_stops_if_another_begins_or_its_pause_runs_out(club):
    table = await club.table("ann", "bob")
    await club.settle()

    async def begin_another():
        assert not await club.differences()

    async def stall():
        await club.database.execute("UPDATE season_state SET paused_until = now()")
        await club.count()

    for hands, interrupt in enumerate((begin_another, stall), 1):
        with refused(Reason.UNAVAILABLE):
            async for answer in club.rebuild():
                if answer.step.rebuilt:
                    play(table)
                    await interrupt()
        await club.count()
        assert await club.hands() == {"ann": hands, "bob": hands}
