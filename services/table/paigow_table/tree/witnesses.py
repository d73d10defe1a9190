"""Gathers a checkpoint's cosignatures, and notes what each witness answered."""

import asyncio
import contextlib
import logging
import math
import time
from collections.abc import Sequence

from paigow_api.errors import Refusal
from paigow_api.tree.notes import Checkpoint, Note, Signature
from paigow_runtime.archive.reader import Archive
from paigow_runtime.database import Database
from paigow_runtime.outages import OUTAGES
from paigow_table.settings import WitnessAddress
from paigow_table.tree.store import Tree, TreeStore

log = logging.getLogger(__name__)

WAIT_SECONDS = 2.0
RETRY_SECONDS = 5.0
# A fresh cosignature shows that a quiet log is not merely being held back.
REFRESH_SECONDS = 30.0
MAX_TIME_MS = 1 << 62

_NOTE_ANSWER = """
    INSERT INTO witnesses AS w (tree, key, size, cosigned_ms, problem, contradicts)
    VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (tree, key) DO UPDATE
    SET size = greatest(w.size, $3), cosigned_ms = greatest(w.cosigned_ms, $4), problem = $5,
        contradicts = $6
    WHERE NOT w.contradicts
"""


class Witness:
    def __init__(self, address: WitnessAddress, database: Database, archive: Archive) -> None:
        from paigow_table.tree.witness_client import WitnessClient  # aiohttp is slow to load.

        self.key = address.key
        self.problem = ""
        self.client = WitnessClient(address)
        self.asking: asyncio.Task[None] | None = None
        self._database = database
        self._store = TreeStore(database, archive)
        self._asked_at = -math.inf
        self._cosigned: dict[Checkpoint, Signature] = {}

    def cosignature(self, checkpoint: Checkpoint) -> Signature | None:
        return self._cosigned.get(checkpoint)

    def ask_if_due(self, tree: Tree, note: Note, *, at_once: bool) -> None:
        if self.asking and self.asking.done():
            finished, self.asking = self.asking, None
            with contextlib.suppress(*OUTAGES):
                finished.result()
        pause = REFRESH_SECONDS if note.checkpoint in self._cosigned else 0
        pause = RETRY_SECONDS if self.problem else pause
        if not self.asking and (at_once or time.monotonic() - self._asked_at >= pause):
            self._asked_at = time.monotonic()
            self.asking = asyncio.create_task(self._ask(tree, note))

    async def _ask(self, tree: Tree, note: Note) -> None:
        from paigow_table.tree.witness_client import Ahead, Forked, NoCosignature

        prove = self._store.reader(tree.id, tree.size).consistency_proof
        size, at_ms, problem, contradicts = 0, 0, "", False
        try:
            signature = await self.client.cosign(note, prove)
        except Ahead as ahead:
            # It may have had a later checkpoint from another replica.
            if (now := await self._store.read(tree.epoch)) and now.size >= ahead.size:
                return
            problem, contradicts = str(ahead), True
        except NoCosignature as refusal:
            problem, contradicts = str(refusal), isinstance(refusal, Forked)
        except Refusal as unread:
            problem = f"needs a proof from archived leaves, and {unread}"
        else:
            self._cosigned = {note.checkpoint: signature}
            size, at_ms = tree.size, min(signature.cosigned_at * 1000, MAX_TIME_MS)
            if time.monotonic() - self._asked_at > WAIT_SECONDS:
                problem = f"takes over {WAIT_SECONDS:g} s, so checkpoints go out without it"
        if problem != self.problem:
            extra = {"witness": self.key.name, "cause": problem}
            log.warning("a witness fails" if problem else "a witness cosigns again", extra=extra)
        self.problem = problem
        answer = size, at_ms, problem, contradicts
        await self._database.execute(_NOTE_ANSWER, tree.id, str(self.key), *answer)


async def cosigned(witnesses: Sequence[Witness], tree: Tree, note: Note, *, at_once: bool) -> Note:
    """Adds the cosignatures that come in time. A witness that failed last is not waited for.

    With `at_once`, every witness is asked and waited for, whatever it last said.
    """
    for witness in witnesses:
        witness.ask_if_due(tree, note, at_once=at_once)
    if awaited := [w.asking for w in witnesses if w.asking and (at_once or not w.problem)]:
        await asyncio.wait(awaited, timeout=WAIT_SECONDS)
    # Another replica may have gathered some for this very checkpoint.
    stored = Note.parse(tree.note) if tree.note_size == tree.size else note
    found = (w.cosignature(note.checkpoint) or stored.signature_by(w.key) for w in witnesses)
    return note.with_signatures(filter(None, found))
