"""Hears of every checkpoint that is signed while faults strike, published or not."""

import asyncio
import contextlib
import time

from aiohttp import web
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from paigow_api.tree.leaves import place_of
from paigow_api.tree.merkle import Frontier, leaf_hash
from paigow_api.tree.notes import WITNESS, Key, Note, Signature
from paigow_runtime.database import open_database
from paigow_runtime.keys import load_keyring
from paigow_runtime.outages import OUTAGES
from paigow_table.ops import MIGRATIONS, SCHEMA
from paigow_table.settings import parse_witnesses
from paigow_table.store.log import PostgresLog
from paigow_table.tree.keeper import TreeKeeper
from tests.support.bare_trees import nothing_minted
from tests.support.playing import query
from tests.support.trees import current_log, latest_note, served_tree
from tests.support.waiting import eventually

RIVAL_SECONDS = 0.7
_LEAVES_DUE = """
    SELECT 1 + (SELECT count(showdown_of) FROM paigow_table.events)
        + (SELECT count(*) FROM paigow_table.heads WHERE NOT open)
        + (SELECT count(*) FROM paigow_settlement.entries WHERE seq IS NULL)
"""


class GullibleWitness:
    """Cosigns anything, so it prevents no fork, and remembers all that it was shown."""

    def __init__(self):
        self.seen = set()
        self._signer = Ed25519PrivateKey.generate()
        self._key = Key("gullible.test", WITNESS, self._signer.public_key().public_bytes_raw())

    async def __aenter__(self):
        app = web.Application()
        app.router.add_post("/add-checkpoint", self._cosign)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        port = self._runner.addresses[0][1]
        self.env = {"PAIGOW_WITNESSES": f"{self._key} http://127.0.0.1:{port}"}
        return self

    async def __aexit__(self, *exception):
        await self._runner.cleanup()

    async def _cosign(self, request):
        checkpoint = Note.parse((await request.text()).partition("\n\n")[2]).checkpoint
        self.seen.add(checkpoint)
        now = int(time.time())
        signed = self._signer.sign(f"cosignature/v1\ntime {now}\n{checkpoint.body}".encode())
        data = self._key.id + now.to_bytes(8) + signed
        return web.Response(text=str(Signature(self._key.name, data)))


async def rival_writer(stack, witness, calm):
    """Returns a coroutine that extends and signs the tree beside the replica whose turn it is."""
    database = await open_database(stack.database_url("table"), SCHEMA, MIGRATIONS)
    epoch, keys = await PostgresLog(database).epoch(), load_keyring(stack.keys_dir, "receipt")
    witnesses = parse_witnesses(witness.env["PAIGOW_WITNESSES"])
    keeper = TreeKeeper(database, epoch, keys, nothing_minted, witnesses)

    async def rival():
        try:
            while not calm.is_set():
                with contextlib.suppress(*OUTAGES):
                    await keeper.step()
                await asyncio.sleep(RIVAL_SECONDS)
        finally:
            await keeper.close()
            await database.close()

    return rival()


async def tree_findings(stack, witness):
    log = await current_log(stack)

    async def is_whole():
        ((due,),) = await query(stack.admin_database_url, _LEAVES_DUE)
        return (await latest_note(log)).checkpoint.size == due

    try:
        await eventually(is_whole, timeout=120, poll_seconds=0.5)
    except AssertionError:
        yield "the tree does not have one leaf for each showdown, closing and minted entry"
    signed = set(witness.seen)
    note, leaves = await served_tree(log)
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
