"""Serves the log to the topic's outside consumers, who have an auditor's token."""

from paigow_api.errors import Reason, Refusal, invalid
from paigow_api.log import is_table_id
from paigow_api.v1 import audit_pb2 as pb
from paigow_api.v1.internal_pb2 import ListHeadsRequest, ReadLogRequest
from paigow_runtime.feed.sweep import COMMIT_MARGIN_MS
from paigow_runtime.paging import MAX_BIGINT
from paigow_runtime.tokens import Caller
from paigow_table.engine.storage import LogStore
from paigow_table.rpc.internal import LogApi

# This is the year 10000, which is well within what Postgres takes for a time.
LATEST_MS = 253_402_300_800_000


class ConsumerApi:
    """Answers as `LogApi` does, but takes no request on trust and never holds a call."""

    def __init__(self, log_api: LogApi, log: LogStore) -> None:
        self._log_api = log_api
        self._log = log

    async def read_events(
        self, request: pb.ReadEventsRequest, caller: Caller
    ) -> pb.ReadEventsResponse:
        if not is_table_id(request.table_id):
            raise invalid("table_id", "is not a table's id")
        if request.after_seq > MAX_BIGINT:
            raise invalid("after_seq", "is past the end of any log")
        asked = ReadLogRequest(
            table_id=request.table_id, after_seq=request.after_seq, limit=request.limit
        )
        run = (await self._log_api.read_log(asked, caller)).run
        await self._require_current(run.epoch)
        return pb.ReadEventsResponse(run=run)

    async def list_last_events(
        self, request: pb.ListLastEventsRequest, caller: Caller
    ) -> pb.ListLastEventsResponse:
        if request.page_token and not is_table_id(request.page_token):
            raise invalid("page_token", "is not from an earlier page")
        if not 0 <= request.since_ms < LATEST_MS:
            raise invalid("since_ms", "is not from an earlier listing")
        asked = ListHeadsRequest(
            changed_since_ms=request.since_ms,
            page_size=request.page_size,
            page_token=request.page_token,
        )
        page = await self._log_api.list_heads(asked, caller)
        await self._require_current(page.epoch)
        answer = pb.ListLastEventsResponse(
            next_page_token=page.next_page_token,
            epoch=page.epoch,
            next_since_ms=page.now_ms - COMMIT_MARGIN_MS,
        )
        for head in page.heads:
            answer.last_events.add(table_id=head.table_id, seq=head.seq, hash=head.hash)
        return answer

    async def _require_current(self, epoch: str) -> None:
        # A replica outlives a restore by a moment, and would give new events its old epoch.
        if await self._log.epoch() != epoch:
            raise Refusal(Reason.UNAVAILABLE, "the log has just been restored")
