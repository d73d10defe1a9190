"""Fetches an export. The file appears only when it is whole."""

import gzip
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from google.protobuf.message import DecodeError

from paigow_api import Reason, Refusal
from paigow_api.v1 import audit_pb2 as pb
from paigow_api.v1.audit_pb2_grpc import TableAuditServiceStub
from paigow_api.v1.events_pb2 import Event
from paigow_tools.audit.format.records import HEADER, write_line
from paigow_tools.staff.calls import Staff

GZIP_LEVEL = 4


async def download(
    auditor: Staff,
    selection: pb.Selection,
    path: Path,
    progress: Callable[[int], object] = lambda _: None,
) -> pb.Manifest:
    """`progress` is told how many events have been written."""
    rpc = TableAuditServiceStub(auditor.channel).ExportLog

    async def attempt() -> pb.Manifest:
        events, manifest = 0, b""
        with replacing(path) as file:
            file.write(f"{HEADER}\n".encode())
            async for part in auditor.stream(rpc, pb.ExportLogRequest(selection=selection)):
                file.write("".join(f"{line}\n" for line in lines_of(part)).encode())
                events, manifest = events + len(part.events), part.manifest
                progress(events)
            if not manifest:
                raise Refusal(Reason.UNAVAILABLE, "the export stopped before its manifest")
        return pb.Manifest.FromString(manifest)

    return await auditor.from_the_start(attempt)


def lines_of(part: pb.ExportLogResponse) -> Iterator[str]:
    if part.table:
        yield write_line("table", part.table)
    for kind, encoded in in_file_order(part):
        yield write_line(kind, encoded)
    if part.manifest:
        yield write_line("manifest", part.manifest, part.signature)


def in_file_order(part: pb.ExportLogResponse) -> Iterator[tuple[str, bytes]]:
    """Each event, and after it its entry."""
    entries = [(pb.LedgerEntry.FromString(entry).seq, entry) for entry in part.entries][::-1]
    for encoded in part.events:
        yield "event", encoded
        while entries and entries[-1][0] <= decoded_event(encoded).seq:
            yield "entry", entries.pop()[1]
    for _, entry in reversed(entries):
        yield "entry", entry


def decoded_event(encoded: bytes) -> Event:
    try:
        return Event.FromString(encoded)
    except DecodeError:
        return Event()


@contextmanager
def replacing(path: Path) -> Iterator[Any]:
    """A binary file that takes the place of `path` once it is complete, gzipped if named so."""
    if path.exists() and not path.is_file():
        with path.open("wb") as device:  # Such as /dev/stdout, which must not be replaced.
            yield device
        return
    descriptor, name = tempfile.mkstemp(".part", f".{path.name[:100]}.", path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            packs = path.suffix.lower() == ".gz"
            with gzip.GzipFile("", "wb", GZIP_LEVEL, file, 0) if packs else nullcontext(file) as to:
                yield to
            file.flush()
            os.fsync(descriptor)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)
