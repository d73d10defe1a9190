"""Has a service make its derived data again, and gathers how the new differs from the old."""

from typing import Any

from paigow_api.v1 import audit_pb2 as pb
from paigow_api.v1 import audit_pb2_grpc as stubs
from paigow_tools.staff.calls import Staff

MAX_DIFFERENCES_SHOWN = 200


async def rebuild(operator: Staff, part: str) -> dict[str, Any]:
    """Rebuilds "lobby", "settlement", "seasons" or "snapshots". Returns the outcome as JSON."""
    channel = operator.channel
    calls: dict[str, tuple[Any, Any]] = {
        "lobby": (
            stubs.LobbyAuditServiceStub(channel).RebuildDirectory,
            pb.RebuildDirectoryRequest,
        ),
        "settlement": (
            stubs.SettlementAuditServiceStub(channel).RebuildBalances,
            pb.RebuildBalancesRequest,
        ),
        "seasons": (
            stubs.SettlementAuditServiceStub(channel).RebuildSeasons,
            pb.RebuildSeasonsRequest,
        ),
        "snapshots": (
            stubs.TableAuditServiceStub(channel).RebuildSnapshots,
            pb.RebuildSnapshotsRequest,
        ),
    }
    rpc, request = calls[part]
    rebuilt = created = count = 0
    shown: list[dict[str, str]] = []
    # It is never retried: a second pass would find no trace of what the first had mended.
    async for response in operator.stream(rpc, request()):
        step = response.step
        rebuilt, created = rebuilt + step.rebuilt, created + step.created
        count += len(step.differences)
        for each in step.differences[: MAX_DIFFERENCES_SHOWN - len(shown)]:
            shown.append({"subject": each.subject, "was": each.was, "now": each.now})
    return {
        "part": part,
        "equal": not count,
        "rebuilt": rebuilt,
        "created": created,
        "difference_count": count,
        "differences": shown,
    }
