"""Lists and releases the tables whose events settlement refuses to post."""

from paigow_api.v1 import settlement_pb2 as pb
from paigow_api.v1.settlement_pb2_grpc import SettlementServiceStub
from paigow_tools.staff.calls import Staff


async def release_and_list(
    operator: Staff, release: tuple[str, int] | None
) -> pb.GetSettlementStatusResponse:
    """Releases a table's held event, if one is named. The answer lists the holds that remain."""
    settlement = SettlementServiceStub(operator.channel)
    if release is not None:
        table_id, seq = release
        request = pb.ReleaseTableRequest(table_id=table_id.upper(), seq=seq)
        await operator.call(settlement.ReleaseTable, request)
    return await operator.call(settlement.GetSettlementStatus, pb.GetSettlementStatusRequest())
