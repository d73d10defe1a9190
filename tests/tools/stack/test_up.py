"""`paigow up`, from start to stop, and after a crash."""

import json
import os
import re
import signal
from contextlib import suppress

import psutil

from paigow_api import Client
from paigow_runtime.files import make_folder
from paigow_tools.stack import orphans, running_stack
from tests.support.small_disk import small_disk
from tests.support.waiting import eventually

PASSWORD = "correct horse battery"


def alive(processes):
    return [process for process in processes if orphans.is_alive(process)]


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


async def sit_down(address):
    async with Client(address) as client:
        player = await client.sign_up("Lan", PASSWORD)
        table = player.table((await player.create_table("Tết")).table_id)
        await table.sit()
        [seat] = [seat for seat in (await table.fetch()).view.seats if seat.player_id]
        assert seat.stack > 0
        return table.id, seat.stack


async def assert_still_seated(address, table_id, chips):
    async with Client(address) as client:
        player = await client.sign_in("Lan", PASSWORD)
        view = (await player.table(table_id).fetch()).view
        assert [(s.player_id, s.stack) for s in view.seats if s.player_id] == [(player.id, chips)]

        async def settled():
            balance = await player.balance()
            return (balance.wallet, balance.stacks) == (100_000 - chips, chips)

        await eventually(settled)


async def test_it_prints_its_addresses_refuses_a_second_up_and_stops_on_ctrl_c(up):
    run = up("--bus", "direct")
    stack = await run.ready()
    family = run.family()
    assert f"Play at {stack.url}" in run.output
    assert stack.address in run.output

    assert f"already running on {run.data} at {stack.url}" in await up().refusal()
    assert running_stack(run.data) == stack
    await sit_down(stack.address)
    assert " ended " not in run.output

    os.killpg(run.process.pid, signal.SIGINT)

    assert await run.ended() == 0
    assert alive(family) == []
    assert running_stack(run.data) is None
    assert "database system is shut down" in (run.data / "logs/postgres.log").read_text()


async def test_a_closed_terminal_in_the_middle_of_the_start_stops_everything(up):
    under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    run = up("--bus", "direct")
    await eventually((run.data / "logs/gateway-0.log").exists, 240)
    family = run.family()

    run.process.send_signal(signal.SIGTERM if under_nohup else signal.SIGHUP)

    assert await run.ended() == 0
    assert alive(family) == []
    assert "Traceback" not in run.output


async def test_it_restarts_what_dies(up):
    run = up("--bus", "direct")
    stack = await run.ready()
    seated = await sit_down(stack.address)

    kill([run.child("table"), run.child(str(run.data / "postgres"))])

    await eventually(lambda: "table-0 is back" in run.output and "postgres is back" in run.output)
    assert "table-0 ended (signal 9); starting it again in 0.5 s" in run.output
    await assert_still_seated(stack.address, *seated)


async def test_it_warns_of_a_disk_that_is_nearly_full(up, folder, database_url):
    with small_disk() as small:
        (folder / "kafka").symlink_to(small)
        run = up("--bus", "direct", data=folder, PAIGOW_DATABASE_URL=database_url)
        await run.ready()
        await eventually(lambda: "kafka is nearly full, with 50 MB free" in run.output)


async def test_accounts_tables_and_chips_survive_kill_9_of_everything(up, folder):
    # Kafka's first format leaves this, and reports success, if the disk fills.
    formatted = folder / "dữ liệu/kafka/data/meta.properties"
    make_folder(formatted.parent, 0o700)
    formatted.touch()
    first = up("--bus", "auto")
    seated = await sit_down((await first.ready()).address)
    assert "kafka did not start" not in first.output
    if "kafka at" in first.output:
        await eventually(lambda: list(formatted.parent.glob("paigow.table-events.*")))
        note = json.loads((first.data / "running.json").read_text())
        assert (
            f"kafka at {note['kafka_bootstrap']}\n  topic  {note['kafka_topic']}\n" in first.output
        )
    cluster = formatted.read_text()
    family = first.family()
    for process in family:
        with suppress(psutil.NoSuchProcess):
            process.suspend()
    kill(family)
    await first.ended()
    assert running_stack(first.data) is None

    second = up("--bus", "auto")

    await assert_still_seated((await second.ready()).address, *seated)
    assert re.findall("kafka at .*", second.output) == re.findall("kafka at .*", first.output)
    assert formatted.read_text() == cluster


async def test_the_next_start_ends_the_orphans_of_a_killed_supervisor(up):
    first = up("--bus", "direct")
    stack = await first.ready()
    seated = await sit_down(stack.address)
    left_behind = [first.child(name) for name in ("lobby", "table", "settlement", "gateway")]
    left_behind.append(first.child(str(first.data / "postgres")))
    kill([first.child(orphans.__file__), first.process])
    await first.ended()
    assert alive(left_behind) == left_behind

    second = up("--bus", "direct", "--grpc-port", stack.address.rpartition(":")[2])
    await second.ready()

    assert alive(left_behind) == []
    await assert_still_seated(stack.address, *seated)


async def test_without_kafka_it_says_why_and_uses_the_direct_feed(
    up, folder, database_url, empty_mirror
):
    run = up(
        PAIGOW_DATABASE_URL=database_url,
        PAIGOW_FETCH="always",
        PAIGOW_CONDA_CHANNEL=empty_mirror,
        PAIGOW_CACHE_DIR=str(folder / "cache"),
    )
    stack = await run.ready()

    assert run.output.startswith(
        "Using the direct feed, because Kafka cannot be had: could not fetch Java"
    )
    assert not (run.data / "postgres").exists()
    await assert_still_seated(stack.address, *await sit_down(stack.address))
