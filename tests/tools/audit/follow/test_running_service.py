"""The command, with an auditor's token alone, against a stack that is in play."""

import asyncio
import json
import re
import sys
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest

from paigow_api import Client, Reason
from paigow_api.v1 import follow_pb2 as pb
from paigow_api.v1.follow_pb2_grpc import FollowLedgerServiceStub, FollowServiceStub
from paigow_tools.audit.follow.folder import open_folder
from paigow_tools.audit.follow.follower import Follower
from paigow_tools.audit.follow.standing import standing_of
from paigow_tools.staff.calls import Staff
from tests.support.command_line import paigow
from tests.support.playing import play_round, refused, seated, staff_token
from tests.support.trees import fetched
from tests.support.waiting import eventually
from tests.tools.audit.live.test_running_service import behind_the_triggers

HOUR = 3600


@pytest.fixture(scope="module")
async def world(start_stack):
    async with start_stack() as stack, Client(stack.address) as client:
        token = staff_token(stack, "auditor", HOUR)
        async with seated(client, 3) as (_, tables), Staff(stack.address, token) as auditor:
            await play_round(tables)
            yield SimpleNamespace(stack=stack, tables=tables, token=token, auditor=auditor)


@asynccontextmanager
async def running(output, *arguments):
    command = sys.executable, "-m", "paigow_tools", "audit", "follow", *map(str, arguments)
    with output.open("w") as file:
        process = await asyncio.create_subprocess_exec(*command, stdout=file, stderr=file)
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


async def test_it_takes_a_renewed_token_and_keeps_its_place_when_killed(world, tmp_path, audit):
    folder, output, token_file = tmp_path / "watch", tmp_path / "output", tmp_path / "token"
    access = "--address", world.stack.address, "--token-file", token_file

    def report():
        return json.loads(audit("follow", folder, "--report", "--json").stdout)

    async def has_verified_all():
        played = int((await play_round(world.tables)).rpartition("-")[2])
        await eventually(lambda: report()["counts"].get("rounds_posted") == played, 120, 0.3)
        return played

    token_file.write_text(staff_token(world.stack, "auditor", -HOUR))
    async with running(output, folder, *access, "--copy", "--metrics", 0):
        await eventually(lambda: "keep trying: token expired" in output.read_text(), timeout=120)
        (renewed := tmp_path / "renewed").write_text(f"\ufeff{world.token}\r\n")
        renewed.replace(token_file)
        await has_verified_all()
        (port,) = re.findall(r"Metrics are on port (\d+)", output.read_text())

        async def shows_every_leaf():
            metrics = (await fetched(f"http://127.0.0.1:{port}/metrics")).decode()
            assert 'paigow_follow_notices{kind="finding"} 0.0' in metrics
            return f"paigow_follow_leaves {report()['leaves']}.0" in metrics

        await eventually(shows_every_leaf, 120, 0.3)
        second = audit("follow", folder, "--once", *access)
        assert (second.exit_code, "another follower is running" in second.output) == (2, True)
    async with running(output, folder, *access, "--json") as process:
        played = await has_verified_all()
        await eventually((folder / "checkpoint").exists)
        process.terminate()
        assert await process.wait() == 0
    assert all(json.loads(line)["kind"] == "status" for line in output.read_text().splitlines())
    said = report()
    assert (said["sound"], said["counts"]["rounds"], said["counts"]["minted"]) == (True, played, 3)

    export = tmp_path / "all.jsonl"
    assert (await paigow("audit", "export", "-o", export, *access))[0] == 0
    assert audit("verify", export, "--extends", folder / "checkpoint").exit_code == 0


async def test_a_ledger_that_pays_otherwise_than_the_log_is_a_finding(world, tmp_path, audit):
    with open_folder(tmp_path / "first", to_follow=True) as folder:

        async def has_a_posted_round():
            await Follower(folder, world.auditor, HOUR * 1000).catch_up()
            return standing_of(folder, (), 0).counts.get("rounds_posted")

        await eventually(has_a_posted_round, 120, 0.3)
    late = audit("follow", tmp_path / "first", "--once", "--copy")
    assert (late.exit_code, "a copy needs a new folder" in late.output) == (2, True)

    change = """
        UPDATE postings SET amount = amount {} 1
        WHERE entry_id = (SELECT entry_id FROM entries WHERE round = 1)
    """
    access = "--address", world.stack.address, "--token", world.token
    async with behind_the_triggers(world, change.format("+"), change.format("-")):
        status, output = await paigow("audit", "follow", tmp_path / "second", "--once", *access)
    assert status == 1, output
    assert re.search(rf"^#1 .* finding \(ledger\): table {world.tables[0].id}, event", output, re.M)
    assert audit("follow", tmp_path / "second", "--acknowledge", 1).exit_code == 0
    assert audit("follow", tmp_path / "second", "--report").output.startswith("Sound.")


async def test_the_calls_are_an_auditors_and_refuse_too_much(world):
    async with Staff(world.stack.address, "") as stranger:
        with refused(Reason.TOKEN_MISSING):
            await stranger.call(
                FollowServiceStub(stranger.channel).ReadLeaves, pb.ReadLeavesRequest()
            )
    call, channel, most = world.auditor.call, world.auditor.channel, 2**64 - 1
    first = await call(FollowServiceStub(channel).ReadLeaves, pb.ReadLeavesRequest())
    far = pb.ReadLeavesRequest(origin=first.checkpoint.split()[0], start=most, known_size=most)
    assert not (await call(FollowServiceStub(channel).ReadLeaves, far)).leaves
    for table_id, last_seq in (("\0", 1), (world.tables[0].id, 10_001)):
        asked = pb.ReadStretchesRequest()
        asked.stretches.add(table_id=table_id, first_seq=1, last_seq=last_seq)
        with refused(Reason.INVALID_REQUEST):
            await call(FollowLedgerServiceStub(channel).ReadStretches, asked)


def test_a_folder_that_is_not_a_followers_is_refused_and_left_alone(audit, tmp_path):
    assert "no follower has run" in audit("follow", tmp_path, "--report").output
    (database := tmp_path / "follow.sqlite").write_text("my notes " * 100)
    result = audit("follow", tmp_path, "--once")
    assert (result.exit_code, "not a database" in result.output) == (2, True)
    assert database.read_text() == "my notes " * 100
