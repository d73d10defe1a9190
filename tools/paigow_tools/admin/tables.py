"""Lists, inspects and closes tables."""

from typing import Any

from paigow_api.retries import new_request_id
from paigow_api.v1.admin_pb2 import CloseTableRequest, InspectTableRequest, SearchTablesRequest
from paigow_api.v1.admin_pb2_grpc import LobbyAdminServiceStub, TableAdminServiceStub
from paigow_api.v1.lobby_pb2 import Listing
from paigow_api.v1.table_pb2 import Phase
from paigow_tools.output.message_fields import fields
from paigow_tools.staff.calls import Staff
from paigow_tools.staff.players import find_one_player, names_of

PAGE_SIZE = 100
SEAT_FLAGS = ("bot", "arriving", "in_round", "submitted", "sitting_out", "leaving")


async def list_tables(
    operator: Staff, limit: int, name_or_id: str | None, *, closed_too: bool
) -> tuple[list[Listing], bool]:
    """Returns all tables, or those of the player named, and whether there are more."""
    player_id = (await find_one_player(operator, name_or_id)).player_id if name_or_id else ""
    return await search_tables(operator, limit, player_id=player_id, closed_too=closed_too)


async def search_tables(operator: Staff, limit: int, **wanted: Any) -> tuple[list[Listing], bool]:
    """Returns up to `limit` of the tables that match, and whether there are more."""
    rpc = LobbyAdminServiceStub(operator.channel).SearchTables
    request = SearchTablesRequest(**wanted)
    found: list[Listing] = []
    while True:
        request.page_size = min(PAGE_SIZE, limit - len(found))
        page = await operator.call(rpc, request)
        found += page.tables
        request.page_token = page.next_page_token
        if not page.next_page_token or len(found) >= limit:
            return found, bool(page.next_page_token)


async def inspect_table(operator: Staff, table_id: str) -> dict[str, Any]:
    """Describes a table's rules, round and seats as a JSON object, with no cards."""
    inspect = TableAdminServiceStub(operator.channel).InspectTable
    found = await operator.call(inspect, InspectTableRequest(table_id=table_id))
    view, seats = found.view, [seat for seat in found.view.seats if seat.player_id]
    waiting = [waiter.player_id for waiter in view.waiting]
    names = await names_of(operator, [*(seat.player_id for seat in seats), *waiting])
    listings, _ = await search_tables(operator, 1, table_id=table_id, closed_too=True)
    return {
        **fields(view, "table_id", "seq", "private", "bet", "round", "deadline_ms"),
        "title": listings[0].title if listings else "",
        "tournament_id": view.rules.tournament.tournament_id,
        "phase": Phase.Name(view.phase).removeprefix("PHASE_").lower(),
        **fields(found, "closing", "shard", "replica"),
        "rules": fields(view.rules, "stake", "min_bet", "max_bet", "seats", "time_limit_ms")
        | {"pay_table": view.rules.pay_table.name},
        "seats": [
            fields(seat, "number", "player_id", "stack", *SEAT_FLAGS)
            | {"name": names.get(seat.player_id, "")}
            for seat in seats
        ],
        "waiting": [{"player_id": each, "name": names.get(each, "")} for each in waiting],
    }


async def close_table(operator: Staff, table_id: str, reason: str) -> bool:
    """Begins to close a table. It returns False while a round or a buy-in has yet to end."""
    request = CloseTableRequest(table_id=table_id, reason=reason, request_id=new_request_id())
    return (await operator.call(TableAdminServiceStub(operator.channel).CloseTable, request)).closed
