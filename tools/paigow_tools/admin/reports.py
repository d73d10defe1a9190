"""Reads and closes players' reports."""

from paigow_api.retries import new_request_id
from paigow_api.v1.conduct_pb2 import CloseReportRequest, ListReportsRequest, Report
from paigow_api.v1.conduct_pb2_grpc import ModerationServiceStub
from paigow_tools.staff.calls import Staff
from paigow_tools.staff.players import find_one_player, names_of

PAGE_SIZE = 100


async def list_reports(
    staff: Staff, name_or_id: str | None, most: int, *, closed_too: bool
) -> tuple[list[Report], dict[str, str]]:
    """Returns the newest reports, and the names of all who are in them."""
    request = ListReportsRequest(closed_too=closed_too, page_size=PAGE_SIZE)
    if name_or_id:
        request.player_id = (await find_one_player(staff, name_or_id)).player_id
    rpc = ModerationServiceStub(staff.channel).ListReports
    reports, _ = await staff.at_least(rpc, request, "reports", most)
    ids = [each for report in reports for each in (report.reporter_id, report.player_id)]
    ids += [line.player_id for report in reports for line in report.chat]
    return reports[:most], await names_of(staff, ids)


async def close_report(staff: Staff, report_id: int, reason: str) -> None:
    request = CloseReportRequest(report_id=report_id, reason=reason, request_id=new_request_id())
    await staff.call(ModerationServiceStub(staff.channel).CloseReport, request)
