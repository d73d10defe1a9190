"""Compares verified events with the ledger's entries, once settlement has posted them."""

from collections.abc import Iterator
from itertools import groupby

from paigow_api.v1 import audit_pb2 as pb
from paigow_api.v1.events_pb2 import EventRun
from paigow_api.v1.follow_pb2 import ReadStretchesRequest
from paigow_runtime.paging import MAX_BIGINT
from paigow_tools.audit.checks.ledger_check import LedgerCheck
from paigow_tools.audit.findings import Tally
from paigow_tools.audit.follow.folder import Folder
from paigow_tools.audit.follow.notices import Notices
from paigow_tools.audit.follow.source import Source
from paigow_tools.audit.format.export_parts import decoded_event

EVENTS_PER_STRETCH = 1000
EVENTS_PER_CALL = 10_000
TABLES_PER_CALL = 1000

_TABLES = "SELECT DISTINCT table_id FROM unposted WHERE table_id > ? ORDER BY table_id LIMIT ?"
_POSTED = "SELECT rowid, first_seq, last_seq FROM unposted WHERE table_id = ? AND last_seq <= ?"

_Stretches = dict[int, pb.ReadLedgerRequest]
"""They are keyed by their row."""


def hold_until_posted(folder: Folder, table_id: str, events: list[tuple[int, bytes]]) -> None:
    for _, group in groupby(events, lambda each: (each[0] - events[0][0]) // EVENTS_PER_STRETCH):
        seqs, encoded = zip(*group, strict=True)
        row = table_id, seqs[0], seqs[-1], EventRun(events=encoded).SerializeToString()
        folder.sql.execute("INSERT INTO unposted VALUES (?, ?, ?, ?)", row)


async def compare_posted(folder: Folder, source: Source) -> None:
    after = ""
    while ids := [row[0] for row in folder.sql.execute(_TABLES, (after, TABLES_PER_CALL))]:
        positions, after = (await source.positions(ids)).positions, ids[-1]
        posted = {id: positions[id].seq for id in ids if id in positions}
        for stretches in _batches(folder, posted):
            answer = await source.entries(ReadStretchesRequest(stretches=stretches.values()))
            # A stretch that goes unanswered stays among the unposted.
            answered = zip(stretches.items(), answer.stretches, strict=False)
            with folder.step() as place:
                for (row, stretch), found in answered:
                    query = "SELECT run FROM unposted WHERE rowid = ?"
                    run = EventRun.FromString(folder.sql.execute(query, [row]).fetchone()[0])
                    tally = _compare(stretch, positions[stretch.table_id], run, found.entries[:])
                    Notices(folder).take(tally, place.progress)
                    folder.sql.execute("DELETE FROM unposted WHERE rowid = ?", [row])


def _batches(folder: Folder, posted: dict[str, int]) -> Iterator[_Stretches]:
    batch: _Stretches = {}
    events = 0
    for table_id, seq in posted.items():
        rows = folder.sql.execute(_POSTED, (table_id, min(seq, MAX_BIGINT))).fetchall()
        for row, first, last in rows:
            if (events := events + last - first + 1) > EVENTS_PER_CALL:
                yield batch
                batch, events = {}, last - first + 1
            batch[row] = pb.ReadLedgerRequest(table_id=table_id, first_seq=first, last_seq=last)
    if batch:
        yield batch


def _compare(
    stretch: pb.ReadLedgerRequest,
    position: pb.LedgerPosition,
    run: EventRun,
    entries: list[pb.LedgerEntry],
) -> Tally:
    tally, waiting = Tally(), entries[::-1]
    table_range = pb.TableRange(
        table_id=stretch.table_id,
        first_seq=stretch.first_seq,
        log_seq=position.seq,
        ledger=position,
    )
    check = LedgerCheck(table_range, tally)
    for encoded in run.events[:]:
        event = decoded_event(encoded)
        check.take_event(event, seq := event.seq, event.WhichOneof("kind") or "", encoded)
        while waiting and waiting[-1].seq <= seq:
            check.take_entry(waiting.pop())
    for entry in reversed(waiting):
        check.take_entry(entry)
    check.finish()
    return tally
