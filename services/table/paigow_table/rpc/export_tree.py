"""Gives an export its checkpoint, and the leaves that the checkpoint covers."""

import asyncio
import logging

from paigow_api.v1 import audit_pb2 as pb
from paigow_runtime.outages import describe
from paigow_table.tree.keeper import TreeKeeper
from paigow_table.tree.store import Tree, TreeStore

log = logging.getLogger(__name__)

MAX_STEPS = 3
STEPS_SECONDS = 10.0


class ExportedTree:
    """The tree as its published checkpoint has it. With no checkpoint, it has no leaves."""

    def __init__(self, store: TreeStore, tree: Tree | None, *, whole: bool) -> None:
        self._store = store
        self._tree = tree
        self._id, self._size = (tree.id, tree.note_size) if tree else (0, 0)
        self._whole = whole
        self._reader = store.reader(self._id, self._size)

    @classmethod
    async def latest(cls, keeper: TreeKeeper, *, whole: bool) -> "ExportedTree":
        """Brings the tree up to date first, so that the export's last rounds are covered."""
        try:
            async with asyncio.timeout(STEPS_SECONDS):
                for _ in range(MAX_STEPS):
                    if not await keeper.step():
                        break
        except Exception as error:
            # A log whose tree is in trouble is the one that most needs auditing.
            log.warning("exporting with an older checkpoint", extra={"cause": describe(error)})
        return cls(keeper.store, await keeper.store.read(keeper.epoch), whole=whole)

    async def checkpoint(self) -> pb.ExportCheckpoint:
        first = await self.leaves("", 0, 0)
        return pb.ExportCheckpoint(
            note=self._tree.note if self._tree else "",
            # This is set even if it is empty, so that the message is never encoded as nothing.
            first_leaf=first[0] if first else pb.TreeLeaf(),
            whole=self._whole,
            filling=self._tree is None or self._tree.filling,
        )

    async def leaves(self, table_id: str, first_seq: int, last_seq: int) -> list[pb.TreeLeaf]:
        """Minted entries have the empty table id, and their own ids for `seq`."""
        found = await self._store.between(self._id, self._size, table_id, first_seq, last_seq)
        leaves = [pb.TreeLeaf(seq=seq, index=index, leaf=leaf) for seq, index, leaf in found]
        if not self._whole:
            for leaf in leaves:
                leaf.hashes.extend(await self._reader.inclusion_proof(leaf.index))
        return leaves
