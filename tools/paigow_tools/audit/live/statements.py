"""A player's history from the ledger, which still has the tables that have closed."""

import csv
import io
from collections.abc import AsyncIterator, Iterable, Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from paigow_api.log import is_player_id
from paigow_api.v1 import settlement_pb2 as pb
from paigow_api.v1.audit_pb2 import FindPlayersRequest, FindPlayersResponse
from paigow_api.v1.audit_pb2_grpc import LobbyAuditServiceStub
from paigow_api.v1.lobby_pb2 import GetPlayersRequest
from paigow_api.v1.lobby_pb2_grpc import LobbyServiceStub
from paigow_api.v1.settlement_pb2_grpc import SettlementServiceStub
from paigow_tools.staff.calls import Staff

PAGE_SIZE = 100
CSV_HEADINGS = (
    *("Time (UTC)", "Player", "Entry", "Kind", "Table", "Round"),
    *("Wallet change", "Escrow change", "Stack change", "Wallet", "Total"),
    *("Granted by", "Reason"),
)


class Row(NamedTuple):
    at_ms: int
    entry_id: int
    kind: str
    table: str
    reference: str
    wallet_change: int
    escrow_change: int
    stack_change: int
    wallet: int
    total: int
    """Wallet, escrow and stacks, afterwards."""
    granted_by: str = ""
    reason: str = ""


async def find_players(auditor: Staff, name_or_id: str) -> FindPlayersResponse:
    """An id comes first, so that nobody can stand in for a player by taking their id as a name."""
    if is_player_id(player_id := name_or_id.strip().upper()):
        by_id = LobbyServiceStub(auditor.channel).GetPlayers
        if found := (await auditor.call(by_id, GetPlayersRequest(player_ids=[player_id]))).players:
            return FindPlayersResponse(players=found)
    by_name = LobbyAuditServiceStub(auditor.channel).FindPlayers
    return await auditor.call(by_name, FindPlayersRequest(name=name_or_id))


async def newest_first(auditor: Staff, player_id: str) -> AsyncIterator[pb.StatementLine]:
    rpc = SettlementServiceStub(auditor.channel).GetStatement
    request = pb.GetStatementRequest(player_id=player_id, page_size=PAGE_SIZE)
    while True:
        page = await auditor.call(rpc, request)
        for line in page.lines:
            yield line
        if not page.next_page_token:
            return
        request.page_token = page.next_page_token


def with_balances(oldest_first: Iterable[pb.StatementLine]) -> Iterator[Row]:
    wallet = total = 0
    for line in oldest_first:
        changes = line.wallet_change, line.escrow_change, line.stack_change
        wallet, total = wallet + line.wallet_change, total + sum(changes)
        known = line.kind in pb.EntryKind.values()
        kind = pb.EntryKind.Name(line.kind) if known else f"kind {line.kind}"
        kind = kind.removeprefix("ENTRY_KIND_").lower().replace("_", " ")
        where = line.table_id, line.round_reference
        grant = line.granted_by, line.reason
        yield Row(line.at_ms, line.entry_id, kind, *where, *changes, wallet, total, *grant)


def as_csv(name: str, rows: Iterable[Row], delimiter: str) -> bytes:
    """With the byte order mark without which Excel would misread any name outside ASCII."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter)
    writer.writerow(CSV_HEADINGS)
    for at_ms, entry_id, kind, table, reference, *chips, granted_by, reason in rows:
        at = datetime.fromtimestamp(at_ms // 1000, UTC).strftime("%Y-%m-%d %H:%M:%S")
        where, grant = (_id(table), _id(reference)), (as_text(granted_by), as_text(reason))
        writer.writerow([at, as_text(name), entry_id, kind, *where, *chips, *grant])
    return text.getvalue().encode("utf-8-sig")


def as_text(cell: str) -> str:
    """A spreadsheet would run `=…` as a formula, and change `007` or `1-2` as a number or date."""
    is_word = cell[:1].isalpha() and cell.upper() not in ("TRUE", "FALSE")
    return cell if is_word or not cell else f"'{cell}"


def _id(cell: str) -> str:
    """An id such as 12345E67 would become a number. The audit's commands accept the `#`."""
    return cell and f"#{cell}"
