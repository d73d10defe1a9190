"""Holds each leaf to its event or entry, and gathers what can be judged only at the file's end."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from paigow_api.log import event_hash
from paigow_api.tree.leaves import CLOSING, event_leaf, minted_leaf
from paigow_api.tree.merkle import is_included
from paigow_api.tree.notes import BadNote, Note
from paigow_api.v1.audit_pb2 import ExportCheckpoint, TableRange, TreeLeaf
from paigow_api.v1.events_pb2 import Event
from paigow_tools.audit.checks.proofs.scratch import HEAD, Mark, Scratch
from paigow_tools.audit.checks.proofs.wallets import RESERVED, MintCheck, Minted
from paigow_tools.audit.findings import Rule, Tally
from paigow_tools.audit.format.records import Line
from paigow_tools.output.text import counted

MAX_SUMS_HELD = 10_000


@dataclass
class Opening:
    """What an export says before its first table. In format 1 that is nothing."""

    claim: ExportCheckpoint | None = None
    note: Note | None = None
    note_problem: str = ""
    minted: dict[str, Minted] = field(default_factory=dict)

    @property
    def is_whole(self) -> bool:
        return self.claim is not None and self.claim.whole

    def why_not_held(self, leaf: TreeLeaf) -> str:
        """Says what shows, before the root is rebuilt, that the checkpoint lacks this leaf."""
        if self.note is None:
            return "has a leaf, and the export has no checkpoint"
        _, size, root = self.note.checkpoint
        if leaf.index >= size:
            return f"has leaf {leaf.index:,}, and the checkpoint ends before that"
        if not (self.is_whole or is_included(leaf.leaf, leaf.index, leaf.hashes[:], size, root)):
            return "has a proof that does not lead to the checkpoint's root"
        return ""


class Gatherer:
    """Does one process's share. Only the first is given the minted entries and the balances."""

    def __init__(self, scratch: Scratch, tally: Tally, earlier: Path | None) -> None:
        self.opening = Opening()
        self._scratch = scratch
        self._tally = tally
        self._compares = earlier is not None
        self._mint = MintCheck(scratch, tally)
        self._leaves = _Leaves(self.opening, scratch, tally, "")
        self._table: _Table | None = None
        if earlier is not None:
            scratch.attach(earlier, "earlier")

    def take(self, line: Line) -> None:
        message = line.message
        if line.kind == "leaf":
            self._leaves.take_leaf(message)
        elif self._table is not None:
            self._table.take(line)
        elif line.kind == "checkpoint":
            self._take_checkpoint(message)
        elif line.kind == "balance":
            self._mint.take_balance(message)
        elif line.kind == "minted":
            self._mint.take_entry(message)
            leaf = minted_leaf(message)
            mark = Mark("", message.entry_id, message.entry_id, message.at_ms, leaf)
            self._leaves.take_mark(mark, leaf)

    def start_table(self, table_range: TableRange) -> None:
        table_id, earlier_seq = table_range.table_id, 0
        if self._compares:
            query = "SELECT seq FROM earlier.marks WHERE table_id = ? AND number = ?"
            (earlier_seq,) = next(self._scratch.rows(query, table_id, HEAD), (0,))
        self._leaves = _Leaves(self.opening, self._scratch, self._tally, table_id)
        self._table = _Table(
            table_range, self.opening, self._leaves, self._scratch, self._tally, earlier_seq
        )

    def finish_part(self) -> None:
        """Ends a table, or what comes before the first."""
        self._leaves.finish()
        if self._table is not None:
            self._table.finish()
        self._leaves = _Leaves(self.opening, self._scratch, self._tally, "")
        self._table = None

    def _take_checkpoint(self, claim: ExportCheckpoint) -> None:
        self.opening.claim, self.opening.minted = claim, self._mint.by_kind
        try:
            self.opening.note = Note.parse(claim.note) if claim.note else None
        except BadNote as problem:
            self.opening.note_problem = str(problem)


class _Leaves:
    """Pairs leaves with the marks of one table, or of the mint."""

    def __init__(self, opening: Opening, scratch: Scratch, tally: Tally, table_id: str) -> None:
        self.last_seq = 0
        """That of the last mark with a leaf."""
        self._opening = opening
        self._scratch = scratch
        self._tally = tally
        self._table_id = table_id
        self._mark: Mark | None = None
        self._due_leaf = b""
        self._passed_over: Mark | None = None
        self._last_index = 0
        # One change spoils every later leaf of its table, so each fault is reported once.
        self._faults: Counter[str] = Counter()
        self._first_fault: dict[str, tuple[int, str]] = {}

    def take_mark(self, mark: Mark, due_leaf: bytes) -> None:
        self._end_mark()
        self._mark, self._due_leaf = mark, due_leaf

    def take_leaf(self, leaf: TreeLeaf) -> None:
        mark = self._mark
        if self._opening.note_problem:
            return
        if mark is None or mark.seq != leaf.seq:
            what = "showdown or closing" if self._table_id else "minted entry"
            self._fault("stray", leaf.seq, f"leaf {leaf.index:,} does not follow its {what}")
            return
        self._mark, self.last_seq = None, mark.seq
        if leaf.leaf != self._due_leaf:
            self._fault("differs", mark.seq, f"{mark} is not what its leaf in the tree says")
        if problem := self._opening.why_not_held(leaf):
            self._fault("unheld", mark.seq, f"{mark} {problem}")
        else:
            mark = mark._replace(position=leaf.index, leaf=leaf.leaf)
        self._scratch.add_mark(mark)
        if self._table_id:
            self._check_order(mark, leaf.index)

    def finish(self) -> None:
        self._end_mark()
        for kind, (seq, detail) in self._first_fault.items():
            if more := self._faults[kind] - 1:
                detail += f"; the same goes for {counted(more, 'later one')}"
            self._tally.find(self._table_id, seq if self._table_id else 0, Rule.TREE, detail)

    def _check_order(self, mark: Mark, index: int) -> None:
        if passed := self._passed_over:
            self._fault("passed", passed.seq, f"{passed} has no leaf, though {mark} has one")
        if index <= self._last_index:
            self._fault("order", mark.seq, f"the leaf of {mark} comes too early in the tree")
        self._passed_over, self._last_index = None, index

    def _end_mark(self) -> None:
        if self._mark is not None:
            self._scratch.add_mark(self._mark)
            self._mark, self._passed_over = None, self._passed_over or self._mark

    def _fault(self, kind: str, seq: int, detail: str) -> None:
        self._faults[kind] += 1
        self._first_fault.setdefault(kind, (seq, detail))


class _Table:
    def __init__(
        self,
        table_range: TableRange,
        opening: Opening,
        leaves: _Leaves,
        scratch: Scratch,
        tally: Tally,
        earlier_seq: int,
    ) -> None:
        self._range = table_range
        self._id = table_range.table_id
        self._has_tree = opening.claim is not None
        self._is_whole = opening.is_whole
        self._leaves = leaves
        self._scratch = scratch
        self._tally = tally
        self._earlier_seq = earlier_seq
        self._last: Line | None = None
        self._sums: Counter[tuple[str, str]] = Counter()
        self._open_buy_ins: dict[int, tuple[str, str, int]] = {}

    def take(self, line: Line) -> None:
        if line.kind == "event":
            self._take_event(line.message, line.encoded)
            self._last = line
        elif self._is_whole:
            for posting in line.message.postings[:]:
                self._sums[posting.player_id, posting.account] += posting.chips
            if len(self._sums) > MAX_SUMS_HELD:
                self._store_sums()

    def finish(self) -> None:
        stretch = self._range
        self._store_sums()
        self._scratch.add_sums(self._open_buy_ins.values())
        if self._is_whole and (stretch.first_seq, stretch.last_seq) != (1, stretch.log_seq):
            self._tally.find(self._id, 0, Rule.TREE, "a whole export has only a part of its log")
        if self._last is None:
            return
        last = self._last.message
        hash = event_hash(self._last.encoded)
        self._scratch.add_mark(Mark(self._id, HEAD, last.seq, last.at_ms, hash))
        covered = max(self._leaves.last_seq, stretch.first_seq - 1)
        if self._has_tree and last.seq > covered:
            self._tally.counts["events_not_covered"] += last.seq - covered
            self._tally.note("not_covered", f"{self._id} from event {covered + 1}")

    def _take_event(self, event: Event, encoded: bytes) -> None:
        seq, kind, first_hash = event.seq, event.WhichOneof("kind"), self._range.first_hash
        if kind == "showdown" or kind == "table_closed":
            number = event.showdown.round if kind == "showdown" else CLOSING
            mark = Mark(self._id, number, seq, event.at_ms, event_hash(encoded))
            self._leaves.take_mark(mark, event_leaf(first_hash, number, mark.hash))
        elif self._is_whole and kind and kind.startswith("buy_in"):
            self._follow_buy_in(event, kind)
        if seq == 1 and self._has_tree and event_hash(encoded) != first_hash:
            self._tally.find(self._id, 1, Rule.TREE, "its hash is not the range's `first_hash`")
        if seq == self._earlier_seq:
            self._scratch.add_earlier_head(self._id, event_hash(encoded))
        elif seq == self._earlier_seq + 1 > 1 and self._last is None:
            # This window starts just where the earlier one ended.
            self._scratch.add_earlier_head(self._id, event.previous_hash)

    def _follow_buy_in(self, event: Event, kind: str) -> None:
        """Notes what may be in escrow: each buy-in whose end the ledger has not posted."""
        is_posted = event.seq <= self._range.ledger.seq
        if kind == "buy_in_reserved":
            player_id, amount = event.buy_in_reserved.player_id, event.buy_in_reserved.amount
            if is_posted and len(self._open_buy_ins) < MAX_SUMS_HELD:
                self._open_buy_ins[event.seq] = player_id, RESERVED, amount
            else:
                self._scratch.add_sums([(player_id, RESERVED, amount)])
        elif is_posted:
            self._open_buy_ins.pop(getattr(event, kind).buy_in, None)

    def _store_sums(self) -> None:
        self._scratch.add_sums((*account, chips) for account, chips in self._sums.items())
        self._sums.clear()
