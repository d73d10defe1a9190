"""Serves the log in the order of its tree, to auditors who follow it."""

import asyncio

from paigow_api.v1 import follow_pb2 as pb
from paigow_api.v1.internal_pb2 import ListMintedRequest
from paigow_runtime.archive.reader import NO_ARCHIVE, Archive
from paigow_runtime.database import Database
from paigow_runtime.limits import Capacity
from paigow_runtime.outages import Outage
from paigow_runtime.tokens import Caller
from paigow_table.store.epochs import read_lineage
from paigow_table.store.log import PostgresLog
from paigow_table.tree.keeper import ListMinted
from paigow_table.tree.sources import sourced_leaves
from paigow_table.tree.store import Tree, TreeStore

# One page of the mint's entries covers this many.
MAX_LEAVES = 500
# Play shares the connections to Postgres, and must always find some.
READS_AT_ONCE = 2
READS_WAITING = 50


class FollowApi:
    def __init__(
        self, database: Database, list_minted: ListMinted, archive: Archive = NO_ARCHIVE
    ) -> None:
        self._database = database
        self._log = PostgresLog(database)
        self._store = TreeStore(database, archive)
        self._list_minted = list_minted
        self._waiting = Capacity(READS_WAITING)
        self._reading = asyncio.Semaphore(READS_AT_ONCE)

    async def read_leaves(
        self, request: pb.ReadLeavesRequest, caller: Caller
    ) -> pb.ReadLeavesResponse:
        with self._waiting:
            async with self._reading:
                return await self._read(request)

    async def _read(self, request: pb.ReadLeavesRequest) -> pb.ReadLeavesResponse:
        # A replica outlives a restore by a moment, so its own epoch may be the old one.
        tree = await self._store.read(await self._log.epoch())
        if tree is None or not tree.note:
            raise Outage("no checkpoint has been signed yet")
        response = pb.ReadLeavesResponse(checkpoint=tree.note, filling=True)
        if request.origin != tree.checkpoint.origin:
            return response
        reader = self._store.reader(tree.id, tree.note_size)
        response.from_known.extend(await reader.consistency_proof(request.known_size))
        limit = min(request.limit or MAX_LEAVES, MAX_LEAVES)
        if wanted := range(request.start, min(request.start + limit, tree.note_size)):
            leaves = await sourced_leaves(self._database, self._store, tree.id, wanted)
            await self._add_minted(leaves, request.minted_before)
            response.leaves.extend(leaves)
            response.from_leaves.extend(await reader.consistency_proof(wanted.start + len(leaves)))
        response.filling = tree.filling
        if request.strict and not tree.filling:
            is_unsigned = tree.size > tree.note_size
            response.filling = is_unsigned or await self._lacks_restored_entries(tree)
        return response

    async def _add_minted(self, leaves: list[pb.SourcedLeaf], before: int) -> None:
        if minted := [leaf for leaf in leaves if leaf.seq and not leaf.table_id]:
            page = await self._list_minted(ListMintedRequest(after=before))
            entries = {entry.entry_id: entry for entry in page.entries}
            for leaf in minted:
                if entry := entries.get(leaf.seq):
                    leaf.minted.CopyFrom(entry)
                leaf.seq = leaf.after_seq = 0

    async def _lacks_restored_entries(self, tree: Tree) -> bool:
        if not (lineage := await read_lineage(self._database)) or not lineage.restores:
            return False
        waiting = await self._list_minted(ListMintedRequest(after=tree.minted))
        return any(entry.at_ms < lineage.restores[-1].at_ms for entry in waiting.entries)
