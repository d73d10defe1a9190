"""Reads tables' next old events, checks their chains, and chooses where each stretch ends."""

from collections.abc import Mapping, Sequence
from hashlib import sha256

from google.protobuf.message import DecodeError

from paigow_api.tree.leaves import content_of
from paigow_api.v1.events_pb2 import Event
from paigow_runtime.archive.reader import Archive
from paigow_runtime.archive.shelves import Shelf
from paigow_runtime.database import Database, columns
from paigow_table.archiving.due import Due
from paigow_table.tree.store import Tree, TreeStore

EVENTS_PER_READ = 1000
EVENTS_PER_STRETCH = 4000

_BEARING_ON_THE_END = frozenset(
    {"showdown", "table_closed", "buy_in_reserved", "buy_in_completed", "buy_in_cancelled"}
)
_NEXT = f"""
    SELECT ARRAY(
        SELECT data FROM events e
        WHERE e.table_id = asked.table_id AND seq > after AND seq <= reach
        ORDER BY seq LIMIT {EVENTS_PER_READ}
    )
    FROM unnest($1::text[], $2::bigint[], $3::bigint[]) WITH ORDINALITY
        asked (table_id, after, reach, place)
    ORDER BY place
"""


class Stretch:
    """It ends at a showdown or a closing, with no buy-in under way that could still be posted."""

    def __init__(self, due: Due, shelf: Shelf, before_ms: int) -> None:
        self.table_id, self.reach = due
        self.after = self.through = shelf.through
        self.last_hash = self._hash = shelf.last_hash
        self.closes = False
        self.is_cut_short = False
        """More is old enough, and is left to the next stretch."""
        self.fault = ""
        self.wants_more = self.after < self.reach
        self._before_ms = before_ms
        self._events: list[bytes] = []
        self._rounds: list[int] = []
        self._buy_ins: set[int] = set()

    @property
    def read_through(self) -> int:
        return self.after + len(self._events)

    @property
    def events(self) -> list[bytes]:
        return self._events[: self.through - self.after]

    @property
    def rounds(self) -> list[int]:
        """Has each event's round if it is a showdown, and else 0."""
        return self._rounds[: self.through - self.after]

    def take(self, page: list[bytes]) -> None:
        seq = self.read_through
        for encoded in page or [b""]:
            seq += 1
            try:
                event = Event.FromString(encoded)
            except DecodeError:
                event = Event()
            if event.at_ms >= self._before_ms:
                self.wants_more = False
                return
            if event.seq != seq or event.previous_hash != self._hash:
                self.refuse(f"its chain breaks at event {seq}")
                return
            self._hash = sha256(encoded).digest()
            self._events.append(encoded)
            self._rounds.append(0)
            if (kind := event.WhichOneof("kind")) in _BEARING_ON_THE_END:
                self._note(event, kind)
        self.is_cut_short = seq < self.reach and self.through - self.after >= EVENTS_PER_STRETCH
        self.wants_more = seq < self.reach and not self.is_cut_short

    def refuse(self, fault: str) -> None:
        self.fault, self.through = fault, self.after
        self.wants_more = self.is_cut_short = False

    def _note(self, event: Event, kind: str) -> None:
        if kind == "buy_in_reserved":
            self._buy_ins.add(event.seq)
        elif kind.startswith("buy_in"):
            self._buy_ins.discard(getattr(event, kind).buy_in)
        else:
            self._rounds[-1] = event.showdown.round
            if not self._buy_ins:
                self.through, self.last_hash = event.seq, self._hash
                self.closes = kind == "table_closed"


async def next_stretches(
    database: Database,
    archive: Archive,
    due: Sequence[Due],
    shelves: Mapping[str, Shelf],
    tree: Tree,
    before_ms: int,
) -> list[Stretch]:
    stretches = [Stretch(each, shelves[each.table_id], before_ms) for each in due]
    while reading := [stretch for stretch in stretches if stretch.wants_more]:
        asked = [(each.table_id, each.read_through, each.reach) for each in reading]
        rows = await database.fetch(_NEXT, *columns(asked, 3))
        for stretch, (page,) in zip(reading, rows, strict=True):
            stretch.take(page)
    # A chain can be rewritten whole, but not so that it still ends at the signed leaf.
    ends = {(each.table_id, each.through): each for each in stretches if each.through > each.after}
    # Another archiver may have moved these leaves since we read their events.
    leaves = await TreeStore(database, archive).find(tree.id, tree.note_size, list(ends))
    for end, stretch in ends.items():
        if end not in leaves or content_of(leaves[end][1]) != stretch.last_hash:
            stretch.refuse(f"its event {stretch.through} is not the one that the tree has")
    return stretches
