"""Reads old rounds while they move, and afterwards compares the store with the catalogue."""

import asyncio
import itertools
import math

import pytest

from paigow_api import Refusal
from paigow_runtime.archive import files
from paigow_runtime.database import connected_to_schema
from paigow_runtime.objects import ObjectStore
from paigow_table.ops import SCHEMA, all_segments
from paigow_tools.archive.comparison import compare

# These reach from the newest round to well beyond what Postgres keeps.
ROUNDS_READ = 60
PAUSE_SECONDS = 1


async def newest(items):
    found = []
    async for item in items:
        found.append(item)
        if len(found) == ROUNDS_READ:
            break
    return found


async def read_history(party):
    """Requires a table's rounds and a player's statement to have no gap and no repeat."""
    player = party.witnesses[0].player
    rounds = [each.showdown.round for each in await newest(player.rounds(party.table_id))]
    _require_unbroken(rounds, is_all=len(rounds) < ROUNDS_READ)
    lines = await newest(player.statement())
    paid = [int(line.round_reference.rpartition("-")[2]) for line in lines if line.round_reference]
    _require_unbroken(paid, is_all=len(lines) < ROUNDS_READ)


def _require_unbroken(numbers, *, is_all):
    last = len(numbers) if is_all or not numbers else numbers[0]
    assert numbers == list(range(last, last - len(numbers), -1))


async def keep_reading(parties):
    for party in itertools.cycle(parties):
        try:
            await read_history(party)
        except Refusal as refusal:
            # The client itself waits for a store that is down.
            assert "of the archive has been changed" in str(refusal)
        await asyncio.sleep(PAUSE_SECONDS)


async def require_whole_store(stack, bucket):
    """Every segment that counts is whole and sealed, and no other is sealed."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in bucket.env.items():
            patch.setenv(name, value)
        store = ObjectStore(bucket.url)
        async with connected_to_schema(stack.admin_database_url, SCHEMA) as database:
            found = await compare(database, store, read_bytes=math.inf)
            seals = [each.seal async for each in all_segments(database)]
        assert not (found.missing or found.changed or found.newer), found
        for seal in seals:
            assert files.decode_seal(await store.get(files.seal_path(seal.segment))) == seal
    return found
