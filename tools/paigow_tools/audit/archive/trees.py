"""Holds each tree's leaves to every checkpoint of it that a header has, or that the auditor has."""

import sqlite3
from collections.abc import Collection
from itertools import islice

from paigow_api.tree.leaves import previous_checkpoint
from paigow_api.tree.merkle import Frontier, leaf_hash
from paigow_api.tree.notes import BadNote, Key, Note
from paigow_api.v1.archive_pb2 import ArchivedLeaf, SegmentHeader
from paigow_tools.audit.archive.scratch import fitted
from paigow_tools.audit.archive.verdict import ArchivedTree, ArchiveVerdict
from paigow_tools.audit.checks.proofs.extends import Comparison, two_histories
from paigow_tools.audit.findings import Rule
from paigow_tools.output.text import counted, printable

_CHECKPOINTS = "SELECT size, root, note, segment FROM checkpoints WHERE tree = ? ORDER BY 1, rowid"
_LEAVES = "SELECT leaf FROM leaves WHERE tree = ? ORDER BY position"
_ADD_CHECKPOINT = "INSERT INTO checkpoints VALUES (?, ?, ?, ?, ?)"


class Trees:
    def __init__(
        self, sql: sqlite3.Connection, verdict: ArchiveVerdict, keys: Collection[bytes]
    ) -> None:
        self._sql = sql
        self._verdict = verdict
        self._trees = verdict.trees
        self._keys = keys
        self._last_notes: dict[int, str] = {}
        self._next_index: dict[int, int] = {}
        self._unsigned = 0
        self._first_unsigned = ""

    def take_checkpoints(self, header: SegmentHeader, notes: dict[int, Note]) -> None:
        for number, note in notes.items():
            if (text := header.checkpoints[number]) == self._last_notes.get(number):
                continue
            self._last_notes[number] = text
            origin, size, root = note.checkpoint
            tree = self._trees.setdefault(number, ArchivedTree(origin))
            if origin != tree.origin:
                self._find(f"segment {header.segment} gives tree {number} another origin")
            if self._keys and not note.is_signed_by_any(self._keys):
                self._unsigned += 1
                self._first_unsigned = self._first_unsigned or header.segment
            self._sql.execute(_ADD_CHECKPOINT, (number, size, root, text, header.segment))

    def take_leaves(self, segment: str, number: int, leaves: list[ArchivedLeaf]) -> None:
        tree, rows, misplaced = self._trees[number], [], None
        expected = self._next_index.get(number, 0)
        for leaf in leaves:
            index, data = fitted(leaf.index), leaf.leaf
            if index < expected or (index > expected and not self._verdict.losses):
                misplaced = misplaced or f"leaf {index:,} comes where leaf {expected:,} should"
            if index < expected:
                continue
            if not index:
                self._check_first(tree, data)
            tree.unbroken += index == tree.unbroken
            rows.append((number, index, leaf.table_id, fitted(leaf.seq), fitted(leaf.round), data))
            expected = fitted(index + 1)
        self._next_index[number] = expected
        self._sql.executemany("INSERT INTO leaves VALUES (?, ?, ?, ?, ?, ?)", rows)
        if misplaced:
            self._find(f"in segment {segment}, {misplaced} in {printable(tree.origin)}")

    def require_leaves(self, segment: str, number: int, size: int) -> None:
        """Call it for a segment that has events or places, whose leaves must have come."""
        tree, count = self._trees[number], self._next_index.get(number, 0)
        if count < size and not (self._verdict.losses or tree.is_short):
            tree.is_short = True
            sizes = f"{counted(size, 'leaf', 'leaves')}, of which the archive has {count:,}"
            self._find(f"the checkpoint in segment {segment} has {sizes}")

    def finish(self, witnesses: Collection[Key], earlier: Note | None) -> None:
        if self._unsigned:
            more = counted(self._unsigned - 1, "later one")
            detail = f"no trusted key signs a checkpoint in segment {self._first_unsigned}"
            detail += f"; the same goes for {more}" * (self._unsigned > 1)
            self._verdict.tally.find("", 0, Rule.SIGNATURE, detail)
        if earlier:
            self._add_earlier(earlier)
        for number, tree in self._trees.items():
            self._check_roots(number, tree)
        for key in dict.fromkeys(witnesses):
            self._check_witness(key)

    def _check_first(self, tree: ArchivedTree, leaf: bytes) -> None:
        try:
            previous_checkpoint(tree.origin, leaf)
        except BadNote as problem:
            self._find(f"the first leaf of {printable(tree.origin)} {problem}")

    def _add_earlier(self, note: Note) -> None:
        """Has it checked with the headers' checkpoints, as one from no segment."""
        origin, size, root = note.checkpoint
        self._verdict.comparison = comparison = Comparison(self._verdict.tally, "checkpoint")
        found = next((each for each in self._trees.items() if each[1].origin == origin), None)
        if found is None:
            why = f"That checkpoint is of {printable(origin)}, a tree that the archive lacks."
            comparison.unsettled.append(why)
        elif size > found[1].unbroken:
            comparison.unsettled.append(
                f"That checkpoint has {size:,} leaves, and the archive only the first "
                f"{found[1].unbroken:,}. It is newer than the archiver's last pass, or a restore "
                "took it back, or segments are gone."
            )
        else:
            self._sql.execute(_ADD_CHECKPOINT, (found[0], size, root, str(note), ""))

    def _check_roots(self, number: int, tree: ArchivedTree) -> None:
        frontier, leaves = Frontier(), self._sql.execute(_LEAVES, [number])
        missed, first_missed = 0, ""
        for size, root, text, segment in self._sql.execute(_CHECKPOINTS, [number]):
            if size > tree.unbroken:
                break
            for (leaf,) in islice(leaves, size - frontier.size):
                frontier.add(leaf_hash(leaf))
            if frontier.root() == root:
                tree.checkpoints += bool(segment)
                tree.note = text if segment else tree.note
            elif segment:
                missed, first_missed = missed + 1, first_missed or segment
            elif self._verdict.comparison:
                self._verdict.comparison.find(two_histories(Note.parse(text).checkpoint))
        if missed:
            self._find(
                f"the leaves of {printable(tree.origin)} do not lead to the checkpoint in segment "
                f"{first_missed}, so something was changed"
                + f"; the same goes for {counted(missed - 1, 'later one')}"
                * (missed > 1)
            )
        tree.is_proved = not missed and tree.size >= self._next_index.get(number, 0)

    def _check_witness(self, key: Key) -> None:
        """A cosignature of the last checkpoint covers all the leaves before it."""
        tree = self._verdict.last_tree
        if signature := tree and Note.parse(tree.note).signature_by(key):
            self._verdict.cosigned_ms[key.name] = signature.cosigned_at * 1000
        elif not self._verdict.losses:
            cause = "It may have been down, or have been shown another log"
            detail = f"{key.name} has not cosigned the archive's last checkpoint. {cause}"
            self._verdict.tally.find("", 0, Rule.WITNESS, detail)

    def _find(self, detail: str) -> None:
        self._verdict.tally.find("", 0, Rule.TREE, detail)
