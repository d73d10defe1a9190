"""Fetches an export. The file appears only when it is whole."""

from collections.abc import Callable
from pathlib import Path

from paigow_api import Reason, Refusal
from paigow_api.v1 import audit_pb2 as pb
from paigow_api.v1.audit_pb2_grpc import TableAuditServiceStub
from paigow_tools.audit.format.export_parts import lines_of
from paigow_tools.audit.format.output_file import output_file
from paigow_tools.audit.format.records import HEADERS
from paigow_tools.errors import CannotRun
from paigow_tools.staff.calls import Staff, retry_from_the_start


async def download(
    auditor: Staff,
    selection: pb.Selection,
    path: Path,
    progress: Callable[[int], object] = lambda _: None,
    format: int | None = None,
) -> pb.Manifest:
    """Saves an export at `path`. `progress` is told how many events have been written.

    Without `format`, it takes the newest that the service offers.
    """
    rpc = TableAuditServiceStub(auditor.channel).ExportLog
    request = pb.ExportLogRequest(
        selection=selection, format=format or max(HEADERS), insist=format is not None
    )

    async def attempt() -> pb.Manifest:
        events, manifest, given = 0, b"", 0
        with output_file(path) as file:
            async for part in auditor.stream(rpc, request):
                if not given:
                    given = 2 if part.checkpoint else 1
                    if format and given != format:
                        raise CannotRun(f"the service is too old for format {format}: upgrade it")
                    file.write(f"{HEADERS[given]}\n".encode())
                file.write("".join(f"{line}\n" for line in lines_of(part)).encode())
                events, manifest = events + len(part.events), part.manifest
                progress(events)
            if not manifest:
                raise Refusal(Reason.UNAVAILABLE, "the export stopped before its manifest")
        return pb.Manifest.FromString(manifest)

    return await retry_from_the_start(attempt)
