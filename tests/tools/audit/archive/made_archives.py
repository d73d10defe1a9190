"""Archives of made logs, by an operator who will hash and seal anything."""

from collections import defaultdict
from dataclasses import dataclass, field
from hashlib import sha256

from paigow_api.v1.archive_pb2 import ArchiveBlock, ArchivedLeaf, Seal, SegmentHeader
from paigow_api.v1.events_pb2 import Event
from paigow_runtime.archive import files
from paigow_runtime.archive.segment import Segment, in_blocks
from paigow_runtime.archive.shelves import Shelf
from tests.support.trees import documented_leaf
from tests.tools.audit.made_logs import EXPORTED_MS, chained, ledger_of
from tests.tools.audit.made_proofs import Tree, starting_chips


@dataclass
class Draft:
    """A segment, whose blocks a test may change before it is written."""

    name: str
    trees: dict
    blocks: list = field(default_factory=list)

    def add(self, kind, name, **records):
        ((field, listed),) = records.items()
        self.blocks += [ArchiveBlock(kind=kind, name=name, **{field: b}) for b in in_blocks(listed)]

    def shelf(self, kind, name=None):
        return next(b for b in self.blocks if b.kind == kind and name in (None, b.name))


def ends_of(events):
    return [e for e in events if e.WhichOneof("kind") in ("showdown", "table_closed")]


class MadeArchive:
    """Each pass writes one segment. Its trees are of the `signed` logs, whatever it archives."""

    def __init__(self, logs, signed=None):
        self.signed = signed or logs
        self._tables = [(events, chained(events), ledger_of(events)[0]) for events in logs]
        entries = (entry for _, _, ledger in self._tables for entry in ledger)
        for entry_id, entry in enumerate(entries, 1001):
            entry.entry_id = entry_id
        self.drafts, self.trees, self.cosign = [], {}, lambda tree: ""
        self._through = defaultdict(int)
        self._sources = {}
        for events in self.signed:
            log = chained(events)
            for event in ends_of(events):
                leaf = documented_leaf(log[0], event.showdown.round, log[event.seq - 1])
                self._sources[leaf] = event

    def passes(self, count):
        """Archives everything, in so many passes at even times."""
        times = sorted(event.at_ms for events in self.signed for event in ends_of(events))
        for turn in range(1, count + 1):
            self.one_pass(times[turn * len(times) // count - 1] + 1)
        return self

    def one_pass(self, before_ms, *, epoch="first", lead_ms=3000):
        number = 1 if epoch == "first" else 2
        self.trees[number] = Tree(
            self.signed,
            starting_chips(),
            epoch=epoch,
            previous=self.trees.get(number - 1),
            until_ms=before_ms + lead_ms,
        )
        draft = Draft(files.new_segment_name(len(self.drafts) + 1), dict(self.trees))
        self.drafts.append(draft)
        leaves = self._leaves(number)
        draft.add("leaves", str(number), leaves=leaves[self._through[number] :])
        self._through[number] = len(leaves)
        lines, leaves_of = defaultdict(list), defaultdict(list)
        for leaf in leaves:
            leaves_of[leaf.table_id].append(leaf)
        for events, log, ledger in self._tables:
            table_id = events[0].table_id
            after = self._through[table_id]
            through = max((e.seq for e in ends_of(events) if e.at_ms < before_ms), default=0)
            entries = [each for each in ledger if after < each.seq <= through]
            for entry in entries:
                _add_lines(lines, entry, events[entry.seq - 1].at_ms)
            draft.add("events", table_id, events=log[after:through])
            draft.add("entries", table_id, entries=entries)
            placed = range(self._through[number, table_id] + 1, through + 1)
            places = [
                ArchivedLeaf(index=each.index, seq=each.seq, round=each.round)
                for each in leaves_of[table_id]
                if each.seq in placed
            ]
            draft.add("places", f"{number}/{table_id}", leaves=places)
            self._through[table_id] = self._through[number, table_id] = through
        for player_id, own in lines.items():
            draft.add("lines", player_id, lines=own)
        return self

    def _leaves(self, number):
        sources = ((leaf, self._sources.get(leaf, Event())) for leaf in self.trees[number].leaves)
        return [
            ArchivedLeaf(index=i, leaf=leaf, table_id=e.table_id, seq=e.seq, round=e.showdown.round)
            for i, (leaf, e) in enumerate(sources)
        ]

    def write(self, folder, *, version=1, at_ms=EXPORTED_MS, meddle=lambda shelves: None):
        """Makes every index, hash and seal fit. `meddle` may change the refs after each segment."""
        previous, shelves = Seal(), {}
        for number, draft in enumerate(self.drafts, 1):
            notes = {n: tree.note(self.cosign(tree)) for n, tree in draft.trees.items()}
            header = SegmentHeader(
                version=version, segment=draft.name, previous_hash=previous.hash, checkpoints=notes
            )
            segment, showdowns = Segment(header), 0
            for block in draft.blocks:
                shelf = shelves.setdefault((block.kind, block.name), Shelf(block.kind, block.name))
                keys, rounds = _keys_and_rounds(block)
                segment.add(shelf, block, keys[0], keys[-1], rounds)
                showdowns += len(rounds)
            meddle(shelves)
            previous = Seal(
                segment=draft.name,
                number=number,
                previous=previous.segment,
                epoch=draft.trees[max(notes)].origin.removeprefix("paigow/"),
                at_ms=at_ms + number,
                rounds=showdowns,
            )
            put(folder, previous, bytes(segment.content))
        return folder


def put(folder, seal, content):
    seal.size, seal.hash = len(content), sha256(content).digest()
    for path, data in (
        (files.segment_path(seal.segment), content),
        (files.seal_path(seal.segment), files.encode_seal(seal)),
    ):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)


def _add_lines(lines, entry, at_ms):
    for player_id in {posting.player_id for posting in entry.postings}:
        own = {f"{p.account}_change": p.chips for p in entry.postings if p.player_id == player_id}
        reference = f"{entry.table_id}-{entry.round}" if entry.round else ""
        where = {"table_id": entry.table_id, "round_reference": reference}
        lines[player_id].append(
            {"entry_id": entry.entry_id, "kind": entry.kind, "at_ms": at_ms, **where, **own}
        )


def _keys_and_rounds(block):
    events = [Event.FromString(each) for each in block.events if each != b"\xff"]
    keys = [each.seq for each in (*events, *block.entries)]
    keys += [line.entry_id for line in block.lines]
    keys += [leaf.index if block.kind == "leaves" else leaf.seq for leaf in block.leaves]
    return keys or [0], [each.showdown.round for each in events if each.HasField("showdown")]
