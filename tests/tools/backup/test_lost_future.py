"""A database goes back in time, while Kafka and the players remember what came after.

The same backup is put back twice. `paigow restore` is held to three promises; then the rows alone
are loaded, as a point-in-time recovery or a bad failover leaves them, and that must be noticed.
"""

from contextlib import AsyncExitStack
from types import SimpleNamespace

import asyncpg
import pytest
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer

from paigow_api import Client, Reason, Refusal
from paigow_api.tree.leaves import previous_checkpoint
from paigow_api.v1.events_pb2 import Event, EventRun
from paigow_tools.audit.checks.verify import verify
from paigow_tools.backup.load import load
from paigow_tools.backup.sources import open_backup
from paigow_tools.doctor.postgres import check_postgres
from tests.support.playing import deal, logged_events, play_round, query, refused, seated
from tests.support.trees import current_log, served_tree, tree_is_whole
from tests.support.waiting import eventually
from tests.tools.audit.made_logs import receipts_text
from tests.tools.backup.operating import (
    at,
    done,
    exported,
    posted_everything,
    reconciled,
    run,
    start,
    stop,
)

PLAYING = ("table", "settlement")


@pytest.fixture(scope="module")
async def story(start_stack, kafka_bootstrap, tmp_path_factory):
    async with AsyncExitStack() as cleanup:
        # With no sweep, whatever is posted has come through Kafka.
        stack = start_stack(bus="kafka", env={"PAIGOW_SWEEP": "false"})
        stack = await cleanup.enter_async_context(stack)
        client = await cleanup.enter_async_context(Client(stack.address, deadline=90))
        folder = tmp_path_factory.mktemp("lost-future")
        story = SimpleNamespace(stack=stack, folder=folder, backup=folder / "backup.zip")
        story.players, story.tables = await cleanup.enter_async_context(seated(client))
        sent = [commands_of(player) for player in story.players]
        await play_round(story.tables)
        await deal(story.tables)
        await story.tables[0].submit(story.tables[0].hand.house_way_low)
        await posted_everything(stack)
        await eventually(lambda: tree_is_whole(stack), timeout=60, poll_seconds=0.3)
        story.old_log = await current_log(stack)
        story.old_tree = await served_tree(story.old_log)
        await done("backup", story.backup, *at(stack))
        kept = [commands[:] for commands in sent]
        await live_the_future(story, client)
        lost = [
            [command for command in commands[len(before) :] if command.HasField("submit")]
            for commands, before in zip(sent, kept, strict=True)
        ]

        await stop(stack)
        await done("restore", story.backup, "--replace", *at(stack))
        await start(stack, PLAYING)
        # These watches were left open, and resume from events that the log no longer has.
        for table in story.tables:
            await table.until(lambda table=table: table.view.round == 2)
        story.kept_resent = await resend(story.players, kept)
        story.lost_resent = await resend(story.players, lost)
        await play_round(story.tables)
        story.kept_resent |= await resend(story.players, kept)
        story.reconciled = await reconciled(stack)
        story.restored = await outcome(story, "restored")
        await eventually(lambda: tree_is_whole(stack), timeout=60, poll_seconds=0.3)
        story.trees = [await served_tree(log) for log in (story.old_log, await current_log(stack))]

        await stop(stack, PLAYING)
        await load_rows_alone(stack, story.backup)
        # No replica remembers, and no consumer runs. Only Kafka knows what is missing.
        await stack.start("table")
        await eventually(lambda: stopped_tables(stack))
        await deliver_again(stack, story.records)
        await stack.start("settlement")
        await eventually(lambda: ignored_records(stack) > story.restored.ignored_records, 90)
        story.unannounced = await outcome(story, "unannounced")
        yield story


def commands_of(player):
    """Gives a list that grows by each command that the player sends."""
    play, sent = player.play, []

    def note_and_play(command):
        sent.append(command)
        return play(command)

    player.play = note_and_play
    return sent


async def resend(players, commands_of_each):
    """Gives the kind of each command, the round that it names, and how it was answered."""
    outcomes = set()
    for player, commands in zip(players, commands_of_each, strict=True):
        for command in commands:
            kind, outcome = command.WhichOneof("kind"), "OK"
            try:
                await player.play(command)
            except Refusal as refusal:
                outcome = refusal.reason
            outcomes.add((kind, getattr(getattr(command, kind), "round", 0), outcome))
    return outcomes


async def live_the_future(story, client):
    """Plays rounds 2 to 4, and one at a new table. Settlement is away, and leaves them in Kafka."""
    stack, tables = story.stack, story.tables
    async with seated(client) as (others, new_tables):
        story.new_table = new_tables[0].id
        story.earlier = await exported(stack, story.folder / "earlier.jsonl")
        await stack.stop("settlement")
        await play_round(new_tables)
        story.rounds = [round async for round in others[0].rounds(new_tables[0].id)]
    await finish_round(tables)
    for _ in range(2):
        await play_round(tables)
    story.rounds += [round async for round in story.players[0].rounds(tables[0].id)]
    story.receipts = story.folder / "receipts.json"
    story.receipts.write_text(receipts_text([round.receipt for round in story.rounds]))
    events = [Event.FromString(round.receipt.event) for round in story.rounds]
    story.lost = [e for e in events if (e.table_id, e.showdown.round) != (tables[0].id, 1)]
    story.records = await records_up_to(stack, tables[0].id, tables[0].view.seq)


async def finish_round(tables):
    for table in tables:
        if table.must_submit:
            last = (await table.submit(table.hand.house_way_low)).seq
    for table in tables:
        await table.until(lambda table=table: table.view.seq >= last)


async def records_up_to(stack, table_id, seq):
    records = []
    async with AIOKafkaConsumer(
        stack.kafka_topic, bootstrap_servers=stack.kafka_bootstrap, auto_offset_reset="earliest"
    ) as consumer:
        async for record in consumer:
            if (run := EventRun.FromString(record.value)).table_id == table_id:
                records.append(record)
                if run.first_seq + len(run.events) > seq:
                    break
    return records


async def deliver_again(stack, records):
    """Sends the records again, since settlement's offsets have passed them by now."""
    async with AIOKafkaProducer(bootstrap_servers=stack.kafka_bootstrap) as producer:
        for each in records:
            await producer.send_and_wait(
                stack.kafka_topic, each.value, each.key, headers=list(each.headers)
            )


async def load_rows_alone(stack, path):
    connection = await asyncpg.connect(stack.admin_database_url, statement_cache_size=0)
    with open_backup(str(path), list) as backup:
        async with connection.transaction():
            await load(connection, backup)
    await connection.execute("DELETE FROM paigow_table.replicas")  # Spares a lease's wait.
    await connection.close()


async def lost_rounds_posted(story):
    statement = "SELECT table_id, seq, at_ms FROM paigow_settlement.entries"
    posted = set(map(tuple, await query(story.stack.admin_database_url, statement)))
    return [e.showdown.round for e in story.lost if (e.table_id, e.seq, e.at_ms) in posted]


async def stopped_tables(stack):
    rows = await query(stack.admin_database_url, "SELECT table_id FROM paigow_table.stopped_tables")
    return {row["table_id"] for row in rows}


def ignored_records(stack):
    return stack.log_path("settlement").read_text().count("ignored records")


async def outcome(story, name):
    stack = story.stack
    dealt = {event.showdown.seed for event in await logged_events(stack, story.tables[0].id)}
    export = await exported(stack, story.folder / f"{name}.jsonl")
    return SimpleNamespace(
        posted=await lost_rounds_posted(story),
        dealt_again=sorted(e.showdown.round for e in story.lost if e.showdown.seed in dealt),
        verify=await run("audit", "verify", export, "--receipts", story.receipts),
        ignored_records=ignored_records(stack),
    )


def test_an_earlier_export_names_what_the_restore_took_back(story):
    verdict = verify(story.folder / "restored.jsonl", extends=story.earlier, jobs=1)
    assert (verdict.tally.findings, verdict.comparison.outcome) == ([], "restored")
    minted, table = verdict.comparison.taken_back
    assert minted.startswith("2 minted entries")
    assert table.startswith(f"at table {story.new_table}")
    assert verdict.comparison.rounds_confirmed == 1


def test_nothing_is_posted_from_the_lost_future(story):
    assert story.restored.ignored_records
    assert story.restored.posted == []
    assert story.reconciled["rounds_posted"] == 2
    assert story.unannounced.posted == []


def test_the_new_tree_names_the_old_one_which_stays_served(story):
    (old, old_leaves), (new, (first, *leaves)) = story.trees
    assert (old, old_leaves) == story.old_tree
    assert previous_checkpoint(new.checkpoint.origin, first) == old.checkpoint
    assert set(old_leaves[1:]) < set(leaves)


def test_no_seed_that_was_shown_is_dealt_again(story):
    assert story.restored.dealt_again == []


def test_a_command_that_the_backup_has_is_still_known_though_its_round_was_voided(story):
    assert story.kept_resent == {
        ("deal", 0, "OK"),
        ("cut", 1, "OK"),
        ("submit", 1, "OK"),
        ("cut", 2, Reason.STALE_ROUND),
        ("submit", 2, "OK"),
    }


def test_a_submit_that_the_restore_lost_is_told_that_its_round_is_not_being_played(story):
    assert story.lost_resent == {("submit", number, Reason.STALE_ROUND) for number in (2, 3, 4)}


def test_verify_says_which_receipts_the_restore_lost(story):
    said = " ".join(story.restored.verify.stdout.split())
    assert story.restored.verify.exit_code == 0, said
    assert said.startswith("The log is sound, but a restore lost 4 signed events")
    assert "checked 1 receipt." in said
    for event in story.lost:
        assert f"{event.table_id} at event {event.seq} (a showdown of round" in said
    assert "restore lost" not in story.unannounced.verify.stdout


async def test_tables_whose_commits_were_lost_stop_until_a_new_epoch(story):
    stack, table_id = story.stack, story.tables[0].id
    assert await stopped_tables(stack) == {event.table_id for event in story.lost}
    with refused(Reason.TABLE_QUARANTINED):
        await story.players[0].table(table_id).deal(3)
    assert "paigow restore --new-epoch" in stack.log_path("table").read_text()
    findings = await check_postgres(stack.database_url("table"), "table", stack.keys_dir)
    assert "has stopped 2 tables" in findings[-1].detail
    status = await run("admin", "status", "--data", stack.data)
    assert (status.exit_code, "has stopped 2 tables" in status.stdout) == (1, True)

    await stop(stack, PLAYING)
    await deliver_again(stack, story.records)
    await done("restore", "--new-epoch", *at(stack))
    await start(stack, PLAYING)
    async with story.players[0].table(table_id) as one, story.players[1].table(table_id) as two:
        await play_round([one, two])
    await posted_everything(stack)
    recovered = await outcome(story, "recovered")
    assert (recovered.posted, recovered.dealt_again) == ([], [])
    assert "a restore lost 4 signed events" in recovered.verify.stdout
