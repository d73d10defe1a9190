"""Programs that come and go, or never close their client, run as quietly as they did uncut."""

import asyncio
import subprocess
import sys

import pytest

from tests.support.playing import NO_SIGN_IN_LIMITS, logged_events

SITS = """
import asyncio, sys
from paigow_api import Client

async def sit(client):
    player = await client.guest("Lotus")
    table = player.table((await player.create_table()).table_id, cuts=CUTS)
    await table.sit()
    print(table.id)
    return await player.access_token(), table
"""
A_LOOP_FOR_EACH_COMMAND = """
async def first():
    async with Client(sys.argv[1]) as client:
        token, table = await sit(client)
        return token, table.id

async def command(number):
    async with Client(sys.argv[1]) as client:
        table = client.with_token(token).table(table_id)
        if WATCHES:
            async with table:
                await table.sit_out(bool(number % 2))
        else:
            await table.sit_out(bool(number % 2))
            await table.fetch()
            await table.fetch()

token, table_id = asyncio.run(first())
for number in range(20):
    asyncio.run(command(number))
"""
NEVER_CLOSES = """
async def main():
    _, table = await sit(Client(sys.argv[1]))
    await table.__aenter__()

asyncio.run(main())
"""


@pytest.fixture(scope="module")
async def stack(start_stack):
    async with start_stack(env=NO_SIGN_IN_LIMITS) as stack:
        yield stack


async def run(stack, program, **names):
    """Returns the table at which it sat. It must end well, and print no complaint."""
    source = "".join(f"{name} = {value}\n" for name, value in names.items()) + SITS + program
    command = [sys.executable, "-c", source, stack.address]
    ended = await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (0, "")
    return ended.stdout.strip()


async def test_a_client_for_each_command_leaves_no_commitment_to_wait_for(stack):
    table_id = await run(stack, A_LOOP_FOR_EACH_COMMAND, CUTS=False, WATCHES=False)
    assert not any(e.HasField("cut_committed") for e in await logged_events(stack, table_id))


async def test_a_closed_client_does_not_outlive_its_event_loop(stack):
    await run(stack, A_LOOP_FOR_EACH_COMMAND, CUTS=True, WATCHES=True)


async def test_a_program_may_end_with_its_client_open(stack):
    await run(stack, NEVER_CLOSES, CUTS=True)
