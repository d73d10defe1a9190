"""Holds an export to an earlier export or checkpoint, and names what was changed or lost."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from itertools import groupby
from typing import NamedTuple

from paigow_api.tree.leaves import CLOSING
from paigow_api.tree.notes import Checkpoint, Key, Note
from paigow_api.v1.audit_pb2 import Lineage, Manifest
from paigow_tools.audit.checks.proofs.scratch import HEAD, Mark, Scratch
from paigow_tools.audit.checks.proofs.tree import TreeProof
from paigow_tools.audit.checks.receipts import COMMIT_MARGIN_MS
from paigow_tools.audit.findings import MAX_FINDINGS, Rule, Tally
from paigow_tools.output.text import counted, printable

NUMBERS_NAMED = 5

# Each table's marks come from its last to its first, beside the hash that this export has there.
_PAIRS = f"""
    SELECT e.*, CASE e.number
        WHEN {HEAD} THEN (SELECT hash FROM main.earlier_heads h WHERE h.table_id = e.table_id)
        ELSE (SELECT hash FROM main.marks m WHERE (m.table_id, m.number) = (e.table_id, e.number))
    END FROM earlier.marks e ORDER BY e.table_id, e.seq DESC, e.number
"""
_ANOTHER_LEAF = """
    SELECT position FROM (
        SELECT position, leaf FROM main.marks UNION SELECT position, leaf FROM earlier.marks
    ) WHERE position NOT NULL GROUP BY position HAVING count(*) > 1 LIMIT 1
"""
_SWAP = "If it is the later of the two, swap them"


class Outcome(StrEnum):
    EXTENDS = "extends"
    DIFFERS = "differs"
    RESTORED = "restored"
    UNSETTLED = "unsettled"


class Side(NamedTuple):
    """One of the two exports."""

    manifest: Manifest
    scratch: Scratch
    tree: TreeProof | None


@dataclass
class Comparison:
    tally: Tally
    against: str
    """Either "export" or "checkpoint"."""
    differs: bool = False
    rounds_confirmed: int = 0
    taken_back: list[str] = field(default_factory=list)
    """What a restore accounts for, table by table."""
    taken_back_count: int = 0
    unsettled: list[str] = field(default_factory=list)

    @property
    def outcome(self) -> Outcome:
        if self.differs:
            return Outcome.DIFFERS
        if self.taken_back:
            return Outcome.RESTORED
        return Outcome.UNSETTLED if self.unsettled else Outcome.EXTENDS

    def find(self, detail: str, table_id: str = "", seq: int = 0) -> None:
        self.differs = True
        self.tally.find(table_id, seq, Rule.EXTENDS, detail)

    def note_taken_back(self, what: str) -> None:
        self.taken_back_count += 1
        if len(self.taken_back) < MAX_FINDINGS:
            self.taken_back.append(what)


def compare_with_checkpoint(
    new: Side, note: Note, witnesses: Collection[Key], tally: Tally
) -> Comparison:
    result, old, tree = Comparison(tally, "checkpoint"), note.checkpoint, new.tree
    if tree is None:
        result.unsettled.append("This export has no checkpoint. Take one in format 2.")
    elif old.origin != tree.checkpoint.origin:
        _across_a_restore(result, old, tree.previous)
    elif old.size > tree.checkpoint.size:
        sizes = f"has {old.size:,} leaves, and this export's only {tree.checkpoint.size:,}"
        times = (each.cosigned_at * 1000 for key in witnesses if (each := note.signature_by(key)))
        if any(at_ms < new.manifest.began_ms - COMMIT_MARGIN_MS for at_ms in times):
            result.find(f"the tree was cut back: a checkpoint that was cosigned earlier {sizes}")
        else:
            result.unsettled.append(
                f"That checkpoint {sizes}. If you saved it before this export was taken, the log "
                "was cut back. If not, take a new export."
            )
    elif (root := tree.root_at(old.size)) is None:
        result.unsettled.append("It takes a whole export, with every leaf, to make an older root.")
    elif root != old.root:
        result.find(f"{two_histories(old)}. An export of that time would say what differs")
    return result


def _across_a_restore(result: Comparison, old: Checkpoint, previous: Checkpoint | None) -> None:
    if previous and previous.origin == old.origin:
        if old.size > previous.size:
            leaves = counted(old.size - previous.size, "leaf", "leaves")
            result.note_taken_back(f"the last {leaves} of that checkpoint")
        elif old.size == previous.size and old.root != previous.root:
            result.find(two_histories(old))
    result.unsettled.append(
        f"That checkpoint is of another tree, {printable(old.origin)}, and each restore begins a "
        "new one. Only an export from before the restore can say what survived it."
    )


def two_histories(checkpoint: Checkpoint) -> str:
    leaves = counted(checkpoint.size, "leaf", "leaves")
    return f"the operator signed two histories: the checkpoints disagree in their first {leaves}"


def compare_with_export(new: Side, old: Side, tally: Tally) -> Comparison:
    """`old.scratch` must be attached to `new.scratch`, as `earlier`."""
    result = Comparison(tally, "export")
    fates = _Fates(new, old.manifest)
    if new.manifest.epoch != old.manifest.epoch and not fates.restores:
        if fates.old_is_later:
            result.unsettled.append(f"That export is of another epoch. {_SWAP}.")
            return result
        result.find("the epoch has changed, and the manifest lists no restore since")
    _compare_trees(result, new, old)
    new.scratch.index_by_place()
    unsettled: dict[_Fate, list[str]] = defaultdict(list)
    pairs = ((Mark._make(row[:-1]), row[-1]) for row in new.scratch.rows(_PAIRS))
    for table_id, own_pairs in groupby(pairs, lambda pair: pair[0].table_id):
        for fate, stretch in fates.of_table(own_pairs).items():
            _report(result, table_id, fate, stretch)
            if fate in (_Fate.OUTSIDE, _Fate.LATER) and len(unsettled[fate]) <= NUMBERS_NAMED:
                unsettled[fate].append(stretch.with_table(table_id))
    if outside := unsettled[_Fate.OUTSIDE]:
        why = "This export does not select all that the other holds"
        result.unsettled.append(f"{why}: {_listed(outside)}. A whole one in format 2 would.")
    if later := unsettled[_Fate.LATER]:
        why = "That export has more, from about when this one was taken or after"
        result.unsettled.append(f"{why}: {_listed(later)}. {_SWAP}.")
    return result


def _compare_trees(result: Comparison, new: Side, old: Side) -> None:
    if new.tree is None or old.tree is None:
        return
    ours, theirs = new.tree.checkpoint, old.tree.checkpoint
    if ours.origin != theirs.origin:
        last = new.tree.previous
        is_within = last and last.origin == theirs.origin and last.size <= theirs.size
        if last and is_within and old.tree.root_at(last.size) not in (None, last.root):
            result.find(two_histories(last))
        return
    smaller, larger = sorted([new.tree, old.tree], key=lambda tree: tree.checkpoint.size)
    root = larger.root_at(smaller.checkpoint.size)
    if root is None:
        # The proofs of two partial exports can still put different leaves at one index.
        is_forked = next(new.scratch.rows(_ANOTHER_LEAF), None) is not None
    else:
        is_forked = root != smaller.checkpoint.root
    is_older = old.manifest.began_ms < new.manifest.began_ms - COMMIT_MARGIN_MS
    if is_forked:
        result.find(two_histories(smaller.checkpoint))
    elif ours.size < theirs.size and is_older:
        result.find(f"the tree was cut back from {theirs.size:,} leaves to {ours.size:,}")


class _Fate(Enum):
    SAME = auto()
    CHANGED = auto()
    LOST = auto()
    TAKEN_BACK = auto()
    OUTSIDE = auto()
    LATER = auto()


@dataclass
class _Stretch:
    """The marks of one table, or of the mint, that met one fate. They come from last to first."""

    first_seq: int = 0
    last_seq: int = 0
    count: int = 0
    highest: int = 0
    lowest: list[int] = field(default_factory=list)
    has_closing: bool = False

    def add(self, mark: Mark) -> None:
        self.first_seq, self.last_seq = mark.seq, self.last_seq or mark.seq
        if mark.number > 0:
            self.count, self.highest = self.count + 1, self.highest or mark.number
            self.lowest = [mark.number, *self.lowest[:NUMBERS_NAMED]]
        self.has_closing |= mark.number == CLOSING

    def describe(self, table_id: str) -> str:
        if not table_id:
            entries = counted(self.count, "minted entry", "minted entries")
            return f"{entries} ({_listed(list(map(str, self.lowest)), ', ')})"
        parts = []
        if self.count:
            lowest = self.lowest[0]
            parts += [f"rounds {lowest} to {self.highest}" if self.count > 1 else f"round {lowest}"]
        parts += ["the closing"] * self.has_closing
        return f"{' and '.join(parts) or 'the last events'}, up to event {self.last_seq}"

    def with_table(self, table_id: str) -> str:
        place = f"at table {printable(table_id)}, " if table_id else ""
        return place + self.describe(table_id)


class _Fates:
    """Says what became of each mark of the earlier export."""

    def __init__(self, new: Side, old: Manifest) -> None:
        self._manifest = new.manifest
        self._has_minted = new.manifest.proofs.ledger_ms > 0
        known = {old.epoch, *(restore.epoch for restore in old.lineage.restores)}
        self.restores: list[Lineage.Restore] = [
            restore
            for restore in new.manifest.lineage.restores
            if restore.epoch not in known and new.manifest.epoch != old.epoch
        ]
        self.old_is_later = old.began_ms > new.manifest.began_ms

    def of_table(self, pairs: Iterable[tuple[Mark, bytes | None]]) -> dict[_Fate, _Stretch]:
        stretches: dict[_Fate, _Stretch] = defaultdict(_Stretch)
        for mark, hash in pairs:
            # An event's hash covers every event before it.
            is_same = hash == mark.hash or (mark.table_id and _Fate.SAME in stretches)
            stretches[_Fate.SAME if is_same else self._of(mark, hash)].add(mark)
        return stretches

    def _of(self, mark: Mark, hash: bytes | None) -> _Fate:
        if hash is None and not self._is_selected(mark):
            return _Fate.OUTSIDE
        for restore in self.restores:
            if restore.kept_until_ms - COMMIT_MARGIN_MS <= mark.at_ms <= restore.at_ms:
                return _Fate.TAKEN_BACK
        if hash is not None:
            return _Fate.CHANGED
        is_later = mark.at_ms >= self._manifest.began_ms - COMMIT_MARGIN_MS * self.old_is_later
        return _Fate.LATER if is_later else _Fate.LOST

    def _is_selected(self, mark: Mark) -> bool:
        if not mark.table_id:
            return self._has_minted
        selection = self._manifest.selection
        is_in_time = selection.since_ms <= mark.at_ms < (selection.until_ms or mark.at_ms + 1)
        return is_in_time and selection.table_id in ("", mark.table_id)


def _report(result: Comparison, table_id: str, fate: _Fate, stretch: _Stretch) -> None:
    seq, what = stretch.first_seq if table_id else 0, stretch.describe(table_id)
    if fate is _Fate.SAME and table_id:
        result.rounds_confirmed += stretch.count
    elif fate is _Fate.CHANGED:
        result.find(f"changed since the earlier export: {what}", table_id, seq)
    elif fate is _Fate.LOST:
        result.find(f"lost since the earlier export: {what}", table_id, seq)
    elif fate is _Fate.TAKEN_BACK:
        result.note_taken_back(stretch.with_table(table_id))


def _listed(items: list[str], separator: str = "; ") -> str:
    return separator.join(items[:NUMBERS_NAMED] + ["…"] * (len(items) > NUMBERS_NAMED))
