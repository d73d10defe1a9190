"""Holds every checkpoint that was signed while faults struck, published or not, to the tree."""

import asyncio
import contextlib

from paigow_api import Refusal
from paigow_api.tree.leaves import place_of
from paigow_api.tree.merkle import Frontier, leaf_hash
from paigow_runtime.database import open_database
from paigow_runtime.keys import load_keyring
from paigow_runtime.outages import OUTAGES
from paigow_table.ops import MIGRATIONS, SCHEMA
from paigow_table.settings import parse_witnesses
from paigow_table.store.log import PostgresLog
from paigow_table.tree.keeper import TreeKeeper
from tests.support.bare_trees import nothing_minted
from tests.support.trees import current_log, served_tree, tree_is_whole
from tests.support.waiting import eventually

RIVAL_SECONDS = 0.7


async def rival_writer(stack, witness, calm):
    """Returns a coroutine that extends and signs the tree beside the replica whose turn it is."""
    database = await open_database(stack.database_url("table"), SCHEMA, MIGRATIONS)
    epoch, keys = await PostgresLog(database).epoch(), load_keyring(stack.keys_dir, "receipt")
    witnesses = parse_witnesses(witness.env["PAIGOW_WITNESSES"])
    keeper = TreeKeeper(database, epoch, keys, nothing_minted, witnesses)

    async def rival():
        try:
            while not calm.is_set():
                # It has no archive, and so no answer when it has fallen behind the archiver.
                with contextlib.suppress(*OUTAGES, Refusal):
                    await keeper.step()
                await asyncio.sleep(RIVAL_SECONDS)
        finally:
            await keeper.close()
            await database.close()

    return rival()


async def tree_findings(stack, witness):
    try:
        await eventually(lambda: tree_is_whole(stack), timeout=120, poll_seconds=0.5)
    except AssertionError:
        yield "the tree does not have one leaf for each showdown, closing and minted entry"
    signed = set(witness.seen)
    note, leaves = await served_tree(await current_log(stack))
    frontier, prefixes = Frontier(), set()
    for leaf in leaves:
        frontier.add(leaf_hash(leaf))
        prefixes.add((note.checkpoint.origin, frontier.size, frontier.root()))
    if forks := sorted(each.size for each in signed - prefixes):
        yield f"checkpoints were signed that the tree does not hold, of sizes {forks}"
    if len(signed) < 2:
        yield "the witness was shown no checkpoints to compare"
    if len(set(map(place_of, leaves))) < len(leaves):
        yield "two leaves claim one place"
