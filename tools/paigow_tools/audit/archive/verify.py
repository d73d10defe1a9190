"""Verifies an archive in one pass over its latest history. It only reads the store."""

import asyncio
import sqlite3
from collections import deque
from collections.abc import Collection
from concurrent.futures import Future
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from paigow_api.tree.leaves import origin_of
from paigow_api.tree.notes import BadNote, Key, Note
from paigow_api.v1.archive_pb2 import Seal, SegmentHeader
from paigow_runtime.archive import files
from paigow_runtime.objects import ObjectStore, StoreError
from paigow_tools.audit.archive.contents import Stored, contents_of
from paigow_tools.audit.archive.history import History
from paigow_tools.audit.archive.indexes import check_indexes
from paigow_tools.audit.archive.logs import Mark
from paigow_tools.audit.archive.matching import match_all
from paigow_tools.audit.archive.scratch import archive_scratch, fitted
from paigow_tools.audit.archive.trees import Trees
from paigow_tools.audit.archive.verdict import ArchiveVerdict
from paigow_tools.audit.archive.workers import Workers, started_workers
from paigow_tools.audit.checks.scan import Progress
from paigow_tools.audit.checks.verify import jobs_for
from paigow_tools.audit.findings import Unreadable, UnreadableEarlier
from paigow_tools.audit.format.checkpoint_file import is_checkpoint_file, read_checkpoint
from paigow_tools.output.text import printable

SILENCE_SECONDS = 15.0
# A few long tables may fill a segment, so the processes need some slack to stay busy.
SEGMENTS_AHEAD = 6


def verify_archive(
    url: str,
    *,
    keys: Collection[bytes] = (),
    witnesses: Collection[Key] = (),
    extends: Path | None = None,
    jobs: int | None = None,
    progress: Progress = lambda _: None,
) -> ArchiveVerdict:
    """`extends` is an earlier checkpoint, and `progress` is told how many events have been read."""
    earlier = _read_earlier(extends, keys) if extends else None
    try:
        store = ObjectStore(url, silence_seconds=SILENCE_SECONDS)
    except ValueError as problem:
        raise Unreadable(f"an archive's name {problem}") from None
    verdict = ArchiveVerdict(key_is_trusted=bool(keys), url=store.url)
    with archive_scratch() as sql:
        trees = Trees(sql, verdict, keys)
        try:
            asyncio.run(_read_history(store, sql, verdict, trees, jobs, progress))
        except StoreError as error:
            raise Unreadable(printable(str(error), 600)) from None
        trees.finish(witnesses, earlier)
        match_all(sql, verdict)
    verdict.tally.sort_and_trim()
    return verdict


def _read_earlier(path: Path, keys: Collection[bytes]) -> Note:
    try:
        if not is_checkpoint_file(path):
            raise Unreadable("an archive can be held only to a checkpoint, and this is none")
        note = read_checkpoint(path)
    except Unreadable as problem:
        raise UnreadableEarlier(str(problem)) from None
    if not note.is_signed_by_any(keys):
        raise UnreadableEarlier("it is not signed by any key that you give with --key")
    return note


async def _read_history(
    store: ObjectStore,
    sql: sqlite3.Connection,
    verdict: ArchiveVerdict,
    trees: Trees,
    jobs: int | None,
    progress: Progress,
) -> None:
    await (history := History(store, verdict)).find()
    verdict.segments, verdict.last_segment = len(history.names), history.names[-1]
    verdict.bytes = sum(history.sizes.get(name, 0) for name in history.names)
    verdict.last_ms = history.seals[verdict.last_segment].at_ms
    with started_workers(jobs or jobs_for(verdict.bytes)) as workers:
        reader = _Reader(sql, verdict, trees, workers)
        async for name, content in history.segments():
            reader.take(name, content, history.seals.get(name))
            progress(reader.events)
        reader.finish()


class _Checking(NamedTuple):
    """A segment whose tables the workers have, with its checkpoint's tree and size."""

    name: str
    seal: Seal | None
    tree: int
    size: int
    marks: list[Future[list[Mark]]]


class _Reader:
    """Hands each segment's blocks to the checks that want them."""

    def __init__(
        self, sql: sqlite3.Connection, verdict: ArchiveVerdict, trees: Trees, workers: Workers
    ) -> None:
        self.events = 0
        self._sql = sql
        self._verdict = verdict
        self._trees = trees
        self._workers = workers
        self._previous: tuple[str, bytes] | None = None
        self._checking: deque[_Checking] = deque()

    def take(self, name: str, content: bytes | None, seal: Seal | None) -> None:
        verdict, previous, self._previous = self._verdict, self._previous, None
        if content is None:
            verdict.losses += 1
            return
        try:
            header, blocks = contents_of(name, content)
            notes = _notes_of(header, blocks)
        except files.Damaged as problem:
            verdict.damage(name, f"is malformed: {problem}")
            verdict.losses += 1
            return
        self._previous = name, sha256(content).digest()
        if previous and header.previous_hash != previous[1]:
            verdict.damage(previous[0], f"has been changed: it is not the one that {name} follows")
        origin, size, _ = notes[tree := max(notes)].checkpoint
        if seal and origin != origin_of(seal.epoch):
            verdict.damage(name, "has a seal of another epoch than its checkpoint")
        marks = self._workers.take(name, content, blocks, verdict.losses)
        self._checking.append(_Checking(name, seal, tree, size, marks))
        self._trees.take_checkpoints(header, notes)
        self._gather(name, blocks, notes)
        check_indexes(self._sql, name, blocks, verdict.tally, after_loss=verdict.losses > 0)
        while len(self._checking) > SEGMENTS_AHEAD:
            self._collect()

    def finish(self) -> None:
        while self._checking:
            self._collect()
        for tally in self._workers.tallies():
            self._verdict.tally.add(tally)

    def _gather(self, segment: str, blocks: list[Stored], notes: dict[int, Note]) -> None:
        for _, _, block in blocks:
            if block.kind == "leaves":
                self._trees.take_leaves(segment, int(block.name), block.leaves[:])
            elif block.kind == "places":
                tree, _, table_id = block.name.partition("/")
                self._trees.require_leaves(segment, int(tree), notes[int(tree)].checkpoint.size)
                rows = [
                    (int(tree), fitted(each.index), table_id, fitted(each.seq), fitted(each.round))
                    for each in block.leaves[:]
                ]
                self._sql.executemany("INSERT INTO places VALUES (?, ?, ?, ?, ?)", rows)
            elif block.kind == "entries":
                ids = [(fitted(entry.entry_id),) for entry in block.entries[:]]
                self._sql.executemany("INSERT INTO entries VALUES (?)", ids)
            elif block.kind == "events":
                self._trees.require_leaves(segment, max(notes), notes[max(notes)].checkpoint.size)
                self.events += len(block.events)

    def _collect(self) -> None:
        name, seal, tree, size, futures = self._checking.popleft()
        marks = [mark for future in futures for mark in future.result()]
        rows = [(tree, size, *mark) for mark in marks]
        self._sql.executemany("INSERT INTO marks VALUES (?, ?, ?, ?, ?, ?)", rows)
        if seal and seal.rounds != (rounds := sum(mark.round > 0 for mark in marks)):
            self._verdict.damage(name, f"has {rounds:,} rounds, and its seal says {seal.rounds:,}")


def _notes_of(header: SegmentHeader, blocks: list[Stored]) -> dict[int, Note]:
    try:
        notes = {number: Note.parse(text) for number, text in sorted(header.checkpoints.items())}
    except BadNote as problem:
        raise files.Damaged(f"a checkpoint in its header {problem}") from None
    for _, _, block in blocks:
        if block.kind in ("leaves", "places") and int(block.name.partition("/")[0]) not in notes:
            raise files.Damaged(f"it has {block.kind} of a tree that its header lacks")
    return notes
