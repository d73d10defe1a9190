"""Fetches an export. The file appears only when it is whole."""

from collections.abc import Callable
from pathlib import Path

from paigow_api import Reason, Refusal
from paigow_api.v1 import audit_pb2 as pb
from paigow_api.v1.audit_pb2_grpc import TableAuditServiceStub
from paigow_tools.audit.format.export_parts import lines_of
from paigow_tools.audit.format.output_file import output_file
from paigow_tools.audit.format.records import HEADER
from paigow_tools.staff.calls import Staff, retry_from_the_start


async def download(
    auditor: Staff,
    selection: pb.Selection,
    path: Path,
    progress: Callable[[int], object] = lambda _: None,
) -> pb.Manifest:
    """Saves an export at `path`. `progress` is told how many events have been written."""
    rpc = TableAuditServiceStub(auditor.channel).ExportLog

    async def attempt() -> pb.Manifest:
        events, manifest = 0, b""
        with output_file(path) as file:
            file.write(f"{HEADER}\n".encode())
            async for part in auditor.stream(rpc, pb.ExportLogRequest(selection=selection)):
                file.write("".join(f"{line}\n" for line in lines_of(part)).encode())
                events, manifest = events + len(part.events), part.manifest
                progress(events)
            if not manifest:
                raise Refusal(Reason.UNAVAILABLE, "the export stopped before its manifest")
        return pb.Manifest.FromString(manifest)

    return await retry_from_the_start(attempt)
