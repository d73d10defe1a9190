"""What an outsider does with an auditor's token: two RPCs, and the example consumer."""

import asyncio
import secrets
import sqlite3
import subprocess
import sys
from contextlib import asynccontextmanager, closing, suppress

import pytest
from aiokafka import AIOKafkaProducer

from paigow_api import Reason
from paigow_api.log import event_hash
from paigow_api.v1.audit_pb2 import ListLastEventsRequest, ReadEventsRequest
from paigow_api.v1.audit_pb2_grpc import TableAuditServiceStub
from paigow_api.v1.events_pb2 import Event, EventRun
from paigow_runtime.feed.broker import Broker
from paigow_runtime.feed.records import sealed_record
from paigow_runtime.feed.topic import ensure_topic
from paigow_runtime.keys import Keyring, load_keyring, new_keyring
from paigow_table.feed.signatures import RecordSigner
from tests.support.checkout import ROOT
from tests.support.playing import logged_events, play_round, refused, seated, staff_token
from tests.support.waiting import eventually

CONSUMER = ROOT / "examples/consumer/consumer.py"
NEVER = 1_000_000


class Auditor:
    def __init__(self, stack, client):
        self._caller = client.with_token(staff_token(stack, "auditor"))
        self._stub = TableAuditServiceStub(client.channel)

    async def read(self, **fields):
        return (await self._caller.call(self._stub.ReadEvents, ReadEventsRequest(**fields))).run

    async def list(self, **fields):
        return await self._caller.call(self._stub.ListLastEvents, ListLastEventsRequest(**fields))


@pytest.fixture
def auditor(stack, client):
    return Auditor(stack, client)


async def test_an_auditor_reads_any_stretch_of_a_private_tables_log(stack, client, auditor):
    async with seated(client, private=True) as ((player, _), tables):
        receipt = (await player.round(await play_round(tables))).receipt
        table_id = tables[0].id
        whole = await auditor.read(table_id=table_id)
    assert (whole.epoch, whole.table_id, whole.first_seq) == (receipt.epoch, table_id, 1)
    assert receipt.event in whole.events
    logged = await logged_events(stack, table_id)
    assert list(map(Event.FromString, whole.events)) == logged[: len(whole.events)]
    part = await auditor.read(table_id=table_id, after_seq=2, limit=3)
    assert (part.first_seq, part.events) == (3, whole.events[2:5])
    assert not (await auditor.read(table_id=table_id, after_seq=2**63 - 1)).events
    assert not (await auditor.read(table_id="00000000")).events


async def test_an_auditor_pages_through_the_last_events(client, auditor):
    host = await client.guest("Host")
    since_ms = (await auditor.list(page_size=1)).next_since_ms
    opened = {(await host.create_table()).table_id for _ in range(3)}
    pages = [await auditor.list(since_ms=since_ms, page_size=2)]
    while token := pages[-1].next_page_token:
        pages.append(await auditor.list(since_ms=since_ms, page_size=2, page_token=token))
    listed = {last.table_id: last for page in pages for last in page.last_events}
    assert sum(len(page.last_events) for page in pages) == len(listed)
    assert len(pages[0].last_events) == 2
    for table_id in opened:
        run = await auditor.read(table_id=table_id, after_seq=listed[table_id].seq - 1)
        assert (listed[table_id].hash, pages[0].epoch) == (event_hash(run.events[0]), run.epoch)
    assert not (await auditor.list(since_ms=since_ms + 3_600_000)).last_events


@pytest.mark.parametrize(
    ("call", "fields"),
    [
        (Auditor.read, {"table_id": "a\0b"}),
        (Auditor.read, {"after_seq": 2**64 - 1, "table_id": "00000000"}),
        (Auditor.list, {"page_token": "a\0b"}),
        (Auditor.list, {"since_ms": -1}),
        (Auditor.list, {"since_ms": 2**63 - 1}),
    ],
)
async def test_a_bad_request_names_its_field(auditor, call, fields):
    with refused(Reason.INVALID_REQUEST) as caught:
        await call(auditor, **fields)
    assert caught.value.metadata["field"] == next(iter(fields))


class Scene:
    """The example consumer, on a topic that holds only what the test sends."""

    def __init__(self, stack, broker, producer, folder):
        self._stack, self._broker, self._producer, self._folder = stack, broker, producer, folder
        self._keys = load_keyring(stack.keys_dir, "receipt")
        (folder / "token").write_bytes(f"\ufeff{staff_token(stack, 'auditor')}\r\n".encode())

    def record(self, run, keys=None):
        # It shares its signature with another, as most records do.
        records = [sealed_record(each, new_keyring()) for each in (EventRun(), run)]
        return list(RecordSigner(keys or self._keys).signed(records))[1]

    def with_wrong_key(self, run):
        key_id = self._keys.current_id
        return self.record(run, Keyring(key_id, {key_id: secrets.token_bytes(32)}))

    async def send(self, *records):
        for key, value, headers in records:
            # One partition keeps them in order, whatever their keys.
            await self._producer.send_and_wait(self._broker.topic, value, key, 0, headers=headers)

    @asynccontextmanager
    async def consumer(self, sweep_seconds, topic=None):
        options = {
            "--address": self._stack.address,
            "--bootstrap": self._broker.bootstrap,
            "--topic": topic or self._broker.topic,
            "--token-file": "token",
            "--sweep-seconds": sweep_seconds,
        }
        arguments = [f"{name}={value}" for name, value in options.items()]
        with (self._folder / "output").open("wb") as output:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-B", CONSUMER, *arguments),
                cwd=self._folder,
                stdout=output,
                stderr=subprocess.STDOUT,
            )
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
            print(self.output())

    def output(self):
        return (self._folder / "output").read_text()

    async def says(self, text):
        await eventually(lambda: text in self.output(), timeout=90)

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self._folder / "showdowns.sqlite", 60)) as database, database:
            return database.execute(statement, values).fetchall()

    def rounds(self, table_id):
        rows = self.sql("SELECT round FROM showdowns WHERE table_id = ? ORDER BY round", table_id)
        return [number for (number,) in rows]

    async def reaches(self, table_id, *rounds):
        await eventually(lambda: self.rounds(table_id) == list(rounds), timeout=90)


@pytest.fixture
async def scene(stack, kafka_bootstrap, tmp_path):
    broker = Broker(kafka_bootstrap, f"outsider.{secrets.token_hex(6)}")
    await ensure_topic(broker)
    async with AIOKafkaProducer(bootstrap_servers=kafka_bootstrap) as producer:
        yield Scene(stack, broker, producer, tmp_path)


def altered(run, change):
    """The run with `change` made to its last event."""
    event = Event.FromString(run.events[-1])
    change(event)
    events = [*run.events[:-1], event.SerializeToString()]
    return EventRun(epoch=run.epoch, table_id=run.table_id, first_seq=run.first_seq, events=events)


def renumber(event):
    event.showdown.round = 99


async def test_the_example_consumer_takes_each_showdown_once_whatever_the_topic_does(
    client, auditor, scene
):
    async def next_round():
        """Plays one, and gives its events up to the showdown."""
        nonlocal seq
        receipt = (await player.round(await play_round(tables))).receipt
        limit = Event.FromString(receipt.event).seq - seq
        run = await auditor.read(table_id=table_id, after_seq=seq, limit=limit)
        seq += limit
        return run

    async with seated(client) as ((player, _), tables):
        table_id, seq = tables[0].id, 0
        await next_round()
        async with scene.consumer(sweep_seconds=NEVER):
            await scene.says("caught up")
            assert scene.rounds(table_id) == [1]

            # Forgeries come first, while there is no true event that they could lose to.
            second = await next_round()
            true, false = scene.record(second), altered(second, renumber)
            of_another_epoch = EventRun.FromString(false.SerializeToString())
            of_another_epoch.epoch = "before a restore"
            await scene.send(
                true._replace(value=false.SerializeToString()),
                scene.with_wrong_key(false),
                scene.record(false, new_keyring()),
                sealed_record(false, new_keyring()),
                true._replace(value=None, headers=[("paigow-signature", b"\xff")]),
                scene.record(of_another_epoch),
                true._replace(key=b"00000000"),
            )
            await scene.reaches(table_id, 1, 2)
            assert scene.output().count("which no known key signed") == 5
            assert scene.output().count("of another epoch") == 1

            await scene.send(true, scene.record(await next_round()))  # The first is a duplicate.
            await scene.reaches(table_id, 1, 2, 3)
            assert scene.output().count(f"events of {table_id}") == 1

            lost = await next_round()
            await scene.send(scene.record(await next_round()))
            await scene.reaches(table_id, 1, 2, 3, 4, 5)
            assert f"events of {table_id} from {lost.first_seq}\n" in scene.output()

        await next_round()  # This is played while the consumer is dead.
        async with scene.consumer(sweep_seconds=0.1):
            await scene.says("caught up")
            assert scene.rounds(table_id) == [1, 2, 3, 4, 5, 6]
            assert f"events of {table_id} from 1\n" not in scene.output()

            await next_round()  # No record follows this one to show a gap.
            await scene.reaches(table_id, 1, 2, 3, 4, 5, 6, 7)

            # This is how its database looks once the service has been restored.
            scene.sql("INSERT INTO showdowns VALUES (?, 8, 0)", table_id)
            scene.sql("UPDATE epoch SET id = 'before a restore'")
            await scene.reaches(table_id, 1, 2, 3, 4, 5, 6, 7)
        assert f"stopped following {table_id}" not in scene.output()


async def test_the_example_consumer_stops_only_a_table_that_it_cannot_follow(
    client, auditor, scene
):
    async def next_event(table_id, **fields):
        log = await auditor.read(table_id=table_id)
        seq = len(log.events) + 1
        fields = {"version": 1, "previous_hash": event_hash(log.events[-1])} | fields
        event = Event(table_id=table_id, seq=seq, showdown={"round": 1}, **fields)
        events = [event.SerializeToString()]
        return scene.record(
            EventRun(epoch=log.epoch, table_id=table_id, first_seq=seq, events=events)
        )

    host = await client.guest("Host")
    newer, forked, sound = [(await host.create_table()).table_id for _ in range(3)]
    async with scene.consumer(sweep_seconds=NEVER):
        await scene.says("caught up")
        await scene.send(
            await next_event(newer, version=2),
            await next_event(forked, previous_hash=bytes(32)),
            await next_event(forked),
            await next_event(sound),
        )
        await scene.reaches(sound, 1)
    assert f"stopped following {newer}: event 2 is from a newer release" in scene.output()
    assert f"stopped following {forked}: event 2 does not follow" in scene.output()
    assert scene.rounds(newer) == scene.rounds(forked) == []

    # The log comes to have another event in the place of the one that was taken.
    await host.table(sound).sit()
    async with scene.consumer(sweep_seconds=NEVER):
        await scene.says(f"stopped following {sound}: ")
    await host.table(sound).stand()


async def test_the_example_consumer_names_a_topic_that_is_missing(scene):
    async with scene.consumer(NEVER, topic="misspelt") as process:
        assert await asyncio.wait_for(process.wait(), 90) == 1
    assert scene.output() == "the broker has no topic misspelt\n"
