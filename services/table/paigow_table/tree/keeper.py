"""Extends the tree and signs its checkpoints, off the path of play.

Any replica may take a step at any time: a step signs only what Postgres has committed.
"""

import asyncio
import contextlib
import logging
import math
import time
from collections.abc import Awaitable, Callable, Sequence

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from paigow_api.errors import Refusal
from paigow_api.tree.leaves import minted_leaf
from paigow_api.tree.notes import Checkpoint, Note
from paigow_api.v1.internal_pb2 import ListMintedRequest, ListMintedResponse
from paigow_runtime.archive.reader import NO_ARCHIVE, Archive
from paigow_runtime.database import Database
from paigow_runtime.keys import Keyring
from paigow_runtime.outages import OUTAGES, Outage, retry_while_unavailable
from paigow_table.settings import WitnessAddress
from paigow_table.tree.new_leaves import new_leaves
from paigow_table.tree.status import why_stopped
from paigow_table.tree.store import Leaf, Tree, TreeStore
from paigow_table.tree.witnesses import Witness, cosigned

log = logging.getLogger(__name__)

STEP_SECONDS = 2.0
BACKLOG_SECONDS = 0.1
FAULT_SECONDS = 30.0
# Rounds must not wait for settlement.
LEDGER_SECONDS = 1.0
# After a longer absence, Postgres may not be the one that we left.
ABSENCE_SECONDS = 5.0
# A witness keeps accepting checkpoints after a rotation, since the older keys sign too.
MAX_SIGNERS = 8

ListMinted = Callable[[ListMintedRequest], Awaitable[ListMintedResponse]]


class TreeKeeper:
    def __init__(
        self,
        database: Database,
        epoch: str,
        keys: Keyring,
        list_minted: ListMinted,
        witnesses: Sequence[WitnessAddress] = (),
        *,
        signs: bool = True,
        archive: Archive = NO_ARCHIVE,
    ) -> None:
        self._signs = signs
        self.store = TreeStore(database, archive)
        self.epoch = epoch
        self.witness_keys = [address.key for address in witnesses]
        newest_first = dict.fromkeys([keys.current, *reversed(list(keys.keys.values()))])
        self.signers = list(map(Ed25519PrivateKey.from_private_bytes, newest_first))[:MAX_SIGNERS]
        self._database = database
        self.list_minted = list_minted
        self._witnesses = [Witness(address, database, archive) for address in witnesses]
        self._signed: Note | None = None
        self._stopped = ""
        self._stepped_at = -math.inf
        self._stepping = asyncio.Lock()

    async def run(self, is_our_turn: Callable[[], bool]) -> None:
        async def step_in_turn() -> bool:
            return is_our_turn() and await self.step()

        while True:
            try:
                more = await retry_while_unavailable("extend the tree", step_in_turn)
            except Exception:
                # A fault here must not end play. The tree's lag raises an alert.
                log.exception("cannot extend the tree")
                await asyncio.sleep(FAULT_SECONDS)
            else:
                await asyncio.sleep(BACKLOG_SECONDS if more else STEP_SECONDS)

    async def step(self) -> bool:
        """Takes what is new and publishes a checkpoint. Says whether more is waiting."""
        if not self._signs:
            return False
        async with self._stepping:
            was_absent = time.monotonic() - self._stepped_at > ABSENCE_SECONDS
            self._stepped_at = -math.inf
            more = await self._step(was_absent)
            self._stepped_at = time.monotonic()
            return more

    async def close(self) -> None:
        for witness in self._witnesses:
            if witness.asking:
                witness.asking.cancel()
            await witness.client.close()

    async def _step(self, was_absent: bool) -> bool:
        tree = await self._tree_to_sign()
        if tree and was_absent and self._witnesses:
            # A witness must have its say before anything new is signed.
            await self._publish(tree, at_once=True)
            tree = await self._tree_to_sign()
        if tree is None:
            return False
        leaves, tree, more = await new_leaves(self._database, self.store.archive, tree)
        minted = await self._minted_after(tree.minted)
        leaves += [Leaf("", entry.entry_id, 0, minted_leaf(entry)) for entry in minted.entries]
        tree = tree._replace(minted=tree.minted + len(minted.entries))
        if grown := await self.store.extend(tree, leaves):
            await self._publish(grown)
        return more or minted.more or not grown

    async def _tree_to_sign(self) -> Tree | None:
        if (tree := await self.store.read(self.epoch, to_sign=True)) is None:
            await self.store.begin(self.epoch)
            if (tree := await self.store.read(self.epoch, to_sign=True)) is None:
                raise Outage("the log has begun another epoch")
        if self._signed and not tree.lost and not await self._holds(tree, self._signed.checkpoint):
            await self.store.note_loss(tree, self._signed.checkpoint)
            tree = tree._replace(lost=self._signed.checkpoint.body)
        stopped = why_stopped(tree, self.witness_keys)
        if stopped and not self._stopped:
            log.error(
                "no more checkpoints are signed. "
                "Stop the services, and run `paigow restore --new-epoch`",
                extra={"cause": stopped},
            )
        self._stopped = stopped
        return None if stopped else tree

    async def _holds(self, tree: Tree, signed: Checkpoint) -> bool:
        if tree.size <= signed.size:
            return tree.checkpoint == signed
        try:
            frontier = await self.store.reader(tree.id, tree.size).frontier(signed.size)
        except Refusal:
            # We signed so long ago that those leaves are archived. Signing does not wait for them.
            return True
        return frontier.root() == signed.root

    async def _minted_after(self, count: int) -> ListMintedResponse:
        with contextlib.suppress(*OUTAGES):
            async with asyncio.timeout(LEDGER_SECONDS):
                return await self.list_minted(ListMintedRequest(after=count))
        return ListMintedResponse()

    async def _publish(self, tree: Tree, *, at_once: bool = False) -> None:
        if self._signed is None or self._signed.checkpoint != tree.checkpoint:
            self._signed = Note.signed(tree.checkpoint, self.signers)
        note = await cosigned(self._witnesses, tree, self._signed, at_once=at_once)
        if str(note) != tree.note:
            await self.store.publish(tree, note)
