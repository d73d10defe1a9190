"""Serves the trees' tiles, checkpoints and proofs, to anyone."""

import asyncio
import contextlib
import re
from collections.abc import AsyncIterator

from paigow_api.errors import invalid
from paigow_api.log import is_table_id
from paigow_api.tree.leaves import content_of, origin_of
from paigow_api.tree.notes import LOG, Key
from paigow_api.tree.tiles import Tile
from paigow_api.v1 import tree_pb2 as pb
from paigow_runtime.limits import Capacity, RateLimit
from paigow_runtime.outages import Outage
from paigow_runtime.paging import MAX_BIGINT
from paigow_runtime.tokens import Caller
from paigow_table.tree.keeper import TreeKeeper
from paigow_table.tree.store import Tree

MAX_EVENTS = 100
READS_PER_SECOND = 200
READS_IN_A_BURST = 2000
# Play shares the connections to Postgres and the room for calls, and must always find some.
READS_AT_ONCE = 2
READS_WAITING = 200

_PATH = re.compile(r"([0-9a-f]{1,64})/(.*)")


class TreeApi:
    def __init__(self, keeper: TreeKeeper) -> None:
        self._keeper = keeper
        self._store = keeper.store
        self._rate = RateLimit("reads of the tree", READS_PER_SECOND, READS_IN_A_BURST)
        self._waiting = Capacity(READS_WAITING)
        self._reading = asyncio.Semaphore(READS_AT_ONCE)

    async def get_tree_file(
        self, request: pb.GetTreeFileRequest, caller: Caller
    ) -> pb.GetTreeFileResponse:
        async with self._turn(caller, 1):
            return pb.GetTreeFileResponse(content=await self._file(request.path))

    async def prove_events(
        self, request: pb.ProveEventsRequest, caller: Caller
    ) -> pb.ProveEventsResponse:
        if len(request.events) > MAX_EVENTS:
            raise invalid("events", f"has more than {MAX_EVENTS}")
        wanted = [(each.table_id, each.seq) for each in request.events]
        possible = [(id, seq) for id, seq in wanted if is_table_id(id) and seq <= MAX_BIGINT]
        async with self._turn(caller, 1 + len(wanted)):
            if (tree := await self._published(self._keeper.epoch)) is None:
                raise Outage("no checkpoint has been signed yet")
            found = await self._store.find(tree.id, tree.note_size, possible)
            reader = self._store.reader(tree.id, tree.note_size)
            response = pb.ProveEventsResponse(checkpoint=tree.note)
            for each in request.events:
                index, leaf = found.get((each.table_id, each.seq), (0, b""))
                proof = response.proofs.add()
                # Only one who has the event learns which leaf is its.
                if leaf and content_of(leaf) == each.hash:
                    proof.index, proof.leaf = index, leaf
                    proof.hashes.extend(await reader.inclusion_proof(index))
            if request.known_origin == tree.checkpoint.origin:
                response.consistency.extend(await reader.consistency_proof(request.known_size))
            return response

    @contextlib.asynccontextmanager
    async def _turn(self, caller: Caller, reads: int) -> AsyncIterator[None]:
        for _ in range(reads):
            self._rate.take(caller.address)
        with self._waiting:
            async with self._reading:
                yield

    async def _file(self, path: str) -> bytes:
        if path == "current":
            await self._published(self._keeper.epoch)
            return f"/log/{self._keeper.epoch}\n".encode()
        match = _PATH.fullmatch(path)
        if match is None or (tree := await self._published(match[1])) is None:
            return b""
        if match[2] == "checkpoint":
            return tree.note.encode()
        if match[2] == "keys":
            halves = (signer.public_key().public_bytes_raw() for signer in self._keeper.signers)
            return "".join(f"{Key(origin_of(tree.epoch), LOG, each)}\n" for each in halves).encode()
        if (tile := Tile.at(match[2])) and tile.is_in_tree(tree.note_size):
            return await self._store.tile(tree.id, tile)
        return b""

    async def _published(self, epoch: str) -> Tree | None:
        tree = await self._store.read(epoch)
        if epoch == self._keeper.epoch and not (tree and tree.note):
            # The service has only just started, and its first step may be seconds away.
            await self._keeper.step()
            tree = await self._store.read(epoch)
        return tree if tree and tree.note else None
